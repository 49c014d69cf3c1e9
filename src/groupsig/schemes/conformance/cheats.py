"""Two classic slips that leave every honest run working: identity points, and stale masks."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from groupsig.algebra import Element
from groupsig.core.checks import without_any_check
from groupsig.core.encoding import Scalar
from groupsig.core.errors import CheckFailed
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import trace
from groupsig.schemes.conformance.alterations import values
from groupsig.schemes.conformance.rules import Inapplicable, Trial, expect, refused

Sign = Callable[[bytes, Rng], Message]
"""From a message or nonce, and draws, to a signature or proof."""


def refuses_identity_key(
    key: Any, sign: Callable[[Any], Any], verify: Callable[[Any], Any]
) -> None:
    """Most certificate equations hold when every point in them is the identity."""
    if (forged := _all_identity(key)) == key:
        raise Inapplicable("a key holds no group element")
    try:
        with without_any_check():
            signature = sign(forged)
    except CheckFailed:  # the signer cannot go on
        return
    with refused("a signature by a key of identity points, which anyone can make up,"):
        verify(signature)


def _all_identity(value: Any) -> Any:
    if isinstance(value, Element):
        return value.group.identity
    if isinstance(value, tuple):
        return tuple(map(_all_identity, value))
    if isinstance(value, Record):
        return replace(value, **{name: _all_identity(v) for name, v in value.fields().items()})
    return value


def masks_are_fresh(trial: Trial, sign: Sign) -> None:
    """A response s = r + c·w hides w only if its mask r is new, and hides nothing else.

    Two signatures from the same draws give each w and r away, as they would to an attacker.
    """
    first, second = (_opened(trial, sign, run) for run in ("one", "two"))
    if not first:
        raise Inapplicable("no field is a response to a challenge")
    for (field, of), (_, r) in first.items():
        constant = second.get((field, of), (None, None))[1] == r
        expect(not constant, f"the mask of {field} is the same in every signature")
    for ((a, of), (w_a, r_a)), ((b, other), (w_b, r_b)) in combinations(first.items(), 2):
        if of == other and w_a != w_b:  # one secret may well be answered for twice
            expect(r_a != r_b, f"{a} and {b} share one mask")
    for (field, _), (_, r) in first.items():
        hidden = {w for w, _ in first.values()}
        expect(r not in hidden, f"the mask of {field} is also a secret that a response hides")


def _opened(trial: Trial, sign: Sign, run: str) -> dict[tuple[str, int], tuple[int, int]]:
    """(w, r) up to their signs, for each field and each hash that may be its challenge."""
    signed, challenges = [], []
    for ending in (b"a", b"b"):
        with trace() as record:
            signed.append(sign(run.encode() + ending, trial.draws(f"masks/{run}")))
        outputs = (hashed.output for s in (record.running[0], *record.steps) for hashed in s.hashes)
        challenges.append([int(output) for output in outputs if isinstance(output, int)])
    q, ours, theirs = _order(signed[0]), values(signed[0]), values(signed[1])

    found = {}
    for (at, (c1, c2)), field in product(enumerate(zip(*challenges, strict=False)), ours):
        s1, s2 = ours[field], theirs.get(field)
        if type(s1) is bool or not isinstance(s1, int) or not isinstance(s2, int):
            continue
        if c1 == c2 or s1 == s2 or s1 in challenges[0]:
            continue
        if (s1 - s2) % (c1 - c2) == 0:
            w = (s1 - s2) // (c1 - c2)
            found[field, at] = abs(w), abs(s1 - c1 * w)
        elif q and (c1 - c2) % q:
            w = (s1 - s2) * pow(c1 - c2, -1, q)
            found[field, at] = min(w % q, -w % q), min((s1 - c1 * w) % q, (c1 * w - s1) % q)
    return found


def _order(signature: Message) -> int | None:
    """The modulus of its reduced responses, if it has any."""
    scalars = (kind.q for kind in signature.own_layout().values() if isinstance(kind, Scalar))
    return next(scalars, None) or getattr(signature.context, "q", None)
