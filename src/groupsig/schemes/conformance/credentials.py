"""The rules for a credential scheme. The verifier's nonce takes the place of a message."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from groupsig.core.encoding import frame
from groupsig.core.errors import InvalidSignature, ParameterError
from groupsig.core.randomness import Rng
from groupsig.kit.attributes import Value, attribute
from groupsig.kit.statements import Bound
from groupsig.schemes.common.credentials.credential import Credential
from groupsig.schemes.common.credentials.issuer import Issuer
from groupsig.schemes.common.credentials.proofs import Proof
from groupsig.schemes.conformance import cheats, rules
from groupsig.schemes.conformance.rules import AWKWARD, Rules, Trial, expect, refused

ALICE: dict[str, Value] = {"name": "Alice", "age": 30, "born": date(1990, 5, 17)}
BOB: dict[str, Value] = {"name": "Bob", "age": 17, "born": date(2003, 1, 2)}
MANY = 10

rule = Rules()


class CredentialTrial(Trial):
    """Most rules share one issuer, and two of its credentials."""

    def issued(
        self, values: Mapping[str, Value], rng: Rng | None = None
    ) -> tuple[Issuer, Credential]:
        issuer = self.scheme.setup(list(values), demo=True, rng=rng or self.rng)
        return issuer, issuer.issue(values, rng=rng or self.rng)

    @cached_property
    def _shared(self) -> tuple[Issuer, Credential]:
        return self.issued(ALICE, self.draws("shared issuer"))

    @cached_property
    def bob(self) -> Credential:
        return self.issuer.issue(BOB, rng=self.draws("bob"))

    @property
    def issuer(self) -> Issuer:
        return self._shared[0]

    @property
    def alice(self) -> Credential:
        return self._shared[1]

    @property
    def disclosed(self) -> list[str]:
        """One attribute, if the scheme can disclose any."""
        return ["age"] if "disclose" in self.scheme.capabilities else []

    def show(self, *disclose: str, of: Credential | None = None, **terms: Any) -> Proof:
        return (of or self.alice).show(disclose, linkable=True, rng=self.rng, **terms)

    def verify(self, proof: Proof | bytes, **terms: Any) -> dict[str, Value]:
        return self.issuer.public_key.verify(proof, **terms)

    def refuses_every_alteration(self, proof: Proof, **terms: Any) -> None:
        statement = frame(bytes(proof.statement))
        rules.refuses_every_alteration(
            proof.body, lambda body: self.verify(statement + body, **terms)
        )

    def transcript(self, scheme: Any, rng: Rng) -> Iterator[bytes]:
        issuer = scheme.setup(list(ALICE), demo=True, rng=rng)
        yield bytes(issuer)
        credential = issuer.issue(ALICE, rng=rng)
        yield bytes(credential)
        yield (proof := bytes(credential.show(self.disclosed, rng=rng)))
        yield repr(issuer.public_key.verify(proof)).encode()


@rule("round trip")
def _round_trip(t: CredentialTrial) -> None:
    for credential in (t.alice, t.bob):
        proof = t.show(of=credential)
        expect(t.verify(proof) == t.verify(bytes(proof)) == {}, "a bare showing discloses a value")


@rule("a key of identity points")
def _identity_key(t: CredentialTrial) -> None:
    def show(key: Any) -> Proof:
        forged = copy(t.alice)
        forged.key = key
        return t.show(of=forged)

    cheats.refuses_identity_key(t.alice.key, show, t.verify)


@rule("fresh masks", "nonce")
def _fresh_masks(t: CredentialTrial) -> None:
    cheats.masks_are_fresh(t, lambda n, rng: t.alice.show(nonce=n, linkable=True, rng=rng).body)


@rule("every field altered")
def _every_field(t: CredentialTrial) -> None:
    t.refuses_every_alteration(t.show(*t.disclosed))


@rule("damaged bytes")
def _damaged(t: CredentialTrial) -> None:
    rules.refuses_damage(bytes(t.show(*t.disclosed)), t.verify)


@rule("wrong key")
def _wrong_key(t: CredentialTrial) -> None:
    with refused("another issuer's credential"):
        t.verify(t.show(*t.disclosed, of=t.issued(ALICE)[1]))


@rule("wrong, empty and zero-byte nonces", "nonce")
def _nonces(t: CredentialTrial) -> None:
    for nonce in AWKWARD:
        t.verify(proof := t.show(nonce=nonce), nonce=nonce)
        for other in (nonce + b"\0", b"\0" + nonce, b"other"):
            with refused(f"a proof for nonce {nonce[:8]!r}, under {other[:8]!r},"):
                t.verify(proof, nonce=other)


@rule("every disclosure", "disclose")
def _disclosures(t: CredentialTrial) -> None:
    for names in (names for size in range(4) for names in combinations(ALICE, size)):
        shown = t.verify(t.show(*names), disclose=names)
        expect(shown == {name: ALICE[name] for name in names}, f"{names} are shown as {shown}")


@rule("wrong value", "disclose")
def _wrong_value(t: CredentialTrial) -> None:
    proof = t.show("age")
    for value in (31, "30", b"30"):
        claim = replace(proof.statement, values=(attribute("age", value),))
        with refused(f"an age of 30, shown as {value!r},", InvalidSignature):
            t.verify(replace(proof, statement=claim))
    with refused("the age, shown as the name,"):
        t.verify(replace(proof, statement=replace(proof.statement, D=(1,))))


@rule("0, 1 and many attributes, empty and with zero bytes", "disclose")
def _sizes(t: CredentialTrial) -> None:
    pool: list[Value] = [b"", "", 0, -1, b"\0", "a\0b", b"a\0", 2**300, "é" * 200, date.min]
    for count in (0, 1, MANY):
        values = {f"attribute {i}": value for i, value in enumerate(pool[:count])}
        issuer, credential = t.issued(values)
        for names in (list(values), list(values)[::2], []):
            shown = issuer.public_key.verify(t.show(*names, of=credential))
            expect(shown == {name: values[name] for name in names}, f"{names} are shown as {shown}")


@rule("keys survive storage")
def _storage(t: CredentialTrial) -> None:
    key = t.scheme.decode_public_key(bytes(t.issuer.public_key))
    issuer = t.scheme.decode_issuer(bytes(t.issuer))
    credential = t.scheme.decode_credential(bytes(t.alice))
    expect(key == t.issuer.public_key, "a public key changes when it is stored and read")
    key.verify(t.show(of=credential))
    t.verify(t.show(of=issuer.issue(BOB, rng=t.rng)))


rule("two parameter sets at once")(rules.two_parameter_sets)
rule("one seed, one result")(rules.one_seed_one_result)


@rule("no field marks the user", "multi-show")
def _no_mark(t: CredentialTrial) -> None:
    rules.shows_no_constant([t.show().body for _ in range(4)], t.show(of=t.bob).body)


@rule("inequalities", "inequality")
def _inequalities(t: CredentialTrial) -> None:
    adult: dict[str, Any] = {"at_least": {"age": 18}}
    t.refuses_every_alteration(proof := t.show(**adult), **adult)
    exact: dict[str, Any] = {"at_least": {"age": 30}, "at_most": {"born": ALICE["born"]}}
    t.verify(t.show(**exact), **exact)
    with refused("showing a false bound", ParameterError):
        t.show(of=t.bob, **adult)
    claim = replace(proof.statement, bounds=(Bound(None, 2, True, attribute("age", 31)),))
    with refused("a proof of one bound, for another,", InvalidSignature):
        t.verify(replace(proof, statement=claim), at_least={"age": 31})


@rule("pseudonyms", "pseudonym")
def _pseudonyms(t: CredentialTrial) -> None:
    def pseudonym(credential: Credential, basename: bytes) -> bytes:
        proof = t.show(of=credential, basename=basename, pseudonym_of="name")
        return t.issuer.public_key.pseudonym(proof, basename=basename, pseudonym_of="name")

    own = pseudonym(t.alice, b"shop")
    expect(own == pseudonym(t.alice, b"shop"), "one user's pseudonym changes")
    expect(own != pseudonym(t.bob, b"shop"), "two users share a pseudonym")
    expect(own != pseudonym(t.alice, b"bank"), "a pseudonym is the same under two basenames")
    proof = t.show(basename=b"shop", pseudonym_of="name")
    t.refuses_every_alteration(proof, basename=b"shop", pseudonym_of="name")
    with refused("a proof under another basename"):
        t.verify(proof, basename=b"bank", pseudonym_of="name")


@rule("commitments", "commit")
def _commitments(t: CredentialTrial) -> None:
    key, proof = t.issuer.public_key, t.show(commit=["age"])
    made = key.commitments(proof, commit=["age"])["age"]
    opened = partial(key.commitment, "age", opening=proof.openings["age"])
    expect(made == opened(30), "a commitment does not open to its value")
    expect(made != opened(31), "a commitment opens to another value")
    t.refuses_every_alteration(proof, commit=["age"])


@rule("bare credentials", "verify-bare")
def _bare(t: CredentialTrial) -> None:
    t.issuer.public_key.verify_bare(t.alice.insecure_bare())
    with refused("another issuer's bare credential"):
        t.issuer.public_key.verify_bare(t.issued(ALICE)[1].insecure_bare())
