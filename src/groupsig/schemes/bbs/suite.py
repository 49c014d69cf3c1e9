"""The draft's calls on raw bytes, for checking another library against this one."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from groupsig.algebra import Backend, backend_for
from groupsig.core.errors import DecodeError, InvalidSignature, ParameterError, ProtocolError
from groupsig.core.randomness import Rng, replay, source
from groupsig.core.tracing import untraced
from groupsig.kit import only_bytes
from groupsig.kit.parameters import choose
from groupsig.schemes.bbs.layouts import SUITES
from groupsig.schemes.bbs.paper import (
    Bbs,
    Credential,
    Proof,
    PublicKey,
    SecretKey,
    Signature,
    Terms,
)

MAX_MESSAGES = 2048
"""A proof's length says how many generators to hash, so a long one must be refused first."""
_MOCK_SEED = b"3.141592653589793238462643383279"


class WithShake(Bbs):
    variant = "shake-256"


VARIANTS = (Bbs, WithShake)


class Suite:
    """One ciphersuite, "sha-256" or "shake-256". Keys, signatures and proofs are its bytes."""

    def __init__(self, name: str = "sha-256", *, backend: str | Backend | None = None) -> None:
        self.name = choose("ciphersuite", name, SUITES)
        params = Bbs.parameter_sets["bls12-381"]
        kind = next(each for each in VARIANTS if each.variant == name)
        self._scheme = kind(params, backend_for(backend, *params.groups_needed))

    def keygen(self, material: bytes, info: bytes = b"", dst: bytes | None = None) -> bytes:
        """A secret key from at least 32 bytes of secret `material`."""
        if len(only_bytes("key material", material)) < 32 or len(only_bytes("info", info)) > 65535:
            raise ParameterError("key material takes 32 bytes or more, and info at most 65,535")
        dst = SUITES[self.name][0] + b"KEYGEN_DST_" if dst is None else dst
        return self.hash_to_scalar(material + len(info).to_bytes(2) + info, dst)

    def public_key(self, secret_key: bytes) -> bytes:
        """The 96 bytes of W."""
        W = self._secret(secret_key) * self._scheme.P2
        return W.group.compressed.encode(W)

    def sign(
        self,
        secret_key: bytes,
        public_key: bytes,
        messages: Iterable[bytes],
        *,
        header: bytes = b"",
    ) -> bytes:
        """The signature. Equal arguments give equal bytes."""
        if self.public_key(secret_key) != only_bytes("a public key", public_key):
            raise ParameterError("the public key is not this secret key's")
        indexed = _indexed(messages)
        ipk = self._key(public_key, header, len(indexed))
        return bytes(ipk.par.sign(ipk, self._secret(secret_key), indexed))

    def verify(
        self, public_key: bytes, signature: bytes, messages: Iterable[bytes], *, header: bytes = b""
    ) -> None:
        """Return None, or raise `InvalidSignature` or `DecodeError`."""
        indexed = _indexed(messages)
        self._credential(self._key(public_key, header, len(indexed)), signature, indexed)

    def prove(
        self,
        public_key: bytes,
        signature: bytes,
        messages: Iterable[bytes],
        disclose: Iterable[int] = (),
        *,
        header: bytes = b"",
        ph: bytes = b"",
        rng: Rng | None = None,
    ) -> bytes:
        """Verify the signature, and prove it. `disclose` has indices from 0, in ascending order."""
        indexed, disclosed = _indexed(messages), tuple(disclose)
        if not _ascending(disclosed, len(indexed)):
            raise ParameterError(f"disclose takes ascending indices below {len(indexed)}")
        ipk = self._key(public_key, header, len(indexed))
        credential = self._credential(ipk, signature, indexed)
        terms = Terms(disclosed, only_bytes("ph", ph))
        return bytes(ipk.par.prove(ipk, credential, indexed, terms, source(rng)))

    def verify_proof(
        self,
        public_key: bytes,
        proof: bytes,
        messages: Iterable[bytes] = (),
        disclosed: Iterable[int] = (),
        *,
        header: bytes = b"",
        ph: bytes = b"",
    ) -> None:
        """As `verify`, for a proof. `messages` are those at the indices `disclosed`."""
        shown, indices = list(_indexed(messages).values()), tuple(disclosed)
        if len(shown) != len(indices):
            raise ParameterError(f"there are {len(shown)} messages, but {len(indices)} indices")
        hidden, rest = divmod(len(only_bytes("a proof", proof)) - 272, 32)
        if hidden < 0 or rest:
            raise DecodeError(f"a proof has 272 bytes and 32 for each hidden, not {len(proof)}")
        if (L := hidden + len(shown)) > MAX_MESSAGES:
            raise DecodeError(f"the proof is for {L} messages, past the limit of {MAX_MESSAGES}")
        if not _ascending(indices, L):
            raise InvalidSignature("indices", f"the indices must ascend, and be below {L}")
        ipk = self._key(public_key, header, L)
        decoded = Proof.from_bytes(ipk, proof, m_hat=hidden)
        ipk.par.check_proof(
            ipk, decoded, dict(zip(indices, shown, strict=True)), only_bytes("ph", ph)
        )

    def generators(self, count: int) -> list[bytes]:
        """P1, Q1, and then one generator for each of `count` messages."""
        scheme = self._sized(count)
        return [P.group.compressed.encode(P) for P in (scheme.base, scheme.Q1, *scheme.H)]

    def hash_to_scalar(self, message: bytes, dst: bytes) -> bytes:
        """32 bytes."""
        data = only_bytes("a message", message), only_bytes("dst", dst)
        return self._scheme.hash_to_scalar(*data).to_bytes(32)

    def insecure_mocked_rng(self, hidden: int, seed: bytes = _MOCK_SEED) -> Rng:
        """The draws of the draft's test vectors, for one proof. Such a proof hides nothing."""
        scheme, names = self._scheme, ("r1", "r2", "e_tilde", "r1_tilde", "r3_tilde")
        if not isinstance(hidden, int) or not 0 <= hidden <= 165:
            raise ParameterError("the mocked scalars suffice for 0 to 165 hidden messages")
        data = scheme.expand(seed, scheme.api + b"MOCK_RANDOM_SCALARS_DST_", 48 * (5 + hidden))
        drawn = [int.from_bytes(data[i : i + 48]) % scheme.q for i in range(0, len(data), 48)]
        return replay({**dict(zip(names, drawn, strict=False)), "m_tilde": drawn[5:]})

    def _sized(self, count: int) -> Bbs:
        if not isinstance(count, int) or not 0 <= count <= MAX_MESSAGES:
            raise ParameterError(f"there can be 0 to {MAX_MESSAGES} messages, not {count!r:.20}")
        return type(self._scheme)(self._scheme.params, self._scheme.backend, count)

    def _secret(self, secret_key: bytes) -> int:
        return SecretKey.from_bytes(self._scheme, only_bytes("a secret key", secret_key)).SK

    def _key(self, public_key: bytes, header: bytes, count: int) -> PublicKey:
        scheme = self._sized(count)
        with untraced():
            W = scheme.groups.G2.compressed.decode(only_bytes("a public key", public_key))
        ipk = PublicKey(scheme, W, only_bytes("a header", header))
        ipk.validate()
        return ipk

    def _credential(self, ipk: PublicKey, data: bytes, messages: dict[int, bytes]) -> Credential:
        signature = Signature.from_bytes(ipk, only_bytes("a signature", data))
        try:
            credential: Credential = ipk.par.check_signature(ipk, signature, messages)
        except ProtocolError as error:  # that is what it is to a user in an issuance
            raise InvalidSignature(error.check, error.detail) from None
        return credential

    def __repr__(self) -> str:
        return f"<BBS ciphersuite {self.name}, on {self._scheme.backend.label}>"


def _indexed(messages: Iterable[bytes]) -> dict[int, bytes]:
    if isinstance(messages, bytes | str) or not isinstance(messages, Iterable):
        raise TypeError("messages takes a list of bytes, such as [b'hello']")
    return {i: only_bytes("a message", message) for i, message in enumerate(messages)}


def _ascending(indices: Sequence[int], L: int) -> bool:
    if not all(isinstance(i, int) for i in indices):
        raise TypeError("an index is an int")
    return all(a < b for a, b in pairwise((-1, *indices, L)))
