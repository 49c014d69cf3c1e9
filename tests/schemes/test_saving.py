"""`groupsig.save` and `load`. Every release must open the files in saved/, as they are."""

import base64
import json
import os
import shutil
import stat
import subprocess
import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import pytest

import groupsig
from groupsig import algebra, schemes
from groupsig.kit.registration import BUILT_IN, registered
from groupsig.schemes import saving
from groupsig.schemes.bls.paper import Bls
from groupsig.schemes.common import saved_file
from groupsig.schemes.common.roles import inner

SAVED, M, VALUES = Path(__file__).parent / "saved" / "1", b"message", {"name": "Zoë", "age": 30}
CHOICES = [(n, v) for n in schemes.names() for v in groupsig.scheme(n, "toy").variants]
SHIPPED = sorted(path.parent.name for path in SAVED.glob("*/public-key.json"))
with_modes = pytest.mark.skipif(os.name != "posix", reason="this system has no file modes")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.json"


@pytest.fixture
def again(path):
    def save_and_load(value, **options):
        groupsig.save(value, path)
        loaded = groupsig.load(path, **options)
        assert (type(loaded), bytes(loaded)) == (type(value), bytes(value))
        return loaded

    return save_and_load


@pytest.fixture(scope="module")
def manager():
    return groupsig.scheme("ecc-daa", "toy").setup()


@pytest.mark.parametrize(("name", "variant"), CHOICES)
def test_every_role_of_every_scheme_works_after_loading(name, variant, again):
    scheme = groupsig.scheme(name, "toy", variant)
    if isinstance(scheme, schemes.CredentialScheme):
        issuer = again(scheme.setup(list(VALUES), demo=True))
        proof = again(issuer.issue(VALUES)).show(["name"])
        assert again(issuer.public_key).verify(bytes(proof)) == {"name": "Zoë"}
    else:
        manager = again(scheme.setup(demo=True))
        signature = bytes(again(manager.join("Zoë")).sign(M))
        again(manager.public_key).verify(M, signature)
        assert again(manager).members == ("Zoë",)


@pytest.mark.parametrize("name", SHIPPED)
def test_format_1_still_opens(name, tmp_path):
    folder = shutil.copytree(SAVED / name, tmp_path / name)  # a showing is recorded in its file
    files = {path.stem: groupsig.load(path) for path in folder.glob("*.json")}
    for kind, value in files.items():
        stored = json.loads((folder / f"{kind}.json").read_bytes())["data"]
        assert bytes(value) == base64.b64decode(stored)
    key, made = files["public-key"], bytes.fromhex((SAVED / name / "made.hex").read_text())
    if "issuer" in files:
        for proof in (
            made,
            files["credential"].show(["age"]),
            files["issuer"].issue(VALUES).show(["age"]),
        ):
            assert key.verify(proof) == {"age": 30}
        return
    alice, manager = files["member"], files["manager"]
    for signature in (made, alice.sign(M), manager.join("carol").sign(M)):
        key.verify(M, signature)
    for kind in files.keys() & {
        "revoke-key",
        "revoke-pseudonym",
        "revoke-signature",
        "revoke-member",
    }:
        terms = {"revoked": [files[kind]], "basename": b"shop" if "pseudonym" in kind else None}
        with pytest.raises(groupsig.Revoked):
            key.verify(M, alice.sign(M, **terms), **terms)
    if "linker" in files:
        assert files["linker"].tag(M, made) == manager.linker().tag(M, alice.sign(M))
    if "denial" in files:
        with pytest.raises(groupsig.CheckFailed):  # Bob's denial does not clear Alice
            key.acquit(M, made, files["accusation"], files["denial"], identity=alice.identity)
    elif "accusation" in files:
        key.judge(M, made, files["accusation"], identity=alice.identity)
    if "revoke-update" in files:
        alice.update(files["revoke-update"])
        key.updated(files["revoke-update"]).verify(M, alice.sign(M))


def test_there_is_a_fixture_of_every_kind_and_scheme():
    documents = [json.loads(path.read_text("utf-8")) for path in SAVED.glob("*/*.json")]
    revocations = {c for c in schemes.common.mechanism.CAPABILITIES if c.startswith("revoke-")}
    kinds = {*saving._ROLES, *revocations, "accusation", "denial"}
    assert {document["kind"] for document in documents} == kinds
    assert {document["scheme"] for document in documents} >= set(BUILT_IN)
    assert any("parameters" in document for document in documents)


def test_another_process_and_backend_read_it(manager, tmp_path):
    groupsig.save(manager.join("far"), tmp_path / "member.json")
    code = (
        "import groupsig; member = groupsig.load('member.json', backend='textbook');"
        "print(bytes(member.sign(b'm')).hex())"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    manager.public_key.verify(b"m", bytes.fromhex(done.stdout))


def own(name, **changes):
    return replace(groupsig.scheme(name, "toy").params, name="mine", **changes)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("canard", {"epsilon": Fraction(251, 200), "lE": 104}),
        ("isshiki", {"curve": replace(algebra.curve("toy"), name="my curve")}),
        ("bbs04", {"curve": replace(algebra.pairing_curve("toy"), name="my curve")}),
        ("bls", {"curve": algebra.pairing_curve("bls12-381")}),
        ("bls", {"curve": algebra.pairing_curve("pbc-d159")}),
        ("rsa-daa", {}),
        ("camenisch-groth", {}),
    ],
)
def test_own_parameters_travel_in_the_file(name, changes, again):
    manager = groupsig.scheme(name, own(name, **changes)).setup(demo=True)
    member = again(manager.join("alice"))
    assert inner(member.public_key).mechanism.params == own(name, **changes)
    manager.public_key.verify(M, member.sign(M))


@pytest.mark.parametrize("name", ["idemix", "uprove", "i2pa"])
def test_own_parameters_of_credentials(name, again):
    issuer = again(groupsig.scheme(name, own(name)).setup(["age"], demo=True))
    assert inner(issuer.public_key).mechanism.params == own(name)


def test_parameters_that_cannot_be_described(path):
    @dataclass(frozen=True, kw_only=True)
    class Mine(schemes.CurveParameters):
        pass

    manager = groupsig.scheme("bls", Mine(name="mine", curve=algebra.pairing_curve("toy"))).setup()
    with pytest.raises(groupsig.Unsupported, match=r"describe a Mine. Store bytes"):
        groupsig.save(manager, path)
    assert not path.exists()


@pytest.mark.parametrize(
    "change",
    [{"lp": 1}, {"lp": "x"}, {"more": 1}, {"k": {"eval": {}}}, {"k": {"int": "f" * 5000}},
     {"epsilon": {"Fraction": [1, 0]}}, {"strength": {}}, {"name": "other"}],
)  # fmt: skip
def test_damaged_parameters(change, path):
    groupsig.save(groupsig.scheme("canard", own("canard")).setup(demo=True), path)
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document | {"parameters": document["parameters"] | change}))
    with pytest.raises(groupsig.DecodeError, match=r"file\.json"):
        groupsig.load(path)


def test_a_curves_name_must_be_text(path):
    params = replace(groupsig.scheme("isshiki", "toy").params, name="own")
    groupsig.save(groupsig.scheme("isshiki", params).setup(demo=True).public_key, path)
    saved = json.loads(path.read_text("ascii"))
    saved["parameters"]["curve"]["Curve"]["name"] = []
    path.write_text(json.dumps(saved), "ascii")
    with pytest.raises(groupsig.DecodeError, match="name of a Curve must be text"):
        groupsig.load(path)


def test_a_registered_scheme_must_be_registered_again(again, path):
    schemes.register(type("Mine", (Bls,), {"name": "mine"}))
    again(groupsig.scheme("mine", "toy").setup())
    registered.clear()
    with pytest.raises(groupsig.DecodeError, match="'mine', which is not registered"):
        groupsig.load(path)


def test_a_one_show_credential_remembers_its_showing(again):
    credential = groupsig.scheme("uprove", "toy").setup(["age"]).issue({"age": 1})
    credential.show()
    with pytest.raises(groupsig.TokenError):
        again(credential).show()


def test_what_cannot_be_saved(manager, path):
    alice = manager.join("alice")
    with pytest.raises(groupsig.TokenError, match="cannot be saved"):
        groupsig.save(alice.precompute(), path)
    for value in (alice.sign(M), b"bytes", str(path)):
        with pytest.raises(TypeError, match="cannot save"):
            groupsig.save(value, path)
    assert not path.exists()


@with_modes
def test_a_secret_is_private_before_its_first_byte_is_written(manager, path, monkeypatch):
    modes, write = [], Path.write_bytes

    def watched(file, data):
        modes.append(stat.S_IMODE(file.stat().st_mode))
        return write(file, data)

    monkeypatch.setattr(Path, "write_bytes", watched)
    bob, before = manager.join("bob"), os.umask(0)
    try:
        for value in (manager.public_key, manager, bob, manager.public_key.revoked_key(bob)):
            groupsig.save(value, path)  # the second replaces a file that anyone may read
            assert stat.S_IMODE(path.stat().st_mode) == modes[-1]
    finally:
        os.umask(before)
    assert modes == [0o666, 0o600, 0o600, 0o600]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "not JSON"),
        (lambda text: text[:-30], "cut off"),
        (lambda text: "[]", "did not write it"),
        (lambda text: "[" * 65 + "]" * 65, "did not write it"),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: "[]" * 500_001, "over 1000000 values"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer release"),
        (lambda text: text.replace('"epoch": 0', '"epoch": 1'), '"epoch" has been edited'),
        (lambda text: text.replace('"data"', '"date"'), '"data" is missing'),
        (lambda text: text.replace('"data": "', '"data": "é'), "not base64"),
        (lambda text: text[:-40] + "AAAAAAAA" + text[-32:], "checksum"),
    ],
)
def test_damaged_foreign_and_newer_files(manager, path, damage, cause):
    groupsig.save(manager.public_key, path)
    path.write_text(damage(path.read_text()), "utf-8")
    with pytest.raises(groupsig.DecodeError, match=rf"cannot load .*file\.json: .*{cause}"):
        groupsig.load(path)


def test_parameters_under_another_name_are_damage(path):
    groupsig.save(groupsig.scheme("bls", own("bls")).setup().public_key, path)
    document = json.loads(path.read_text("utf-8"))
    document["parameters"]["name"] = "pbc-a"
    path.write_text(json.dumps(document), "utf-8")
    with pytest.raises(groupsig.DecodeError, match="not those of the set 'mine'"):
        groupsig.load(path)


def test_a_file_that_an_editor_saved_again(manager, path):
    groupsig.save(manager.public_key, path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert groupsig.load(path) == manager.public_key


def test_the_size_limit_holds_both_ways(manager, path, monkeypatch):
    groupsig.save(manager, path)
    monkeypatch.setattr(saved_file, "LIMIT", 100)
    with pytest.raises(groupsig.OutputError, match="64 MB"):
        groupsig.save(manager, path)
    with pytest.raises(groupsig.DecodeError, match="64 MB"):
        groupsig.load(path)


def test_a_missing_file_or_a_folder(tmp_path, path):
    for wrong in (path, tmp_path):
        with pytest.raises(groupsig.ParameterError, match="cannot read"):
            groupsig.load(wrong)
