"""The cases of a signature scheme that follow from its capabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from groupsig.core.checks import without_any_check
from groupsig.vectors.book import Book, Case, Target
from groupsig.vectors.keys import PUBLIC_KEY
from groupsig.vectors.rare import with_leading_zeros, with_short_nonce

MESSAGE = b"\x00a\x00b"
NONCE = bytes(range(32))
SHOP = b"shop"
MANAGER = ("gpk", "isk")
REGISTER = ("alice/registration", "bob/registration")


def write(book: Book) -> None:
    book.valid(Case("setup", "group", "A new group.", options={"demo": True}, makes=MANAGER))
    for before, name in enumerate(("alice", "bob")):
        uses, makes = (*MANAGER, *REGISTER[:before]), (f"{name}/key", f"{name}/registration")
        book.valid(Case("join", name, f"Both sides of {name.title()}'s join.", uses, makes=makes))

    plain = _signed(book, _sign(book, "plain", "Alice signs a message with zero bytes in it."))
    empty = _sign(book, "empty-message", "Bob signs an empty message, with no nonce.", "bob")
    bobs = _signed(book, replace(empty, inputs={"msg": b""}, flags=["empty-message"]))
    for case in with_leading_zeros(book, plain, varied="msg"):
        _signed(book, case)
    if book.can("precompute") and book.mechanism.has("sign"):
        staged = _sign(book, "precomputed", "The steps of precomputation, run back to back.")
        _signed(book, replace(staged, options={"precomputed": True}))

    _wrong_context(book, plain)
    named = _linking(book, plain) if book.can("link") else None
    if book.can("open"):
        _opening(book, plain, bobs)
    _revocation_lists(book, plain, bobs, named)
    if book.can("revoke-update"):
        _update(book, plain)


def write_more(book: Book) -> None:
    """The cases that need no search for forgeries, or that build on what it has found."""
    plain = book.targets[0]
    for case in with_short_nonce(book, plain):
        _signed(book, case)
    if book.can("batch"):
        _batches(book)
    if book.can("linker"):
        book.valid(Case("make-linker", "group", "The linker's key.", MANAGER, makes=["linker"]))
        signed = [target for target in book.targets if target.name == "signature"]
        for target, who in zip(signed, ("Alice's tag.", "Bob's.", "Alice's again."), strict=False):
            case = _on(target, "link", target.case.name, who, "linker")
            book.valid(replace(case, flags=["linking"]))


def _batches(book: Book) -> None:
    """Alice's and Bob's signatures, alone and with a bad one for each check between them."""

    def batch(name: str, comment: str, *signed: Mapping[str, bytes | None]) -> Case:
        inputs = {f"{k}-{i}": s[k] for i, s in enumerate(signed) for k in ("msg", "signature")}
        return Case("verify-batch", name, comment, ["gpk"], inputs)

    hers, his = (target.case.inputs for target in book.targets[:2])
    book.valid(batch("two", "Alice's signature and Bob's.", hers, his))
    swapped = [{**hers, "signature": his["signature"]}, {**his, "signature": hers["signature"]}]
    comment = (
        "Each signature stands with the other's message. Without weights the errors may cancel."
    )
    book.invalid(replace(batch("swapped", comment, *swapped), flags=["wrong-context"]))
    alone = {
        case["fails"]: case
        for case in reversed(book.cases)
        if case["operation"] == "verify" and "fails" in case and case["uses"] == ["gpk"]
    }
    for check, case in reversed(alone.items()):
        bad = {name: bytes.fromhex(data) for name, data in case["inputs"].items()}
        book.invalid(batch(check, f"The second signature is that of {case['id']}.", hers, bad, his))


def _sign(
    book: Book, name: str, comment: str, member: str = "alice", basename: bytes | None = None
) -> Case:
    inputs = {"msg": MESSAGE, "basename": basename, "nonce": NONCE if book.can("nonce") else None}
    return Case("sign", name, comment, ("gpk", f"{member}/key"), inputs)


def _signed(book: Book, signing: Case) -> Target:
    gpk, _key, *revoked = signing.uses
    verifying = replace(signing, operation="verify", uses=(gpk, *revoked), options={})
    return book.verified(signing, "signature", verifying)


def _on(signed: Target, operation: str, name: str, comment: str, *uses: str) -> Case:
    """Another operation on a signature, or the same one with more keys."""
    case = signed.case.but(name, comment)
    return replace(case, operation=operation, uses=(*case.uses, *uses))


def _wrong_context(book: Book, plain: Target) -> None:
    case, flag = plain.case, "wrong-context"
    book.invalid(
        case.but("other-message", "The message lacks its last byte.", flag, msg=MESSAGE[:-1])
    )
    if book.can("nonce"):
        book.invalid(
            case.but("other-nonce", "A replay: the nonce differs.", flag, nonce=NONCE[::-1])
        )


def _linking(book: Book, plain: Target) -> Target:
    def signed(name: str, comment: str, member: str, basename: bytes, flag: str) -> Target:
        return _signed(book, replace(_sign(book, name, comment, member, basename), flags=[flag]))

    named = signed("basename", "Alice signs under a basename.", "alice", SHOP, "linking")
    signed("linked", "Alice again: the pseudonym is the same.", "alice", SHOP, "linking")
    signed("unlinked", "Bob, under that basename: another pseudonym.", "bob", SHOP, "linking")
    empty = signed("empty-basename", "An empty basename is one.", "alice", b"", "empty-basename")
    for origin, name, comment, basename in (
        (named, "other-basename", "Verified under another basename.", b"bank"),
        (empty, "empty-as-absent", "Made under the empty basename, verified under none.", None),
        (plain, "absent-as-empty", "Made under no basename, verified under the empty one.", b""),
    ):
        book.invalid(origin.case.but(name, comment, "wrong-context", basename=basename))
    return named


def _opening(book: Book, plain: Target, bobs: Target) -> None:
    for name, signed in (("alice", plain), ("bob", bobs)):
        book.valid(_on(signed, "open", name, f"It opens to {name.title()}.", "isk", *REGISTER))
    if book.can("judge"):
        _judging(book, plain)
    if book.can("deny"):
        _denying(book, plain)


def _hearing(book: Book, plain: Target, operation: str, accused: str, comment: str) -> Case:
    gpk, key = book.keys.get("gpk", PUBLIC_KEY).gpk, book.keys.get(f"{accused}/key", "key")
    case = _on(plain, operation, accused, comment)
    return replace(case, inputs={**case.inputs, "identity": book.mechanism.identity(gpk, key)})


def _accusing(plain: Target, accused: str, comment: str) -> Case:
    return _on(plain, "accuse", accused, comment, "isk", f"{accused}/registration")


def _judging(book: Book, plain: Target) -> None:
    hers = _hearing(book, plain, "judge", "alice", "The accusation holds.")
    upheld = book.verified(_accusing(plain, "alice", "Evidence against Alice."), "accusation", hers)
    his = _hearing(book, plain, "judge", "bob", "").inputs["identity"]
    bobs = upheld.case.but(
        "other-identity", "The identity is Bob's.", "wrong-context", identity=his
    )
    book.invalid(bobs)

    framing = book.attempt(_accusing(plain, "bob", ""))
    if framing.error:
        return
    false = upheld.output(framing)[1]
    book.invalid(bobs.but("framed", "The manager points at Bob.", "forged", accusation=false))
    if book.mechanism.name == "xsgs":  # its judge also ties the opened A to the signed one
        for field in upheld.fields:
            if field.name in ("A", "c", "s_xi1"):
                false = field.replaced(false, field.of(upheld.data))
        comment = "The true opening, with the certificate that Bob signed."
        book.invalid(bobs.but("spliced", comment, "forged", accusation=false))


def _denying(book: Book, plain: Target) -> None:
    accusation = book.valid(_accusing(plain, "bob", "Bob is wrongly accused.")).call.outputs
    his = _hearing(book, plain, "acquit", "bob", "The denial holds.")
    his = replace(his, inputs={**his.inputs, "accusation": cast(bytes, accusation["accusation"])})
    denying = _on(plain, "deny", "bob", "Bob shows that he did not sign.", "bob/key")
    cleared = book.verified(denying, "denial", his).case
    hers = _hearing(book, plain, "acquit", "alice", "").inputs["identity"]
    comment = "The identity is Alice's."
    book.invalid(cleared.but("other-identity", comment, "wrong-context", identity=hers))


def _revocation_lists(book: Book, plain: Target, bobs: Target, named: Target | None) -> None:
    """Alice is listed in every way that the scheme has."""

    def listed(kind: str, making: Case, hers: Target, his: Target | None) -> None:
        entry = f"alice/listed-{kind}"
        book.valid(replace(making, makes=[entry]))
        if his:
            passing = _on(
                his, "verify", f"other-{kind}-listed", "Bob is not the one listed.", entry
            )
            ran = book.valid(replace(passing, flags=["revocation"]))
            checks = tuple(checked.check for checked in ran.transcript.checks)
            book.targets.append(his._replace(case=passing, checks=checks))
        barred = _on(hers, "verify", f"{kind}-listed", "Alice is listed.", entry)
        book.invalid(replace(barred, flags=["revocation"]))

    if book.can("revoke-key"):
        leak = Case("list-key", "alice", "Alice's key has leaked.", ("gpk", "alice/key"))
        listed("key", leak, plain, bobs)
    if book.can("revoke-member"):
        token = Case("list-member", "alice", "Alice's token.", (*MANAGER, REGISTER[0]))
        listed("member", token, plain, bobs)
    if book.can("revoke-pseudonym") and named:
        unlinked = next(target for target in book.targets if target.case.name == "unlinked")
        barring = _on(named, "list-pseudonym", "alice", "Alice is barred under one basename.")
        listed("pseudonym", barring, named, unlinked)
    if book.can("revoke-signature"):
        listed(
            "signature", _on(plain, "list-signature", "alice", "Alice's signature."), plain, None
        )
        _non_revocation(book, ["alice/listed-signature"])


def _non_revocation(book: Book, entries: Sequence[str]) -> None:
    def signing(name: str, comment: str, member: str) -> Case:
        case = _sign(book, name, comment, member)
        return replace(case, uses=(*case.uses, *entries), flags=["revocation"])

    proven = _signed(book, signing("not-listed", "Bob proves that he is not listed.", "bob"))
    hers = signing("listed", "Alice cannot prove that she is not listed.", "alice")
    with without_any_check():
        anyway = book.attempt(hers).call.outputs.get("signature")
    if isinstance(anyway, bytes):
        comment = "Alice, who is listed, went on with her proof where she should have stopped."
        book.invalid(proven.case.but("listed-but-proven", comment, "revocation", signature=anyway))


def _update(book: Book, plain: Target) -> None:
    makes = ("gpk-1", "isk-1", "update-1", "bob/registration-1")
    book.valid(Case("revoke", "alice", "Alice leaves.", (*MANAGER, *REGISTER), makes=makes))

    def updating(name: str, comment: str) -> Case:
        return Case(
            "update", name, comment, ("gpk", f"{name}/key", "update-1"), flags=["revocation"]
        )

    book.valid(replace(updating("bob", "Bob renews his key."), makes=("gpk-1", "bob/key-1")))
    book.invalid(updating("alice", "Alice cannot renew hers."))
    renewed = _sign(book, "new-epoch", "Bob signs with his renewed key.")
    _signed(book, replace(renewed, uses=("gpk-1", "bob/key-1"), flags=["revocation"]))
    old = plain.case.but("old-epoch", "Alice's signature, under the new public key.", "revocation")
    book.invalid(replace(old, uses=["gpk-1"]))
