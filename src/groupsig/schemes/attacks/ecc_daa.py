"""ECC-DAA: signing without joining, and a TPM that gives its owner away."""

from groupsig.core.checks import insecure_without_checks
from groupsig.core.messages import Message
from groupsig.core.randomness import Rng
from groupsig.schemes.attacks.target import aimed_at
from groupsig.schemes.common.arguments import source
from groupsig.schemes.common.member import Member
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.ecc_daa.keys import Credential, Domain, Platform, TpmKey
from groupsig.schemes.ecc_daa.sign import Signature, SignRequest, tpm_sign


def identity_forgery(key: PublicKey, msg: bytes, *, rng: Rng | None = None) -> Message[Domain]:
    """Sign with the credential (O, O, O, O), which meets both pairing equations under any key."""
    aimed_at(key, "ecc-daa", "split", "one-party", "compat")
    par = key.gpk.par
    O = par.G1.identity
    forger = Member("forger", key, Platform(par, TpmKey(par, 1), Credential(par, O, O, O, O)))
    with insecure_without_checks("base-identity"):  # the check of the forger's own TPM
        return forger.sign(msg, rng=rng)


def made_by(member: Member, signature: Signature, *, rng: Rng | None = None) -> bool:
    """Whether this member's TPM made a signature, as its Host can find out without the TPM's key.

    The TPM returns K = [skT]J for any J. With J = S, that is the signature's W or it is not.
    """
    aimed_at(member.public_key, "ecc-daa", "split")
    par = member.public_key.gpk.par
    request = SignRequest(par, c=0, J=signature.S, S=signature.S, msg=b"", bsn=None)
    return tpm_sign(par, member.key.tpm, request, rng=source(rng)).K == signature.W
