"""Finding valid cases in which a field begins with a zero byte, by trying one input after another.

A port that writes numbers in their shortest form where a fixed width is due, or the reverse,
passes every other case, and then fails once in a hundred signatures.
"""

from collections.abc import Iterator
from dataclasses import replace

from groupsig.algebra import CurveGroup, Element, Point, Residue
from groupsig.algebra.compression import coefficients
from groupsig.core.encoding import Integer, Scalar
from groupsig.schemes.common import wire
from groupsig.vectors.book import Book, Case, Target

TRIES = 3000  # one field of 256 bits begins with a zero byte within these, bar once in 100,000


def with_leading_zeros(book: Book, model: Target, varied: str) -> Iterator[Case]:
    """Cases like the model's maker: one with a short group element, one with a short number.

    Both the draws and the input `varied` change, since some signers draw nothing.
    """
    maker, wanted = model.maker, {"element", "number"}
    before = {field.name: field.value for field in model.fields}
    for attempt in range(TRIES):
        inputs = {varied: b"try %d" % attempt} if maker.inputs.get(varied) else {}
        case = replace(maker, name=f"leading-zero-{attempt}", inputs={**maker.inputs, **inputs})
        fields = wire.fields(*model.output(book.attempt(case)))
        # What stays the same, as a U-Prove token does, will never come out short.
        fields = [field for field in fields if field.value != before.get(field.name)]
        wanted &= {_kind(field) for field in fields}
        if short := [field for field in fields if _kind(field) in wanted and _is_short(field)]:
            wanted -= {_kind(field) for field in short}
            names = " and ".join(field.name for field in short)
            yield replace(case, comment=f"A leading zero byte in {names}.", flags=["leading-zero"])
        if not wanted:
            return


def with_short_nonce(book: Book, model: Target) -> Iterator[Case]:
    """A case in which a nonce that the signer draws, and sends, begins with a zero byte."""
    draws = book.attempt(model.maker).trace.draws()
    nonces = [field.name for field in model.fields if field.value in draws.get(field.name, ())]
    for attempt in range(TRIES * bool(nonces)):
        case = replace(model.maker, name=f"leading-zero-nonce-{attempt}")
        for field in wire.fields(*model.output(book.attempt(case))):
            if field.name in nonces and field.codec.encode(field.value)[0] == 0:
                comment = f"A leading zero byte in the nonce {field.name}."
                yield replace(case, comment=comment, flags=["leading-zero"])
                return


def _kind(field: wire.Field) -> str | None:
    if isinstance(field.value, Element):
        return "element"
    return "number" if isinstance(field.codec, Integer | Scalar) and field.size > 2 else None


def _is_short(field: wire.Field) -> bool:
    """Whether the field's number is a whole byte shorter than its bound."""
    value, codec = field.value, field.codec
    if isinstance(value, Residue):
        number, bits = int(value), value.group.n.bit_length()
    elif isinstance(value, Point) and isinstance(value.group, CurveGroup) and value.xy:
        number, bits = coefficients(value.xy[0])[0], value.group.p.bit_length()
    elif isinstance(value, Element):
        return bytes(value)[0] == 0
    else:
        assert isinstance(codec, Integer | Scalar)
        number, bits = value, codec.bits if isinstance(codec, Integer) else codec.q.bit_length()
    return number >= 0 and number.bit_length() <= bits - 8
