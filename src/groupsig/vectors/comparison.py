"""Replaying a file's cases, and finding the first value in each that differs."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import Any

from groupsig.core.errors import DecodeError, GroupsigError, VectorFileError
from groupsig.schemes.common import wire
from groupsig.vectors import descriptions
from groupsig.vectors.differences import Difference, hint
from groupsig.vectors.keys import PUBLIC_KEY, Keys, key_fields, numbers
from groupsig.vectors.port import Draws, Given, OutOfRange, TrustedHashes
from groupsig.vectors.runs import Run, objections, operation, run
from groupsig.vectors.transcript import Row
from groupsig.vectors.values import Json, same, text, to_bytes

_HASHING = "If the port hashes in its own way, --trust-hashes checks the algebra alone."


class Comparison:
    """One file against its replay."""

    def __init__(self, vectors: Json, mechanism: Any, trust_hashes: bool) -> None:
        self._vectors = vectors
        self._keys = Keys(mechanism, vectors.get("keys", {}), vectors.get("attributes", ()))
        self._trusted = TrustedHashes() if trust_hashes else None
        self._unseen = dict.fromkeys(self._keys.entries)
        self.compared = 0
        """How many values and verdicts have agreed."""

    def differences(self) -> list[Difference]:
        found = [*self._in_parameters()][:1]
        for case in self._vectors["cases"]:
            try:
                if difference := next(self._in_case(case), None):
                    found.append(difference)
            except GroupsigError as error:
                if found:  # what went wrong earlier is the likely cause, and is the news
                    return found
                raise VectorFileError(f"case {case['id']}: {error}") from None
        for name in list(self._unseen):
            if "bytes" in self._keys.entries[name] and not found:
                found += [*self._in_key("keys", name)][:1]
        return found or [*self._in_groups()][:1]

    def replay(self, case: Json, given: Given, without: Collection[str] = ()) -> Run:
        draws = Draws(case.get("random", {}), optional=operation(self._keys, case).verifies)
        hook = self._trusted.hook(given) if self._trusted else None
        ran = run(self._keys, case, draws, without=without, hook=hook)
        self._keys.made.update(ran.call.made)
        return ran

    def _in_parameters(self) -> Iterator[Difference]:
        ours = descriptions.parameters(self._keys.mechanism.params)
        for name, theirs, own in _unequal("", self._vectors.get("parameters", {}), ours):
            yield Difference("head", "(parameters)", name, str(theirs), str(own))

    def _in_groups(self) -> Iterator[Difference]:
        keys, stated = self._keys, self._vectors.get("groups", {})
        for name in [n for n, entry in keys.entries.items() if entry.get("kind") == PUBLIC_KEY][:1]:
            fields = wire.fields(numbers(keys.get(name, PUBLIC_KEY)), keys.stored(name).data)
            for group, ours in descriptions.groups(fields).items():
                for constant, theirs, own in _unequal(group, stated.get(group, {}), ours):
                    yield Difference("head", "(groups)", constant, str(theirs), str(own))

    def _in_case(self, case: Json) -> Iterator[Difference]:
        """In the order of computation, so that the first is the cause and the rest its effects."""
        given, id_ = _intermediates(case), case["id"]
        for name in case.get("uses", []):
            yield from self._in_key(id_, name)
        ran = self.replay(case, given)
        rows = ran.transcript.rows
        for row in rows:
            theirs = given.get((row.step, row.name))
            if theirs is None or (self._trusted and row.role == "hash input"):
                continue
            if not same(row.value, theirs):
                ours = text(row.value)
                yield Difference(id_, row.step, row.name, theirs, ours, self._note(row, theirs))
            self.compared += 1

        if isinstance(error := ran.error, OutOfRange):
            ours = "a value in this draw's range"
            yield Difference(id_, "(random)", error.name, error.given, ours)
        elif error and not ran.fails:
            if not isinstance(error, GroupsigError | TypeError):
                raise error
            raise VectorFileError(str(error))  # a TypeError is an option of the wrong kind

        yield from self._in_outputs(case, ran)
        for name in ran.call.made:
            yield from self._in_key(id_, name)
        yield from self._in_verdict(case, given, ran)
        _refuse_strays(case, given, ran)

    def _note(self, row: Row, theirs: str) -> str:
        notes = [f"It is a {row.role} of the {row.party}." if row.party else ""]
        notes.append(hint(theirs, text(row.value)))
        if row.role == "draw":
            notes.append('groupsig took its value from the case\'s "random".')
        if row.role in ("hash input", "hash output") and not self._trusted:
            notes.append(_HASHING)
        return " ".join(filter(None, notes))

    def _in_outputs(self, case: Json, ran: Run) -> Iterator[Difference]:
        for name, theirs in {} if ran.error else case.get("outputs", {}).items():
            if (ours := ran.call.outputs.get(name)) is None:
                raise VectorFileError(f"{case['operation']} has no output {name!r} here")
            if isinstance(ours, bytes):
                message = ran.call.messages[name]
                yield from self._in_bytes(case["id"], "(outputs)", name, theirs, ours, message)
            elif ours != theirs:
                yield Difference(case["id"], "(outputs)", name, theirs, ours)
            self.compared += 1

    def _in_bytes(
        self, id_: str, where: str, name: str, theirs: str, ours: bytes, message: object
    ) -> Iterator[Difference]:
        if theirs.lower() == ours.hex():
            return
        for field in wire.fields(message, ours) if len(theirs) == 2 * len(ours) else ():
            part, own = field.of(to_bytes(theirs)).hex(), field.of(ours).hex()
            if part != own:
                note = f"It is at offset {field.offset}. {hint(part, own)}"
                yield Difference(id_, where, f"{name}.{field.name}", part, own, note)
        yield Difference(id_, where, name, theirs, ours.hex(), hint(theirs, ours.hex()))

    def _in_key(self, id_: str, name: str) -> Iterator[Difference]:
        """A key against the one that was made, or else its fields against its own bytes."""
        keys = self._keys
        if name not in self._unseen:
            return
        del self._unseen[name]
        entry, made = keys.entries[name], keys.made.get(name)
        ours = keys.decode(made) if made else keys.get(name, keys.kind(name))
        fields = key_fields(ours)
        for field, theirs in entry.get("fields", {}).items():
            if field not in fields:
                raise VectorFileError(f"the key {name!r} has no field {_like(field, fields)}")
            if not same(fields[field], theirs):
                own = text(fields[field])
                yield Difference(id_, "(keys)", f"{name}.{field}", theirs, own, hint(theirs, own))
            self.compared += 1
        if made and "bytes" in entry:
            yield from self._in_bytes(id_, "(keys)", name, entry["bytes"], made.data, numbers(ours))
            self.compared += 1

    def _in_verdict(self, case: Json, given: Given, ran: Run) -> Iterator[Difference]:
        ours = "invalid" if ran.error else "valid"
        why = str(ran.error or "Every check holds.")
        if ran.fails and not isinstance(ran.error, DecodeError) and not self._trusted:
            why += f"\n{_HASHING}" * ("hash" in ran.fails)
        last = [f"step {step!r}" for step in ran.transcript.parties][1:][-1:]
        if case["result"] != ours:
            note = "\n".join([why, *(f"The replay ended in {step}." for step in last if ran.error)])
            yield Difference(case["id"], "(verdict)", "result", case["result"], ours, note)
        elif (named := case.get("fails")) and named != ran.fails:
            # A port may check in another order, so any check that rejects the case will do.
            rejecting = objections(lambda off: self.replay(case, given, off), ran)
            if named not in rejecting:
                yield Difference(case["id"], "(verdict)", "fails", named, ", ".join(rejecting), why)
        self.compared += case.get("stated", True)  # a log may leave its verdict out


def _intermediates(case: Json) -> Given:
    given = {}
    for step in case.get("steps", []):
        for name, value in step.get("values", {}).items():
            if (step["step"], name) in given:
                raise VectorFileError(
                    f"step {step['step']!r} lists {name} twice; "
                    f'a step\'s second run is "{step["step"]}#2"'
                )
            given[step["step"], name] = value
    return given


def _refuse_strays(case: Json, given: Given, ran: Run) -> None:
    """A misspelt name must not pass for a value that agrees."""
    if ran.error and case.get("fails") != ran.fails:
        return  # the port went further than the replay did
    known = {(row.step, row.name) for row in ran.transcript.rows}
    for step, name in (key for key in given if key not in known):
        if step not in ran.transcript.parties:
            raise VectorFileError(f"the replay has no step {_like(step, ran.transcript.parties)}")
        names = [row.name for row in ran.transcript.rows if row.step == step]
        raise VectorFileError(f"step {step!r} has no value {_like(name, names)}")
    assert isinstance(ran.call.rng, Draws)
    for name, left in ran.call.rng.left.items():
        if left and not ran.error:
            raise VectorFileError(f'"random" has a value of {name} that the replay did not draw')


def _like(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, list(known), n=1)
    listed = ", ".join(list(known)[:40]) or "none"
    return f"{name!r}; did you mean {close[0]!r}?" if close else f"{name!r}; there are {listed}"


def _unequal(name: str, theirs: Any, ours: Any) -> Iterator[tuple[str, Any, Any]]:
    """The parameters that the file states, and that are not the set's."""
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key, value in theirs.items():
            yield from _unequal(f"{name}.{key}".lstrip("."), value, ours.get(key))
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        for index, pair in enumerate(zip(theirs, ours, strict=True)):
            yield from _unequal(f"{name}[{index}]", *pair)
    elif str(theirs).lower().lstrip("0") != str(ours).lower().lstrip("0"):
        yield name, theirs, ours
