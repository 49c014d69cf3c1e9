import stat
import sys
from dataclasses import replace

import pytest

import groupsig
from groupsig.schemes import Member
from groupsig.schemes.common.roles import inner
from groupsig.schemes.hwang import paper

M = b"message"


def group(params="toy"):
    rng = groupsig.seeded(1)
    manager = groupsig.scheme("hwang", params).setup(rng=rng)
    return manager, manager.public_key, manager.join("alice", rng=rng), manager.join("bob", rng=rng)


def test_size_and_counts():
    manager, _, alice, _ = group("bls12-381")
    linker = manager.linker()
    with groupsig.trace() as trace:
        linker.tag(M, sig := bytes(alice.sign(M)))
    signing, verifying = trace.counts("Member"), trace.counts("Verifier")
    assert len(sig) == 304
    assert (signing["G1 mul"], signing["GT exp"], signing["pairing"]) == (6, 4, 0)
    assert (verifying["G1 mul"], verifying["pairing"]) == (11, 2)
    assert trace.counts("Linker")["pairing"] == 2


def test_only_the_hash_rejects_another_z(only_rejects):
    _, key, alice, _ = group()
    forger = Member("forger", key, replace(alice.key, z=5))
    only_rejects("proof-hash", lambda: key.verify(M, forger.sign(M)))


def test_a_saved_linker_links_and_holds_nothing_that_opens(tmp_path):
    manager, _, alice, bob = group()
    groupsig.save(manager.linker(), path := tmp_path / "linker.json")
    linker = groupsig.load(path)
    tags = [linker.tag(M, member.sign(M)) for member in (alice, alice, bob)]
    assert tags[0] == tags[1] != tags[2]
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert list(linker.key.fields()) == ["U"]
    assert b"alice" not in bytes(linker)


def test_with_the_register_a_linker_could_open():
    manager, key, alice, _ = group()
    Y = inner(manager).members["alice"].Y
    assert manager.linker().tag(M, alice.sign(M)) == bytes(key.gpk.groups.pair(Y, key.gpk.h1))


def test_other_schemes_have_no_linker():
    scheme = groupsig.scheme("bbs04", "toy")
    for call in (scheme.setup().linker, lambda: scheme.decode_linker(b"")):
        with pytest.raises(groupsig.Unsupported, match="third authority"):
            call()


def test_each_check_of_the_join(only_rejects, rigged):
    manager, key, alice, _ = group()
    gpk, scheme, rng = key.gpk, key.gpk.par, groupsig.seeded(3)
    identity, other = scheme.identity_key(gpk, rng), scheme.identity_key(gpk, rng)
    honest, secret = scheme.apply(gpk, identity.upk, b"nonce", rng)

    def offer(application=honest, upk=identity.upk, rng=rng):
        register = list(inner(manager).members.values())
        return scheme.offer(gpk, manager.isk.theta, register, upk, b"nonce", application, rng)

    only_rejects(
        "Z-identity", lambda: offer(scheme.apply(gpk, identity.upk, b"nonce", rigged(z=0))[0])
    )
    only_rejects("z-proof", lambda: offer(upk=other.upk))
    only_rejects("y-registered", lambda: offer(rng=rigged(y=alice.key.y)))
    offered, kept = offer()
    signed = scheme.own(gpk, other, honest.Z, offered, rng)
    only_rejects(
        "identity-signature", lambda: scheme.release(gpk, identity.upk, offered.A, kept, signed)
    )
    wrong = paper.Release(gpk, kept.x, 5)
    only_rejects("certificate", lambda: scheme.accept(gpk, 1, secret.z, offered, wrong))


def test_a_member_does_not_sign_a_certificate_of_the_issuers_own(only_rejects):
    manager, key, _, _ = group()
    gpk, scheme, rng = key.gpk, key.gpk.par, groupsig.seeded(3)
    victim = scheme.identity_key(gpk, rng)
    hers, _ = scheme.apply(gpk, victim.upk, b"nonce", rng)
    own, secret = scheme.apply(gpk, victim.upk, b"nonce", rng)  # the issuer chooses this z
    offered, kept = scheme.offer(gpk, manager.isk.theta, [], victim.upk, b"nonce", own, rng)
    only_rejects("A-proof", lambda: scheme.own(gpk, victim, hers.Z, offered, rng))

    # Without that check, a judge convicts her of whatever the issuer signs.
    with groupsig.insecure_without_checks("A-proof"):
        signed = scheme.own(gpk, victim, hers.Z, offered, rng)
    inner(manager).members["victim"] = scheme.record(gpk, offered.A, kept.x, kept.y, signed)
    stolen = scheme.accept(gpk, 1, secret.z, offered, paper.Release(gpk, kept.x, kept.y))
    sig, identity = Member("issuer", key, stolen).sign(M), scheme.codecs["G1"].encode(victim.upk)
    key.judge(M, sig, manager.accuse(M, sig), identity=identity)


def test_each_check_of_the_judge(only_rejects):
    manager, key, alice, bob = group()
    sig, bobs = alice.sign(M), inner(manager).members["bob"]
    true = manager.accuse(M, sig)
    only_rejects("identity-signature", lambda: key.judge(M, sig, true, identity=bob.identity))
    false = key.gpk.par.accuse(key.gpk, manager.isk.eta, bobs, M, sig, groupsig.seeded(4))
    framing = inner(key).sealed("accusation", false)
    only_rejects("opening-proof", lambda: key.judge(M, sig, framing, identity=bob.identity))
