import signal
import subprocess
import sys

import pytest

from groupsig import papers, timings
from groupsig.papers import ometov, potzmader
from groupsig.report.sources import NOT_SHOWN, left_out

# Runs the script with a stand-in for the loop, which takes a few rows and then does as it is told.
_CUT_SHORT = """
import itertools, os, runpy, signal, sys
script = runpy.run_path(sys.argv.pop(1))
from groupsig.bench import loop, samples
real = loop.measure
samples.SECONDS_BETWEEN_SAVES = {seconds}

def cut_short(tasks, **options):
    rows = real([task for task in tasks if task.operation == "SHA-1"], **options)
    yield from itertools.islice((row for row in rows if row.metric == "time"), {rows})
    {ending}

loop.measure = cut_short
sys.exit(script["main"]())
"""


@pytest.fixture(scope="module")
def script(checkout):
    return str(checkout / "scripts" / "measure.py")


def python(*words):
    """With -S and -I nothing that is installed can be imported, not even groupsig."""
    command = [sys.executable, "-S", "-I", *map(str, words)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")


def cut_short(script, out, ending, *, rows=3, seconds=20):
    code = _CUT_SHORT.format(ending=ending, rows=rows, seconds=seconds)
    return python("-c", code, script, "ometov", "-o", out)


def test_the_standard_library_is_enough_and_the_file_is_placed_unaided(script, tmp_path):
    out = tmp_path / "new" / "pi.csv"
    done = python(script, "ometov", "--runs", 1, "--device", "Pi 1", "-o", out)
    assert done.returncode == 0, done.stderr
    skipped = done.stderr.partition("Skipped:")[2]
    assert all(name in skipped for name in ("gmpy2", "AES-128", "RSA-2048 from OpenSSL"))

    found = papers.series(papers.imported([out], shipped=False))
    figures = (ometov.figure_3, ometov.figure_4, ometov.figure_5, ometov.figure_6)
    drawn = [figure(found).frame.query("device == 'Pi 1'") for figure in figures]
    assert sum(map(len, drawn)) == len(found) == 4 + 2 + 2 * 14
    assert drawn[0]["series"].unique().tolist() == ["Pi 1, textbook, as the paper did"]


def test_rows_measured_for_one_paper_stay_out_of_the_others(tmp_path):
    row = timings.schema.Row("Pi", "textbook", "ecc-daa", "bn-cps", "sign")
    for_papers = {"potzmader": 1.0, "chen-page-smart": 2.0}
    rows = [row._replace(value=v, source=f"groupsig reproduce {p}") for p, v in for_papers.items()]
    timings.schema.write_rows(rows, tmp_path / "pi.csv")
    drawn = potzmader.figure_1(papers.imported([tmp_path / "pi.csv"], shipped=False)).frame
    assert drawn.dropna(subset="value")[["series", "value"]].to_numpy().tolist() == [
        ["Pi, textbook", 1000]
    ]


def test_a_papers_own_cases_are_never_reported_as_unknown(tmp_path):
    row = timings.schema.Row("Pi", operation="a check", value=1.0, source="groupsig reproduce sene")
    timings.schema.write_rows([row], tmp_path / "pi.csv")
    rows = papers.imported([tmp_path / "pi.csv"], shipped=False)
    assert left_out(rows, [], None)["reason"].tolist() == [NOT_SHOWN]


def test_every_paper_has_a_plan_that_needs_nothing_installed(script):
    code = (
        "import runpy, sys\n"
        "for name, plan in runpy.run_path(sys.argv[1])['plans']().items():\n"
        "    print(name, sum(len(one.cases) for one in plan()))"
    )
    done = python("-c", code, script)
    cases = dict(line.split() for line in done.stdout.splitlines())
    assert set(cases) == set(papers.names()), done.stderr
    assert "0" not in cases.values()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_keeps_what_was_measured(script, tmp_path, name):
    if not hasattr(signal, name) or signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
        pytest.skip(f"{name} cannot be delivered here")
    done = cut_short(script, tmp_path / "pi.csv", f"signal.raise_signal(signal.{name})")
    assert done.returncode == 130
    assert "Traceback" not in done.stderr
    assert timings.summary(timings.read(tmp_path / "pi.csv"))["n"].tolist() == [3]


def test_a_loss_of_power_keeps_the_last_save_and_the_earlier_file(script, tmp_path):
    (tmp_path / "pi.csv").write_text("earlier")
    assert cut_short(script, tmp_path / "pi.csv", "os._exit(9)", seconds=-1).returncode == 9
    assert timings.summary(timings.read(tmp_path / "pi.csv"))["n"].tolist() == [3]
    assert (tmp_path / "pi.csv.bak").read_text() == "earlier"


def test_no_sample_means_no_file(script, tmp_path):
    done = cut_short(script, tmp_path / "pi.csv", "raise KeyboardInterrupt", rows=0)
    assert (done.returncode, list(tmp_path.iterdir())) == (130, [])


def test_the_times_of_a_wrong_result_are_not_kept(script, tmp_path):
    ending = "raise script['CheckFailed']('timed-result', 'wrong')"
    assert cut_short(script, tmp_path / "pi.csv", ending, seconds=-1).returncode == 1
    assert "SHA-1" not in (tmp_path / "pi.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nobody"], "choose from"),
        (["--runs", "0"], "at least 1"),
        (["--backend", "gmpy2"], "gmpy2"),
        (["-o", "."], "is a folder"),
    ],
)
def test_bad_input_stops_before_measuring(script, tmp_path, words, cause):
    done = python(script, "-o", tmp_path / "pi.csv", *words)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "setting up" not in done.stderr
