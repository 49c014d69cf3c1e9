"""The variant's steps, put in order behind the common interface."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property

from groupsig import algebra
from groupsig.algebra import Backend, PairingGroups
from groupsig.core.encoding import Codec
from groupsig.core.errors import DecodeError, Unsupported
from groupsig.core.messages import Nested, send
from groupsig.core.randomness import Rng
from groupsig.core.tracing import untraced
from groupsig.schemes.common.arguments import wire_form
from groupsig.schemes.common.basenames import decode_by_basename
from groupsig.schemes.common.mechanism import Request, SignatureMechanism
from groupsig.schemes.common.parameters import CurveParameters
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.state import GroupState
from groupsig.schemes.ecc_daa import one_party, revocation
from groupsig.schemes.ecc_daa.keys import IssuerKey
from groupsig.schemes.ecc_daa.mechanism import EccDaa
from groupsig.schemes.ecc_daa.tpm2 import join, keys, proof, role, sign
from groupsig.schemes.ecc_daa.tpm2.commands import CURVE, Address, Tpm, session_with
from groupsig.schemes.ecc_daa.tpm2.hashes import Uncompressed, fitted
from groupsig.schemes.ecc_daa.tpm2.keys import Domain, GroupKey, MemberPoint
from groupsig.schemes.ecc_daa.tpm2.platform import Platform, Surroundings, as_tpm, holder_of
from groupsig.schemes.ecc_daa.tpm2.role import SoftwareTpm
from groupsig.schemes.ecc_daa.tpm2.sign import Signature


class Tpm2(SignatureMechanism[CurveParameters, GroupKey]):
    """The TPM is software unless `join` is given one. In software, any curve will do."""

    name, info, variants = EccDaa.name, EccDaa.info, EccDaa.variants
    parameter_sets = EccDaa.parameter_sets
    default_params = CURVE
    needs_ddh_in_g1 = True
    capabilities = frozenset({"link", "rogue-join", "revoke-key", "revoke-pseudonym"})

    @cached_property
    def par(self) -> Domain:
        groups = PairingGroups(self.params.curve, self.backend)
        return Domain(groups, self.variant, groups.P1, groups.P2)

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self.par, {})

    def setup(self, demo: bool, rng: Rng) -> tuple[GroupKey, IssuerKey]:
        return keys.setup(self.par, rng=rng)

    def join(
        self,
        gpk: GroupKey,
        isk: IssuerKey,
        register: Sequence[MemberPoint],
        rogues: Sequence[int],
        rng: Rng,
        *,
        tpm: Address | Tpm | None = None,
    ) -> tuple[Platform, MemberPoint]:
        par, software = self.par, SoftwareTpm(self.par, rng)
        real = None if tpm is None else as_tpm(tpm)

        keys.check_key(gpk)
        nI = send(one_party.issuer_request(par, rng=rng)).nI
        label = join.choose_label(par, rng=rng)
        with session_with(real, par) if real else nullcontext(software) as holder:
            Q = send(role.create_primary(holder, send(label))).Q
            made = proof.prove(par, holder, proof.statement(par, par.P1, Q, nI))
        request = send(join.host_request(par, Q, made))
        issued = send(join.issuer_response(par, isk, nI, request, rogues, rng=rng))
        cre = join.host_verify(gpk, Q, issued, rng=rng)

        if real:
            self._surroundings.named[Q] = real
        platform = Platform(self._surroundings, software.f, label.label, Q, cre)
        return platform, MemberPoint(par, request.Q)

    def sign(self, gpk: GroupKey, key: Platform, request: Request, rng: Rng) -> Signature:
        par, bsn = self.par, fitted(request.basename)
        claim, shown = sign.start_sign(par, key.cre, request.msg, bsn, rng=rng)
        with holder_of(key, rng) as holder:
            made = proof.prove(par, holder, claim)
        return sign.finish_sign(par, shown, made)

    def verify(self, gpk: GroupKey, signature: Signature, request: Request, rng: Rng) -> None:
        bsn = fitted(request.basename)
        sign.verify(gpk, request.msg, bsn, signature, request.revoked_keys, rng=rng)

    def pseudonym(self, gpk: GroupKey, signature: Signature) -> bytes:
        assert signature.K is not None  # it was verified with a basename
        return Uncompressed(self.par.G1).encode(signature.K)

    def leaked_key(self, gpk: GroupKey, key: Platform) -> int:
        if key.in_tpm:
            raise Unsupported(
                "this member's key never leaves its TPM, so it cannot be listed. "
                "revoked_pseudonym bars the member under one basename."
            )
        return revocation.leaked_key(gpk, key.f, key.cre)

    def decode_key(self, data: bytes) -> GroupKey:
        gpk = GroupKey.from_bytes(self.par, data)
        if gpk.X.is_identity or gpk.Y.is_identity:
            raise DecodeError("the public key's X or Y is the identity")
        return gpk

    def decode_signature(self, gpk: GroupKey, data: bytes, request: Request) -> Signature:
        named = request.basename is not None
        return decode_by_basename(Signature, self.par, data, named, {"K": True})

    def codecs(self, gpk: GroupKey) -> Mapping[str, Codec]:
        return {
            "isk": Nested(IssuerKey, self.par),
            "key": Nested(Platform, self._surroundings),
            "registration": Nested(MemberPoint, self.par),
            "revoke-key": self.par.Zq,
        }


def public_key(data: bytes, *, backend: str | Backend | None = None) -> PublicKey:
    """A verifier's key from the 354 bytes that xaptum/ecdaa writes. `bytes(key.gpk)` gives them."""
    mechanism = Tpm2(Tpm2.resolved(CURVE), "tpm2", algebra.backend(backend))
    with untraced():
        gpk = mechanism.decode_key(wire_form("an issuer's public key", data))
        keys.check_key(gpk)
        return PublicKey(GroupState.first(mechanism, gpk, demo=False))
