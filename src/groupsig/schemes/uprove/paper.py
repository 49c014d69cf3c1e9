"""U-Prove: Brands' one-show tokens. The issuer cannot trace a token, but its showings link.

On `p256` and `subgroup` this is Paquin and Zaverucha's U-Prove Cryptographic Specification V1.1,
and reproduces Microsoft's test vectors. It calls the user the Prover. Issuance is a restrictive
blind signature: the user can raise γ to a power, and do no more.

The profile on edwards25519 is our guess at what Sene, Ciss and Niang ran. They print no equations,
and it has no outside vector. It hashes no attribute, and has no g_t, so no TI and no device.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from groupsig.core.encoding import ListOf, Text, shortest
from groupsig.core.tracing import untraced
from groupsig.kit import (
    Annotated, AnonymousCredential, Attribute, Attributes, Bytes, Count, DecodeError, Exactly, Hash,
    Info, Kept, Key, Message, ParameterError, Record, Rng, Secret, Statement, Unsupported, Usually,
    Zq, abort_unless, inverse, only_bytes, product, require, step, steps,
)  # fmt: skip
from groupsig.kit.hash_format import Byte, Digest, Formatted, Index, indices
from groupsig.schemes.uprove.groups import GROUPS, Construction, Member
from groupsig.schemes.uprove.parameters import SETS, Parameters

H_P = Digest("P", "UIDp desc generators e S")
H_xt = Hash("x_t", "one P TI")
H_x = Hash("x_i", "A_i")
H_token = Hash("sigma_c_prime", "h PI sigma_z_prime sigma_a_prime sigma_b_prime")
H_UIDt = Digest("UIDt", "h sigma_z_prime sigma_c_prime sigma_r_prime")
H_a = Digest("a", "commitment")
H_ap = Digest("a_p", "pseudonym_commitment")
H_a_tilde = Digest("a_tilde", "opening_commitment")
H_cp = Digest("c_p", "UIDt a D x_D C c_tilde a_tilde p_prime a_p Ps m")
H_c = Hash("c", "c_p_and_m_d")

MAX_ATTRIBUTES = 50
"""The recommended generators stop there."""
DEVICE = 0
"""The value of p that asks for the device's pseudonym."""

Hashed = Annotated[bytes, Bytes(32)]
IF_PSEUDONYM = Count(lambda statement: statement.p is not None)
FOR_EACH_COMMITTED = Count(lambda statement: len(statement.C))


class IssuerParameters(Key):
    """g0 = g^y0. The other generators are derived, so are not sent, and none of them is 1."""

    UIDp: bytes
    g0: Member
    e: Annotated[tuple[bool, ...], Exactly(lambda ipk: ipk.par.count)]
    """For each attribute, whether it is hashed."""
    S: bytes
    """The application's specification: here, the attributes' names."""

    def validate(self) -> None:
        if self.g0.is_identity:
            raise DecodeError("the issuer's generator g0 is 1")

    @property
    def group(self) -> Construction:
        found: Construction = self.par.group
        return found

    @property
    def q(self) -> int:
        return self.group.q

    @property
    def profile(self) -> bool:
        return bool(self.params.profile)

    @property
    def g_t(self) -> Member:
        return self.group.generator(255)

    @property
    def g_d(self) -> Member:
        return self.group.generator(254)

    def g_to(self, exponents: Mapping[int, int]) -> Member:
        """∏ g_i^(exponents[i])."""
        return self.group.G.product(*((self.group.generator(i), k) for i, k in exponents.items()))

    def P(self, device: bool) -> bytes:
        """The digest of these parameters, which covers g_d for a device-protected token."""
        g_i = map(self.group.generator, range(1, len(self.e) + 1))
        generators = (self.g0, *g_i, self.g_t, *([self.g_d] if device else []))
        e = tuple(map(Byte, self.e))
        with untraced():  # it is the key's, and could be kept
            return H_P(self, self.UIDp, self.group.description, generators, e, self.S)


class IssuerKey(Secret):
    y0: Zq


class Octets(Kept):
    """The attributes A_i by index: all of them, or for a verifier the disclosed ones."""

    A: Mapping[int, bytes]


def refuse_unbound(ipk: IssuerParameters, TI: bytes, device: bool) -> None:
    """Without g_t^x_t nothing binds these two, so anyone could set them."""
    if ipk.profile and (TI or device):
        raise DecodeError("in the paper's profile a token has no token information and no device")


class FirstMessage(Message):
    """With it go TI and h_d, which the specification takes to be agreed beforehand."""

    sigma_z: Member
    sigma_a: Member
    sigma_b: Member
    TI: bytes
    h_d: Member | None

    def __post_init__(self) -> None:
        refuse_unbound(self.context, self.TI, self.h_d is not None)


class Nonce(Kept):
    """What the issuer keeps. Two answers for one w give y0 away."""

    w: int
    gamma: Member


class SecondMessage(Message):
    sigma_c: Zq


class Blinding(Kept):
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


class ThirdMessage(Message):
    sigma_r: Zq


class Token(Message):
    """h = γ^α, signed blindly. Every showing carries all of it, which is what links them."""

    device: bool
    """Whether it is device-protected."""
    UIDp: Annotated[bytes, Usually(16)]
    h: Member
    TI: Annotated[bytes, Usually(0)]
    """Token information: set by the issuer, and always shown."""
    PI: Annotated[bytes, Usually(0)]
    """Prover information: set by the user, hidden from the issuer, and always shown."""
    sigma_z_prime: Member
    sigma_c_prime: Zq
    sigma_r_prime: Zq

    def __post_init__(self) -> None:
        refuse_unbound(self.context, self.TI, self.device)


class TokenKey(Secret):
    """A token with its private key, and the public key of the device that protects it."""

    token: Token
    alpha_inverse: Zq
    h_d: Member | None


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


class DeviceCommitment(Message):
    """a_d = g_d^w_d'. If the pseudonym is the device's, a_p' = g_s^w_d' and Ps = g_s^x_d."""

    a_d: Member
    a_p_prime: Member | None
    Ps: Member | None


class DeviceChallenge(Message):
    """The device sees its own message m_d, and of the rest only a digest."""

    c_p: Hashed
    m_d: bytes


class Presentation(Message):
    """The disclosed attributes travel beside it."""

    token: Token
    a: Hashed
    a_p: Annotated[Hashed | None, IF_PSEUDONYM]
    Ps: Annotated[Member | None, IF_PSEUDONYM]
    r0: Zq
    r: Annotated[tuple[Zq, ...], Count(lambda statement: len(statement.U))]
    r_d: Annotated[Zq | None, Count()]
    c_tilde: Annotated[tuple[Member, ...], FOR_EACH_COMMITTED]
    a_tilde: Annotated[tuple[Hashed, ...], FOR_EACH_COMMITTED]
    r_tilde: Annotated[tuple[Zq, ...], FOR_EACH_COMMITTED]

    @classmethod
    def from_bytes(cls, context: Any, data: bytes, /, **counts: int) -> Self:
        protected = data[4:5] == b"\x01"  # the token's first byte, after its length
        return super().from_bytes(context, data, **counts | {"r_d": protected})


class Openings(Kept):
    """õ_i for each commitment, which a later proof about the committed value would need."""

    o_tilde: dict[int, int]


class UProve(AnonymousCredential[Parameters]):
    """The verifier's nonce is the message m, and a basename is a scope."""

    name = "uprove"
    info = Info(
        title="U-Prove",
        source="Paquin and Zaverucha, U-Prove Cryptographic Specification V1.1",
        cryptosystems=("ECC", "Schnorr groups"),
        assumptions=("DL",),
        flaws=(
            "Two showings of one token are linkable, so each token is shown once.",
            "Many issuances open at once can yield an extra token (the ROS attack), so an issuer "
            "keeps one open.",
        ),
    )
    parameter_sets = SETS
    default_params = "p256"
    capabilities = frozenset({"commit", "disclose", "nonce", "pseudonym", "verify-bare"})
    concurrent_issuance = False  # many open runs can yield an extra token: the ROS attack

    @cached_property
    def group(self) -> Construction:
        """The group G of order q, its generator g, and the recommended generators g_i."""
        if self.count > MAX_ATTRIBUTES and self.params.group != "edwards25519":
            raise ParameterError(
                f"{self.count} attributes are past the limit of {MAX_ATTRIBUTES} for U-Prove's "
                "recommended generators; on edwards25519 the limit is 250"
            )
        return GROUPS[self.params.group](self.backend)

    def hashing_for(self, key: IssuerParameters) -> Formatted:
        return Formatted(self.name, key.q)

    @step("Setup", party="Issuer")
    def setup(self, names: Sequence[str], rng: Rng) -> tuple[IssuerParameters, IssuerKey]:
        """Choose the private key y0."""
        e, S = (not self.params.profile,) * len(names), ListOf(Text()).encode(tuple(names))

        y0 = self.params.draw_key(rng, "y0", self.group.q)
        UIDp = rng.bytes("UIDp", 16)
        g0 = self.group.g**y0
        ipk = IssuerParameters(self, UIDp, g0, e, S)
        return ipk, IssuerKey(ipk, y0)

    def octets(self, ipk: IssuerParameters, attributes: Mapping[int, Attribute]) -> Octets:
        """A value that is to be hashed goes as its typed bytes, and any other as its number."""
        return Octets(
            {i: a.data if ipk.e[i - 1] else shortest(a.number) for i, a in attributes.items()}
        )

    def all_octets(self, ipk: IssuerParameters, attributes: Attributes) -> Octets:
        return self.octets(ipk, dict(enumerate(attributes, start=1)))

    def exponents(self, ipk: IssuerParameters, A: Mapping[int, bytes]) -> dict[int, int]:
        """ComputeXi: x_i for each of these attributes A_i."""
        x = {}
        for i, A_i in A.items():
            if ipk.e[i - 1]:
                x[i] = int(H_x(ipk, A_i)) if A_i else 0
            elif int.from_bytes(A_i) < ipk.group.q:
                x[i] = int.from_bytes(A_i)
            else:
                raise DecodeError(
                    f"attribute {i} is not hashed, so must be below the group's order"
                )
        return x

    def public_part(
        self, ipk: IssuerParameters, x: Mapping[int, int], TI: bytes, device: bool
    ) -> Member:
        """g0 · ∏ g_i^x_i · g_t^x_t, over the given attributes. The profile has no g_t."""
        part = ipk.g0 * ipk.g_to(x)
        if ipk.profile:
            return part
        x_t = H_xt(ipk, Byte(1), ipk.P(device), TI)
        return part * ipk.g_t**x_t

    def gamma(
        self, ipk: IssuerParameters, A: Mapping[int, bytes], TI: bytes, h_d: Member | None
    ) -> Member:
        """γ = g0 · ∏ g_i^x_i · g_t^x_t · h_d, which both sides compute."""
        gamma = self.public_part(ipk, self.exponents(ipk, A), TI, device=h_d is not None)
        return gamma if h_d is None else gamma * h_d

    @step("Issue 1", party="Issuer")
    def first(
        self,
        ipk: IssuerParameters,
        isk: IssuerKey,
        A: Mapping[int, bytes],
        rng: Rng,
        h_d: Member | None = None,
        *,
        token_information: bytes = b"",
    ) -> tuple[FirstMessage, Nonce]:
        """Begin a proof that σz = γ^y0. Costs n + 4 powers, or n + 3 in the profile."""
        g, q, TI = ipk.group.g, ipk.q, only_bytes("token_information", token_information)
        if TI and ipk.profile:
            raise Unsupported(f"uprove on {self.params.name} has no token information")

        gamma = self.gamma(ipk, A, TI, h_d)
        w = rng.between("w", 0, q)
        sigma_z = gamma**isk.y0
        sigma_a = g**w
        sigma_b = gamma**w
        return FirstMessage(ipk, sigma_z, sigma_a, sigma_b, TI, h_d), Nonce(w, gamma)

    offer = steps(all_octets, first)

    @step("Issue 2", party="User")
    def second(
        self,
        ipk: IssuerParameters,
        A: Mapping[int, bytes],
        offer: FirstMessage,
        rng: Rng,
        *,
        prover_information: bytes = b"",
    ) -> tuple[SecondMessage, Blinding]:
        """Blind everything that the issuer has seen. n + 8 powers, or n + 7 in the profile."""
        g, q, g0 = ipk.group.g, ipk.q, ipk.g0
        PI = only_bytes("prover_information", prover_information)
        sigma_z, sigma_a, sigma_b = offer.sigma_z, offer.sigma_a, offer.sigma_b

        gamma = self.gamma(ipk, A, offer.TI, offer.h_d)
        alpha = rng.scalar("alpha", q)
        beta1 = rng.between("beta1", 0, q)
        beta2 = rng.between("beta2", 0, q)
        h = gamma**alpha
        sigma_z_prime = sigma_z**alpha
        sigma_a_prime = g0**beta1 * g**beta2 * sigma_a
        sigma_b_prime = product((sigma_z_prime, beta1), (h, beta2), (sigma_b, alpha))
        sigma_c_prime = H_token(ipk, h, PI, sigma_z_prime, sigma_a_prime, sigma_b_prime)
        sigma_c = (sigma_c_prime + beta1) % q

        primed = (sigma_z_prime, sigma_a_prime, sigma_b_prime, sigma_c_prime)
        kept = Blinding(alpha, beta2, h, offer.TI, PI, offer.h_d, *primed)
        return SecondMessage(ipk, sigma_c), kept

    request = steps(all_octets, second)

    @step("Issue 3", party="Issuer")
    def answer(
        self, ipk: IssuerParameters, isk: IssuerKey, kept: Nonce, request: SecondMessage
    ) -> ThirdMessage:
        """Answer the blinded challenge. It is answered once, and w is then forgotten."""
        sigma_r = (request.sigma_c * isk.y0 + kept.w) % ipk.group.q
        return ThirdMessage(ipk, sigma_r)

    @step("Issue 4", party="User")
    def accept(self, ipk: IssuerParameters, kept: Blinding, answer: ThirdMessage) -> TokenKey:
        """Unblind the signature, and check it. Costs 2 powers."""
        g, q, g0 = ipk.group.g, ipk.group.q, ipk.g0
        h, sigma_z_prime, sigma_c_prime = kept.h, kept.sigma_z_prime, kept.sigma_c_prime

        sigma_r_prime = (answer.sigma_r + kept.beta2) % q
        abort_unless(
            kept.sigma_a_prime * kept.sigma_b_prime
            == product((g * h, sigma_r_prime), (g0 * sigma_z_prime, -sigma_c_prime)),
            "issuer-signature",
            "the issuer's signature is false, is on other attributes, or answers another request",
        )
        signature = (sigma_z_prime, sigma_c_prime, sigma_r_prime)
        token = Token(ipk, kept.h_d is not None, ipk.UIDp, h, kept.TI, kept.PI, *signature)
        return TokenKey(ipk, token, inverse(kept.alpha, q), kept.h_d)

    @step("Verify token", party="Verifier")
    def verify_token(self, ipk: IssuerParameters, T: Token) -> None:
        """VerifyTokenSignature. Raises `InvalidSignature`. Costs 4 powers.

        Alone, it binds no attribute and can be replayed. But the user of Sene et al. does no work
        in verification, so we read this as what they timed.
        """
        g, g0, h, sigma_z_prime = ipk.group.g, ipk.g0, T.h, T.sigma_z_prime
        sigma_c_prime, sigma_r_prime = T.sigma_c_prime, T.sigma_r_prime

        require(T.UIDp == ipk.UIDp, "issuer", "the token names another issuer")
        # With α = 0, a user gets a valid signature on h = 1, which holds none of the attributes.
        require(not h.is_identity, "h-not-one", "the token's public key h is 1")
        sigma_a_prime = g**sigma_r_prime * g0**-sigma_c_prime
        sigma_b_prime = product((h, sigma_r_prime), (sigma_z_prime, -sigma_c_prime))
        require(
            sigma_c_prime == H_token(ipk, h, T.PI, sigma_z_prime, sigma_a_prime, sigma_b_prime),
            "token-signature",
            "the token's signature is false: this issuer did not issue it, or it is altered",
        )

    def terms(
        self, statement: Statement, nonce: bytes, bsn: bytes | None, *, device_message: bytes = b""
    ) -> Terms:
        m_d = only_bytes("device_message", device_message)
        return Terms(statement.D, statement.U, nonce, m_d, statement.C, statement.p, bsn or b"")

    def challenge(
        self,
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

        UIDt = H_UIDt(ipk, token.h, token.sigma_z_prime, token.sigma_c_prime, token.sigma_r_prime)
        p_prime = Index(terms.p or 0)  # 0 for the device's pseudonym, and for none
        c_p = H_cp(ipk, UIDt, a, D, x_D, C, c_tilde, a_tilde, p_prime, a_p, Ps, terms.m)
        c = H_c(ipk, (c_p, terms.m_d))
        return c_p, c

    @step("Show", party="User")
    def present(
        self,
        ipk: IssuerParameters,
        key: TokenKey,
        A: Mapping[int, bytes],
        terms: Terms,
        rng: Rng,
        device: DeviceCommitment | None = None,
    ) -> tuple[Presentation, Openings, DeviceChallenge | None]:
        """Prove knowledge of 1/α and the hidden x_i.

        Costs u + 1 powers for u hidden attributes; a pseudonym 2 more, and a commitment 4.
        With a device, r_d is still w_d, to which the device's w_d' - c·x_d is added later.
        """
        g, g1, q, h = ipk.group.g, ipk.group.generator(1), ipk.group.q, key.token.h
        U, C, p, x = terms.U, terms.C, terms.p, self.exponents(ipk, A)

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

        c_p, c = self.challenge(ipk, terms, x, key.token, a, (a_p, Ps), (c_tilde, a_tilde))
        r0 = (c * key.alpha_inverse + w0) % q
        r = tuple((w[i] - c * x[i]) % q for i in U)
        r_tilde = tuple((w_tilde[i] - c * o_tilde[i]) % q for i in C)
        proof = Presentation(ipk, key.token, a, a_p, Ps, r0, r, w_d, c_tilde, a_tilde, r_tilde)
        return proof, Openings(o_tilde), DeviceChallenge(ipk, c_p, terms.m_d) if device else None

    def shown(
        self, proof: Presentation, o_tilde: dict[int, int]
    ) -> tuple[Presentation, dict[int, int]]:
        """The user keeps the openings of the commitments."""
        return proof, o_tilde

    show = steps(all_octets, terms, present, shown)

    def insist(
        self,
        ipk: IssuerParameters,
        statement: Statement,
        proof: Presentation,
        *,
        token_information: bytes | None = None,
        device: bool = False,
    ) -> Octets:
        """A verifier may insist on one TI, and on a device-protected token."""
        if token_information is not None:
            expected = only_bytes("token_information", token_information)
            require(expected == proof.token.TI, "token-information", "the token has another TI")
        if device:
            require(proof.token.device, "device", "the token is not device-protected")
        return self.octets(ipk, statement.disclosed)

    @step("Verify", party="Verifier")
    def check_proof(
        self, ipk: IssuerParameters, A: Mapping[int, bytes], terms: Terms, proof: Presentation
    ) -> None:
        """Raise `InvalidSignature`. With the token's, n + 7 powers, or n + 6 in the profile.

        Decoding has checked each element and scalar, and that the proof has exactly the parts that
        the terms and the token call for.
        """
        g, g1, T = ipk.group.g, ipk.group.generator(1), proof.token
        r = dict(zip(terms.U, proof.r, strict=True))
        self.verify_token(ipk, T)

        x = self.exponents(ipk, A)
        _, c = self.challenge(
            ipk, terms, x, T, proof.a, (proof.a_p, proof.Ps), (proof.c_tilde, proof.a_tilde)
        )
        known = self.public_part(ipk, x, T.TI, T.device)
        commitment = product((known, -c), (T.h, proof.r0)) * ipk.g_to(r)
        if proof.r_d is not None:
            commitment = commitment * ipk.g_d**proof.r_d
            r[DEVICE] = proof.r_d
        require(
            proof.a == H_a(ipk, commitment),
            "proof-hash",
            "a is not the hash of the recomputed commitment. The proof is for another nonce, or a "
            "disclosed value is not the token's, or it is forged or altered.",
        )

        if terms.p is not None:
            require(
                terms.p in r, "device", "the device's pseudonym is asked of a token that has none"
            )
            g_s = ipk.group.derive(terms.s, 0)
            Ps: Member = proof.Ps
            require(
                proof.a_p == H_ap(ipk, Ps**c * g_s ** r[terms.p]),
                "pseudonym",
                "the pseudonym is not made of this token's secret, or is for another basename",
            )

        for i, c_tilde, a_tilde, r_tilde in zip(
            terms.C, proof.c_tilde, proof.a_tilde, proof.r_tilde, strict=True
        ):
            require(
                a_tilde == H_a_tilde(ipk, c_tilde**c * g ** r[i] * g1**r_tilde),
                "commitment",
                f"the commitment to attribute {i} does not hold this token's value",
            )

    verify = steps(insist, terms, check_proof)

    def pseudonym(self, proof: Presentation) -> Member:
        return proof.Ps

    def commitments(self, proof: Presentation) -> tuple[Member, ...]:
        return proof.c_tilde

    def commitment(self, ipk: IssuerParameters, i: int, value: Attribute, opening: int) -> Member:
        """c̃_i = g^x_i · g_1^õ_i."""
        x = self.exponents(ipk, self.octets(ipk, {i: value}).A)
        return ipk.group.g ** x[i] * ipk.group.generator(1) ** opening

    def bare(self, key: TokenKey) -> Token:
        return key.token

    def verify_bare(self, ipk: IssuerParameters, bare: Token) -> None:
        self.verify_token(ipk, bare)
