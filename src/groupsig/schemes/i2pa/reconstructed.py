"""I2PA (reconstruction), as faithful as we can be: a blind Schnorr signature on hashed points.

Recalled, and unconfirmed: the blind signature, P_i = m_i·P, h as a product of hashes, the proof of
m_0, and randomising. Our choice: the showing message. Unknown: whether the verifier recomputes h.

It is insecure. F1 to F5 mark the flaws, each of which the tests carry out. A failed check
raises `ProtocolError` in an issuance, and `InvalidSignature` in a verification.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from groupsig.algebra import Point, inverse
from groupsig.core.checks import abort_unless, require
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message, Nested, Repeated
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.credentials.codecs import Several
from groupsig.schemes.common.credentials.hash_format import indices
from groupsig.schemes.i2pa.keys import SCALAR, IssuerPublic, IssuerSecret, q
from groupsig.schemes.i2pa.knowledge import Knowledge, holds, prove

H = Hash("i2pa", "P_i R")


class Offer(Message[IssuerPublic]):
    """R̄ = k̄·P."""

    R_bar: Point

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"R_bar": ipk.point}


class Nonce(Record, secret=True):
    """What the issuer keeps. Two answers for one k̄ give x away."""

    k_bar: int
    R_bar: Point


class Request(Message[IssuerPublic]):
    """F2: nothing ties h̄ to the attributes, so the user may hash whichever they like."""

    h_bar: int
    P_0: Point
    pi: Knowledge

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"h_bar": SCALAR, "P_0": ipk.point, "pi": Several(SCALAR, 2)}


class Blinding(Record, secret=True):
    """What the user keeps after step 2."""

    m_0: int
    P_i: tuple[Point, ...]
    alpha: int
    beta: int
    R_bar: Point
    R: Point
    h_bar: int
    h: int


class Answer(Message[IssuerPublic]):
    """s̄ = h̄·x + k̄."""

    s_bar: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"s_bar": SCALAR}


class Signature(Message[IssuerPublic]):
    """s·P = h·Q + R. F5: h is the same in every showing, randomised or not."""

    R: Point
    s: int
    h: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"R": ipk.point, "s": SCALAR, "h": SCALAR}


class Credential(Message[IssuerPublic], secret=True):
    """The signature, the user's secret, and P_i = m_i·P for each attribute."""

    signature: Signature
    m_0: int
    P_i: tuple[Point, ...]

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {
            "signature": Nested(Signature, ipk),
            "m_0": SCALAR,
            "P_i": Several(ipk.point, ipk.L),
        }


class Showing(Message[IssuerPublic]):
    """P_i and π_i for each hidden attribute. F4: P_i has no blinder, so guesses can be tested."""

    signature: Signature
    P_i: tuple[Point, ...]
    pi: tuple[Knowledge, ...]

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {
            "signature": Nested(Signature, ipk),
            "P_i": Repeated(ipk.point),
            "pi": Repeated(Several(SCALAR, 2)),
        }


def _h(ipk: IssuerPublic, points: Sequence[Point], R: Point) -> int:
    """h = ∏ H(P_i, R). F3: a product ignores order, so attributes can change places."""
    return prod(int(H(ipk, P_i, R)) for P_i in points) % q


@step("Issue 1", party="Issuer")
def offer(ipk: IssuerPublic, *, rng: Rng) -> tuple[Offer, Nonce]:
    """Commit to a nonce. One multiplication."""
    k_bar = rng.scalar("k_bar", q)
    R_bar = k_bar * ipk.P
    return Offer(ipk, R_bar), Nonce(k_bar, R_bar)


@step("Issue 2", party="User")
def request(
    ipk: IssuerPublic, m_0: int | None, attributes: Sequence[int], offer: Offer, *, rng: Rng
) -> tuple[Request, Blinding]:
    """Hash the attributes, and blind the hash. L + 3 multiplications. m_0 is fresh unless given."""
    P, R_bar = ipk.P, offer.R_bar

    m_0 = rng.scalar("m_0", q) if m_0 is None else m_0
    P_i = tuple(m_i * P for m_i in (m_0, *attributes))
    h = 0
    while h == 0:
        alpha = rng.scalar("alpha", q)
        beta = rng.scalar("beta", q)
        R = alpha * R_bar + beta * P
        h = _h(ipk, P_i, R)
    h_bar = h * inverse(alpha, q) % q
    pi = prove(ipk, P_i[0], [P], [m_0], (R_bar, h_bar), rng)
    return Request(ipk, h_bar, P_i[0], pi), Blinding(m_0, P_i, alpha, beta, R_bar, R, h_bar, h)


@step("Issue 3", party="Issuer")
def sign(ipk: IssuerPublic, isk: IssuerSecret, kept: Nonce, request: Request) -> Answer:
    """Check the proof of m_0, and sign h̄ blindly. The caller must then forget k̄."""
    abort_unless(
        holds(ipk, request.P_0, [ipk.P], request.pi, (kept.R_bar, request.h_bar)),
        "request-proof",
        "the proof of the user's secret is false, or replies to another offer",
    )
    s_bar = (request.h_bar * isk.x + kept.k_bar) % q
    return Answer(ipk, s_bar)


@step("Issue 4", party="User")
def accept(ipk: IssuerPublic, kept: Blinding, answer: Answer) -> Credential:
    """Check the blind signature, and unblind it. 2 multiplications."""
    P, Q, s_bar, h_bar, R_bar = ipk.P, ipk.Q, answer.s_bar, kept.h_bar, kept.R_bar

    abort_unless(
        s_bar * P == h_bar * Q + R_bar,
        "issuer-signature",
        "the issuer's signature is false, or answers another request",
    )
    s = (kept.alpha * s_bar + kept.beta) % q
    return Credential(ipk, Signature(ipk, kept.R, s, kept.h), kept.m_0, kept.P_i)


@step("Randomise", party="User")
def randomise(ipk: IssuerPublic, credential: Credential, *, rng: Rng) -> Credential:
    """This changes R, which h depends on. So a verifier that accepts the result is lax."""
    old = credential.signature

    r = rng.scalar("r", q)
    R = old.R + r * ipk.P
    s = (old.s + r) % q
    return replace(credential, signature=Signature(ipk, R, s, old.h))


def _context(signature: Signature, D: Collection[int], nonce: bytes) -> tuple[Any, ...]:
    """D keeps whoever relays a showing from moving a value to a hidden attribute's place.

    The disclosed values are not in it, so by F3 anyone can still exchange two of those.
    """
    return nonce, signature.R, signature.s, signature.h, indices(tuple(D))


@step("Show", party="User")
def show(
    ipk: IssuerPublic,
    credential: Credential,
    attributes: Sequence[int],
    D: Collection[int],
    nonce: bytes,
    *,
    rng: Rng,
) -> Showing:
    """Send the signature, and prove the m_i in each hidden P_i. One multiplication for each."""
    signature, P_i, m = credential.signature, credential.P_i, (credential.m_0, *attributes)
    U = [i for i in range(ipk.L) if i not in D]

    ctx = _context(signature, D, nonce)
    pi = tuple(prove(ipk, P_i[i], [ipk.P], [m[i]], ctx, rng) for i in U)
    return Showing(ipk, signature, tuple(P_i[i] for i in U), pi)


@step("Verify signature", party="Verifier")
def verify_signature(ipk: IssuerPublic, signature: Signature) -> None:
    """V1. The user of Sene et al. does no work in verification, so we read it as what they timed.

    F1: anyone can meet it, with any s and h, and R = s·P - h·Q.
    """
    R, s, h = signature.R, signature.s, signature.h
    require(h != 0, "h-not-zero", "h is 0, so the signature does not involve the issuer's key")
    require(s * ipk.P == h * ipk.Q + R, "signature", "s·P is not h·Q + R for this issuer's Q")


@step("Verify", party="Verifier")
def verify(
    ipk: IssuerPublic, shown: Showing, disclosed: Mapping[int, int], nonce: bytes, strict: bool
) -> None:
    """V1, V2 and, if strict, V3: L + u + 2 multiplications. A lax verifier accepts any values."""
    P, signature = ipk.P, shown.signature

    # V1
    verify_signature(ipk, signature)

    # V2
    ctx = _context(signature, disclosed, nonce)
    for P_i, pi in zip(shown.P_i, shown.pi, strict=True):
        require(
            holds(ipk, P_i, [P], pi, ctx),
            "proof-hash",
            "the proof of a hidden attribute is for another nonce, or is forged or altered",
        )

    # V3
    if strict:
        points = [*shown.P_i, *(m_i * P for m_i in disclosed.values())]
        require(
            signature.h == _h(ipk, points, signature.R),
            "attribute-hash",
            "h is not the hash of these attributes and R: a value is false, or R was randomised",
        )
