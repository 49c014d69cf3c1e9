"""The keys, and setting up a group. Recalled."""

from groupsig.algebra import GTElement, Point
from groupsig.core.hashing import GroupHash
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.common.pairing import Domain, PairingKey, cached_pairing
from groupsig.schemes.common.sdh import IssuerKey

H_base = GroupHash("G1-base", "name")


class GroupKey(PairingKey):
    """w = g2^γ."""

    g1: Point
    h1: Point
    h2: Point
    g2: Point
    w: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.bases_of(G1="g1 h1 h2", G2="g2 w")

    @cached_pairing
    def e_h1_g2(self) -> GTElement:
        return self.groups.pair(self.h1, self.g2)

    @cached_pairing
    def e_h2_g2(self) -> GTElement:
        return self.groups.pair(self.h2, self.g2)

    @cached_pairing
    def e_h2_w(self) -> GTElement:
        return self.groups.pair(self.h2, self.w)


class MemberKey(Message[GroupKey], secret=True):
    """A^(γ+x) = g1·h1^f. Only the member knows f; x is its token, and usk its identity key."""

    A: Point
    x: int
    f: int
    usk: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return gpk.par.fields_of(G1="A", Zq="x f usk")

    @cached_pairing
    def e_A_g2(self) -> GTElement:
        return self.context.groups.pair(self.A, self.context.g2)


@step("Setup", party="Issuer")
def setup(par: Domain, *, rng: Rng) -> tuple[GroupKey, IssuerKey]:
    """h1 and h2 are hashes, since nobody may know a logarithm between them and g1."""
    g1, g2 = par.groups.P1, par.groups.P2

    h1, h2 = H_base(par, b"h1"), H_base(par, b"h2")
    gamma = rng.scalar("gamma", par.q)
    w = g2**gamma
    return GroupKey(par, g1, h1, h2, g2, w), IssuerKey(par, gamma)
