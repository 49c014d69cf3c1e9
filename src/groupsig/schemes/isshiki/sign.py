"""Signing: an offline part, which is the precomputation, and an online part.

A signature encrypts h twice for the opener, and proves that the signer holds a certificate on the
same x, and a root of the current b. The numbers in the comments are the steps of Morioka et al.,
section 2.4. They write H1 and H2 for Y1 and Y2, and e' for the e in μe and τe. Their three V are
the cipher's (V0, V1, V2), the member key's Vm, and the revocation's Vr.
"""

from groupsig.algebra import Point, Residue
from groupsig.core.encoding import Integer
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.isshiki.hashes import H_sign
from groupsig.schemes.isshiki.keys import GroupKey, MemberKey


class Signature(Message[GroupKey]):
    """tau_e answers for e', and tau_E for ρE. Morioka et al. list tau_e before tau_t."""

    E0: Point
    E1: Point
    E2: Point
    Acom: Residue
    Bcom: Residue
    c: int
    tau_x: int
    tau_s: int
    tau_t: int
    tau_e: int
    tau_E: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P, domain = gpk.params, gpk.context
        return {
            **dict.fromkeys(("E0", "E1", "E2"), domain.curve),
            "Acom": domain.Zn,
            "Bcom": domain.Zl,
            "c": Integer(P.Kc),
            # The bit to spare in tau_x and tau_e leaves their bounds to the verifier's own checks.
            "tau_x": Integer(P.lam + P.slack + 1),
            "tau_s": Integer(P.Ke + P.Kn // 2 + P.slack + 1),
            "tau_t": Integer(P.Ke_prime + P.Kn // 2 + P.slack + 1),
            "tau_e": Integer(P.Ke_prime + P.slack + 1),
            "tau_E": Integer((tau_E_bound(gpk) - 1).bit_length()),
        }


def tau_E_bound(gpk: GroupKey) -> int:
    """q, except that `compat` must read the Java framework's unreduced τE."""
    return 1 << (gpk.params.K + gpk.params.Kc + 1) if gpk.context.variant == "compat" else gpk.q


class Offline(Record, secret=True):
    """The precomputed part. Two signatures from one of these give x away."""

    rho_E: int
    s: int
    t: int
    mu_x: int
    mu_s: int
    mu_t: int
    mu_e: int
    mu_E: int
    E0: Point
    E1: Point
    E2: Point
    Acom: Residue
    Bcom: Residue
    V0: Point
    V1: Point
    V2: Point
    Vm: Residue
    Vr: Residue


@step("Sign offline", party="Member")
def offline(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Offline:
    """All that needs no message: 7 multiplications on the curve, 7 powers and 2 inversions."""
    P, q, a1, a2, w, G, Y1, Y2 = gpk.params, gpk.q, gpk.a1, gpk.a2, gpk.w, gpk.G, gpk.Y1, gpk.Y2
    A, e_prime, B, h = key.A, key.e_prime, key.B, key.h
    e = gpk.e0 + e_prime

    # 1. Draw. Departure: ρE and μE are never 0, which would show h.
    rho_E = rng.scalar("rho_E", q)
    rho_m = rng.bits("rho_m", P.Kn // 2)
    rho_r = rng.bits("rho_r", P.Kn // 2)
    mu_x = rng.bits("mu_x", P.lam + P.slack)
    mu_s = rng.bits("mu_s", P.Ke + P.Kn // 2 + P.slack)
    mu_e = rng.bits("mu_e", P.Ke_prime + P.slack)
    mu_t = rng.bits("mu_t", P.Ke_prime + P.Kn // 2 + P.slack)
    mu_E = rng.scalar("mu_E", q)

    # 2. Encrypt h twice, and commit to that.
    E0 = rho_E * G
    E1 = h + rho_E * Y1
    E2 = h + rho_E * Y2
    mu_x_G = mu_x * G  # once, as in Morioka et al.; the Java framework computes it twice
    V0 = mu_E * G
    V1 = mu_x_G + mu_E * Y1
    V2 = mu_x_G + mu_E * Y2

    # 3. Hide A and B, and commit to that. s and t belong to step 5, but need no message.
    Acom = A * a2**rho_m
    Bcom = B * w**rho_r
    s = e * rho_m
    t = e_prime * rho_r
    Vm = a1**mu_x * a2**mu_s * Acom**-mu_e
    Vr = w**mu_t * Bcom**-mu_e
    return Offline(
        rho_E, s, t, mu_x, mu_s, mu_t, mu_e, mu_E, E0, E1, E2, Acom, Bcom, V0, V1, V2, Vm, Vr
    )


@step("Sign online", party="Member")
def online(gpk: GroupKey, key: MemberKey, pre: Offline, m: bytes) -> Signature | None:
    """One hash and five multiply-adds. None, with a chance of about 2^-Ks, means start again."""
    P = gpk.params
    E0, E1, E2, Acom, Bcom = pre.E0, pre.E1, pre.E2, pre.Acom, pre.Bcom

    # 4. Hash.
    c = H_sign(gpk, E0, E1, E2, Acom, Bcom, pre.V0, pre.V1, pre.V2, pre.Vm, pre.Vr, m)

    # 5. Respond. The Java framework does not reduce τE, so τE/c is nearly ρE and anyone can open.
    tau_x = c * key.x + pre.mu_x
    tau_s = c * pre.s + pre.mu_s
    tau_t = c * pre.t + pre.mu_t
    tau_e = c * key.e_prime + pre.mu_e
    tau_E = (c * pre.rho_E + pre.mu_E) % gpk.q

    # 6. Departure: the paper sends these whatever their length, and then its verifier may refuse.
    if tau_x >= 2 ** (P.lam + P.slack) or tau_e >= 2 ** (P.Ke_prime + P.slack):
        return None
    return Signature(gpk, E0, E1, E2, Acom, Bcom, c, tau_x, tau_s, tau_t, tau_e, tau_E)
