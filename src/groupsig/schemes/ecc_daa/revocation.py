"""Revocation by signature and by credential update, as in ISO/IEC 20008-2 mechanism 4.

Neither is in Chen, Page and Smart; both are reconstructed from the Java framework of Potzmader et
al. Of the other two methods, leaked keys are checked in `verify`, and a blacklist only compares K.
"""

from collections.abc import Sequence
from dataclasses import replace

from groupsig.algebra import Point, inverse
from groupsig.core.checks import abort_unless, require
from groupsig.core.encoding import ListOf
from groupsig.core.errors import Revoked
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng, system_rng
from groupsig.core.tracing import step
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.ecc_daa import credential
from groupsig.schemes.ecc_daa.hashes import H6
from groupsig.schemes.ecc_daa.join import check_credential
from groupsig.schemes.ecc_daa.keys import Credential, Domain, GroupKey, IssuerKey, KeyProof
from groupsig.schemes.ecc_daa.sign import NonRevocationProof


def leaked_key(gpk: GroupKey, f: int, cre: Credential) -> int:
    """The f to be listed, if the Issuer did certify it."""
    abort_unless(cre.D == f * cre.B, "credential-key", "the credential is not on this key")
    check_credential(gpk, cre, credential.plain, system_rng)  # `plain` draws nothing
    return f


class ListedSignature(Message[Domain]):
    """The J and K of a signature whose author is to be barred."""

    J_prime: Point
    K_prime: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"J_prime": par.G1, "K_prime": par.G1}


def _prove_unrevoked(
    par: Domain, f: int, J: Point, K: Point, listed: ListedSignature, msg: bytes, *, rng: Rng
) -> NonRevocationProof:
    """Prove that log_J K ≠ log_J' K'. 6 multiplications. Raises `Revoked` if they are equal."""
    q, J_prime, K_prime = par.q, listed.J_prime, listed.K_prime

    u, ru, rv = (rng.scalar(name, q) for name in ("u", "ru", "rv"))
    v = -f * u % q
    T_prime = u * K_prime + v * J_prime  # [u](K' - [f]J')
    # Stopping tells the verifier that the listed signature is this signer's.
    require(
        not T_prime.is_identity, "revoked-signature", "this member made a listed signature", Revoked
    )
    U1 = ru * K + rv * J
    U3 = ru * K_prime + rv * J_prime
    c = H6(par, q, par.P1, J, K, J_prime, K_prime, T_prime, U1, U3, msg)
    su = (ru + c * u) % q
    sv = (rv + c * v) % q
    return NonRevocationProof(par, T_prime, c, su, sv)


# The proof needs f, so it falls to whoever holds that.
tpm_prove_unrevoked = step("Prove Unrevoked", party="TPM")(_prove_unrevoked)
signer_prove_unrevoked = step("Prove Unrevoked", party="Signer")(_prove_unrevoked)


@step("Check Unrevoked", party="Verifier")
def check_unrevoked(
    par: Domain, J: Point, K: Point, listed: ListedSignature, msg: bytes, proof: NonRevocationProof
) -> None:
    """Raise `Revoked` unless the proof holds. 5 multiplications."""
    J_prime, K_prime = listed.J_prime, listed.K_prime
    T_prime, c, su, sv = proof.T_prime, proof.c, proof.su, proof.sv

    require(
        not T_prime.is_identity, "revoked-signature", "the signer made a listed signature", Revoked
    )
    U1 = su * K + sv * J
    U3 = su * K_prime + sv * J_prime - c * T_prime
    require(
        c == H6(par, par.q, par.P1, J, K, J_prime, K_prime, T_prime, U1, U3, msg),
        "non-revocation-hash",
        "a proof of not having made a listed signature is false. Was it made for this list, "
        "in this order?",
        Revoked,
    )


class Registration(Message[Domain]):
    """What the Issuer keeps of a member: its current C, and the A by which it finds that."""

    A: Point
    C: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"A": par.G1, "C": par.G1}


class Update(Message[Domain]):
    """The new X, and a new C for each member that remains. `hardened` adds its key proof."""

    X: Point
    renewed: tuple[Registration, ...]
    proof: KeyProof | None = None

    @staticmethod
    def layout(par: Domain) -> Layout:
        proof = {"proof": Nested(KeyProof, par)} if par.variant == "hardened" else {}
        return {"X": KeyBase(par.groups.G2), "renewed": ListOf(Nested(Registration, par)), **proof}


@step("Revoke", party="Issuer")
def revoke(
    par: Domain, isk: IssuerKey, remaining: Sequence[Registration], *, rng: Rng
) -> tuple[Update, IssuerKey]:
    """Replace x. One multiplication in G2, and one in G1 per remaining member."""
    x_new = rng.scalar("x", par.q)
    X_new = x_new * par.P2
    beta = x_new * inverse(isk.x, par.q) % par.q  # secret: it would renew the leaver's C too
    # Departure: the Java framework scales the join's C, so its second update fails.
    renewed = tuple(replace(member, C=beta * member.C) for member in remaining)
    return Update(par, X_new, renewed), replace(isk, x=x_new)


def updated_key(gpk: GroupKey, update: Update) -> GroupKey:
    """The next epoch's public key."""
    abort_unless(not update.X.is_identity, "X-identity", "the new X is the identity")
    return replace(gpk, X=update.X, proof=update.proof)


def _update_credential(gpk: GroupKey, cre: Credential, update: Update) -> Credential:
    """Take the new C, and check it under the new `gpk`. 2 pairings. The leaver gets `Revoked`."""
    e, P2, A, D = gpk.par.groups.pair_product, gpk.par.P2, cre.A, cre.D

    C_new = next((member.C for member in update.renewed if member.A == A), None)
    if C_new is None:
        raise Revoked("revoked-member", "the update has no credential for this member")
    abort_unless(
        e((A + D, gpk.X), (-C_new, P2)).is_identity,
        "update-pairing",
        "e(A + D, X') differs from e(C', P2), so the new credential is not valid",
    )
    return replace(cre, C=C_new)


host_update = step("Update Credential", party="Host")(_update_credential)
signer_update = step("Update Credential", party="Signer")(_update_credential)
