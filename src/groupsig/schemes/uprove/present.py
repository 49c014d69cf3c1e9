"""The specification's presentation: the token, and a proof of how h is made of the attributes."""

from collections.abc import Mapping
from dataclasses import replace

from groupsig.core.encoding import Bytes
from groupsig.core.messages import Layout, Maybe, Message, Nested, Repeated
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.credentials.hash_format import Index, indices
from groupsig.schemes.uprove.device import DeviceChallenge, DeviceCommitment, DeviceResponse
from groupsig.schemes.uprove.groups import Member
from groupsig.schemes.uprove.hashes import H_a, H_a_tilde, H_ap, H_c, H_cp
from groupsig.schemes.uprove.keys import IssuerParameters, exponents
from groupsig.schemes.uprove.tokens import Token, TokenKey, identifier

DEVICE = 0
"""The value of p that asks for the device's pseudonym."""


class Terms(Record):
    """What prover and verifier agree on. The indices ascend."""

    D: tuple[int, ...]
    """The disclosed attributes."""
    U: tuple[int, ...]
    """The hidden ones."""
    m: bytes
    """The message, which holds the verifier's nonce."""
    m_d: bytes = b""
    """The message for the device."""
    C: tuple[int, ...] = ()
    """The hidden attributes that are committed to."""
    p: int | None = None
    """The hidden attribute that a pseudonym comes from, or DEVICE."""
    s: bytes = b""
    """The pseudonym's scope."""


class Presentation(Message[IssuerParameters]):
    """The disclosed attributes travel beside it."""

    token: Token
    a: bytes
    a_p: bytes | None
    Ps: Member | None
    r0: int
    r: tuple[int, ...]
    """A response for each hidden attribute."""
    r_d: int | None
    c_tilde: tuple[Member, ...]
    a_tilde: tuple[bytes, ...]
    r_tilde: tuple[int, ...]

    @staticmethod
    def layout(ipk: IssuerParameters) -> Layout:
        G, scalar = ipk.group.G, ipk.scalar
        return {
            "token": Nested(Token, ipk),
            "a": Bytes(32),
            "a_p": Maybe(Bytes(32)),
            "Ps": Maybe(G),
            "r0": scalar,
            "r": Repeated(scalar),
            "r_d": Maybe(scalar),
            "c_tilde": Repeated(G),
            "a_tilde": Repeated(Bytes(32)),
            "r_tilde": Repeated(scalar),
        }


class Openings(Record, secret=True):
    """õ_i for each commitment, which a later proof about the committed value would need."""

    o_tilde: dict[int, int]


def challenge(
    ipk: IssuerParameters,
    terms: Terms,
    x: Mapping[int, int],
    token: Token,
    a: bytes,
    pseudonym: tuple[bytes | None, Member | None],
    commitments: tuple[tuple[Member, ...], tuple[bytes, ...]],
) -> tuple[bytes, int]:
    """GenerateChallenge: c_p and c, given (a_p, Ps) and (⟨c̃_i⟩, ⟨ã_i⟩)."""
    (a_p, Ps), (c_tilde, a_tilde) = pseudonym, commitments
    D, x_D, C = indices(terms.D), tuple(x[i] for i in terms.D), indices(terms.C)

    UIDt = identifier(ipk, token)
    p_prime = Index(terms.p or 0)  # 0 for the device's pseudonym, and for none
    c_p = H_cp(ipk, UIDt, a, D, x_D, C, c_tilde, a_tilde, p_prime, a_p, Ps, terms.m)
    c = H_c(ipk, (c_p, terms.m_d))
    return c_p, c


@step("Show", party="User")
def present(
    ipk: IssuerParameters,
    key: TokenKey,
    A: Mapping[int, bytes],
    terms: Terms,
    device: DeviceCommitment | None = None,
    *,
    rng: Rng,
) -> tuple[Presentation, Openings, DeviceChallenge | None]:
    """Prove knowledge of 1/α and the hidden x_i.

    Costs u + 1 powers for u hidden attributes; a pseudonym 2 more, and a commitment 4.
    With a device, r_d is still w_d, and `complete` adds the device's response.
    """
    g, g1, q, h = ipk.group.g, ipk.group.generator(1), ipk.group.q, key.token.h
    U, C, p, x = terms.U, terms.C, terms.p, exponents(ipk, A)

    w0 = rng.between("w0", 0, q)
    w = {i: rng.between(f"w{i}", 0, q) for i in U}
    commitment = h**w0 * ipk.g_to(w)
    w_d = None
    if device:
        w_d = rng.between("w_d", 0, q)
        commitment = commitment * ipk.g_d**w_d * device.a_d
    a = H_a(ipk, commitment)

    a_p = Ps = None
    if p is not None:
        g_s = ipk.group.derive(terms.s, 0)
        if device and p == DEVICE:
            a_p = H_ap(ipk, g_s**w_d * device.a_p_prime)
            Ps = device.Ps
        else:
            a_p = H_ap(ipk, g_s ** w[p])
            Ps = g_s ** x[p]

    o_tilde = {i: rng.between(f"o_tilde{i}", 0, q) for i in C}
    w_tilde = {i: rng.between(f"w_tilde{i}", 0, q) for i in C}
    c_tilde = tuple(g ** x[i] * g1 ** o_tilde[i] for i in C)
    a_tilde = tuple(H_a_tilde(ipk, g ** w[i] * g1 ** w_tilde[i]) for i in C)

    c_p, c = challenge(ipk, terms, x, key.token, a, (a_p, Ps), (c_tilde, a_tilde))
    r0 = (c * key.alpha_inverse + w0) % q
    r = tuple((w[i] - c * x[i]) % q for i in U)
    r_tilde = tuple((w_tilde[i] - c * o_tilde[i]) % q for i in C)
    proof = Presentation(ipk, key.token, a, a_p, Ps, r0, r, w_d, c_tilde, a_tilde, r_tilde)
    return proof, Openings(o_tilde), DeviceChallenge(ipk, c_p, terms.m_d) if device else None


@step("Show, with the device's response", party="User")
def complete(ipk: IssuerParameters, proof: Presentation, response: DeviceResponse) -> Presentation:
    """r_d = r_d' + w_d. The user's w_d hides from the verifier whatever the device chose."""
    return replace(proof, r_d=(response.r_d_prime + (proof.r_d or 0)) % ipk.group.q)
