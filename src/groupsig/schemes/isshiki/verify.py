"""Verifying, by the numbered steps of Morioka et al., section 2.5, and opening.

They print no opening, so that is reconstructed from the Java framework of Potzmader et al.
"""

from groupsig.algebra import Point
from groupsig.core.checks import require
from groupsig.core.tracing import step
from groupsig.schemes.isshiki.hashes import H_sign
from groupsig.schemes.isshiki.keys import GroupKey, OpenerKey
from groupsig.schemes.isshiki.sign import Signature, tau_E_bound


@step("Verify", party="Verifier")
def verify(gpk: GroupKey, m: bytes, sigma: Signature) -> None:
    """Raise `InvalidSignature`. Costs 7 multiplications on the curve, 7 powers and 2 inversions."""
    P, e0, a0, a1, a2, b, w = gpk.params, gpk.e0, gpk.a0, gpk.a1, gpk.a2, gpk.b, gpk.w
    G, Y1, Y2 = gpk.G, gpk.Y1, gpk.Y2
    # Decoding has checked that the points are on the curve, and that Acom and Bcom are units.
    E0, E1, E2, Acom, Bcom, c = sigma.E0, sigma.E1, sigma.E2, sigma.Acom, sigma.Bcom, sigma.c
    tau_x, tau_s, tau_t = sigma.tau_x, sigma.tau_s, sigma.tau_t
    tau_e, tau_E = sigma.tau_e, sigma.tau_E

    # 1. Bound the responses.
    for name, value, bound in (
        ("tau_x", tau_x, 1 << (P.lam + P.slack)),
        ("tau_e", tau_e, 1 << (P.Ke_prime + P.slack)),
        # Departure: the paper bounds only those two, and lets the identity pass. The rest bound
        # the verifier's work, and keep τE + q from being a second signature.
        ("c", c, 1 << P.Kc),
        ("tau_s", tau_s, 1 << (P.Ke + P.Kn // 2 + P.slack + 1)),
        ("tau_t", tau_t, 1 << (P.Ke_prime + P.Kn // 2 + P.slack + 1)),
        ("tau_E", tau_E, tau_E_bound(gpk)),
    ):
        require(0 <= value < bound, f"range-{name}", f"{name} is larger than an honest one can be")
    require(
        not (E0.is_identity or E1.is_identity or E2.is_identity),
        "identity",
        "E0, E1 or E2 is the identity",
    )

    # 2. Recompute the commitments to the encryption,
    tau_x_G = tau_x * G
    V0 = tau_E * G - c * E0
    V1 = tau_x_G + tau_E * Y1 - c * E1
    V2 = tau_x_G + tau_E * Y2 - c * E2

    # 3. and those to A and B.
    Vm = a0**c * a1**tau_x * a2**tau_s * Acom ** -(c * e0 + tau_e)
    Vr = b**c * w**tau_t * Bcom**-tau_e

    # 4. Hash, and compare.
    require(
        c == H_sign(gpk, E0, E1, E2, Acom, Bcom, V0, V1, V2, Vm, Vr, m),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message, group or epoch.",
    )


@step("Open", party="Opener")
def decrypt(osk: OpenerKey, sigma: Signature) -> Point:
    """The signer's h. Raises `InvalidSignature` if the two ciphertexts disagree."""
    # Departure: σ has been verified. The Java framework decrypts any ciphertext that it is given.
    S1 = sigma.E1 - osk.y1 * sigma.E0
    S2 = sigma.E2 - osk.y2 * sigma.E0
    require(
        S1 == S2, "ciphertexts-agree", "E1 and E2 decrypt differently; is the opener key right?"
    )
    return S1
