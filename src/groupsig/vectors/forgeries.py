"""Ways to make a false signature or proof that know nothing of the scheme.

Each yields cases for the verifier of one target. Most are of no use: `coverage` keeps those that
reach a check which has no case yet.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any, TypeVar

from groupsig.algebra import Element, Residue
from groupsig.core.checks import without_any_check
from groupsig.core.encoding import Integer, Scalar
from groupsig.core.errors import CheckFailed, DecodeError
from groupsig.core.hashing import Compute, Fields, Intercept
from groupsig.core.randomness import Below, Rng
from groupsig.core.tracing import Trace, untraced
from groupsig.schemes.common import wire
from groupsig.vectors.book import Book, Case, Target
from groupsig.vectors.keys import PUBLIC_KEY, Keys
from groupsig.vectors.runs import Hook, Run

T = TypeVar("T")
Forger = Callable[[Book, Target], Iterator[Case]]

_REHASHES = 12  # -x passes for x in an even power, so in every second signature


def extremes(field: wire.Field) -> list[tuple[str, int]]:
    """The least and the greatest integer that a field's bytes can hold."""
    if isinstance(field.codec, Scalar):
        return [("least", 0), ("greatest", field.codec.q - 1)]
    if isinstance(field.codec, Integer):
        top = 256**field.size >> field.codec.signed
        return [("least", -top * field.codec.signed), ("greatest", top - 1)]
    return []


def alterations(fields: list[wire.Field], data: bytes) -> Iterator[tuple[str, str, bytes]]:
    """The bytes with one field changed, each with a name and a phrase."""
    for field in fields:
        ends = [(end, f"replaced by the {end} value of its field", n) for end, n in extremes(field)]
        for word, phrase, value in (*wire.others(field.value), *ends):
            with suppress(DecodeError):
                altered = field.replaced(data, field.codec.encode(value))
                yield f"{field.name}-{word}", f"{field.name} was {phrase}", altered


def altered_fields(book: Book, target: Target) -> Iterator[Case]:
    """One field is changed after signing."""
    for name, phrase, data in alterations(target.fields, target.data):
        yield target.case.but(name, f"{phrase}.", "altered", **{target.name: data})


def altered_response(target: Target) -> Iterator[Case]:
    """The last number is increased by 1, or else the last element doubled: the classic bad case."""
    numbers = [field for field in target.fields if isinstance(field.codec, Integer | Scalar)]
    for name, phrase, data in islice(alterations((numbers or target.fields)[-1:], target.data), 1):
        yield target.case.but(name, f"{phrase}.", "altered", **{target.name: data})


class _Rigged(Rng):
    """Draws as another source does, but for the first value of one name."""

    def __init__(self, honest: Rng, name: str, value: Callable[[int], int]) -> None:
        self._honest, self._name, self._value = honest, name, value
        self.values: list[int] = []
        """What it has given for that name."""

    def between(self, name: str, low: int, high: int) -> int:
        drawn = super().between(name, low, high)
        if name != self._name:
            return drawn
        self.values.append(drawn if self.values else self._value(high))
        return self.values[-1]

    def _draw(self, name: str, sample: Callable[[Below], T], valid: Callable[[T], bool]) -> T:
        with untraced():  # this source records the draw
            return self._honest.draw(name, sample, valid)


_OUT_OF_RANGE: tuple[tuple[str, str, Callable[[int], int]], ...] = (
    ("zero", "0", lambda high: 0),
    ("too-large", "2.5 times its bound", lambda high: 5 * high // 2),
    ("large", "1.5 times its bound", lambda high: 3 * high // 2),
    ("negative", "minus half its bound", lambda high: -high // 2),
)


def rigged_draws(book: Book, target: Target) -> Iterator[Case]:
    """The signer follows the protocol, but for one draw."""
    honest = book.attempt(target.maker).trace.draws()
    for (word, phrase, value), name in product(_OUT_OF_RANGE, honest):
        if made := _make(book, target.maker, target, rig=(name, value)):
            data: bytes | None = target.output(made)[1]
            if len(made.trace.draws()[name]) > len(honest[name]):
                data = _unabashed(book, target, name, made)
            comment = f"Made by the protocol, but with {name} set to {phrase}."
            if data:
                yield target.case.but(f"{name}-{word}", comment, "forged", **{target.name: data})


def _unabashed(book: Book, target: Target, mask: str, restarted: Run) -> bytes | None:
    """The signature that a signer threw away, because a response to a rigged mask was too large.

    Given that signature's challenge, the masks 0 and 1 show which response the mask is added to.
    """
    first = {h.tag: h.output for step in restarted.trace.steps[::-1] for h in step.hashes[::-1]}

    def as_before(compute: Compute, tag: str, fields: Fields) -> tuple[bytes, Any]:
        return b"", first[tag]

    def fields_with(value: int) -> tuple[list[wire.Field], bytes]:
        made = _make(book, target.maker, target, (mask, lambda _: value), lambda _: as_before)
        return (wire.fields(*target.output(made)), target.output(made)[1]) if made else ([], b"")

    (zero, data), (one, _) = fields_with(0), fields_with(1)
    rigged = restarted.call.rng
    assert isinstance(rigged, _Rigged)
    for low, high in zip(zero, one, strict=False):
        if isinstance(low.value, int) and (slope := high.value - low.value):
            with suppress(DecodeError):
                return low.replaced(data, low.codec.encode(low.value + slope * rigged.values[0]))
    return None


def false_keys(book: Book, target: Target) -> Iterator[Case]:
    """The signer follows the protocol, with a key that nobody issued."""
    for name in target.maker.uses:
        key = book.keys.stored(name)
        if key.kind == PUBLIC_KEY or key.kind.startswith("revoke"):
            continue
        fields = wire.fields(book.keys.get(name, key.kind), key.data)
        for label, phrase, data in alterations(fields, key.data):
            try:
                keys = book.keys.with_key(name, data)
            except (DecodeError, CheckFailed):
                continue
            if made := _make(book, target.maker, target, keys=keys):
                comment = f"Made by the protocol, but in the key {name}, {phrase}."
                yield _instead(target, f"key-{label}", comment, made)


def false_bases(book: Book, target: Target) -> Iterator[Case]:
    """The signer follows the protocol, but takes another element for a hash to the group."""

    def doubling(compute: Compute, tag: str, fields: Fields) -> tuple[bytes, Any]:
        preimage, x = compute(tag, fields)
        return preimage, x.group.product((x, 2)) if isinstance(x, Element) else x

    if made := _make(book, target.maker, target, hook=lambda trace: doubling):
        comment = "Made by the protocol, but each hash to the group was combined with itself."
        yield _instead(target, "other-base", comment, made)


def rehashed(book: Book, target: Target) -> Iterator[Case]:
    """A residue is negated before it is hashed. The proof still holds if its exponents are even."""
    residues = any(isinstance(field.value, Residue) for field in target.fields)
    for attempt in range(_REHASHES * residues):
        maker = replace(target.maker, name=f"{target.maker.name}-{attempt}")
        for field in wire.fields(*target.output(book.attempt(maker))):
            for word, _, negated in wire.others(field.value):
                hook = _substituting(field.value, negated)
                if word == "negated" and (made := _make(book, maker, target, hook=hook)):
                    data = field.replaced(target.output(made)[1], field.codec.encode(negated))
                    comment = f"{field.name} was negated before it was hashed."
                    name = f"{field.name}-negated-and-hashed"
                    yield target.case.but(name, comment, "wrong-subgroup", **{target.name: data})


def _substituting(old: Any, new: Any) -> Hook:
    def substitute(compute: Compute, tag: str, fields: Fields) -> tuple[bytes, Any]:
        return compute(tag, {name: new if old == x else x for name, x in fields.items()})

    def hook(trace: Trace) -> Intercept:
        return substitute

    return hook


def _make(
    book: Book,
    maker: Case,
    target: Target,
    rig: tuple[str, Callable[[int], int]] | None = None,
    hook: Hook | None = None,
    keys: Keys | None = None,
) -> Run | None:
    """Run a dishonest signer, who goes on where a check of its own says to stop."""
    with without_any_check():
        ran = book.attempt(maker, rng=rig and _Rigged(book.rng(maker), *rig), hook=hook, keys=keys)
    return ran if target.name in ran.call.outputs else None


def _instead(target: Target, name: str, comment: str, made: Run) -> Case:
    return target.case.but(name, comment, "forged", **{target.name: target.output(made)[1]})


FORGERS: tuple[Forger, ...] = (false_bases, rigged_draws, false_keys, altered_fields, rehashed)
"""Those come first that keep the proof true, so that one check alone rejects their cases."""
