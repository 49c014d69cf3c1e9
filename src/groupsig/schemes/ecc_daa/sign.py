"""Sign: Chen, Page and Smart, Figure 2, with the step names of Table 1d.

The steps come first. Their parts follow in the figure's order, as functions of their own, since
precomputation runs the same equations at other times. A failed check raises `ProtocolError`.
"""

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Basename, Bytes
from groupsig.core.messages import Layout, Maybe, Message, Nested, Repeated
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.ecc_daa.hashes import H1, H4, H5
from groupsig.schemes.ecc_daa.keys import Credential, Domain, TpmKey


class Randomised(Record, secret=True):
    """The credential times l: as valid as the original, and unlinkable to it."""

    l: int
    R: Point
    S: Point
    T: Point
    W: Point


class SignRequest(Message[Domain]):
    """From the Host to the TPM."""

    c: int
    J: Point
    S: Point
    msg: bytes
    bsn: bytes | None

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"c": par.Zq, "J": par.G1, "S": par.G1, "msg": Bytes(), "bsn": Basename()}


class Commitment(Record, secret=True):
    """The first move of the TPM's proof. Two responses to one of these give skT away."""

    r: int
    J: Point
    K: Point
    R1: Point
    R2: Point


class SignResponse(Message[Domain]):
    """From the TPM to the Host."""

    K: Point
    h: int
    s: int
    nT: bytes

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"K": par.G1, "h": par.Zq, "s": par.Zq, "nT": Bytes(par.nonce_size)}


class NonRevocationProof(Message[Domain]):
    """Shows that the signer did not make one listed signature. `revocation` makes and checks it."""

    T_prime: Point
    c: int
    su: int
    sv: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"T_prime": par.G1, **dict.fromkeys(("c", "su", "sv"), par.Zq)}


class Signature(Message[Domain]):
    """σ. Only the variant `hardened` ever leaves out J and K."""

    R: Point
    S: Point
    T: Point
    W: Point
    J: Point | None
    K: Point | None
    h: int
    s: int
    nV: bytes
    nT: bytes
    proofs: tuple[NonRevocationProof, ...] = ()

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {
            **dict.fromkeys(("R", "S", "T", "W"), par.G1),
            **dict.fromkeys(("J", "K"), Maybe(par.G1)),
            **dict.fromkeys(("h", "s"), par.Zq),
            **dict.fromkeys(("nV", "nT"), Bytes(par.nonce_size)),
            "proofs": Repeated(Nested(NonRevocationProof, par)),
        }

    @property
    def JK(self) -> tuple[Point, Point]:
        """J and K, which count as the identity if they were left out."""
        O = self.context.G1.identity
        return O if self.J is None else self.J, O if self.K is None else self.K


@step("Start Sign", party="Host")
def start_sign(
    par: Domain, cre: Credential, msg: bytes, bsn: bytes | None, nV: bytes, *, rng: Rng
) -> tuple[SignRequest, Randomised]:
    """4 multiplications, and one more or a hash for J. No pairing."""
    J = choose_base(par, bsn, rng)
    shown = randomise(par, cre, rng)
    c = H4(par, shown.R, shown.S, shown.T, shown.W, nV)
    return SignRequest(par, c, J, shown.S, msg, bsn), shown


@step("TPM Sign", party="TPM")
def tpm_sign(par: Domain, tpm: TpmKey, request: SignRequest, *, rng: Rng) -> SignResponse:
    """Prove that K = [skT]J and W = [skT]S share one secret. 3 multiplications."""
    commitment = commit(par, tpm.skT, request.J, request.S, rng)
    return respond(par, tpm.skT, commitment, request.c, request.msg, request.bsn, rng)


@step("Finish Sign", party="Host")
def finish_sign(
    par: Domain, shown: Randomised, J: Point | None, response: SignResponse, nV: bytes
) -> Signature:
    """Put σ together. Table 1d has no row for this, as it computes nothing."""
    return assemble(par, shown, J, response, nV)


def choose_base(par: Domain, bsn: bytes | None, rng: Rng) -> Point:
    """J. One basename gives one J, and so one K: that is what links signatures."""
    if bsn is None:
        return rng.scalar("j", par.q) * par.P1  # J ← G1
    return H1(par, bsn)


def randomise(par: Domain, cre: Credential, rng: Rng) -> Randomised:
    """The rest of Start Sign, up to the hash."""
    l = rng.scalar("l", par.q)
    R, S, T, W = l * cre.A, l * cre.B, l * cre.C, l * cre.D
    return Randomised(l, R, S, T, W)


def commit(par: Domain, skT: int, J: Point, S: Point, rng: Rng) -> Commitment:
    """TPM Sign, as far as it needs no message."""
    # Departure: the paper's TPM takes any J and S. We refuse O, which proves nothing about skT.
    # No check stops a Host from learning [skT]J for a J of its choice: see `hardened`.
    abort_unless(not (J.is_identity or S.is_identity), "base-identity", "J or S is the identity")
    K = skT * J
    r = rng.scalar("r", par.q)
    R1, R2 = r * J, r * S
    return Commitment(r, J, K, R1, R2)


def respond(
    par: Domain, skT: int, commitment: Commitment, c: int, msg: bytes, bsn: bytes | None, rng: Rng
) -> SignResponse:
    """The rest of TPM Sign. The figure's str is J, K, bsn, R1 and R2."""
    r, J, K, R1, R2 = commitment.r, commitment.J, commitment.K, commitment.R1, commitment.R2

    nT = rng.bytes("nT", par.nonce_size)
    h = H5(par, c, msg, J, K, bsn, R1, R2, nT)
    s = (r + h * skT) % par.q
    return SignResponse(par, K, h, s, nT)


def assemble(
    par: Domain, shown: Randomised, J: Point | None, response: SignResponse, nV: bytes
) -> Signature:
    """σ = (R, S, T, W, J, K, h, s, nV, nT)."""
    R, S, T, W = shown.R, shown.S, shown.T, shown.W
    K = None if J is None else response.K
    return Signature(par, R, S, T, W, J, K, response.h, response.s, nV, response.nT)
