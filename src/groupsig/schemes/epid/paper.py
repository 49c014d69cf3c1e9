"""Intel EPID 2.0, after Brickell and Li, A Pairing-Based DAA Scheme Further Reducing TPM Resources.

A member holds (A, x, f) with [γ + x]A = g1 + [f]h1, where only the member knows f. Nobody can open
a signature. Members are revoked by lists, and no key ever changes. Member and verifier are
confirmed against Intel's SDK. That has no issuer, so issuing follows from the key equation.
"""

from collections.abc import Sequence
from typing import Annotated

from groupsig.kit import (
    G1, G2, GT, Bits, Bytes, Count, GroupHash, Hash, Info, Kept, Message, Pairing, PairingKey,
    Revoked, Rng, Secret, Zq, abort_unless, inverse, product, replace, require, run_by, step, steps,
    unused_x,
)  # fmt: skip
from groupsig.schemes.epid.layouts import IntelLayout

# Each hashes its fields run together. ctx is q ‖ g1 ‖ g2 ‖ h1 ‖ h2 ‖ w.
Base = GroupHash("base", "bsn")
H_join = Hash("join", "ctx F R N")
H_commit = Hash("commit", "ctx B K T R1 R2")
H_sign = Hash("sign", "t m")
H_other = Hash("non-revoked", "q g1 B K B_prime K_prime T U1 U2 m")

Gid = Annotated[bytes, Bytes(16)]
Number = Annotated[int, Bits(32)]


class GroupKey(PairingKey):
    """w = [γ]g2. The generators g1 and g2 are the curve's."""

    gid: Gid
    h1: G1
    h2: G1
    w: G2

    @property
    def ctx(self) -> tuple[int, G1, G2, G1, G1, G2]:
        return self.q, self.groups.P1, self.groups.P2, self.h1, self.h2, self.w


class IssuerKey(Secret):
    gid: Gid
    gamma: Zq


class Invitation(Message):
    N: Annotated[bytes, Bytes(32)]


class JoinRequest(Message):
    """F = [f]h1, and the proof that the member knows f."""

    F: G1
    c: Zq
    s: Zq


class JoinSecret(Kept):
    f: Zq


class Credential(Secret):
    gid: Gid
    A: G1
    x: Zq


class Registration(Secret):
    """Only so that no x is issued twice. It identifies no signature."""

    x: Zq


class MemberKey(Secret):
    gid: Gid
    A: G1
    x: Zq
    f: Zq


class Blinded(Kept):
    """What needs no basename. Two signatures from one of these give the key away."""

    a: Zq
    rx: Zq
    rf: Zq
    ra: Zq
    rb: Zq
    T: G1
    R2: GT


class Named(Kept):
    """(B, K), by which signatures link and are revoked."""

    B: G1
    K: G1
    R1: G1


class BasicSignature(Message):
    B: G1
    K: G1
    T: G1
    c: Zq
    sx: Zq
    sf: Zq
    sa: Zq
    sb: Zq


class ListedSignature(Message):
    """An entry of the signature list: the B and K of a revoked signature."""

    B_prime: G1
    K_prime: G1


class NonRevokedProof(Message):
    T: G1
    c: Zq
    s_mu: Zq
    s_nu: Zq


class Signature(BasicSignature):
    """Then the signature list's version and length, and a proof for each of its entries."""

    version: Number
    n2: Number
    proofs: Annotated[
        tuple[NonRevokedProof, ...], Count(lambda asked: len(asked.revoked_signatures))
    ]


class Epid(IntelLayout):
    """`IntelLayout` supplies the bytes, the hash, and the power of the pairing that Intel uses."""

    name = "epid"
    info = Info(
        title="EPID 2.0",
        source="Brickell and Li, A Pairing-Based DAA Scheme Further Reducing TPM Resources (2010); "
        "Intel's EPID SDK",
        cryptosystems=("ECC", "Pairings"),
        assumptions=("q-SDH", "XDH"),
        flaws=("Whoever writes the signature list can find out which member made a signature.",),
    )
    capabilities = frozenset(
        {"link", "precompute", "precompute-partial", "rogue-join"}
        | {"revoke-key", "revoke-signature", "revoke-pseudonym"}
    )
    needs_ddh_in_g1 = True

    @step("Setup", party="Issuer")
    def setup(self, rng: Rng) -> tuple[GroupKey, IssuerKey]:
        """The first two bytes of the gid name the hash."""
        gid = self.gid_prefix + rng.bytes("gid", 14)
        h1, h2 = (self.groups.G1.random_point(rng, name) for name in ("h1", "h2"))
        gamma = rng.scalar("gamma", self.q)
        w = gamma * self.P2
        return GroupKey(self, gid, h1, h2, w), IssuerKey(self, gid, gamma)

    @step("Join 1", party="Issuer")
    def invite(self, gpk: GroupKey, rng: Rng) -> Invitation:
        """A fresh nonce."""
        return Invitation(gpk, rng.bytes("N", 32))

    @step("Join 2", party="Member")
    def apply(self, gpk: GroupKey, N: bytes, rng: Rng) -> tuple[JoinRequest, JoinSecret]:
        """Choose f, and prove it."""
        f, r = rng.scalar("f", gpk.q), rng.scalar("r", gpk.q)
        F = f * gpk.h1
        R = r * gpk.h1
        c = H_join(gpk, gpk.ctx, F, R, N)
        s = (r + c * f) % gpk.q
        return JoinRequest(gpk, F, c, s), JoinSecret(f)

    @step("Join 3", party="Issuer")
    def issue(
        self,
        gpk: GroupKey,
        gamma: Zq,
        register: Sequence[Registration],
        rogues: Sequence[Zq],
        N: bytes,
        request: JoinRequest,
        rng: Rng,
    ) -> Credential:
        """Check the proof, and certify F."""
        g1, h1, F, c, s = self.P1, gpk.h1, request.F, request.c, request.s

        abort_unless(not F.is_identity, "F-identity", "F is the identity, so f is 0 and no secret")
        R = product((h1, s), (F, -c))  # [s]h1 - [c]F
        abort_unless(c == H_join(gpk, gpk.ctx, F, R, N), "join-proof", "the proof of f is false")
        for f in rogues:  # Departure: the SDK has no issuer, so this check is ours.
            abort_unless(F != f * h1, "rogue-key", "this f has leaked, and is on the list")
        x = unused_x(rng, gpk.q, gamma, {member.x for member in register})
        A = inverse(gamma + x, gpk.q) * (g1 + F)
        return Credential(gpk, gpk.gid, A, x)

    @run_by("Issuer")
    def record(self, gpk: GroupKey, x: Zq) -> Registration:
        return Registration(gpk, x)

    @step("Join 4", party="Member")
    def accept(self, gpk: GroupKey, f: Zq, credential: Credential) -> MemberKey:
        """Check the credential, and keep it."""
        key = MemberKey(gpk, credential.gid, credential.A, credential.x, f)
        self.check_key(gpk, key)
        return key

    def check_key(self, gpk: GroupKey, key: MemberKey) -> None:
        """e(A, w + [x]g2) = e(g1 + [f]h1, g2), with x moved into G1."""
        e, g1, g2, h1, w = Pairing(gpk), self.P1, self.P2, gpk.h1, gpk.w
        A, x, f = key.A, key.x, key.f
        abort_unless(key.gid == gpk.gid, "gid", "the key names another group")
        abort_unless(
            e((A, w), (x * A - g1 - f * h1, g2)).is_identity,
            "credential",
            "(A, x) fails its pairing equation, so it is no credential on this f",
        )

    join = steps(invite, apply, issue, record, accept)

    @step("Sign offline", party="Member")
    def sign_offline(self, gpk: GroupKey, key: MemberKey, rng: Rng) -> Blinded:
        """1 multiplication, and 4 powers in GT. The four pairings are computed once for a key."""
        e, g2, h1, h2, w, A = Pairing(gpk, key), self.P2, gpk.h1, gpk.h2, gpk.w, key.A

        a, rx, rf, ra, rb = (rng.scalar(name, gpk.q) for name in ("a", "rx", "rf", "ra", "rb"))
        T = A + a * h2
        R2 = product((e(A, g2), -rx), (e(h1, g2), rf), (e(h2, g2), rb - a * rx), (e(h2, w), ra))
        return Blinded(a, rx, rf, ra, rb, T, R2)

    @step("Sign for basename", party="Member")
    def sign_for_basename(self, gpk: GroupKey, f: Zq, rf: Zq, bsn: bytes | None, rng: Rng) -> Named:
        """2 multiplications. Without a basename B is random, so that nothing links."""
        B = self.groups.G1.random_point(rng, "B") if bsn is None else Base(gpk, bsn)
        K = f * B
        R1 = rf * B
        return Named(B, K, R1)

    @step("Sign online", party="Member")
    def sign_online(
        self, gpk: GroupKey, key: MemberKey, pre: Blinded, named: Named, msg: bytes
    ) -> Signature:
        """Two hashes and four multiply-adds."""
        q, x, f, a, B, K, T = gpk.q, key.x, key.f, pre.a, named.B, named.K, pre.T

        b = a * x % q
        c = H_sign(gpk, H_commit(gpk, gpk.ctx, B, K, T, named.R1, pre.R2), msg)
        sx = (pre.rx + c * x) % q
        sf = (pre.rf + c * f) % q
        sa = (pre.ra + c * a) % q
        sb = (pre.rb + c * b) % q
        return Signature(gpk, B, K, T, c, sx, sf, sa, sb, version=0, n2=0, proofs=())

    def prove_unrevoked(
        self,
        gpk: GroupKey,
        f: Zq,
        sigma: Signature,
        listed: Sequence[ListedSignature],
        msg: bytes,
        rng: Rng,
    ) -> Signature:
        """A list of entries has no version of its own, so its length stands in."""
        proofs = tuple(self.prove_other(gpk, f, sigma, entry, msg, rng) for entry in listed)
        return replace(sigma, version=len(listed), n2=len(listed), proofs=proofs)

    @step("Prove non-revoked", party="Member")
    def prove_other(
        self, gpk: GroupKey, f: Zq, sigma: Signature, entry: ListedSignature, msg: bytes, rng: Rng
    ) -> NonRevokedProof:
        """K' is not [f]B'. 6 multiplications."""
        q, g1, B, K = gpk.q, self.P1, sigma.B, sigma.K
        B_prime, K_prime = entry.B_prime, entry.K_prime

        mu, r_mu, r_nu = (rng.scalar(name, q) for name in ("mu", "r_mu", "r_nu"))
        nu = -f * mu % q
        T = product((K_prime, mu), (B_prime, nu))  # [μ]K' + [ν]B'
        require(not T.is_identity, "revoked-signature", "this member made a listed one", Revoked)
        U1 = product((K, r_mu), (B, r_nu))
        U2 = product((K_prime, r_mu), (B_prime, r_nu))
        c = H_other(gpk, q, g1, B, K, B_prime, K_prime, T, U1, U2, msg)
        s_mu = (r_mu + c * mu) % q
        s_nu = (r_nu + c * nu) % q
        return NonRevokedProof(gpk, T, c, s_mu, s_nu)

    @step("Verify", party="Verifier")
    def check_basic(
        self, gpk: GroupKey, msg: bytes, bsn: bytes | None, sigma: BasicSignature
    ) -> None:
        """8 multiplications, and 2 pairings. Decoding has checked each point and scalar."""
        e, g1, g2, h1, h2, w = Pairing(gpk), self.P1, self.P2, gpk.h1, gpk.h2, gpk.w
        B, K, T, c = sigma.B, sigma.K, sigma.T, sigma.c
        sx, sf, sa, sb = sigma.sx, sigma.sf, sigma.sa, sigma.sb

        require(not B.is_identity, "B-identity", "B is the identity, so no list could stop it")
        require(bsn is None or B == Base(gpk, bsn), "basename", "B is not this basename's")
        R1 = product((B, sf), (K, -c))  # [sf]B - [c]K
        R2 = e(
            (product((g1, c), (T, -sx), (h1, sf), (h2, sb)), g2),
            (product((h2, sa), (T, -c)), w),
        )
        require(
            c == H_sign(gpk, H_commit(gpk, gpk.ctx, B, K, T, R1, R2), msg),
            "proof-hash",
            "c is not the hash of the recomputed commitments. The signature is forged or altered, "
            "or is for another message or group.",
        )

    def check_keys(self, sigma: BasicSignature, rogues: Sequence[Zq]) -> None:
        """The private-key list: one multiplication for each leaked f."""
        for f in rogues:
            require(sigma.K != f * sigma.B, "revoked-key", "the signer's key has leaked", Revoked)

    def check_signatures(
        self, gpk: GroupKey, msg: bytes, sigma: Signature, listed: Sequence[ListedSignature]
    ) -> None:
        """The signature list."""
        # Departure: with no list, the SDK ignores whatever proofs a signature carries.
        self.check_version(sigma.version, sigma.n2, len(listed), len(listed))
        for entry, proof in zip(listed, sigma.proofs, strict=True):
            self.check_other(gpk, msg, sigma, entry, proof)

    def check_version(self, version: int, n2: int, list_version: int, list_n2: int) -> None:
        require(
            (version, n2) == (list_version, list_n2),
            "list-mismatch",
            "the signature was made for another version of the signature list",
        )

    @step("Check non-revoked", party="Verifier")
    def check_other(
        self,
        gpk: GroupKey,
        msg: bytes,
        sigma: BasicSignature,
        entry: ListedSignature,
        proof: NonRevokedProof,
    ) -> None:
        """5 multiplications."""
        q, g1, B, K = gpk.q, self.P1, sigma.B, sigma.K
        B_prime, K_prime = entry.B_prime, entry.K_prime
        T, c, s_mu, s_nu = proof.T, proof.c, proof.s_mu, proof.s_nu

        require(not T.is_identity, "revoked-signature", "the signer made a listed one", Revoked)
        U1 = product((K, s_mu), (B, s_nu))
        U2 = product((K_prime, s_mu), (B_prime, s_nu), (T, -c))
        require(
            c == H_other(gpk, q, g1, B, K, B_prime, K_prime, T, U1, U2, msg),
            "non-revocation-hash",
            "a proof of not having made a listed signature is false. Was it made for this list, "
            "in this order?",
            Revoked,
        )

    verify = steps(check_basic, check_keys, check_signatures)

    def pseudonym(self, sigma: BasicSignature) -> G1:
        """Under one basename, equal K means one signer. The verifier's own list holds such K."""
        return sigma.K

    def leaked_key(self, gpk: GroupKey, key: MemberKey) -> Zq:
        """The f to be listed, if the issuer did certify it."""
        self.check_key(gpk, key)
        return key.f

    def listed_signature(self, gpk: GroupKey, sigma: BasicSignature) -> ListedSignature:
        return ListedSignature(gpk, sigma.B, sigma.K)
