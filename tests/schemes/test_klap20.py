from dataclasses import replace

import pytest

import groupsig
from groupsig.schemes import Member
from groupsig.schemes.common.roles import inner
from groupsig.schemes.klap20 import paper

M = b"message"
both = pytest.mark.parametrize("variant", ["standard", "libgroupsig"])


def group(variant=None, params="toy"):
    rng = groupsig.seeded(1)
    manager = groupsig.scheme("klap20", params, variant).setup(rng=rng)
    return manager, manager.public_key, manager.join("alice", rng=rng), manager.join("bob", rng=rng)


@pytest.mark.parametrize(("variant", "size"), [("standard", 208), ("libgroupsig", 229)])
def test_sizes_and_counts(variant, size):
    _, key, alice, _ = group(variant, "bls12-381")
    with groupsig.trace() as trace:
        key.verify(M, sig := bytes(alice.sign(M)))
    signing, verifying = trace.counts("Member"), trace.counts("Verifier")
    assert len(sig) == size
    assert signing == {"G1 mul": 4, "hash": 1, "challenge mul": 1}
    assert (verifying["G1 mul"], verifying["pairing"]) == (2, 3)
    with groupsig.trace() as trace:
        key.verify_batch([(M, sig)] * 6)
    assert (trace.counts()["G1 mul"], trace.counts()["pairing"]) == (6 * 5, 3)


@both
def test_each_check_of_the_verifier(variant, only_rejects, rigged):
    manager, key, alice, _ = group(variant)
    forger, listed = (
        Member("forger", key, replace(alice.key, v=key.gpk.g)),
        [manager.revoked_member("alice")],
    )
    only_rejects("u-identity", lambda: key.verify(M, alice.sign(M, rng=rigged(t=0))))
    only_rejects("proof-hash", lambda: key.verify(M + b"!", alice.sign(M)))
    only_rejects("credential-pairing", lambda: key.verify(M, forger.sign(M)))
    only_rejects("revoked-member", lambda: key.verify(M, alice.sign(M), revoked=listed))


def test_without_weights_two_false_credentials_cancel(rigged):
    _, key, alice, _ = group()
    g, v = key.gpk.g, alice.key.v
    forgers = [Member("forger", key, replace(alice.key, v=each)) for each in (v * g, v / g)]
    batch = [(M, forger.sign(M, rng=rigged(t=3))) for forger in forgers]
    key.verify_batch(batch, rng=rigged(d=1))
    with pytest.raises(groupsig.InvalidBatch):
        key.verify_batch(batch)


def test_each_check_of_the_join(only_rejects, rigged):
    manager, key, alice, _ = group()
    gpk, scheme, rng = key.gpk, key.gpk.par, groupsig.seeded(3)
    identity, other = scheme.identity_key(gpk, rng), scheme.identity_key(gpk, rng)
    honest, witness = scheme.apply(gpk, identity, b"nonce", rng)

    def issue(application=honest, upk=identity.upk, nonce=b"nonce"):
        register = list(inner(manager).members.values())
        return scheme.issue(gpk, manager.isk.issuer, register, upk, nonce, application)

    only_rejects("alpha-proof", lambda: issue(nonce=b"a later join"))
    untraceable = replace(honest, statement=replace(honest.statement, F0=gpk.X))
    only_rejects("alpha-proof", lambda: issue(untraceable))
    only_rejects("identity-signature", lambda: issue(upk=other.upk))
    for check, alpha in (("f-identity", 0), ("f-registered", alice.key.alpha)):
        application, _ = scheme.apply(gpk, identity, b"nonce", rigged(alpha=alpha))
        only_rejects(check, lambda application=application: issue(application))
    false = paper.Credential(gpk, gpk.g)
    only_rejects("credential", lambda: scheme.accept(gpk, 1, witness, honest.statement, false))


def test_both_ciphertexts_hold_the_token_and_the_issuer_has_neither_key():
    manager, key, alice, _ = group()
    s, opener = inner(manager).members["alice"].statement, manager.isk.opener
    assert s.F0 / s.S0**opener.z0 == s.F1 / s.S1**opener.z1 == key.gpk.g_hat**alice.key.alpha
    with groupsig.trace() as trace:
        manager.join("carol")
    assert not any(
        opener in step.arguments or manager.isk in step.arguments for step in trace.steps
    )


@pytest.mark.parametrize(
    ("variant", "check"), [("standard", "identity-signature"), ("libgroupsig", "identity")]
)
def test_each_check_of_the_judge(variant, check, only_rejects):
    manager, key, alice, bob = group(variant)
    sig, group_state = alice.sign(M), inner(key)
    true = manager.accuse(M, sig)
    only_rejects(check, lambda: key.judge(M, sig, true, identity=bob.identity))
    blamed = {
        "isk": manager.isk,
        "member": inner(manager).members["bob"],
        "rng": groupsig.seeded(4),
    }
    false = group_state.mechanism.on(
        "accuse", key.gpk, *group_state.as_signed(M, sig, None), **blamed
    )
    framing = group_state.sealed("accusation", false)
    only_rejects("opening-proof", lambda: key.judge(M, sig, framing, identity=bob.identity))
