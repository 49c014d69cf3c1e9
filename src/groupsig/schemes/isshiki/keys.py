"""The keys, and setting up a group, which takes three authorities: Morioka et al., section 2.3."""

from functools import cached_property

from groupsig.algebra import Backend, CurveGroup, ModularGroup, Point, Residue
from groupsig.core.encoding import Integer, Scalar
from groupsig.core.errors import DecodeError
from groupsig.core.hashing import Hashing
from groupsig.core.messages import Layout, Maybe, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.common.rsa import generators, safe_primes
from groupsig.schemes.isshiki.hashes import Compat
from groupsig.schemes.isshiki.parameters import Parameters


class Domain(Record):
    """What is needed to read a public key. `Zl` is `Zn`, except in the variant `morioka`."""

    params: Parameters
    variant: str
    Zn: ModularGroup
    Zl: ModularGroup
    curve: CurveGroup


class GroupKey(Message[Domain]):
    """The issuer's n, a0, a1, a2; the revocation manager's ℓ, b, w; the opener's G, Y1, Y2."""

    n: int
    l: int | None
    """None where ℓ = n."""
    a0: Residue
    a1: Residue
    a2: Residue
    b: Residue
    """Changes at every revocation."""
    w: Residue
    G: Point
    Y1: Point
    Y2: Point

    @staticmethod
    def layout(domain: Domain) -> Layout:
        P, Zn, Zl = domain.params, domain.Zn, domain.Zl
        return {
            "n": Integer(P.Kn),
            "l": Maybe(Integer(P.Kn)),
            "a0": KeyBase(Zn, P.Kc),
            "a1": KeyBase(Zn, P.lam + P.slack),
            "a2": KeyBase(Zn, P.Ke + P.Kn // 2 + P.slack + 1),
            "b": Zl,
            "w": KeyBase(Zl, P.Ke_prime + P.Kn // 2 + P.slack + 1),
            **dict.fromkeys(("G", "Y1", "Y2"), KeyBase(domain.curve)),
        }

    @property
    def params(self) -> Parameters:
        return self.context.params

    @property
    def q(self) -> int:
        return self.context.curve.q

    @property
    def e0(self) -> int:
        """Morioka et al. have 2^Ke where the draft standard's example has 2^(Ke-1)."""
        return 1 << (self.params.Ke if self.context.variant == "morioka" else self.params.Ke - 1)

    @cached_property
    def hashing(self) -> Hashing[None]:
        P, variant, ell = self.params, self.context.variant, self.context.Zl.n
        lengths = (P.Kn, P.Ke, P.Ke_prime, P.K, P.Kc, P.Ks)
        issuer, opener = (self.n, self.a0, self.a1, self.a2), (self.G, self.Y1, self.Y2)
        gpk = (*issuer, ell, self.b, self.w, self.q, *opener)
        if variant == "compat":  # the Java framework takes the field's prime p for the order q
            return Compat(1 << P.Kc, lengths, gpk, (*issuer, self.b, self.w, P.curve.p, *opener))
        return Hashing(f"isshiki/{variant}", 1 << P.Kc, (*lengths, *gpk))


class Factors(Record, secret=True):
    """The issuer's secret, or the revocation manager's: the two safe primes of a modulus."""

    p1: int
    p2: int

    @property
    def phi(self) -> int:
        return (self.p1 - 1) * (self.p2 - 1)


class OpenerKey(Record, secret=True):
    """Y1 = [y1]G and Y2 = [y2]G."""

    y1: int
    y2: int


class ManagerKeys(Message[GroupKey], secret=True):
    """The three authorities' secrets, stored together. Each step gets its own party's alone."""

    p1: int
    p2: int
    l1: int
    l2: int
    y1: int
    y2: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {
            **dict.fromkeys(("p1", "p2", "l1", "l2"), Integer(gpk.params.Kn // 2)),
            **dict.fromkeys(("y1", "y2"), Scalar(gpk.q)),
        }

    def __post_init__(self) -> None:
        domain = self.context.context
        if (self.p1 * self.p2, self.l1 * self.l2) != (domain.Zn.n, domain.Zl.n):
            raise DecodeError("the manager's keys do not factor the public key's moduli")

    @property
    def issuer(self) -> Factors:
        return Factors(self.p1, self.p2)

    @property
    def revocation_manager(self) -> Factors:
        return Factors(self.l1, self.l2)

    @property
    def opener(self) -> OpenerKey:
        return OpenerKey(self.y1, self.y2)


class MemberKey(Message[GroupKey], secret=True):
    """A^e = a0·a1^x with e = e0 + e'; B^e' = b; and h = [x]G, by which the opener knows it."""

    x: int
    A: Residue
    e_prime: int
    B: Residue
    h: Point

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P, domain = gpk.params, gpk.context
        return {
            "x": Integer(P.lam),
            "A": domain.Zn,
            "e_prime": Integer(P.Ke_prime),
            "B": domain.Zl,
            "h": domain.curve,
        }


@step("Setup", party="Issuer")
def setup(
    params: Parameters, variant: str, backend: Backend, demo: bool, *, rng: Rng
) -> tuple[GroupKey, ManagerKeys]:
    """Choose n and its generators, and gather the other two authorities' public values."""
    p1, p2 = safe_primes("p1 p2", params.Kn // 2, demo, backend, rng)
    Zn = ModularGroup(p1 * p2, backend)
    a0, a1, a2 = generators(Zn, "a0 a1 a2", rng)

    if variant == "morioka":
        l1, l2 = choose_revocation_modulus(params, backend, demo, rng=rng)
        l, Zl = l1 * l2, ModularGroup(l1 * l2, backend)
    else:  # ℓ = n, so the issuer also plays the revocation manager
        l1, l2, l, Zl = p1, p2, None, Zn
    b, w = set_up_revocation(Zl, rng=rng)

    curve = CurveGroup(params.curve, backend)
    G, Y1, Y2, opener = set_up_opening(curve, rng=rng)

    gpk = GroupKey(Domain(params, variant, Zn, Zl, curve), p1 * p2, l, a0, a1, a2, b, w, G, Y1, Y2)
    return gpk, ManagerKeys(gpk, p1, p2, l1, l2, opener.y1, opener.y2)


@step("Setup", party="Revocation manager")
def choose_revocation_modulus(
    params: Parameters, backend: Backend, demo: bool, *, rng: Rng
) -> list[int]:
    """The factors of ℓ. A demo's are the third and fourth shipped primes, as n has the others."""
    return safe_primes("p1 p2 l1 l2" if demo else "l1 l2", params.Kn // 2, demo, backend, rng)[-2:]


@step("Setup", party="Revocation manager")
def set_up_revocation(Zl: ModularGroup, *, rng: Rng) -> list[Residue]:
    """b and w."""
    return generators(Zl, "b w", rng)


@step("Setup", party="Opener")
def set_up_opening(curve: CurveGroup, *, rng: Rng) -> tuple[Point, Point, Point, OpenerKey]:
    """Two ElGamal keys over one base. Morioka et al. call them H1 and H2."""
    G = curve.random_point(rng, "G")
    y1, y2 = rng.scalar("y1", curve.q), rng.scalar("y2", curve.q)
    Y1, Y2 = y1 * G, y2 * G
    return G, Y1, Y2, OpenerKey(y1, y2)
