import io
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from groupsig import timings
from groupsig.cli import main

pytest.importorskip("llvmlite")
pytest.importorskip("unicorn")

MINE = Path(__file__).parents[2] / "examples" / "my_scheme.py"


def run(*arguments):
    return CliRunner().invoke(main, ["simulate", *map(str, arguments)])


def test_a_users_scheme_is_simulated_and_saved(tmp_path):
    out = tmp_path / "m3.csv"
    given = ["--core", "cortex-m3", "--clock-hz", "48MHz", "-o", out, "--format", "csv"]
    result = run("mine:toy", "--load", MINE, *given)
    assert result.exit_code == 0
    table = pd.read_csv(io.StringIO(result.stdout))
    assert list(table["ms"]) == pytest.approx(list(table["cycles"] / 48_000))
    assert set(timings.read(out)["scheme"]) == {"mine"}
    assert "Technical Reference Manual" in result.stderr


def test_risc_v_shows_instructions_and_says_why_there_is_no_time():
    result = run("bls:toy", "--core", "rv32im")
    assert "instructions" in result.stdout
    assert "ms" not in result.stdout.splitlines()[0].split()
    assert "no published table" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--core", "cortex-m44"], "Did you mean 'cortex-m4'"),
        (["--core", "esp32"], "arm7tdmi, cortex-m3, cortex-m4, rv32im"),
        (["bbs4", "--core", "cortex-m4"], "bbs04"),
        (["--core", "cortex-m4", "--clock-hz", "fast"], "not a clock rate"),
        (["--core", "cortex-m4", "--clock-hz", "64"], "64e6"),
        (["--core", "rv32im", "--check"], "no timings"),
        (["--core", "cortex-m4", "--check", "--basename"], "--basename has no meaning"),
        (["bbs04", "--core", "cortex-m4", "--check"], "An argument has no meaning"),
    ],
)
def test_bad_input(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
