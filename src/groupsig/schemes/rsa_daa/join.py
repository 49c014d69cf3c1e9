"""Join, steps 1 to 4: the TPM commits to its secret f, and proves that it is genuine and knows f.

Recalled, under the step numbers of Chen, Page and Smart's Table 1a. Steps 5 to 8 are in `issue`.
A failed check raises `ProtocolError`.

They fold the endorsement key into step 4 without saying where; it is placed here by their times.
The TPM multiplies single powers, as theirs does, and the other parties call `product`.
"""

from collections.abc import Collection, Sequence

from groupsig.algebra import Residue
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes, Integer
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.rsa_daa.endorsement import Tpm, decrypt, encrypt
from groupsig.schemes.rsa_daa.hashes import SIGNING, H_auth, H_f, H_join_host, H_join_tpm, H_pk
from groupsig.schemes.rsa_daa.keys import GroupKey


class IssuerBase(Message[GroupKey]):
    """From the Host to the TPM."""

    zeta_I: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"zeta_I": gpk.ZGamma}


class Application(Message[GroupKey]):
    """A commitment to f, and the TPM's pseudonym with this Issuer."""

    U: Residue
    N_I: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"U": gpk.Zn, "N_I": gpk.ZGamma}


class Opening(Record, secret=True):
    """What the TPM keeps from step 2 to step 8."""

    f0: int
    f1: int
    v_prime: int
    U: Residue
    zeta_I: Residue


class Commitment(Message[GroupKey]):
    """The first move of the TPM's proof."""

    U_tilde: Residue
    N_tilde: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"U_tilde": gpk.Zn, "N_tilde": gpk.ZGamma}


class Masks(Record, secret=True):
    """What the TPM keeps from step 4.a to step 4.e, and then erases."""

    rf0: int
    rf1: int
    rv_prime: int


class IssuerNonces(Message[GroupKey]):
    """ni for the Host, and ne encrypted to the TPM."""

    ni: int
    ce: bytes

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"ni": Integer(gpk.params.lH), "ce": Bytes(gpk.params.lEK // 8)}


OpenJoins = dict[Application, tuple[int, int]]
"""The Issuer's state from step 4.b to step 4.g: ni and ne for each application."""


class HostHash(Message[GroupKey]):
    """From the Host to the TPM."""

    ch: int
    ce: bytes

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"ch": Integer(gpk.params.lH), "ce": Bytes(gpk.params.lEK // 8)}


class TpmChallenge(Record):
    """A challenge, with the nonce that the TPM put into it."""

    c: int
    nt: int


class Proof(Message[GroupKey]):
    """The proof of f0, f1 and v'. Only the endorsed TPM could have made aU."""

    c: int
    nt: int
    sf0: int
    sf1: int
    sv_prime: int
    aU: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P = gpk.params
        return {
            "c": Integer(P.lH),
            "nt": Integer(P.l0),
            **dict.fromkeys(("sf0", "sf1"), Integer(P.masks["f0"] + 1)),
            "sv_prime": Integer(P.v_prime_mask + 1),
            "aU": Integer(P.lH),
        }


@step("Join 1", party="Host")
def issuer_base(gpk: GroupKey, prefix: int) -> IssuerBase:
    """Hash the Issuer's basename to ζ_I."""
    # Departure: the 2004 scheme hashes with the prefix of Sign. A Verifier that takes the Issuer's
    # basename then sees N_V = N_I, which the Issuer can name (Smyth, Ryan and Chen 2007; recalled).
    abort_unless(
        prefix != SIGNING,
        "basename-reuse",
        "ζ_I would be the ζ of a Verifier with the Issuer's basename, who could then name signers",
    )
    zeta_I = gpk.base(prefix, gpk.issuer_name)
    return IssuerBase(gpk, zeta_I)


@step("Join 2", party="TPM")
def apply(gpk: GroupKey, tpm: Tpm, asked: IssuerBase, *, rng: Rng) -> tuple[Application, Opening]:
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


@step("Join 3", party="Issuer")
def screen(
    zeta_I: Residue, application: Application, rogue_list: Sequence[int], seen: Collection[Residue]
) -> None:
    """One power per rogue. `seen` has each N_I that the Issuer's policy lets join no more."""
    N_I = application.N_I

    for f in rogue_list:
        abort_unless(N_I != zeta_I**f, "rogue-key", "this f has leaked, and is on the rogue list")
    abort_unless(N_I not in seen, "join-repeated", "a TPM with this N_I has joined before")


@step("Join 4.a", party="TPM")
def commit(gpk: GroupKey, opening: Opening, *, rng: Rng) -> tuple[Commitment, Masks]:
    """Begin the proof that U and N_I hold the same f."""
    P, R0, R1, S = gpk.params, gpk.R0, gpk.R1, gpk.S

    rf0, rf1 = rng.bits("rf0", P.masks["f0"]), rng.bits("rf1", P.masks["f1"])
    rv_prime = rng.bits("rv_prime", P.v_prime_mask)
    U_tilde = R0**rf0 * R1**rf1 * S**rv_prime
    N_tilde = opening.zeta_I ** (rf0 + rf1 * 2**P.lf)
    return Commitment(gpk, U_tilde, N_tilde), Masks(rf0, rf1, rv_prime)


@step("Join 4.b", party="Issuer")
def choose_nonces(
    gpk: GroupKey,
    application: Application,
    EK: int,
    accepted: Collection[int],
    joins: OpenJoins,
    *,
    rng: Rng,
) -> IssuerNonces:
    """Send a nonce that only the TPM with this endorsement key can read."""
    P = gpk.params

    abort_unless(EK in accepted, "endorsement", "the endorsement key is not a genuine TPM's")
    ni, ne = rng.bits("ni", P.lH), rng.bits("ne", P.l0)
    ce = encrypt(gpk, EK, ne.to_bytes(P.l0 // 8), rng)
    joins[application] = ni, ne
    return IssuerNonces(gpk, ni, ce)


@step("Join 4.c", party="Host")
def host_hash(
    gpk: GroupKey, application: Application, commitment: Commitment, nonces: IssuerNonces
) -> HostHash:
    """Hash the long values, which spares the TPM."""
    n, R0, R1, S, U, N_I = gpk.n, gpk.R0, gpk.R1, gpk.S, application.U, application.N_I

    ch = H_join_host(gpk, n, R0, R1, S, U, N_I, commitment.U_tilde, commitment.N_tilde, nonces.ni)
    return HostHash(gpk, ch, nonces.ce)


@step("Join 4.d", party="TPM")
def challenge(gpk: GroupKey, hashed: HostHash, *, rng: Rng) -> TpmChallenge:
    """The TPM's own nonce keeps the Host from choosing c."""
    nt = rng.bits("nt", gpk.params.l0)
    c = H_join_tpm(gpk, hashed.ch, nt)
    return TpmChallenge(c, nt)


@step("Join 4.e", party="TPM")
def respond(
    gpk: GroupKey, tpm: Tpm, opening: Opening, r: Masks, asked: TpmChallenge, hashed: HostHash
) -> Proof:
    """Answer over the integers, and tie U to the endorsement key: one RSA decryption."""
    c = asked.c

    sf0 = r.rf0 + c * opening.f0
    sf1 = r.rf1 + c * opening.f1
    sv_prime = r.rv_prime + c * opening.v_prime
    ne = int.from_bytes(decrypt(gpk, tpm, hashed.ce))
    aU = H_auth(gpk, opening.U, ne)
    return Proof(gpk, c, asked.nt, sf0, sf1, sv_prime, aU)


@step("Join 4.f", party="Host")
def forward_proof(proof: Proof) -> Proof:
    """Pass the proof on to the Issuer."""
    return proof


@step("Join 4.g", party="Issuer")
def check_proof(
    gpk: GroupKey, zeta_I: Residue, application: Application, proof: Proof, joins: OpenJoins
) -> None:
    """Check the proof, and that the endorsed TPM made it. Decoding has checked that U is a unit."""
    P, n, R0, R1, S = gpk.params, gpk.n, gpk.R0, gpk.R1, gpk.S
    U, N_I = application.U, application.N_I
    c, sf0, sf1, sv_prime = proof.c, proof.sf0, proof.sf1, proof.sv_prime

    abort_unless(application in joins, "join-open", "no join is open for U; is this a replay?")
    ni, ne = joins.pop(application, (0, 0))  # the nonces are good for one attempt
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

    U_hat = gpk.Zn.product((U, -c), (R0, sf0), (R1, sf1), (S, sv_prime))
    N_hat = gpk.ZGamma.product((N_I, -c), (zeta_I, sf0 + sf1 * 2**P.lf))
    ch = H_join_host(gpk, n, R0, R1, S, U, N_I, U_hat, N_hat, ni)
    abort_unless(c == H_join_tpm(gpk, ch, proof.nt), "join-proof", "the proof of f and v' is false")
