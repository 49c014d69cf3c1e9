"""Join: Chen, Page and Smart, Figure 1, with the step names of Table 1c.

A failed check raises `ProtocolError`. The parts that other variants share are functions of their
own, each below the step that it belongs to.
"""

from collections.abc import Collection, Sequence
from hmac import compare_digest

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes, frame
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.ecc_daa import credential
from groupsig.schemes.ecc_daa.credential import CredentialCheck
from groupsig.schemes.ecc_daa.endorsement import BLOCK, DEC, ENC, MAC, Ciphertext
from groupsig.schemes.ecc_daa.hashes import H2, PRF
from groupsig.schemes.ecc_daa.keys import Credential, Domain, GroupKey, IssuerKey, TpmKey

OpenJoins = dict[bytes, bytes]
"""The Issuer's state between two steps: the key kM for each nonce nI."""


class Tpm(Record, secret=True):
    """A TPM as it leaves the factory."""

    SK: int
    DAAseed: bytes
    cnt: int = 0


class EndorsementKey(Message[Domain]):
    """PK = [SK]P1."""

    PK: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"PK": par.G1}


class IssuerRequest(Message[Domain]):
    """The figure's comm_req: kM, encrypted to the TPM, and a nonce."""

    cI: Ciphertext
    nI: bytes

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"cI": Nested(Ciphertext, par), "nI": Bytes(par.nonce_size)}


class Application(Message[Domain]):
    """Q2 = [skT]P1, and a proof of knowledge of skT."""

    Q2: Point
    v: int
    w: int
    nI: bytes

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"Q2": par.G1, "v": par.Zq, "w": par.Zq, "nI": Bytes(par.nonce_size)}


class TpmResponse(Application):
    """The figure's comm: the same, with a MAC that only the endorsed TPM could make."""

    gamma: bytes

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**Application.layout(par), "gamma": Bytes(BLOCK)}


class JoinSecret(Record, secret=True):
    """What the TPM keeps between its two steps."""

    skT: int
    Q2: Point


class IssuerResponse(Message[Domain]):
    """The figure's cre: three quarters of a credential."""

    A: Point
    B: Point
    C: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return dict.fromkeys(("A", "B", "C"), par.G1)


class TpmOpening(Message[Domain]):
    """The last quarter."""

    D: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"D": par.G1}


@step("Endorse", party="Manufacturer")
def manufacture(par: Domain, *, rng: Rng) -> tuple[EndorsementKey, Tpm]:
    """Make a TPM: step 4 of the paper's Setup."""
    SK = rng.scalar("SK", par.q)
    return EndorsementKey(par, SK * par.P1), Tpm(SK, rng.bytes("DAAseed", 32))


@step("Issuer Request", party="Issuer")
def issuer_request(
    par: Domain, PK: Point, accepted: Collection[Point], joins: OpenJoins, *, rng: Rng
) -> IssuerRequest:
    """Send a MAC key that only the TPM with this endorsement key can read. 2 multiplications."""
    # Departure: the paper lets PK = O pass, under which anyone could read kM.
    abort_unless(not PK.is_identity, "PK-identity", "the endorsement key is the identity")
    abort_unless(PK in accepted, "endorsement", "the endorsement key is not a genuine TPM's")

    kM = rng.bytes("kM", 32)
    cI = ENC(par, PK, kM, rng=rng)
    nI = rng.bytes("nI", par.nonce_size)
    joins[nI] = kM
    return IssuerRequest(par, cI, nI)


@step("TPM Response", party="TPM")
def tpm_response(
    par: Domain, tpm: Tpm, KI: bytes, X: bytes, Y: bytes, request: IssuerRequest, *, rng: Rng
) -> tuple[TpmResponse, JoinSecret]:
    """Derive skT, and prove it. X and Y are mere bytes to a TPM. 3 multiplications."""
    nI = request.nI

    digest = PRF(par, tpm.DAAseed, KI, tpm.cnt, size=par.Zq.size + 16)
    skT = 1 + int.from_bytes(digest) % (par.q - 1)
    kM = DEC(par, tpm.SK, request.cI)
    Q2, v, w = prove_key(par, skT, X, Y, nI, rng)
    gamma = _gamma(par, kM, Q2, v, w)
    return TpmResponse(par, Q2, v, w, nI, gamma), JoinSecret(skT, Q2)


def prove_key(
    par: Domain, skT: int, X: bytes, Y: bytes, nI: bytes, rng: Rng
) -> tuple[Point, int, int]:
    """Q2, and a Schnorr proof (v, w) of its logarithm."""
    P1, q = par.P1, par.q

    Q2 = skT * P1
    u = rng.scalar("u", q)
    U = u * P1
    v = H2(par, P1, Q2, U, X, Y, nI)
    w = (u + v * skT) % q
    return Q2, v, w


def _gamma(par: Domain, kM: bytes, Q2: Point, v: int, w: int) -> bytes:
    return MAC(kM, frame(bytes(par.P1), bytes(Q2), par.Zq.encode(v), par.Zq.encode(w)))


@step("Issuer Response", party="Issuer")
def issuer_response(
    gpk: GroupKey,
    isk: IssuerKey,
    joins: OpenJoins,
    response: TpmResponse,
    rogue_list: Sequence[int],
    *,
    rng: Rng,
) -> IssuerResponse:
    """Check the TPM's response, and certify Q2. 6 multiplications, and one per rogue."""
    check_origin(gpk.par, joins, response)
    check_key(gpk, response, rogue_list)
    return certify(gpk.par, isk, response.Q2, rng)


def check_origin(par: Domain, joins: OpenJoins, response: TpmResponse) -> None:
    """Only the TPM that the request was encrypted to knows kM."""
    Q2, v, w, nI, gamma = response.Q2, response.v, response.w, response.nI, response.gamma

    abort_unless(nI in joins, "join-open", "no join is open under nI; is this a replay?")
    abort_unless(
        compare_digest(gamma, _gamma(par, joins[nI], Q2, v, w)),
        "join-mac",
        "γ is wrong, so the response is not from the endorsed TPM",
    )
    # Departure: the paper leaves the join open, so that a replay would get a second credential.
    del joins[nI]


def check_key(gpk: GroupKey, application: Application, rogue_list: Sequence[int]) -> None:
    """The applicant knows the logarithm of Q2, and that has not leaked."""
    par, P1, X, Y = gpk.par, gpk.par.P1, gpk.X, gpk.Y
    Q2, v, w, nI = application.Q2, application.v, application.w, application.nI

    # Departure: the paper lets Q2 = O pass, whose logarithm everyone knows.
    abort_unless(not Q2.is_identity, "Q2-identity", "Q2 is the identity: skT would be 0")
    U_prime = par.G1.product((P1, w), (Q2, -v))  # [w]P1 - [v]Q2
    v_prime = H2(par, P1, Q2, U_prime, X, Y, nI)
    abort_unless(v == v_prime, "join-proof", "the proof of skT is false")
    for f in rogue_list:
        abort_unless(Q2 != f * P1, "rogue-key", "this skT has leaked, and is on the rogue list")


def certify(par: Domain, isk: IssuerKey, Q2: Point, rng: Rng) -> IssuerResponse:
    """A blind Camenisch-Lysyanskaya signature on skT."""
    P1, q, x, y = par.P1, par.q, isk.x, isk.y

    r = rng.scalar("r", q)
    A = r * P1
    B = y * A
    C = par.G1.product((A, x), (Q2, r * x * y % q))  # [x]A + [rxy]Q2
    return IssuerResponse(par, A, B, C)


@step("TPM Open", party="TPM")
def tpm_open(par: Domain, secret: JoinSecret, B: Point) -> tuple[TpmOpening, TpmKey]:
    """One multiplication. The Host chooses B, so this is a static Diffie-Hellman oracle."""
    # Departure: the paper lets B = O pass, whose D would not depend on skT.
    abort_unless(not B.is_identity, "B-identity", "B is the identity")
    D = secret.skT * B
    return TpmOpening(par, D), TpmKey(par, secret.skT)


@step("Host Verify", party="Host")
def host_verify(gpk: GroupKey, issued: IssuerResponse, D: Point, *, rng: Rng) -> Credential:
    """Check the credential, and keep it."""
    cre = Credential(gpk.par, issued.A, issued.B, issued.C, D)
    check_credential(gpk, cre, credential.batched, rng)
    return cre


def check_credential(gpk: GroupKey, cre: Credential, holds: CredentialCheck, rng: Rng) -> None:
    """Raise `ProtocolError` unless this issuer made the credential."""
    A, B, C, D = cre.A, cre.B, cre.C, cre.D

    # Departure: the paper lets four identities pass, which meet both equations under every key.
    abort_unless(
        not any(point.is_identity for point in (A, B, C, D)),
        "credential-identity",
        "A, B, C or D is the identity",
    )
    abort_unless(
        holds(gpk, A, B, C, D, rng),
        "credential-pairing",
        "the pairing equations fail, so this is no credential on skT under this issuer key",
    )
