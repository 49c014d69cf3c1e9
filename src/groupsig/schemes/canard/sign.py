"""Signing, in three stages. Partial precomputation is stage 1, and full is stages 1 and 2.

A signature proves knowledge of (A, e, x) with A^e = a0·a^x, and that T4 = f^x for the same x.
Reconstructed from the Java framework of Potzmader et al., whose section 3.3 has the stages.
"""

from groupsig.algebra import Residue
from groupsig.core.encoding import Bytes, Integer
from groupsig.core.messages import Layout, Maybe, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.canard.hashes import HL, H_sign
from groupsig.schemes.canard.keys import GroupKey, MemberKey

FRESH_BASENAME_SIZE = 32


class Signature(Message[GroupKey]):
    """The responses keep the draft standard's numbering, which has no s6, s7 or s8."""

    c: int
    s1: int
    s2: int
    s3: int
    s4: int
    s5: int
    s9: int
    s10: int
    T1: Residue
    T2: Residue
    T3: Residue
    T4: Residue
    fresh_bsn: bytes | None = None
    """The signer's own basename, if it was given none."""

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P = gpk.params
        return {
            "c": Integer(P.k),
            "s1": P.response(P.le + P.k),
            "s2": P.response(P.lx + P.k),
            **dict.fromkeys(("s3", "s4", "s5"), P.response(2 * P.lp + P.k)),
            **dict.fromkeys(("s9", "s10"), P.response(2 * P.lp + P.le + P.k)),
            **dict.fromkeys(("T1", "T2", "T3", "T4"), gpk.Zn),
            "fresh_bsn": Maybe(Bytes(FRESH_BASENAME_SIZE)),
        }


class Blinded(Record, secret=True):
    """The result of stage 1. Two signatures from one of these give x away."""

    w1: int
    w2: int
    w3: int
    r1: int
    r2: int
    r3: int
    r4: int
    r5: int
    r9: int
    r10: int
    T1: Residue
    T2: Residue
    T3: Residue
    d1: Residue
    d2: Residue
    d3: Residue
    d4: Residue


class Tagged(Record, secret=True):
    """The result of stage 2."""

    bsn: bytes
    fresh_bsn: bytes | None
    f: Residue
    T4: Residue
    d5: Residue


@step("Sign stage 1", party="Member")
def blind(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Blinded:
    """Hide the certificate. This needs neither basename nor message: 15 powers, 2 inversions."""
    P, a, g, h, b = gpk.params, gpk.a, gpk.g, gpk.h, gpk.b
    A, e = key.A, key.e

    w1, w2, w3 = (rng.bits(w, 2 * P.lp) for w in ("w1", "w2", "w3"))
    r1 = rng.bits("r1", P.E(P.le + P.k))
    r2 = rng.bits("r2", P.E(P.lx + P.k))
    r3, r4, r5 = (rng.bits(r, P.E(2 * P.lp + P.k)) for r in ("r3", "r4", "r5"))
    r9, r10 = (rng.bits(r, P.E(2 * P.lp + P.le + P.k)) for r in ("r9", "r10"))

    T1 = A * b**w1
    T2 = g**w1 * h**w2
    T3 = g**e * h**w3
    d1 = T1**r1 / (a**r2 * b**r9)
    d2 = T2**r1 / (g**r9 * h**r10)
    d3 = g**r3 * h**r4
    d4 = g**r1 * h**r5
    return Blinded(w1, w2, w3, r1, r2, r3, r4, r5, r9, r10, T1, T2, T3, d1, d2, d3, d4)


@step("Sign stage 2", party="Member")
def tag(gpk: GroupKey, key: MemberKey, B: Blinded, bsn: bytes | None, *, rng: Rng) -> Tagged:
    """Make T4, which links signatures under one basename: a hash, a squaring and 2 powers."""
    # Departure: Potzmader et al. turn linking off with a constant basename. That does the opposite,
    # and gives a member one T4 for ever. We draw a fresh basename and send it along.
    fresh_bsn = None
    if bsn is None:
        bsn = fresh_bsn = rng.bytes("bsn", FRESH_BASENAME_SIZE)

    f = HL(gpk, bsn).squared()
    T4 = f**key.x
    d5 = f**B.r2
    return Tagged(bsn, fresh_bsn, f, T4, d5)


@step("Sign stage 3", party="Member")
def respond(gpk: GroupKey, key: MemberKey, B: Blinded, tagged: Tagged, m: bytes) -> Signature:
    """Hash the message, and answer over the integers: no group operation."""
    P, a, a0, g, h = gpk.params, gpk.a, gpk.a0, gpk.g, gpk.h
    e, x = key.e, key.x
    T1, T2, T3, T4 = B.T1, B.T2, B.T3, tagged.T4
    d1, d2, d3, d4, d5 = B.d1, B.d2, B.d3, B.d4, tagged.d5

    c = H_sign(gpk, a, a0, g, h, T1, T2, T3, T4, d1, d2, d3, d4, d5, m, tagged.bsn)
    s1 = B.r1 - c * (e - 2**P.lE)
    s2 = B.r2 - c * (x - 2**P.lX)
    s3 = B.r3 - c * B.w1
    s4 = B.r4 - c * B.w2
    s5 = B.r5 - c * B.w3
    s9 = B.r9 - c * e * B.w1
    s10 = B.r10 - c * e * B.w2
    return Signature(gpk, c, s1, s2, s3, s4, s5, s9, s10, T1, T2, T3, T4, tagged.fresh_bsn)
