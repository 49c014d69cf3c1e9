"""The Issuer's keys, what a platform keeps, and setting up a group. Recalled."""

from functools import cached_property

from groupsig.algebra import Backend, ModularGroup, Residue, random_prime
from groupsig.core.encoding import Bytes, Integer, ListOf
from groupsig.core.errors import DecodeError
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.common.rsa import prime_with_subgroup, safe_primes, subgroup_generator
from groupsig.schemes.rsa_daa.hashes import Framed, H_Gamma
from groupsig.schemes.rsa_daa.parameters import Parameters


class Domain(Record):
    """What is needed to read a public key."""

    params: Parameters
    Zn: ModularGroup
    ZGamma: ModularGroup


class GroupKey(Message[Domain]):
    """Seven quadratic residues modulo n for credentials; γ, of order ρ modulo Γ, for pseudonyms."""

    n: int
    Gamma: int
    rho: int
    g_prime: Residue
    g: Residue
    h: Residue
    S: Residue
    Z: Residue
    R0: Residue
    R1: Residue
    gamma: Residue
    issuer_name: bytes
    """Departure: one name is both the Issuer's basename bsn_I and its long-term key PK'."""

    @staticmethod
    def layout(domain: Domain) -> Layout:
        P, Zn = domain.params, domain.Zn
        return {
            "n": Integer(P.ln),
            "Gamma": Integer(P.lGamma),
            "rho": Integer(P.lrho),
            **dict.fromkeys(("g_prime", "g", "h"), KeyBase(Zn, P.masks["ew"] + 1)),
            "S": KeyBase(Zn, P.masks["v"] + 1),
            "Z": KeyBase(Zn, P.lH),
            **dict.fromkeys(("R0", "R1"), KeyBase(Zn, P.masks["f0"] + 1)),
            "gamma": KeyBase(domain.ZGamma, P.lrho),
            "issuer_name": Bytes(),
        }

    def __post_init__(self) -> None:
        P, lengths = self.params, (x.bit_length() for x in (self.n, self.Gamma, self.rho))
        if tuple(lengths) != (P.ln, P.lGamma, P.lrho):
            raise DecodeError(f"n, Γ and ρ must have {P.ln}, {P.lGamma} and {P.lrho} bits")
        if (self.Gamma - 1) % self.rho:
            raise DecodeError("the public key's ρ does not divide Γ - 1")

    @property
    def params(self) -> Parameters:
        return self.context.params

    @property
    def Zn(self) -> ModularGroup:
        return self.context.Zn

    @property
    def ZGamma(self) -> ModularGroup:
        return self.context.ZGamma

    @property
    def PK(self) -> tuple[int | Residue, ...]:
        """The key as it is hashed."""
        bases = (self.g_prime, self.g, self.h, self.S, self.Z, self.R0, self.R1)
        return (self.n, *bases, self.gamma, self.Gamma, self.rho)

    def in_subgroup(self, x: Residue) -> bool:
        """Whether x generates ⟨γ⟩. One power."""
        return not x.is_identity and (x**self.rho).is_identity

    def base(self, prefix: int, bsn: bytes) -> Residue:
        """ζ for a basename: a hash, raised into ⟨γ⟩ by one long power."""
        P, Gamma = self.params, self.Gamma
        digest = H_Gamma(self, prefix, bsn, size=(P.lGamma + P.l0 + 7) // 8)
        return self.ZGamma.element(int.from_bytes(digest) % Gamma) ** ((Gamma - 1) // self.rho)

    @cached_property
    def hashing(self) -> Framed:
        return Framed(self.params.lH)

    @cached_property
    def accepted_proofs(self) -> list["KeyProof"]:
        """The proofs of this key that a Host has checked. Once is enough, and it is slow."""
        return []


class KeyProof(Message[GroupKey]):
    """Shows that the bases lie in each other's subgroups. `key_proof` makes and checks it."""

    c: int
    z: tuple[int, ...]

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"c": Integer(gpk.params.lH), "z": ListOf(Integer(gpk.params.ln))}


class Trapdoor(Record, secret=True):
    """What the Issuer knows after Setup. It needs the logarithms for the key proof alone."""

    p: int
    q: int
    x: tuple[int, ...]
    """The logarithms of g, h, S, Z, R0 and R1."""


class IssuerKey(Message[GroupKey], secret=True):
    """The factors of n. The key's proof is public, but is kept here as only a Host needs it."""

    p: int
    q: int
    proof: KeyProof

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        factor = Integer(gpk.params.ln // 2)
        return {"p": factor, "q": factor, "proof": Nested(KeyProof, gpk)}

    def __post_init__(self) -> None:
        if self.p * self.q != self.context.n:
            raise DecodeError("the issuer's key does not factor the public key's modulus")


def order(p: int, q: int) -> int:
    """m = p'q', the number of quadratic residues modulo pq."""
    return (p - 1) // 2 * ((q - 1) // 2)


class TpmKey(Message[GroupKey], secret=True):
    """What a TPM keeps after a join, and never shows to its Host."""

    f0: int
    f1: int
    v: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P = gpk.params
        return {"f0": Integer(P.lf), "f1": Integer(P.lf), "v": Integer(P.lv + 1)}


class Credential(Message[GroupKey], secret=True):
    """What the Host keeps: A^e·R0^f0·R1^f1·S^v = Z."""

    A: Residue
    e: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"A": gpk.Zn, "e": Integer(gpk.params.le)}


class Platform(Message[GroupKey], secret=True):
    """A member: a TPM and its Host, stored together. Each step gets its own party's half alone."""

    tpm: TpmKey
    cre: Credential

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"tpm": Nested(TpmKey, gpk), "cre": Nested(Credential, gpk)}


@step("Setup", party="Issuer")
def setup(
    P: Parameters, backend: Backend, demo: bool, issuer_name: bytes, *, rng: Rng
) -> tuple[GroupKey, Trapdoor]:
    """Choose safe primes p and q, the bases, and the group of the pseudonyms."""
    p, q = safe_primes("p q", P.ln // 2, demo, backend, rng)
    Zn, m = ModularGroup(p * q, backend), order(p, q)
    g_prime = Zn.random_square(rng, "sqrt_g_prime")
    x = tuple(rng.between(name, 1, m + 1) for name in ("xg", "xh", "xs", "xz", "x0", "x1"))
    xg, xh, xs, xz, x0, x1 = x
    g, h = g_prime**xg, g_prime**xh
    S, Z = h**xs, h**xz
    R0, R1 = S**x0, S**x1

    # Departure: ρ lies just below 2^lρ, so that (Γ - 1)/ρ has lΓ - lρ bits, not one more.
    rho = random_prime(rng, "rho", 2**P.lrho - 2 ** (3 * P.lrho // 4), 2**P.lrho, backend=backend)
    Gamma = prime_with_subgroup("Gamma", rho, P.lGamma, backend, rng)
    ZGamma = ModularGroup(Gamma, backend)
    gamma = subgroup_generator(ZGamma, "gamma_prime", rho, rng)

    domain = Domain(P, Zn, ZGamma)
    gpk = GroupKey(domain, p * q, Gamma, rho, g_prime, g, h, S, Z, R0, R1, gamma, issuer_name)
    return gpk, Trapdoor(p, q, x)
