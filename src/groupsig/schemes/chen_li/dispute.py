"""Denying a signature.

An opening proves nothing, since the issuer can make a key with a member's x and another f. A member
who is accused of such a signature proves that its own f is not the one in J. This is the
standard proof of unequal logarithms; the paper's own dispute may differ.
"""

from groupsig.algebra import Point
from groupsig.core.checks import require
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.chen_li.keys import GroupKey
from groupsig.schemes.chen_li.sign import Signature
from groupsig.schemes.common.identity import DSig
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.common.proofs import SPK

NOT_MINE = SPK("deny", "mu, nu: D = B^mu * J^-nu, 1 = h1^mu * F^-nu", context="m sigma")


class Accusation(Message[Domain]):
    """The F that the member signed at its join. If the member brought it, it could bring any."""

    F: Point
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"F": par.G1, "signed": Nested(DSig, par)}


class Denial(Message[Domain]):
    """D = (B^f/J)^ν, and the proof of that."""

    D: Point
    c: int
    s_mu: int
    s_nu: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(G1="D", Zq="c s_mu s_nu")


@step("Deny", party="Member")
def deny(gpk: GroupKey, f: int, m: bytes, sigma: Signature, *, rng: Rng) -> Denial:
    """Raises `InvalidSignature` for the true signer."""
    B, J, F = sigma.B, sigma.J, gpk.h1**f

    nu = rng.scalar("nu", gpk.q)
    mu = f * nu % gpk.q
    D = B**mu * J**-nu
    require(not D.is_identity, "D-identity", "this member made the signature, so cannot deny it")
    proof = NOT_MINE.prove(gpk, rng, mu=mu, nu=nu, D=D, B=B, J=J, F=F, m=m, sigma=sigma)
    return Denial(gpk.par, D, *proof)


@step("Judge", party="Judge")
def acquit(
    gpk: GroupKey, upk: Point, m: bytes, sigma: Signature, accusation: Accusation, denial: Denial
) -> None:
    """Raise `InvalidSignature` unless the holder of upk did not make the signature."""
    B, J, F, D = sigma.B, sigma.J, accusation.F, denial.D
    proof = (denial.c, denial.s_mu, denial.s_nu)

    require(
        accusation.signed.holds(upk, F),
        "identity-signature",
        "the accused did not sign this F; is it the right identity?",
    )
    require(not D.is_identity, "D-identity", "D is the identity, as it is for the true signer")
    require(
        NOT_MINE.holds(gpk, proof, D=D, B=B, J=J, F=F, m=m, sigma=sigma),
        "denial-proof",
        "the accused has not shown that its f differs from the one in this signature",
    )
