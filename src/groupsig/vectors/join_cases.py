"""Joins and issuances that one side must abort. Each case runs both sides, as a valid one does."""

from dataclasses import replace

from groupsig.core.errors import CheckFailed, DecodeError
from groupsig.vectors import wire
from groupsig.vectors.book import Book, Case
from groupsig.vectors.forgeries import alterations

FALSE_ISK = "false-isk"


def write(book: Book) -> None:
    """They repeat the draws of Alice's own join or issuance."""
    hers = book.honest.get("join") or book.honest["issue"]
    honest = replace(hers, makes=(), draws_of=hers.name)
    _false_issuer(book, honest)
    if book.can("rogue-join") and book.can("revoke-key"):
        again = honest.but("leaked-key", "Alice joins again with her leaked key.", "revocation")
        uses = (*honest.uses, "alice/listed-key")
        book.invalid(replace(again, uses=uses))


def _false_issuer(book: Book, honest: Case) -> None:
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
            book.invalid(replace(case, uses=uses))
            return
