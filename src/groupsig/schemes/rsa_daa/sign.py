"""Sign. TPM and Host together prove knowledge of a credential, and that N_V = ζ^f for its f.

The TPM's share of the proof covers f0, f1 and v. The Host's covers e, and the w and r that hide A.
Recalled, under the step numbers of Chen, Page and Smart's Table 1b. A failed check raises
`ProtocolError`.
"""

from groupsig.algebra import Residue
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes, Flag, Integer
from groupsig.core.hashing import Challenge
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.rsa_daa.hashes import SIGNING, H_sign_host, H_sign_message, H_sign_tpm
from groupsig.schemes.rsa_daa.join import TpmChallenge
from groupsig.schemes.rsa_daa.keys import Credential, GroupKey, TpmKey


class Base(Message[GroupKey]):
    """From the Host to the TPM."""

    zeta: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"zeta": gpk.ZGamma}


class Blinded(Record, secret=True):
    """The Host's commitments to A and e, and their openings."""

    w: int
    r: int
    T1: Residue
    T2: Residue


class Pseudonym(Message[GroupKey]):
    """One basename gives one ζ, and so one N_V: that is what links signatures."""

    N_V: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"N_V": gpk.ZGamma}


class TpmCommitment(Message[GroupKey]):
    """The TPM's factor of T̃1, and Ñ."""

    T1t: Residue
    N_tilde: Residue

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"T1t": gpk.Zn, "N_tilde": gpk.ZGamma}


class TpmMasks(Record, secret=True):
    """Erased after step 3.c.i: two responses to these give f away."""

    rv: int
    rf0: int
    rf1: int


class HostCommitment(Record, secret=True):
    """The Host's masks, and the whole first move of the proof."""

    re: int
    ree: int
    rw: int
    rew: int
    rr: int
    rer: int
    T1_tilde: Residue
    T2_tilde: Residue
    T3_tilde: Residue
    N_tilde: Residue


class SignRequest(Message[GroupKey]):
    """From the Host to the TPM. b is false if msg is a key that the TPM made itself."""

    ch: int
    b: bool
    msg: bytes

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"ch": Integer(gpk.params.lH), "b": Flag(), "msg": Bytes()}


class TpmResponse(Message[GroupKey]):
    """The challenge, and the TPM's responses."""

    c: int
    nt: int
    sv: int
    sf0: int
    sf1: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        whole = Signature.layout(gpk)
        return {name: whole[name] for name in ("c", "nt", "sv", "sf0", "sf1")}


class HostResponse(Record):
    """The Host's responses."""

    se: int
    see: int
    sw: int
    sew: int
    sr: int
    ser: int


class Signature(Message[GroupKey]):
    """σ. A response is a plain integer, at most one bit longer than its mask."""

    zeta: Residue
    T1: Residue
    T2: Residue
    N_V: Residue
    c: int
    nt: int
    sv: int
    sf0: int
    sf1: int
    se: int
    see: int
    sw: int
    sew: int
    sr: int
    ser: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        P = gpk.params
        return {
            "zeta": gpk.ZGamma,
            "T1": gpk.Zn,
            "T2": gpk.Zn,
            "N_V": gpk.ZGamma,
            "c": Integer(P.lH),
            "nt": Integer(P.l0),
            **{f"s{secret}": Integer(bits + 1) for secret, bits in P.masks.items()},
        }


@step("Sign 1.a", party="Host")
def choose_base(gpk: GroupKey, bsn: bytes | None, *, rng: Rng) -> Base:
    """A short power without a basename, and a long one with."""
    zeta = gpk.gamma ** rng.scalar("k", gpk.rho) if bsn is None else gpk.base(SIGNING, bsn)
    return Base(gpk, zeta)


@step("Sign 1.b", party="TPM")
def check_base(gpk: GroupKey, base: Base) -> None:
    """Outside ⟨γ⟩, ζ^f would leak f modulo small primes. Inside, the Host still chooses ζ."""
    abort_unless(gpk.in_subgroup(base.zeta), "zeta-subgroup", "ζ does not have order ρ")


@step("Sign 2.a", party="Host")
def blind(gpk: GroupKey, cre: Credential, *, rng: Rng) -> Blinded:
    """Hide the credential."""
    P, g_prime, g, h = gpk.params, gpk.g_prime, gpk.g, gpk.h

    w, r = rng.bits("w", P.ln + P.l0), rng.bits("r", P.ln + P.l0)
    T1 = cre.A * h**w
    T2 = gpk.Zn.product((g, w), (h, cre.e), (g_prime, r))
    return Blinded(w, r, T1, T2)


@step("Sign 2.b", party="TPM")
def name(gpk: GroupKey, tpm: TpmKey, base: Base) -> Pseudonym:
    """The pseudonym under this ζ. One short power."""
    N_V = base.zeta ** (tpm.f0 + tpm.f1 * 2**gpk.params.lf)
    return Pseudonym(gpk, N_V)


@step("Sign 3.a.i", party="TPM")
def tpm_commit(gpk: GroupKey, base: Base, *, rng: Rng) -> tuple[TpmCommitment, TpmMasks]:
    """The TPM's share of the first move: nine tenths of its time in Table 1b."""
    P, R0, R1, S = gpk.params, gpk.R0, gpk.R1, gpk.S

    # Departure: Chen, Page and Smart give rf0 and rf1 688 bits each. The scheme's formula gives
    # 344, which also fits their times better.
    rv, rf0, rf1 = (rng.bits(f"r{x}", P.masks[x]) for x in ("v", "f0", "f1"))
    T1t = R0**rf0 * R1**rf1 * S**rv
    N_tilde = base.zeta ** ((rf0 + rf1 * 2**P.lf) % gpk.rho)
    return TpmCommitment(gpk, T1t, N_tilde), TpmMasks(rv, rf0, rf1)


@step("Sign 3.a.ii", party="Host")
def host_commit(gpk: GroupKey, B: Blinded, share: TpmCommitment, *, rng: Rng) -> HostCommitment:
    """T̃1 is for the credential, T̃2 for T2's opening, and T̃3 shows that ew is e times w."""
    P, product, g_prime, g, h = gpk.params, gpk.Zn.product, gpk.g_prime, gpk.g, gpk.h

    re, ree, rw, rew, rr, rer = (
        rng.bits(f"r{x}", P.masks[x]) for x in ("e", "ee", "w", "ew", "r", "er")
    )
    T1_tilde = share.T1t * product((B.T1, re), (h, -rew))
    T2_tilde = product((g, rw), (h, re), (g_prime, rr))
    T3_tilde = product((B.T2, -re), (g, rew), (h, ree), (g_prime, rer))
    return HostCommitment(re, ree, rw, rew, rr, rer, T1_tilde, T2_tilde, T3_tilde, share.N_tilde)


@step("Sign 3.b.i", party="Host")
def host_hash(
    gpk: GroupKey,
    base: Base,
    B: Blinded,
    named: Pseudonym,
    C: HostCommitment,
    nv: int,
    b: bool,
    msg: bytes,
) -> SignRequest:
    """Hash the long values and the Verifier's nonce, which spares the TPM."""
    tildes = C.T1_tilde, C.T2_tilde, C.T3_tilde, C.N_tilde
    ch = H_sign_host(gpk, gpk.PK, base.zeta, B.T1, B.T2, named.N_V, *tildes, nv)
    return SignRequest(gpk, ch, b, msg)


@step("Sign 3.b.ii", party="TPM")
def challenge(gpk: GroupKey, request: SignRequest, *, rng: Rng) -> TpmChallenge:
    """The TPM hashes the message itself, so it knows what it signs."""
    nt = rng.bits("nt", gpk.params.l0)
    c = H_sign_message(gpk, H_sign_tpm(gpk, request.ch, nt), request.b, request.msg)
    return TpmChallenge(c, nt)


@step("Sign 3.c.i", party="TPM")
def tpm_respond(gpk: GroupKey, tpm: TpmKey, r: TpmMasks, asked: TpmChallenge) -> TpmResponse:
    """Answer over the integers."""
    c = asked.c

    sv = r.rv + c * tpm.v
    sf0 = r.rf0 + c * tpm.f0
    sf1 = r.rf1 + c * tpm.f1
    return TpmResponse(gpk, c, asked.nt, sv, sf0, sf1)


@step("Sign 3.c.ii", party="Host")
def host_respond(
    gpk: GroupKey, cre: Credential, B: Blinded, C: HostCommitment, answer: TpmResponse
) -> HostResponse:
    """se hides only e's offset in its interval, so that a short se shows e to lie there."""
    c, e, w, r = Challenge(answer.c), cre.e, B.w, B.r

    se = C.re + c * (e - 2 ** (gpk.params.le - 1))
    see = C.ree + c * e**2
    sw = C.rw + c * w
    sew = C.rew + c * e * w
    sr = C.rr + c * r
    ser = C.rer + c * e * r
    return HostResponse(se, see, sw, sew, sr, ser)


@step("Sign 4", party="Host")
def assemble(
    gpk: GroupKey, base: Base, B: Blinded, named: Pseudonym, tpm: TpmResponse, host: HostResponse
) -> Signature:
    """Put σ together."""
    return Signature(gpk, base.zeta, B.T1, B.T2, named.N_V, **tpm.fields(), **host.fields())
