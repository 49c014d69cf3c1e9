"""Join, under the step names of Table 1c where they fit. There is no TPM Open: the Issuer gives D.

The equations are those of xaptum/ecdaa. The TPM's share is TPM2_CreatePrimary and one run of
`proof.prove`. A failed check raises `ProtocolError`.
"""

from collections.abc import Sequence

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.ecc_daa import credential
from groupsig.schemes.ecc_daa.join import check_credential
from groupsig.schemes.ecc_daa.keys import Domain, IssuerKey
from groupsig.schemes.ecc_daa.tpm2 import proof
from groupsig.schemes.ecc_daa.tpm2.hashes import H_cred, Uncompressed
from groupsig.schemes.ecc_daa.tpm2.keys import Credential, GroupKey, KeyLabel
from groupsig.schemes.ecc_daa.tpm2.proof import Proof
from groupsig.schemes.ecc_daa.tpm2.role import NONCE_SIZE


class JoinRequest(Message[Domain]):
    """Q, and a proof of its logarithm on the Issuer's nonce: 161 bytes."""

    Q: Point
    c: int
    s: int
    n: bytes

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"Q": Uncompressed(par.G1), "c": par.Zq, "s": par.Zq, "n": Bytes(NONCE_SIZE)}


class Issued(Message[Domain]):
    """A credential, then 64 bytes that prove B and D to be one multiple of P1 and Q."""

    A: Point
    B: Point
    C: Point
    D: Point
    c: int
    s: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {**dict.fromkeys("ABCD", Uncompressed(par.G1)), "c": par.Zq, "s": par.Zq}


@step("Choose Label", party="Host")
def choose_label(par: Domain, *, rng: Rng) -> KeyLabel:
    """A new label gives a new key, so that one TPM can hold any number of members."""
    return KeyLabel(par, rng.bytes("label", 32))


@step("Host Request", party="Host")
def host_request(par: Domain, Q: Point, made: Proof) -> JoinRequest:
    """Put the request together."""
    return JoinRequest(par, Q, made.c, made.s, made.n)


@step("Issuer Response", party="Issuer")
def issuer_response(
    par: Domain,
    isk: IssuerKey,
    nI: bytes,
    request: JoinRequest,
    rogue_list: Sequence[int] = (),
    *,
    rng: Rng,
) -> Issued:
    """Check the request, and certify Q. 8 multiplications, and one per rogue."""
    P1, q, x, y, Q = par.P1, par.q, isk.x, isk.y, request.Q

    abort_unless(not Q.is_identity, "Q-identity", "Q is the identity: f would be 0")
    abort_unless(
        proof.holds(par, proof.statement(par, P1, Q, nI), Proof(request.c, request.s, request.n)),
        "join-proof",
        "the proof of f is false, or is for another nonce. TPMs older than revision 1.38 of the "
        "standard sign in another way.",
    )
    for f in rogue_list:
        abort_unless(Q != f * P1, "rogue-key", "this f has leaked, and is on the rogue list")

    r, k = rng.scalar("r", q), rng.scalar("k", q)
    t = r * y % q
    A = r * P1
    B = y * A
    D = t * Q
    C = x * (A + D)
    U_B, U_D = k * P1, k * Q
    c = H_cred(par, U_B, U_D, P1, B, Q, D)
    s = (k + c * t) % q
    return Issued(par, A, B, C, D, c, s)


@step("Host Verify", party="Host")
def host_verify(gpk: GroupKey, Q: Point, issued: Issued, *, rng: Rng) -> Credential:
    """Check that D = [f]B without asking the TPM, then the credential."""
    par, P1, B, D, c, s = gpk.par, gpk.par.P1, issued.B, issued.D, issued.c, issued.s

    U_B = par.G1.product((P1, s), (B, -c))  # [s]P1 - [c]B
    U_D = par.G1.product((Q, s), (D, -c))  # [s]Q - [c]D
    abort_unless(
        c == H_cred(par, U_B, U_D, P1, B, Q, D),
        "credential-proof",
        "the proof of D is false, so the credential may be on another key",
    )
    cre = Credential(par, issued.A, B, issued.C, D)
    check_credential(gpk, cre, credential.batched, rng)
    return cre
