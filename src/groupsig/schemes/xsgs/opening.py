"""Opening a verified signature, proving the result, and judging that proof, which is ours."""

from groupsig.algebra import Point
from groupsig.core.checks import require
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.common.identity import DSig
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.common.proofs import SPK
from groupsig.schemes.xsgs.join import Registration
from groupsig.schemes.xsgs.keys import GroupKey
from groupsig.schemes.xsgs.sign import Signature

DECRYPTS = SPK("open", "xi1: H = K^xi1, T2/A = T1^xi1", context="m sigma")


class Accusation(Message[Domain]):
    """The A in a signature, the proof of that, and what the member signed when it joined."""

    A: Point
    first_A: Point
    first_g2: Point
    c: int
    s_xi1: int
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        rest = par.fields_of(G1="A first_A", G2="first_g2", Zq="c s_xi1")
        return {**rest, "signed": Nested(DSig, par)}


@step("Open", party="Opener")
def decrypt(xi1: int, sigma: Signature) -> Point:
    """The signer's A."""
    return sigma.T2 / sigma.T1**xi1


@step("Prove opening", party="Opener")
def accuse(
    gpk: GroupKey, xi1: int, accused: Registration, m: bytes, sigma: Signature, *, rng: Rng
) -> Accusation:
    """Prove that the signature decrypts to the accused's A."""
    A = accused.As[gpk.epoch - accused.since]

    c, s_xi1 = DECRYPTS.prove(gpk, rng, xi1=xi1, A=A, T1=sigma.T1, T2=sigma.T2, m=m, sigma=sigma)
    return Accusation(gpk.par, A, accused.As[0], accused.g2, c, s_xi1, accused.signed)


@step("Judge", party="Judge")
def judge(gpk: GroupKey, upk: Point, m: bytes, sigma: Signature, accusation: Accusation) -> None:
    """Raise `InvalidSignature` unless the holder of upk made the signature."""
    A, first_A, first_g2 = accusation.A, accusation.first_A, accusation.first_g2
    proof = (accusation.c, accusation.s_xi1)

    require(
        DECRYPTS.holds(gpk, proof, A=A, T1=sigma.T1, T2=sigma.T2, m=m, sigma=sigma),
        "opening-proof",
        "the opener has not shown that this signature holds this A",
    )
    require(
        accusation.signed.holds(upk, first_g2, first_A),
        "identity-signature",
        "the accused did not sign this certificate; is it the right identity?",
    )
    # Departure: in the paper each member signs its new A after every revocation. But A and g2
    # change by the same power, so the first signature can serve for all.
    require(
        gpk.groups.pair_product((A, first_g2), (-first_A, gpk.g2)).is_identity,
        "same-certificate",
        "A is not what the certificate that the accused signed has become in this epoch",
    )
