"""Canard et al.: a second vote."""

from dataclasses import replace

from groupsig.core.randomness import Rng
from groupsig.schemes.attacks.target import aimed_at
from groupsig.schemes.canard.sign import Signature, blind, respond, tag
from groupsig.schemes.common.arguments import source
from groupsig.schemes.common.member import Member


def negated_vote(
    member: Member, msg: bytes, *, basename: bytes, rng: Rng | None = None
) -> Signature:
    """A valid signature with n - T4 for T4. The verifier sees only T4^c, so an even c will do."""
    aimed_at(member.public_key, "canard")
    gpk, key, rng = member.public_key.gpk, member.key, source(rng)
    while True:
        blinded = blind(gpk, key, rng=rng)
        tagged = tag(gpk, key, blinded, basename, rng=rng)
        negated = replace(tagged, T4=gpk.Zn.element(gpk.n - int(tagged.T4)))
        signature = respond(gpk, key, blinded, negated, msg)
        if signature.c % 2 == 0:
            return signature
