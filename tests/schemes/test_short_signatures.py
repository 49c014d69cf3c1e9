"""What the six schemes on a pairing curve have in common: sizes, costs, curves and encodings."""

import hashlib
import warnings
from dataclasses import replace

import pytest

import groupsig
from groupsig.algebra import PAIRING_CURVES, pairing_curve
from groupsig.core.errors import LinkabilityWarning
from groupsig.schemes.common.roles import inner

M = b"message"
SCHEMES = ["bbs04", "boneh-shacham", "get-shorty", "xsgs", "chen-li", "bls"]
COSTLY = {"G1 mul": "E1", "G2 mul": "E2", "GT exp": "ET", "pairing": "P", "hash to group": "H"}


def group(name, params="toy", variant=None, backend=None):
    rng = groupsig.seeded(1)
    manager = groupsig.scheme(name, params, variant, backend).setup(rng=rng)
    return manager, manager.public_key, manager.join("alice", rng=rng)


def cost(call, party=None):
    with groupsig.trace() as trace:
        call()
    return {COSTLY[name]: n for name, n in trace.counts(party).items() if name in COSTLY}


@pytest.mark.parametrize(
    ("name", "variant", "on_bls12_381", "on_bn254"),
    [
        ("bbs04", None, 336, 288),
        ("bbs04", "batchable", 336 + 576, 288 + 384),
        ("boneh-shacham", None, 304, 256),
        ("get-shorty", None, 208, 160),
        ("xsgs", None, 352, 288),
        ("chen-li", None, 352, 288),
        ("bls", None, 48, 32),
    ],
)
def test_sizes(name, variant, on_bls12_381, on_bn254):
    for params, size in ((None, on_bls12_381), ("alt-bn128", on_bn254)):
        _, key, alice = group(name, params, variant)
        key.verify(M, sig := bytes(alice.sign(M)))
        assert len(sig) == size


@pytest.mark.parametrize(
    ("name", "variant", "signing", "verifying"),
    [
        ("bbs04", "standard", {"E1": 9, "ET": 3, "P": 1}, {"E1": 13, "P": 2}),
        ("bbs04", "no-pairing", {"E1": 9, "ET": 3}, {"E1": 13, "P": 2}),
        (
            "boneh-shacham",
            None,
            {"E1": 4, "E2": 4, "P": 2, "H": 2},
            {"E1": 5, "E2": 4, "P": 2, "H": 2},
        ),
        ("get-shorty", None, {"E1": 3, "ET": 1}, {"E1": 3, "P": 4}),
        ("xsgs", None, {"E1": 8, "ET": 3}, {"E1": 12, "P": 2}),
        ("chen-li", None, {"E1": 7, "ET": 4}, {"E1": 12, "P": 2}),
        ("bls", None, {"E1": 1, "H": 1}, {"P": 2, "H": 1}),
    ],
)
def test_counts(name, variant, signing, verifying):
    _, key, alice = group(name, variant=variant)
    assert cost(lambda: alice.sign(M)) == signing  # the first call, which fills the caches
    sig = alice.sign(M)
    assert cost(lambda: key.verify(M, sig)) == verifying


@pytest.mark.parametrize(
    ("name", "unit", "once"),
    [("boneh-shacham", "P", 1), ("get-shorty", "P", 2), ("chen-li", "E1", 0)],
)
def test_cost_of_each_revoked_member(name, unit, once):
    manager, key, alice = group(name)
    sig = alice.sign(M)
    listed = [manager.revoked_member(manager.join(str(i)).name) for i in range(5)]
    bare, long = cost(lambda: key.verify(M, sig)), cost(lambda: key.verify(M, sig, revoked=listed))
    assert long == {**bare, unit: bare[unit] + once + 5}


@pytest.mark.parametrize("name", ["bbs04", "get-shorty", "xsgs", "chen-li"])
def test_a_token_leaves_no_group_operation(name):
    _, _, alice = group(name)
    token = alice.precompute()
    assert cost(lambda: alice.sign(M, token=token)) == {}


@pytest.mark.filterwarnings("ignore::groupsig.core.errors.LinkabilityWarning")
@pytest.mark.parametrize("curve", sorted(set(PAIRING_CURVES) - {"toy", "bls12-381", "alt-bn128"}))
@pytest.mark.parametrize("name", SCHEMES)
def test_every_curve(name, curve):
    manager, key, alice = group(name, curve, backend=groupsig.backend(tables=False))
    sig = bytes(alice.sign(M))
    if name == "bls":
        key.verify(M, sig)
    else:
        assert manager.open(M, sig) == "alice"


@pytest.mark.parametrize("name", SCHEMES)
def test_the_backends_give_the_same_bytes(name):
    made = set()
    for backend in ("textbook", None):
        manager, _, alice = group(name, backend=backend)
        made.add(bytes(manager) + bytes(alice.sign(M, rng=groupsig.seeded(2))))
    assert len(made) == 1


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("bbs04", "550d87c1f1b0d7b5"),
        ("boneh-shacham", "ad0c87db77c9fd65"),
        ("get-shorty", "ef4c40ca7ce6417d"),
        ("xsgs", "2120e66f78fcb7e7"),
        ("chen-li", "8d2dbcb24f902852"),
        ("bls", "7420d215e974e9c4"),
    ],
)
def test_the_encodings_stay_as_they_are(name, digest):
    """These digests are our own output, so they catch a change and prove nothing else."""
    manager, _, alice = group(name)
    data = bytes(manager) + bytes(alice) + bytes(alice.sign(M, rng=groupsig.seeded(2)))
    assert hashlib.sha256(data).hexdigest()[:16] == digest


@pytest.mark.parametrize("name", SCHEMES)
def test_a_key_with_the_identity_is_refused(name):
    _, key, _ = group(name)
    points = {field: value for field, value in key.gpk.fields().items() if field != "epoch"}
    for field, point in points.items():
        bad = groupsig.schemes.PublicKey(
            replace(inner(key), gpk=replace(key.gpk, **{field: point.group.identity}))
        )
        with pytest.raises(groupsig.DecodeError, match=f"{field} is the identity"):
            groupsig.scheme(name, "toy").decode_public_key(bytes(bad))


def test_a_point_outside_the_subgroup_is_refused():
    _, key, alice = group("bbs04", "bls12-381")
    of_order_three = b"\x80" + bytes(47)  # (0, 2)
    with pytest.raises(groupsig.DecodeError, match=r"T1 .*subgroup"):
        key.verify(M, of_order_three + bytes(alice.sign(M))[48:])


@pytest.mark.parametrize("name", ["get-shorty", "xsgs", "chen-li", "ecc-daa"])
def test_a_symmetric_curve_warns_where_it_costs_anonymity(name):
    with pytest.warns(LinkabilityWarning, match="not anonymous on pbc-a") as caught:
        groupsig.scheme(name, "pbc-a")
    assert caught[0].filename == __file__


def test_no_other_choice_warns():
    assert pairing_curve("pbc-a").symmetric
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for name in ("bbs04", "boneh-shacham", "bls"):
            groupsig.scheme(name, "pbc-a")
        groupsig.scheme("xsgs", "pbc-d159")


@pytest.mark.filterwarnings("ignore::groupsig.core.errors.LinkabilityWarning")
@pytest.mark.parametrize(
    ("name", "linked"),
    [
        ("chen-li", lambda e, gpk, s, t: e(s.B, t.K) == e(t.B, s.K)),
        ("xsgs", lambda e, gpk, s, t: e(s.T2 / t.T2, gpk.K) == e(s.T1 / t.T1, gpk.H)),
        ("get-shorty", lambda e, gpk, s, t: e(s.S1, t.S3) == e(t.S1, s.S3)),
    ],
)
def test_a_symmetric_pairing_does_link_their_signatures(name, linked):
    manager, key, alice = group(name, "pbc-a", backend=groupsig.backend(tables=False))
    first, second, other = alice.sign(M), alice.sign(b"other"), manager.join("bob").sign(M)
    assert linked(key.gpk.groups.pair, key.gpk, first, second)
    assert not linked(key.gpk.groups.pair, key.gpk, first, other)


@pytest.mark.parametrize(
    ("name", "response", "secret"),
    [
        ("bbs04", "s_x", "x"),
        ("get-shorty", "s_xi", "xi"),
        ("xsgs", "s_x", "x"),
        ("chen-li", "s_f", "f"),
    ],
)
def test_a_repeated_mask_gives_the_secret_away(name, response, secret):
    _, key, alice = group(name)
    s, t = (alice.sign(msg, rng=groupsig.seeded("twice")) for msg in (b"one", b"two"))
    q = key.gpk.q
    found = (getattr(s, response) - getattr(t, response)) * pow(s.c - t.c, -1, q) % q
    assert found == getattr(alice.key, secret)


@pytest.mark.parametrize("name", ["bbs04", "boneh-shacham", "xsgs", "chen-li"])
def test_the_issuer_never_reuses_x_or_divides_by_zero(name):
    manager, key, alice = group(name)
    with groupsig.trace() as trace:
        manager.join("bob")
    for x in (alice.key.x, key.gpk.q - manager.isk.gamma):
        with pytest.raises(groupsig.ReplayError, match="replayed x"):
            manager.join("carol", rng=groupsig.replay({**trace.draws(), "x": x}))


@pytest.mark.parametrize("name", ["boneh-shacham", "get-shorty", "chen-li"])
def test_a_token_also_identifies_past_signatures(name):
    manager, key, alice = group(name)
    past = alice.sign(M)
    with pytest.raises(groupsig.Revoked):
        key.verify(M, past, revoked=[manager.revoked_member("alice")])


def test_calls_that_a_scheme_lacks():
    manager, key, alice = group("boneh-shacham")
    sig = alice.sign(M)
    for call in (
        lambda: alice.precompute(),
        lambda: alice.identity,
        lambda: alice.deny(M, sig),
        lambda: manager.accuse(M, sig),
        lambda: key.judge(M, sig, b"", identity=b""),
        lambda: key.acquit(M, sig, b"", b"", identity=b""),
        lambda: key.verify_batch([(M, sig)]),
    ):
        with pytest.raises(groupsig.Unsupported):
            call()


def test_the_adaptation_says_what_it_is():
    scheme = groupsig.scheme("boneh-shacham")
    assert "type-3 adaptation" in scheme.info.title
    assert "type-3-adaptation" in repr(scheme)
