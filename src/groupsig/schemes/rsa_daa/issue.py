"""Join, steps 5 to 8: the Issuer signs U blindly, and proves that it did so properly.

Recalled, under the step numbers of Chen, Page and Smart's Table 1a. A failed check raises
`ProtocolError`.
"""

from groupsig.algebra import Residue, inverse, is_prime, random_prime
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Integer
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.rsa import is_square
from groupsig.schemes.rsa_daa.hashes import H_cred
from groupsig.schemes.rsa_daa.join import Application, Opening
from groupsig.schemes.rsa_daa.keys import Credential, GroupKey, IssuerKey, TpmKey, order


class Certified(Record, secret=True):
    """What the Issuer keeps from step 5 to step 6.b: A = B^d."""

    U: Residue
    v_second: int
    e: int
    d: int
    A: Residue
    B: Residue


class HostNonce(Message[GroupKey]):
    """From the Host to the Issuer."""

    nh: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"nh": Integer(gpk.params.l0)}


class Issued(Message[GroupKey]):
    """A credential, and a proof that A is a power of B."""

    c_prime: int
    se: int
    A: Residue
    e: int
    v_second: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P = gpk.params
        return {
            "c_prime": Integer(P.lH),
            "se": Integer(P.ln),
            "A": gpk.Zn,
            "e": Integer(P.le),
            "v_second": Integer(P.lv),
        }


class IssuerShare(Message[GroupKey]):
    """v'', the Issuer's share of v."""

    v_second: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"v_second": Integer(gpk.params.lv)}


class Registration(Message[GroupKey]):
    """What the Issuer keeps of a member: which TPM has which pseudonym."""

    EK: int
    N_I: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"EK": Integer(gpk.params.lEK), "N_I": gpk.ZGamma}


@step("Join 5", party="Issuer")
def certify(gpk: GroupKey, isk: IssuerKey, application: Application, *, rng: Rng) -> Certified:
    """A Camenisch-Lysyanskaya signature on what U holds. Run it only after step 4.g has passed."""
    P, S, Z, U, backend = gpk.params, gpk.S, gpk.Z, application.U, gpk.Zn.backend

    # Departure: the scheme has no such test. But -U passes step 4 whenever c is even, and
    # A^e = ±B would then tell the parity of d.
    abort_unless(is_square(U, isk.p, isk.q), "U-square", "U is not a quadratic residue")
    v_second = 2 ** (P.lv - 1) + rng.bits("v_hat", P.lv - 1)
    e = random_prime(rng, "e", P.e_interval.start, P.e_interval.stop, backend=backend)
    B = Z / (U * S**v_second)
    d = inverse(e, order(isk.p, isk.q))
    A = B**d
    return Certified(U, v_second, e, d, A, B)


@step("Join 6.a", party="Host")
def choose_nonce(gpk: GroupKey, *, rng: Rng) -> HostNonce:
    """Ask for a fresh proof."""
    return HostNonce(gpk, rng.bits("nh", gpk.params.l0))


@step("Join 6.b", party="Issuer")
def prove_credential(
    gpk: GroupKey, isk: IssuerKey, kept: Certified, asked: HostNonce, *, rng: Rng
) -> Issued:
    """Prove that A lies in ⟨h⟩. A mark outside it would show through T1 in every signature."""
    n, S, Z, m = gpk.n, gpk.S, gpk.Z, order(isk.p, isk.q)
    U, v_second, A, B = kept.U, kept.v_second, kept.A, kept.B

    re = rng.between("re", 0, m)
    A_tilde = B**re
    c_prime = H_cred(gpk, n, Z, S, U, v_second, A, A_tilde, asked.nh)
    se = (re - c_prime * kept.d) % m
    return Issued(gpk, c_prime, se, A, kept.e, v_second)


@step("Join 6.c", party="Host")
def check_credential(
    gpk: GroupKey, application: Application, asked: HostNonce, issued: Issued
) -> Credential:
    """Check the credential, and keep (A, e)."""
    P, n, S, Z, U = gpk.params, gpk.n, gpk.S, gpk.Z, application.U
    c_prime, se, A, e, v_second = issued.c_prime, issued.se, issued.A, issued.e, issued.v_second

    abort_unless(P.e_interval.start <= e < P.e_interval.stop, "e-range", "e is out of its interval")
    abort_unless(is_prime(e, backend=gpk.Zn.backend), "e-prime", "e is not prime")
    B = Z / (U * S**v_second)
    A_hat = gpk.Zn.product((A, c_prime), (B, se))
    abort_unless(
        c_prime == H_cred(gpk, n, Z, S, U, v_second, A, A_hat, asked.nh),
        "credential-proof",
        "the proof that A is a power of B is false",
    )
    # Departure: the scheme stops there, but that proof says nothing about e.
    abort_unless(A**e == B, "credential", "A^e differs from Z/(U·S^v''), so this is no credential")
    return Credential(gpk, A, e)


@step("Join 7", party="Host")
def forward_share(gpk: GroupKey, issued: Issued) -> IssuerShare:
    """Pass v'' on to the TPM."""
    return IssuerShare(gpk, issued.v_second)


@step("Join 8", party="TPM")
def store(gpk: GroupKey, opening: Opening, share: IssuerShare) -> TpmKey:
    """Now A^e·R0^f0·R1^f1·S^v = Z."""
    v = opening.v_prime + share.v_second
    return TpmKey(gpk, opening.f0, opening.f1, v)
