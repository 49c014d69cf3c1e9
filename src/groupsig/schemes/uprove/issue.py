"""Issuance: a restrictive blind signature. The user can raise γ to a power, and do no more.

The specification's issuance protocol; it calls the user the Prover. A failed check raises
`ProtocolError`.
"""

from collections.abc import Mapping

from groupsig.algebra import inverse
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.credentials.codecs import OrNone
from groupsig.schemes.uprove.groups import Member
from groupsig.schemes.uprove.hashes import H_token
from groupsig.schemes.uprove.keys import IssuerKey, IssuerParameters, exponents, public_part
from groupsig.schemes.uprove.tokens import Token, TokenKey, refuse_unbound


class FirstMessage(Message[IssuerParameters]):
    """With it go TI and h_d, which the specification takes to be agreed beforehand."""

    sigma_z: Member
    sigma_a: Member
    sigma_b: Member
    TI: bytes
    h_d: Member | None

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        sigmas = dict.fromkeys(("sigma_z", "sigma_a", "sigma_b"), ipk.group.G)
        return {**sigmas, "TI": Bytes(), "h_d": OrNone(ipk.group.G)}

    def __post_init__(self) -> None:
        refuse_unbound(self.context, self.TI, self.h_d is not None)


class Nonce(Record, secret=True):
    """What the issuer keeps. Two answers for one w give y0 away."""

    w: int
    gamma: Member


class SecondMessage(Message[IssuerParameters]):
    """The blinded challenge."""

    sigma_c: int

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {"sigma_c": ipk.scalar}


class Blinding(Record, secret=True):
    """What the user keeps after step 2."""

    alpha: int
    beta2: int
    h: Member
    TI: bytes
    PI: bytes
    h_d: Member | None
    sigma_z_prime: Member
    sigma_a_prime: Member
    sigma_b_prime: Member
    sigma_c_prime: int


class ThirdMessage(Message[IssuerParameters]):
    """The response to it."""

    sigma_r: int

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        return {"sigma_r": ipk.scalar}


def _gamma(ipk: IssuerParameters, A: Mapping[int, bytes], TI: bytes, h_d: Member | None) -> Member:
    """γ = g0 · ∏ g_i^x_i · g_t^x_t · h_d, which both sides compute."""
    gamma = public_part(ipk, exponents(ipk, A), TI, device=h_d is not None)
    return gamma if h_d is None else gamma * h_d


@step("Issue 1", party="Issuer")
def first(
    ipk: IssuerParameters,
    isk: IssuerKey,
    A: Mapping[int, bytes],
    TI: bytes = b"",
    h_d: Member | None = None,
    *,
    rng: Rng,
) -> tuple[FirstMessage, Nonce]:
    """Begin a proof that σz = γ^y0. Costs n + 4 powers, or n + 3 in the profile."""
    g, q = ipk.group.g, ipk.group.q

    gamma = _gamma(ipk, A, TI, h_d)
    w = rng.between("w", 0, q)
    sigma_z = gamma**isk.y0
    sigma_a = g**w
    sigma_b = gamma**w
    return FirstMessage(ipk, sigma_z, sigma_a, sigma_b, TI, h_d), Nonce(w, gamma)


@step("Issue 2", party="User")
def second(
    ipk: IssuerParameters, A: Mapping[int, bytes], PI: bytes, offer: FirstMessage, *, rng: Rng
) -> tuple[SecondMessage, Blinding]:
    """Blind everything that the issuer has seen. Costs n + 8 powers, or n + 7 in the profile."""
    G, g, q, g0 = ipk.group.G, ipk.group.g, ipk.group.q, ipk.g0
    sigma_z, sigma_a, sigma_b = offer.sigma_z, offer.sigma_a, offer.sigma_b

    gamma = _gamma(ipk, A, offer.TI, offer.h_d)
    alpha = rng.scalar("alpha", q)
    beta1 = rng.between("beta1", 0, q)
    beta2 = rng.between("beta2", 0, q)
    h = gamma**alpha
    sigma_z_prime = sigma_z**alpha
    sigma_a_prime = g0**beta1 * g**beta2 * sigma_a
    sigma_b_prime = G.product((sigma_z_prime, beta1), (h, beta2), (sigma_b, alpha))
    sigma_c_prime = H_token(ipk, h, PI, sigma_z_prime, sigma_a_prime, sigma_b_prime)
    sigma_c = (sigma_c_prime + beta1) % q

    primed = (sigma_z_prime, sigma_a_prime, sigma_b_prime, sigma_c_prime)
    return SecondMessage(ipk, sigma_c), Blinding(alpha, beta2, h, offer.TI, PI, offer.h_d, *primed)


@step("Issue 3", party="Issuer")
def third(
    ipk: IssuerParameters, isk: IssuerKey, kept: Nonce, request: SecondMessage
) -> ThirdMessage:
    """Answer the blinded challenge. The caller must then forget w."""
    sigma_r = (request.sigma_c * isk.y0 + kept.w) % ipk.group.q
    return ThirdMessage(ipk, sigma_r)


@step("Issue 4", party="User")
def accept(ipk: IssuerParameters, kept: Blinding, answer: ThirdMessage) -> TokenKey:
    """Unblind the signature, and check it. Costs 2 powers."""
    G, g, q, g0 = ipk.group.G, ipk.group.g, ipk.group.q, ipk.g0
    h, sigma_z_prime, sigma_c_prime = kept.h, kept.sigma_z_prime, kept.sigma_c_prime

    sigma_r_prime = (answer.sigma_r + kept.beta2) % q
    abort_unless(
        kept.sigma_a_prime * kept.sigma_b_prime
        == G.product((g * h, sigma_r_prime), (g0 * sigma_z_prime, -sigma_c_prime)),
        "issuer-signature",
        "the issuer's signature is false, is on other attributes, or answers another request",
    )
    signature = (sigma_z_prime, sigma_c_prime, sigma_r_prime)
    token = Token(ipk, kept.h_d is not None, ipk.UIDp, h, kept.TI, kept.PI, *signature)
    return TokenKey(ipk, token, inverse(kept.alpha, q), kept.h_d)
