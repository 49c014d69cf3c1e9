"""Where the other variants' steps differ from those of `split`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from groupsig.core.messages import send
from groupsig.core.randomness import Rng
from groupsig.schemes.common.basenames import decode_by_basename
from groupsig.schemes.common.mechanism import Request, SignatureMechanism
from groupsig.schemes.ecc_daa import credential, hardened, join, one_party, revocation
from groupsig.schemes.ecc_daa.keys import GroupKey, IssuerKey, Platform
from groupsig.schemes.ecc_daa.mechanism import EccDaa, Precomputed, verifier_nonce
from groupsig.schemes.ecc_daa.revocation import Registration, Update
from groupsig.schemes.ecc_daa.sign import Randomised, Signature
from groupsig.schemes.ecc_daa.tpm2.mechanism import Tpm2


class OneParty(EccDaa):
    """The form that Potzmader et al. measured."""

    _holds = staticmethod(credential.plain)
    _prove_unrevoked = staticmethod(revocation.signer_prove_unrevoked)
    _update_credential = staticmethod(revocation.signer_update)

    def join(
        self,
        gpk: GroupKey,
        isk: IssuerKey,
        register: Sequence[Registration],
        rogues: Sequence[int],
        rng: Rng,
    ) -> tuple[Platform, Registration]:
        invitation = one_party.issuer_request(gpk.par, rng=rng)
        application, secret = one_party.signer_response(gpk, send(invitation), rng=rng)
        issued = one_party.issuer_response(
            gpk, isk, invitation.nI, send(application), rogues, rng=rng
        )
        key = one_party.signer_verify(gpk, secret, send(issued), rng=rng)
        return key, Registration(gpk.par, issued.A, issued.C)

    def sign(self, gpk: GroupKey, key: Platform, request: Request, rng: Rng) -> Signature:
        # The three stages back to back, in place of the split form's Host and TPM.
        return cast(Signature, SignatureMechanism.sign(self, gpk, key, request, rng))

    def precompute(self, gpk: GroupKey, key: Platform, rng: Rng) -> Randomised:
        return one_party.stage_1(gpk.par, key.cre, rng=rng)

    def precompute_fully(
        self, gpk: GroupKey, key: Platform, state: Randomised, basename: bytes | None, rng: Rng
    ) -> Precomputed:
        return Precomputed(state, one_party.stage_2(gpk.par, key.tpm.skT, state, basename, rng=rng))

    def sign_precomputed(
        self, gpk: GroupKey, key: Platform, state: Precomputed, request: Request, rng: Rng
    ) -> Signature:
        msg, bsn, nV = request.msg, request.basename, verifier_nonce(gpk.par, request.nonce)
        return one_party.stage_3(gpk.par, key.tpm.skT, *state, msg, bsn, nV, rng=rng)


class Compat(OneParty):
    """`one-party` with the Java framework's hashing and nonces. For test vectors only."""

    default_params = "fp254bnb"


class Hardened(EccDaa):
    """No revocation by signature: its proof has the TPM multiply a point that the Host picks."""

    capabilities = EccDaa.capabilities - {"revoke-signature"}

    def setup(
        self, demo: bool, rng: Rng, *, issuer_name: bytes = b"issuer"
    ) -> tuple[GroupKey, IssuerKey]:
        gpk, isk = super().setup(demo, rng, issuer_name=issuer_name)
        return replace(gpk, proof=hardened.prove_key(gpk, isk, rng=rng)), isk

    def join(
        self,
        gpk: GroupKey,
        isk: IssuerKey,
        register: Sequence[Registration],
        rogues: Sequence[int],
        rng: Rng,
    ) -> tuple[Platform, Registration]:
        hardened.check_key(gpk)
        joins, response, secret = self._begin_join(gpk, rng)
        issued = send(hardened.issuer_response(gpk, isk, joins, response, rogues, rng=rng))
        tpm = hardened.tpm_open(gpk.par, secret, issued)
        cre = join.host_verify(gpk, issued, issued.D, rng=rng)
        return Platform(gpk.par, tpm, cre), Registration(gpk.par, issued.A, issued.C)

    def sign(self, gpk: GroupKey, key: Platform, request: Request, rng: Rng) -> Signature:
        par, bsn, nV = gpk.par, request.basename, verifier_nonce(gpk.par, request.nonce)
        asked, shown = hardened.start_sign(par, key.cre, request.msg, bsn, nV, rng=rng)
        response = hardened.tpm_sign(par, key.tpm, send(asked), rng=rng)
        return hardened.finish_sign(par, shown, bsn, send(response), nV)

    def precompute_fully(
        self, gpk: GroupKey, key: Platform, state: Randomised, basename: bytes | None, rng: Rng
    ) -> Precomputed:
        return Precomputed(state, hardened.tpm_commit(gpk.par, key.tpm, state.l, basename, rng=rng))

    def verify(self, gpk: GroupKey, signature: Signature, request: Request, rng: Rng) -> None:
        msg, bsn, nV = request.msg, request.basename, verifier_nonce(gpk.par, request.nonce)
        hardened.verify(gpk, msg, bsn, nV, signature, request.revoked_keys, rng=rng)

    def revoke(
        self,
        gpk: GroupKey,
        isk: IssuerKey,
        leaving: Registration,
        remaining: Sequence[Registration],
        rng: Rng,
    ) -> tuple[GroupKey, IssuerKey, Sequence[Registration], Update]:
        gpk, isk, renewed, update = super().revoke(gpk, isk, leaving, remaining, rng)
        proof = hardened.prove_key(gpk, isk, rng=rng)
        return replace(gpk, proof=proof), isk, renewed, replace(update, proof=proof)

    def update_key(self, gpk: GroupKey, update: Update) -> GroupKey:
        gpk = super().update_key(gpk, update)
        hardened.check_key(gpk)
        return gpk

    def decode_signature(self, gpk: GroupKey, data: bytes, request: Request) -> Signature:
        named = request.basename is not None
        return decode_by_basename(Signature, gpk.par, data, named, {"J": True, "K": True})


VARIANTS: dict[str, type[EccDaa | Tpm2]] = {
    "one-party": OneParty,
    "hardened": Hardened,
    "tpm2": Tpm2,
    "compat": Compat,
}
