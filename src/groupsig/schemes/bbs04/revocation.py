"""Revocation by credential update, as recalled from the paper's section on it.

The record is the leaver's key, so anybody can then sign for the old epoch. A verifier must accept
only the current one. A false update raises `ProtocolError`.
"""

from dataclasses import replace

from groupsig.algebra import Point, inverse
from groupsig.core.checks import abort_unless, require
from groupsig.core.errors import Revoked
from groupsig.core.messages import Layout, Message
from groupsig.core.tracing import step
from groupsig.schemes.bbs04.keys import GroupKey, MemberKey
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.common.sdh import Registration, certifies


class Update(Message[Domain]):
    """The leaver's x* and A*, and B* = g2^(1/(γ+x*))."""

    # Departure: the paper sends only B*, and has A* = ψ(B*). A type-3 pairing has no ψ.
    A_star: Point
    B_star: Point
    x_star: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(G1="A_star", G2="B_star", Zq="x_star")


@step("Revoke", party="Issuer")
def revoke(gpk: GroupKey, gamma: int, leaving: Registration) -> Update:
    """Publish the leaver's key."""
    A_star, x_star = leaving.As[-1], leaving.x

    B_star = gpk.g2 ** inverse(gamma + x_star, gpk.q)
    return Update(gpk.par, A_star, B_star, x_star)


@step("Update register", party="Issuer")
def update_register(
    gpk: GroupKey, remaining: list[Registration], update: Update
) -> tuple[GroupKey, list[Registration]]:
    """The next key, and each remaining member's next A."""
    return _next_key(gpk, update), [
        replace(member, As=(*member.As, _next_A(member.As[-1], member.x, update)))
        for member in remaining
    ]


def _update_key(gpk: GroupKey, update: Update) -> GroupKey:
    """Check that the record is a key of this epoch, and derive the next epoch's public key."""
    e, g1, g2, w = gpk.groups.pair_product, gpk.g1, gpk.g2, gpk.w
    A_star, B_star, x_star = update.A_star, update.B_star, update.x_star

    abort_unless(
        e((A_star, g2), (-g1, B_star)).is_identity,
        "update-halves",
        "e(A*, g2) differs from e(g1, B*), so the two halves of the record do not match",
    )
    abort_unless(
        certifies(gpk.groups, g2, w, A_star, x_star, g1),
        "update-certificate",
        "(A*, x*) is no member's key in this epoch",
    )
    return _next_key(gpk, update)


update_key = step("Update key", party="Verifier")(_update_key)


@step("Update credential", party="Member")
def update_member(gpk: GroupKey, key: MemberKey, update: Update) -> tuple[GroupKey, MemberKey]:
    """Raises `Revoked` for the leaver, who would have to divide by zero."""
    gpk = _update_key(gpk, update)
    require(key.x != update.x_star, "revoked-member", "this member is revoked", Revoked)
    return gpk, MemberKey(gpk, _next_A(key.A, key.x, update), key.x)


def _next_key(gpk: GroupKey, update: Update) -> GroupKey:
    """g1' = A*, g2' = B*, and w' = g2'^γ without γ."""
    g1, g2 = update.A_star, update.B_star
    w = gpk.g2 * update.B_star**-update.x_star
    return replace(gpk, epoch=gpk.epoch + 1, g1=g1.fixed(), g2=g2.fixed(), w=w.fixed())


def _next_A(A: Point, x: int, update: Update) -> Point:
    """A' = (A*/A)^(1/(x - x*)), which is g1'^(1/(γ+x))."""
    q = A.group.q
    return (update.A_star / A) ** inverse((x - update.x_star) % q, q)
