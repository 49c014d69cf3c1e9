"""The issuer's parameters, and how attributes become exponents."""

from collections.abc import Mapping
from functools import cached_property

from groupsig.core.encoding import Bytes, Flag, Scalar
from groupsig.core.errors import DecodeError, ParameterError
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step, untraced
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.common.credentials.codecs import Several
from groupsig.schemes.common.credentials.hash_format import Byte, Formatted
from groupsig.schemes.uprove.groups import Construction, Member
from groupsig.schemes.uprove.hashes import H_P, H_x, H_xt
from groupsig.schemes.uprove.parameters import Parameters

MAX_ATTRIBUTES = 50
"""The recommended generators stop there."""


class Domain(Record):
    """What is needed to read a public key with n attributes."""

    params: Parameters
    group: Construction
    n: int

    def __post_init__(self) -> None:
        if self.n > MAX_ATTRIBUTES and self.params.group != "edwards25519":
            raise ParameterError(
                f"{self.n} attributes are past the limit of {MAX_ATTRIBUTES} for U-Prove's "
                "recommended generators; on edwards25519 the limit is 250"
            )


class IssuerParameters(Message[Domain]):
    """g0 = g^y0. The other generators are derived, so are not sent, and none of them is 1."""

    UIDp: bytes
    g0: Member
    e: tuple[bool, ...]
    """For each attribute, whether it is hashed."""
    S: bytes
    """The application's specification."""

    @staticmethod
    def layout(domain: Domain) -> Layout:
        g0 = KeyBase(domain.group.G)
        return {"UIDp": Bytes(), "g0": g0, "e": Several(Flag(), domain.n), "S": Bytes()}

    def __post_init__(self) -> None:
        if self.g0.is_identity:
            raise DecodeError("the issuer's generator g0 is 1")

    @property
    def group(self) -> Construction:
        return self.context.group

    @property
    def profile(self) -> bool:
        return self.context.params.profile

    @property
    def g_t(self) -> Member:
        return self.group.generator(255)

    @property
    def g_d(self) -> Member:
        return self.group.generator(254)

    @property
    def scalar(self) -> Scalar:
        return Scalar(self.group.q)

    @cached_property
    def hashing(self) -> Formatted:
        return Formatted("uprove", self.group.q)

    def g_to(self, exponents: Mapping[int, int]) -> Member:
        """∏ g_i^(exponents[i])."""
        return self.group.G.product(*((self.group.generator(i), k) for i, k in exponents.items()))

    def P(self, device: bool) -> bytes:
        """The digest of these parameters, which covers g_d for a device-protected token."""
        g_i = map(self.group.generator, range(1, len(self.e) + 1))
        generators = (self.g0, *g_i, self.g_t, *([self.g_d] if device else []))
        e = tuple(map(Byte, self.e))
        with untraced():  # it is the key's, and could be kept
            return H_P(self, self.UIDp, self.group.description, generators, e, self.S)


class IssuerKey(Message[IssuerParameters], secret=True):
    """The logarithm of g0."""

    y0: int

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {"y0": ipk.scalar}


@step("Setup", party="Issuer")
def setup(
    domain: Domain, e: tuple[bool, ...], S: bytes, *, rng: Rng
) -> tuple[IssuerParameters, IssuerKey]:
    """Choose the private key y0."""
    y0 = domain.params.draw_key(rng, "y0", domain.group.q)
    UIDp = rng.bytes("UIDp", 16)
    g0 = domain.group.g**y0
    ipk = IssuerParameters(domain, UIDp, g0, e, S)
    return ipk, IssuerKey(ipk, y0)


def exponents(ipk: IssuerParameters, A: Mapping[int, bytes]) -> dict[int, int]:
    """ComputeXi: x_i for each of these attributes A_i."""
    x = {}
    for i, A_i in A.items():
        if ipk.e[i - 1]:
            x[i] = int(H_x(ipk, A_i)) if A_i else 0
        elif int.from_bytes(A_i) < ipk.group.q:
            x[i] = int.from_bytes(A_i)
        else:
            raise DecodeError(f"attribute {i} is not hashed, so must be below the group's order")
    return x


def public_part(ipk: IssuerParameters, x: Mapping[int, int], TI: bytes, device: bool) -> Member:
    """g0 · ∏ g_i^x_i · g_t^x_t, over the given attributes. The profile has no g_t."""
    product = ipk.g0 * ipk.g_to(x)
    if ipk.profile:
        return product
    x_t = H_xt(ipk, Byte(1), ipk.P(device), TI)
    return product * ipk.g_t**x_t
