import io

import pandas as pd
import pytest
from click.testing import CliRunner

from groupsig import timings
from groupsig.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["predict", *map(str, arguments)])


@pytest.fixture
def board(tmp_path):
    path = tmp_path / "board.csv"
    path.write_text("operation,time_ms\nECDH P-256,100\n", encoding="utf-8")
    return path


def test_estimates_say_what_they_rest_on_and_what_is_missing(board):
    result = run(board, "--for", "ecc-daa", "--for", "canard:toy")
    assert result.exit_code == 0
    for text in ("modelled", "3 G1 mul", "4 pairing"):
        assert text in result.stdout
    assert "ECDH P-256" in result.stderr
    assert "No estimate on board for canard" in result.stderr


def test_steps_as_csv_and_saved_rows(board, tmp_path):
    options = ["--for", "ecc-daa", "--show", "join", "--by", "step", "--format", "csv"]
    result = run(board, *options, "-o", tmp_path / "out.csv")
    found = pd.read_csv(io.StringIO(result.stdout)).set_index("step")
    assert found["ms"]["TPM Open"] == pytest.approx(100, rel=0.03)
    saved = timings.read(tmp_path / "out.csv")
    assert set(saved["origin"]) == {"modelled"}
    assert {"join", "sign", "verify"} <= set(saved["operation"])


def test_bad_input(board, tmp_path):
    useless = tmp_path / "aes.csv"
    useless.write_text("operation,time_ms\nAES-128,1\n", encoding="utf-8")
    for arguments, message in (
        ([useless], "aes.csv has no usable primitive. It times 'AES-128'"),
        ([], "give a timing file"),
        ([board, "--check"], "give a timing file"),
        ([board, "-o", board], "another name"),
        ([board, "--for", "bls:toy", "--show", "sing"], "Did you mean 'sign'"),
    ):
        result = run(*arguments)
        assert result.exit_code == 2
        assert message in result.stderr


def test_a_check_does_not_pretend_to_save(tmp_path):
    result = run("--check", "-o", tmp_path / "errors.csv")
    assert result.exit_code == 2
    assert "--output has no meaning with --check" in result.stderr
