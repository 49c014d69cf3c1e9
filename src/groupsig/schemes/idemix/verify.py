"""Verifying gabi's "proof D". Each check before the hash stops a forgery that the hash lets by."""

from collections.abc import Mapping, Sequence

from groupsig.core.checks import require
from groupsig.core.errors import InvalidSignature
from groupsig.core.tracing import step
from groupsig.schemes.idemix import inequality
from groupsig.schemes.idemix.hashes import H_D
from groupsig.schemes.idemix.inequality import Inequality
from groupsig.schemes.idemix.keys import IssuerPublic, Signature, check_signature, exponent
from groupsig.schemes.idemix.show import ProofD


@step("Verify", party="Verifier")
def verify(
    ipk: IssuerPublic,
    proof: ProofD,
    disclosed: Mapping[int, int],
    ctx: int,
    nonce: int,
    claims: Sequence[Inequality] = (),
) -> None:
    """Raise `InvalidSignature`. Costs L + 4 powers, and 18 more for each inequality.

    Decoding has checked that A' is a unit below N.
    """
    P, S, Z, L = ipk.params, ipk.S, ipk.Z, len(ipk.R)
    c, A_prime, e_hat, v_hat, U_h = proof.c, proof.A_prime, proof.e_hat, proof.v_hat, proof.U_h
    m = {i: exponent(m_i) for i, m_i in disclosed.items()}
    m_hat = dict(zip(U_h, proof.m_hat, strict=True))

    # Else a user discloses a false m_i, and proves the difference as a hidden attribute.
    require(
        0 not in m and list(U_h) == [i for i in range(L) if i not in m],
        "partition",
        "the hidden attributes are not exactly the user's secret and those left undisclosed",
    )
    # Else e = 1 will do, and anyone can take a first root.
    require(P.ok(e_hat, P.le_prime), "range-e", "ê is out of range, so e may be too")
    # Else (A/R_i, e, v) will do as a signature on m_i + e.
    for i in U_h:
        require(P.ok(m_hat[i], P.lm), "range-m", f"m̂_{i} is out of range, so m_{i} may be too")

    K = Z / (A_prime ** (2 ** (P.le - 1)) * ipk.R_to(m))
    Z_hat = ipk.Zn.product((K, -c), (A_prime, e_hat)) * S**v_hat * ipk.R_to(m_hat)
    recomputed = tuple(
        inequality.recompute(ipk, claim, part, c, m_hat[claim.i])
        for claim, part in zip(claims, proof.inequalities, strict=True)
    )
    require(
        c == H_D(ipk, ctx, A_prime, Z_hat, recomputed, nonce),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The proof is for another nonce or "
        "issuer, or is forged or altered.",
    )


@step("Verify bare", party="Verifier")
def verify_bare(ipk: IssuerPublic, signature: Signature) -> None:
    """VerifySig on a credential sent in the clear, with no privacy. Costs L + 2 powers.

    The user of Sene et al. does no work in verification, so we read this as what they timed.
    """
    check_signature(ipk, signature, signature.A**signature.e, InvalidSignature)
