import io

import pandas as pd
import pytest
from matplotlib.markers import CARETRIGHTBASE

from groupsig import timings
from groupsig.core.errors import OutputError
from groupsig.report import comparison
from groupsig.report.figure import Figure

LABEL = "=<b>$x_1$ & 50%|"


@pytest.fixture(scope="module")
def found():
    lines = ["PC,sign,2", "PC,verify,4", "PC,open,5", "PC,join,1"]
    lines += [
        f"{LABEL},{cells}" for cells in ("sign,>240", "verify,8-12", "open,15", "join,failed")
    ]
    return timings.compare(io.StringIO("\n".join(["device,operation,mean (ms)", *lines])))


def test_bounds_and_failures_are_written_as_such(found):
    shown = comparison.table(found).frame.query("side != 'PC'")
    assert shown["ratio of means"].tolist() == ["> 120×", "2.00 to 3.00×", "3.00×", ""]
    assert shown["mean (ms)"].tolist() == ["> 240", "8.00 to 12.0", "15.0", "failed"]
    assert comparison.overall(found).frame["geometric mean"].tolist() == ["> 8.96×"]


def test_the_plot_has_an_arrow_a_span_a_dot_and_a_word_on_a_log_axis(found):
    (axes,) = comparison.ratio_plot(found).draw().axes
    marks = [(line.get_marker(), list(line.get_xdata())) for line in axes.lines]
    assert axes.get_xscale() == "log"
    assert (CARETRIGHTBASE, [120]) in marks
    assert ("|", [2, 3]) in marks
    assert [x for marker, x in marks if marker == "s"] == [[3]]
    assert "failed" in [text.get_text() for text in axes.texts]


def test_labels_stay_text_in_every_export(found, tmp_path):
    comparison.write(found, tmp_path)

    def text(name):
        return (tmp_path / name).read_text(encoding="utf-8")

    assert "<b>" not in text("index.html")
    assert all(
        part in text("comparison.tex") for part in (r"\textless", r"\$", r"x\_1", r"\& 50\%")
    )
    assert not any(part in text("comparison.tex") for part in ("<b>", "x_1", "50%"))
    assert r"=\<b\>\$x_1\$ \& 50%\|" in text("comparison.md")
    assert f"'{LABEL}" in set(pd.read_csv(tmp_path / "ratios.csv")["side"])
    assert LABEL in set(timings.read(tmp_path / "comparison.csv")["device"])
    assert set(pd.read_csv(tmp_path / "values.csv")["origin"]) == {"imported"}


def test_a_report_of_the_papers_is_not_replaced(found, tmp_path):
    (tmp_path / "claims.csv").write_text("id\n")
    with pytest.raises(OutputError, match="reproduce"):
        comparison.write(found, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["claims.csv"]


def test_a_long_plot_is_cut_and_says_so():
    lines = [f"{device},step{i},1" for i in range(50) for device in ("PC", "Pi")]
    found = timings.compare(io.StringIO("\n".join(["device,operation,mean (ms)", *lines])))
    (axes,) = comparison.value_plot(found).draw().axes
    assert "10 further values are only in the CSV." in [text.get_text() for text in axes.texts]


def test_a_note_names_only_the_first_of_many_cases_left_out():
    lines = ["device,operation,mean (ms)", "Pi,step0,2", *(f"PC,step{i},1" for i in range(21))]
    found = timings.compare(io.StringIO("\n".join(lines)), baseline="PC")
    assert comparison.overall(found).notes[-1].endswith("; and 8 more.")


def test_every_table_compiles_and_fits(found, latex_faults):
    makers = (comparison.table, comparison.overall, comparison.findings)
    assert latex_faults([make(found) for make in makers]) == []


@pytest.mark.parametrize(("devices", "cases"), [(2, 12), (30, 4), (1000, 1)])
def test_its_plots_are_legible_and_fit_a_page(devices, cases, faults):
    lines = [f"Phone {i},step{j},{(1 + i) * (1 + j)}" for i in range(devices) for j in range(cases)]
    found = timings.compare(io.StringIO("\n".join(["device,operation,mean (ms)", *lines])))
    for figure in (comparison.value_plot(found), comparison.ratio_plot(found)):
        for width in ("page", "column"):
            drawing = figure.draw(width=width)
            assert faults(drawing) == []
            assert drawing.get_figheight() < 9.5


def test_each_plot_is_drawn_once_for_each_width(found, tmp_path, monkeypatch):
    draw, widths = Figure.draw, []
    monkeypatch.setattr(Figure, "draw", lambda f, width: widths.append(width) or draw(f))
    comparison.write(found, tmp_path)
    assert widths == ["page", "column"] * 2


def test_a_side_has_one_colour_in_both_plots_and_a_case_one_row():
    lines = [f"{side},{op},{ms}" for ms, side in enumerate("ABC", 1) for op in ("sign", "verify")]
    three = timings.compare(io.StringIO("\n".join(["device,operation,mean (ms)", *lines])))
    colours = []
    for plot in (comparison.value_plot, comparison.ratio_plot):
        (axes,) = plot(three).draw().axes
        marks = [line for line in axes.lines if line.get_marker() in ("o", "s", "^")]
        colours.append({line.get_xdata()[0]: line.get_color() for line in marks})
    assert len({colours[0][x] for x in (1, 2, 3)}) == 3
    assert all(colours[1][x] == colours[0][x] for x in (2, 3))
