"""Joining, in five steps. Both sides add randomness to x, and only the member learns it.

Reconstructed from the Java framework of Potzmader et al.; the proofs U, V and W have no outside
vector. A failed check raises `ProtocolError`.
"""

from collections.abc import Collection

from groupsig.algebra import Residue, inverse, is_prime, random_prime
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Integer
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.canard.hashes import H_U, H_V, H_W
from groupsig.schemes.canard.keys import GroupKey, IssuerKey, MemberKey
from groupsig.schemes.common.rsa import is_square


class Commitment(Message[GroupKey]):
    """C1 = g^x'·h^ř, and the proof U that the member can open it."""

    C1: Residue
    c: int
    s1: int
    s2: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P = gpk.params
        return {
            "C1": gpk.Zn,
            "c": Integer(P.k),
            "s1": P.response(P.lx + P.k),
            "s2": P.response(2 * P.lp + P.k + 1),
        }


class Opening(Record, secret=True):
    """What the member keeps after step 1."""

    x_prime: int
    r_check: int
    C1: Residue


class IssuerShare(Message[GroupKey]):
    """The issuer's share of x."""

    alpha: int
    beta: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return dict.fromkeys(("alpha", "beta"), Integer(gpk.params.lx))


class Application(Message[GroupKey]):
    """C2 = a^x. Proof V shows that x is in range; W, that it was formed from x', α and β."""

    C2: Residue
    c_V: int
    s: int
    c_W: int
    s1: int
    s2: int
    s3: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P = gpk.params
        return {
            "C2": gpk.Zn,
            "c_V": Integer(P.k),
            "s": P.response(P.lx + P.k),
            "c_W": Integer(P.k),
            **dict.fromkeys(("s1", "s2"), P.response(P.lx + P.k)),
            "s3": P.response(P.lx + 2 * P.lp + P.k + 1),
        }


class Secret(Record, secret=True):
    """What the member keeps after step 3."""

    x: int


class Certificate(Message[GroupKey]):
    """The issuer's answer, and its record of the member."""

    A: Residue
    e: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"A": gpk.Zn, "e": Integer(gpk.params.lE + 1)}


@step("Join 1", party="Member")
def commit(gpk: GroupKey, *, rng: Rng) -> tuple[Commitment, Opening]:
    """Commit to x', the member's share of x."""
    P, g, h = gpk.params, gpk.g, gpk.h

    x_prime = rng.bits("x_prime", P.lx)
    r_check = rng.between("r_check", 0, 2 * gpk.n)
    C1 = g**x_prime * h**r_check

    # Proof U
    t1 = rng.bits("t1", P.E(P.lx + P.k))
    t2 = rng.bits("t2", P.E(2 * P.lp + P.k + 1))
    d = g**t1 * h**t2
    c = H_U(gpk, g, h, C1, d)
    s1 = t1 - c * x_prime
    s2 = t2 - c * r_check
    return Commitment(gpk, C1, c, s1, s2), Opening(x_prime, r_check, C1)


@step("Join 2", party="Issuer")
def contribute(gpk: GroupKey, isk: IssuerKey, U: Commitment, *, rng: Rng) -> IssuerShare:
    """Check proof U, and choose α and β."""
    P, g, h = gpk.params, gpk.g, gpk.h
    C1, c, s1, s2 = U.C1, U.c, U.s1, U.s2

    abort_unless(is_square(C1, isk.p, isk.q), "C1-square", "C1 is not a quadratic residue")
    abort_unless(
        0 <= c < 2**P.k and P.ok(s1, P.lx + P.k) and P.ok(s2, 2 * P.lp + P.k + 1),
        "U-range",
        "a number in proof U is out of range",
    )
    d = g**s1 * h**s2 * C1**c
    abort_unless(
        c == H_U(gpk, g, h, C1, d),
        "U-hash",
        "proof U is false: the member has not shown that it can open C1",
    )

    alpha = rng.bits("alpha", P.lx) | 1
    beta = rng.bits("beta", P.lx)
    return IssuerShare(gpk, alpha, beta)


@step("Join 3", party="Member")
def apply(
    gpk: GroupKey, opening: Opening, share: IssuerShare, *, rng: Rng
) -> tuple[Application, Secret]:
    """Form x from both shares, and prove it."""
    P, a, g, h = gpk.params, gpk.a, gpk.g, gpk.h
    x_prime, r_check, C1 = opening.x_prime, opening.r_check, opening.C1
    alpha, beta = share.alpha, share.beta

    # Departure: the Java framework omits this check. With α = 0 the issuer would know x.
    abort_unless(
        alpha % 2 == 1 and 0 <= alpha < 2**P.lx and 0 <= beta < 2**P.lx,
        "share-range",
        "α must be odd, and α and β must have at most lx bits",
    )
    v, u = divmod(alpha * x_prime + beta, 2**P.lx)
    x = 2**P.lX + u
    C2 = a**x

    # Proof V
    r = rng.bits("r", P.E(P.lx + P.k))
    d = a**r
    c_V = H_V(gpk, a, g, C2, d)
    s = r - c_V * u

    # Proof W
    r1 = rng.bits("r1", P.E(P.lx + P.k))
    r2 = rng.bits("r2", P.E(P.lx + P.k))
    r3 = rng.bits("r3", P.E(P.lx + 2 * P.lp + P.k + 1))
    d1 = a**r1
    d2 = g ** (r1 + 2**P.lx * r2) * h**r3
    c_W = H_W(gpk, a, g, h, C1, C2, d1, d2, alpha, beta)
    s1 = r1 - c_W * u
    s2 = r2 - c_W * v
    s3 = r3 - c_W * alpha * r_check
    return Application(gpk, C2, c_V, s, c_W, s1, s2, s3), Secret(x)


@step("Join 4", party="Issuer")
def certify(
    gpk: GroupKey,
    isk: IssuerKey,
    C1: Residue,
    share: IssuerShare,
    application: Application,
    issued: Collection[int],
    *,
    rng: Rng,
) -> Certificate:
    """Check proofs V and W, and certify C2 with a prime e that is not among those `issued`."""
    P, a, a0, g, h = gpk.params, gpk.a, gpk.a0, gpk.g, gpk.h
    alpha, beta, C2 = share.alpha, share.beta, application.C2

    abort_unless(is_square(C2, isk.p, isk.q), "C2-square", "C2 is not a quadratic residue")

    # Departure: the Java framework bounds s by lX + k bits, which leaves x without a range.
    c, s = application.c_V, application.s
    abort_unless(
        0 <= c < 2**P.k and P.ok(s, P.lx + P.k), "V-range", "a number in proof V is out of range"
    )
    d = C2**c * a ** (s - c * 2**P.lX)
    abort_unless(
        c == H_V(gpk, a, g, C2, d),
        "V-hash",
        "proof V is false: the member has not shown that C2 = a^x with x near 2^lX",
    )

    c, s1, s2, s3 = application.c_W, application.s1, application.s2, application.s3
    abort_unless(
        0 <= c < 2**P.k
        and P.ok(s1, P.lx + P.k)
        and P.ok(s2, P.lx + P.k)
        and P.ok(s3, P.lx + 2 * P.lp + P.k + 1),
        "W-range",
        "a number in proof W is out of range",
    )
    d1 = C2**c * a ** (s1 - c * 2**P.lX)
    d2 = (C1**alpha * g**beta) ** c * g ** (s1 + 2**P.lx * s2) * h**s3
    abort_unless(
        c == H_W(gpk, a, g, h, C1, C2, d1, d2, alpha, beta),
        "W-hash",
        "proof W is false: the member has not shown that x comes from x', α and β",
    )

    low, high = 2**P.lE - 2**P.le + 1, 2**P.lE + 2**P.le
    e = random_prime(rng, "e", low, high, accept=lambda e: e not in issued, backend=gpk.Zn.backend)
    A = (a0 * C2) ** inverse(e, isk.p_prime * isk.q_prime)
    return Certificate(gpk, A, e)


@step("Join 5", party="Member")
def accept(gpk: GroupKey, secret: Secret, certificate: Certificate) -> MemberKey:
    """Check the certificate."""
    key = MemberKey(gpk, certificate.A, certificate.e, secret.x)
    check_key(gpk, key)
    return key


def check_key(gpk: GroupKey, key: MemberKey) -> None:
    """Raise `ProtocolError` unless (A, e) certifies x."""
    P, A, e, x = gpk.params, key.A, key.e, key.x

    # Departure: the Java framework does not check e. One out of range would show through s1.
    abort_unless(abs(e - 2**P.lE) < 2**P.le, "e-range", "e is not within 2^le of 2^lE")
    abort_unless(is_prime(e, backend=gpk.Zn.backend), "e-prime", "e is not prime")
    abort_unless(A**e == gpk.a0 * gpk.a**x, "certificate", "A^e differs from a0·a^x")
