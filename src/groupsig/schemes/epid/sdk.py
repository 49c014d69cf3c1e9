"""Keys and revocation lists in the bytes of Intel's SDK, without the signed files around them.

The way back for a key is `bytes` of `key.gpk`, `member.key` or `manager.isk`.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from groupsig.algebra import Backend
from groupsig.core.checks import require
from groupsig.core.errors import DecodeError, InvalidSignature, ParameterError, Revoked
from groupsig.core.randomness import Rng, source
from groupsig.core.tracing import untraced
from groupsig.kit import G1, Bytes, Count, Message, Wire, Zq, only_bytes, only_flag
from groupsig.schemes import registry
from groupsig.schemes.common.arguments import Encoded, wire_form
from groupsig.schemes.common.manager import Manager
from groupsig.schemes.common.member import Member
from groupsig.schemes.common.public_key import PublicKey
from groupsig.schemes.common.roles import inner
from groupsig.schemes.common.state import GroupState
from groupsig.schemes.common.tokens import Token
from groupsig.schemes.epid.layouts import CURVE, HASHES, InTpm
from groupsig.schemes.epid.paper import (
    Base,
    BasicSignature,
    Gid,
    ListedSignature,
    NonRevokedProof,
    Number,
    Signature,
)


def _listed_size(gpk: Any) -> Bytes:
    return Bytes(ListedSignature.size(gpk))


class GroupList(Message):
    version: Number
    n: Number
    entries: Annotated[tuple[Gid, ...], Count()]


class PrivateKeyList(Message):
    gid: Gid
    version: Number
    n: Number
    entries: Annotated[tuple[Zq, ...], Count()]


class SignatureList(Message):
    gid: Gid
    version: Number
    n: Number
    entries: Annotated[tuple[Annotated[bytes, Wire(_listed_size)], ...], Count()]
    """Each is decoded only when its turn comes, as in the SDK."""


class VerifierList(Message):
    gid: Gid
    B: G1
    version: Number
    n: Number
    entries: Annotated[tuple[G1, ...], Count()]


P = TypeVar("P", BasicSignature, NonRevokedProof)
L = TypeVar("L", GroupList, PrivateKeyList, SignatureList, VerifierList)


def public_key(
    data: bytes, *, variant: str | None = None, backend: str | Backend | None = None
) -> PublicKey:
    """A key from Intel's 272 bytes. Its gid names the hash, unless `variant` does."""
    data = wire_form("a group key", data)
    if variant is None:
        if len(data) < 2 or data[0] >> 4 or data[1] % 16 >= len(HASHES):
            raise DecodeError("the gid names no hash; if the key is older than that, give variant=")
        variant = HASHES[data[1] % 16]
    mechanism = inner(registry.scheme("epid", CURVE, variant, backend))
    with untraced():
        return PublicKey(GroupState.first(mechanism, data, demo=False))


def member(key: PublicKey, data: bytes, name: str = "") -> Member:
    """A signer from Intel's 144 bytes. Raises `ProtocolError` if they are not this group's."""
    with untraced():
        secrets = _group(key).codecs["key"].decode(wire_form("a member key", data))
        key.gpk.par.check_key(key.gpk, secrets)
    return Member(name, key, secrets)


def manager(key: PublicKey, data: bytes) -> Manager:
    """An issuer from Intel's 48 bytes."""
    with untraced():
        isk = _group(key).codecs["isk"].decode(wire_form("an issuer's key", data))
        if (isk.gid, isk.gamma * key.gpk.par.P2) != (key.gpk.gid, key.gpk.w):
            raise DecodeError("this issuer's key does not belong to this group key")
    return Manager(key, isk)


def lists(
    key: PublicKey,
    revoked: Iterable[Encoded] = (),
    *,
    groups: Iterable[PublicKey] = (),
    basename: bytes | None = None,
) -> dict[str, bytes]:
    """Intel's lists for these entries and revoked groups, under the keywords of `verify`.

    Each list's version is its length. The verifier's list is for one `basename`.
    """
    group, gpk = _group(key), key.gpk
    keys, pseudonyms, signatures, _ = group.entries(revoked)
    gids = tuple(_group(each).gpk.gid for each in groups)
    listed = tuple(map(bytes, signatures))
    made: dict[str, Message] = {
        "group_rl": GroupList(gpk, len(gids), len(gids), gids),
        "priv_rl": PrivateKeyList(gpk, gpk.gid, len(keys), len(keys), keys),
        "sig_rl": SignatureList(gpk, gpk.gid, len(listed), len(listed), listed),
    }
    if (basename := group.basename(basename)) is not None:
        K = tuple(map(gpk.groups.G1.decode, group.barred(pseudonyms, basename)))
        with untraced():
            made["verifier_rl"] = VerifierList(gpk, gpk.gid, Base(gpk, basename), len(K), len(K), K)
    elif pseudonyms:
        raise ParameterError("revoked= holds pseudonyms, so say whose list it is with basename=")
    return {name: bytes(each) for name, each in made.items()}


def sign(
    member: Member,
    msg: bytes,
    *,
    basename: bytes | None = None,
    sig_rl: bytes | None = None,
    token: Token | None = None,
    rng: Rng | None = None,
) -> bytes:
    """Sign, with a proof for each entry of `sig_rl`. A listed member gets `Revoked`."""
    if not isinstance(member, Member):
        raise TypeError(f"sign takes a member, not {type(member).__name__}")
    gpk, rng = _group(member.public_key).gpk, source(rng)
    listed = _list(SignatureList, gpk, sig_rl)
    entries = [ListedSignature.from_bytes(gpk, each) for each in listed.entries] if listed else []
    sigma: Any = member.sign(msg, basename=basename, token=token, rng=rng)
    if listed is None:
        return bytes(sigma)
    proven = gpk.par.prove_unrevoked(gpk, member.key.f, sigma, entries, msg, rng)
    return bytes(replace(proven, version=listed.version))


def verify(
    key: PublicKey,
    msg: bytes,
    sig: Encoded,
    *,
    basename: bytes | None = None,
    group_rl: bytes | None = None,
    priv_rl: bytes | None = None,
    sig_rl: bytes | None = None,
    verifier_rl: bytes | None = None,
    split: bool = False,
) -> None:
    """Verify against Intel's lists, with the SDK's verdicts in the SDK's order.

    As there, a signature's proofs are passed over if no `sig_rl` is given. `split` is for a
    signature whose f was in a TPM.
    """
    gpk, bsn = _group(key).gpk, _group(key).basename(basename)
    scheme, msg = gpk.par, only_bytes("a message", msg)
    groups, keys = _list(GroupList, gpk, group_rl), _list(PrivateKeyList, gpk, priv_rl)
    listed, own = _list(SignatureList, gpk, sig_rl), _list(VerifierList, gpk, verifier_rl)
    with untraced():
        if own and (bsn is None or own.B != Base(gpk, bsn)):
            raise ParameterError("verifier_rl is for one basename; pass that as basename=")

    nonce_size = 32 * only_flag("split", split)
    basic, version, proofs = _parts(gpk, wire_form("a signature", sig), nonce_size)
    try:
        under, sigma = _answered(gpk, BasicSignature, basic, nonce_size)
    except DecodeError as error:
        raise InvalidSignature("encoding", str(error)) from None
    scheme.check_basic(under, msg, bsn, sigma)
    if groups:
        require(gpk.gid not in groups.entries, "revoked-group", "the group is revoked", Revoked)
    scheme.check_keys(sigma, keys.entries if keys else ())
    if listed:
        scheme.check_version(version, len(proofs), listed.version, listed.n)
        for entry, data in zip(listed.entries, proofs, strict=True):
            try:
                under, proof = _answered(gpk, NonRevokedProof, data, nonce_size)
                other = ListedSignature.from_bytes(gpk, entry)
            except DecodeError as error:
                raise Revoked("non-revocation-encoding", str(error)) from None
            scheme.check_other(under, msg, sigma, other, proof)
    if own:
        require(sigma.K not in own.entries, "blacklist", "K is on the verifier's list", Revoked)


def _parts(gpk: Any, data: bytes, nonce_size: int) -> tuple[bytes, int, list[bytes]]:
    """The basic signature, the version, and each proof, as the signature's own count divides it."""
    head, each = ((kind.size(gpk) or 0) + nonce_size for kind in (Signature, NonRevokedProof))
    version, n2 = (int.from_bytes(data[at : at + 4]) for at in (head - 8, head - 4))
    if len(data) != head + n2 * each:
        raise DecodeError(
            f"a signature has {head} bytes, and {each} for each proof that it counts; this has "
            f"{len(data)}. If a TPM made it, pass split=True."
        )
    return data[: head - 8], version, [data[at : at + each] for at in range(head, len(data), each)]


def _answered(gpk: Any, kind: type[P], data: bytes, nonce_size: int) -> tuple[Any, P]:
    """A proof, and the key under which its equations hold.

    A TPM hashes its own nonce n with the c that is sent, and answers that. Its h1 is Base(h1).
    """
    proof = kind.from_bytes(gpk, data[: len(data) - nonce_size])
    if not nonce_size:
        return gpk, proof
    with untraced():
        under = replace(gpk, h1=Base(gpk, bytes(gpk.h1)))
    vars(under)["hashing"] = hashing = InTpm(gpk.groups, gpk.par.variant, data[-nonce_size:])
    return under, replace(proof, c=hashing.answered(proof.c))


def _list(kind: type[L], gpk: Any, data: bytes | None) -> L | None:
    if data is None:
        return None
    data, head = wire_form("a revocation list", data), kind.size(gpk) or 0
    found = kind.from_bytes(gpk, data, entries=int.from_bytes(data[head - 4 : head]))
    if getattr(found, "gid", gpk.gid) != gpk.gid:
        raise ParameterError(f"this {kind._what()} is for another group")
    return found


def _group(key: PublicKey) -> GroupState:
    if not isinstance(key, PublicKey) or inner(key).mechanism.name != "epid":
        raise TypeError(f"expected the public key of an EPID group, not {key!r:.80}")
    return inner(key)
