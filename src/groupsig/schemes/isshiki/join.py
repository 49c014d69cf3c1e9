"""Joining. Both sides add randomness to x, and only the member learns it.

Reconstructed from the Java framework of Potzmader et al. A failed check raises `ProtocolError`.

Departure: the Java framework has no proofs here, and sends x to the issuer. The draft standard's
proofs were not at hand, so these two are our own, and are ordinary Σ-protocols.
"""

from collections.abc import Collection

from groupsig.algebra import Point, Residue, inverse, is_prime, random_prime
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes, Integer
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.rsa import is_square
from groupsig.schemes.isshiki.hashes import H_join1, H_join2
from groupsig.schemes.isshiki.keys import Factors, GroupKey, MemberKey


def _proof(gpk: GroupKey) -> Layout:
    return {"c": Integer(gpk.params.Kc), "z": Integer(gpk.params.lam + gpk.params.slack + 1)}


class Invitation(Message[GroupKey]):
    """A nonce, which ties both proofs to this join."""

    N: bytes

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"N": Bytes(32)}


class Commitment(Message[GroupKey]):
    """C = a1^x', and a proof of knowledge of x'."""

    C: Residue
    c: int
    z: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"C": gpk.context.Zn, **_proof(gpk)}


class Opening(Record, secret=True):
    """What the member keeps after step 1."""

    x_prime: int
    N: bytes
    C: Residue


class IssuerShare(Message[GroupKey]):
    """x'', the issuer's share of x."""

    x_double_prime: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"x_double_prime": Integer(gpk.params.lam)}


class Application(Message[GroupKey]):
    """A' = a1^x and h = [x]G, and a proof that both hold the same x."""

    A_prime: Residue
    h: Point
    c: int
    z: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"A_prime": gpk.context.Zn, "h": gpk.context.curve, **_proof(gpk)}


class Secret(Record, secret=True):
    """What the member keeps after step 3."""

    x: int
    h: Point


class Certificate(Message[GroupKey]):
    """The issuer's answer."""

    A: Residue
    e_prime: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"A": gpk.context.Zn, "e_prime": Integer(gpk.params.Ke_prime)}


class Witness(Message[GroupKey]):
    """The revocation manager's answer: an e'-th root of b."""

    B: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"B": gpk.context.Zl}


class Registration(Message[GroupKey]):
    """What is kept of a member: h to open its signatures, and e' to revoke it."""

    h: Point
    e_prime: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"h": gpk.context.curve, "e_prime": Integer(gpk.params.Ke_prime)}


@step("Join 0", party="Issuer")
def invite(gpk: GroupKey, *, rng: Rng) -> Invitation:
    """Open a join."""
    return Invitation(gpk, rng.bytes("N", 32))


@step("Join 1", party="Member")
def commit(gpk: GroupKey, invitation: Invitation, *, rng: Rng) -> tuple[Commitment, Opening]:
    """Commit to x', the member's share of x."""
    a1, N, L = gpk.a1, invitation.N, gpk.params.lam + gpk.params.slack

    x_prime = rng.bits("x_prime", gpk.params.lam)
    C = a1**x_prime
    while True:  # once, but for a chance of 2^-Ks
        mu = rng.bits("mu", L)
        d = a1**mu
        c = H_join1(gpk, N, C, d)
        z = mu + c * x_prime
        if z < 2**L:
            return Commitment(gpk, C, c, z), Opening(x_prime, N, C)


@step("Join 2", party="Issuer")
def contribute(
    gpk: GroupKey, isk: Factors, N: bytes, commitment: Commitment, *, rng: Rng
) -> IssuerShare:
    """Check the first proof, and choose x''."""
    P, a1 = gpk.params, gpk.a1
    C, c, z = commitment.C, commitment.c, commitment.z

    abort_unless(is_square(C, isk.p1, isk.p2), "C-square", "C is not a quadratic residue")
    abort_unless(
        0 <= c < 2**P.Kc and 0 <= z < 2 ** (P.lam + P.slack),
        "join1-range",
        "a number in the first proof is out of range",
    )
    d = a1**z * C**-c
    abort_unless(
        c == H_join1(gpk, N, C, d),
        "join1-hash",
        "the member has not shown, for this join, that it knows x' with C = a1^x'",
    )
    return IssuerShare(gpk, rng.bits("x_double_prime", P.lam))


@step("Join 3", party="Member")
def apply(
    gpk: GroupKey, opening: Opening, share: IssuerShare, *, rng: Rng
) -> tuple[Application, Secret]:
    """Form x from both shares, and prove that A' and h agree on it."""
    P, a1, G, L = gpk.params, gpk.a1, gpk.G, gpk.params.lam + gpk.params.slack
    x_prime, N, C = opening.x_prime, opening.N, opening.C
    x_double_prime = share.x_double_prime

    abort_unless(0 <= x_double_prime < 2**P.lam, "share-range", "x'' has more than λ bits")
    x = (x_prime + x_double_prime) % 2**P.lam
    A_prime = a1**x
    h = x * G
    while True:  # once, but for a chance of 2^-Ks
        mu = rng.bits("mu", L)
        d = a1**mu
        D = mu * G
        c = H_join2(gpk, N, C, x_double_prime, A_prime, h, d, D)
        z = mu + c * x
        if z < 2**L:
            return Application(gpk, A_prime, h, c, z), Secret(x, h)


@step("Join 4", party="Issuer")
def certify(
    gpk: GroupKey,
    isk: Factors,
    N: bytes,
    C: Residue,
    share: IssuerShare,
    application: Application,
    register: Collection[Registration],
    *,
    rng: Rng,
) -> Certificate:
    """Check the second proof, and certify A' with primes e' and e = e0 + e'."""
    P, a0, a1, G, e0, backend = gpk.params, gpk.a0, gpk.a1, gpk.G, gpk.e0, gpk.context.Zn.backend
    x_double_prime = share.x_double_prime
    A_prime, h, c, z = application.A_prime, application.h, application.c, application.z

    abort_unless(
        A_prime in (C * a1**x_double_prime, C * a1 ** (x_double_prime - 2**P.lam)),
        "share-used",
        "A' is not a1^x for x = x' + x'' mod 2^λ",
    )
    abort_unless(not h.is_identity, "h-identity", "h is the identity")
    abort_unless(all(h != other.h for other in register), "h-new", "h is registered already")
    abort_unless(
        0 <= c < 2**P.Kc and 0 <= z < 2 ** (P.lam + P.slack),
        "join2-range",
        "a number in the second proof is out of range",
    )
    d = a1**z * A_prime**-c
    D = z * G - c * h
    abort_unless(
        c == H_join2(gpk, N, C, x_double_prime, A_prime, h, d, D),
        "join2-hash",
        "the member has not shown that h and A' hold one x, so it might never be traced",
    )

    issued = {other.e_prime for other in register}  # those of revoked members too
    e_prime = random_prime(
        rng,
        "e_prime",
        2 ** (P.Ke_prime - 1),
        2**P.Ke_prime,
        accept=lambda e_prime: e_prime not in issued and is_prime(e0 + e_prime, backend=backend),
        backend=backend,
    )
    e = e0 + e_prime
    A = (a0 * A_prime) ** inverse(e, isk.phi)
    return Certificate(gpk, A, e_prime)


@step("Join 4", party="Revocation manager")
def admit(gpk: GroupKey, rsk: Factors, e_prime: int) -> Witness:
    """Give the new member a root of the current b."""
    B = gpk.b ** inverse(e_prime, rsk.phi)
    return Witness(gpk, B)


@step("Join 5", party="Member")
def accept(gpk: GroupKey, secret: Secret, certificate: Certificate, witness: Witness) -> MemberKey:
    """Check both answers."""
    x, A, e_prime, B = secret.x, certificate.A, certificate.e_prime, witness.B
    e, backend = gpk.e0 + e_prime, gpk.context.Zn.backend

    abort_unless(e_prime < 2**gpk.params.Ke_prime, "e-range", "e' has more than Ke' bits")
    abort_unless(
        is_prime(e_prime, backend=backend) and is_prime(e, backend=backend),
        "e-prime",
        "e' and e = e0 + e' are not both prime",
    )
    abort_unless(A**e == gpk.a0 * gpk.a1**x, "certificate", "A^e differs from a0·a1^x")
    abort_unless(B**e_prime == gpk.b, "witness", "B^e' differs from b")
    return MemberKey(gpk, x, A, e_prime, B, secret.h)
