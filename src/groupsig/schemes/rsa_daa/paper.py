"""RSA-DAA: Brickell, Camenisch and Chen, Direct Anonymous Attestation (2004), the TPM 1.2 scheme.

TPM and Host together prove knowledge of a credential, and that N_V = ζ^f for its f. The TPM's share
of that proof covers f0, f1 and v. The Host's covers e, and the w and r that hide A.

The equations are recalled, under the step numbers of Table 1 of Chen, Page and Smart, whose every
step and party fits them. They fold the endorsement key into Join 4 without saying where; it is
placed here by their times. The TPM multiplies single powers, as theirs does, and the other parties
call `product`. The TPM's equations agree with tpm-emulator. The Host's ranges and the order of hash
inputs are unconfirmed, and the bytes are not those of TPM 1.2.

Lengths in bits, from `parameters`: ln, lGamma, lrho and lEK for n, Γ, ρ and the endorsement key; lf
for each half of f; le and lv for e and v; lH a challenge, and l0 the slack. masks[x] is the length
of the mask of x, and a response is at most one bit longer.
"""

from collections.abc import Collection, Sequence
from dataclasses import field
from functools import cached_property
from itertools import product as pairs

from groupsig.algebra import ModularGroup
from groupsig.core.tracing import untraced
from groupsig.kit import (
    Annotated, Bits, Bytes, BytesHash, Challenge, DecodeError, GroupSignature, Hash, Info, Kept,
    Key, Message, Modulus, Record, Residue, Revoked, Rng, Secret, Wire, Zn, abort_unless, inverse,
    is_square, only_bytes, prime_with_subgroup, product, require, run_by, safe_primes, step, steps,
    subgroup_generator,
)  # fmt: skip
from groupsig.schemes.rsa_daa.endorsement import decrypt, encrypt, generate
from groupsig.schemes.rsa_daa.layouts import Framed
from groupsig.schemes.rsa_daa.parameters import SETS, Parameters

# A "tilde" is a prover's commitment. The verifier hashes the one that it recomputes in its place.
H_key = Hash("key", "PK T")
H_pk = Hash("pk", "PK_prime")
H_f = BytesHash("f", "DAAseed issuer cnt")
H_Gamma = BytesHash("base", "prefix bsn")
H_nonce = Hash("nonce", "nonce")

H_join_host = Hash("join-h", "n R0 R1 S U N_I U_tilde N_tilde ni")
H_join_tpm = Hash("join-t", "ch nt")
H_auth = Hash("auth", "U ne")
H_cred = Hash("cred", "n Z S U v_second A A_tilde nh")

H_sign_host = Hash("sign-h", "PK zeta T1 T2 N_V T1_tilde T2_tilde T3_tilde N_tilde nv")
H_sign_tpm = Hash("sign-t", "ch nt")
H_sign_message = Hash("sign-m", "ct b msg")

JOINING, SIGNING = 0, 1
"""The prefixes that keep the Issuer's ζ_I apart from every Verifier's ζ."""
FROM_OUTSIDE = True
"""The flag b: the caller's message is never a key that the TPM made."""


def response(secret: str) -> Bits:
    return Bits(lambda P: P.masks[secret] + 1)


ZGamma = Annotated[Residue, Wire(lambda gpk: gpk.Z_Gamma)]
LH = Annotated[int, Bits(lambda P: P.lH)]
L0 = Annotated[int, Bits(lambda P: P.l0)]
Ln = Annotated[int, Bits(lambda P: P.ln)]
Le = Annotated[int, Bits(lambda P: P.le)]
Lv = Annotated[int, Bits(lambda P: P.lv)]
LEK = Annotated[int, Bits(lambda P: P.lEK)]
Encrypted = Annotated[bytes, Wire(lambda gpk: Bytes(gpk.params.lEK // 8))]


class GroupKey(Key):
    """Seven quadratic residues modulo n for credentials; γ, of order ρ modulo Γ, for pseudonyms."""

    n: Annotated[int, Modulus(lambda P: P.ln)]
    Gamma: Annotated[int, Modulus(lambda P: P.lGamma)]
    rho: Annotated[int, Bits(lambda P: P.lrho)]
    g_prime: Zn
    g: Zn
    h: Zn
    S: Zn
    Z: Zn
    R0: Zn
    R1: Zn
    gamma: ZGamma
    issuer_name: bytes
    """Departure: one name is both the Issuer's basename bsn_I and its long-term key PK'."""

    def validate(self) -> None:
        P, lengths = self.params, (x.bit_length() for x in (self.n, self.Gamma, self.rho))
        if tuple(lengths) != (P.ln, P.lGamma, P.lrho):
            raise DecodeError(f"n, Γ and ρ must have {P.ln}, {P.lGamma} and {P.lrho} bits")
        if (self.Gamma - 1) % self.rho:
            raise DecodeError("the public key's ρ does not divide Γ - 1")

    @cached_property
    def Z_Gamma(self) -> ModularGroup:
        return self.modulo("Gamma")

    @property
    def PK(self) -> tuple[int | Residue, ...]:
        """The key as it is hashed."""
        bases = (self.g_prime, self.g, self.h, self.S, self.Z, self.R0, self.R1)
        return (self.n, *bases, self.gamma, self.Gamma, self.rho)

    def in_subgroup(self, x: Residue) -> bool:
        """Whether x generates ⟨γ⟩. One power."""
        return not x.is_identity and (x**self.rho).is_identity

    def base(self, prefix: int, bsn: bytes) -> Residue:
        """ζ for a basename: a hash, raised into ⟨γ⟩ by one long power."""
        P, Gamma = self.params, self.Gamma
        digest = H_Gamma(self, prefix, bsn, size=(P.lGamma + P.l0 + 7) // 8)
        return self.Z_Gamma.element(int.from_bytes(digest) % Gamma) ** ((Gamma - 1) // self.rho)

    @cached_property
    def accepted_proofs(self) -> list["KeyProof"]:
        """The proofs of this key that a Host has checked. Once is enough, and it is slow."""
        return []


class KeyProof(Message):
    """Shows that the bases lie in each other's subgroups."""

    c: LH
    z: tuple[Ln, ...]


class Trapdoor(Kept):
    """What the Issuer knows after Setup. It needs the logarithms for the key proof alone."""

    p: int
    q: int
    x: tuple[int, ...]
    """The logarithms of g, h, S, Z, R0 and R1."""


class IssuerKey(Secret):
    """The factors of n. The key's proof is public, but is kept here as only a Host needs it."""

    p: Annotated[int, Bits(lambda P: P.ln // 2)]
    q: Annotated[int, Bits(lambda P: P.ln // 2)]
    proof: KeyProof

    def __post_init__(self) -> None:
        if self.p * self.q != self.context.n:
            raise DecodeError("the issuer's key does not factor the public key's modulus")


def order(p: int, q: int) -> int:
    """m = p'q', the number of quadratic residues modulo pq."""
    return (p - 1) // 2 * ((q - 1) // 2)


class EndorsementKey(Message):
    """The modulus of a TPM's RSA key."""

    EK: LEK

    def __post_init__(self) -> None:
        bits = self.context.params.lEK
        if self.EK.bit_length() != bits or self.EK % 2 == 0:
            raise DecodeError(f"an endorsement key is an odd number of {bits} bits")


class Tpm(Kept):
    """A TPM as it leaves the factory."""

    EK: int
    d: int
    DAAseed: bytes
    cnt: int = 0


class IssuerBase(Message):
    zeta_I: ZGamma


class OwnBase(Kept):
    """The same, as the Issuer has computed it for itself."""

    zeta_I: ZGamma


class Application(Message):
    """A commitment to f, and the TPM's pseudonym with this Issuer."""

    U: Zn
    N_I: ZGamma


class Opening(Kept):
    """What the TPM keeps from step 2 to step 8."""

    f0: int
    f1: int
    v_prime: int
    U: Zn
    zeta_I: ZGamma


class Commitment(Message):
    U_tilde: Zn
    N_tilde: ZGamma


class Masks(Kept):
    """What the TPM keeps from step 4.a to step 4.e, and then erases."""

    rf0: int
    rf1: int
    rv_prime: int


class IssuerNonces(Message):
    """ni for the Host, and ne encrypted to the TPM."""

    ni: LH
    ce: Encrypted


class OpenJoin(Kept):
    """What the Issuer keeps from step 4.b to step 4.g."""

    ni: int
    ne: int
    U: Zn = field(repr=False)


class HostHash(Message):
    ch: LH
    ce: Encrypted


class TpmChallenge(Record):
    """A challenge, with the nonce that the TPM put into it."""

    c: int
    nt: int


class Proof(Message):
    """The proof of f0, f1 and v'. Only the endorsed TPM could have made aU."""

    c: LH
    nt: L0
    sf0: Annotated[int, response("f0")]
    sf1: Annotated[int, response("f1")]
    sv_prime: Annotated[int, Bits(lambda P: P.v_prime_mask + 1)]
    aU: LH


class Certified(Kept):
    """What the Issuer keeps from step 5 to step 6.b: A = B^d."""

    U: Zn
    v_second: int
    e: int
    d: int
    A: Zn
    B: Zn


class HostNonce(Message):
    nh: L0


class Issued(Message):
    """A credential, and a proof that A is a power of B."""

    c_prime: LH
    se: Ln
    A: Zn
    e: Le
    v_second: Lv


class Registration(Message):
    """What the Issuer keeps of a member: which TPM has which pseudonym."""

    EK: LEK
    N_I: ZGamma


class IssuerShare(Message):
    """v'', the Issuer's share of v."""

    v_second: Lv


class TpmKey(Secret):
    """What a TPM keeps after a join, and never shows to its Host."""

    f0: Annotated[int, Bits(lambda P: P.lf)]
    f1: Annotated[int, Bits(lambda P: P.lf)]
    v: Annotated[int, Bits(lambda P: P.lv + 1)]


class Credential(Secret):
    """What the Host keeps: A^e·R0^f0·R1^f1·S^v = Z."""

    A: Zn
    e: Le


class Platform(Secret):
    """A member: a TPM and its Host, stored together. Each step takes its own party's half alone."""

    tpm: TpmKey
    cre: Credential


class VerifierNonce(Kept):
    nv: int


class Base(Message):
    zeta: ZGamma


class Blinded(Kept):
    """The Host's commitments to A and e, and their openings."""

    w: int
    r: int
    T1: Zn
    T2: Zn


class Pseudonym(Message):
    """One basename gives one ζ, and so one N_V: that is what links signatures."""

    N_V: ZGamma


class TpmCommitment(Message):
    """The TPM's factor of T̃1, and Ñ."""

    T1t: Zn
    N_tilde: ZGamma


class TpmMasks(Kept):
    """Erased after step 3.c.i: two responses to these give f away."""

    rv: int
    rf0: int
    rf1: int


class HostCommitment(Kept):
    """The Host's masks, and the whole first move of the proof."""

    re: int
    ree: int
    rw: int
    rew: int
    rr: int
    rer: int
    T1_tilde: Zn
    T2_tilde: Zn
    T3_tilde: Zn
    N_tilde: ZGamma


class SignRequest(Message):
    """From the Host to the TPM. b is false if msg is a key that the TPM made itself."""

    ch: LH
    b: bool
    msg: bytes


class TpmResponse(Message):
    c: LH
    nt: L0
    sv: Annotated[int, response("v")]
    sf0: Annotated[int, response("f0")]
    sf1: Annotated[int, response("f1")]


class HostResponse(Record):
    """The Host's responses."""

    se: int
    see: int
    sw: int
    sew: int
    sr: int
    ser: int


class Signature(Message):
    """σ."""

    zeta: ZGamma
    T1: Zn
    T2: Zn
    N_V: ZGamma
    c: LH
    nt: L0
    sv: Annotated[int, response("v")]
    sf0: Annotated[int, response("f0")]
    sf1: Annotated[int, response("f1")]
    se: Annotated[int, response("e")]
    see: Annotated[int, response("ee")]
    sw: Annotated[int, response("w")]
    sew: Annotated[int, response("ew")]
    sr: Annotated[int, response("r")]
    ser: Annotated[int, response("er")]


class Recomputed(Record):
    """The signer's commitments, if the signature is valid."""

    T1_hat: Zn
    T2_hat: Zn
    T3_hat: Zn
    N_hat: ZGamma


class RsaDaa(GroupSignature[Parameters]):
    """TPM, Host, Issuer and Verifier apart."""

    name = "rsa-daa"
    info = Info(
        title="RSA-DAA",
        source="Brickell, Camenisch and Chen, Direct Anonymous Attestation (2004)",
        cryptosystems=("RSA",),
        assumptions=("Strong RSA", "DDH"),
        flaws=(
            "The TPM raises any ζ of order ρ to its secret, so a Host that is taken over can "
            "recognise its past signatures.",
        ),
    )
    parameter_sets = SETS
    default_params = "2048"
    capabilities = frozenset({"link", "nonce", "rogue-join", "revoke-key", "revoke-pseudonym"})

    def hashing_for(self, key: GroupKey) -> Framed:
        return Framed(self.params.lH)

    def setup(
        self, demo: bool, rng: Rng, *, issuer_name: bytes = b"issuer"
    ) -> tuple[GroupKey, IssuerKey]:
        gpk, secret = self.choose_key(demo, only_bytes("issuer_name", issuer_name), rng)
        return gpk, IssuerKey(gpk, secret.p, secret.q, self.prove_key(gpk, secret, rng))

    @step("Setup", party="Issuer")
    def choose_key(self, demo: bool, issuer_name: bytes, rng: Rng) -> tuple[GroupKey, Trapdoor]:
        """Choose safe primes p and q, the bases, and the group of the pseudonyms."""
        P = self.params

        p, q = safe_primes(self, "p q", P.ln // 2, demo, rng)
        modulo_n, m = self.residues(p * q), order(p, q)
        g_prime = modulo_n.random_square(rng, "sqrt_g_prime")
        x = tuple(rng.between(name, 1, m + 1) for name in ("xg", "xh", "xs", "xz", "x0", "x1"))
        xg, xh, xs, xz, x0, x1 = x
        g, h = g_prime**xg, g_prime**xh
        S, Z = h**xs, h**xz
        R0, R1 = S**x0, S**x1

        # Departure: ρ lies just below 2^lρ, so that (Γ - 1)/ρ has lΓ - lρ bits, not one more.
        rho = self.random_prime(rng, "rho", 2**P.lrho - 2 ** (3 * P.lrho // 4), 2**P.lrho)
        Gamma = prime_with_subgroup(self, "Gamma", rho, P.lGamma, rng)
        gamma = subgroup_generator(self.residues(Gamma), "gamma_prime", rho, rng)

        gpk = GroupKey(self, p * q, Gamma, rho, g_prime, g, h, S, Z, R0, R1, gamma, issuer_name)
        return gpk, Trapdoor(p, q, x)

    def key_statements(self, gpk: GroupKey) -> list[tuple[Zn, Zn]]:
        """Each (b, y) for which the Issuer knows an x with y = b^x."""
        g_prime, g, h, S, Z, R0, R1 = gpk.g_prime, gpk.g, gpk.h, gpk.S, gpk.Z, gpk.R0, gpk.R1
        return [(g_prime, g), (g_prime, h), (h, S), (h, Z), (S, R0), (S, R1)]

    @step("Prove Key", party="Issuer")
    def prove_key(self, gpk: GroupKey, secret: Trapdoor, rng: Rng) -> KeyProof:
        """Were Z or S outside ⟨h⟩, h^w would not hide A in T1, and the Issuer could trace it.

        The prover knows the group's order, so only one-bit challenges are sound: lH rounds of six
        powers. Chen, Page and Smart do not time this.
        """
        lH, m = gpk.params.lH, order(secret.p, secret.q)
        bases = [b for b, _ in self.key_statements(gpk)] * lH

        t = [rng.between("t", 1, m + 1) for _ in bases]
        T = tuple(b**t_ij for b, t_ij in zip(bases, t, strict=True))
        c = H_key(gpk, gpk.PK, T)
        rounds = zip(t, pairs([c >> i & 1 for i in range(lH)], secret.x), strict=True)
        z = tuple((t_ij - c_i * x_j) % m for t_ij, (c_i, x_j) in rounds)
        return KeyProof(gpk, c, z)

    @run_by("Issuer")
    def send_key_proof(self, isk: IssuerKey) -> KeyProof:
        return isk.proof

    @run_by("Host")
    def check_key_once(self, gpk: GroupKey, proof: KeyProof) -> None:
        if proof not in gpk.accepted_proofs:
            self.check_key(gpk, proof)
            gpk.accepted_proofs.append(proof)

    @step("Check Key", party="Host")
    def check_key(self, gpk: GroupKey, proof: KeyProof) -> None:
        """6·lH powers, once per key. Decoding has checked the lengths, and that ρ divides Γ - 1."""
        lH, Gamma, rho = gpk.params.lH, gpk.Gamma, gpk.rho

        abort_unless(self.is_prime(rho), "rho-prime", "ρ is not prime")
        abort_unless(self.is_prime(Gamma), "Gamma-prime", "Γ is not prime")
        abort_unless((Gamma - 1) % rho**2 != 0, "rho-once", "ρ² divides Γ - 1")
        abort_unless(gpk.in_subgroup(gpk.gamma), "gamma-order", "γ does not have order ρ")

        abort_unless(
            len(proof.z) == 6 * lH, "key-proof-length", f"the proof needs {6 * lH} responses"
        )
        bits = [proof.c >> i & 1 for i in range(lH)]
        rounds = zip(proof.z, pairs(bits, self.key_statements(gpk)), strict=False)
        T = tuple(b**z_ij * y if c_i else b**z_ij for z_ij, (c_i, (b, y)) in rounds)
        abort_unless(
            proof.c == H_key(gpk, gpk.PK, T),
            "key-proof",
            "the Issuer has not shown that its bases are well formed, so it might trace signatures",
        )

    @step("Endorse", party="Manufacturer")
    def manufacture(self, gpk: GroupKey, rng: Rng) -> tuple[EndorsementKey, Tpm]:
        """Make a TPM. This comes before the paper's Join."""
        EK, d = generate(self, gpk.params.lEK, rng)
        return EndorsementKey(gpk, EK), Tpm(EK, d, rng.bytes("DAAseed", 32))

    @step("Join 1", party="Host")
    def issuer_base(self, gpk: GroupKey, *, original_base: bool = False) -> IssuerBase:
        """Hash the Issuer's basename to ζ_I. `original_base` asks for the 2004 scheme's."""
        prefix = SIGNING if original_base else JOINING

        # Departure: the 2004 scheme hashes with the prefix of Sign. A Verifier that takes the
        # Issuer's basename then sees N_V = N_I, which the Issuer can name. The attack is recalled
        # from Smyth, Ryan and Chen (2007).
        abort_unless(
            prefix != SIGNING,
            "basename-reuse",
            "ζ_I would be the ζ of a Verifier with the Issuer's basename, who could name signers",
        )
        zeta_I = gpk.base(prefix, gpk.issuer_name)
        return IssuerBase(gpk, zeta_I)

    @step("Join 2", party="TPM")
    def apply(
        self, gpk: GroupKey, tpm: Tpm, asked: IssuerBase, rng: Rng
    ) -> tuple[Application, Opening]:
        """Derive f from the seed, so that one TPM always shows one Issuer the same N_I."""
        P, R0, R1, S, zeta_I = gpk.params, gpk.R0, gpk.R1, gpk.S, asked.zeta_I

        abort_unless(gpk.in_subgroup(zeta_I), "zeta-subgroup", "ζ_I does not have order ρ")
        issuer = H_pk(gpk, gpk.issuer_name)
        digest = H_f(gpk, tpm.DAAseed, issuer, tpm.cnt, size=(P.lrho + P.l0 + 7) // 8)
        f = int.from_bytes(digest) % gpk.rho
        f1, f0 = divmod(f, 2**P.lf)
        v_prime = rng.bits("v_prime", P.ln + P.l0)
        U = R0**f0 * R1**f1 * S**v_prime
        N_I = zeta_I**f
        return Application(gpk, U, N_I), Opening(f0, f1, v_prime, U, zeta_I)

    @run_by("Issuer")
    def own_base(self, gpk: GroupKey, *, original_base: bool = False) -> OwnBase:
        """An Issuer computes its own ζ_I once, and Table 1 leaves that out."""
        with untraced():
            return OwnBase(gpk.base(SIGNING if original_base else JOINING, gpk.issuer_name))

    @step("Join 3", party="Issuer")
    def screen(
        self,
        own: OwnBase,
        application: Application,
        rogues: Sequence[int],
        register: Sequence[Registration],
        *,
        refuse_repeats: bool = False,
    ) -> None:
        """One power per rogue. `refuse_repeats` turns away a TPM that is in the register."""
        zeta_I, N_I = own.zeta_I, application.N_I

        for f in rogues:
            abort_unless(
                N_I != zeta_I**f, "rogue-key", "this f has leaked, and is on the rogue list"
            )
        repeated = refuse_repeats and any(N_I == member.N_I for member in register)
        abort_unless(not repeated, "join-repeated", "a TPM with this N_I has joined before")

    @step("Join 4.a", party="TPM")
    def commit(self, gpk: GroupKey, opening: Opening, rng: Rng) -> tuple[Commitment, Masks]:
        """Begin the proof that U and N_I hold the same f."""
        P, R0, R1, S = gpk.params, gpk.R0, gpk.R1, gpk.S

        rf0, rf1 = rng.bits("rf0", P.masks["f0"]), rng.bits("rf1", P.masks["f1"])
        rv_prime = rng.bits("rv_prime", P.v_prime_mask)
        U_tilde = R0**rf0 * R1**rf1 * S**rv_prime
        N_tilde = opening.zeta_I ** (rf0 + rf1 * 2**P.lf)
        return Commitment(gpk, U_tilde, N_tilde), Masks(rf0, rf1, rv_prime)

    @step("Join 4.b", party="Issuer")
    def choose_nonces(
        self,
        gpk: GroupKey,
        application: Application,
        EK: int,
        rng: Rng,
        genuine: Collection[int] | None = None,
    ) -> tuple[IssuerNonces, OpenJoin]:
        """Send a nonce that only this TPM can read. With no list, any EK counts as `genuine`."""
        P = gpk.params

        abort_unless(genuine is None or EK in genuine, "endorsement", "EK is no genuine TPM's")
        ni, ne = rng.bits("ni", P.lH), rng.bits("ne", P.l0)
        ce = encrypt(self.residues(EK), ne.to_bytes(P.l0 // 8), rng)
        return IssuerNonces(gpk, ni, ce), OpenJoin(ni, ne, application.U)

    @step("Join 4.c", party="Host")
    def hash_join(
        self, gpk: GroupKey, application: Application, commitment: Commitment, nonces: IssuerNonces
    ) -> HostHash:
        """Hash the long values, which spares the TPM."""
        n, R0, R1, S, U, N_I = gpk.n, gpk.R0, gpk.R1, gpk.S, application.U, application.N_I

        ch = H_join_host(
            gpk, n, R0, R1, S, U, N_I, commitment.U_tilde, commitment.N_tilde, nonces.ni
        )
        return HostHash(gpk, ch, nonces.ce)

    @step("Join 4.d", party="TPM")
    def challenge_join(self, gpk: GroupKey, hashed: HostHash, rng: Rng) -> TpmChallenge:
        """The TPM's own nonce keeps the Host from choosing c."""
        nt = rng.bits("nt", gpk.params.l0)
        c = H_join_tpm(gpk, hashed.ch, nt)
        return TpmChallenge(c, nt)

    @step("Join 4.e", party="TPM")
    def respond(
        self,
        gpk: GroupKey,
        tpm: Tpm,
        opening: Opening,
        r: Masks,
        asked: TpmChallenge,
        hashed: HostHash,
    ) -> Proof:
        """Answer over the integers, and tie U to the endorsement key: one RSA decryption."""
        c = asked.c

        sf0 = r.rf0 + c * opening.f0
        sf1 = r.rf1 + c * opening.f1
        sv_prime = r.rv_prime + c * opening.v_prime
        ne = int.from_bytes(decrypt(self.residues(tpm.EK), tpm.d, hashed.ce))
        aU = H_auth(gpk, opening.U, ne)
        return Proof(gpk, c, asked.nt, sf0, sf1, sv_prime, aU)

    @step("Join 4.f", party="Host")
    def forward_proof(self, proof: Proof) -> Proof:
        """Pass the proof on to the Issuer."""
        return proof

    @step("Join 4.g", party="Issuer")
    def check_proof(
        self, gpk: GroupKey, own: OwnBase, application: Application, proof: Proof, opened: OpenJoin
    ) -> None:
        """Check the proof, and that the endorsed TPM made it. U is a unit, by decoding."""
        P, n, R0, R1, S = gpk.params, gpk.n, gpk.R0, gpk.R1, gpk.S
        U, N_I, zeta_I, ni, ne = application.U, application.N_I, own.zeta_I, opened.ni, opened.ne
        c, sf0, sf1, sv_prime = proof.c, proof.sf0, proof.sf1, proof.sv_prime

        abort_unless(U == opened.U, "join-open", "no join is open for U; is this a replay?")
        abort_unless(gpk.in_subgroup(N_I), "pseudonym-subgroup", "N_I does not have order ρ")
        for name, s, bits in (
            ("sf0", sf0, P.masks["f0"]),
            ("sf1", sf1, P.masks["f1"]),
            ("sv_prime", sv_prime, P.v_prime_mask),
        ):
            abort_unless(0 <= s < 2 ** (bits + 1), f"range-{name}", f"{name} is out of range")
        abort_unless(
            proof.aU == H_auth(gpk, U, ne), "join-auth", "aU is wrong: U is not the endorsed TPM's"
        )

        U_hat = product((U, -c), (R0, sf0), (R1, sf1), (S, sv_prime))
        N_hat = product((N_I, -c), (zeta_I, sf0 + sf1 * 2**P.lf))
        ch = H_join_host(gpk, n, R0, R1, S, U, N_I, U_hat, N_hat, ni)
        abort_unless(
            c == H_join_tpm(gpk, ch, proof.nt), "join-proof", "the proof of f and v' is false"
        )

    @step("Join 5", party="Issuer")
    def certify(
        self, gpk: GroupKey, isk: IssuerKey, application: Application, rng: Rng
    ) -> Certified:
        """A Camenisch-Lysyanskaya signature on what U holds. It must follow step 4.g."""
        P, S, Z, U = gpk.params, gpk.S, gpk.Z, application.U

        # Departure: the scheme has no such test. But -U passes step 4 whenever c is even, and
        # A^e = ±B would then tell the parity of d.
        abort_unless(is_square(U, isk.p, isk.q), "U-square", "U is not a quadratic residue")
        v_second = 2 ** (P.lv - 1) + rng.bits("v_hat", P.lv - 1)
        e = self.random_prime(rng, "e", P.e_interval.start, P.e_interval.stop)
        B = Z / (U * S**v_second)
        d = inverse(e, order(isk.p, isk.q))
        A = B**d
        return Certified(U, v_second, e, d, A, B)

    @step("Join 6.a", party="Host")
    def choose_nonce(self, gpk: GroupKey, rng: Rng) -> HostNonce:
        """Ask for a fresh proof."""
        return HostNonce(gpk, rng.bits("nh", gpk.params.l0))

    @step("Join 6.b", party="Issuer")
    def prove_credential(
        self, gpk: GroupKey, isk: IssuerKey, kept: Certified, asked: HostNonce, rng: Rng
    ) -> Issued:
        """Prove that A lies in ⟨h⟩. A mark outside it would show through T1 in every signature."""
        n, S, Z, m = gpk.n, gpk.S, gpk.Z, order(isk.p, isk.q)
        U, v_second, A, B = kept.U, kept.v_second, kept.A, kept.B

        re = rng.between("re", 0, m)
        A_tilde = B**re
        c_prime = H_cred(gpk, n, Z, S, U, v_second, A, A_tilde, asked.nh)
        se = (re - c_prime * kept.d) % m
        return Issued(gpk, c_prime, se, A, kept.e, v_second)

    @run_by("Issuer")
    def record(self, gpk: GroupKey, EK: int, N_I: ZGamma) -> Registration:
        return Registration(gpk, EK, N_I)

    @step("Join 6.c", party="Host")
    def check_credential(
        self, gpk: GroupKey, application: Application, asked: HostNonce, issued: Issued
    ) -> Credential:
        """Check the credential, and keep (A, e)."""
        P, n, S, Z, U = gpk.params, gpk.n, gpk.S, gpk.Z, application.U
        c_prime, se, A, e, v_second = issued.c_prime, issued.se, issued.A, issued.e, issued.v_second

        abort_unless(
            P.e_interval.start <= e < P.e_interval.stop, "e-range", "e is out of its interval"
        )
        abort_unless(self.is_prime(e), "e-prime", "e is not prime")
        B = Z / (U * S**v_second)
        A_hat = product((A, c_prime), (B, se))
        abort_unless(
            c_prime == H_cred(gpk, n, Z, S, U, v_second, A, A_hat, asked.nh),
            "credential-proof",
            "the proof that A is a power of B is false",
        )
        # Departure: the scheme stops there, but that proof says nothing about e.
        abort_unless(
            A**e == B, "credential", "A^e differs from Z/(U·S^v''), so this is no credential"
        )
        return Credential(gpk, A, e)

    @step("Join 7", party="Host")
    def forward_share(self, gpk: GroupKey, issued: Issued) -> IssuerShare:
        """Pass v'' on to the TPM."""
        return IssuerShare(gpk, issued.v_second)

    @step("Join 8", party="TPM")
    def store(self, gpk: GroupKey, opening: Opening, share: IssuerShare) -> TpmKey:
        """Now A^e·R0^f0·R1^f1·S^v = Z."""
        v = opening.v_prime + share.v_second
        return TpmKey(gpk, opening.f0, opening.f1, v)

    @run_by("Host")
    def keep(self, gpk: GroupKey, tpm: TpmKey, cre: Credential) -> Platform:
        return Platform(gpk, tpm, cre)

    join = steps(
        *(send_key_proof, check_key_once, manufacture, issuer_base, apply, own_base, screen),
        *(commit, choose_nonces, hash_join, challenge_join, respond, forward_proof, check_proof),
        *(certify, choose_nonce, prove_credential, record, check_credential, forward_share),
        *(store, keep),
    )

    def verifier_nonce(self, gpk: GroupKey, nonce: bytes | None) -> VerifierNonce:
        """nv. A nonce of another length is hashed to fit; none at all is 0, so allows replays."""
        if nonce is None:
            return VerifierNonce(0)
        fits = 8 * len(nonce) == gpk.params.lH
        return VerifierNonce(int.from_bytes(nonce) if fits else H_nonce(gpk, nonce))

    @step("Sign 1.a", party="Host")
    def choose_base(self, gpk: GroupKey, bsn: bytes | None, rng: Rng) -> Base:
        """A short power without a basename, and a long one with."""
        zeta = gpk.gamma ** rng.scalar("k", gpk.rho) if bsn is None else gpk.base(SIGNING, bsn)
        return Base(gpk, zeta)

    @step("Sign 1.b", party="TPM")
    def check_base(self, gpk: GroupKey, base: Base) -> None:
        """Outside ⟨γ⟩, ζ^f would leak f modulo small primes. Inside, the Host still chooses ζ."""
        abort_unless(gpk.in_subgroup(base.zeta), "zeta-subgroup", "ζ does not have order ρ")

    @step("Sign 2.a", party="Host")
    def blind(self, gpk: GroupKey, cre: Credential, rng: Rng) -> Blinded:
        """Hide the credential."""
        P, g_prime, g, h = gpk.params, gpk.g_prime, gpk.g, gpk.h

        w, r = rng.bits("w", P.ln + P.l0), rng.bits("r", P.ln + P.l0)
        T1 = cre.A * h**w
        T2 = product((g, w), (h, cre.e), (g_prime, r))
        return Blinded(w, r, T1, T2)

    @step("Sign 2.b", party="TPM")
    def tpm_name(self, gpk: GroupKey, tpm: TpmKey, base: Base) -> Pseudonym:
        """The pseudonym under this ζ. One short power."""
        N_V = base.zeta ** (tpm.f0 + tpm.f1 * 2**gpk.params.lf)
        return Pseudonym(gpk, N_V)

    @step("Sign 3.a.i", party="TPM")
    def tpm_commit(self, gpk: GroupKey, base: Base, rng: Rng) -> tuple[TpmCommitment, TpmMasks]:
        """The TPM's share of the first move: nine tenths of its time in Table 1b."""
        P, R0, R1, S = gpk.params, gpk.R0, gpk.R1, gpk.S

        # Departure: Chen, Page and Smart give rf0 and rf1 688 bits each. The scheme's formula gives
        # 344, which also fits their times better.
        rv, rf0, rf1 = (rng.bits(f"r{x}", P.masks[x]) for x in ("v", "f0", "f1"))
        T1t = R0**rf0 * R1**rf1 * S**rv
        N_tilde = base.zeta ** ((rf0 + rf1 * 2**P.lf) % gpk.rho)
        return TpmCommitment(gpk, T1t, N_tilde), TpmMasks(rv, rf0, rf1)

    @step("Sign 3.a.ii", party="Host")
    def host_commit(
        self, gpk: GroupKey, B: Blinded, share: TpmCommitment, rng: Rng
    ) -> HostCommitment:
        """T̃1 is for the credential, T̃2 for T2's opening, and T̃3 shows that ew is e times w."""
        P, g_prime, g, h = gpk.params, gpk.g_prime, gpk.g, gpk.h

        re, ree, rw, rew, rr, rer = (
            rng.bits(f"r{x}", P.masks[x]) for x in ("e", "ee", "w", "ew", "r", "er")
        )
        T1_tilde = share.T1t * product((B.T1, re), (h, -rew))
        T2_tilde = product((g, rw), (h, re), (g_prime, rr))
        T3_tilde = product((B.T2, -re), (g, rew), (h, ree), (g_prime, rer))
        return HostCommitment(
            re, ree, rw, rew, rr, rer, T1_tilde, T2_tilde, T3_tilde, share.N_tilde
        )

    @step("Sign 3.b.i", party="Host")
    def host_hash(
        self,
        gpk: GroupKey,
        base: Base,
        B: Blinded,
        named: Pseudonym,
        C: HostCommitment,
        nv: int,
        msg: bytes,
        b: bool = FROM_OUTSIDE,
    ) -> SignRequest:
        """Hash the long values and the Verifier's nonce, which spares the TPM."""
        tildes = C.T1_tilde, C.T2_tilde, C.T3_tilde, C.N_tilde
        ch = H_sign_host(gpk, gpk.PK, base.zeta, B.T1, B.T2, named.N_V, *tildes, nv)
        return SignRequest(gpk, ch, b, msg)

    @step("Sign 3.b.ii", party="TPM")
    def challenge(self, gpk: GroupKey, request: SignRequest, rng: Rng) -> TpmChallenge:
        """The TPM hashes the message itself, so it knows what it signs."""
        nt = rng.bits("nt", gpk.params.l0)
        c = H_sign_message(gpk, H_sign_tpm(gpk, request.ch, nt), request.b, request.msg)
        return TpmChallenge(c, nt)

    @step("Sign 3.c.i", party="TPM")
    def tpm_respond(
        self, gpk: GroupKey, tpm: TpmKey, r: TpmMasks, asked: TpmChallenge
    ) -> TpmResponse:
        """Answer over the integers."""
        c = asked.c

        sv = r.rv + c * tpm.v
        sf0 = r.rf0 + c * tpm.f0
        sf1 = r.rf1 + c * tpm.f1
        return TpmResponse(gpk, c, asked.nt, sv, sf0, sf1)

    @step("Sign 3.c.ii", party="Host")
    def host_respond(
        self, gpk: GroupKey, cre: Credential, B: Blinded, C: HostCommitment, answer: TpmResponse
    ) -> HostResponse:
        """se hides only e's offset in its interval, so that a short se shows e to lie there."""
        c, e, w, r = Challenge(answer.c), cre.e, B.w, B.r

        se = C.re + c * (e - 2 ** (gpk.params.le - 1))
        see = C.ree + c * e**2
        sw = C.rw + c * w
        sew = C.rew + c * e * w
        sr = C.rr + c * r
        ser = C.rer + c * e * r
        return HostResponse(se, see, sw, sew, sr, ser)

    @step("Sign 4", party="Host")
    def assemble(
        self,
        gpk: GroupKey,
        base: Base,
        B: Blinded,
        named: Pseudonym,
        tpm: TpmResponse,
        host: HostResponse,
    ) -> Signature:
        """Put σ together."""
        return Signature(gpk, base.zeta, B.T1, B.T2, named.N_V, **tpm.fields(), **host.fields())

    sign = steps(
        *(verifier_nonce, choose_base, check_base, blind, tpm_name, tpm_commit, host_commit),
        *(host_hash, challenge, tpm_respond, host_respond, assemble),
    )

    @step("Verify 1", party="Verifier")
    def recompute(self, gpk: GroupKey, sigma: Signature) -> Recomputed:
        """Four products of powers. Decoding has checked that T1 and T2 are units."""
        P = gpk.params
        g_prime, g, h, S, Z, R0, R1 = gpk.g_prime, gpk.g, gpk.h, gpk.S, gpk.Z, gpk.R0, gpk.R1
        zeta, T1, T2, N_V, c = sigma.zeta, sigma.T1, sigma.T2, sigma.N_V, sigma.c
        sv, sf0, sf1, se, see = sigma.sv, sigma.sf0, sigma.sf1, sigma.se, sigma.see
        sw, sew, sr, ser = sigma.sw, sigma.sew, sigma.sr, sigma.ser

        # Departure: the scheme tests sf0, sf1 and se, in step 2. Testing all, and first, bounds the
        # work. Without se's lower bound anyone can sign, with e = 1 and A = Z/(R0^f0·R1^f1·S^v).
        for secret, bits in P.masks.items():
            s = getattr(sigma, f"s{secret}")
            require(0 <= s < 2 ** (bits + 1), f"range-s{secret}", f"s{secret} is out of range")

        E = se + c * 2 ** (P.le - 1)
        T1_hat = product((Z, -c), (T1, E), (R0, sf0), (R1, sf1), (S, sv), (h, -sew))
        T2_hat = product((T2, -c), (g, sw), (h, E), (g_prime, sr))
        T3_hat = product((T2, -E), (g, sew), (h, see), (g_prime, ser))
        N_hat = product((N_V, -c), (zeta, sf0 + sf1 * 2**P.lf))
        return Recomputed(T1_hat, T2_hat, T3_hat, N_hat)

    @step("Verify 2", party="Verifier")
    def check_challenge(
        self,
        gpk: GroupKey,
        msg: bytes,
        nv: int,
        sigma: Signature,
        hats: Recomputed,
        b: bool = FROM_OUTSIDE,
    ) -> None:
        """Three hashes, and two short powers."""
        zeta, T1, T2, N_V = sigma.zeta, sigma.T1, sigma.T2, sigma.N_V
        T1_hat, T2_hat, T3_hat, N_hat = hats.T1_hat, hats.T2_hat, hats.T3_hat, hats.N_hat

        ch = H_sign_host(gpk, gpk.PK, zeta, T1, T2, N_V, T1_hat, T2_hat, T3_hat, N_hat, nv)
        require(
            sigma.c == H_sign_message(gpk, H_sign_tpm(gpk, ch, sigma.nt), b, msg),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The signature is forged or altered, "
            "or is for another message, nonce or group.",
        )
        require(gpk.in_subgroup(zeta), "zeta-subgroup", "ζ does not have order ρ")
        require(
            gpk.in_subgroup(N_V),
            "pseudonym-subgroup",
            "N_V does not have order ρ, so it could pass for another's, or dodge the rogue list",
        )

    @step("Verify 3", party="Verifier")
    def check_basename(self, gpk: GroupKey, bsn: bytes, sigma: Signature) -> None:
        """One long power."""
        require(
            sigma.zeta == gpk.base(SIGNING, bsn), "basename", "ζ is not the hash of this basename"
        )

    def check_any_basename(self, gpk: GroupKey, bsn: bytes | None, sigma: Signature) -> None:
        if bsn is not None:
            self.check_basename(gpk, bsn, sigma)

    @step("Verify 4", party="Verifier")
    def check_rogues(self, sigma: Signature, rogues: Sequence[int]) -> None:
        """One short power for each leaked f = f0 + f1·2^lf."""
        for f in rogues:
            require(
                sigma.N_V != sigma.zeta**f, "revoked-key", "the signer's key has leaked", Revoked
            )

    verify = steps(verifier_nonce, recompute, check_challenge, check_any_basename, check_rogues)

    def pseudonym(self, sigma: Signature) -> ZGamma:
        """Link: two valid signatures under one basename are one TPM's exactly if N_V is equal."""
        return sigma.N_V

    @step("Rogue Tagging", party="Verifier")
    def leaked_key(self, gpk: GroupKey, key: Platform) -> Annotated[int, Bits(lambda P: P.lrho)]:
        """The f to be listed, if the Issuer did certify it."""
        A, e, f0, f1, v = key.cre.A, key.cre.e, key.tpm.f0, key.tpm.f1, key.tpm.v
        interval = gpk.params.e_interval

        # Departure: the scheme tests the equation alone. With e = 1 anyone could fill the list.
        abort_unless(interval.start <= e < interval.stop, "e-range", "e is out of its interval")
        abort_unless(
            product((A, e), (gpk.R0, f0), (gpk.R1, f1), (gpk.S, v)) == gpk.Z,
            "credential-key",
            "the credential is not on this key",
        )
        return int(f0 + f1 * 2**gpk.params.lf)
