"""What `vectors check` says of a port's file."""

import copy
import hashlib
import json
import pickle
import random
from dataclasses import replace
from functools import cache
from typing import Annotated

import pytest
from click.testing import CliRunner

import groupsig
from groupsig import algebra, kit, schemes, vectors
from groupsig.cli import main
from groupsig.core.checks import require
from groupsig.core.encoding import Scalar
from groupsig.core.errors import VectorFileError
from groupsig.core.hashing import Hash, Hashing, xof
from groupsig.core.messages import Message
from groupsig.core.tracing import step
from groupsig.vectors import files


@cache
def _generated(name):
    return vectors.generate(name, "toy")


def only(name, *ids):
    """A file with just these cases, and the keys that they name."""
    made = _generated(name)
    cases = [case for case in made["cases"] if case["id"].split("/", 1)[1] in ids]
    assert len(cases) == len(ids)
    names = {key for case in cases for key in case.get("uses", []) + case.get("makes", [])}
    head = ("format", "version", "scheme", "params", "variant", "attributes", "parameters")
    keys = {key: entry for key, entry in made["keys"].items() if key in names}
    kept = {key: made[key] for key in head if key in made}
    return copy.deepcopy(kept | {"keys": keys, "cases": cases})


def changed(value):
    return value[:-1] + ("1" if value[-1] == "0" else "0") if value else "00"


def first_difference(made, **options):
    with pytest.raises(vectors.Mismatch) as caught:
        vectors.check(made, **options)
    return caught.value.differences[0]


def cli(*words):
    return CliRunner().invoke(main, ["vectors", *map(str, words)])


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("ecc-daa", "join/alice"),
        ("ecc-daa", "sign/not-listed"),
        ("ecc-daa", "verify/other-message"),
        ("bbs04", "verify/plain"),
        ("canard", "sign/basename"),
        ("idemix", "show/plain"),
    ],
)
def test_changing_any_one_intermediate_names_its_step_and_value(name, case):
    made = only(name, case)
    places = [(each, key) for each in made["cases"][0]["steps"] for key in each["values"]]
    assert len(places) > 8
    for each, key in places:
        true = each["values"][key]
        each["values"][key] = false = changed(true)
        found = first_difference(made)
        assert (found.step, found.name, found.theirs, found.ours) == (
            each["step"],
            key,
            false,
            true,
        )
        each["values"][key] = true


def test_the_cause_is_named_and_not_its_effects_whatever_the_order_in_the_file():
    made = only("ecc-daa", "sign/plain")
    steps = made["cases"][0]["steps"]
    for key in ("R2", "H(H5).input", "H(H5)", "h", "s"):
        steps[1]["values"][key] = changed(steps[1]["values"][key])
    steps[2]["values"]["s"] = steps[1]["values"]["s"]
    steps[1]["values"] = dict(reversed(steps[1]["values"].items()))
    steps.reverse()
    found = first_difference(made)
    assert (found.step, found.name) == ("TPM Sign", "R2")


def test_draws_outputs_keys_parameters_and_verdicts_are_compared_too():
    def after(case, change, name="ecc-daa"):
        made = only(name, case)
        change(made, made["cases"][0])
        found = first_difference(made)
        return found.step, found.name

    def alter(holder, key):
        holder[key] = changed(holder[key])

    sign, join = "sign/plain", "join/alice"
    assert after(sign, lambda m, c: alter(c["random"]["r"], 0)) == ("TPM Sign", "r")
    assert after(sign, lambda m, c: c["random"].update(l=["00"])) == ("(random)", "l")
    assert after(sign, lambda m, c: alter(c["outputs"], "signature")) == (
        "(outputs)",
        "signature.nT",
    )
    assert after(join, lambda m, c: alter(m["keys"]["alice/key"], "bytes")) == (
        "(keys)",
        "alice/key.cre.D",
    )
    assert after(sign, lambda m, c: alter(m["keys"]["gpk"]["fields"], "X")) == ("(keys)", "gpk.X")
    assert after(sign, lambda m, c: alter(m["parameters"]["curve"], "p")) == (
        "(parameters)",
        "curve.p",
    )
    assert after("verify/plain", lambda m, c: c.update(result="invalid")) == ("(verdict)", "result")
    assert after("verify/other-nonce", lambda m, c: c.update(fails="basename")) == (
        "(verdict)",
        "fails",
    )
    assert after("open/bob", lambda m, c: c["outputs"].update(signer="x"), "bbs04") == (
        "(outputs)",
        "signer",
    )


def test_a_groups_constants_are_compared():
    made = json.loads((vectors.shipped_folder() / "i2pa.json").read_bytes())
    made["groups"]["edwards25519"]["d"] = "01"
    assert first_difference(made | {"cases": made["cases"][:1]}).name == "edwards25519.d"


def test_a_port_may_check_in_another_order():
    made = only("ecc-daa", "verify/other-basename")
    (case,) = made["cases"]
    assert (case["fails"], case["also_fails"]) == ("basename", ["proof-hash"])
    case["fails"] = "proof-hash"
    assert vectors.check(made).cases == 1


def test_a_port_may_write_little_and_in_its_own_way():
    made = only("bbs04", "setup/group", "join/alice", "sign/plain", "verify/plain")
    sign = made["cases"][2]
    values = sign["steps"][0]["values"]
    T1 = next(f for f in _generated("bbs04")["encodings"]["signature"] if f["field"] == "T1")
    compressed = sign["outputs"]["signature"][: 2 * T1["size"]]
    assert len(compressed) < len(values["T1"])
    own = {"T1": compressed, "T2": "04" + values["T2"], "alpha": "0000" + values["alpha"].upper()}
    for case in made["cases"]:
        del case["steps"]
    del made["keys"], made["parameters"]  # the keys are then those that the cases make
    sign["steps"] = [{"step": "Sign offline", "values": own}]
    assert vectors.check(made).values == 4 + 3 + 1  # verdicts, intermediates, the signature


def test_a_verifier_need_not_list_its_draws():
    made = only("ecc-daa", "verify/plain")
    del made["cases"][0]["random"], made["cases"][0]["steps"]
    assert vectors.check(made).cases == 1


@pytest.mark.parametrize(
    ("mangle", "hint"),
    [
        (lambda value: bytes.fromhex(value)[::-1].hex(), "reverse order"),
        (lambda value: value[2:], "leading zeros"),
        (lambda value: value[:20], "agree up to byte 10"),
    ],
)
def test_hints(mangle, hint):
    made = only("ecc-daa", "sign/plain")
    values = made["cases"][0]["steps"][0]["values"]
    values["H(H4).input"] = mangle(values["H(H4).input"])
    assert hint in first_difference(made).note


@pytest.mark.parametrize("name", ["ecc-daa", "canard", "bbs04"])
def test_a_port_with_another_hash_function_passes_only_if_its_hashes_are_trusted(name, monkeypatch):
    def other(preimage, size):
        return hashlib.shake_128(preimage).digest(size)

    with monkeypatch.context() as patch:
        for module in ("core.hashing", "schemes.ecc_daa.layouts", "schemes.canard.layouts"):
            patch.setattr(f"groupsig.{module}.xof", other)
        assert other(b"", 8) != xof(b"", 8)
        port = vectors.generate(name, "toy")
    found = first_difference(port)
    assert found.name.startswith("H(")
    assert "--trust-hashes" in found.note

    # The verifier's hashes follow from the signer's, so a verifier need not list any.
    port["cases"] = [case for case in port["cases"] if case["result"] == "valid"]
    verifying = [case for case in port["cases"] if case["id"].endswith("verify/plain")]
    del verifying[0]["steps"]
    assert vectors.check(port, trust_hashes=True).hashes_trusted

    # The algebra is still checked: with a false response, the verifier arrives at another input.
    layout = port["encodings"]["signature"]
    response = next(f for f in layout if f["field"] in ("s", "s3", "s_x"))
    end, signature = (
        2 * (response["offset"] + response["size"]),
        verifying[0]["inputs"]["signature"],
    )
    verifying[0]["inputs"]["signature"] = changed(signature[:end]) + signature[end:]
    found = first_difference(port, trust_hashes=True)
    assert (found.case, found.name) == (f"{name}/verify/plain", "result")


def damage(change):
    made = only("ecc-daa", "sign/plain")
    change(made, made["cases"][0])
    return json.dumps(made)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: "", "empty"),
        (lambda: damage(lambda m, c: None)[:500], r"line 1, column \d+: this is not JSON"),
        (lambda: '{"algorithm": "EDDSA", "testGroups": []}', "no groupsig vectors"),
        (lambda: "[1, 2]", "no groupsig vectors"),
        (lambda: "[" * 100_000, "limit of 64 levels"),
        (lambda: '{"a": 1, "a": 2}', "stands twice"),
        (lambda: "[]" * 2**20, "no groupsig vectors"),
        (lambda: "[]" * (2**22 + 1), "limit of 4194304 lists"),
        (lambda: '{"a": NaN}', "NaN is not JSON"),
        (lambda: '{"a": ' + "9" * 5000 + "}", "too long"),
        (lambda: damage(lambda m, c: m.update(version=2, cases=0)), "version 2.*Upgrade"),
        (
            lambda: damage(lambda m, c: m.update(comment=json.loads("[" * 70 + "]" * 70))),
            "64 levels",
        ),
        (lambda: damage(lambda m, c: m.update(cases=[])), r"\$.cases breaks the schema"),
        (lambda: damage(lambda m, c: m.update(cases=[c, c])), "two cases have the id"),
        (lambda: damage(lambda m, c: m.update(scheme="ecdaa")), "Did you mean 'ecc-daa'"),
        (lambda: damage(lambda m, c: m.update(params="p0")), "no ecc-daa parameter set 'p0'"),
        (lambda: damage(lambda m, c: c["inputs"].update(msg="xy")), r"cases\[0\].inputs.msg"),
        (lambda: damage(lambda m, c: c["inputs"].update(msg="abc")), "whole number of bytes"),
        (lambda: damage(lambda m, c: c["inputs"].pop("msg")), "lacks msg"),
        (lambda: damage(lambda m, c: c["random"].pop("r")), "lacks the draw r"),
        (
            lambda: damage(lambda m, c: c["random"].update(z=["01"])),
            "z that the replay did not draw",
        ),
        (lambda: damage(lambda m, c: c["steps"][0].update(step="Start sign")), "mean 'Start Sign'"),
        (lambda: damage(lambda m, c: c["steps"][1]["values"].update(R_1="01")), "mean 'R1'"),
        (lambda: damage(lambda m, c: c["steps"].append(c["steps"][0])), "twice"),
        (lambda: damage(lambda m, c: c["outputs"].update(sig="00")), "no output 'sig'"),
        (lambda: damage(lambda m, c: c.update(operation="open")), "does not support opening"),
        (lambda: damage(lambda m, c: c.update(operation="issue")), "no operation 'issue'"),
        (lambda: damage(lambda m, c: c.update(uses=["gpk"])), "one key of the kind key"),
        (
            lambda: damage(lambda m, c: c.update(operation="join", options={"a": 1}, uses=[])),
            "one key",
        ),
        (lambda: damage(lambda m, c: m["keys"].pop("gpk")), "'gpk' has no bytes"),
        (lambda: damage(lambda m, c: m["keys"]["gpk"].update(bytes="00")), "cannot be decoded"),
        (lambda: damage(lambda m, c: m["keys"]["gpk"].update(bytes="0")), "'gpk'.*whole number"),
        (lambda: damage(lambda m, c: m["keys"]["alice/key"].update(under="alice/key")), "kind key"),
        (lambda: damage(lambda m, c: m["keys"]["alice/key"].pop("under")), 'needs "under"'),
    ],
)
def test_a_damaged_foreign_or_newer_file_gets_a_clear_error(content, message, tmp_path):
    path = tmp_path / "port.json"
    path.write_text(content(), encoding="utf-8")
    with pytest.raises(VectorFileError, match=f"port.json: .*{message}"):
        vectors.check(path)


def test_a_blank_number_differs():
    made = only("ecc-daa", "sign/plain")
    made["cases"][0]["steps"][1]["values"]["s"] = "\n"  # which the schema's $ lets through
    with pytest.raises(vectors.Mismatch, match="value s differs"):
        vectors.check(made)


def test_the_size_limit_and_other_encodings(tmp_path, monkeypatch):
    path = tmp_path / "port.json"
    for encoding in ("utf-16", "utf-32", "utf-8-sig"):
        path.write_text(json.dumps(only("ecc-daa", "sign/plain")), encoding=encoding)
        assert vectors.check(path).cases == 1
    monkeypatch.setattr(files, "LIMIT", 100)
    with pytest.raises(VectorFileError, match="limit of 64 MB"):
        vectors.check(path)


def test_noise_before_a_log_is_not_taken_for_another_encoding(tmp_path):
    log, rng = "\r\ncase=ecc-daa/sign/plain\r\ns=d2b2ac87\r\n", random.Random(1)
    for length in (1, 2, 5, 20, 200) * 4:
        noise = b"\0" + bytes(rng.choices([0, 0, 27, 128, 254, 255], k=length))
        (tmp_path / "uart.log").write_bytes(noise + log.encode())
        assert log in files.read_text(tmp_path / "uart.log")


def test_the_commands(tmp_path):
    good, bad, junk = tmp_path / "good.json", tmp_path / "bad.json", tmp_path / "junk.bin"
    assert cli("generate", "bls", "--params", "toy", "--seed", 7, "-o", good).exit_code == 0
    assert cli("generate", "bls", "--params", "toy", "--seed", 7).stdout_bytes == good.read_bytes()
    made = json.loads(good.read_bytes())
    values = made["cases"][0]["steps"][0]["values"]
    true, values["pk"] = values["pk"], changed(values["pk"])
    bad.write_text(json.dumps(made), encoding="utf-8")
    junk.write_bytes(bytes(range(256)))

    assert (ran := cli("check", good)).exit_code == 0
    assert "all agree" in ran.stdout
    assert (ran := cli("check", bad, good)).exit_code == 1
    assert ran.stdout.splitlines()[:3] == [
        f"{bad}: bls/setup/group: step 'KeyGen', value pk differs",
        f"  file:     {values['pk']}",
        f"  groupsig: {true}",
    ]
    assert "all agree" in ran.stdout
    for path, message in (
        (junk, "neither"),
        (tmp_path / "none", "cannot be read"),
        (tmp_path, "read"),
    ):
        assert (ran := cli("check", path, bad)).exit_code == 2
        assert message in ran.stderr
    assert cli("generate").exit_code == cli("generate", "blss").exit_code == 2


def test_all_writes_a_file_for_each_scheme(tmp_path, monkeypatch):
    monkeypatch.setattr(schemes, "names", lambda: ("bls", "bbs04"))
    assert cli("generate", "--all", tmp_path / "new", "--params", "toy").exit_code == 0
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["bbs04.json", "bls.json"]


def test_a_mismatch_can_be_pickled():
    error = vectors.Mismatch([vectors.Difference("case", "Sign", "s", "01", "02")])
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_a_parameter_set_of_ones_own():
    mine = replace(groupsig.scheme("bls", "toy").params, name="mine")
    assert vectors.check(vectors.generate("bls", mine), params=mine).params == "mine"


G = algebra.CurveGroup(algebra.curve("p256"))
H = Hash("sign", "X R m")


EC, Zq = Annotated[algebra.Point, G], Annotated[int, Scalar(G.q)]


class Key(kit.Key):
    X: EC
    hashing = Hashing("schnorr", G.q)


class Logarithm(kit.Secret):
    x: Zq


class Signature(Message):
    R: EC
    s: Zq


@step("Commit", party="Card")
def commit(c, rng):
    return rng.scalar("r", G.q)


class Schnorr(kit.GroupSignature):
    """A user's own scheme, with a step inside a step, and one check that nothing can fail."""

    name, info, default_params = "schnorr", schemes.Info("Schnorr"), "only"
    parameter_sets = {"only": schemes.ParameterSet(name="only")}  # noqa: RUF012

    def setup(self, rng) -> tuple[Key, Logarithm]:
        x = rng.scalar("x", G.q)
        return Key(self, x * G.generator), Logarithm(self, x)

    def join(self, isk) -> tuple[Logarithm, bytes]:
        return isk, b""

    @step("Sign", party="Signer")
    def sign(self, gpk, x, msg, rng) -> Signature:
        r = commit(H(gpk, gpk.X, gpk.X, b"before"), rng)
        R = r * G.generator
        return Signature(gpk, R, (r + H(gpk, gpk.X, R, msg) * x) % G.q)

    def verify(self, gpk, msg, sigma):
        R, s = sigma.R, sigma.s
        require(not R.is_identity, "R-identity", "R is the identity")
        require(s < G.q, "reduced", "s is not reduced")
        require(s * G.generator == R + H(gpk, gpk.X, R, msg) * gpk.X, "equation", "false")


def test_a_users_own_scheme_gets_vectors_by_being_registered(tmp_path):
    schemes.register(Schnorr)
    ran = cli("generate", "schnorr", "-o", tmp_path / "s.json")
    assert "no case was found that fails the check reduced" in ran.stderr
    made = json.loads((tmp_path / "s.json").read_bytes())
    assert "schnorr/verify/r-zero" in made["checks"]["R-identity"]["cases"]
    assert made["checks"]["equation"]["cases"]
    assert vectors.check(made).cases == len(made["cases"])

    # Across nested steps, the order is that of computation.
    made["cases"] = [case for case in made["cases"] if case["id"] == "schnorr/sign/plain"]
    outer, inner = (each["values"] for each in made["cases"][0]["steps"])
    for values, name in ((outer, "H(sign)#2"), (inner, "r"), (outer, "H(sign)")):
        values[name] = changed(values[name])
        assert first_difference(made).name == name
