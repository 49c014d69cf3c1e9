"""Sign and Verify, as in xaptum/ecdaa. Between Start Sign and Finish Sign runs `proof.prove`."""

from collections.abc import Sequence

from groupsig.algebra import Point
from groupsig.core.checks import require
from groupsig.core.encoding import Bytes
from groupsig.core.messages import Layout, Maybe, Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.ecc_daa import credential
from groupsig.schemes.ecc_daa.keys import Domain
from groupsig.schemes.ecc_daa.sign import Randomised, randomise
from groupsig.schemes.ecc_daa.tpm2 import proof
from groupsig.schemes.ecc_daa.tpm2.hashes import Uncompressed
from groupsig.schemes.ecc_daa.tpm2.keys import Credential, GroupKey
from groupsig.schemes.ecc_daa.tpm2.proof import Proof, Statement
from groupsig.schemes.ecc_daa.tpm2.role import NONCE_SIZE
from groupsig.schemes.ecc_daa.verify import check_rogues


class Signature(Message[Domain]):
    """356 bytes, or 421 with a basename."""

    c: int
    s: int
    R: Point
    S: Point
    T: Point
    W: Point
    n: bytes
    K: Point | None = None

    @staticmethod
    def layout(par: Domain) -> Layout:
        G1 = Uncompressed(par.G1)
        return {
            **dict.fromkeys(("c", "s"), par.Zq),
            **dict.fromkeys(("R", "S", "T", "W"), G1),
            "n": Bytes(NONCE_SIZE),
            "K": Maybe(G1),
        }


@step("Start Sign", party="Host")
def start_sign(
    par: Domain, cre: Credential, msg: bytes, bsn: bytes | None, *, rng: Rng
) -> tuple[Statement, Randomised]:
    """4 multiplications. What is left to prove is W = [f]S."""
    shown = randomise(par, cre, rng)
    return proof.statement(par, shown.S, shown.W, msg, bsn), shown


@step("Finish Sign", party="Host")
def finish_sign(par: Domain, shown: Randomised, made: Proof) -> Signature:
    """Put σ together."""
    return Signature(par, made.c, made.s, shown.R, shown.S, shown.T, shown.W, made.n, made.K)


@step("Verify", party="Verifier")
def verify(
    gpk: GroupKey,
    msg: bytes,
    bsn: bytes | None,
    sigma: Signature,
    rogue_list: Sequence[int] = (),
    *,
    rng: Rng,
) -> None:
    """Raise `InvalidSignature` or `Revoked`. Decoding has checked each point and scalar."""
    par, R, S, T, W = gpk.par, sigma.R, sigma.S, sigma.T, sigma.W

    require(
        not any(point.is_identity for point in (R, S, T, W)),
        "credential-identity",
        "R, S, T or W is the identity, which passes for a credential under every issuer key",
    )
    claim = proof.statement(par, S, W, msg, bsn)
    require(
        proof.holds(par, claim, Proof(sigma.c, sigma.s, sigma.n, sigma.K)),
        "proof-hash",
        "c is not the hash of the recomputed commitments. The signature is forged or altered, "
        "or is for another message or basename.",
    )
    require(
        credential.batched(gpk, R, S, T, W, rng),
        "credential-pairing",
        "e(R, Y) = e(S, P2) or e(R + W, X) = e(T, P2) fails, so this issuer did not certify the "
        "credential. Is it the right key?",
    )
    check_rogues(rogue_list, S, W)
