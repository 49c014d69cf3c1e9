"""Signing. On a fresh base B, K = B^x is for tokens, and J = B^f for denials. Recalled."""

from groupsig.algebra import GTElement, Point
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.chen_li.keys import GroupKey, MemberKey
from groupsig.schemes.common.pairing import Domain

H_sign = Hash("sign", "m B J K T R1 R2 R3 R4")


class Signature(Message[Domain]):
    """T = A·h2^a hides the certificate, and s_b answers for b = ax."""

    B: Point
    J: Point
    K: Point
    T: Point
    c: int
    s_f: int
    s_x: int
    s_a: int
    s_b: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(G1="B J K T", Zq="c s_f s_x s_a s_b")


class Offline(Record, secret=True):
    """The precomputed part. Two signatures from one of these give f and x away."""

    a: int
    r_f: int
    r_x: int
    r_a: int
    r_b: int
    B: Point
    J: Point
    K: Point
    T: Point
    R1: Point
    R2: Point
    R3: GTElement
    R4: Point


@step("Sign offline", party="Member")
def offline(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Offline:
    """7 powers in G1, and 4 in GT."""
    g1, h2, q, A, x, f = gpk.g1, gpk.h2, gpk.q, key.A, key.x, key.f
    e_A_g2, e_h1_g2, e_h2_g2, e_h2_w = key.e_A_g2, gpk.e_h1_g2, gpk.e_h2_g2, gpk.e_h2_w

    B = g1 ** rng.scalar("k", q)  # two signatures with the same B are linkable
    J = B**f
    K = B**x
    a = rng.scalar("a", q)
    T = A * h2**a

    r_f, r_x, r_a, r_b = (rng.scalar(name, q) for name in ("r_f", "r_x", "r_a", "r_b"))
    R1 = B**r_f
    R2 = B**r_x
    R3 = e_A_g2**-r_x * e_h1_g2**r_f * e_h2_g2 ** (r_b - a * r_x) * e_h2_w**r_a
    R4 = B ** (x * r_a - r_b)  # Departure: Bringer and Patey's patch, which proves that b = ax
    return Offline(a, r_f, r_x, r_a, r_b, B, J, K, T, R1, R2, R3, R4)


@step("Sign online", party="Member")
def online(gpk: GroupKey, key: MemberKey, pre: Offline, m: bytes) -> Signature:
    """One hash and four multiply-adds."""
    q, B, J, K, T = gpk.q, pre.B, pre.J, pre.K, pre.T
    b = pre.a * key.x % q

    c = H_sign(gpk, m, B, J, K, T, pre.R1, pre.R2, pre.R3, pre.R4)
    s_f = (pre.r_f + c * key.f) % q
    s_x = (pre.r_x + c * key.x) % q
    s_a = (pre.r_a + c * pre.a) % q
    s_b = (pre.r_b + c * b) % q
    return Signature(gpk.par, B, J, K, T, c, s_f, s_x, s_a, s_b)
