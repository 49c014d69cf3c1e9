"""The issuer's side."""

import os
from collections.abc import Mapping
from typing import Any, NoReturn

from groupsig.core.errors import ProtocolError, Unsupported
from groupsig.core.randomness import Rng, source
from groupsig.kit.attributes import Attributes, Value
from groupsig.schemes.common.arguments import Encoded
from groupsig.schemes.common.credentials.credential import Credential
from groupsig.schemes.common.credentials.public_key import IssuerPublicKey
from groupsig.schemes.common.credentials.state import IssuerState
from groupsig.schemes.common.roles import Role, inner


class Issuer(Role):
    """An issuer's secret. `bytes(issuer)` holds it too."""

    _lacks = "members join open accuse linker revoke revoked_member"
    _instead = "that is for signature schemes. An issuer has issue(values), and keeps no register"

    def __init__(self, public_key: IssuerPublicKey, isk: Any) -> None:
        self.public_key = public_key
        self.isk = isk
        """The issuer's secret numbers, under the paper's names."""
        self._latest: Issuance | None = None

    def issue(
        self, values: Mapping[str, Value], *, rng: Rng | None = None, **options: Any
    ) -> Credential:
        """Run both sides of an issuance. Each option goes to the side that takes it."""
        mechanism = inner(self.public_key).mechanism
        issuers, users = mechanism.options("offer"), mechanism.options("request")
        for option in options.keys() - {*issuers, *users}:
            raise Unsupported(
                f"{mechanism.name}'s issue has no option {option!r}; "
                f"its own options are {', '.join(issuers + users) or 'none'}"
            )
        theirs = {name: options.pop(name) for name in users if name in options}
        issuance = self.begin(values, rng=rng, **options)
        application = self.public_key.apply(issuance.offer, rng=rng, **theirs)
        return application.accept(issuance.answer(application.request, rng=rng))

    def begin(
        self, values: Mapping[str, Value], *, rng: Rng | None = None, **options: Any
    ) -> "Issuance":
        """Offer to certify these values. The user replies with `public_key.apply`."""
        key = inner(self.public_key)
        mechanism = key.mechanism
        mechanism.check_options("offer", options)
        attributes = key.schema.attributes(values)
        given = {"isk": self.isk, "attributes": attributes, "rng": source(rng)}
        offer, kept = mechanism.move("offer", key.ipk, (), None, options, **given)
        sealed = key.sealed("offer", attributes=attributes, offer=offer)
        issuance = Issuance(key, self.isk, attributes, kept, sealed)
        if not mechanism.scheme.concurrent_issuance:
            if self._latest:
                self._latest._kept.clear()
            self._latest = issuance
        return issuance

    def __bytes__(self) -> bytes:
        key = inner(self.public_key)
        return key.sealed("issuer", key=key.body, isk=self.isk)

    def __reduce__(self) -> tuple[Any, ...]:
        return Issuer, (self.public_key, self.isk)  # a copy starts with no offer open

    def __repr__(self) -> str:
        return f"<{inner(self.public_key).description()}>"


class Issuance:
    """The issuer's side of one issuance. Send `offer`, and hand the reply to `answer`."""

    def __init__(
        self, key: IssuerState, isk: Any, attributes: Attributes, kept: Any, offer: bytes
    ) -> None:
        self.offer = offer
        self._key, self._isk, self._attributes = key, isk, attributes
        self._kept = [kept]  # popping is atomic, so that two threads cannot both answer
        self._process = os.getpid()

    def answer(self, request: Encoded, *, rng: Rng | None = None) -> bytes:
        """Answer once: two answers to one offer can give the issuer's key away."""
        key, rng = self._key, source(rng)
        (message,) = key.unsealed(request, "request", "request")
        if self._process != os.getpid():
            raise ProtocolError(
                "issuance-copied", "this issuance was copied when the process forked; begin again"
            )
        try:
            kept = self._kept.pop()
        except IndexError:
            raise ProtocolError(
                "issuance-closed",
                "this offer has been answered, or withdrawn for a later one; begin again",
            ) from None
        given = {"isk": self._isk, "attributes": self._attributes, "rng": rng}
        answer, _ = key.mechanism.move("answer", key.ipk, kept, message, **given)
        return key.sealed("answer", answer=answer)

    def __reduce__(self) -> NoReturn:
        raise ProtocolError("issuance-copied", "an issuance cannot be copied: it is answered once")

    def __repr__(self) -> str:
        state = "open" if self._kept else "closed"
        return f"<{state} issuance by {self._key.description()}>"
