"""Revocation by credential update: the whole key is raised to t = 1/(γ+x*).

The record gives everybody a key for the old epoch, (A, x, y) = (g1', x*, 0), which opens to nobody.
A verifier must accept only the current epoch. A false update raises `ProtocolError`.
"""

from collections.abc import Sequence
from dataclasses import replace

from groupsig.algebra import Point, inverse
from groupsig.core.checks import abort_unless, require
from groupsig.core.errors import Revoked
from groupsig.core.messages import Layout, Message
from groupsig.core.tracing import step
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.common.sdh import certifies
from groupsig.schemes.xsgs.join import Registration
from groupsig.schemes.xsgs.keys import GroupKey


class Update(Message[Domain]):
    """The next epoch's points but W, and the leaver's x*."""

    g1: Point
    K: Point
    H: Point
    G: Point
    g2: Point
    x_star: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**par.bases_of(G1="g1 K H G", G2="g2"), "x_star": par.Zq}


@step("Revoke", party="Issuer")
def revoke(
    gpk: GroupKey, gamma: int, x_star: int, remaining: Sequence[Registration]
) -> tuple[GroupKey, list[Registration], Update]:
    """The next key, each remaining member's next A, and the record to publish."""
    t = inverse(gamma + x_star, gpk.q)

    g1, K, H, G, g2 = ((U**t).fixed() for U in (gpk.g1, gpk.K, gpk.H, gpk.G, gpk.g2))
    update = Update(gpk.par, g1, K, H, G, g2, x_star)
    renewed = [replace(member, As=(*member.As, member.As[-1] ** t)) for member in remaining]
    return _next_key(gpk, update), renewed, update


def _update_key(gpk: GroupKey, new: Update) -> GroupKey:
    """Check that every point was raised to t, and derive the next epoch's public key."""
    g2, W = gpk.g2, gpk.W

    abort_unless(
        gpk.groups.pair_product((new.g1, g2), (-gpk.g1, new.g2)).is_identity,
        "update-halves",
        "e(g1', g2) differs from e(g1, g2'), so the two were not raised to one power",
    )
    for name in ("g1", "K", "H", "G"):
        abort_unless(
            certifies(gpk.groups, g2, W, getattr(new, name), new.x_star, getattr(gpk, name)),
            f"update-{name}",
            f"the new {name} is not the old one raised to 1/(γ+x*)",
        )
    return _next_key(gpk, new)


def _next_key(gpk: GroupKey, new: Update) -> GroupKey:
    W = gpk.g2 * new.g2**-new.x_star
    return GroupKey(gpk.par, gpk.epoch + 1, new.g1, new.K, new.H, new.G, new.g2, W.fixed())


def _commit(gpk: GroupKey, y: int) -> Point:
    """C under the new key. This is all of an update that needs y."""
    return gpk.H**y


def _update_credential(gpk: GroupKey, A: Point, x: int, C: Point, x_star: int) -> Point:
    """A under the new key. Raises `Revoked` for the leaver, who would have to divide by zero."""
    require(x != x_star, "revoked-member", "this member is revoked", Revoked)
    return (gpk.g1 * C / A) ** inverse((x - x_star) % gpk.q, gpk.q)


update_key = step("Update key", party="Verifier")(_update_key)


@step("Update credential", party="Member")
def update_member(
    gpk: GroupKey, A: Point, x: int, y: int, update: Update
) -> tuple[GroupKey, Point]:
    """The next key and A."""
    gpk = _update_key(gpk, update)
    return gpk, _update_credential(gpk, A, x, _commit(gpk, y), update.x_star)


# The same three parts, where a device holds y and a host the rest.
host_update_key = step("Update key", party="Host")(_update_key)
device_commit = step("Renew C", party="Device")(_commit)
host_update_credential = step("Update credential", party="Host")(_update_credential)
