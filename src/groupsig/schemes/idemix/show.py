"""Showing: gabi's "proof D" of a signature on attributes, of which those in D are disclosed."""

from collections.abc import Collection, Sequence

from groupsig.algebra import Residue
from groupsig.core.encoding import Integer
from groupsig.core.messages import Layout, Message, Nested, Repeated
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.idemix import inequality
from groupsig.schemes.idemix.hashes import H_D
from groupsig.schemes.idemix.inequality import Inequality, InequalityProof
from groupsig.schemes.idemix.keys import IssuerPublic, Signature


class ProofD(Message[IssuerPublic]):
    """The disclosed attributes travel beside it."""

    c: int
    A_prime: Residue
    e_hat: int
    v_hat: int
    U_h: tuple[int, ...]
    """The indices of the hidden attributes, with 0."""
    m_hat: tuple[int, ...]
    """A response for each of them."""
    inequalities: tuple[InequalityProof, ...] = ()

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        P = ipk.params
        return {
            "c": Integer(P.lH),
            "A_prime": ipk.Zn,
            "e_hat": Integer(P.mask(P.le_prime) + 1),
            "v_hat": Integer(P.mask(P.lv) + 1, signed=True),
            "U_h": Repeated(Integer(8)),
            "m_hat": Repeated(Integer(P.mask(P.lm) + 1)),
            "inequalities": Repeated(Nested(InequalityProof, ipk)),
        }


@step("Show", party="User")
def show(
    ipk: IssuerPublic,
    signature: Signature,
    D: Collection[int],
    ctx: int,
    nonce: int,
    claims: Sequence[Inequality] = (),
    *,
    rng: Rng,
) -> ProofD:
    """Randomise the signature, and prove it. Raises `ParameterError` for a false inequality.

    Costs u + 3 powers, where u attributes are hidden, and 22 more for each inequality.
    """
    P, S = ipk.params, ipk.S
    A, e, v, m = signature.A, signature.e, signature.v, signature.m
    U_h = tuple(i for i in range(len(m)) if i not in D)

    # (A', e, v*) is a signature too. A fresh r is what unlinks one showing from another.
    r = rng.bits("r", P.lr)
    A_prime = A * S**r
    v_star = v - e * r
    e_prime = e - 2 ** (P.le - 1)

    e_tilde = rng.bits("e_tilde", P.mask(P.le_prime))
    v_tilde = rng.bits("v_tilde", P.mask(P.lv))
    m_tilde = {i: rng.bits(f"m_tilde_{i}", P.mask(P.lm)) for i in U_h}
    Z_tilde = A_prime**e_tilde * S**v_tilde * ipk.R_to(m_tilde)
    begun = [inequality.commit(ipk, claim, m[claim.i], m_tilde[claim.i], rng) for claim in claims]

    c = H_D(ipk, ctx, A_prime, Z_tilde, tuple(each.hashed for each in begun), nonce)
    e_hat = e_tilde + c * e_prime
    v_hat = v_tilde + c * v_star
    m_hat = tuple(m_tilde[i] + c * m[i] for i in U_h)
    inequalities = tuple(inequality.respond(ipk, each, c) for each in begun)
    return ProofD(ipk, c, A_prime, e_hat, v_hat, U_h, m_hat, inequalities)
