"""Our repair of I2PA (reconstruction): a Schnorr signature on a Pedersen commitment.

It closes F1 to F4 by standard arguments; no proof is written out. F5 remains: C is in every
showing, and the issuer has seen it. U-Prove hides it from the issuer, and Idemix from everyone.

A failed check raises `ProtocolError` in an issuance, and `InvalidSignature` in a verification.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add, sub
from typing import Any

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless, require
from groupsig.core.encoding import Bytes
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message, Nested, Repeated
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.credentials.codecs import Several
from groupsig.schemes.common.credentials.hash_format import Index, indices
from groupsig.schemes.i2pa.keys import SCALAR, IssuerPublic, IssuerSecret, q
from groupsig.schemes.i2pa.knowledge import Knowledge, holds, prove

H_sig = Hash("sig", "Q L R C")


class Offer(Message[IssuerPublic]):
    """The issuer's nonce."""

    n1: bytes

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"n1": Bytes(16)}


class Request(Message[IssuerPublic]):
    """C0 = m_0·G_0 + ρ·B, and a proof that it holds nothing else."""

    C0: Point
    pi: Knowledge

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"C0": ipk.point, "pi": Several(SCALAR, 3)}


class Opening(Record, secret=True):
    """What the user keeps after step 2."""

    m_0: int
    rho: int
    C0: Point


class Answer(Message[IssuerPublic]):
    """The issuer's signature, without the C that the user can compute."""

    R: Point
    s: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"R": ipk.point, "s": SCALAR}


class Signature(Message[IssuerPublic]):
    """The issuer's signature (R, s) on C = Σ m_i·G_i + ρ·B."""

    C: Point
    R: Point
    s: int

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"C": ipk.point, "R": ipk.point, "s": SCALAR}


class Credential(Message[IssuerPublic], secret=True):
    """The signature, and the two secrets that open C."""

    signature: Signature
    m_0: int
    rho: int
    terms: tuple[Point, ...]
    """m_i·G_i for i ≥ 1, which a showing would otherwise compute again."""

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {
            "signature": Nested(Signature, ipk),
            **dict.fromkeys(("m_0", "rho"), SCALAR),
            "terms": Several(ipk.point, ipk.L - 1),
        }


class Showing(Message[IssuerPublic]):
    """π has the challenge, a response for each hidden attribute, and one for ρ."""

    signature: Signature
    pi: Knowledge

    @staticmethod
    def layout(ipk: IssuerPublic) -> Layout:
        return {"signature": Nested(Signature, ipk), "pi": Repeated(SCALAR)}


def _signed(ipk: IssuerPublic, signature: Signature) -> bool:
    """Whether (R, s) is the issuer's signature on C. 2 multiplications."""
    P, Q, C, R, s = ipk.P, ipk.Q, signature.C, signature.R, signature.s

    return s * P == H_sig(ipk, Q, Index(ipk.L), R, C) * Q + R


@step("Issue 1", party="Issuer")
def offer(ipk: IssuerPublic, *, rng: Rng) -> Offer:
    """Choose a nonce."""
    return Offer(ipk, rng.bytes("n1", 16))


@step("Issue 2", party="User")
def request(
    ipk: IssuerPublic, m_0: int | None, offer: Offer, *, rng: Rng
) -> tuple[Request, Opening]:
    """Commit to the secret m_0, a fresh one unless it is given. 4 multiplications."""
    G, B = ipk.G, ipk.B

    m_0 = rng.scalar("m_0", q) if m_0 is None else m_0
    rho = rng.scalar("rho", q)
    C0 = m_0 * G[0] + rho * B
    pi = prove(ipk, C0, [G[0], B], [m_0, rho], (b"issue", ipk.Q, offer.n1), rng)
    return Request(ipk, C0, pi), Opening(m_0, rho, C0)


@step("Issue 3", party="Issuer")
def sign(
    ipk: IssuerPublic,
    isk: IssuerSecret,
    attributes: Sequence[int],
    offer: Offer,
    request: Request,
    *,
    rng: Rng,
) -> Answer:
    """The issuer adds m_1 … m_(L-1) itself, which closes F2. Costs L + 3 multiplications."""
    P, Q, G, B = ipk.P, ipk.Q, ipk.G, ipk.B

    abort_unless(
        holds(ipk, request.C0, [G[0], B], request.pi, (b"issue", Q, offer.n1)),
        "request-proof",
        "the proof of C0 is false, or replies to another offer: C0 may hold other attributes",
    )
    C = request.C0 + ipk.group.product(*zip(G[1:], attributes, strict=True))
    k = rng.scalar("k", q)
    R = k * P
    s = (k + H_sig(ipk, Q, Index(ipk.L), R, C) * isk.x) % q
    return Answer(ipk, R, s)


@step("Issue 4", party="User")
def accept(
    ipk: IssuerPublic, attributes: Sequence[int], kept: Opening, answer: Answer
) -> Credential:
    """Compute C as the issuer did, and check the signature on it. L + 1 multiplications."""
    terms = tuple(m_i * G_i for m_i, G_i in zip(attributes, ipk.G[1:], strict=True))
    C = reduce(add, terms, kept.C0)  # C0 + Σ m_i·G_i
    signature = Signature(ipk, C, answer.R, answer.s)
    abort_unless(
        _signed(ipk, signature),
        "issuer-signature",
        "the issuer's signature is false, is on other attributes, or answers another request",
    )
    return Credential(ipk, signature, kept.m_0, kept.rho, terms)


def _statement(
    ipk: IssuerPublic, signature: Signature, disclosed: Mapping[int, int], nonce: bytes
) -> tuple[list[Point], tuple[Any, ...]]:
    """The bases of a showing's proof, and its context."""
    bases = [*(G_i for i, G_i in enumerate(ipk.G) if i not in disclosed), ipk.B]
    D, values = indices(tuple(disclosed)), tuple(disclosed.values())
    return bases, (b"show", ipk.Q, signature.C, signature.R, signature.s, D, values, nonce)


@step("Show", party="User")
def show(
    ipk: IssuerPublic,
    credential: Credential,
    attributes: Sequence[int],
    D: Sequence[int],
    nonce: bytes,
    *,
    rng: Rng,
) -> Showing:
    """Prove that Y = C - Σ_D m_i·G_i is made of the hidden bases. Costs u + 1 multiplications."""
    signature, m = credential.signature, (credential.m_0, *attributes)

    Y = reduce(sub, (credential.terms[i - 1] for i in D), signature.C)
    bases, ctx = _statement(ipk, signature, {i: m[i] for i in D}, nonce)
    w = [*(m_i for i, m_i in enumerate(m) if i not in D), credential.rho]
    pi = prove(ipk, Y, bases, w, ctx, rng)
    return Showing(ipk, signature, pi)


@step("Verify", party="Verifier")
def verify(ipk: IssuerPublic, shown: Showing, disclosed: Mapping[int, int], nonce: bytes) -> None:
    """Check the signature on C, and the proof of Y. Costs L + 4 multiplications."""
    signature = shown.signature
    require(_signed(ipk, signature), "signature", "(R, s) is not this issuer's signature on C")

    Y = signature.C - ipk.group.product(*((ipk.G[i], m_i) for i, m_i in disclosed.items()))
    bases, ctx = _statement(ipk, signature, disclosed, nonce)
    require(
        holds(ipk, Y, bases, shown.pi, ctx),
        "proof-hash",
        "the proof is for another nonce, or a disclosed value is not the one in C, or it is "
        "forged or altered",
    )
