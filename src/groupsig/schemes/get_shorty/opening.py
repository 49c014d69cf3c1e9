"""Opening a verified signature, proving the result, and judging that proof.

W would give away all of the member's other signatures. So the manager proves that it knows a W and
a κ with V = e(S2, W) and k = e(g1, W·X^(−κ)), where k is what the member signed. One of the secrets
is a point, so this is no `SPK` of exponents. Recalled.
"""

from collections.abc import Iterable

from groupsig.algebra import GTElement, Point
from groupsig.core.checks import require
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.common.identity import DSig
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.get_shorty.join import Registration
from groupsig.schemes.get_shorty.keys import GroupKey
from groupsig.schemes.get_shorty.sign import Signature
from groupsig.schemes.get_shorty.verify import match, tag

H_open = Hash("open", "m sigma k R1 R2")


class Accusation(Message[Domain]):
    """The member's k, its signature on k, and the proof (d, Z, s_kappa)."""

    k: GTElement
    Z: Point
    d: int
    s_kappa: int
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**par.fields_of(GT="k", G2="Z", Zq="d s_kappa"), "signed": Nested(DSig, par)}


@step("Open", party="Manager")
def find_signer(gpk: GroupKey, sigma: Signature, tokens: Iterable[Point]) -> int | None:
    """The revocation test, run on every member's token."""
    return match(gpk, sigma, tokens)


@step("Prove opening", party="Manager")
def accuse(
    gpk: GroupKey, accused: Registration, m: bytes, sigma: Signature, *, rng: Rng
) -> Accusation:
    """Prove that the signature and k belong to one W. 3 pairings."""
    e, g1, X, q = gpk.groups.pair, gpk.g1, gpk.X, gpk.q

    k = e(g1, accused.Q)
    N = gpk.groups.G2.random_point(rng, "N")
    r_kappa = rng.scalar("r_kappa", q)
    R1 = e(sigma.S2, N)
    R2 = e(g1, N * X**-r_kappa)
    d = H_open(gpk, m, sigma, k, R1, R2)
    Z = N * accused.W**d
    s_kappa = (r_kappa + d * accused.kappa) % q
    return Accusation(gpk.par, k, Z, d, s_kappa, accused.signed)


@step("Judge", party="Judge")
def judge(gpk: GroupKey, upk: Point, m: bytes, sigma: Signature, accusation: Accusation) -> None:
    """Raise `InvalidSignature` unless the holder of upk made the signature."""
    e, g1, X = gpk.groups.pair, gpk.g1, gpk.X
    k, Z, d, s_kappa = accusation.k, accusation.Z, accusation.d, accusation.s_kappa

    require(
        accusation.signed.holds(upk, k),
        "identity-signature",
        "the accused did not sign this k; is it the right identity?",
    )
    R1 = e(sigma.S2, Z) * tag(gpk, sigma) ** -d
    R2 = e(g1, Z * X**-s_kappa) * k**-d
    require(
        d == H_open(gpk, m, sigma, k, R1, R2),
        "opening-proof",
        "the manager has not shown that this signature and this k belong to one member",
    )
