"""Cooperative signing, as recalled from Canard, Coisel, de Meulenaer and Pereira (ICISC 2010).

A weak device keeps y alone, and a host keeps (A, x). The result is an ordinary signature. The host
knows who signs and chooses the message, but gets only one signature for each of the device's
answers.
"""

from groupsig.algebra import Point
from groupsig.core.hashing import Challenge
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.pairing import Domain
from groupsig.schemes.xsgs import sign
from groupsig.schemes.xsgs.keys import GroupKey
from groupsig.schemes.xsgs.sign import Signature


class Coupon(Record, secret=True):
    """What the device stores for one signature. Two answers from one coupon give y away."""

    r_z: int
    J: Point


class Commitment(Message[Domain]):
    """The coupon's public half."""

    J: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"J": par.G1}


class Question(Message[Domain]):
    """The challenge, and the host's share xα of z."""

    c: int
    x_alpha: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(Zq="c x_alpha")


class Unfinished(Record, secret=True):
    """A signature without its s_z."""

    T1: Point
    T2: Point
    T3: Point
    T4: Point
    c: int
    s_alpha: int
    s_beta: int
    s_x: int


class Reply(Message[Domain]):
    """The last response."""

    s_z: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"s_z": par.Zq}


@step("Make coupon", party="Device")
def make_coupon(gpk: GroupKey, *, rng: Rng) -> Coupon:
    """Offline: one power in G1. A revocation changes H, and so voids the coupon."""
    r_z = rng.scalar("r_z", gpk.q)
    J = gpk.H**r_z
    return Coupon(r_z, J)


@step("Send coupon", party="Device")
def send_coupon(gpk: GroupKey, coupon: Coupon) -> Commitment:
    """No arithmetic."""
    return Commitment(gpk.par, coupon.J)


@step("Ask", party="Host")
def ask(
    gpk: GroupKey, A: Point, x: int, commitment: Commitment, m: bytes, *, rng: Rng
) -> tuple[Question, Unfinished]:
    """9 powers in G1, 1 in GT, and a pairing."""
    e, J = gpk.groups.pair, commitment.J
    B = sign.blind(gpk, A, rng)

    R2 = e(B.T2**B.r_x / J, gpk.g2) * gpk.e_H_W**-B.r_alpha
    c, s_alpha, s_beta, s_x = sign.answer(gpk, x, B, R2, m)
    unfinished = Unfinished(B.T1, B.T2, B.T3, B.T4, c, s_alpha, s_beta, s_x)
    return Question(gpk.par, c, x * B.alpha % gpk.q), unfinished


@step("Reply", party="Device")
def reply(gpk: GroupKey, y: int, coupon: Coupon, question: Question) -> Reply:
    """Online: one product modulo q. The coupon was taken out of its token beforehand."""
    c = Challenge(question.c)

    s_z = (coupon.r_z + c * (question.x_alpha + y)) % gpk.q
    return Reply(gpk.par, s_z)


@step("Finish", party="Host")
def finish(gpk: GroupKey, unfinished: Unfinished, replied: Reply) -> Signature:
    """No arithmetic."""
    return Signature(gpk.par, **unfinished.fields(), s_z=replied.s_z)
