"""The Issuer's key with its proof, and what a platform keeps."""

from dataclasses import field
from functools import cached_property

from groupsig.algebra import Point
from groupsig.core.checks import abort_unless
from groupsig.core.encoding import Bytes
from groupsig.core.messages import Layout, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.tracing import step
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.ecc_daa import keys
from groupsig.schemes.ecc_daa.keys import IssuerKey, KeyProof
from groupsig.schemes.ecc_daa.tpm2.hashes import Concatenated, H_ipk, Uncompressed


class Domain(keys.Domain):
    """The paper's `par`, with the C library's hashes."""

    @cached_property
    def hashing(self) -> Concatenated:
        return Concatenated(self.G1)


class GroupKey(keys.GroupKey):
    """X, Y and the proof: 354 bytes. There is no KI, since a TPM 2.0 derives keys its own way."""

    KI: bytes = field(default=b"", repr=False, kw_only=True)
    proof: KeyProof = field()

    @staticmethod
    def layout(par: keys.Domain) -> Layout:
        G2 = KeyBase(Uncompressed(par.groups.G2))
        return {"X": G2, "Y": G2, "proof": Nested(KeyProof, par)}


class Credential(keys.Credential):
    """What the Host keeps: 260 bytes."""

    @staticmethod
    def layout(par: keys.Domain) -> Layout:
        return dict.fromkeys(("A", "B", "C", "D"), KeyBase(Uncompressed(par.G1)))


class MemberPoint(Message[keys.Domain]):
    """Q = [f]P1: the public half of a TPM's key, and the Issuer's record of it."""

    Q: Point

    @staticmethod
    def layout(par: keys.Domain) -> Layout:
        return {"Q": Uncompressed(par.G1)}


class KeyLabel(Message[keys.Domain]):
    """With a TPM's own seed it fixes f, as KI and cnt do with DAAseed in the paper."""

    label: bytes

    @staticmethod
    def layout(par: keys.Domain) -> Layout:
        return {"label": Bytes(32)}


@step("Setup", party="Issuer")
def setup(par: Domain, *, rng: Rng) -> tuple[GroupKey, IssuerKey]:
    """Choose x and y, and prove knowing them."""
    P2, q = par.P2, par.q

    x, y, r_x, r_y = (rng.scalar(name, q) for name in ("x", "y", "r_x", "r_y"))
    X, Y = x * P2, y * P2
    U_x, U_y = r_x * P2, r_y * P2
    c = H_ipk(par, U_x, U_y, P2, X, Y)
    s_x, s_y = (r_x + c * x) % q, (r_y + c * y) % q
    return GroupKey(par, X=X, Y=Y, proof=KeyProof(par, c, s_x, s_y)), IssuerKey(par, x, y)


@step("Check Key", party="Host")
def check_key(gpk: GroupKey) -> None:
    """Raise `ProtocolError` unless that proof holds. 4 multiplications in G2."""
    par, P2, X, Y, c = gpk.par, gpk.par.P2, gpk.X, gpk.Y, gpk.proof.c

    U_x = gpk.proof.s_x * P2 - c * X
    U_y = gpk.proof.s_y * P2 - c * Y
    abort_unless(
        c == H_ipk(par, U_x, U_y, P2, X, Y), "key-proof", "the Issuer's proof of x and y is false"
    )
