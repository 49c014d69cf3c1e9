"""The tasks that verify against a revocation list, for schemes whose verifier holds one."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from groupsig.bench.signatures import Workload
from groupsig.bench.tasks import Task
from groupsig.core.errors import Revoked
from groupsig.schemes import Member
from groupsig.schemes.common.envelope import Envelope

LISTS = frozenset({"revoke-member", "revoke-key"})
"""The capabilities by which a verifier bars a member altogether, with no work for the signers."""

_MESSAGE = b"a message for a revocation list."


def operation(length: int) -> str:
    return f"verify ({length} revoked)"


def length_in(operation: str) -> int | None:
    """The list's length, if this is the name of such an operation."""
    found = re.fullmatch(r"\s*verify\W+(\d{1,9}) revoked\W*", operation, re.IGNORECASE)
    return int(found[1]) if found else None


def tasks(workload: Workload, like: Task[Any, Any], lengths: Iterable[int]) -> list[Task[Any, Any]]:
    """A task for each length, in the series of `like`. None if the verifier holds no list.

    A list repeats one other member's entry. The verifier decodes and tests each entry anew, so
    that costs what as many members would, and spares their joins.
    """
    lengths = list(lengths)
    if not lengths or LISTS.isdisjoint(workload.scheme.capabilities):
        return []
    (manager, member), rng = workload.helper, workload.rng
    other = bytes(_entry(workload, manager.join(workload.helper.new_name(), rng=rng)))
    signature = bytes(member.sign(_MESSAGE, basename=workload.basename, rng=rng))

    def verify(revoked: list[bytes]) -> None:
        key = workload.manager.public_key
        key.verify(_MESSAGE, signature, basename=workload.basename, revoked=revoked, rng=rng)

    @cache
    def heeds_the_list() -> bool:
        try:
            verify([other, bytes(_entry(workload, member))])
        except Revoked:
            return True
        return False

    return [
        replace(
            like,
            operation=operation(length),
            prepare=partial(list, [other] * length),
            call=verify,
            check=lambda revoked, result: heeds_the_list(),
            describe=None,
        )
        for length in lengths
    ]


def _entry(workload: Workload, member: Member) -> Envelope:
    manager = workload.helper.manager
    if "revoke-member" in workload.scheme.capabilities:
        return manager.revoked_member(member.name)
    return manager.public_key.revoked_key(member)
