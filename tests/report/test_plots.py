"""The shared kinds of plot, and what a user can do with a figure. The numbers are made up."""

import math
import random
import re
from xml.etree import ElementTree

import matplotlib
import matplotlib.figure
import pandas as pd
import pytest

from groupsig import ParameterError
from groupsig.report.content import Table
from groupsig.report.figure import Figure
from groupsig.report.lines import Lines
from groupsig.report.plot import digits
from groupsig.report.rows import Bars, Dots
from groupsig.report.scatter import Scatter

HOSTILE = r"$x_1$ <b> $\frac$ {x}"
BARS = Bars(section="series", panel="panel", row="group", look="look", axis="Time (ms)")
ROW = {"series": "PC", "panel": "Sign", "group": "A", "origin": "imported", "status": "ok"}
KINDS = {
    "bars": Bars(section="series", row="group", axis="ms"),
    "dots": Dots(row="series", mark="group", sort=True, joined=True, axis="ms", limits={"aim": 9}),
    "lines": Lines(line="series", x_axis="x", y_axis="ms", most=12),
    "scatter": Scatter(label="series", value="value", x_axis="ms", y_axis="bytes", most=12),
}


def figure(*rows, plot=BARS):
    return Figure("figure-1", "Title", pd.DataFrame([ROW | row for row in rows]), plot)


def bars(drawing):
    return [bar for axes in drawing.axes for bar in axes.patches]


TWO = figure(
    {"value": 1.0},
    {"value": 2.0, "panel": "Verify"},
    {"value": 3.0, "series": "Phone 1"},
    {"value": 4.0, "series": "Phone 10"},
)


def test_each_kind_of_value_is_written_as_what_it_is(written):
    drawing = figure(
        {"group": "mean", "value": 12.345, "deviation": 1.0},
        {"group": "median", "value": 3.0, "stat": "median"},
        {"group": "below", "high": 20.0},
        {"group": "above", "low": 5.0},
        {"group": "range", "low": 4.0, "high": 6.0},
        {"group": "broken", "status": "failed"},
        {"group": "lost", "status": "missing"},
    ).draw()
    assert {"12", "3.0 (median)", "< 20", "> 5.0", "4.0 to 6.0", "failed"} <= set(written(drawing))
    assert "lost" not in written(drawing)
    assert [(bar.get_x(), bar.get_width()) for bar in bars(drawing)] == [(0, 12.345), (0, 3.0)]
    assert drawing.axes[0].get_xlim()[0] == 0


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.04712, "0.047"), (5.24, "5.2"), (9.96, "10"), (99.7, "100"), (33769, "33,800"), (0, "0")],
)
def test_two_or_three_digits(value, text):
    assert digits(value) == text


def test_only_a_timed_bar_is_solid_and_a_scheme_keeps_its_colour():
    origins = ["measured", "imported", "published", "derived", "modelled"]
    drawn = figure(*({"group": o, "origin": o, "value": 1.0, "look": "ecc-daa"} for o in origins))
    faces = [matplotlib.colors.to_hex(bar.get_facecolor()) for bar in bars(drawn.draw())]
    assert [face == "#d55e00" for face in faces] == [True, True, False, False, False]


def test_values_far_apart_get_dots_unless_the_user_says_otherwise():
    drawn = figure({"value": 1.0}, {"value": 31.0, "group": "B"})
    assert (drawn.draw().axes[0].get_xscale(), bars(drawn.draw())) == ("log", [])
    assert [bar.get_width() for bar in bars(drawn.draw(scale="linear"))] == [1, 31]
    assert TWO.draw(scale="log").axes[0].get_xscale() == "log"


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ({"series": "phone"}, [3, 4]),
        ({"series": "Phone 1"}, [3]),
        ({"series": ["PC", "10"]}, [1, 2, 4]),
        ({"panels": "verify"}, [2]),
    ],
)
def test_series_and_panels_are_chosen_by_name(options, values):
    assert [bar.get_width() for bar in bars(TWO.draw(**options))] == values


def test_a_series_that_is_only_in_the_frame_can_be_asked_for():
    drawn = figure({"value": 1.0, "shown": True}, {"value": 2.0, "series": "tuned", "shown": False})
    assert drawn.series == ["PC", "tuned"]
    for series, values in ((None, [1]), ("tuned", [2]), ("all", [1, 2])):
        assert [bar.get_width() for bar in bars(drawn.draw(series=series))] == values


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"series": "Watch"}, "no series 'Watch'. It has: PC; Phone 1; Phone 10"),
        ({"panels": "Open"}, "It has: Sign; Verify"),
        ({"scale": "square"}, "linear or log"),
        ({"width": "wide"}, "page, column, or from 2.5 to 40 inches"),
        ({"width": 0}, "not 0"),
    ],
)
def test_a_bad_option_names_the_good_ones(options, message):
    with pytest.raises(ParameterError, match=message):
        TWO.draw(**options)


def test_the_width_is_exact():
    widths = [TWO.draw(width=width).get_figwidth() for width in (None, "column", 5)]
    assert widths == pytest.approx([7, 3.33, 5])


def test_it_draws_into_the_users_axes():
    theirs = matplotlib.figure.Figure(figsize=(9, 4))
    left, right = theirs.subplots(1, 2)
    assert TWO.draw(ax=left, series="PC", panels="Sign") is theirs
    assert [bar.get_width() for bar in left.patches] == [1]
    TWO.draw(ax=right)
    assert (theirs.axes, len(right.child_axes)) == ([left, right], 4)
    assert tuple(theirs.get_size_inches()) == (9, 4)


def test_it_follows_the_users_style_and_leaves_that_as_it_was(faults, texts):
    style = {
        "font.size": 11,
        "font.family": "serif",
        "axes.prop_cycle": "cycler(color=['#123456'])",
    }
    with matplotlib.rc_context(style):
        before = dict(matplotlib.rcParams.copy())
        drawing = TWO.draw()
        assert faults(drawing) == []
        assert dict(matplotlib.rcParams.copy()) == before
    assert {text.get_fontfamily()[0] for text in texts(drawing)} == {"serif"}
    assert max(text.get_fontsize() for text in texts(drawing)) == 11
    assert matplotlib.colors.to_hex(bars(drawing)[0].get_facecolor()) == "#123456"


def test_a_plot_of_the_users_own_is_drawn_at_any_width():
    def plot(frame):
        drawing = matplotlib.figure.Figure(figsize=(4, 2))
        drawing.add_subplot().plot(frame["value"])
        return drawing

    own = figure({"value": 1.0}, plot=plot)
    assert (own.draw().get_figwidth(), own.draw(width="column").get_figwidth()) == (4, 3.33)
    with pytest.raises(ParameterError, match="takes no scale="):
        own.draw(scale="log")


@pytest.mark.parametrize("width", ["page", "column"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_thousand_long_and_hostile_names_stay_legible_on_one_page(kind, width, faults, written):
    rows = [
        {"series": f"{HOSTILE} {'Wide ' * (i % 9)}{i}", "group": "AB"[x], "x": x, "y": 9 + i % 7}
        | {"value": (1 + x) * 1.01**i}
        for i in range(1000)
        for x in (0, 1)
    ]
    drawing = figure(*rows, plot=KINDS[kind]).draw(width=width)
    said = " ".join(" ".join(written(drawing)).split())
    assert faults(drawing) == []
    assert drawing.get_figheight() < 16
    assert re.search(r"These are \d+ of 1,000 series", said)
    assert f"{HOSTILE} 0" in said


def test_of_too_many_series_this_machine_the_fastest_and_the_slowest_stay():
    rows = [{"series": f"Phone {i}", "value": 1.0 + i} for i in range(9)]
    rows += [{"value": 4.5, "origin": "measured"}, {"series": "Card", "value": 7.5, "origin": "x"}]
    rows += [{"series": "Broken", "status": "failed"}, {"series": "Bounded", "high": 3.0}]
    drawing = figure(*rows, plot=Bars(row="series", axis="ms", most=4)).draw()
    assert [bar.get_width() for bar in bars(drawing)] == [1, 9, 4.5, 7.5]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("value", [0.0, 1e-30, 1e30, float("nan")])
def test_an_absurd_value_can_be_drawn(kind, value, faults):
    rows = [{"value": value, "x": 1, "y": 1}, {"value": value, "x": 2, "y": 2, "group": "B"}]
    assert faults(figure(*rows, plot=KINDS[kind]).draw(width="column")) == []


def test_files_are_fit_to_submit_and_repeat(tmp_path):
    drawn = figure({"group": HOSTILE, "value": 1.0})
    files = drawn.files()
    assert files["figure-1.png"].startswith(b"\x89PNG")
    assert b"/FontFile2" in files["figure-1.pdf"]
    assert b"/Type3" not in files["figure-1.pdf"]
    assert HOSTILE in ElementTree.fromstring(files["figure-1.svg"]).itertext()
    for name, data in files.items():
        drawn.save(tmp_path / name)
        assert (tmp_path / name).read_bytes() == data
    with pytest.raises(ParameterError, match=r"\.pdf, \.png, \.svg or \.csv"):
        drawn.save(tmp_path / "figure.doc")


def test_a_table_in_a_notebook_escapes_its_labels():
    html = Table("table-1", "<b>", pd.DataFrame({"<b>": ["<b>"]}), ["<b>"])._repr_html_()
    assert "<b>" not in html
    assert html.count("&lt;b&gt;") == 4


def test_each_section_is_sorted_by_its_own_values():
    rows = [
        {"series": series, "group": group, "value": value}
        for series, values in (("PC", (1.0, 90.0)), ("Phone", (3.0, 2.0)))
        for group, value in zip("AB", values, strict=True)
    ]
    plot = Dots(section="series", row="group", sort=True, stacked=True, axis="ms")
    names = [
        [text.get_text() for text in axes.texts] for axes in figure(*rows, plot=plot).draw().axes
    ]
    assert [[name for name in own if name in "AB"] for own in names] == [["B", "A"], ["A", "B"]]


def scatter(places):
    rows = [{"series": f"Scheme {i}", "value": x, "y": y} for i, (x, y) in enumerate(places)]
    return figure(*rows, plot=KINDS["scatter"])


@pytest.mark.parametrize("width", ["page", "column"])
@pytest.mark.parametrize("seed", range(6))
def test_a_name_is_nearest_to_its_own_point_and_needs_no_leader(seed, width, faults):
    rng = random.Random(seed)
    places = [(10 ** rng.gauss(0, 1), 10 ** rng.gauss(2, 1)) for _ in range(7)]
    drawing = scatter(places).draw(width=width)
    (axes,) = drawing.axes
    assert faults(drawing) == []
    assert [tuple(*line.get_xydata()) for line in axes.lines] == places
    names = [text for text in axes.texts if text.get_text().startswith("Scheme")]
    for i, name in enumerate(names):
        box = name.get_window_extent()
        spots = axes.transData.transform(places)
        distances = [math.dist(spot, spot.clip(box.min, box.max)) for spot in spots]
        assert distances[i] < min(12, min(distances) + 2)
    assert len(names) == 7


def test_points_too_close_for_their_names_get_a_row_each_in_order_of_y(faults, written):
    drawing = scatter([(1, 10), (90, 9000), *((5, 300 + i) for i in range(9))]).draw()
    names = [text for text in written(drawing) if text.startswith("Scheme")]
    assert names == [f"Scheme {i}" for i in (1, *range(10, 1, -1), 0)]
    assert {"9,000", "304"} <= set(written(drawing))
    assert faults(drawing) == []


def test_a_drawing_shows_itself_in_a_notebook():
    assert TWO.draw(series="PC")._repr_png_().startswith(b"\x89PNG")
