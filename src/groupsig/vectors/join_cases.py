"""Joins and issuances that one side must abort. Each case runs both sides, as a valid one does."""

from dataclasses import replace

from groupsig.core.errors import CheckFailed, DecodeError
from groupsig.schemes.common import wire
from groupsig.vectors.book import Book, Case
from groupsig.vectors.forgeries import alterations

FALSE_ISK = "false-isk"


def write(book: Book) -> None:
    """They repeat the draws of Alice's own join or issuance."""
    hers = book.honest.get("join") or book.honest["issue"]
    honest = replace(hers, makes=(), draws_of=hers.name)
    if not _false_issuer(book, honest):
        _altered_messages(book, honest)
    if book.can("rogue-join") and book.can("revoke-key"):
        again = honest.but("leaked-key", "Alice joins again with her leaked key.", "revocation")
        uses = (*honest.uses, "alice/listed-key")
        book.invalid(replace(again, uses=uses))


def _false_issuer(book: Book, honest: Case) -> bool:
    """The issuer follows the protocol, with a secret that is not its public key's."""
    keys, isk = book.keys, book.keys.stored("isk")
    uses = [FALSE_ISK if name == "isk" else name for name in honest.uses]
    for _, phrase, data in alterations(wire.fields(keys.get("isk", "isk"), isk.data), isk.data):
        try:
            ran = book.attempt(honest, keys=keys.with_key("isk", data))
        except (DecodeError, CheckFailed):
            continue
        if isinstance(ran.error, CheckFailed):
            book.add_key(FALSE_ISK, isk._replace(data=data))
            case = honest.but("false-issuer", f"In the issuer's key, {phrase}.", "false-issuer")
            return book.invalid(replace(case, uses=uses))
    return False


def _altered_messages(book: Book, honest: Case) -> None:
    """Where a false secret is refused before any step runs, each message is altered on its way."""
    for name, message in book.attempt(honest).call.messages.items():
        fields = wire.fields(message, data := bytes(message))
        for label, phrase, altered in alterations(fields[::-1], data):
            inputs: dict[str, bytes | None] = {name: altered}
            case = honest.but(f"{name}-{label}", f"In {name}, {phrase}.", "altered", **inputs)
            if isinstance(book.attempt(case).error, CheckFailed) and book.invalid(case):
                break
