"""Verifying a presentation, as the specification's Verifier does."""

from collections.abc import Mapping

from groupsig.core.checks import require
from groupsig.core.tracing import step
from groupsig.schemes.uprove.groups import Member
from groupsig.schemes.uprove.hashes import H_a, H_a_tilde, H_ap
from groupsig.schemes.uprove.keys import IssuerParameters, exponents, public_part
from groupsig.schemes.uprove.present import DEVICE, Presentation, Terms, challenge
from groupsig.schemes.uprove.tokens import verify_token


@step("Verify", party="Verifier")
def verify(
    ipk: IssuerParameters, disclosed: Mapping[int, bytes], terms: Terms, proof: Presentation
) -> None:
    """Raise `InvalidSignature`. With the token's, it costs n + 7 powers, or n + 6 in the profile.

    Decoding has checked each element and scalar, and that the proof has exactly the parts that
    the terms and the token call for.
    """
    G, g, g1, T = ipk.group.G, ipk.group.g, ipk.group.generator(1), proof.token
    r = dict(zip(terms.U, proof.r, strict=True))
    verify_token(ipk, T)

    x = exponents(ipk, disclosed)
    _, c = challenge(
        ipk, terms, x, T, proof.a, (proof.a_p, proof.Ps), (proof.c_tilde, proof.a_tilde)
    )
    commitment = G.product((public_part(ipk, x, T.TI, T.device), -c), (T.h, proof.r0)) * ipk.g_to(r)
    if proof.r_d is not None:
        commitment = commitment * ipk.g_d**proof.r_d
        r[DEVICE] = proof.r_d
    require(
        proof.a == H_a(ipk, commitment),
        "proof-hash",
        "a is not the hash of the recomputed commitment. The proof is for another nonce, or a "
        "disclosed value is not the token's, or it is forged or altered.",
    )

    if terms.p is not None:
        require(terms.p in r, "device", "the device's pseudonym is asked of a token that has none")
        g_s = ipk.group.derive(terms.s, 0)
        Ps: Member = proof.Ps
        require(
            proof.a_p == H_ap(ipk, Ps**c * g_s ** r[terms.p]),
            "pseudonym",
            "the pseudonym is not made of this token's secret, or is for another basename",
        )

    for i, c_tilde, a_tilde, r_tilde in zip(
        terms.C, proof.c_tilde, proof.a_tilde, proof.r_tilde, strict=True
    ):
        require(
            a_tilde == H_a_tilde(ipk, c_tilde**c * g ** r[i] * g1**r_tilde),
            "commitment",
            f"the commitment to attribute {i} does not hold this token's value",
        )
