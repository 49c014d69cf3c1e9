"""The issuer's key, which both variants share. All encodings are ours."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from groupsig.algebra import Edwards25519, Point
from groupsig.core.encoding import Scalar, frame
from groupsig.core.errors import DecodeError
from groupsig.core.hashing import Fields
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.common.credentials.hash_format import Formatted, edwards_generator
from groupsig.schemes.i2pa.parameters import Parameters

q = Edwards25519.q
SCALAR = Scalar(q)


class Tagged(Formatted):
    """U-Prove's formatting, with the tag in front as an octet string."""

    def preimage(self, tag: str, fields: Fields) -> bytes:
        return frame(tag.encode()) + super().preimage(tag, fields)


@dataclass(frozen=True)
class Points:
    """The codec of a point of order q: so not the identity."""

    group: Edwards25519
    size = Edwards25519.size

    def encode(self, value: Point) -> bytes:
        return self.group.encode(value)

    def decode(self, data: bytes) -> Point:
        if (X := self.group.decode(data)).is_identity:
            raise DecodeError("the point is the identity")
        return X


class Domain(Record):
    """What is needed to read a public key. L counts the user's secret m_0 as an attribute."""

    params: Parameters
    group: Edwards25519
    L: int


class IssuerPublic(Message[Domain]):
    """Q = x·P."""

    Q: Point
    hashing: ClassVar[Tagged] = Tagged("i2pa", q)

    @staticmethod
    def layout(domain: Domain) -> Layout:
        return {"Q": KeyBase(Points(domain.group))}

    @property
    def L(self) -> int:
        return self.context.L

    @property
    def group(self) -> Edwards25519:
        return self.context.group

    @property
    def point(self) -> Points:
        return Points(self.group)

    @property
    def P(self) -> Point:
        return self.group.generator

    @cached_property
    def G(self) -> tuple[Point, ...]:
        """For `repaired`: a base for each attribute."""
        return tuple(map(self._derived, range(self.L)))

    @cached_property
    def B(self) -> Point:
        """For `repaired`: the base of the blinder."""
        return self._derived(255)

    def _derived(self, index: int) -> Point:
        return edwards_generator(self.group, b"groupsig I2PA", index).fixed()


class IssuerSecret(Message[IssuerPublic], secret=True):
    """The logarithm of Q."""

    x: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"x": SCALAR}


@step("Setup", party="Issuer")
def setup(domain: Domain, *, rng: Rng) -> tuple[IssuerPublic, IssuerSecret]:
    """A key for the attributes m_0 … m_(L-1)."""
    x = domain.params.draw_key(rng, "x", q)
    Q = x * domain.group.generator
    ipk = IssuerPublic(domain, Q)
    return ipk, IssuerSecret(ipk, x)
