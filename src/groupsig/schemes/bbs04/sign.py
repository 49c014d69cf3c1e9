"""Signing: encrypt A for the opener, and prove that (A, x) is a certificate.

All group operations are offline. That part comes as in the paper, and with each of the three
optimisations of Canard, Desmoulins, Devigne and Traoré, which are derived from Ometov et al.'s
summary. From the same draws, all four give the same signature.
"""

from groupsig.algebra import GTElement, Point
from groupsig.core.encoding import Bytes
from groupsig.core.errors import DecodeError, ProtocolError
from groupsig.core.hashing import Hash
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.bbs04.keys import GroupKey, MemberKey
from groupsig.schemes.common.pairing import Domain

# Departure: the public key is hashed too, so that a signature belongs to one group and epoch.
H_sign = Hash("sign", "m T1 T2 T3 R1 R2 R3 R4 R5")


class Signature(Message[Domain]):
    """Only the variant `batchable` sends R3."""

    T1: Point
    T2: Point
    T3: Point
    c: int
    s_alpha: int
    s_beta: int
    s_x: int
    s_delta1: int
    s_delta2: int
    R3: GTElement | None = None

    @staticmethod
    def layout(par: Domain) -> Layout:
        return par.fields_of(
            G1="T1 T2 T3",
            Zq="c s_alpha s_beta s_x s_delta1 s_delta2",
            GT="R3" if par.variant == "batchable" else "",
        )


class Blinded(Record, secret=True):
    """What all four ways compute alike. Two signatures from one of these give the key away."""

    alpha: int
    beta: int
    r_alpha: int
    r_beta: int
    r_x: int
    r_delta1: int
    r_delta2: int
    T1: Point
    T2: Point
    T3: Point
    R1: Point
    R2: Point


class Commitments(Record, secret=True):
    """What each computes in its own way."""

    R3: GTElement
    R4: Point
    R5: Point


Offline = tuple[Blinded, Commitments]


def _blind(gpk: GroupKey, A: Point, rng: Rng) -> Blinded:
    """The linear encryption (T1, T2, T3) of A, and the commitments to α and β."""
    h, u, v, q = gpk.h, gpk.u, gpk.v, gpk.q

    alpha, beta = rng.scalar("alpha", q), rng.scalar("beta", q)
    r_alpha, r_beta, r_x, r_delta1, r_delta2 = (
        rng.scalar(f"r_{secret}", q) for secret in ("alpha", "beta", "x", "delta1", "delta2")
    )
    T1 = u**alpha
    T2 = v**beta
    T3 = A * h ** (alpha + beta)
    R1 = u**r_alpha
    R2 = v**r_beta
    return Blinded(alpha, beta, r_alpha, r_beta, r_x, r_delta1, r_delta2, T1, T2, T3, R1, R2)


def _commit(gpk: GroupKey, B: Blinded, e_T3_g2: GTElement) -> Commitments:
    """The other three commitments, given e(T3, g2)."""
    u, v, e_h_w, e_h_g2 = gpk.u, gpk.v, gpk.e_h_w, gpk.e_h_g2

    R3 = e_T3_g2**B.r_x * e_h_w ** (-B.r_alpha - B.r_beta) * e_h_g2 ** (-B.r_delta1 - B.r_delta2)
    R4 = B.T1**B.r_x * u**-B.r_delta1
    R5 = B.T2**B.r_x * v**-B.r_delta2
    return Commitments(R3, R4, R5)


@step("Sign offline", party="Member")
def standard(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Offline:
    """As in the paper: 9 powers in G1, 3 in GT, and a pairing."""
    B = _blind(gpk, key.A, rng)
    return B, _commit(gpk, B, gpk.groups.pair(B.T3, gpk.g2))


@step("Sign offline", party="Member")
def shamir(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Offline:
    """Optimisation 1: each product of powers in one pass. 7 passes in G1, 1 in GT, a pairing."""
    G1, GT, e, u, v = gpk.groups.G1, gpk.groups.GT, gpk.groups.pair, gpk.u, gpk.v
    B = _blind(gpk, key.A, rng)

    R3 = GT.product(
        (e(B.T3, gpk.g2), B.r_x),
        (gpk.e_h_w, -B.r_alpha - B.r_beta),
        (gpk.e_h_g2, -B.r_delta1 - B.r_delta2),
    )
    R4 = G1.product((B.T1, B.r_x), (u, -B.r_delta1))
    R5 = G1.product((B.T2, B.r_x), (v, -B.r_delta2))
    return B, Commitments(R3, R4, R5)


@step("Sign offline", party="Member")
def no_pairing(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> Offline:
    """Optimisation 2: e(T3, g2) = e(A, g2)·e(h, g2)^(α+β). 9 powers in G1, and 3 in GT."""
    u, v, e_A_g2, e_h_g2, e_h_w = gpk.u, gpk.v, key.e_A_g2, gpk.e_h_g2, gpk.e_h_w
    B = _blind(gpk, key.A, rng)

    R3 = (
        e_A_g2**B.r_x
        * e_h_g2 ** (B.r_x * (B.alpha + B.beta) - B.r_delta1 - B.r_delta2)
        * e_h_w ** (-B.r_alpha - B.r_beta)
    )
    R4 = B.T1**B.r_x * u**-B.r_delta1
    R5 = B.T2**B.r_x * v**-B.r_delta2
    return B, Commitments(R3, R4, R5)


class Query(Message[Domain]):
    """T3, which the signature makes public anyway."""

    T3: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"T3": par.G1}


class Answer(Message[Domain]):
    """e(T3, g2), as bytes: checking them is part of the device's work."""

    Z: bytes

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"Z": Bytes(par.GT.size)}


@step("Delegate", party="Device")
def delegate(gpk: GroupKey, key: MemberKey, *, rng: Rng) -> tuple[Query, Blinded]:
    """Optimisation 3: leave the pairing to a host. 5 powers in G1."""
    B = _blind(gpk, key.A, rng)
    # Asking for R3 itself would need h^(−rα−rβ), from which the host could unblind A.
    return Query(gpk.par, B.T3), B


@step("Pair", party="Host")
def host_pair(gpk: GroupKey, query: Query) -> Answer:
    """One pairing."""
    return Answer(gpk.par, bytes(gpk.groups.pair(query.T3, gpk.g2)))


@step("Sign offline", party="Device")
def delegated(gpk: GroupKey, B: Blinded, answer: Answer) -> Commitments:
    """4 powers in G1, and 3 in GT. Raises `ProtocolError` unless Z^q = 1.

    A wrong Z that is in GT spoils the signature.
    """
    try:
        Z = gpk.groups.GT.decode(answer.Z)
    except DecodeError as error:  # an element of small order would leak r_x modulo that order
        raise ProtocolError("Z-in-GT", f"the host's answer is unusable: {error}") from None
    return _commit(gpk, B, Z)


def _respond(gpk: GroupKey, x: int, B: Blinded, C: Commitments, m: bytes) -> Signature:
    """One hash and five multiply-adds."""
    q, T1, T2, T3 = gpk.q, B.T1, B.T2, B.T3
    delta1, delta2 = x * B.alpha % q, x * B.beta % q

    c = H_sign(gpk, m, T1, T2, T3, B.R1, B.R2, C.R3, C.R4, C.R5)
    s_alpha = (B.r_alpha + c * B.alpha) % q
    s_beta = (B.r_beta + c * B.beta) % q
    s_x = (B.r_x + c * x) % q
    s_delta1 = (B.r_delta1 + c * delta1) % q
    s_delta2 = (B.r_delta2 + c * delta2) % q
    R3 = C.R3 if gpk.par.variant == "batchable" else None
    return Signature(gpk.par, T1, T2, T3, c, s_alpha, s_beta, s_x, s_delta1, s_delta2, R3)


member_respond = step("Sign online", party="Member")(_respond)
device_respond = step("Sign online", party="Device")(_respond)
