"""The input of every model: a scheme's operations with their operand sizes, from a real run."""

import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from groupsig import algebra, schemes
from groupsig.core.errors import LinkabilityWarning, ParameterError
from groupsig.core.randomness import seeded
from groupsig.core.tracing import Trace, trace, untraced
from groupsig.schemes import Credential, CredentialScheme, Member, ParameterSet, Scheme
from groupsig.schemes.common.roles import inner

ATTRIBUTES = 5
"""In a credential, unless the caller names a number. A showing discloses the first."""

_MESSAGE = b"a message of thirty-two bytes..."


class Work(NamedTuple):
    """A traced operation, and where it ran. `core.events.Operation` describes the fields."""

    name: str
    bits: int = 0
    modulus_bits: int = 0
    step: str | None = None
    party: str | None = None
    inputs: tuple[int, ...] = ()
    output: int | None = None


def work_in(record: Trace) -> list[Work]:
    """The operations in order.

    Hashing to a curve takes square roots and clears a cofactor, so it gets a name of its own,
    such as "hash to G1", with the cofactor's length as `bits`. Any other hash is just a hash.
    """
    found: dict[int, Work] = {}
    for step in record.steps:
        outputs = (hashed.output for hashed in step.hashes)
        for op in step.operations:
            work = Work(op.name, op.bits, op.modulus_bits, step.name, step.party, *op[-2:])
            hashed = next(outputs, None) if op.name in ("hash", "hash to group") else None
            if isinstance(hashed, algebra.Point):
                curve = hashed.group
                work = work._replace(
                    name=f"hash to {curve.label}",
                    bits=(curve.cofactor - 1).bit_length(),
                    modulus_bits=curve.p.bit_length(),
                )
            found[id(op)] = work._replace(name="hash") if work.name == "hash to group" else work
    return [
        found.get(id(op)) or Work(op.name, op.bits, op.modulus_bits, None, None, *op[-2:])
        for op in record.operations
    ]


def load(
    scheme: str | Scheme[Any], params: str | ParameterSet | None = None, variant: str | None = None
) -> Scheme[Any]:
    """A scheme to trace. Every backend gives the same trace, and one run repays no table."""
    if not isinstance(scheme, Scheme):
        named: Scheme[Any] = schemes.scheme(scheme, params, variant, algebra.backend(tables=False))
        return named
    if params is not None or variant is not None:
        raise ParameterError(f"{scheme!r} has its params and variant; to choose others, name it")
    return scheme


def load_quietly(name: str, params: str | None, variant: str | None) -> tuple[Any, bool]:
    """The scheme, and whether it is sound: a symmetric curve defeats ECC-DAA, which warns of it."""
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always", LinkabilityWarning)
        scheme = load(name, params, variant)
    return scheme, not any(warning.category is LinkabilityWarning for warning in raised)


def traced(
    scheme: Scheme[Any], *, basename: bool = False, attributes: int = ATTRIBUTES
) -> dict[str, list[Work]]:
    """The work of each operation that the scheme has, under the names that `bench` uses."""
    linked = basename and bool(linkable([scheme]))
    return _traced(_Same(scheme), linked, checked_attributes(attributes))


def linkable(listed: Iterable[Scheme[Any]]) -> frozenset[str]:
    """The names of those that can sign with a basename. The others are traced without one."""
    return frozenset(scheme.name for scheme in listed if "link" in scheme.capabilities)


def checked_attributes(attributes: int) -> int:
    if not isinstance(attributes, int) or attributes < 1:
        raise ParameterError(f"a credential needs at least 1 attribute, not {attributes!r}")
    return attributes


class _Same:
    """Makes two objects for one scheme equal, since joining a member can take seconds."""

    def __init__(self, scheme: Any) -> None:
        self.scheme = scheme
        self._key = (type(inner(scheme).scheme), scheme.params, scheme.variant)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self._key == other._key


@lru_cache(maxsize=128)
def _traced(same: _Same, basename: bool, attributes: int) -> dict[str, list[Work]]:
    scheme, rng, found = same.scheme, seeded(2), {}

    def run(operation: str, call: Callable[[], Any]) -> Any:
        with trace() as record:
            result = call()
        found[operation] = work_in(record)
        return result

    linking = b"a basename" if basename else None
    with untraced():
        manager, enrol = group(scheme, attributes)
        holder = run("issue" if isinstance(scheme, CredentialScheme) else "join", enrol)
        for operation, call in main_calls(holder, linking).items():
            run(operation, call)
        if "verify-bare" in scheme.capabilities:
            run(
                "verify_bare", partial(holder.public_key.verify_bare, bytes(holder.insecure_bare()))
            )
        if "open" in scheme.capabilities:
            run("open", partial(manager.open, _MESSAGE, holder.sign(_MESSAGE, rng=rng), rng=rng))
        for kind, needs in (("partial", "precompute-partial"), ("full", "precompute")):
            if needs in scheme.capabilities and isinstance(holder, Member):
                offline = partial(holder.precompute, full=kind == "full", basename=linking, rng=rng)
                token = run(f"precompute ({kind})", offline)
                online = partial(holder.sign, _MESSAGE, basename=linking, token=token, rng=rng)
                run(f"sign ({kind} precomputation)", online)
    return found


def group(scheme: Any, attributes: int = ATTRIBUTES) -> tuple[Any, Callable[[], Any]]:
    """A demo manager or issuer, and the call by which it makes a member or a credential."""
    rng = seeded(1)
    if not isinstance(scheme, CredentialScheme):
        manager = scheme.setup(demo=True, rng=rng)
        return manager, partial(manager.join, "signer", rng=rng)
    values = {f"attribute {i}": f"value {i}" for i in range(1, attributes + 1)}
    issuer = scheme.setup(attributes=list(values), demo=True, rng=rng)
    return issuer, partial(issuer.issue, values, rng=rng)


def main_calls(
    holder: Member | Credential, basename: bytes | None = None
) -> dict[str, Callable[[], object]]:
    """Signing or showing, and verifying, as calls that can be repeated."""
    rng = seeded(3)
    if isinstance(holder, Member):
        sign = partial(holder.sign, _MESSAGE, basename=basename, rng=rng)
        verify = partial(holder.public_key.verify, _MESSAGE, basename=basename, rng=rng)
        return {"sign": lambda: bytes(sign()), "verify": partial(verify, bytes(sign()))}

    def show() -> bytes:
        return bytes(
            holder.show(list(holder.attributes)[:1], nonce=_MESSAGE, linkable=True, rng=rng)
        )

    return {"show": show, "verify": partial(holder.public_key.verify, show(), nonce=_MESSAGE)}
