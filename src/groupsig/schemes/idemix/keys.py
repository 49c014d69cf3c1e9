"""The keys, the credential, and the signature that it holds."""

import hashlib
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import isqrt
from typing import ClassVar

from groupsig.algebra import Backend, ModularGroup, Residue, is_prime
from groupsig.core.checks import require
from groupsig.core.encoding import Integer, shortest
from groupsig.core.errors import CheckFailed, DecodeError, ParameterError
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.common.credentials.codecs import Several
from groupsig.schemes.common.rsa import generators, safe_primes
from groupsig.schemes.idemix.hashes import Der
from groupsig.schemes.idemix.parameters import Parameters


class Domain(Record):
    """What is needed to read a public key. L counts the user's secret m_0 as an attribute."""

    params: Parameters
    Zn: ModularGroup
    L: int


class IssuerPublic(Message[Domain]):
    """S generates the squares modulo N, and Z and each R_i are powers of it.

    Privacy rests on that, and nothing proves it to the user.
    """

    N: int
    S: Residue
    Z: Residue
    R: tuple[Residue, ...]
    hashing: ClassVar[Der] = Der()

    @staticmethod
    def layout(domain: Domain) -> Layout:
        P, Zn = domain.params, domain.Zn
        return {
            "N": Integer(P.ln),
            "S": KeyBase(Zn, P.mask(P.lv) + 1),
            "Z": Zn,
            "R": Several(KeyBase(Zn, P.mask(P.lm) + 2), domain.L),
        }

    def __post_init__(self) -> None:
        if self.N.bit_length() != self.params.ln:
            raise DecodeError(f"the modulus N does not have {self.params.ln} bits")

    @property
    def params(self) -> Parameters:
        return self.context.params

    @property
    def Zn(self) -> ModularGroup:
        return self.context.Zn

    @cached_property
    def fingerprint(self) -> bytes:
        return hashlib.sha256(bytes(self)).digest()

    def R_to(self, exponents: Mapping[int, int]) -> Residue:
        """∏ R_i^(exponents[i])."""
        return self.Zn.product(*((self.R[i], k) for i, k in exponents.items()))


class IssuerSecret(Message[IssuerPublic], secret=True):
    """p'q', the order of the squares modulo N = (2p' + 1)(2q' + 1)."""

    order: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"order": Integer(ipk.params.ln)}

    def __post_init__(self) -> None:
        p, q = self.factors
        if p * q != self.context.N or q < 3:
            raise DecodeError("the issuer's key does not factor the public key's modulus")

    @cached_property
    def factors(self) -> tuple[int, int]:
        """p and q, from their product N and their sum."""
        N = self.context.N
        total = N + 1 - 4 * self.order
        difference = isqrt(max(total**2 - 4 * N, 0))
        return (total + difference) // 2, (total - difference) // 2


class Signature(Message[IssuerPublic], secret=True):
    """A credential: Z = A^e · S^v · ∏ R_i^m_i, where m_0 is the user's secret."""

    A: Residue
    e: int
    v: int
    m: tuple[int, ...]

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        P = ipk.params
        m = Several(Integer(P.lm), len(ipk.R))
        return {"A": ipk.Zn, "e": Integer(P.le), "v": Integer(P.lv + 1), "m": m}


@step("Setup", party="Issuer")
def setup(
    params: Parameters, L: int, backend: Backend, demo: bool, *, rng: Rng
) -> tuple[IssuerPublic, IssuerSecret]:
    """A key for the attributes m_0 … m_(L-1)."""
    p, q = safe_primes("p q", params.ln // 2, demo, backend, rng)
    order = (p // 2) * (q // 2)
    Zn = ModularGroup(p * q, backend)
    (S,) = generators(Zn, "S", rng)
    Z = S ** rng.between("x_Z", 2, order)
    R = tuple(S ** rng.between(f"x_{i}", 2, order) for i in range(L))
    ipk = IssuerPublic(Domain(params, Zn, L), p * q, S, Z, R)
    return ipk, IssuerSecret(ipk, order)


def exponent(m: int) -> int:
    """The number that stands for the attribute m in every equation: m, or its hash if too long."""
    if m < 0:
        raise ParameterError("an Idemix attribute is not negative")
    fits = m.bit_length() <= Parameters.lm
    return m if fits else int.from_bytes(hashlib.sha256(shortest(m)).digest())


def exponents(m: Sequence[int], start: int = 0) -> dict[int, int]:
    """`exponent` of each attribute, by index."""
    return dict(enumerate(map(exponent, m), start))


def check_signature(
    ipk: IssuerPublic, signature: Signature, A_to_e: Residue, error: type[CheckFailed]
) -> None:
    """VerifySig. It is given A^e, which a user at issuance has computed already."""
    P, S, Z = ipk.params, ipk.S, ipk.Z
    e, v, m = signature.e, signature.v, exponents(signature.m)

    in_range = 0 <= e - 2 ** (P.le - 1) <= 2 ** (P.le_prime - 1)
    require(in_range, "e-range", "e is outside its interval", error)
    require(is_prime(e, backend=ipk.Zn.backend), "e-prime", "e is not prime", error)
    require(
        Z == A_to_e * S**v * ipk.R_to(m),
        "signature",
        "(A, e, v) is not this issuer's signature on these attributes",
        error,
    )
