"""Signing: randomise the credential, and prove knowledge of the ξ in it. Recalled."""

from groupsig.algebra import GTElement, Point
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.get_shorty.keys import GroupKey, MemberKey

H_sign = Hash("sign", "m S1 S2 S3 R")


class Signature(Message[Domain]):
    """Three points and two scalars."""

    S1: Point
    S2: Point
    S3: Point
    c: int
    s_xi: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(G1="S1 S2 S3", Zq="c s_xi")


class Offline(Record, secret=True):
    """The precomputed part. Two signatures from one of these give ξ away."""

    r_xi: int
    S1: Point
    S2: Point
    S3: Point
    R: GTElement


@step("Sign offline", party="Member")
def offline(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Offline:
    """3 powers in G1, and 1 in GT."""
    zeta, r_xi = rng.scalar("zeta", gpk.q), rng.scalar("r_xi", gpk.q)
    S1, S2, S3 = key.C1**zeta, key.C2**zeta, key.C3**zeta
    R = key.e_C2_X ** (zeta * r_xi)  # e(S2, X)^rξ
    return Offline(r_xi, S1, S2, S3, R)


@step("Sign online", party="Member")
def online(gpk: GroupKey, key: MemberKey, pre: Offline, m: bytes) -> Signature:
    """One hash and one multiply-add."""
    c = H_sign(gpk, m, pre.S1, pre.S2, pre.S3, pre.R)
    s_xi = (pre.r_xi + c * key.xi) % gpk.q
    return Signature(gpk.par, pre.S1, pre.S2, pre.S3, c, s_xi)
