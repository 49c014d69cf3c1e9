"""Joining, in three steps after the manager's nonce.

Recalled, but for the member's proof, which is ours. A failed check raises `ProtocolError`.
"""

from collections.abc import Sequence

from groupsig.algebra import Residue, inverse, is_prime, random_prime
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Integer, Scalar
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.camenisch_groth.keys import GroupKey, MemberKey
from groupsig.schemes.camenisch_groth.parameters import Parameters
from groupsig.schemes.common.identity import DSig, IdentityKey, dsig
from groupsig.schemes.common.proofs import SPK

_SAME_X = SPK("join", "x, r1: Y = G^x, t = g^x * h^r1", context="upk nonce", masks="k_x k_r")


def same_x(l: Parameters) -> SPK:
    """Nobody but the manager knows the order modulo n, so the responses are integers."""
    return _SAME_X.over_integers(x=l.lQ + l.L, r1=l.ln + l.L)


class Application(Message[GroupKey]):
    """Y = G^x, a commitment t to x, the proof (d, j_x, j_r), and a signature on Y."""

    Y: Residue
    t: Residue
    d: int
    j_x: int
    j_r: int
    signed: DSig

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        l = gpk.params
        return {
            "Y": gpk.context.ZP,
            "t": gpk.context.Zn,
            "d": Integer(l.lc),
            "j_x": Integer(l.lQ + l.L + 1),
            "j_r": Integer(l.ln + l.L + 1),
            "signed": Nested(DSig, gpk.identities),
        }


class Secret(Record, secret=True):
    """What the member keeps after step 1. r1 is its share of r_i."""

    x: int
    r1: int


class Certificate(Message[GroupKey], secret=True):
    """The manager's answer. r2 is its share of r_i."""

    e: int
    s: int
    r2: int
    y: Residue
    w_i: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        l, Zn = gpk.params, gpk.context.Zn
        return {"e": Integer(l.le), "s": Scalar(gpk.Q), "r2": Integer(l.lE + 1), "y": Zn, "w_i": Zn}


class Registration(Message[GroupKey], secret=True):
    """Y opens a member's signatures, e revokes it, and s revokes it fully."""

    Y: Residue
    e: int
    s: int
    signed: DSig

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        numbers: Layout = {"e": Integer(gpk.params.le), "s": Scalar(gpk.Q)}
        return {"Y": gpk.context.ZP, **numbers, "signed": Nested(DSig, gpk.identities)}


@step("Join 1", party="Member")
def apply(
    gpk: GroupKey, identity: IdentityKey, nonce: bytes, *, rng: Rng
) -> tuple[Application, Secret]:
    """Choose x."""
    l, g, h, G = gpk.params, gpk.g, gpk.h, gpk.G

    x, r1 = rng.scalar("x", gpk.Q), rng.bits("r1", l.ln)
    Y = G**x
    t = g**x * h**r1
    d, j_x, j_r = same_x(l).prove(gpk, rng, x=x, r1=r1, Y=Y, t=t, upk=identity.upk, nonce=nonce)
    signed = dsig(gpk.identities, identity, Y, rng=rng)
    return Application(gpk, Y, t, d, j_x, j_r, signed), Secret(x, r1)


@step("Join 2", party="Manager")
def certify(
    gpk: GroupKey,
    N: int,
    register: Sequence[Registration],
    upk: Residue,
    nonce: bytes,
    application: Application,
    *,
    rng: Rng,
) -> Certificate:
    """Sign t with a prime E that no member has had, not even a revoked one."""
    l, a, f, h, w = gpk.params, gpk.a, gpk.f, gpk.h, gpk.w
    Y, t, proof = application.Y, application.t, (application.d, application.j_x, application.j_r)

    abort_unless(
        application.signed.holds(upk, Y), "identity-signature", "the member has not signed its Y"
    )
    abort_unless(gpk.inQ(Y) and not Y.is_identity, "Y-order", "Y does not have order Q")
    abort_unless(all(Y != other.Y for other in register), "Y-registered", "Y is another member's")
    abort_unless(
        same_x(l).holds(gpk, proof, Y=Y, t=t, upk=upk, nonce=nonce),
        "x-proof",
        "the member has not shown that Y and t hold one short x, under this identity and nonce",
    )
    # Last, so that the manager tells squares from other units only for those who can open them.
    abort_unless((t**N).is_identity, "t-square", "t is not a quadratic residue")

    low, issued = 1 << l.lE, {other.e for other in register}
    E = random_prime(
        rng,
        "E",
        low,
        low + 2**l.le,
        accept=lambda E: E - low not in issued,
        backend=a.group.backend,
    )
    s, r2 = rng.scalar("s", gpk.Q), rng.between("r2", 0, E)
    root = inverse(E, N)
    y = (a * f**s * t * h**r2) ** root
    w_i = w**root
    return Certificate(gpk, E - low, s, r2, y, w_i)


@step("Join 3", party="Member")
def accept(gpk: GroupKey, usk: int, secret: Secret, certificate: Certificate) -> MemberKey:
    """Check the certificate."""
    l, a, f, g, h, w = gpk.params, gpk.a, gpk.f, gpk.g, gpk.h, gpk.w
    x, e, s, r2 = secret.x, certificate.e, certificate.s, certificate.r2
    y, w_i, E = certificate.y, certificate.w_i, 2**l.lE + e

    abort_unless(
        0 <= e < 2**l.le and 0 < s < gpk.Q and 0 <= r2 < E,
        "certificate-range",
        "e, s or the manager's share of r_i is out of range",
    )
    abort_unless(is_prime(E, backend=a.group.backend), "E-prime", "E is not prime")
    r_i = secret.r1 + r2
    abort_unless(y**E == a * f**s * g**x * h**r_i, "certificate", "y^E differs from a·f^s·g^x·h^ri")
    abort_unless(w_i**E == w, "witness", "w_i^E differs from w")
    return MemberKey(gpk, x, s, e, r_i, y, w_i, usk)
