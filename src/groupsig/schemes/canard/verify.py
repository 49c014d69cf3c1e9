"""Verifying, linking, and revocation by leaked key. Reconstructed from the Java framework."""

from collections.abc import Sequence

from groupsig.algebra import Residue
from groupsig.core.checks import require
from groupsig.core.errors import Revoked
from groupsig.core.tracing import step
from groupsig.schemes.canard.hashes import HL, H_sign
from groupsig.schemes.canard.keys import GroupKey
from groupsig.schemes.canard.sign import Signature


@step("Verify", party="Verifier")
def verify(
    gpk: GroupKey, m: bytes, bsn: bytes | None, sigma: Signature, leaked: Sequence[int] = ()
) -> None:
    """Raise `InvalidSignature`, or `Revoked` if the signer's x is among those `leaked`.

    Costs 15 powers, and one more per leaked key.
    """
    P, a, a0, g, h, b = gpk.params, gpk.a, gpk.a0, gpk.g, gpk.h, gpk.b
    c, s1, s2, s3, s4, s5 = sigma.c, sigma.s1, sigma.s2, sigma.s3, sigma.s4, sigma.s5
    s9, s10 = sigma.s9, sigma.s10
    # Departure: decoding has checked that each T is a unit below n. The Java framework does not,
    # so there T4 + n passes for another member's tag.
    T1, T2, T3, T4 = sigma.T1, sigma.T2, sigma.T3, sigma.T4
    bsn = sigma.fresh_bsn if bsn is None else bsn

    require(0 <= c < 2**P.k, "range-c", "c has more than k bits")
    require(P.ok(s1, P.le + P.k), "range-s1", "s1 is out of range, so e may not be near 2^lE")
    require(P.ok(s2, P.lx + P.k), "range-s2", "s2 is out of range, so x may not be near 2^lX")
    for name, s in (("s3", s3), ("s4", s4), ("s5", s5)):
        require(P.ok(s, 2 * P.lp + P.k), f"range-{name}", f"{name} is out of range")
    for name, s in (("s9", s9), ("s10", s10)):
        require(P.ok(s, 2 * P.lp + P.le + P.k), f"range-{name}", f"{name} is out of range")

    f = HL(gpk, bsn).squared()
    y1 = s1 - c * 2**P.lE
    y2 = s2 - c * 2**P.lX
    d1 = a0**c * T1**y1 / (a**y2 * b**s9)
    d2 = T2**y1 / (g**s9 * h**s10)
    d3 = T2**c * g**s3 * h**s4
    d4 = T3**c * g**y1 * h**s5
    d5 = T4**c * f**y2
    require(
        c == H_sign(gpk, a, a0, g, h, T1, T2, T3, T4, d1, d2, d3, d4, d5, m, bsn),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message, basename or group.",
    )

    if leaked:
        signer = pseudonym(sigma)
        for x in leaked:
            require(f ** (2 * x) != signer, "revoked-key", "the signer's key has leaked", Revoked)


def pseudonym(sigma: Signature) -> Residue:
    """Equal for two verified signatures under one basename exactly if one member made both."""
    # Departure: the Java framework compares T4 itself. But n - T4 verifies as well whenever c is
    # even, so that a member could vote twice, or dodge revocation.
    return sigma.T4.squared()
