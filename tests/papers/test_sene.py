"""Figures, tables and verdicts. The timings here are made up, so that each verdict is known."""

import re

import pandas as pd
import pytest

import groupsig
from groupsig import papers, timings
from groupsig.papers import potzmader, sene
from groupsig.papers.rounds import double_and_add, source_of
from groupsig.papers.sene import plan, results
from groupsig.papers.sene.plan import CASES, I2PA, PAPER_SIZES, Case
from groupsig.timings.matching import attribute_count
from groupsig.timings.schema import Row

SOURCE = source_of("sene")
GMP, PLAIN = "llvm, as the paper did", "textbook, as the paper did"


def here(implementation, operation, i2pa, uprove, idemix, scale=1e-3, **fields):
    """Measured rows. Each scheme has one value, or one for each number of attributes."""
    values = {"i2pa": i2pa, "uprove": uprove, "idemix": idemix}
    rows, purpose = [], implementation.rpartition(", ")[2]
    for scheme, n in CASES:
        value = values[scheme][n // 5] if isinstance(values[scheme], tuple) else values[scheme]
        name = ("PC", implementation, scheme, f"{PAPER_SIZES[scheme]}, {n} attributes", operation)
        rows.append(Row(*name, value=value * scale, source=SOURCE, purpose=purpose, **fields))
    return rows * 2  # one sample decides nothing


def weighed(*megabytes):
    parts = [("issue", "Issuer"), ("issue", "User"), ("verify_bare", "Verifier")]
    fields = {"scale": 1e6, "metric": "memory", "unit": "B"}
    return [
        row for op, party in parts for row in here(PLAIN, op, *megabytes, party=party, **fields)
    ]


def claim(id, rows):
    return next(c for c in sene.claims(timings.frame(rows)) if c.id == id)


AS_PUBLISHED = here(GMP, "issue", 8, 10, (40, 90, 150)) + here(GMP, "verify_bare", 1, 2, 18)


def test_the_papers_own_findings_hold():
    found = sene.claims(timings.frame(AS_PUBLISHED + weighed(3.5, 3.9, 4.2)))
    verdicts = {c.id: c.verdict for c in found}
    assert verdicts.pop("S6") == "not testable"  # no multiplication was measured
    assert verdicts == dict.fromkeys(["S1", "S2", "S3", "S4", "S5", "S7", "S8"], "holds")


@pytest.mark.parametrize(
    ("id", "rows"),
    [
        ("S1", here(GMP, "issue", 9, 10, (40, 90, 110))),
        ("S1", here(GMP, "issue", 14, 10, (40, 90, 150))),
        ("S2", here(GMP, "verify_bare", 1, 2, 14)),
        ("S3", here(GMP, "issue", 9, 10, 1) + here(GMP, "verify_bare", (1, 1, 3), 2, 1)),
        ("S4", here(GMP, "issue", 9, (10, 10, 1200), 1)),
        ("S5", weighed(3.5, 4.3, 4.2)),
        ("S5", weighed(1, 1, 2.1)),
    ],
)
def test_each_claim_can_fail(id, rows):
    assert claim(id, rows).verdict == "does not hold here"


def test_a_claim_says_which_part_holds():
    found = claim("S1", here(GMP, "issue", 8, 10, 50))
    assert found.finding.endswith("reaches the paper's 3, 8 and 13 only with 1 attribute.")


def test_verdicts_rest_on_the_papers_sizes():
    today = claim("S1", AS_PUBLISHED + here("gmpy2, today's sizes, tuned", "issue", 9, 10, 20))
    assert today.verdict == "holds"
    assert "Not counted: false on “PC, gmpy2, today's sizes, tuned”" in today.evidence
    assert claim("S1", AS_PUBLISHED[:8]).verdict == "not testable"


@pytest.mark.parametrize(("extended", "verdict"), [(900, "holds"), (700, "does not hold here")])
def test_coordinates(extended, verdict):
    cells = [("time", "affine", 5), ("time", "extended", 1)]
    cells += [("memory", "affine", 800), ("memory", "extended", extended)]
    rows = [
        Row("PC", PLAIN, None, name, plan.MULTIPLICATION, metric=metric, value=value, source=SOURCE)
        for metric, name, value in cells
    ]
    assert claim("S6", 2 * rows).verdict == verdict
    inflated = rows[2]._replace(value=4000)  # the interpreter grew a table of its own meanwhile
    assert claim("S6", [*rows, *rows, inflated]).verdict == verdict


def test_one_slow_sample_does_not_refute_a_claim():
    steady = 2 * AS_PUBLISHED
    found = claim("S3", steady + here(GMP, "verify_bare", (1, 1, 7), 2, 17))
    assert found.verdict == "too close to call"
    assert "Not counted: true on a trace" in found.evidence  # a count is no timing


def test_another_device_that_ran_the_papers_method_counts():
    slow = timings.frame(here(PLAIN, "issue", 900, 1200, 5000)).assign(device="Pi")
    rows = pd.concat([timings.frame(AS_PUBLISHED), papers.imported(slow, shipped=False)])
    assert sene.claims(rows)[3].verdict == "does not hold here"


def test_memory_that_python_cannot_see_decides_nothing():
    rows = [row._replace(implementation=GMP) for row in weighed(1, 1, 9)]
    assert claim("S5", rows).verdict == "not testable"


def test_point_operations_are_counted():
    assert results.point_operations("double-and-add") == (159, pytest.approx(79.5, abs=2))
    assert results.point_operations("naf") == pytest.approx((159.7, 53.1), abs=1)


def test_counts_are_those_of_the_protocols():
    frame = sene.counts().frame.set_index(["scheme", "attributes"]).drop(columns="origin")
    for L in (1, 5, 10):
        assert list(frame.loc[I2PA, L]) == [3, L + 5, 2, L, 2 * L + 2]
        assert list(frame.loc["U-Prove", L]) == [L + 3, L + 9, 4, L + 1, L + 6]
        assert list(frame.loc["Idemix", L]) == [L + 5, L + 7, L + 2, L + 3, L + 4]


def test_the_papers_attributes_and_sizes_are_used():
    workload = Case("i2pa", 10).workload("edwards25519-160", double_and_add())
    values = [workload.credential.key.m_0, *workload.credential.attributes.values()]
    assert [v.bit_length() for v in values] == [62, 42, 36, 46, 71, 66, 77, 56, 109, 52]
    assert workload.scheme.variant == "reconstructed"
    assert workload.issuer.isk.x < 2**160


def test_minimum_mean_maximum_and_share():
    rows = timings.frame([r for ms in (1, 1, 1, 5) for r in here(GMP, "issue", ms, 0.1, ms)])
    bar = sene.figure_7(rows).frame.iloc[0]
    assert (bar["group"], bar["low"], bar["value"], bar["high"]) == (
        f"{I2PA}, 1 attribute",
        1,
        2,
        5,
    )
    shares = sene.shares(rows).frame.query("Operation == 'issuance'")
    assert shares.set_index(["Scheme", "origin"])["10 attributes"].to_dict() == {
        (I2PA, "published"): 50,
        (I2PA, "measured"): 25,
        ("U-Prove", "published"): 49,
        ("U-Prove", "measured"): 100,
        ("Idemix", "published"): 51,
        ("Idemix", "measured"): 25,
    }


def test_series_of_times_are_not_enough():
    with pytest.raises(groupsig.ParameterError, match="timing rows themselves"):
        sene.figure_4(papers.series(timings.frame(AS_PUBLISHED)))


def test_only_surviving_values_are_shown_as_published():
    rows = timings.frame(AS_PUBLISHED)  # so no memory at all
    printed = {
        figure.name: figure.frame.query("origin == 'published' and implementation != 'Vullers'")
        for figure in sene.PAPER.section(rows).items[:5]
    }
    assert all(frame["value"].isna().all() for frame in printed.values())
    minima = printed.pop("figure-5").query("group.str.startswith('Idemix')")
    assert list(minima["low"]) == [1.79, 1.89, 1.81]
    assert list(printed.pop("figure-7")["high"].fillna(0)) == [1000, 1000, 0] * 3
    assert all(set(frame["status"]) == {"missing"} for frame in printed.values())


@pytest.mark.parametrize(
    ("label", "count"),
    [
        ("1024, 10 attributes", 10),
        ("1024 attributes=5", 5),
        ("issue_5attrs", 5),
        ("num_attributes: 1", 1),
        ("n=10", 10),
        ("n=1024", None),
        ("edwards25519-160", None),
    ],
)
def test_attribute_counts_in_labels(label, count):
    assert attribute_count(label) == count


def test_imported_time_and_memory_reach_the_report(tmp_path):
    device = tmp_path / "pi.csv"
    device.write_text(
        "device,scheme,attributes,operation,party,time (ms),memory (MB)\n"
        "Pi,U-Prove,5,issuance,issuer,120,3.5\n"
        "Pi,U-Prove,5,issuance,issuer,130,3.7\n"
        "Pi,Idemix 2048,3,Pruefung,,400,4.5\n",
        encoding="utf-8",
    )
    earlier = tmp_path / "timings.csv"
    timings.write(timings.frame(AS_PUBLISHED), earlier)
    report = papers.reproduce(
        "sene",
        from_file=earlier,
        timings=[device],
        aliases={"Pruefung": "verify"},
        out=tmp_path / "report",
    )

    def drawn(number):
        frame = pd.read_csv(tmp_path / "report" / "sene" / f"figure-{number}.csv")
        frame = frame.query("origin == 'imported' and status == 'ok'")
        return frame[["series", "group", "value", "unit"]].round(6).to_numpy().tolist()

    assert drawn(4) == [["Pi", "U-Prove, 5 attributes", 3.6, "MB"]]
    assert drawn(5) == []
    assert drawn(6) == [["Pi (2048)", "Idemix, 3 attributes", 4.5, "MB"]]
    assert drawn(7) == [["Pi, issuer only", "U-Prove, 5 attributes", 125, "ms"]]
    assert drawn(8) == [["Pi (2048)", "Idemix, 3 attributes", 400, "ms"]]
    assert report.left_out.empty


def test_what_is_measured_fills_every_figure(monkeypatch):
    monkeypatch.setattr(plan, "CASES", CASES[:3])
    found = sene.summary(sene.measure(quick=True, runs=1, progress=False))
    for figure in (sene.figure_4, sene.figure_5, sene.figure_6, sene.figure_7, sene.figure_8):
        bars = figure(found).frame.query("origin == 'measured' and value > 0")
        assert set(bars["group"]) == {
            f"{name}, 1 attribute" for name in (I2PA, "U-Prove", "Idemix")
        }
    assert set(sene.figure_6(found).frame["panel"]) == {"Bare, as in the paper"}
    coordinates = next(c for c in sene.claims(found) if c.id == "S6")
    assert re.search("with llvm: .* affine; they take .* kB against .* kB", coordinates.evidence)


def test_potzmaders_footprint_is_labelled_as_pythons():
    fields = {"metric": "memory", "unit": "B", "source": source_of("potzmader")}
    rows = [
        Row("PC", PLAIN, "canard", "1024", "sign", value=18_000, **fields),
        Row("PC", PLAIN, "canard", "1024", "sign", party="Member", value=9_000, **fields),
    ]
    table = potzmader.footprint(timings.frame(rows))
    assert "Python" in table.title
    assert list(table.frame["Sign, peak (kB)"].fillna(0)) == [18, 0, 0, 0, 0]
    assert (table.frame["Python source (kB)"] > 10).all()
