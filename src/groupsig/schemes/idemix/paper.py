"""Idemix: Camenisch-Lysyanskaya credentials over an RSA modulus, whose showings never link.

Sene, Ciss and Niang print no equations, and take theirs from Alpár's thesis. From memory it
describes the IRMA project's protocol, so these follow IRMA's library gabi, whose recorded proofs
they verify. Responses are plain integers, never reduced, except d̂.

Lengths in bits, from `parameters`: ln the modulus, lm an attribute, lH a challenge, l0 the slack,
le the prime e and le' its interval, lv the issuer's v'', and lr = ln + l0 a blinder. The mask of an
l-bit secret has mask(l) = l + l0 + lH bits, and ok(s, l) says that 0 ≤ s < 2^(mask(l) + 1).
`ipk.params` has those lengths, and `ipk.par` is the scheme. `rng.between` leaves out its top.
Decoding a field of the form Zn checks that it is below N, and has no factor in common with N.
The optional proof of a bound on a hidden attribute is in `inequality.py`.
"""

import hashlib
from collections.abc import Callable, Mapping
from functools import cached_property
from math import gcd, isqrt
from typing import Any

from groupsig.core.encoding import shortest
from groupsig.kit import (
    Annotated, AnonymousCredential, Attributes, Bits, CheckFailed, Count, DecodeError, Exactly,
    Hash, Info, InvalidSignature, Kept, Key, Message, Modulus, ParameterError, ProtocolError,
    Record, Residue, Rng, Secret, Statement, Zn, abort_unless, generators, inverse, is_square,
    product, require, safe_primes, step, steps,
)  # fmt: skip
from groupsig.schemes.idemix.layouts import Der
from groupsig.schemes.idemix.parameters import SETS, Parameters

# Each is SHA-256 of its fields in DER. Neither tag nor key is hashed, nor an empty `inequalities`.
H_U = Hash("U", "ctx U U_tilde n1")
H_S = Hash("S", "ctx Q A n2 A_tilde")
H_D = Hash("D", "ctx A_prime Z_tilde inequalities nonce")

Challenge = Annotated[int, Bits(lambda P: P.lH)]
Nonce = Annotated[int, Bits(lambda P: P.l0)]
PrimeE = Annotated[int, Bits(lambda P: P.le)]
FOR_EACH_ATTRIBUTE = Exactly(lambda ipk: ipk.par.count + 1)  # L, with the user's secret m_0
FOR_EACH_HIDDEN = Count(lambda statement: len(statement.U) + 1)  # its hidden ones, and m_0
Extension = Callable[[Mapping[int, int]], tuple[Any, ...]]
"""More proofs under one challenge: from the m̃_i, or the m̂_i, to what they add to the hash."""


class IssuerPublic(Key):
    """S generates the squares modulo N, and Z and each R_i are powers of it."""

    N: Annotated[int, Modulus(lambda P: P.ln)]
    S: Zn
    Z: Zn
    R: Annotated[tuple[Zn, ...], FOR_EACH_ATTRIBUTE]

    def validate(self) -> None:
        if self.N.bit_length() != self.params.ln:
            raise DecodeError(f"the modulus N does not have {self.params.ln} bits")

    @cached_property
    def fingerprint(self) -> bytes:
        return hashlib.sha256(bytes(self)).digest()

    def R_to(self, exponents: Mapping[int, int]) -> Residue:
        """∏ R_i^(exponents[i])."""
        return self.Zn.product(*((self.R[i], k) for i, k in exponents.items()))


class IssuerSecret(Secret):
    """p'q', the order of the squares modulo N = (2p' + 1)(2q' + 1)."""

    order: Annotated[int, Bits(lambda P: P.ln)]

    def __post_init__(self) -> None:
        p, q = self.factors
        if p * q != self.context.N or q < 3:
            raise DecodeError("the issuer's key does not factor the public key's modulus")

    @cached_property
    def factors(self) -> tuple[int, int]:
        """p and q, from their product N and their sum."""
        N = self.context.N
        total = N + 1 - 4 * self.order
        difference = isqrt(max(total**2 - 4 * N, 0))
        return (total + difference) // 2, (total - difference) // 2


class Terms(Record):
    """What both sides agree on, as numbers: gabi's context, the attributes and the nonce."""

    ctx: int
    m: Mapping[int, int]
    """Those that the issuer signs, or those that a showing discloses, by index."""
    nonce_number: int = 0


class Offer(Message):
    n1: Nonce


class Commitment(Message):
    """U = S^v'·R_0^m_0, "proof U" that the user can open it, and the user's nonce."""

    U: Zn
    c: Challenge
    v_hat: Annotated[int, Bits(lambda P: P.mask(P.lr) + 1)]
    m0_hat: Annotated[int, Bits(lambda P: P.mask(P.lm) + 2)]
    n2: Nonce


class Opening(Kept):
    """What the user keeps after step 2."""

    m0: int
    v_prime: int
    n2: int


class BlindSignature(Message):
    """(A, e, v''), and "proof S" that A is a power of Q, so hides no mark of the issuer's."""

    A: Zn
    e: PrimeE
    v_second: Annotated[int, Bits(lambda P: P.lv)]
    c_prime: Challenge
    d_hat: Annotated[int, Bits(lambda P: P.ln)]


class Signature(Secret):
    """A credential: Z = A^e · S^v · ∏ R_i^m_i."""

    A: Zn
    e: PrimeE
    v: Annotated[int, Bits(lambda P: P.lv + 1)]
    m: Annotated[tuple[Annotated[int, Bits(lambda P: P.lm)], ...], FOR_EACH_ATTRIBUTE]


class ProofD(Message):
    """A showing. The disclosed attributes travel beside it."""

    c: Challenge
    A_prime: Zn
    e_hat: Annotated[int, Bits(lambda P: P.mask(P.le_prime) + 1)]
    v_hat: Annotated[int, Bits(lambda P: P.mask(P.lv) + 1, signed=True)]
    """Departure: gabi does not bound v̂. A fixed width does, and every honest v̂ fits."""
    U_h: Annotated[tuple[Annotated[int, Bits(8)], ...], FOR_EACH_HIDDEN]
    """The indices of the hidden attributes, with 0. groupsig allows 250 attributes."""
    m_hat: Annotated[tuple[Annotated[int, Bits(lambda P: P.mask(P.lm) + 1)], ...], FOR_EACH_HIDDEN]


def exponent(m: int) -> int:
    """The number that stands for the attribute m in every equation: m, or its hash if too long."""
    if m < 0:
        raise ParameterError("an Idemix attribute is not negative")
    fits = m.bit_length() <= Parameters.lm
    return m if fits else int.from_bytes(hashlib.sha256(shortest(m)).digest())


class Idemix(AnonymousCredential[Parameters]):
    """The named attributes are m_1 … m_(L-1). The issuer signs m_0 too, without seeing it."""

    name = "idemix"
    info = Info(
        title="Idemix",
        source="Camenisch and Lysyanskaya, A Signature Scheme with Efficient Protocols (2002)",
        cryptosystems=("RSA",),
        assumptions=("Strong RSA",),
        flaws=(
            "Nothing proves to a user that the issuer's key is well formed, and privacy rests on "
            "that.",
        ),
    )
    parameter_sets = SETS
    default_params = "2048"
    capabilities = frozenset({"disclose", "multi-show", "nonce", "verify-bare"})

    def hashing_for(self, key: IssuerPublic) -> Der:
        return Der()

    @step("Setup", party="Issuer")
    def setup(self, demo: bool, rng: Rng) -> tuple[IssuerPublic, IssuerSecret]:
        """A key for m_0 … m_(L-1). With `demo`, p and q are shipped primes, so no secret."""
        p, q = safe_primes(self, "p q", self.params.ln // 2, demo, rng)  # distinct
        N, order, L = p * q, (p // 2) * (q // 2), self.count + 1
        (S,) = generators(self.residues(N), "S", rng)  # t², with t and t² - 1 both units
        Z = S ** rng.between("x_Z", 2, order)
        R = tuple(S ** rng.between(f"x_{i}", 2, order) for i in range(L))
        ipk = IssuerPublic(self, N, S, Z, R)
        return ipk, IssuerSecret(ipk, order)

    def issuance_terms(self, ipk: IssuerPublic, attributes: Attributes) -> Terms:
        """Departure: gabi's hashes do not cover the key. Its context is where the key can go."""
        ctx = int.from_bytes(hashlib.sha256(ipk.fingerprint).digest())
        return Terms(ctx, {i: each.number for i, each in enumerate(attributes, start=1)})

    @step("Issue 1", party="Issuer")
    def offer(self, ipk: IssuerPublic, rng: Rng) -> Offer:
        """Choose a nonce."""
        return Offer(ipk, rng.bits("n1", ipk.params.l0))

    @step("Issue 2", party="User")
    def commit(
        self, ipk: IssuerPublic, ctx: int, n1: int, rng: Rng, *, secret: int | None = None
    ) -> tuple[Commitment, Opening]:
        """Commit to m_0, which is fresh unless it is given as `secret`. Costs 4 powers."""
        P, S, R0 = ipk.params, ipk.S, ipk.R[0]
        if secret is not None and not (type(secret) is int and 0 <= secret < 2**P.lm):
            raise ParameterError("the user's secret must be an integer in [0, 2^256)")

        m0 = rng.bits("m_0", P.lm) if secret is None else secret
        v_prime = rng.bits("v_prime", P.lr)
        U = S**v_prime * R0**m0

        # Proof U
        v_tilde = rng.bits("v_prime_tilde", P.mask(P.lr))
        m0_tilde = rng.bits("m_tilde", P.mask(P.lm))
        U_tilde = S**v_tilde * R0**m0_tilde
        c = H_U(ipk, ctx, U, U_tilde, n1)
        v_hat = v_tilde + c * v_prime
        m0_hat = m0_tilde + c * m0

        n2 = rng.bits("n2", P.l0)
        return Commitment(ipk, U, c, v_hat, m0_hat, n2), Opening(m0, v_prime, n2)

    request = steps(issuance_terms, commit)

    @step("Issue 3", party="Issuer")
    def sign(
        self,
        ipk: IssuerPublic,
        isk: IssuerSecret,
        terms: Terms,
        n1: int,
        request: Commitment,
        rng: Rng,
    ) -> BlindSignature:
        """Check proof U, and sign m_1 … m_(L-1) with it. Costs L + 5 powers and a prime."""
        P, S, Z, order, ctx = ipk.params, ipk.S, ipk.Z, isk.order, terms.ctx
        U, n2, m = request.U, request.n2, {i: exponent(m_i) for i, m_i in terms.m.items()}

        self.check_proof_U(ipk, ctx, n1, request)
        # Departure: -U passes proof U whenever c is even, and A^e = ±Q would then tell the parity
        # of the secret d. This test comes second, so that it answers only those who can open ±U.
        abort_unless(is_square(U, *isk.factors), "U-square", "U is not a quadratic residue")

        low = 2 ** (P.le - 1)
        e = self.random_prime(rng, "e", low, low + 2 ** (P.le_prime - 1) + 1)
        v_second = rng.between("v_second", 2 ** (P.lv - 1), 2**P.lv)
        Q = Z / (U * S**v_second * ipk.R_to(m))
        d = inverse(e, order)
        A = Q**d

        # Proof S
        while gcd(t := rng.scalar("t", order), order) != 1:
            pass
        A_tilde = Q**t
        c_prime = H_S(ipk, ctx, Q, A, n2, A_tilde)
        d_hat = (t - c_prime * d) % order
        return BlindSignature(ipk, A, e, v_second, c_prime, d_hat)

    def check_proof_U(self, ipk: IssuerPublic, ctx: int, n1: int, request: Commitment) -> None:
        """Decoding has checked that U is a unit below N."""
        P, S, R0 = ipk.params, ipk.S, ipk.R[0]
        U, c, v_hat, m0_hat = request.U, request.c, request.v_hat, request.m0_hat

        abort_unless(P.ok(v_hat, P.lr), "U-range-v", "v̂ is out of range")
        # Departure: gabi does not bound m̂_0. The spare bit admits its mask, which is a bit longer.
        m0_fits = 0 <= m0_hat < 2 ** (P.mask(P.lm) + 2)
        abort_unless(
            m0_fits, "U-range-m", "the response m̂_0 is out of range, so m_0 may be too long"
        )
        U_hat = U**-c * S**v_hat * R0**m0_hat
        abort_unless(
            c == H_U(ipk, ctx, U, U_hat, n1),
            "U-hash",
            "proof U is false, or replies to another offer: the user may be unable to open U",
        )

    answer = steps(issuance_terms, sign)

    @step("Issue 4", party="User")
    def accept(
        self, ipk: IssuerPublic, terms: Terms, kept: Opening, answer: BlindSignature
    ) -> Signature:
        """Check proof S and the signature. Costs L + 3 powers and a primality test."""
        Q = self.check_proof_S(ipk, terms.ctx, kept.n2, answer)
        v = kept.v_prime + answer.v_second
        m = tuple(map(exponent, (kept.m0, *terms.m.values())))
        signature = Signature(ipk, answer.A, answer.e, v, m)
        self.check_signature(ipk, signature, Q, ProtocolError)
        return signature

    def check_proof_S(self, ipk: IssuerPublic, ctx: int, n2: int, answer: BlindSignature) -> Zn:
        """Check that A is a power of Q = A^e, and return Q."""
        A, e, c_prime, d_hat = answer.A, answer.e, answer.c_prime, answer.d_hat

        Q = A**e
        A_hat = A ** (c_prime + d_hat * e)
        abort_unless(
            c_prime == H_S(ipk, ctx, Q, A, n2, A_hat),
            "S-hash",
            "proof S is false, or answers another request: A may not be a power of Q",
        )
        return Q

    def check_signature(
        self, ipk: IssuerPublic, signature: Signature, A_to_e: Zn, error: type[CheckFailed]
    ) -> None:
        """VerifySig. It is given A^e, which a user at issuance has computed already."""
        P, S, Z = ipk.params, ipk.S, ipk.Z
        e, v, m = signature.e, signature.v, dict(enumerate(map(exponent, signature.m)))

        in_range = 0 <= e - 2 ** (P.le - 1) <= 2 ** (P.le_prime - 1)
        require(in_range, "e-range", "e is outside its interval", error)
        require(self.is_prime(e), "e-prime", "e is not prime", error)
        require(
            Z == A_to_e * S**v * ipk.R_to(m),
            "signature",
            "(A, e, v) is not this issuer's signature on these attributes",
            error,
        )

    def showing_terms(self, ipk: IssuerPublic, statement: Statement, nonce: bytes) -> Terms:
        """The nonce becomes a number that keeps its leading zeros."""
        # Departure: gabi's hash covers neither the key nor what is disclosed, so anyone could turn
        # a disclosed m_i into a hidden one, with m̂_i = c·m_i. Its context is where both can go.
        ctx = int.from_bytes(hashlib.sha256(ipk.fingerprint + bytes(statement)).digest())
        return Terms(ctx, statement.numbers, int.from_bytes(b"\x01" + nonce))

    @step("Show", party="User")
    def prove(
        self,
        ipk: IssuerPublic,
        key: Signature,
        terms: Terms,
        rng: Rng,
        more: Extension | None = None,
    ) -> ProofD:
        """Proof D: randomise the signature, and prove it. u + 3 powers for u hidden attributes."""
        P, S, A, e, v, m = ipk.params, ipk.S, key.A, key.e, key.v, key.m
        U_h = tuple(i for i in range(len(m)) if i not in terms.m)

        # (A', e, v*) is a signature too. A fresh r is what unlinks one showing from another.
        r = rng.bits("r", P.lr)
        A_prime = A * S**r
        v_star = v - e * r
        e_prime = e - 2 ** (P.le - 1)

        e_tilde = rng.bits("e_tilde", P.mask(P.le_prime))
        v_tilde = rng.bits("v_tilde", P.mask(P.lv))
        m_tilde = {i: rng.bits(f"m_tilde_{i}", P.mask(P.lm)) for i in U_h}
        Z_tilde = A_prime**e_tilde * S**v_tilde * ipk.R_to(m_tilde)
        inequalities = more(m_tilde) if more else ()

        c = H_D(ipk, terms.ctx, A_prime, Z_tilde, inequalities, terms.nonce_number)
        e_hat = e_tilde + c * e_prime
        v_hat = v_tilde + c * v_star
        m_hat = tuple(m_tilde[i] + c * m[i] for i in U_h)
        return ProofD(ipk, c, A_prime, e_hat, v_hat, U_h, m_hat)

    show = steps(showing_terms, prove)

    @step("Verify", party="Verifier")
    def check_proof(
        self, ipk: IssuerPublic, proof: ProofD, terms: Terms, more: Extension | None = None
    ) -> None:
        """L + 4 powers. Each check before the hash stops a forgery that the hash lets by."""
        P, S, Z, L = ipk.params, ipk.S, ipk.Z, len(ipk.R)
        # Decoding has checked that A' is a unit below N.
        c, A_prime, e_hat, v_hat, U_h = proof.c, proof.A_prime, proof.e_hat, proof.v_hat, proof.U_h
        m = {i: exponent(m_i) for i, m_i in terms.m.items()}
        m_hat = dict(zip(U_h, proof.m_hat, strict=True))

        # Else a user discloses a false m_i, and proves the difference as a hidden attribute.
        require(
            0 not in m and list(U_h) == [i for i in range(L) if i not in m],
            "partition",
            "the hidden attributes are not exactly the user's secret and those left undisclosed",
        )
        # Else e = 1 will do, and anyone can take a first root.
        require(
            P.ok(e_hat, P.le_prime),
            "range-e",
            "the response ê is out of range, so e may be outside its interval",
        )
        # Else (A/R_i, e, v) will do as a signature on m_i + e.
        for i in U_h:
            require(
                P.ok(m_hat[i], P.lm),
                "range-m",
                f"the response m̂_{i} is out of range, so m_{i} may be too long",
            )

        K = Z / (A_prime ** (2 ** (P.le - 1)) * ipk.R_to(m))
        Z_hat = product((K, -c), (A_prime, e_hat)) * S**v_hat * ipk.R_to(m_hat)
        inequalities = more(m_hat) if more else ()
        require(
            c == H_D(ipk, terms.ctx, A_prime, Z_hat, inequalities, terms.nonce_number),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The proof is for another nonce or "
            "issuer, or is forged or altered.",
        )

    verify = steps(showing_terms, check_proof)

    def bare(self, key: Signature) -> Signature:
        """The credential in the clear, which gives every secret away."""
        return key

    @step("Verify bare", party="Verifier")
    def verify_bare(self, ipk: IssuerPublic, bare: Signature) -> None:
        """VerifySig, with no privacy. Costs L + 2 powers.

        The user of Sene et al. does no work in verification, so we read this as what they timed.
        """
        self.check_signature(ipk, bare, bare.A**bare.e, InvalidSignature)
