"""Verify, and rogue tagging. Recalled, under the step numbers of Chen, Page and Smart's Table 1b.

A failed check raises `InvalidSignature` or `Revoked`, and in tagging `ProtocolError`.
"""

from collections.abc import Sequence

from groupsig.algebra import Residue
from groupsig.core.checks import abort_unless, require
from groupsig.core.errors import Revoked
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.rsa_daa.hashes import SIGNING, H_sign_host, H_sign_message, H_sign_tpm
from groupsig.schemes.rsa_daa.keys import GroupKey, Platform
from groupsig.schemes.rsa_daa.sign import Signature


class Recomputed(Record):
    """The signer's commitments, if the signature is valid."""

    T1_hat: Residue
    T2_hat: Residue
    T3_hat: Residue
    N_hat: Residue


def verify(
    gpk: GroupKey,
    msg: bytes,
    b: bool,
    bsn: bytes | None,
    nv: int,
    sigma: Signature,
    rogue_list: Sequence[int] = (),
) -> None:
    """All four steps. Two signatures under one basename are linked if their N_V are equal."""
    check_challenge(gpk, msg, b, nv, sigma, recompute(gpk, sigma))
    if bsn is not None:
        check_basename(gpk, bsn, sigma)
    check_rogues(sigma, rogue_list)


@step("Verify 1", party="Verifier")
def recompute(gpk: GroupKey, sigma: Signature) -> Recomputed:
    """Four products of powers. Decoding has checked that T1 and T2 are units."""
    P, product = gpk.params, gpk.Zn.product
    g_prime, g, h, S, Z, R0, R1 = gpk.g_prime, gpk.g, gpk.h, gpk.S, gpk.Z, gpk.R0, gpk.R1
    zeta, T1, T2, N_V, c = sigma.zeta, sigma.T1, sigma.T2, sigma.N_V, sigma.c
    sv, sf0, sf1, se, see = sigma.sv, sigma.sf0, sigma.sf1, sigma.se, sigma.see
    sw, sew, sr, ser = sigma.sw, sigma.sew, sigma.sr, sigma.ser

    # Departure: the scheme tests sf0, sf1 and se, in step 2. Testing all, and first, bounds the
    # work. Without se's lower bound anyone can sign, with e = 1 and A = Z/(R0^f0·R1^f1·S^v).
    for secret, bits in P.masks.items():
        s = getattr(sigma, f"s{secret}")
        require(0 <= s < 2 ** (bits + 1), f"range-s{secret}", f"s{secret} is out of range")

    E = se + c * 2 ** (P.le - 1)
    T1_hat = product((Z, -c), (T1, E), (R0, sf0), (R1, sf1), (S, sv), (h, -sew))
    T2_hat = product((T2, -c), (g, sw), (h, E), (g_prime, sr))
    T3_hat = product((T2, -E), (g, sew), (h, see), (g_prime, ser))
    N_hat = gpk.ZGamma.product((N_V, -c), (zeta, sf0 + sf1 * 2**P.lf))
    return Recomputed(T1_hat, T2_hat, T3_hat, N_hat)


@step("Verify 2", party="Verifier")
def check_challenge(
    gpk: GroupKey, msg: bytes, b: bool, nv: int, sigma: Signature, hats: Recomputed
) -> None:
    """Three hashes, and two short powers."""
    zeta, T1, T2, N_V = sigma.zeta, sigma.T1, sigma.T2, sigma.N_V
    T1_hat, T2_hat, T3_hat, N_hat = hats.T1_hat, hats.T2_hat, hats.T3_hat, hats.N_hat

    ch = H_sign_host(gpk, gpk.PK, zeta, T1, T2, N_V, T1_hat, T2_hat, T3_hat, N_hat, nv)
    require(
        sigma.c == H_sign_message(gpk, H_sign_tpm(gpk, ch, sigma.nt), b, msg),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message, nonce or group.",
    )
    require(gpk.in_subgroup(zeta), "zeta-subgroup", "ζ does not have order ρ")
    require(
        gpk.in_subgroup(N_V),
        "pseudonym-subgroup",
        "N_V does not have order ρ, so it could pass for another signer's, or dodge the rogue list",
    )


@step("Verify 3", party="Verifier")
def check_basename(gpk: GroupKey, bsn: bytes, sigma: Signature) -> None:
    """One long power."""
    require(sigma.zeta == gpk.base(SIGNING, bsn), "basename", "ζ is not the hash of this basename")


@step("Verify 4", party="Verifier")
def check_rogues(sigma: Signature, rogue_list: Sequence[int]) -> None:
    """One short power for each leaked f = f0 + f1·2^lf."""
    for f in rogue_list:
        require(sigma.N_V != sigma.zeta**f, "revoked-key", "the signer's key has leaked", Revoked)


@step("Rogue Tagging", party="Verifier")
def tag_rogue(gpk: GroupKey, leaked: Platform) -> int:
    """The f to be listed, if the Issuer did certify it."""
    A, e, f0, f1, v = leaked.cre.A, leaked.cre.e, leaked.tpm.f0, leaked.tpm.f1, leaked.tpm.v
    interval = gpk.params.e_interval

    # Departure: the scheme tests the equation alone. With e = 1 anyone could fill the list.
    abort_unless(interval.start <= e < interval.stop, "e-range", "e is out of its interval")
    abort_unless(
        gpk.Zn.product((A, e), (gpk.R0, f0), (gpk.R1, f1), (gpk.S, v)) == gpk.Z,
        "credential-key",
        "the credential is not on this key",
    )
    return f0 + (f1 << gpk.params.lf)
