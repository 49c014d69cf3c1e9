"""Joining, in four steps. The secret ξ = τ + κ has a share from each side.

Recalled. A failed check raises `ProtocolError`.

Departure, for fewer moves: the member checks its credential by pairings, where the paper has the
manager prove it. And the member's proof is not interactive, so joins must run one at a time.
"""

from collections.abc import Collection

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.identity import DSig, IdentityKey, dsig
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.common.proofs import SPK
from groupsig.schemes.get_shorty.keys import GroupKey, ManagerKey, MemberKey

H_commit = Hash("commit", "kappa")
KNOWS_TAU = SPK("join", "tau: S = g1^tau, Q = X^tau", context="t")


class Commitment(Message[Domain]):
    """The hash of κ, which fixes the manager's share before it sees the member's."""

    t: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"t": par.Zq}


class Share(Record, secret=True):
    """What a party keeps: the manager κ, and the member τ."""

    value: int


class Application(Message[Domain], secret=True):
    """S = g1^τ, Q = X^τ, the proof of that, and a signature on k = e(g1, Q)."""

    S: Point
    Q: Point
    c: int
    s_tau: int
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**par.fields_of(G1="S", G2="Q", Zq="c s_tau"), "signed": Nested(DSig, par)}


class Credential(Message[Domain], secret=True):
    """The manager's answer."""

    C1: Point
    C2: Point
    C3: Point
    kappa: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(G1="C1 C2 C3", Zq="kappa")


class Registration(Message[Domain], secret=True):
    """W = X^ξ identifies all of a member's signatures. So do Q and κ together."""

    W: Point
    Q: Point
    kappa: int
    signed: DSig

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**par.fields_of(G2="W Q", Zq="kappa"), "signed": Nested(DSig, par)}


@step("Join 1", party="Manager")
def commit(gpk: GroupKey, *, rng: Rng) -> tuple[Commitment, Share]:
    """Choose κ."""
    kappa = rng.scalar("kappa", gpk.q)
    t = H_commit(gpk, kappa)
    return Commitment(gpk.par, t), Share(kappa)


@step("Join 2", party="Member")
def apply(gpk: GroupKey, identity: IdentityKey, t: int, *, rng: Rng) -> tuple[Application, Share]:
    """Choose τ."""
    e, g1, X = gpk.groups.pair, gpk.g1, gpk.X

    tau = rng.scalar("tau", gpk.q)
    S = g1**tau
    Q = X**tau
    c, s_tau = KNOWS_TAU.prove(gpk, rng, tau=tau, S=S, Q=Q, t=t)
    k = e(g1, Q)
    signed = dsig(gpk.par, identity, k, rng=rng)
    return Application(gpk.par, S, Q, c, s_tau, signed), Share(tau)


@step("Join 3", party="Manager")
def issue(
    gpk: GroupKey,
    isk: ManagerKey,
    registered: Collection[Point],
    upk: Point,
    kappa: int,
    application: Application,
    *,
    rng: Rng,
) -> tuple[Credential, Registration]:
    """Sign ξ without learning it."""
    e, g1, X, alpha, beta = gpk.groups.pair, gpk.g1, gpk.X, isk.alpha, isk.beta
    S, Q, signed = application.S, application.Q, application.signed

    abort_unless(
        KNOWS_TAU.holds(gpk, (application.c, application.s_tau), S=S, Q=Q, t=H_commit(gpk, kappa)),
        "tau-proof",
        "the member has not shown that S and Q have one exponent, and that it knows it",
    )
    k = e(g1, Q)
    abort_unless(signed.holds(upk, k), "identity-signature", "the member has not signed k")
    W = Q * X**kappa
    abort_unless(W not in registered, "W-registered", "another member has this ξ")

    rho = rng.scalar("rho", gpk.q)
    C1 = g1**rho
    C2 = C1**beta
    C3 = C1**alpha * (S * g1**kappa) ** (rho * alpha * beta)
    return Credential(gpk.par, C1, C2, C3, kappa), Registration(gpk.par, W, Q, kappa, signed)


@step("Join 4", party="Member")
def accept(gpk: GroupKey, usk: int, t: int, tau: int, credential: Credential) -> MemberKey:
    """Check the manager's share, and the credential."""
    e, g2, X, Y = gpk.groups.pair_product, gpk.g2, gpk.X, gpk.Y
    C1, C2, C3, kappa = credential.C1, credential.C2, credential.C3, credential.kappa

    abort_unless(t == H_commit(gpk, kappa), "kappa-commitment", "the manager has changed its κ")
    xi = (tau + kappa) % gpk.q
    abort_unless(not C1.is_identity, "C1-identity", "C1 is the identity")
    abort_unless(e((C1, Y), (-C2, g2)).is_identity, "C2-pairing", "e(C1, Y) differs from e(C2, g2)")
    abort_unless(
        e((C1 * C2**xi, X), (-C3, g2)).is_identity,
        "C3-pairing",
        "e(C3, g2) differs from e(C1·C2^ξ, X), so the credential is not on this ξ",
    )
    return MemberKey(gpk, C1, C2, C3, xi, usk)
