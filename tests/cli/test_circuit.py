import io

import pandas as pd
import pytest
from click.testing import CliRunner

from groupsig.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["circuit", *map(str, arguments)])


def table(*arguments):
    result = run(*arguments, "--format", "csv")
    assert result.exit_code == 0, result.output
    return pd.read_csv(io.StringIO(result.stdout))


def test_the_papers_graphs_by_default():
    found = table()
    assert len(found) == 12
    assert found["cycles"][3] == 7_829_591
    assert set(found["origin"]) == {"modelled"}


def test_level_width_units_and_clock():
    options = ["--level", "high", "--width", 64, "--clock-hz", "200MHz", "--operation", "verify"]
    found = table(*options, "--units", "MOD=5", "--units", "EC=1-2")
    assert list(found["ms"].round(1)) == [71.7, 71.7]


def test_a_traced_scheme_says_that_it_is_approximate():
    result = run("--scheme", "canard", "--params", "toy")
    assert result.exit_code == 0
    assert "approximate" in result.stderr


def test_a_cost_of_ones_own():
    options = ["--scheme", "ecc-daa", "--params", "toy", "--operation", "verify"]
    found = table(*options, "--cost", "pairing=PAIR:1,000,000")
    assert list(found["PAIR"]) == [1, 2, 3, 4, 5, 6]
    assert found["cycles"][0] > 4_000_000


def test_a_graph_file_and_its_chart(tmp_path):
    graph = tmp_path / "g.csv"
    graph.write_text("name,unit,cycles,after\na,X,5\nb,X,7\nc,Y,1,a;b\n", encoding="utf-8")
    assert list(table("--graph", graph, "--gantt", tmp_path / "g.png")["cycles"][:2]) == [13, 8]
    assert (tmp_path / "g.png").read_bytes().startswith(b"\x89PNG")
    assert "another name" in run("--graph", graph, "--gantt", graph).stderr

    graph.write_text("name,unit,cycles,after\na,X,5,b\nb,X,7,a\n", encoding="utf-8")
    result = run("--graph", graph)
    assert (result.exit_code, "has a cycle" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--units MOD=0", "zero MOD units"),
        ("--units MOD=3-1", "such as MOD=4"),
        ("--units 4", "such as MOD=4"),
        ("--width 0", "RAM width"),
        ("--params 1024", "--params has no meaning without --scheme"),
        ("--graph mine.csv --cost hash=HASH:1", "--cost has no meaning with --graph"),
        ("--scheme isshiki --params toy --basename", "isshiki has no basenames"),
        ("--scheme canard --params toy --attributes 3", "canard has no attributes"),
        ("--scheme canard --level high", "use --params"),
        ("--scheme bbs04 --params toy", '--cost "pairing=UNIT:CYCLES"'),
        ("--scheme bls --cost pairing=5", "such as pairing=PAIR"),
        ("--scheme canard --params toy --party TPM", "no party 'TPM'"),
        ("--graph absent.csv", "cannot read absent.csv"),
        ("--gantt chart.doc", ".png, .pdf, .svg or .csv"),
    ],
)
def test_bad_input(arguments, message):
    result = run(*arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr
