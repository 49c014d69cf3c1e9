"""σ·(m_i - k) ≥ 0 for a hidden m_i, because the difference is a sum of four squares.

The relation is gabi's, but the lengths and the hash input are ours, so the two do not mix.

Departure: the proof is of σ·(m_i - k) = 4·(d_1² + … + d_4²). An attribute's type is its number
modulo 4, so the factor also proves that m_i is of k's type. Without it the hash of any text,
being a large number, would pass for "at least 18".
"""

from typing import Any

from groupsig.algebra import Residue
from groupsig.core.checks import require
from groupsig.core.encoding import Integer
from groupsig.core.errors import ParameterError
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.schemes.common.credentials.attributes import KINDS
from groupsig.schemes.common.credentials.codecs import Several
from groupsig.schemes.idemix.keys import IssuerPublic
from groupsig.schemes.idemix.parameters import Parameters
from groupsig.schemes.idemix.squares import four_squares

J = range(4)


def _l_rho(P: Parameters) -> int:
    """The length of ρ = 4·Σ d_j·r_j."""
    return P.lr + P.lm // 2 + 4


class Inequality(Record):
    """σ·(m_i - k) ≥ 0, with σ = ±1."""

    i: int
    sigma: int
    k: int


class InequalityProof(Message[IssuerPublic]):
    """C_j = R_i^d_j·S^r_j, and the responses for d_j, r_j and ρ = 4·Σ d_j·r_j."""

    C: tuple[Residue, ...]
    d_hat: tuple[int, ...]
    r_hat: tuple[int, ...]
    rho_hat: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        P = ipk.params
        return {
            "C": Several(ipk.Zn, 4),
            "d_hat": Several(Integer(P.mask(P.lm // 2) + 1), 4),
            "r_hat": Several(Integer(P.mask(P.lr) + 1), 4),
            "rho_hat": Integer(P.mask(_l_rho(P)) + 1),
        }


class Begun(Record, secret=True):
    """What the user keeps until the challenge is known."""

    hashed: tuple[Any, ...]
    C: tuple[Residue, ...]
    d: tuple[int, ...]
    r: tuple[int, ...]
    d_tilde: tuple[int, ...]
    r_tilde: tuple[int, ...]
    rho_tilde: int


def commit(ipk: IssuerPublic, claim: Inequality, m: int, m_tilde: int, rng: Rng) -> Begun:
    """`m_tilde` is the mask that m has in the main proof, which ties the two together."""
    P, S, R, sigma, k = ipk.params, ipk.S, ipk.R[claim.i], claim.sigma, claim.k

    Delta, other_type = divmod(sigma * (m - k), KINDS)
    if Delta < 0 or other_type:
        raise ParameterError(f"the inequality on attribute {claim.i} is false, so has no proof")
    d = four_squares(Delta)
    r = tuple(rng.bits("r_j", P.lr) for _ in J)
    C = tuple(R ** d[j] * S ** r[j] for j in J)

    d_tilde = tuple(rng.bits("d_tilde_j", P.mask(P.lm // 2)) for _ in J)
    r_tilde = tuple(rng.bits("r_tilde_j", P.mask(P.lr)) for _ in J)
    rho_tilde = rng.bits("rho_tilde", P.mask(_l_rho(P)))
    C_tilde = tuple(R ** d_tilde[j] * S ** r_tilde[j] for j in J)
    T_tilde = ipk.Zn.product(
        *((C[j], KINDS * d_tilde[j]) for j in J), (R, -sigma * m_tilde), (S, -rho_tilde)
    )
    return Begun((claim.i, sigma, k, C, C_tilde, T_tilde), C, d, r, d_tilde, r_tilde, rho_tilde)


def respond(ipk: IssuerPublic, begun: Begun, c: int) -> InequalityProof:
    """Answer the challenge of the main proof."""
    d, r = begun.d, begun.r
    d_hat = tuple(begun.d_tilde[j] + c * d[j] for j in J)
    r_hat = tuple(begun.r_tilde[j] + c * r[j] for j in J)
    rho = KINDS * sum(d[j] * r[j] for j in J)
    rho_hat = begun.rho_tilde + c * rho
    return InequalityProof(ipk, begun.C, d_hat, r_hat, rho_hat)


def recompute(
    ipk: IssuerPublic, claim: Inequality, proof: InequalityProof, c: int, m_hat: int
) -> tuple[Any, ...]:
    """What the prover must have hashed. Decoding has checked that each C_j is a unit below N."""
    P, S, R, sigma, k = ipk.params, ipk.S, ipk.R[claim.i], claim.sigma, claim.k
    C, d_hat, r_hat, rho_hat = proof.C, proof.d_hat, proof.r_hat, proof.rho_hat

    for j in J:
        require(P.ok(d_hat[j], P.lm // 2), "range-d", f"d̂_{j + 1} is out of range")
    C_tilde = tuple(C[j] ** -c * R ** d_hat[j] * S ** r_hat[j] for j in J)
    T_tilde = ipk.Zn.product(
        *((C[j], KINDS * d_hat[j]) for j in J), (R, sigma * (c * k - m_hat)), (S, -rho_hat)
    )
    return claim.i, sigma, k, C, C_tilde, T_tilde
