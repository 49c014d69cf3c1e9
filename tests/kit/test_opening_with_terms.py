"""A user's scheme may have basenames and nonces beside opening, judging and a linker."""

from typing import get_type_hints

import pytest

import groupsig
from groupsig import kit
from groupsig.schemes.chen_li.paper import ChenLi
from groupsig.schemes.epid.paper import Epid
from groupsig.schemes.hwang.paper import Hwang
from groupsig.schemes.klap20.paper import Klap20

M, TERMS = b"message", {"basename": b"shop", "nonce": b"fresh"}


def group(base):
    """The base's signature, on the message together with the basename and the nonce."""

    signature = get_type_hints(base.sign_online)["return"]

    def bound(msg, bsn, nonce):
        return repr((msg, bsn, nonce)).encode()

    class Mine(base):
        name = "mine"
        capabilities = base.capabilities | {"link", "nonce"}

        def sign(self, gpk, key, msg, bsn, nonce, rng) -> signature:
            pre = self.sign_offline(gpk, key, rng)
            secret = key.alpha if base is Klap20 else key
            return self.sign_online(gpk, secret, pre, bound(msg, bsn, nonce))

        def verify(self, gpk, msg, bsn, nonce, sigma, tokens):
            super().verify(gpk, bound(msg, bsn, nonce), sigma, *[tokens] * (base is not Hwang))

        def batch_entry(self, gpk, msg, bsn, nonce, sigma):
            return super().batch_entry(gpk, bound(msg, bsn, nonce), sigma)

        def pseudonym(self) -> bytes:
            return b""

    kit.register(Mine)
    manager = groupsig.scheme("mine", "toy").setup()
    bob, alice = manager.join("bob"), manager.join("alice")
    return manager, alice, bob, alice.sign(M, **TERMS)


def test_opening_judging_and_linking():
    manager, alice, _, sig = group(Hwang)
    assert manager.open(M, sig, **TERMS) == "alice"
    accusation = manager.accuse(M, sig, **TERMS)
    manager.public_key.judge(M, sig, accusation, identity=alice.identity, **TERMS)
    assert manager.linker().tag(M, sig, **TERMS) == manager.linker().tag(M, alice.sign(M))
    for wrong in ({}, TERMS | {"basename": b"bank"}, TERMS | {"nonce": b"stale"}):
        with pytest.raises(groupsig.InvalidSignature):
            manager.open(M, sig, **wrong)


def test_denying():
    manager, _, bob, sig = group(ChenLi)
    accusation, denial = manager.accuse(M, bob.sign(M)), bob.deny(M, sig, **TERMS)
    manager.public_key.acquit(M, sig, accusation, denial, identity=bob.identity, **TERMS)


def test_batches():
    manager, _, bob, sig = group(Klap20)
    signed = [(M, sig), (M, bob.sign(M, **TERMS))]
    manager.public_key.verify_batch(signed, **TERMS)
    with pytest.raises(groupsig.InvalidBatch):
        manager.public_key.verify_batch(signed)


def test_a_listed_member_still_opens():
    manager, _, _, sig = group(Klap20)
    assert manager.open(M, sig, revoked=[manager.revoked_member("alice")], **TERMS) == "alice"


def test_a_signature_with_proofs_for_a_list_opens():
    @kit.register
    class Opening(Epid):
        name, capabilities = "mine", Epid.capabilities | {"open"}

        def open(self):
            return 0

    manager = groupsig.scheme("mine", "toy").setup()
    alice, bob = manager.join("alice"), manager.join("bob")
    listed = [manager.public_key.revoked_signature(M, bob.sign(M))]
    assert manager.open(M, alice.sign(M, revoked=listed), revoked=listed) == "alice"
