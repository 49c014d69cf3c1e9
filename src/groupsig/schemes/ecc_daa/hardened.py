"""The variant `hardened`, in which the TPM multiplies only bases that it can vouch for.

In the paper a Host learns [skT]P for any P that it likes. So a Host that is taken over can trace
its past signatures, and can weaken skT. This follows the repair of Camenisch, Drijvers and Lehmann
(2016), which is recalled and was not checked against their text; the layouts are ours. Signatures
with a basename stay traceable by whoever can ask the TPM. Steps that are not here are unchanged.

A failed check raises `ProtocolError`, or in Verify `InvalidSignature` or `Revoked`.
"""

from collections.abc import Sequence

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless, require
from groupsig.core.encoding import Basename, Bytes
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.common.proofs import SPK
from groupsig.schemes.ecc_daa import credential, join, sign
from groupsig.schemes.ecc_daa.hashes import H1, H4
from groupsig.schemes.ecc_daa.join import IssuerResponse, JoinSecret, OpenJoins, TpmResponse
from groupsig.schemes.ecc_daa.keys import Credential, Domain, GroupKey, IssuerKey, KeyProof, TpmKey
from groupsig.schemes.ecc_daa.sign import Commitment, Randomised, Signature, SignResponse
from groupsig.schemes.ecc_daa.verify import check_rogues, check_signature

KNOWS_KEY = SPK("ipk", "x, y: X = [x]P2, Y = [y]P2", masks="a b")
SAME_SCALAR = SPK("cred", "t: B = [t]P1, D = [t]Q2", masks="k")


class ProvenResponse(IssuerResponse):
    """A whole credential, and a proof (c, z) that B and D are P1 and Q2 times one scalar."""

    D: Point
    c: int
    z: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**IssuerResponse.layout(par), "D": par.G1, "c": par.Zq, "z": par.Zq}


class SignRequest(Message[Domain]):
    """From the Host to the TPM: no points."""

    c: int
    l: int
    msg: bytes
    bsn: bytes | None

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"c": par.Zq, "l": par.Zq, "msg": Bytes(), "bsn": Basename()}


@step("Prove Key", party="Issuer")
def prove_key(gpk: GroupKey, isk: IssuerKey, *, rng: Rng) -> KeyProof:
    """Prove knowledge of x and y."""
    return KeyProof(gpk.par, *KNOWS_KEY.prove(gpk.par, rng, x=isk.x, y=isk.y, X=gpk.X, Y=gpk.Y))


@step("Check Key", party="Host")
def check_key(gpk: GroupKey) -> None:
    """Check that proof."""
    proof = gpk.proof
    assert proof is not None  # decoding demands it in this variant

    abort_unless(
        KNOWS_KEY.holds(gpk.par, (proof.c, proof.s_x, proof.s_y), X=gpk.X, Y=gpk.Y),
        "key-proof",
        "the Issuer has not shown that it knows x and y",
    )


@step("Issuer Response", party="Issuer")
def issuer_response(
    gpk: GroupKey,
    isk: IssuerKey,
    joins: OpenJoins,
    response: TpmResponse,
    rogue_list: Sequence[int],
    *,
    rng: Rng,
) -> ProvenResponse:
    """The Issuer computes D itself, and proves it. 8 multiplications, and one per rogue."""
    par, P1, q, Q2 = gpk.par, gpk.par.P1, gpk.par.q, response.Q2
    join.check_origin(par, joins, response)
    join.check_key(gpk, response, rogue_list)

    r = rng.scalar("r", q)
    t = r * isk.y % q
    A = r * P1
    B = isk.y * A
    D = t * Q2
    C = isk.x * (A + D)

    c, z = SAME_SCALAR.prove(par, rng, t=t, Q2=Q2, B=B, D=D)
    return ProvenResponse(par, A, B, C, D, c, z)


@step("TPM Open", party="TPM")
def tpm_open(par: Domain, secret: JoinSecret, issued: ProvenResponse) -> TpmKey:
    """Keep B if the Issuer already knows [skT]B, and return no point. 4 multiplications."""
    B, D, c, z = issued.B, issued.D, issued.c, issued.z

    abort_unless(not B.is_identity, "B-identity", "B is the identity")
    abort_unless(
        SAME_SCALAR.holds(par, (c, z), Q2=secret.Q2, B=B, D=D),
        "credential-proof",
        "the Issuer has not shown that D = [skT]B",
    )
    return TpmKey(par, secret.skT, B)


@step("Start Sign", party="Host")
def start_sign(
    par: Domain, cre: Credential, msg: bytes, bsn: bytes | None, nV: bytes, *, rng: Rng
) -> tuple[SignRequest, Randomised]:
    """Send l in place of S, and no J."""
    shown = sign.randomise(par, cre, rng)
    c = H4(par, shown.R, shown.S, shown.T, shown.W, nV)
    return SignRequest(par, c, shown.l, msg, bsn), shown


@step("TPM Sign", party="TPM")
def tpm_sign(par: Domain, tpm: TpmKey, request: SignRequest, *, rng: Rng) -> SignResponse:
    """2 multiplications, or with a basename 4 and a hash."""
    commitment = _commit(par, tpm, request.l, request.bsn, rng)
    return sign.respond(par, tpm.skT, commitment, request.c, request.msg, request.bsn, rng)


@step("TPM Commit", party="TPM")
def tpm_commit(par: Domain, tpm: TpmKey, l: int, bsn: bytes | None, *, rng: Rng) -> Commitment:
    """The first half of TPM Sign, for full precomputation."""
    return _commit(par, tpm, l, bsn, rng)


def _commit(par: Domain, tpm: TpmKey, l: int, bsn: bytes | None, rng: Rng) -> Commitment:
    assert tpm.B is not None  # decoding demands it in this variant
    S = l * tpm.B
    if bsn is not None:
        return sign.commit(par, tpm.skT, H1(par, bsn), S, rng)
    abort_unless(not S.is_identity, "base-identity", "S is the identity")
    O, r = par.G1.identity, rng.scalar("r", par.q)
    return Commitment(r, J=O, K=O, R1=O, R2=r * S)


@step("Finish Sign", party="Host")
def finish_sign(
    par: Domain, shown: Randomised, bsn: bytes | None, response: SignResponse, nV: bytes
) -> Signature:
    """Put σ together. Without a basename it has no J and no K."""
    return sign.assemble(par, shown, None if bsn is None else H1(par, bsn), response, nV)


@step("Verify", party="Verifier")
def verify(
    gpk: GroupKey,
    msg: bytes,
    bsn: bytes | None,
    nV: bytes,
    sigma: Signature,
    rogue_list: Sequence[int] = (),
    *,
    rng: Rng,
) -> None:
    """Without a basename J = K = R1 = O. Rogues are found by W = [skT]S, which is always there."""
    J, K = sigma.JK

    require(
        bsn is None or not (J.is_identity or K.is_identity),
        "pseudonym-identity",
        "J or K is the identity",
    )
    check_signature(gpk, msg, bsn, nV, sigma, credential.batched, rng)
    check_rogues(rogue_list, sigma.S, sigma.W)
