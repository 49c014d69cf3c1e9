"""Setup, and what each party keeps: Chen, Page and Smart, section 2.1."""

from functools import cached_property

from groupsig.algebra import CurveGroup, PairingGroups, Point
from groupsig.core.encoding import Bytes, Scalar
from groupsig.core.messages import Layout, Maybe, Message, Nested
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.ecc_daa.hashes import H_KI, Compat, Framed


class Domain(Record):
    """The paper's `par`, which every party knows. A TPM uses G1 alone."""

    groups: PairingGroups
    variant: str
    P1: Point
    P2: Point

    @property
    def G1(self) -> CurveGroup:
        return self.groups.G1

    @property
    def q(self) -> int:
        return self.groups.q

    @property
    def Zq(self) -> Scalar:
        return Scalar(self.q)

    @property
    def nonce_size(self) -> int:
        """256 bits. The Java framework reads the same 256 as bytes."""
        return 256 if self.variant == "compat" else 32

    @cached_property
    def hashing(self) -> Framed:
        return Compat(self.G1) if self.variant == "compat" else Framed(self.G1)


class KeyProof(Message[Domain]):
    """Shows that the Issuer knows x and y. Only the variant `hardened` has one."""

    c: int
    s_x: int
    s_y: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return dict.fromkeys(("c", "s_x", "s_y"), par.Zq)


class GroupKey(Message[Domain]):
    """X = [x]P2 and Y = [y]P2. The paper calls KI also Kk."""

    KI: bytes
    X: Point
    Y: Point
    proof: KeyProof | None = None

    @staticmethod
    def layout(par: Domain) -> Layout:
        G2 = KeyBase(par.groups.G2)
        return {"KI": Bytes(32), "X": G2, "Y": G2, "proof": Maybe(Nested(KeyProof, par))}

    @property
    def par(self) -> Domain:
        return self.context


class IssuerKey(Message[Domain], secret=True):
    """The Issuer's secret."""

    x: int
    y: int

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"x": par.Zq, "y": par.Zq}


class TpmKey(Message[Domain], secret=True):
    """What a TPM keeps after a join, and never shows to its Host. Only `hardened` keeps B."""

    skT: int
    B: Point | None = None

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"skT": par.Zq, **({"B": KeyBase(par.G1)} if par.variant == "hardened" else {})}


class Credential(Message[Domain], secret=True):
    """What the Host keeps: B = [y]A, C = [x](A + D) and D = [skT]B."""

    A: Point
    B: Point
    C: Point
    D: Point

    @staticmethod
    def layout(par: Domain) -> Layout:
        return dict.fromkeys(("A", "B", "C", "D"), KeyBase(par.G1))


class Platform(Message[Domain], secret=True):
    """A member: a TPM and its Host, stored together. Each step gets its own party's half alone."""

    tpm: TpmKey
    cre: Credential

    @staticmethod
    def layout(par: Domain) -> Layout:
        return {"tpm": Nested(TpmKey, par), "cre": Nested(Credential, par)}


@step("Setup", party="Issuer")
def setup(par: Domain, issuer_name: bytes, *, rng: Rng) -> tuple[GroupKey, IssuerKey]:
    """KI comes from the name and never from X or Y, so a TPM keeps skT when they change."""
    # Departure: the paper draws P1 and P2. We take the curve's own, which serve every Issuer.
    P1, P2, q = par.P1, par.P2, par.q

    x, y = rng.scalar("x", q), rng.scalar("y", q)
    X, Y = x * P2, y * P2
    KI = H_KI(par, par.G1.p, q, P1, issuer_name, size=32)
    return GroupKey(par, KI, X, Y), IssuerKey(par, x, y)
