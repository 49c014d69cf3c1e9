"""Joining, in three steps after the issuer's nonce.

Recalled. A failed check raises `ProtocolError`.
"""

from collections.abc import Collection

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.chen_li.keys import GroupKey, MemberKey
from groupsig.schemes.common.identity import DSig, IdentityKey, dsig
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.common.proofs import SPK
from groupsig.schemes.common.sdh import Certificate, certify, check_certificate

KNOWS_F = SPK("join", "f: F = h1^f", context="upk nonce")


class Application(Message[Domain]):
    """F = h1^f, the proof that the member knows f, and its signature on F."""

    F: Point
    c: int
    s_f: int
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**par.fields_of(G1="F", Zq="c s_f"), "signed": Nested(DSig, par)}


class Secret(Record, secret=True):
    """What the member keeps after step 1."""

    f: int


class Registration(Message[Domain], secret=True):
    """The token x identifies all of a member's signatures, past ones too."""

    F: Point
    x: int
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**par.fields_of(G1="F", Zq="x"), "signed": Nested(DSig, par)}


@step("Join 1", party="Member")
def apply(
    gpk: GroupKey, identity: IdentityKey, nonce: bytes, *, rng: Rng
) -> tuple[Application, Secret]:
    """Choose f."""
    f = rng.scalar("f", gpk.q)
    F = gpk.h1**f
    c, s_f = KNOWS_F.prove(gpk, rng, f=f, F=F, upk=identity.upk, nonce=nonce)
    signed = dsig(gpk.par, identity, F, rng=rng)
    return Application(gpk.par, F, c, s_f, signed), Secret(f)


@step("Join 2", party="Issuer")
def issue(
    gpk: GroupKey,
    gamma: int,
    used: Collection[int],
    upk: Point,
    nonce: bytes,
    application: Application,
    *,
    rng: Rng,
) -> Certificate:
    """A = (g1·F)^(1/(γ+x)), for a new x."""
    F = application.F

    abort_unless(not F.is_identity, "F-identity", "F is the identity, so f is 0 and no secret")
    abort_unless(
        KNOWS_F.holds(gpk, (application.c, application.s_f), F=F, upk=upk, nonce=nonce),
        "f-proof",
        "the member has not shown that it knows f, under this identity and nonce",
    )
    abort_unless(
        application.signed.holds(upk, F), "identity-signature", "the member has not signed its F"
    )
    return Certificate(gpk.par, *certify(gpk.g1 * F, gamma, used, rng))


@step("Join 3", party="Member")
def accept(gpk: GroupKey, usk: int, f: int, F: Point, certificate: Certificate) -> MemberKey:
    """Check that e(A, w·g2^x) = e(g1·F, g2)."""
    A, x = certificate.A, certificate.x

    check_certificate(gpk.groups, gpk.g2, gpk.w, A, x, gpk.g1 * F)
    return MemberKey(gpk, A, x, f, usk)
