"""Issuance, in four steps. The issuer signs m_1 … m_(L-1), and m_0 without seeing it.

The equations are gabi's. Responses are plain integers, never reduced, except d̂. `ctx` is a number
that both sides agree on. A failed check raises `ProtocolError`.
"""

from collections.abc import Sequence
from math import gcd

from groupsig.algebra import Residue, inverse, random_prime
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Integer
from groupsig.core.errors import ProtocolError
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.rsa import is_square
from groupsig.schemes.idemix.hashes import H_S, H_U
from groupsig.schemes.idemix.keys import (
    IssuerPublic,
    IssuerSecret,
    Signature,
    check_signature,
    exponents,
)


class Offer(Message[IssuerPublic]):
    """The issuer's nonce."""

    n1: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"n1": Integer(ipk.params.l0)}


class Commitment(Message[IssuerPublic]):
    """U = S^v'·R_0^m_0, "proof U" that the user can open it, and the user's nonce."""

    U: Residue
    c: int
    v_hat: int
    m0_hat: int
    n2: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        P = ipk.params
        return {
            "U": ipk.Zn,
            "c": Integer(P.lH),
            "v_hat": Integer(P.mask(P.lr) + 1),
            "m0_hat": Integer(P.mask(P.lm) + 2),
            "n2": Integer(P.l0),
        }


class Opening(Record, secret=True):
    """What the user keeps after step 2."""

    m0: int
    v_prime: int
    n2: int


class BlindSignature(Message[IssuerPublic]):
    """(A, e, v''), and "proof S" that A is a power of Q, so hides no mark of the issuer's."""

    A: Residue
    e: int
    v_second: int
    c_prime: int
    d_hat: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        P = ipk.params
        return {
            "A": ipk.Zn,
            "e": Integer(P.le),
            "v_second": Integer(P.lv),
            "c_prime": Integer(P.lH),
            "d_hat": Integer(P.ln),
        }


@step("Issue 1", party="Issuer")
def offer(ipk: IssuerPublic, *, rng: Rng) -> Offer:
    """Choose a nonce."""
    return Offer(ipk, rng.bits("n1", ipk.params.l0))


@step("Issue 2", party="User")
def commit(
    ipk: IssuerPublic, ctx: int, n1: int, m0: int | None = None, *, rng: Rng
) -> tuple[Commitment, Opening]:
    """Commit to the secret m_0, a fresh one unless it is given. Costs 4 powers."""
    P, S, R0 = ipk.params, ipk.S, ipk.R[0]

    m0 = rng.bits("m_0", P.lm) if m0 is None else m0
    v_prime = rng.bits("v_prime", P.lr)
    U = S**v_prime * R0**m0

    # Proof U
    v_tilde = rng.bits("v_prime_tilde", P.mask(P.lr))
    m0_tilde = rng.bits("m_tilde", P.mask(P.lm))
    U_tilde = S**v_tilde * R0**m0_tilde
    c = H_U(ipk, ctx, U, U_tilde, n1)
    v_hat = v_tilde + c * v_prime
    m0_hat = m0_tilde + c * m0

    n2 = rng.bits("n2", P.l0)
    return Commitment(ipk, U, c, v_hat, m0_hat, n2), Opening(m0, v_prime, n2)


def check_proof_U(ipk: IssuerPublic, ctx: int, n1: int, request: Commitment) -> None:
    """Decoding has checked that U is a unit below N."""
    P, S, R0 = ipk.params, ipk.S, ipk.R[0]
    U, c, v_hat, m0_hat = request.U, request.c, request.v_hat, request.m0_hat

    abort_unless(P.ok(v_hat, P.lr), "U-range-v", "v̂ is out of range")
    # Departure: gabi does not bound m̂_0. The spare bit admits its mask, which is one bit longer.
    abort_unless(P.ok(m0_hat, P.lm + 1), "U-range-m", "m̂_0 is out of range, so m_0 may be too long")
    U_hat = U**-c * S**v_hat * R0**m0_hat
    abort_unless(
        c == H_U(ipk, ctx, U, U_hat, n1),
        "U-hash",
        "proof U is false, or replies to another offer: the user may be unable to open U",
    )


@step("Issue 3", party="Issuer")
def sign(
    ipk: IssuerPublic,
    isk: IssuerSecret,
    ctx: int,
    n1: int,
    attributes: Sequence[int],
    request: Commitment,
    *,
    rng: Rng,
) -> BlindSignature:
    """Check proof U, and sign m_1 … m_(L-1) with it. Costs L + 5 powers and a prime."""
    P, S, Z, backend = ipk.params, ipk.S, ipk.Z, ipk.Zn.backend
    U, n2, m, order = request.U, request.n2, exponents(attributes, start=1), isk.order

    check_proof_U(ipk, ctx, n1, request)
    # Departure: -U passes proof U whenever c is even, and A^e = ±Q would then tell the parity of
    # the secret d. This test comes second, so that it answers only those who can open ±U.
    abort_unless(is_square(U, *isk.factors), "U-square", "U is not a quadratic residue")

    low = 2 ** (P.le - 1)
    e = random_prime(rng, "e", low, low + 2 ** (P.le_prime - 1) + 1, backend=backend)
    v_second = rng.between("v_second", 2 ** (P.lv - 1), 2**P.lv)
    Q = Z / (U * S**v_second * ipk.R_to(m))
    d = inverse(e, order)
    A = Q**d

    # Proof S
    while gcd(t := rng.scalar("t", order), order) != 1:
        pass
    A_tilde = Q**t
    c_prime = H_S(ipk, ctx, Q, A, n2, A_tilde)
    d_hat = (t - c_prime * d) % order
    return BlindSignature(ipk, A, e, v_second, c_prime, d_hat)


def check_proof_S(ipk: IssuerPublic, ctx: int, n2: int, answer: BlindSignature) -> Residue:
    """Check that A is a power of Q = A^e, and return Q."""
    A, e, c_prime, d_hat = answer.A, answer.e, answer.c_prime, answer.d_hat

    Q = A**e
    A_hat = A ** (c_prime + d_hat * e)
    abort_unless(
        c_prime == H_S(ipk, ctx, Q, A, n2, A_hat),
        "S-hash",
        "proof S is false, or answers another request: A may not be a power of Q",
    )
    return Q


@step("Issue 4", party="User")
def accept(
    ipk: IssuerPublic, ctx: int, attributes: Sequence[int], kept: Opening, answer: BlindSignature
) -> Signature:
    """Check proof S and the signature. Costs L + 3 powers and a primality test."""
    Q = check_proof_S(ipk, ctx, kept.n2, answer)
    v = kept.v_prime + answer.v_second
    m = tuple(exponents((kept.m0, *attributes)).values())
    signature = Signature(ipk, answer.A, answer.e, v, m)
    check_signature(ipk, signature, Q, ProtocolError)
    return signature
