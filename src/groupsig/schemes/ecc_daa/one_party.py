"""The form that Potzmader et al. measured: TPM and Host are one Signer, whose key f is random.

Reconstructed from their Java framework. The equations are those of `join` and `sign`. There is no
endorsement key, encryption or MAC, and the credential is checked without batching. A failed check
raises `ProtocolError`.
"""

from collections.abc import Sequence

from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.ecc_daa import credential, join, sign
from groupsig.schemes.ecc_daa.hashes import H1, H4
from groupsig.schemes.ecc_daa.join import Application, IssuerResponse, JoinSecret
from groupsig.schemes.ecc_daa.keys import Credential, Domain, GroupKey, IssuerKey, Platform, TpmKey
from groupsig.schemes.ecc_daa.sign import Commitment, Randomised, Signature


class Invitation(Message[Domain]):
    """The Issuer's nonce."""

    nI: bytes

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"nI": Bytes(par.nonce_size)}


@step("Issuer Request", party="Issuer")
def issuer_request(par: Domain, *, rng: Rng) -> Invitation:
    """Open a join."""
    return Invitation(par, rng.bytes("nI", par.nonce_size))


@step("Signer Response", party="Signer")
def signer_response(
    gpk: GroupKey, invitation: Invitation, *, rng: Rng
) -> tuple[Application, JoinSecret]:
    """Draw f, and prove it."""
    par, nI = gpk.par, invitation.nI

    f = rng.scalar("f", par.q)
    Q2, v, w = join.prove_key(par, f, bytes(gpk.X), bytes(gpk.Y), nI, rng)
    return Application(par, Q2, v, w, nI), JoinSecret(f, Q2)


@step("Issuer Response", party="Issuer")
def issuer_response(
    gpk: GroupKey,
    isk: IssuerKey,
    nI: bytes,
    application: Application,
    rogue_list: Sequence[int],
    *,
    rng: Rng,
) -> IssuerResponse:
    """Check the proof of f, and certify Q2."""
    abort_unless(application.nI == nI, "join-open", "the proof is for another join")
    # Departure: the Java framework consults no rogue list here, so a leaked key could join again.
    join.check_key(gpk, application, rogue_list)
    return join.certify(gpk.par, isk, application.Q2, rng)


@step("Signer Verify", party="Signer")
def signer_verify(
    gpk: GroupKey, secret: JoinSecret, issued: IssuerResponse, *, rng: Rng
) -> Platform:
    """Complete the credential, and check it."""
    par, f = gpk.par, secret.skT

    cre = Credential(par, issued.A, issued.B, issued.C, D=f * issued.B)
    join.check_credential(gpk, cre, credential.plain, rng)
    return Platform(par, TpmKey(par, f), cre)


@step("Sign stage 1", party="Signer")
def stage_1(par: Domain, cre: Credential, *, rng: Rng) -> Randomised:
    """Partial precomputation: 4 of the 7 multiplications."""
    return sign.randomise(par, cre, rng)


@step("Sign stage 2", party="Signer")
def stage_2(par: Domain, f: int, shown: Randomised, bsn: bytes | None, *, rng: Rng) -> Commitment:
    """Full precomputation: the other 3. R2 needs no basename, but Potzmader et al. have it here."""
    # Departure: Potzmader et al. turn linking off with a constant basename. That does the opposite,
    # and gives a member one K for ever. We hash fresh bytes to J, which keeps the count at 7.
    J = H1(par, rng.bytes("J_seed", 32) if bsn is None else bsn)
    return sign.commit(par, f, J, shown.S, rng)


@step("Sign stage 3", party="Signer")
def stage_3(
    par: Domain,
    f: int,
    shown: Randomised,
    commitment: Commitment,
    msg: bytes,
    bsn: bytes | None,
    nV: bytes,
    *,
    rng: Rng,
) -> Signature:
    """Online: one multiply-add and two hashes, where Potzmader et al. count one."""
    # Departure: nV is the verifier's. In the Java framework the signer picks it, so replays pass.
    c = H4(par, shown.R, shown.S, shown.T, shown.W, nV)
    response = sign.respond(par, f, commitment, c, msg, bsn, rng)
    return sign.assemble(par, shown, commitment.J, response, nV)
