"""The rules for a signature scheme's capabilities, other than revocation."""

from functools import partial
from typing import Any

from groupsig.core.errors import InvalidBatch, InvalidSignature, TokenError
from groupsig.core.messages import Message
from groupsig.schemes.common.envelope import Envelope
from groupsig.schemes.common.linker import Linker
from groupsig.schemes.common.roles import inner
from groupsig.schemes.conformance import rules
from groupsig.schemes.conformance.rules import Rules, Violation, expect, refused
from groupsig.schemes.conformance.signatures import M, SignatureTrial

rule = Rules()


@rule("opening", "open")
def _open(t: SignatureTrial) -> None:
    for member in t.members:
        sig = t.accepts(member, t.manager)
        with refused("opening with another message", InvalidSignature):
            t.manager.open(M + b".", sig, rng=t.rng)
    for capability, keyword in (("link", "basename"), ("nonce", "nonce")):
        if capability in t.scheme.capabilities:
            t.accepts(t.members[1], t.manager, None, **{keyword: b"shop"})


def _framing(t: SignatureTrial, name: str, sig: Message) -> Envelope:
    """What a manager would produce who blames this member, whoever signed."""
    group, blamed = inner(t.key), inner(t.manager).registration(name)
    signed = group.as_signed(M, sig, t.rng)
    evidence = group.mechanism.on(
        "accuse", group.gpk, *signed, isk=t.manager.isk, member=blamed, rng=t.rng
    )
    return group.sealed("accusation", evidence)


@rule("judging", "judge")
def _judge(t: SignatureTrial) -> None:
    alice, bob, _ = t.members
    sig, judge = t.sign(alice), partial(t.key.judge, M, rng=t.rng)
    accusation = t.manager.accuse(M, sig, rng=t.rng)

    judge(sig, bytes(accusation), identity=alice.identity)
    with refused("an accusation under another member's identity", InvalidSignature):
        judge(sig, accusation, identity=bob.identity)
    with refused("an accusation with another member's signature", InvalidSignature):
        judge(t.sign(bob), accusation, identity=alice.identity)
    with refused("an accusation of a member who did not sign", InvalidSignature):
        judge(sig, _framing(t, "bob", sig), identity=bob.identity)


@rule("denying", "deny")
def _deny(t: SignatureTrial) -> None:
    alice, bob, _ = t.members
    sig, acquit = t.sign(alice), partial(t.key.acquit, M, rng=t.rng)
    accusation, framing = t.manager.accuse(M, sig, rng=t.rng), _framing(t, "bob", sig)
    denial = bob.deny(M, sig, rng=t.rng)

    acquit(sig, framing, bytes(denial), identity=bob.identity)
    with refused("the signer's own denial", InvalidSignature):
        acquit(sig, accusation, alice.deny(M, sig, rng=t.rng), identity=alice.identity)
    for evidence in (accusation, framing):
        with refused("a denial borrowed from another member", InvalidSignature):
            acquit(sig, evidence, denial, identity=alice.identity)
    with refused("a denial of another signature", InvalidSignature):
        acquit(t.sign(bob), framing, denial, identity=bob.identity)


@rule("batches", "batch")
def _batch(t: SignatureTrial) -> None:
    messages = [bytes([i]) for i in range(7)]
    sigs: list[Any] = [t.sign(t.members[i % 3], msg) for i, msg in enumerate(messages)]
    for size in (0, 1, len(sigs)):
        t.key.verify_batch(zip(messages[:size], sigs[:size], strict=True), rng=t.rng)

    for what, changes in {
        "two swapped signatures": {1: sigs[2], 2: sigs[1]},  # they cancel in an unweighted product
        "a stranger's signature": {6: t.sign(t.stranger, messages[6])},
        "a malformed signature": {0: b""},
    }.items():
        batch = [(msg, changes.get(i, sigs[i])) for i, msg in enumerate(messages)]
        try:
            t.key.verify_batch(batch, rng=t.rng)
        except InvalidBatch as error:
            found = list(error.failures)
            expect(found == list(changes), f"for {what} at {list(changes)}, a batch blames {found}")
        else:
            raise Violation(f"a batch with {what} was accepted")


@rule("linking", "link")
def _link(t: SignatureTrial) -> None:
    alice, bob, _ = t.members

    def pseudonym(member: Any, basename: bytes, msg: bytes = M) -> bytes:
        sig = t.sign(member, msg, basename=basename)
        return t.key.pseudonym(msg, sig, basename=basename, rng=t.rng)

    own = pseudonym(alice, b"shop")
    expect(own == pseudonym(alice, b"shop", b"other"), "one member's pseudonym changes")
    expect(own != pseudonym(bob, b"shop"), "two members share a pseudonym")
    expect(own != pseudonym(alice, b"bank"), "a pseudonym is the same under two basenames")
    for made, asked in ((b"shop", b"bank"), (b"shop", b"\0shop"), (None, b""), (None, b"shop")):
        with refused(f"a signature with basename {made!r}, under {asked!r},"):
            t.verify(t.sign(alice, basename=made), basename=asked)
    sig = t.sign(alice, basename=b"shop")
    rules.refuses_every_alteration(sig, partial(t.verify, basename=b"shop"))


@rule("linking by the linker", "linker")
def _linker(t: SignatureTrial) -> None:
    alice, bob, _ = t.members
    linker: Linker = t.scheme.decode_linker(bytes(t.manager.linker()))

    def tag(member: Any, msg: bytes = M) -> bytes:
        return linker.tag(msg, t.sign(member, msg), rng=t.rng)

    expect(tag(alice) == tag(alice, b"other"), "one member's signatures do not link")
    expect(tag(alice) != tag(bob), "two members' signatures link")
    for what, msg, sig in (
        ("another message", M + b".", t.sign(alice)),
        ("a stranger's signature", M, t.sign(t.stranger)),
    ):
        with refused(f"linking {what}"):
            linker.tag(msg, sig, rng=t.rng)
    foreign = Linker(t.key, t.group(rng=t.draws("other group"))[0].linker().key)
    tags = {foreign.tag(M, t.sign(alice), rng=t.rng) for _ in range(2)}
    expect(len(tags) == 2, "signatures link without this group's linking key")


@rule("nonces", "nonce")
def _nonce(t: SignatureTrial) -> None:
    t.verify(sig := t.sign(t.members[0], nonce=b"n1"), nonce=b"n1")
    for other in (b"n2", b"n1\0", None):
        with refused(f"a signature for nonce b'n1', under {other!r},", InvalidSignature):
            t.verify(sig, nonce=other)


@rule("precomputation", "precompute")
def _precompute(t: SignatureTrial) -> None:
    alice, bob, _ = t.members
    for basename in (None, b"shop") if "link" in t.scheme.capabilities else (None,):
        for full in (False, True):
            tokens = [alice.precompute(full=full, basename=basename, rng=t.rng) for _ in range(2)]
            with refused("another member's token", TokenError):
                t.sign(bob, basename=basename, token=tokens[0])
            sigs = [t.sign(alice, basename=basename, token=token) for token in reversed(tokens)]
            for sig in sigs:
                t.verify(sig, basename=basename)
            expect(bytes(sigs[0]) != bytes(sigs[1]), "two tokens give the same signature")
            with refused("a spent token", TokenError):
                t.sign(alice, basename=basename, token=tokens[0])
