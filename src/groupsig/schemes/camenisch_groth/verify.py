"""Verifying and opening. Recalled.

Decoding has checked that each element is a unit, and that Z_R < Q.
"""

from collections.abc import Sequence

from groupsig.algebra import Residue
from groupsig.core.checks import require
from groupsig.core.errors import Revoked
from groupsig.core.tracing import step
from groupsig.schemes.camenisch_groth.keys import GroupKey
from groupsig.schemes.camenisch_groth.sign import H_sign, Signature, response_bits


@step("Verify", party="Verifier")
def verify(gpk: GroupKey, m: bytes, sigma: Signature, tokens: Sequence[int] = ()) -> None:
    """Raise `InvalidSignature` or `Revoked`.

    5 powers modulo n. Modulo P there are 8, 4 more for the subgroup, and 1 for each token.
    """
    l, a, f, g, h, w = gpk.params, gpk.a, gpk.f, gpk.g, gpk.h, gpk.w
    Q, F, G, H = gpk.Q, gpk.F, gpk.G, gpk.H
    c, u, U1, U2, U3, U4 = sigma.c, sigma.u, sigma.U1, sigma.U2, sigma.U3, sigma.U4
    z_x, z_s, z_e, z_r, Z_R = sigma.z_x, sigma.z_s, sigma.z_e, sigma.z_r, sigma.Z_R

    # These bounds carry the soundness. Without that on z_e, anybody can sign with E = 1.
    for z, bits in response_bits(l).items():
        require(0 <= getattr(sigma, z) < 1 << bits, f"range-{z}", f"{z} is out of range")
    # Departure: these tests are ours. Without them −U2 opens to nobody, and −U4 escapes the list,
    # whenever c is even.
    for name, U in (("U1", U1), ("U2", U2), ("U3", U3), ("U4", U4)):
        require(gpk.inQ(U), f"subgroup-{name}", f"{name} is outside the subgroup of order Q")
    require(not U1.is_identity, "U1-identity", "U1 is 1, which matches every token")

    v = (a * w) ** -c * f**-z_s * g**-z_x * h**z_r * u ** (c * 2**l.lE + z_e)
    V1 = U1**-c * F**Z_R
    V2 = U2**-c * G ** ((Z_R + z_x) % Q)
    V3 = U3**-c * H ** ((Z_R + z_e) % Q)
    V4 = U4**-c * U1 ** (z_s % Q)
    require(
        c == H_sign(gpk, m, u, v, U1, U2, U3, U4, V1, V2, V3, V4),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message, group or epoch.",
    )

    for s in tokens:
        require(U4 != U1**s, "revoked-member", "the signer's token is on the list", Revoked)


@step("Open", party="Manager")
def decrypt(XG: int, sigma: Signature) -> Residue:
    """The Y in a verified signature."""
    return sigma.U2 * sigma.U1**-XG
