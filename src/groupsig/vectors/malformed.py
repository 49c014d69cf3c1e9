"""Bytes that a decoder must refuse: cut off, off the curve, outside the group, not canonical."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from groupsig.algebra import CurveGroup, Element, Point, Residue
from groupsig.algebra.curves import uncleared_points
from groupsig.core.encoding import Scalar
from groupsig.core.errors import DecodeError
from groupsig.schemes.common import wire
from groupsig.vectors.book import Book, Case
from groupsig.vectors.keys import PUBLIC_KEY, numbers
from groupsig.vectors.runs import DECODING

_NEIGHBOURS = 64  # every second x is off a curve, so this many will hold one

Spoiler = Callable[[wire.Field, bytes], Iterator[tuple[bytes, str]]]
"""From a field and its bytes to other bytes for it, each with what is wrong with them."""


def write(book: Book) -> None:
    """For the first signature or proof, and for the public key."""
    first = book.targets[0]
    _spoil(book, first.case, first.name, first.fields)

    name = first.case.uses[0]
    data = book.keys.stored(name).data
    intact = Case("decode-key", "intact", "The public key.", inputs={"public_key": data})
    book.valid(intact)
    _spoil(book, intact, "public_key", wire.fields(numbers(book.keys.get(name, PUBLIC_KEY)), data))


def _spoil(book: Book, valid: Case, name: str, fields: Sequence[wire.Field]) -> None:
    data = valid.inputs[name] or b""
    for label, comment, flag, spoilt in (
        ("empty", "There are no bytes.", "truncated", b""),
        ("truncated", "The last byte is missing.", "truncated", data[:-1]),
        ("extended", "A zero byte follows.", "non-canonical", data + b"\x00"),
    ):
        book.invalid(valid.but(label, comment, flag, **{name: spoilt}))

    for flag, spoiler in _SPOILERS:
        served = set()  # one case for each group, and one for the scalars
        for field in fields:
            kind = field.value.group if isinstance(field.value, Element) else type(field.codec)
            for new, what in () if kind in served else spoiler(field, field.of(data)):
                label = f"{field.name}-{spoiler.__name__.strip('_').replace('_', '-')}"
                spoilt = field.replaced(data, new)
                case = valid.but(label, f"{field.name} {what}.", flag, **{name: spoilt})
                if book.invalid(case, only=None if flag == "identity" else DECODING):
                    served.add(kind)
                    break


def _complaint(field: wire.Field, data: bytes) -> str:
    try:
        field.codec.decode(data)
    except DecodeError as error:
        return str(error)
    return ""


def _neighbours(data: bytes) -> Iterator[bytes]:
    """The same bytes, but for the low bits of the last."""
    return (data[:-1] + bytes([data[-1] ^ bits]) for bits in range(1, _NEIGHBOURS))


def _off_curve(field: wire.Field, data: bytes) -> Iterator[tuple[bytes, str]]:
    for new in _neighbours(data) if isinstance(field.value, Point) else ():
        complaint = _complaint(field, new)
        if "not on the curve" in complaint or "no point on the curve" in complaint:
            yield new, "is not on the curve"


def _wrong_subgroup(field: wire.Field, data: bytes) -> Iterator[tuple[bytes, str]]:
    value = field.value
    if not isinstance(value, Element) or getattr(value.group, "cofactor", None) == 1:
        return
    strays = uncleared_points(value.group) if isinstance(value.group, CurveGroup) else ()
    whole = (data.replace(bytes(value), xy) for xy in islice(strays, 4) if bytes(value) in data)
    for new in chain(whole, islice(_neighbours(data), 2 if isinstance(value, Residue) else None)):
        if "outside" in _complaint(field, new):
            yield new, "is outside the subgroup of prime order"


def _modulus(field: wire.Field) -> tuple[int, int] | None:
    """The modulus of the number with which the field ends, and that number's width."""
    value = field.value
    if isinstance(field.codec, Scalar):
        return field.codec.q, field.size
    if isinstance(value, Residue):
        return value.group.n, value.group.size
    if isinstance(value, Point):
        return value.group.p, (value.group.p.bit_length() + 7) // 8
    return None


def _unreduced(field: wire.Field, data: bytes) -> Iterator[tuple[bytes, str]]:
    """The same value to a decoder that reduces, so it would go on to accept the signature."""
    if found := _modulus(field):
        modulus, width = found
        number = int.from_bytes(data[-width:]) + modulus
        if number < 256**width:
            new = data[:-width] + number.to_bytes(width)
            if _out_of_range(field, new):
                yield new, "has the modulus added to it"


def _too_large(field: wire.Field, data: bytes) -> Iterator[tuple[bytes, str]]:
    if found := _modulus(field):
        modulus, width = found
        head, flags = data[:-width], data[-width] >> (modulus.bit_length() - 1) % 8 + 1
        ones = (1 << modulus.bit_length()) - 1 | flags << modulus.bit_length()
        for new in (head + ones.to_bytes(width), head + b"\xff" * width):
            if _out_of_range(field, new):
                yield new, "holds a number that is not below its modulus"


def _out_of_range(field: wire.Field, data: bytes) -> bool:
    complaint = _complaint(field, data)
    return "out of range" in complaint or "not reduced" in complaint


def _zero(field: wire.Field, data: bytes) -> Iterator[tuple[bytes, str]]:
    if isinstance(field.value, Residue):
        yield bytes(field.size), "is 0, which is no unit"


def _identity(field: wire.Field, data: bytes) -> Iterator[tuple[bytes, str]]:
    if isinstance(field.value, Element):
        try:
            yield field.codec.encode(field.value.group.identity), "is the identity"
        except DecodeError:
            return  # this codec has no bytes for it


_SPOILERS: tuple[tuple[str, Spoiler], ...] = (
    ("off-curve", _off_curve),
    ("wrong-subgroup", _wrong_subgroup),
    ("wrong-subgroup", _zero),
    ("non-canonical", _unreduced),
    ("non-canonical", _too_large),
    ("identity", _identity),
)
