"""The cases of a file that is being written. Each is run before it is written down."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from groupsig.core.errors import GroupsigError
from groupsig.core.randomness import Rng, seeded
from groupsig.schemes.common import wire
from groupsig.vectors.keys import PUBLIC_KEY, Keys, Made, key_fields
from groupsig.vectors.runs import Hook, Run, objections, run
from groupsig.vectors.transcript import OUTSIDE, Row
from groupsig.vectors.values import Json, text, to_option

LONGEST_VALUE = 16 * 1024
LONGEST_LIST = 64
"""Longer values and lists are not written among the steps: RSA-DAA's key proof has megabytes."""


@dataclass(frozen=True)
class Case:
    """What is to be run. Its draws come from the file's seed and from `name`."""

    operation: str
    name: str
    comment: str
    uses: Sequence[str] = ()
    inputs: dict[str, bytes | None] = field(default_factory=dict)
    options: Json = field(default_factory=dict)
    makes: Sequence[str] = ()
    flags: Sequence[str] = ()
    derived_from: str | None = None
    draws_of: str | None = None
    """The name of another case of this operation, whose draws it repeats."""

    def but(self, name: str, comment: str, *flags: str, **inputs: bytes | None) -> "Case":
        """A case that is derived from this one, with some other inputs."""
        return replace(
            self,
            name=name,
            comment=comment,
            inputs=self.inputs | inputs,
            flags=flags,
            derived_from=f"{self.operation}/{self.name}",
        )


class Target(NamedTuple):
    """A valid case of a verifier, whose input `name` came from the case `maker`."""

    case: Case
    name: str
    maker: Case
    fields: list[wire.Field]
    checks: tuple[str, ...]

    @property
    def data(self) -> bytes:
        return self.case.inputs[self.name] or b""

    def output(self, ran: Run) -> tuple[object, bytes]:
        """What a run of a maker like this one gave: the message, and its bytes."""
        if ran.error:
            raise ran.error
        data = ran.call.outputs[self.name]
        assert isinstance(data, bytes)
        return ran.call.messages[self.name], data


class Book:
    """Keys and cases so far, and what they show of the verifier's checks."""

    def __init__(self, mechanism: Any, seed: int, attributes: Sequence[str]) -> None:
        self.mechanism, self.seed = mechanism, seed
        self.keys = Keys(mechanism, {}, attributes)
        self.cases: list[Json] = []
        self.honest: dict[str, Case] = {}
        """The first valid case of each operation."""
        self.targets: list[Target] = []
        self.rejected: dict[str, list[str]] = {}
        """For each check, the cases that it is the first to reject."""
        self.isolated: set[str] = set()
        """The checks that have a case which no other check rejects."""

    def can(self, capability: str) -> bool:
        return capability in self.mechanism.capabilities

    def rng(self, case: Case) -> Rng:
        return seeded(f"{self.seed}/{case.operation}/{case.draws_of or case.name}")

    def attempt(
        self,
        case: Case,
        *,
        rng: Rng | None = None,
        without: Collection[str] = (),
        hook: Hook | None = None,
        keys: Keys | None = None,
    ) -> Run:
        """Run a case, and write nothing."""
        rng = rng or self.rng(case)
        return run(keys or self.keys, self._head(case), rng, without=without, hook=hook)

    def objections(self, case: Case, first: Run) -> list[str]:
        return objections(lambda off: self.attempt(case, without=off), first)

    def valid(self, case: Case) -> Run:
        ran = self.attempt(case)
        if ran.error:
            ran.error.add_note(f"It was raised by the honest case {case.operation}/{case.name}.")
            raise ran.error
        self.honest.setdefault(case.operation, case)
        self.keys.made.update(ran.call.made)
        for name, key in ran.call.made.items():
            self.add_key(name, key)
        self._write(case, ran, {"result": "valid"})
        return ran

    def add_key(self, name: str, key: Made) -> None:
        entry = self.keys.entry(key)
        entry["fields"] = {field: entry["fields"][field] for field in _brief(entry["fields"])}
        self.keys.entries[name] = entry

    def verified(self, maker: Case, name: str, verifier: Case) -> Target:
        """Add an honest case, and the case that verifies its output `name`."""
        made = self.valid(maker).call
        data = made.outputs[name]
        assert isinstance(data, bytes)
        origin = f"{maker.operation}/{maker.name}"
        case = replace(verifier, inputs={**verifier.inputs, name: data}, derived_from=origin)
        checks = tuple(dict.fromkeys(c.check for c in self.valid(case).transcript.checks))
        self.targets.append(
            Target(case, name, maker, wire.fields(made.messages[name], data), checks)
        )
        return self.targets[-1]

    def invalid(self, case: Case, only: str | None = None) -> bool:
        """Add a case if it is rejected; and given `only`, if that check is the one to do it."""
        if any(self._head(case)["id"] == written["id"] for written in self.cases):
            case = replace(case, name=f"{case.name}-{len(self.cases)}")
        ran = self.attempt(case)
        if ran.fails is None or only not in (None, ran.fails):
            if ran.error and not isinstance(ran.error, GroupsigError):
                raise ran.error  # a verifier that crashes on bad input has a bug
            return False
        first, *others = self.objections(case, ran)
        also = {"also_fails": others} if others else {}
        self._write(case, ran, {"result": "invalid", "fails": first, **also})
        self.rejected.setdefault(first, []).append(self.cases[-1]["id"])
        if not others:
            self.isolated.add(first)
        return True

    def _head(self, case: Case) -> Json:
        scheme = self.mechanism.name
        head = {
            "id": f"{scheme}/{case.operation}/{case.name}",
            "operation": case.operation,
            "comment": case.comment,
            "flags": list(case.flags),
            "derived_from": case.derived_from and f"{scheme}/{case.derived_from}",
            "uses": list(case.uses),
            "makes": list(case.makes),
            "options": to_option(case.options),
            "inputs": {name: data.hex() for name, data in case.inputs.items() if data is not None},
        }
        return {key: value for key, value in head.items() if value}

    def _write(self, case: Case, ran: Run, verdict: Json) -> None:
        outputs = ran.call.outputs
        body = {
            "random": {name: [*map(text, drawn)] for name, drawn in ran.trace.draws().items()},
            "steps": self._steps(case, ran),
            "outputs": {k: v if isinstance(v, str) else v.hex() for k, v in outputs.items()},
        }
        self.cases.append(self._head(case) | verdict | {k: v for k, v in body.items() if v})

    def _steps(self, case: Case, ran: Run) -> list[Json]:
        steps: dict[str, dict[str, str]] = {label: {} for label in ran.transcript.parties}
        brief = set(_brief(row.name for row in ran.transcript.rows))
        for row in self._without_repeats(case, ran.transcript.rows):
            if row.name in brief and len(shown := text(row.value)) <= 2 * LONGEST_VALUE:
                steps[row.step][row.name] = shown
        return [
            {"step": label, **({"party": party} if party else {}), "values": steps[label]}
            for label, party in ran.transcript.parties.items()
            if steps[label] or label != OUTSIDE
        ]

    def _without_repeats(self, case: Case, rows: Iterable[Row]) -> Iterable[Row]:
        """Leave out what a party has listed before, and the public key's fields inside hashes."""
        keys = [name for name in case.uses if self.keys.kind(name) == PUBLIC_KEY]
        public = {
            text(v) for name in keys for v in key_fields(self.keys.get(name, PUBLIC_KEY)).values()
        }
        listed = set()
        for row in rows:
            shown = text(row.value)
            known = (row.party, row.name, shown) in listed
            in_key = row.role == "hash field" and len(shown) > 16 and shown in public
            if not (in_key or (known and row.role in ("hash field", "result"))):
                listed.add((row.party, row.name, shown))
                yield row


def _brief(names: Iterable[str]) -> list[str]:
    """The names that are not items of a very long list."""
    stems = {name: name.split("[")[0].split("#")[0] for name in names}
    lengths = Counter(stems.values())
    return [name for name, stem in stems.items() if lengths[stem] <= LONGEST_LIST]
