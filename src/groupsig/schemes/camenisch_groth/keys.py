"""The keys, and setting up a group. One manager issues, opens and revokes. Recalled."""

from functools import cached_property

from groupsig.algebra import Backend, ModularGroup, Residue, is_prime, random_prime
from groupsig.core.encoding import Integer, Scalar
from groupsig.core.errors import DecodeError
from groupsig.core.hashing import Hashing
from groupsig.core.messages import Layout, Message
from groupsig.core.randomness import Rng
from groupsig.core.records import Record
from groupsig.core.tracing import step
from groupsig.schemes.camenisch_groth.parameters import Parameters
from groupsig.schemes.common.bases import KeyBase
from groupsig.schemes.common.rsa import (
    generators,
    prime_with_subgroup,
    safe_primes,
    subgroup_generator,
)

# For each (lP, lQ): the largest prime Q = 2^lQ − i, and the j-th candidate P = 2kQ + 1 below 2^lP.
_DEMO_OFFSETS = {(512, 110): (21, 53), (2048, 282): (83, 293), (3072, 446): (77, 35)}


class Domain(Record):
    """What is needed to read a public key."""

    params: Parameters
    Zn: ModularGroup
    ZP: ModularGroup


class IdentityGroup(Record):
    """The opener's group, which also holds the members' identity keys. Here P is F."""

    q: int
    P: Residue
    hashing: Hashing[None]


class GroupKey(Message[Domain]):
    """Five quadratic residues modulo n; and F, G and H, of order Q modulo P."""

    n: int
    P: int
    Q: int
    epoch: int
    a: Residue
    f: Residue
    g: Residue
    h: Residue
    w: Residue
    """Changes at every revocation."""
    F: Residue
    G: Residue
    H: Residue

    @staticmethod
    def layout(domain: Domain) -> Layout:
        l, Zn = domain.params, domain.Zn
        return {
            "n": Integer(l.ln),
            "P": Integer(l.lP),
            "Q": Integer(l.lQ),
            "epoch": Integer(32),
            "a": Zn,
            **dict.fromkeys(("f", "g"), KeyBase(Zn, l.lQ + l.L + 1)),
            "h": KeyBase(Zn, l.lr + l.L),
            "w": Zn,
            **dict.fromkeys(("F", "G", "H"), KeyBase(domain.ZP, l.lQ)),
        }

    @property
    def params(self) -> Parameters:
        return self.context.params

    @property
    def q(self) -> int:
        """Q, under the name by which a proof asks for it."""
        return self.Q

    @cached_property
    def hashing(self) -> Hashing[None]:
        return Hashing("camenisch-groth", 1 << self.params.lc, list(self.fields().values()))

    @cached_property
    def identities(self) -> IdentityGroup:
        hashing = Hashing[None]("camenisch-groth", 1 << self.params.lc, (self.P, self.Q))
        return IdentityGroup(self.Q, self.F, hashing)

    def inQ(self, U: Residue) -> bool:
        """Whether U lies in the subgroup of order Q. One power."""
        return (U**self.Q).is_identity

    def validate(self) -> None:
        """Raise `DecodeError` for a key that cannot have come from `setup`."""
        l, backend = self.params, self.context.ZP.backend
        if [x.bit_length() for x in (self.n, self.P, self.Q)] != [l.ln, l.lP, l.lQ]:
            raise DecodeError(f"n, P and Q must have {l.ln}, {l.lP} and {l.lQ} bits")
        if not (is_prime(self.Q, backend=backend) and is_prime(self.P, backend=backend)):
            raise DecodeError("the public key's P or Q is not prime")
        if any(U.is_identity or not self.inQ(U) for U in (self.F, self.G, self.H)):
            raise DecodeError("the public key's F, G or H does not have order Q")


class ManagerKey(Message[GroupKey], secret=True):
    """N = p'q', the number of quadratic residues; and the opening key, with G = F^XG."""

    N: int
    XG: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        return {"N": Integer(gpk.params.ln), "XG": Scalar(gpk.Q)}


class MemberKey(Message[GroupKey], secret=True):
    """y^E = a·f^s·g^x·h^r_i and w_i^E = w. Only the member knows x; usk is its identity key."""

    x: int
    s: int
    e: int
    r_i: int
    y: Residue
    w_i: Residue
    usk: int

    @staticmethod
    def layout(gpk: GroupKey) -> Layout:
        l, ZQ, Zn = gpk.params, Scalar(gpk.Q), gpk.context.Zn
        numbers: Layout = {"x": ZQ, "s": ZQ, "e": Integer(l.le), "r_i": Integer(l.ln + 1)}
        return {**numbers, "y": Zn, "w_i": Zn, "usk": ZQ}

    @property
    def E(self) -> int:
        return (1 << self.context.params.lE) + self.e


@step("Setup", party="Manager")
def setup(l: Parameters, backend: Backend, demo: bool, *, rng: Rng) -> tuple[GroupKey, ManagerKey]:
    """Choose n from safe primes, and the opener's group. XH is not kept."""
    p, q = safe_primes("p q", l.ln // 2, demo, backend, rng)
    Zn = ModularGroup(p * q, backend)
    a, f, g, h, w = generators(Zn, "a f g h w", rng)

    P, Q = _opener_primes(l, backend, demo, rng)
    ZP = ModularGroup(P, backend)
    F = subgroup_generator(ZP, "F_root", Q, rng)
    XG, XH = rng.scalar("XG", Q), rng.scalar("XH", Q)
    G, H = F**XG, F**XH

    gpk = GroupKey(Domain(l, Zn, ZP), p * q, P, Q, 0, a, f, g, h, w, F, G, H)
    return gpk, ManagerKey(gpk, (p - 1) // 2 * ((q - 1) // 2), XG)


def _opener_primes(l: Parameters, backend: Backend, demo: bool, rng: Rng) -> tuple[int, int]:
    """P and Q, with Q dividing P − 1."""
    if demo and (l.lP, l.lQ) in _DEMO_OFFSETS:
        i, j = _DEMO_OFFSETS[l.lP, l.lQ]
        Q = (1 << l.lQ) - i
        return 2 * Q * ((1 << l.lP) // (2 * Q) - j) + 1, Q
    Q = random_prime(rng, "Q", 1 << (l.lQ - 1), 1 << l.lQ, backend=backend)
    return prime_with_subgroup("P", Q, l.lP, backend, rng), Q
