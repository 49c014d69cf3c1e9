"""What is measured when a backend lacks a case, and the groups that the papers share."""

import re

import pytest

import groupsig
from groupsig import algebra, bench, papers, timings
from groupsig.algebra.backends import is_installed
from groupsig.papers import demo_groups, potzmader, sene
from groupsig.papers.reproduction import PAPERS
from groupsig.papers.rounds import AS_PAPER, Round, measured, set_up
from groupsig.papers.verdicts import Finding, judge, verdict_table

needs_arkworks = pytest.mark.skipif(not is_installed("arkworks"), reason="arkworks is absent")


def lacking():
    raise groupsig.Unsupported("no such group here; use another backend")


def test_what_can_run_is_measured_and_the_rest_is_named():
    task = bench.Task(operation="x", prepare=int, call=abs, check=lambda x, y: x == y)
    cases = {"A, 1024 on b": lacking, "A, 2048 on b": lacking, "B on b": lambda: [task]}
    with pytest.warns(UserWarning, match="some cases were not measured for potzmader"):
        rows = measured("potzmader", [Round(cases, {"runs": 2})], progress=False)
    assert timings.summary(rows).set_index("operation")["n"]["x"] == 2
    claims = {claim.id: claim for claim in potzmader.claims(rows)}
    assert claims["P4"].verdict == "not testable"
    assert claims["P4"].evidence.endswith("Skipped cases of A: no such group here.")
    assert "Skipped" not in claims["P1"].evidence
    elsewhere = papers.imported(rows, shipped=False)
    assert "Skipped" not in potzmader.claims(elsewhere)[3].evidence


@needs_arkworks
def test_on_arkworks_the_four_schemes_on_its_curve_are_timed():
    with pytest.warns(UserWarning, match="does not have fp254bnb"):
        rows = potzmader.measure(quick=True, backend="arkworks", progress=False)
    timed = rows[rows["status"] == "ok"]
    assert set(timed["scheme"]) == {"boneh-shacham", "get-shorty", "xsgs", "chen-li"}
    assert set(timed["implementation"]) == {"arkworks, for Table 5"}


@needs_arkworks
def test_a_paper_with_nothing_to_time_says_why_even_when_rebuilt(tmp_path):
    with pytest.warns(UserWarning, match="nothing was measured for sene"):
        timings.write(sene.measure(backend="arkworks", progress=False), tmp_path / "timings.csv")
    s1 = sene.PAPER.section(timings.read(tmp_path / "timings.csv")).claims[0]
    assert s1.verdict == "not testable"
    assert "Idemix: the arkworks backend does not have modular groups" in s1.evidence


@pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
def test_an_unknown_backend_is_an_error_and_not_a_skip(paper):
    with pytest.raises(groupsig.ParameterError, match="gmpy3"):
        paper.measure(backend="gmpy3", progress=False)


def test_a_group_is_made_once_and_timed_on_the_arithmetic_that_was_asked_for():
    slow = algebra.backend("textbook")
    assert demo_groups.group("canard", "toy") is demo_groups.group("canard", "toy")
    workload = demo_groups.workload("canard", "toy", None, slow)
    assert bytes(workload.manager.public_key) == bytes(workload.helper.manager.public_key)
    assert workload.member.public_key.gpk.a.group.backend == slow
    assert workload.manager.public_key.gpk.a.group.backend == slow
    assert workload.helper.manager.public_key.gpk.a.group.backend.tables


def test_the_helper_catches_a_wrong_signature(monkeypatch):
    workload = demo_groups.workload("canard", "toy", None, algebra.backend("textbook"))
    stale = workload.member.sign(b"another message")
    monkeypatch.setattr(workload, "_sign", lambda msg: bytes(stale))
    with pytest.raises(groupsig.CheckFailed, match="sign"):
        bench.run(workload.task("sign"), runs=1, progress=False)


def test_a_timed_verifier_that_accepts_everything_is_caught(monkeypatch):
    workload = demo_groups.workload("canard", "toy", None, algebra.backend("textbook"))
    monkeypatch.setattr(workload, "_verify", lambda signed: None)
    with pytest.raises(groupsig.CheckFailed, match="verify"):
        bench.run(workload.task("verify"), runs=1, progress=False)


@pytest.mark.parametrize(("seconds", "enough", "n"), [(0, 99, 2), (60, 2, 2), (60, 6, 14)])
def test_deciding_series_get_more_turns_until_the_answer_is_clear(seconds, enough, n):
    def task(name, purpose):
        return bench.Task(operation=name, purpose=purpose, prepare=int, call=abs, check=int.__eq__)

    def counts(rows):
        return timings.summary(rows).set_index("operation")["n"].to_dict()

    tasks = [task("a", AS_PAPER), task("b", AS_PAPER), task("c", "tuned")]
    apart, options = [task("d", AS_PAPER)], {"runs": 2, "traced_runs": 0}
    rows = measured(
        "x",
        [Round({"all": lambda: tasks}, options), Round({"d": lambda: apart}, options, ["X2"])],
        progress=False,
        unsettled=lambda rows: {"X1"} if counts(rows)["a"] < enough else set(),
        seconds=seconds,
    )
    assert counts(rows) == {"a": n, "b": n, "c": 2, "d": 2}
    assert list(rows.query("metric == 'time' and operation == 'b'")["run"]) == [*range(1, n + 1)]


def test_a_claim_that_never_clears_stops_at_the_budget():
    task = bench.Task(operation="a", purpose=AS_PAPER, prepare=int, call=abs, check=int.__eq__)
    one = Round({"all": lambda: [task]}, {"runs": 2})
    rows = measured("x", [one], progress=False, unsettled=lambda _: {"X1"}, seconds=1e-9)
    assert timings.summary(rows)["n"].tolist() == [5]


@pytest.mark.parametrize(("backend", "purpose"), [("llvm", AS_PAPER), ("gmpy2", "interpreted")])
@pytest.mark.parametrize("name", ["potzmader", "chen-page-smart", "sene", "ometov"])
def test_only_compiled_curves_count_as_the_papers(name, backend, purpose):
    cases = PAPERS[name].cases(quick=True, backend=backend)[0].cases
    title = next(title for title in cases if re.match("ECC-DAA|U-Prove|pbc-a", title))
    assert {task.purpose for task in cases[title]()} == {purpose}


def test_after_a_failed_self_test_no_series_passes_for_compiled(monkeypatch):
    cases = PAPERS["ometov"].cases(quick=True)[0].cases
    monkeypatch.setitem(algebra.backends.failures, "llvm", "its self-test failed")
    tasks = set_up({title: make for title, make in cases.items() if "pbc-a" in title}, {})
    assert {(task.implementation, task.purpose) for task in tasks} == {
        ("gmpy2, as the paper did", "interpreted"),
        ("gmpy2, tuned", "tuned"),
    }


def test_a_notebook_shows_each_finding_on_its_own_line():
    claim = judge("X1", "It is so.", [Finding("<a>", True, "1"), Finding("b", True, "2")])
    assert "Holds on &lt;a&gt;: 1.<br>Holds on b: 2." in verdict_table([claim])._repr_html_()
