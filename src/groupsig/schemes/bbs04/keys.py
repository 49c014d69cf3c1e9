"""The keys. There is no join protocol: the issuer makes each key, so it can frame any member."""

from collections.abc import Collection

from groupsig.algebra import GTElement, Point, inverse
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.common.pairing import EPOCH, Domain, PairingKey, cached_pairing
from groupsig.schemes.common.sdh import Certificate, ManagerKeys, certify, check_certificate


class GroupKey(PairingKey):
    """u^ξ1 = v^ξ2 = h, and w = g2^γ. A revocation changes g1, g2 and w."""

    epoch: int
    g1: Point
    h: Point
    u: Point
    v: Point
    g2: Point
    w: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"epoch": EPOCH, **par.bases_of(G1="g1 h u v", G2="g2 w")}

    @cached_pairing
    def e_h_w(self) -> GTElement:
        return self.groups.pair(self.h, self.w)

    @cached_pairing
    def e_h_g2(self) -> GTElement:
        return self.groups.pair(self.h, self.g2)


class MemberKey(Message[GroupKey], secret=True):
    """A^(γ+x) = g1."""

    A: Point
    x: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return gpk.par.fields_of(G1="A", Zq="x")

    @cached_pairing
    def e_A_g2(self) -> GTElement:
        return self.context.groups.pair(self.A, self.context.g2)


@step("Setup", party="Issuer")
def setup(par: Domain, *, rng: Rng) -> tuple[GroupKey, ManagerKeys]:
    """Departure: the paper has g1 = ψ(g2). A type-3 pairing has no ψ, so they are unrelated."""
    g1, g2, q = par.groups.P1, par.groups.P2, par.q

    h = par.groups.G1.random_point(rng, "h")
    xi1, xi2, gamma = (rng.scalar(name, q) for name in ("xi1", "xi2", "gamma"))
    u = h ** inverse(xi1, q)
    v = h ** inverse(xi2, q)
    w = g2**gamma
    return GroupKey(par, 0, g1, h, u, v, g2, w), ManagerKeys(par, gamma, xi1, xi2)


@step("Issue", party="Issuer")
def issue(gpk: GroupKey, gamma: int, used: Collection[int], *, rng: Rng) -> Certificate:
    """A = g1^(1/(γ+x)), for a new x."""
    return Certificate(gpk.par, *certify(gpk.g1, gamma, used, rng))


@step("Accept", party="Member")
def accept(gpk: GroupKey, certificate: Certificate) -> MemberKey:
    """Raise `ProtocolError` unless e(A, w·g2^x) = e(g1, g2)."""
    A, x = certificate.A, certificate.x

    check_certificate(gpk.groups, gpk.g2, gpk.w, A, x, gpk.g1)
    return MemberKey(gpk, A, x)
