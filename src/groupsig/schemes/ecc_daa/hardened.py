"""The variant `hardened`, in which the TPM multiplies only bases that it can vouch for.

In the paper a Host learns [skT]P for any P that it likes. So a Host that is taken over can trace
its past signatures, and can weaken skT. This follows the repair of Camenisch, Drijvers and Lehmann
(2016), which is recalled and was not checked against their text; the layouts are ours. Signatures
with a basename stay traceable by whoever can ask the TPM. Steps that are not here are unchanged.
"""

from collections.abc import Sequence
from typing import Any

from groupsig.kit import (
    G1, SPK, Annotated, Basename, Kept, Message, Revoked, Rng, WithBasename, Zq, abort_unless,
    replace, require, run_by, step, steps,
)  # fmt: skip
from groupsig.schemes.ecc_daa import paper, revocation
from groupsig.schemes.ecc_daa.paper import (
    H1, H4, Commitment, Credential, EccDaa, IssuerKey, IssuerResponse, JoinSecret, Nonce, OpenJoin,
    Randomised, Registration, SignResponse, TpmResponse,
)  # fmt: skip
from groupsig.schemes.ecc_daa.revocation import ByKeyOrUpdate
from groupsig.schemes.ecc_daa.variants import PRECOMPUTE, InStages

KNOWS_KEY = SPK("ipk", "x, y: X = [x]P2, Y = [y]P2", masks="a b")
SAME_SCALAR = SPK("cred", "t: B = [t]P1, D = [t]Q2", masks="k")


class KeyProof(Message):
    """Shows that the Issuer knows x and y."""

    c: Zq
    s_x: Zq
    s_y: Zq


class GroupKey(paper.GroupKey):
    proof: KeyProof


class Update(revocation.Update):
    proof: KeyProof


class ProvenResponse(IssuerResponse):
    """A whole credential, and a proof (c, z) that B and D are P1 and Q2 times one scalar."""

    D: G1
    c: Zq
    z: Zq


class TpmKey(paper.TpmKey):
    """The TPM keeps B too, so that it can work out S by itself."""

    B: G1


class Platform(paper.Platform):
    tpm: TpmKey


class SignRequest(Message):
    """From the Host to the TPM: no points."""

    c: Zq
    l: Zq
    msg: bytes
    bsn: Annotated[bytes | None, Basename()]


class Base(Kept):
    J: G1 | None


class Signature(Message):
    """Without a basename it has no J and no K."""

    R: G1
    S: G1
    T: G1
    W: G1
    J: WithBasename[G1]
    K: WithBasename[G1]
    h: Zq
    s: Zq
    nV: Nonce
    nT: Nonce


class Hardened(InStages, ByKeyOrUpdate):
    """No revocation by signature: its proof has the TPM multiply a point that the Host picks."""

    variant = "hardened"
    capabilities = ByKeyOrUpdate.capabilities | PRECOMPUTE

    def setup(self, rng: Rng, *, issuer_name: bytes = b"issuer") -> tuple[GroupKey, IssuerKey]:
        gpk, isk = super().setup(rng, issuer_name=issuer_name)
        proof = self.prove_key(gpk, isk, rng)
        return GroupKey(self, gpk.P1, gpk.P2, gpk.KI, gpk.X, gpk.Y, proof), isk

    @step("Prove Key", party="Issuer")
    def prove_key(self, gpk: paper.GroupKey, isk: IssuerKey, rng: Rng) -> KeyProof:
        """Prove knowledge of x and y."""
        return KeyProof(gpk, *KNOWS_KEY.prove(gpk, rng, x=isk.x, y=isk.y))

    @step("Check Key", party="Host")
    def check_key(self, gpk: GroupKey) -> None:
        """Check that proof."""
        abort_unless(
            KNOWS_KEY.holds(gpk, (gpk.proof.c, gpk.proof.s_x, gpk.proof.s_y)),
            "key-proof",
            "the Issuer has not shown that it knows x and y",
        )

    def certify(self, gpk: GroupKey, isk: IssuerKey, Q2: G1, rng: Rng) -> ProvenResponse:
        """The Issuer computes D itself, and proves it."""
        P1, q = gpk.P1, gpk.q

        r = rng.scalar("r", q)
        t = r * isk.y % q
        A = r * P1
        B = isk.y * A
        D = t * Q2
        C = isk.x * (A + D)
        c, z = SAME_SCALAR.prove(gpk, rng, t=t, Q2=Q2, B=B, D=D)
        return ProvenResponse(gpk, A, B, C, D, c, z)

    @step("Issuer Response", party="Issuer")
    def issuer_response(
        self,
        gpk: GroupKey,
        isk: IssuerKey,
        opened: OpenJoin,
        response: TpmResponse,
        rogues: Sequence[Zq],
        rng: Rng,
    ) -> ProvenResponse:
        """8 multiplications, and one per rogue."""
        self.check_origin(gpk, opened, response)
        self.check_skT(gpk, response, rogues)
        return self.certify(gpk, isk, response.Q2, rng)

    @step("TPM Open", party="TPM")
    def tpm_open(self, gpk: GroupKey, secret: JoinSecret, issued: ProvenResponse) -> TpmKey:
        """Keep B if the Issuer already knows [skT]B, and return no point. 4 multiplications."""
        B, D, c, z = issued.B, issued.D, issued.c, issued.z

        abort_unless(not B.is_identity, "B-identity", "B is the identity")
        abort_unless(
            SAME_SCALAR.holds(gpk, (c, z), Q2=secret.Q2, B=B, D=D),
            "credential-proof",
            "the Issuer has not shown that D = [skT]B",
        )
        return TpmKey(gpk, secret.skT, B)

    @run_by("Host")
    def keep(self, gpk: GroupKey, tpm: TpmKey, cre: Credential) -> Platform:
        return Platform(gpk, tpm, cre)

    join = steps(check_key, EccDaa.join)

    @step("Start Sign", party="Host")
    def start_sign(
        self, gpk: GroupKey, cre: Credential, msg: bytes, bsn: bytes | None, nV: bytes, rng: Rng
    ) -> tuple[SignRequest, Randomised]:
        """Send l in place of S, and no J."""
        shown = self.randomise(gpk, cre, rng)
        c = H4(gpk, shown.R, shown.S, shown.T, shown.W, nV)
        return SignRequest(gpk, c, shown.l, msg, bsn), shown

    @step("TPM Sign", party="TPM")
    def tpm_sign(self, gpk: GroupKey, tpm: TpmKey, request: SignRequest, rng: Rng) -> SignResponse:
        """2 multiplications, or with a basename 4 and a hash."""
        first = self.commit_to_own(gpk, tpm, request.l, request.bsn, rng)
        return self.respond(gpk, tpm.skT, first, request.c, request.msg, request.bsn, rng)

    def commit_to_own(
        self, gpk: GroupKey, tpm: TpmKey, l: Zq, bsn: bytes | None, rng: Rng
    ) -> Commitment:
        """The TPM works out both bases. Without a basename J = K = R1 = O."""
        S = l * tpm.B
        if bsn is not None:
            return self.commit(gpk, tpm.skT, H1(gpk, bsn), S, rng)
        abort_unless(not S.is_identity, "base-identity", "S is the identity")
        O, r = gpk.groups.G1.identity, rng.scalar("r", gpk.q)
        return Commitment(r, J=O, K=O, R1=O, R2=r * S)

    @step("Finish Sign", party="Host")
    def finish_sign(
        self, gpk: GroupKey, shown: Randomised, bsn: bytes | None, response: SignResponse, nV: bytes
    ) -> Signature:
        """Put σ together."""
        return assemble(gpk, shown, None if bsn is None else H1(gpk, bsn), response, nV)

    @step("TPM Commit", party="TPM")
    def sign_for_basename(
        self, gpk: GroupKey, tpm: TpmKey, shown: Randomised, bsn: bytes | None, rng: Rng
    ) -> Commitment:
        """The first half of TPM Sign. Of the Host's values it takes l alone."""
        return self.commit_to_own(gpk, tpm, shown.l, bsn, rng)

    def committed_base(self, first: Commitment) -> Base:
        """J is public, and with precomputation the TPM has hashed it already."""
        return Base(None if first.J.is_identity else first.J)

    @step("Finish Sign", party="Host")
    def finish_online(
        self, gpk: GroupKey, shown: Randomised, base: Base, response: SignResponse, nV: bytes
    ) -> Signature:
        """Put σ together."""
        return assemble(gpk, shown, base.J, response, nV)

    sign_online = steps(
        EccDaa.verifier_nonce,
        InStages.challenge,
        InStages.tpm_respond,
        committed_base,
        finish_online,
    )

    @step("Verify", party="Verifier")
    def verify_signature(
        self,
        gpk: GroupKey,
        msg: bytes,
        bsn: bytes | None,
        nV: bytes,
        sigma: Signature,
        rogues: Sequence[Zq],
        rng: Rng,
    ) -> None:
        """Without a basename J = K = O. Rogues are found by W = [skT]S, which is always there."""
        O = gpk.groups.G1.identity
        J, K = sigma.J or O, sigma.K or O

        require(
            bsn is None or not (J.is_identity or K.is_identity),
            "pseudonym-identity",
            "J or K is the identity",
        )
        whole: dict[str, Any] = sigma.fields() | {"J": J, "K": K}
        self.check_proof(gpk, msg, bsn, nV, paper.Signature(gpk, **whole), rng)
        for f in rogues:
            require(sigma.W != f * sigma.S, "revoked-key", "the signer's key has leaked", Revoked)

    def revoke(
        self, gpk: GroupKey, isk: IssuerKey, remaining: Sequence[Registration], rng: Rng
    ) -> tuple[GroupKey, IssuerKey, Sequence[Registration], Update]:
        update, isk = self.replace_x(gpk, isk, remaining, rng)
        gpk = replace(gpk, X=update.X)
        proof = self.prove_key(gpk, isk, rng)
        proven = Update(gpk, update.X, update.renewed, proof)
        return replace(gpk, proof=proof), isk, update.renewed, proven

    def update_key(self, gpk: GroupKey, update: Update) -> paper.GroupKey:
        gpk = replace(gpk, X=super().update_key(gpk, update).X, proof=update.proof)
        self.check_key(gpk)
        return gpk


def assemble(
    gpk: GroupKey, shown: Randomised, J: G1 | None, response: SignResponse, nV: bytes
) -> Signature:
    R, S, T, W, K = shown.R, shown.S, shown.T, shown.W, None if J is None else response.K
    return Signature(gpk, R, S, T, W, J, K, response.h, response.s, nV, response.nT)
