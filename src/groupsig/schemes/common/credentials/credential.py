"""The user's side: an issuance under way, and the credential that comes of it."""

from collections.abc import Iterable, Mapping
from typing import Any

from groupsig.core.errors import ParameterError, TokenError
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng, source
from groupsig.kit.arguments import only_flag
from groupsig.kit.attributes import KINDS, Attributes, Value
from groupsig.kit.forms import with_tables
from groupsig.kit.statements import Bound
from groupsig.schemes.common.arguments import Encoded
from groupsig.schemes.common.credentials.proofs import Proof
from groupsig.schemes.common.credentials.showings import Showings
from groupsig.schemes.common.credentials.state import IssuerState
from groupsig.schemes.common.credentials.terms import showing_for
from groupsig.schemes.common.roles import Facade, inner


class Credential(Facade[Showings]):
    """One user's certified attributes, with their secrets. `bytes(credential)` holds them too."""

    _lacks = "sign precompute identity deny update"
    _instead = "that is for signature schemes. A credential has show(disclose, nonce=)"

    def __init__(
        self, public_key: Facade[IssuerState], attributes: Attributes, key: Any, shown: bool = False
    ) -> None:
        self.public_key: Any = public_key
        self._issuer = inner(public_key)
        self.key = with_tables(key)
        """The issuer's signature and the user's secrets, under the paper's names."""
        self._attributes = attributes
        parts = {"key": self._issuer.body, "attributes": attributes, "credential": key}
        before, after = (self._issuer.sealed("credential", **parts, shown=s) for s in (False, True))
        self._inner = Showings(before, after, shown)

    @property
    def attributes(self) -> dict[str, Value]:
        return self._issuer.schema.values(self._attributes)

    def show(
        self,
        disclose: Iterable[str] = (),
        *,
        nonce: bytes | None = None,
        at_least: Mapping[str, Value] | None = None,
        at_most: Mapping[str, Value] | None = None,
        commit: Iterable[str] = (),
        basename: bytes | None = None,
        pseudonym_of: str | None = None,
        linkable: bool = False,
        rng: Rng | None = None,
        **options: Any,
    ) -> Proof:
        """Prove possession, disclosing these attributes and hiding the rest.

        `nonce` comes from the verifier; without it the proof can be replayed. `at_least` and
        `at_most` bound hidden attributes, and `commit` commits to them. A `basename` adds a
        pseudonym, made from the hidden attribute `pseudonym_of` or else from the device's secret.
        Without the capability "multi-show", a second showing can be linked to the first, so it
        raises `TokenError` unless `linkable` is set. A showing is then also recorded in each file
        that the credential was loaded from or saved to.
        """
        key = self._issuer
        mechanism, schema = key.mechanism, key.schema
        mechanism.check_options("show", options)
        linkable = only_flag("linkable", linkable)
        disclosed = {i: self._attributes[i - 1] for i in schema.indices("disclose", disclose)}
        showing = showing_for(
            mechanism, schema, disclosed, nonce, at_least, at_most, commit, basename, pseudonym_of
        )
        for bound in showing.statement.bounds:
            self._check(bound)
        body, openings = mechanism.show(
            key.ipk, self._attributes, self.key, showing, source(rng), **options
        )
        # Only now, so that a call that fails spends nothing.
        if not ("multi-show" in mechanism.capabilities or self._inner.add(linkable) or linkable):
            raise TokenError(
                f"this {key.label} credential has been shown before, and a verifier could link "
                "the two showings. Have one issued for each showing, use bbs or idemix, or accept "
                "the link with show(..., linkable=True)."
            )
        named = {schema.name(i): opening for i, opening in openings.items()}
        return Proof(showing.statement, body, key.label, named)

    def insecure_bare(self) -> Message:
        """The issuer's signature in the clear, for `verify_bare`. It may give every secret away."""
        key = self._issuer
        key.mechanism.require("verify-bare")
        bare: Message = key.mechanism.under("bare", key.ipk, key=self.key)
        return bare

    def _check(self, bound: Bound) -> None:
        own, limit = self._attributes[bound.index - 1], bound.limit
        name, gap = self._issuer.schema.name(bound.index), own.number - limit.number
        if gap % KINDS:
            raise ParameterError(
                f"{name!r} cannot be compared with {limit.value!s}: both must be dates, or both "
                f"integers in [-2^63, 2^240), and its value is of type {type(own.value).__name__}"
            )
        if gap < 0 if bound.at_least else gap > 0:
            side = "least" if bound.at_least else "most"
            raise ParameterError(f"{name!r} is not at {side} {limit.value!s}, so there is no proof")

    def __bytes__(self) -> bytes:
        return bytes(self._inner)

    def __repr__(self) -> str:
        return f"<credential from {self._issuer.description()}>"


class Application:
    """The user's side of one issuance. Send `request`, and hand the reply to `accept`."""

    def __init__(
        self, public_key: Facade[IssuerState], attributes: Attributes, kept: Any, request: bytes
    ) -> None:
        self.request = request
        self._public_key, self._attributes, self._kept = public_key, attributes, kept
        self._accepted = False

    @property
    def attributes(self) -> dict[str, Value]:
        """What the issuer offers to certify."""
        return inner(self._public_key).schema.values(self._attributes)

    def accept(self, answer: Encoded) -> Credential:
        """Raises `ProtocolError` if the issuer's answer is false."""
        key = inner(self._public_key)
        (message,) = key.unsealed(answer, "answer", "answer")
        secrets, _ = key.mechanism.move(
            "accept", key.ipk, self._kept, message, attributes=self._attributes
        )
        credential = Credential(self._public_key, self._attributes, secrets)
        if not self._accepted:  # a second call gives a copy, and no new credential
            self._accepted = True
            inner(credential).begin()
        return credential

    def __repr__(self) -> str:
        return f"<application to {inner(self._public_key).description()}>"
