"""The trace as a message flow."""

import re

import pytest

import groupsig
from groupsig.core.flows import arrows
from groupsig.core.tracing import step

M = b"both sides are given this message, and no arrow carries it"


def traced(name, variant=None, *, sign=False):
    rng = groupsig.seeded(1)
    manager = groupsig.scheme(name, "toy", variant).setup(demo=True, rng=rng)
    member = manager.join("bob", rng=rng)
    with groupsig.trace() as trace:
        if sign:
            manager.public_key.verify(M, bytes(member.sign(M, rng=rng)))
        else:
            manager.join("alice", rng=rng)
    return trace


@pytest.mark.parametrize(
    ("name", "sign", "expected"),
    [
        ("canard", False, "Member>Issuer Issuer>Member Member>Issuer Issuer>Member"),
        ("bbs04", False, "Issuer>Member"),
        ("xsgs", False, "Issuer>Member Member>Issuer Issuer>Member Member>Issuer Issuer>Member"),
        ("ecc-daa", True, "Host>TPM TPM>Host Host>Verifier"),
        ("bls", True, "Signer>Verifier"),
    ],
)
def test_the_arrows_are_the_protocols(name, sign, expected):
    found = arrows(traced(name, sign=sign).steps)
    assert " ".join(f"{a.source.party}>{a.target.party}" for a in found) == expected


def test_a_signature_arrives_with_its_proofs_before_it_is_verified():
    manager = groupsig.scheme("ecc-daa", "toy").setup()
    key, alice = manager.public_key, manager.join("alice")
    listed = [key.revoked_signature(M, manager.join("bob").sign(M))]
    with groupsig.trace() as trace:
        key.verify(M, alice.sign(M, revoked=listed), revoked=listed)
    assert [a.target.name for a in arrows(trace.steps)][2:] == ["Verify", "Verify"]


def test_a_credential_is_issued_and_shown():
    issuer = groupsig.scheme("idemix", "toy").setup(["age"], demo=True)
    with groupsig.trace() as trace:
        issuer.public_key.verify(issuer.issue({"age": 30}).show(["age"]))
    assert [a.target.party for a in arrows(trace.steps)] == ["User", "Issuer", "User", "Verifier"]


def test_the_text_names_each_message_and_its_size():
    trace = traced("ecc-daa", sign=True)
    assert f"TPM → Host: K, h, s, nT ({len(bytes(trace.steps[1].result))} bytes)" in repr(trace)


def test_the_html_is_a_full_grid_with_source_and_no_script():
    html = traced("ecc-daa", sign=True)._repr_html_()
    assert not re.search(r"<script|<style|<link|https?:|\son\w+=", html)
    assert (html.count("►"), html.count("◄"), html.count("<details>")) == (2, 1, 4)
    assert "R1, R2 = r * J, r * S" in html  # in a helper of TPM Sign
    for row in html.split("<tr ")[1:]:
        spans = re.findall(r"<td(?: colspan='(\d)')?", row)
        assert sum(int(span or 1) for span in spans) == 3


def test_a_failure_and_a_step_without_source():
    names = {"step": step}
    exec("@step('Typed', party='<i>')\ndef typed(): raise ValueError('<b>')", names)
    with groupsig.trace() as trace, pytest.raises(ValueError, match="<b>"):
        names["typed"]()
    html = trace._repr_html_()
    assert "✗ &lt;b&gt;" in html
    assert "<i>" not in html
    assert "Source" not in html


def test_equations_that_a_variant_shares_are_shown_with_its_step():
    alice = groupsig.scheme("ecc-daa", "toy", "one-party").setup().join("alice")
    with groupsig.trace() as trace:
        alice.sign(M)
    assert "R1, R2 = r * J, r * S" in trace._repr_html_()
