"""Verify: Chen, Page and Smart, Figure 2. Where it returns false, we raise."""

from collections.abc import Sequence

from groupsig.algebra import Point
from groupsig.core.checks import require
from groupsig.core.errors import Revoked
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.ecc_daa import credential
from groupsig.schemes.ecc_daa.credential import CredentialCheck
from groupsig.schemes.ecc_daa.hashes import H1, H4, H5
from groupsig.schemes.ecc_daa.keys import GroupKey
from groupsig.schemes.ecc_daa.sign import Signature


@step("Verify", party="Verifier")
def verify(
    gpk: GroupKey,
    msg: bytes,
    bsn: bytes | None,
    nV: bytes,
    sigma: Signature,
    rogue_list: Sequence[int] = (),
    holds: CredentialCheck = credential.batched,
    *,
    rng: Rng,
) -> None:
    """Raise `InvalidSignature` or `Revoked`. A credential check, 4 multiplications, 1 per rogue."""
    J, K = sigma.JK

    # Departure: the paper lets J = K = O pass, with which a revoked signer proves that it is not.
    require(not (J.is_identity or K.is_identity), "pseudonym-identity", "J or K is the identity")
    check_signature(gpk, msg, bsn, nV, sigma, holds, rng)
    # Departure: the paper does this first. Here `Revoked` is said of valid signatures only.
    check_rogues(rogue_list, J, K)


def check_signature(
    gpk: GroupKey,
    msg: bytes,
    bsn: bytes | None,
    nV: bytes,
    sigma: Signature,
    holds: CredentialCheck,
    rng: Rng,
) -> None:
    """(R, S, T, W) is a credential, and the signer knows the skT in both it and K."""
    par, G1 = gpk.par, gpk.par.G1
    # Decoding has checked that each point is on the curve, and each scalar below q.
    R, S, T, W, h, s, nT = sigma.R, sigma.S, sigma.T, sigma.W, sigma.h, sigma.s, sigma.nT
    J, K = sigma.JK

    # Departure: the paper lets R = S = T = W = O pass, with which anyone can sign.
    require(
        not any(point.is_identity for point in (R, S, T, W)),
        "credential-identity",
        "R, S, T or W is the identity, which passes for a credential under every issuer key",
    )
    # Departure: the paper reads nV out of σ, which lets a replay through.
    require(sigma.nV == nV, "nonce", "the signature answers another nonce; is it a replay?")
    require(bsn is None or J == H1(par, bsn), "basename", "J is not the hash of this basename")
    require(
        holds(gpk, R, S, T, W, rng),
        "credential-pairing",
        "e(R, Y) = e(S, P2) or e(R + W, X) = e(T, P2) fails, so this issuer did not certify the "
        "credential. Is it the right key, and the right epoch?",
    )

    R1_prime = G1.product((J, s), (K, -h))  # [s]J - [h]K
    R2_prime = G1.product((S, s), (W, -h))  # [s]S - [h]W
    c_prime = H4(par, R, S, T, W, sigma.nV)
    h_prime = H5(par, c_prime, msg, J, K, bsn, R1_prime, R2_prime, nT)
    require(
        h_prime == h,
        "proof-hash",
        "h is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message or basename.",
    )


def check_rogues(rogue_list: Sequence[int], J: Point, K: Point) -> None:
    """K = [skT]J, and skT is none of the leaked keys."""
    for f in rogue_list:
        require(K != f * J, "revoked-key", "the signer's key has leaked", Revoked)
