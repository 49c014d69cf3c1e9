"""Revoke: w is replaced by its E-th root, for the leaver's E. Past signatures stay anonymous.

FullRevoke, for a stolen key, needs no step: the member's s goes on the verifiers' list, and
exposes its past signatures too. Both are recalled. A false update raises `ProtocolError`.
"""

from dataclasses import replace

from groupsig.algebra import Residue, inverse
from groupsig.core.checks import abort_unless, require
from groupsig.core.encoding import Integer
from groupsig.core.errors import Revoked
from groupsig.core.messages import Layout, Message
from groupsig.core.tracing import step
from groupsig.schemes.camenisch_groth.keys import GroupKey, MemberKey
from groupsig.schemes.common.rsa import bezout


class Update(Message[GroupKey]):
    """The leaver's prime, and that root of the old w."""

    E_i: int
    w_new: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"E_i": Integer(gpk.params.lE + 1), "w_new": gpk.context.Zn}


@step("Revoke", party="Manager")
def revoke(gpk: GroupKey, N: int, e_i: int) -> Update:
    """Revoke member i."""
    E_i = 2**gpk.params.lE + e_i
    w_new = gpk.w ** inverse(E_i, N)
    return Update(gpk, E_i, w_new)


def next_key(gpk: GroupKey, update: Update) -> GroupKey:
    """The next epoch's public key, unchecked."""
    return replace(gpk, epoch=gpk.epoch + 1, w=update.w_new)


@step("Update key", party="Verifier")
def update_key(gpk: GroupKey, update: Update) -> GroupKey:
    """Check that the update follows from this key. One power."""
    _check_range(gpk, update.E_i)
    abort_unless(
        update.w_new**update.E_i == gpk.w, "update-root", "the new w is no root of the old"
    )
    return next_key(gpk, update)


@step("Update credential", party="Member")
def update_member(gpk: GroupKey, key: MemberKey, update: Update) -> tuple[GroupKey, MemberKey]:
    """Member j derives a root of the new w, and checks it: 3 powers. Member i gets `Revoked`."""
    E_i, E_j, w_new = update.E_i, key.E, update.w_new

    _check_range(gpk, E_i)
    require(E_i != E_j, "revoked-member", "this member is revoked", Revoked)
    alpha, beta = bezout(E_i, E_j)  # α·E_i + β·E_j = 1
    w_j = w_new**beta * key.w_i**alpha
    abort_unless(w_j**E_j == w_new, "update-root", "the new w is no root of the old")
    return next_key(gpk, update), replace(key, w_i=w_j)


def _check_range(gpk: GroupKey, E: int) -> None:
    l = gpk.params
    abort_unless(0 <= E - 2**l.lE < 2**l.le, "update-range", "the update names no member's prime")
