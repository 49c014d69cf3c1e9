"""The keys. One manager both issues and opens. Recalled."""

from groupsig.algebra import GTElement, Point
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.common.pairing import Domain, PairingKey, cached_pairing


class GroupKey(PairingKey):
    """X = g2^α and Y = g2^β."""

    g1: Point
    g2: Point
    X: Point
    Y: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.bases_of(G1="g1", G2="g2 X Y")


class ManagerKey(Message[Domain], secret=True):
    """A Camenisch-Lysyanskaya signing key."""

    alpha: int
    beta: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(Zq="alpha beta")


class MemberKey(Message[GroupKey], secret=True):
    """A credential on ξ: C2 = C1^β and C3 = (C1·C2^ξ)^α. usk is the member's identity key."""

    C1: Point
    C2: Point
    C3: Point
    xi: int
    usk: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {**gpk.par.bases_of(G1="C1 C2 C3"), **gpk.par.fields_of(Zq="xi usk")}

    @cached_pairing
    def e_C2_X(self) -> GTElement:
        return self.context.groups.pair(self.C2, self.context.X)


@step("Setup", party="Manager")
def setup(par: Domain, *, rng: Rng) -> tuple[GroupKey, ManagerKey]:
    """Two powers in G2."""
    g1, g2 = par.groups.P1, par.groups.P2

    alpha, beta = rng.scalar("alpha", par.q), rng.scalar("beta", par.q)
    X = g2**alpha
    Y = g2**beta
    return GroupKey(par, g1, g2, X, Y), ManagerKey(par, alpha, beta)
