"""Signing: an offline part, which is the precomputation, and an online part.

A signature encrypts Y = G^x for the opener, and proves knowledge of exponents with
u^E = a·w·f^s·g^x·h^(r_i + r·E). Recalled.
"""

from groupsig.algebra import Residue
from groupsig.core.encoding import Integer, Scalar
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.camenisch_groth.keys import GroupKey, MemberKey
from groupsig.schemes.camenisch_groth.parameters import Parameters

H_sign = Hash("sign", "m u v U1 U2 U3 U4 V1 V2 V3 V4")


def response_bits(l: Parameters) -> dict[str, int]:
    """The length of each response that is an integer, and of its mask."""
    return {"z_x": l.lQ + l.L, "z_s": l.lQ + l.L, "z_e": l.le + l.L, "z_r": l.lr + l.L}


class Signature(Message[GroupKey]):
    """Only Z_R is reduced."""

    c: int
    u: Residue
    U1: Residue
    U2: Residue
    U3: Residue
    U4: Residue
    z_x: int
    z_s: int
    z_e: int
    z_r: int
    Z_R: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {
            "c": Integer(gpk.params.lc),
            "u": gpk.context.Zn,
            **dict.fromkeys(("U1", "U2", "U3", "U4"), gpk.context.ZP),
            **{name: Integer(bits) for name, bits in response_bits(gpk.params).items()},
            "Z_R": Scalar(gpk.Q),
        }


class Offline(Record, secret=True):
    """The precomputed part. Two signatures from one of these give x away."""

    r: int
    R: int
    r_x: int
    r_s: int
    r_e: int
    r_r: int
    R_R: int
    u: Residue
    v: Residue
    U1: Residue
    U2: Residue
    U3: Residue
    U4: Residue
    V1: Residue
    V2: Residue
    V3: Residue
    V4: Residue


@step("Sign offline", party="Member")
def offline(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Offline:
    """All that needs no message: 5 powers modulo n, and 8 modulo P."""
    l, f, g, h, Q, F, G, H = gpk.params, gpk.f, gpk.g, gpk.h, gpk.Q, gpk.F, gpk.G, gpk.H
    x, s, e, y, w_i = key.x, key.s, key.e, key.y, key.w_i

    r, R = rng.bits("r", l.ln // 2), rng.scalar("R", Q)
    u = h**r * y * w_i
    U1 = F**R
    U2 = G ** ((R + x) % Q)
    U3 = H ** ((R + e) % Q)
    U4 = U1**s

    r_x, r_s = rng.bits("r_x", l.lQ + l.L), rng.bits("r_s", l.lQ + l.L)
    r_e = rng.bits("r_e", l.le + l.L)
    # Departure: we recall the paper drawing ln/2 + L bits. That is too few to hide an r_i of ln
    # bits: the top of z_r/c would be a constant of the member, and link its signatures.
    r_r = rng.bits("r_r", l.lr + l.L)
    R_R = rng.between("R_R", 0, Q)
    v = u**r_e * f**-r_s * g**-r_x * h**r_r
    V1 = F**R_R
    V2 = G ** ((R_R + r_x) % Q)
    V3 = H ** ((R_R + r_e) % Q)
    V4 = U1 ** (r_s % Q)
    return Offline(r, R, r_x, r_s, r_e, r_r, R_R, u, v, U1, U2, U3, U4, V1, V2, V3, V4)


@step("Sign online", party="Member")
def online(gpk: GroupKey, key: MemberKey, pre: Offline, m: bytes) -> Signature | None:
    """One hash and five multiply-adds. None, with a chance of about 2^-ls, means start again."""
    u, U1, U2, U3, U4 = pre.u, pre.U1, pre.U2, pre.U3, pre.U4

    c = H_sign(gpk, m, u, pre.v, U1, U2, U3, U4, pre.V1, pre.V2, pre.V3, pre.V4)
    z_x = pre.r_x + c * key.x
    z_s = pre.r_s + c * key.s
    z_e = pre.r_e + c * key.e
    z_r = pre.r_r - c * (key.r_i + pre.r * key.E)
    Z_R = (pre.R_R + c * pre.R) % gpk.Q

    sigma = Signature(gpk, c, u, U1, U2, U3, U4, z_x, z_s, z_e, z_r, Z_R)
    fits = (0 <= getattr(sigma, z) < 1 << bits for z, bits in response_bits(gpk.params).items())
    return sigma if all(fits) else None
