"""The keys, and setting up a group. Reconstructed from the Java framework of Potzmader et al."""

from functools import cached_property

from groupsig.algebra import Backend, ModularGroup, Residue
from groupsig.core.encoding import Integer
from groupsig.core.errors import DecodeError
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.canard.hashes import Compat, Framed
from groupsig.schemes.canard.parameters import Parameters
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.common.rsa import generators, safe_primes


class Domain(Record):
    """What is needed to read a public key."""

    params: Parameters
    variant: str
    Zn: ModularGroup


class GroupKey(Message[Domain]):
    """An RSA modulus, and five generators of its quadratic residues."""

    n: int
    a: Residue
    a0: Residue
    g: Residue
    h: Residue
    b: Residue

    @staticmethod
    def layout(domain: Domain) -> Layout:
        P, Zn = domain.params, domain.Zn
        return {
            "n": Integer(2 * P.lp + 2),
            "a": KeyBase(Zn, P.lX + P.k + 2),
            "a0": KeyBase(Zn, P.k),
            **dict.fromkeys(("g", "h", "b"), KeyBase(Zn, P.E(2 * P.lp + P.le + P.k))),
        }

    @property
    def params(self) -> Parameters:
        return self.context.params

    @property
    def Zn(self) -> ModularGroup:
        return self.context.Zn

    @cached_property
    def hashing(self) -> Framed:
        layout = Compat if self.context.variant == "compat" else Framed
        return layout(self.params, self.Zn, list(self.fields().values()))


class IssuerKey(Message[GroupKey], secret=True):
    """p' and q'. Their product is the order of the quadratic residues."""

    p_prime: int
    q_prime: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return dict.fromkeys(("p_prime", "q_prime"), Integer(gpk.params.lp))

    def __post_init__(self) -> None:
        if self.p * self.q != self.context.n or 1 in (self.p, self.q):
            raise DecodeError("the issuer's key does not factor the public key's modulus")

    @property
    def p(self) -> int:
        return 2 * self.p_prime + 1

    @property
    def q(self) -> int:
        return 2 * self.q_prime + 1


class MemberKey(Message[GroupKey], secret=True):
    """A certificate (A, e) on the secret x: A^e = a0·a^x."""

    A: Residue
    e: int
    x: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"A": gpk.Zn, "e": Integer(gpk.params.lE + 1), "x": Integer(gpk.params.lX + 1)}


@step("Setup", party="Issuer")
def setup(
    params: Parameters, variant: str, backend: Backend, demo: bool, *, rng: Rng
) -> tuple[GroupKey, IssuerKey]:
    """Choose p = 2p' + 1 and q = 2q' + 1, with p' and q' primes of lp bits."""
    p, q = safe_primes("p q", params.lp + 1, demo, backend, rng)
    Zn = ModularGroup(p * q, backend)
    a, a0, g, h, b = generators(Zn, "a a0 g h b", rng)
    gpk = GroupKey(Domain(params, variant, Zn), p * q, a, a0, g, h, b)
    return gpk, IssuerKey(gpk, (p - 1) // 2, (q - 1) // 2)
