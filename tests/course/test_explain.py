"""A step's source beside the values of a run."""

import inspect
import runpy
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import groupsig
from groupsig.course import explain
from groupsig.course.runs import as_published, sample_run
from groupsig.kit.registration import BUILT_IN, registered
from groupsig.schemes.bbs04.paper import Bbs04


@pytest.fixture(scope="module")
def alice():
    return as_published("bbs04").setup().join("alice")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_sample_run_has_every_step_of_the_paper(name):
    scheme = as_published(name)
    with groupsig.trace() as trace:
        list(sample_run(scheme))
    kind = type(trace.steps[0].arguments[0])
    methods = [method for _, method in inspect.getmembers(kind) if hasattr(method, "step")]
    declared = {method.step for method in methods if method.__module__.endswith(".paper")}
    optional = {"Randomise"} if name == "i2pa" else set()  # it runs only for show(randomise=True)
    assert declared - optional <= {step.name for step in trace.steps}
    assert explain(scheme, trace.steps[0].name).values


def test_the_values_are_those_of_the_run_and_the_lines_those_of_the_source(alice):
    made = []
    shown = explain(lambda: made.append(alice.sign(b"m")), "Sign offline")
    values = shown.values
    assert (
        values["T3"]
        == made[0].T3
        == alice.key.A * values["h"] ** (values["alpha"] + values["beta"])
    )
    for line in inspect.getsource(Bbs04.blind).splitlines():
        assert line.strip() in repr(shown)
    assert "bbs04/paper.py, run by the Member" in repr(shown)
    assert "T1 = u**alpha" in shown._repr_html_()
    assert "s_alpha" not in repr(shown)  # that is the next step's


def test_a_name_that_is_set_twice_shows_each_value_at_its_line():
    lines = repr(explain("canard", "Join 4")).splitlines()
    challenges = [line.split("│")[1] for line in lines if "= application.c_" in line]
    assert len(set(challenges)) == 2


def test_an_equation_gets_the_line_that_computes_its_value():
    assert "Q2 = skT * P1" in repr(explain("ecc-daa", "TPM Response", {"Q2": ""}))


def test_a_picked_line_names_values_as_the_paper_does_unless_two_would_share_a_name():
    assert "return T3 / (T1**xi1 * T2**xi2)" in repr(explain("bbs04", "Open", {"decrypt": ""}))
    assert "sigma.T3 / " in repr(explain("bbs04", "Open"))
    assert "sigma.nV == nV" in repr(explain("ecc-daa", "Verify", {"nonce": ""}))
    assert "not in terms.m" in repr(explain("idemix", "Show", {"U_h": ""}))


def test_a_refusal_is_shown_at_its_check(alice):
    sig = alice.sign(b"m")
    shown = explain(lambda: alice.public_key.verify(b"n", sig), "Verify", {"proof-hash": "$c = H$"})
    assert "| ${c = H}$ | <code>require(c == H(" in shown._repr_markdown_()
    assert "✗\xa0proof-hash" in shown._repr_markdown_()
    assert "forged or altered" in repr(shown)


def test_code_stays_text_in_a_table():
    shown = explain("canard", "Join 2", {"alpha": "odd", "d": "recomputed"})
    html = MarkdownIt().enable("table").render(shown._repr_markdown_())
    assert "lx) | 1</code></td>" in html
    assert "<code>d = g**s1 * h**s2 * C1**c</code>" in html


def test_a_users_scheme():
    before = dict(registered)
    try:
        runpy.run_path(str(Path(__file__).parents[2] / "examples" / "my_scheme.py"))
        values = explain("mine", "Sign").values
    finally:
        registered.clear()
        registered.update(before)
    assert values["sign"].s == values["s"]


def test_what_is_not_there_is_named(alice):
    tracer = sys.gettrace()
    with pytest.raises(groupsig.ParameterError, match="Did you mean 'Verify'"):
        explain("bls", "verify")
    with pytest.raises(groupsig.ParameterError, match=r"no line 'T9'; choose from .*T1, T2"):
        explain("bbs04", "Sign offline", {"T9": ""})
    with pytest.raises(groupsig.Unsupported, match="basenames"):
        explain(lambda: alice.sign(b"m", basename=b"shop"), "Sign offline")
    with pytest.raises(TypeError, match="lambda"):
        explain(alice.sign(b"m"), "Sign offline")
    assert sys.gettrace() is tracer
