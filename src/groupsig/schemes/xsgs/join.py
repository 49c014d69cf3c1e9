"""Joining, in five steps after the issuer's nonce.

The order is libXSGS's, and the proof in step 2 is ours. A failed check raises `ProtocolError`.

Departure: the paper also encrypts y under Paillier, so that concurrent joins can be proven secure.
That is left out, so joins must run one at a time.
"""

from collections.abc import Collection

from groupsig.algebra import GTElement, Point
from groupsig.core.checks import abort_unless
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common import sdh
from groupsig.schemes.common.identity import DSig, IdentityKey, dsig
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.common.proofs import SPK
from groupsig.schemes.xsgs.keys import GroupKey, MemberKey

KNOWS_Y = SPK("join-y", "y: C = H^y", context="upk nonce")
KNOWS_X = SPK("join-x", "x: B = D^x")


class Application(Message[Domain]):
    """C = H^y, and the proof that the member knows y."""

    C: Point
    c: int
    s_y: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(G1="C", Zq="c s_y")


class Offer(Message[Domain], secret=True):
    """A, and a proof that the issuer knows an x which makes it a certificate."""

    A: Point
    c: int
    s_x: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(G1="A", Zq="c s_x")


class Kept(Record, secret=True):
    """What a party keeps to itself: the member y, and for now the issuer x."""

    value: int


class Release(Message[Domain], secret=True):
    """The rest of the certificate."""

    x: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"x": par.Zq}


class Registration(sdh.Registration):
    """Also the g2 of the member's first epoch, and its signature on that g2 and its first A."""

    g2: Point
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**sdh.Registration.layout(par), "g2": par.G2, "signed": Nested(DSig, par)}


@step("Join 1", party="Member")
def apply(gpk: GroupKey, upk: Point, nonce: bytes, *, rng: Rng) -> tuple[Application, Kept]:
    """Choose y."""
    y = rng.scalar("y", gpk.q)
    C = gpk.H**y
    proof = KNOWS_Y.prove(gpk, rng, y=y, C=C, upk=upk, nonce=nonce)
    return Application(gpk.par, C, *proof), Kept(y)


@step("Join 2", party="Issuer")
def offer(
    gpk: GroupKey,
    gamma: int,
    used: Collection[int],
    upk: Point,
    nonce: bytes,
    application: Application,
    *,
    rng: Rng,
) -> tuple[Offer, Kept]:
    """Certify C, but keep x back."""
    C = application.C

    abort_unless(not C.is_identity, "C-identity", "C is the identity, so y is 0 and no secret")
    abort_unless(
        KNOWS_Y.holds(gpk, (application.c, application.s_y), C=C, upk=upk, nonce=nonce),
        "y-proof",
        "the member has not shown that it knows y, under this identity and nonce",
    )
    A, x = sdh.certify(gpk.g1 * C, gamma, used, rng)
    B, D = _statement(gpk, C, A)
    return Offer(gpk.par, A, *KNOWS_X.prove(gpk, rng, x=x, B=B, D=D)), Kept(x)


@step("Join 3", party="Member")
def own(gpk: GroupKey, identity: IdentityKey, C: Point, offered: Offer, *, rng: Rng) -> DSig:
    """Sign A, once it is sure to be a certificate on this y."""
    B, D = _statement(gpk, C, offered.A)
    abort_unless(
        KNOWS_X.holds(gpk, (offered.c, offered.s_x), B=B, D=D),
        "x-proof",
        "the issuer has not shown that A is a certificate on C",
    )
    # Departure: g2 is signed too, so that a judge can follow A through later epochs.
    return dsig(gpk.par, identity, gpk.g2, offered.A, rng=rng)


@step("Join 4", party="Issuer")
def release(gpk: GroupKey, upk: Point, A: Point, x: int, signed: DSig) -> Release:
    """Only now send x. A member who had it sooner could sign, yet never be convicted."""
    abort_unless(
        signed.holds(upk, gpk.g2, A), "identity-signature", "the member has not signed its A"
    )
    return Release(gpk.par, x)


@step("Join 5", party="Member")
def accept(gpk: GroupKey, usk: int, y: int, A: Point, released: Release) -> MemberKey:
    """Check that e(A, W·g2^x) = e(g1·H^y, g2)."""
    sdh.check_certificate(gpk.groups, gpk.g2, gpk.W, A, released.x, gpk.g1 * gpk.H**y)
    return MemberKey(gpk, A, released.x, y, usk)


def _statement(gpk: GroupKey, C: Point, A: Point) -> tuple[GTElement, GTElement]:
    """B = D^x exactly if A^(γ+x) = g1·C."""
    B = gpk.groups.pair_product((gpk.g1 * C, gpk.g2), (-A, gpk.W))
    D = gpk.groups.pair(A, gpk.g2)
    return B, D
