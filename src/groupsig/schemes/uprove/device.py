"""The device: a second prover, such as a smart card, without which a token cannot be shown."""

from typing import Self

from groupsig.core.encoding import Bytes
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.arguments import Encoded, source
from groupsig.schemes.common.credentials.codecs import OrNone
from groupsig.schemes.common.credentials.public_key import IssuerPublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.uprove.groups import Member
from groupsig.schemes.uprove.hashes import H_c
from groupsig.schemes.uprove.keys import IssuerParameters


class DeviceKey(Message[IssuerParameters], secret=True):
    """h_d = g_d^x_d."""

    x_d: int
    h_d: Member

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {"x_d": ipk.scalar, "h_d": ipk.group.G}


class DeviceCommitment(Message[IssuerParameters]):
    """The last two are there if the pseudonym is the device's."""

    a_d: Member
    a_p_prime: Member | None
    Ps: Member | None

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {"a_d": ipk.group.G, **dict.fromkeys(("a_p_prime", "Ps"), OrNone(ipk.group.G))}


class DeviceNonce(Record, secret=True):
    """What the device keeps. Two responses for one w_d' give x_d away."""

    w_d_prime: int


class DeviceChallenge(Message[IssuerParameters]):
    """The device sees its own message m_d, and of the rest only a digest."""

    c_p: bytes
    m_d: bytes

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {"c_p": Bytes(32), "m_d": Bytes()}


class DeviceResponse(Message[IssuerParameters]):
    """The device's share of r_d."""

    r_d_prime: int

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {"r_d_prime": ipk.scalar}


@step("Device setup", party="Device")
def setup(ipk: IssuerParameters, *, rng: Rng) -> DeviceKey:
    """Choose the device's key. One power."""
    x_d = rng.scalar("x_d", ipk.group.q)
    h_d = ipk.g_d**x_d
    return DeviceKey(ipk, x_d, h_d)


@step("Device commit", party="Device")
def commit(
    ipk: IssuerParameters, key: DeviceKey, s: bytes | None, *, rng: Rng
) -> tuple[DeviceCommitment, DeviceNonce]:
    """Begin the proof of x_d. `s` is the scope, if the pseudonym is the device's."""
    w_d_prime = rng.between("w_d_prime", 0, ipk.group.q)
    a_d = ipk.g_d**w_d_prime
    a_p_prime = Ps = None
    if s is not None:
        g_s = ipk.group.derive(s, 0)
        a_p_prime = g_s**w_d_prime
        Ps = g_s**key.x_d
    return DeviceCommitment(ipk, a_d, a_p_prime, Ps), DeviceNonce(w_d_prime)


@step("Device respond", party="Device")
def respond(
    ipk: IssuerParameters, key: DeviceKey, kept: DeviceNonce, challenge: DeviceChallenge
) -> DeviceResponse:
    """The device hashes m_d itself, so it knows what it signs."""
    c = H_c(ipk, (challenge.c_p, challenge.m_d))
    r_d_prime = (kept.w_d_prime - c * key.x_d) % ipk.group.q
    return DeviceResponse(ipk, r_d_prime)


class Device:
    """A device's secret. `bytes(device)` holds it too. It serves any issuer of the same group."""

    def __init__(self, issuer_key: IssuerPublicKey, key: DeviceKey) -> None:
        self._issuer_key = issuer_key
        self.key = key
        """The device's numbers, under the specification's names."""

    @classmethod
    def generate(cls, issuer_key: IssuerPublicKey, *, rng: Rng | None = None) -> Self:
        """A new device, in the group of this issuer's key."""
        _check(issuer_key)
        return cls(issuer_key, setup(issuer_key.ipk, rng=source(rng)))

    @classmethod
    def decode(cls, issuer_key: IssuerPublicKey, data: Encoded) -> Self:
        """The inverse of `bytes(device)`, given the key that it was generated with."""
        _check(issuer_key)
        return cls(issuer_key, *inner(issuer_key).unsealed(data, "device", "device"))

    @property
    def public_key(self) -> bytes:
        """h_d, which the issuer needs."""
        return bytes(self.key.h_d)

    def __bytes__(self) -> bytes:
        return inner(self._issuer_key).sealed("device", device=self.key)

    def __repr__(self) -> str:
        return f"<U-Prove device with the public key {self.key.h_d!r}>"


def _check(issuer_key: IssuerPublicKey) -> None:
    if not isinstance(issuer_key, IssuerPublicKey):
        raise TypeError(f"expected an issuer's public key, not {type(issuer_key).__name__}")
    inner(issuer_key).mechanism.require("device")
