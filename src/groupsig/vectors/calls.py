"""What an operation is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from groupsig.core.errors import DecodeError, VectorFileError
from groupsig.core.randomness import Rng
from groupsig.schemes.common.roles import inner
from groupsig.vectors.keys import PUBLIC_KEY, Keys, Made, numbers
from groupsig.vectors.values import Json, from_option, to_bytes


@dataclass
class Call:
    """One case's arguments, and the place for its results."""

    keys: Keys
    case: Json
    rng: Rng
    outputs: dict[str, bytes | str] = field(default_factory=dict)
    messages: dict[str, Any] = field(default_factory=dict)
    """The outputs that are messages, before they were encoded."""
    made: dict[str, Made] = field(default_factory=dict)

    @property
    def mechanism(self) -> Any:
        return self.keys.mechanism

    @property
    def public(self) -> Any:
        """The verifier's role."""
        return self.use(PUBLIC_KEY)

    @property
    def state(self) -> Any:
        """What stands behind that role."""
        return inner(self.public)

    @property
    def gpk(self) -> Any:
        return numbers(self.public)

    @property
    def options(self) -> Json:
        try:
            options: Json = from_option(self.case.get("options", {}))
        except ValueError as error:
            raise VectorFileError(f"an option is malformed: {error}") from None
        return options

    def use(self, kind: str) -> Any:
        """The one key of this kind that the case uses."""
        found = self.use_all(kind)
        if len(found) != 1:
            raise VectorFileError(f'"uses" must name one key of the kind {kind}, not {len(found)}')
        return next(iter(found.values()))

    def use_all(self, kind: str) -> dict[str, Any]:
        return {name: self.keys.get(name, kind) for name in self._used(kind)}

    def input(self, name: str) -> bytes:
        if (found := self.optional(name)) is None:
            raise VectorFileError(f'"inputs" lacks {name}')
        return found

    def optional(self, name: str) -> bytes | None:
        given = self.case.get("inputs", {}).get(name)
        try:
            return None if given is None else to_bytes(given)
        except DecodeError as error:
            raise VectorFileError(f"input {name}: {error}") from None

    def output(self, name: str, data: bytes, message: object = None) -> None:
        self.outputs[name], self.messages[name] = data, message

    def make_public(self, data: bytes) -> None:
        self._make(Made(PUBLIC_KEY, data, None))

    def make(self, kind: str, value: Any, *, old: bool = False) -> None:
        """A key under the public key that the case has made, if any, and else the one it uses."""
        new = [name for name, key in self.made.items() if key.kind == PUBLIC_KEY and not old]
        under = (new or self._used(PUBLIC_KEY))[0]
        ours = self.keys.decode(self.made[under]) if new else self.public
        self._make(Made(kind, inner(ours).codecs[kind].encode(value), under))

    def _make(self, key: Made) -> None:
        # Keys take the names in "makes" in the order in which they are made.
        names = self.case.get("makes", [])
        at = len(self.made)
        self.made[names[at] if at < len(names) else f"{self.case['id']}#{at + 1}"] = key

    def _used(self, kind: str) -> list[str]:
        return [name for name in self.case.get("uses", []) if self.keys.kind(name) == kind]


class Operation(NamedTuple):
    """What a case can ask for."""

    run: Callable[[Call], None]
    capability: str | None = None
    verifies: bool = False
    """If so, the draws are the verifier's own, and a file may leave them out."""
