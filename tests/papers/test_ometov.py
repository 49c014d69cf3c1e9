import io

import pandas as pd
import pytest

from groupsig import papers, timings
from groupsig.core.errors import ParameterError
from groupsig.papers import ometov


def device(*lines):
    text = "\n".join(["device,params,operation,mean (ms)", *(f"Board,{line}" for line in lines)])
    return papers.series(timings.read(io.StringIO(text)))


BOARD = (
    "1024,RSA encrypt,2",
    "1024,RSA decrypt,50",
    "2048,RSA encryption,5",
    ",SHA1,0.5",
    ",AES-128,<200",
    "type A,pairing,900",
    "type A,EC point addition (Power),300",
    "type A,EC point multiplication,310",
    "d175,pairing,3000",
    "d224,pairing,4000",
)


def finding(claim, *lines):
    (found,) = (c for c in ometov.claims(device(*lines)) if c.id == claim)
    return next(line for line in found.evidence.splitlines() if "“Board”" in line)


def test_the_printed_tables_keep_their_values_beside_the_corrections():
    devices = ometov.table_1().frame.set_index("Device")
    assert len(devices) == 9
    assert devices.loc["Apple iPhone 6", ["SoC", "SoC, corrected"]].tolist() == ["APL A9", "APL A8"]
    assert ometov.table_2().frame["Cryptographic operations"][2] == "RSA 2048 E/D; AES; SHA 2"


def test_jpbcs_figures_import_as_published():
    rows = timings.published("jpbc")
    assert (len(rows), set(rows["origin"])) == (40, {"published"})
    assert timings.unmatched(timings.published()).empty
    assert ometov.jpbc().frame.iloc[1, :3].tolist() == ["HTC Desire HD", "pbc-d159", "3593.3"]


@pytest.mark.parametrize(
    ("threshold", "suits", "too_slow", "undecided"),
    [
        (50, "RSA 1024 E/D; SHA 1", "k·P on A; pairing on A", "RSA 2048 E/D; AES"),
        (4, "SHA 1", "RSA 1024 E/D; RSA 2048 E/D; k·P on A; pairing on A", "AES"),
        (300, "RSA 1024 E/D; AES; SHA 1; k·P on A", "pairing on A", "RSA 2048 E/D"),
    ],
)
def test_table_2_follows_the_threshold(threshold, suits, too_slow, undecided):
    row = ometov.suitability(device(*BOARD[:8]), threshold).frame.iloc[0]
    assert row.iloc[:4].tolist() == ["Board", suits, too_slow, undecided]


@pytest.mark.parametrize("threshold", [0, -1, float("nan"), float("inf"), "5"])
def test_a_bad_threshold_stops_before_measuring(threshold, monkeypatch, tmp_path):
    monkeypatch.setattr(ometov, "measure", lambda **_: pytest.fail("it began to measure"))
    with pytest.raises(ParameterError, match="threshold"):
        papers.reproduce("ometov", threshold_ms=threshold, out=tmp_path)


def test_figures_place_a_device_and_fill_no_gap():
    found = device(*BOARD)
    rsa = ometov.figure_3(found).frame.query("series == 'Board'")
    assert rsa["value"].fillna(0).tolist() == [2, 50, 5, 0]
    assert rsa["status"].iloc[-1] == "missing"
    assert ometov.figure_4(found).frame.query("high == 200")["value"].isna().tolist() == [True]

    curve_a = ometov.figure_5(found).frame
    assert curve_a.query("device == 'Board'")["value"].tolist() == [900, 300, 310]
    edison = curve_a.query("device == 'Intel Edison'")
    assert (edison["low"].iloc[0], edison["value"].iloc[1]) == (8000, 580)
    curve_d = ometov.figure_6(found).frame.query("operation == 'pairing'")
    assert curve_d["series"].tolist()[:3] == [
        "Board",
        "Board (on d224)",
        "HTC Desire HD, from jPBC's own page (on d159)",
    ]


@pytest.mark.parametrize(
    ("claim", "lines", "expected"),
    [
        ("O1", ["1024,RSA encrypt,2", "1024,RSA decrypt,50"], "Holds"),
        ("O1", ["1024,RSA encrypt,2", "1024,RSA decrypt,6"], "Does not hold"),
        ("O1", ["1024,RSA encrypt,2", "1024,RSA decrypt,<50"], "Undecided"),
        ("O2", ["1024,RSA decrypt,6", ",SHA-256,1"], "Holds"),
        ("O2", ["1024,RSA decrypt,6", ",SHA-256,11"], "Does not hold"),
        ("O2", ["1024,RSA encrypt,1"], "Undecided"),
        ("O3", ["type A,pairing,900"], "Holds"),
        ("O3", ["type A,pairing,20"], "Does not hold"),
        ("O3", ["type A,pairing,20000"], "Does not hold"),
        ("O4", ["type A,pairing,900", "d175,pairing,3000"], "Holds"),
        ("O4", ["type A,pairing,900", "d175,pairing,800"], "Does not hold"),
        ("O5", ["type A,pairing,900", "type A,G1 add,1"], "Undecided"),
        ("O5", ["type A,pairing,900", "type A,G1 mul,8"], "Holds"),
        ("O5", ["type A,pairing,900", "type A,G1 add,1", "type A,G1 mul,99"], "Does not hold"),
    ],
)
def test_each_claim_can_go_either_way(claim, lines, expected):
    assert finding(claim, *lines).startswith(expected)


def test_a_difference_within_the_noise_leaves_o4_open():
    row = timings.schema.Row("Board", operation="pairing", origin="imported")
    times = {"pbc-a": (1.0, 3.0), "pbc-d175": (1.1, 3.1)}
    rows = [row._replace(params=curve, value=t) for curve, each in times.items() for t in each]
    claim = ometov.claims(timings.frame(rows))[3]
    assert "Too close to call on “Board”" in claim.evidence
    assert (claim.verdict, claim.unsettled) == ("too close to call", True)  # whatever jPBC's show


def test_the_published_times_alone_settle_six_claims():
    claims = ometov.claims(device("1024,sign,1"))
    holds, fails = "holds", "does not hold here"
    assert [c.verdict for c in claims[:7]] == [
        holds,
        fails,
        holds,
        holds,
        fails,
        "not testable",
        holds,
    ]
    assert "the factor there is 14." in claims[0].evidence
    assert "pbc-a a pairing is 1.90 times G1 mul" in claims[4].evidence


@pytest.mark.parametrize(("ms", "outcome"), [(900, "Holds"), (100, "Does not hold")])
def test_offloading_pays_where_a_pairing_outweighs_a_multiplication(ms, outcome):
    lines = (f"type A,pairing,{ms}", "type A,EC point multiplication,310")
    assert finding("O7", *lines).startswith(outcome)


def test_the_report_is_whole(tmp_path):
    papers.reproduce(
        "ometov", runs=2, backend="gmpy2", threshold_ms=1e6, out=tmp_path, progress=False
    )
    assert pd.read_csv(tmp_path / "claims.csv")["id"].tolist() == [f"O{i}" for i in range(1, 9)]
    for number, count in ((3, 8), (4, 3), (5, 14), (6, 14)):
        plotted = pd.read_csv(tmp_path / "ometov" / f"figure-{number}.csv")
        assert plotted.query("origin == 'measured'")["value"].count() == count
    recomputed = pd.read_csv(tmp_path / "ometov" / "table-2-recomputed.csv")
    assert recomputed["Too slow"].isna().all()


@pytest.mark.parametrize("label", ["hand-tuned", "C, tuned", "C, native", "C, typed in"])
def test_a_label_gives_a_series_no_purpose(label):
    def outcome(implementation):
        lines = "type A,pairing,900\nd175,pairing,30\n"
        text = io.StringIO("params,operation,mean (ms)\n" + lines)
        found = papers.series(timings.read(text, device="Board", implementation=implementation))
        bars = ometov.figure_5(found).frame.query("device == 'Board'")
        return ometov.claims(found)[3].verdict, bars["value"].tolist()

    assert outcome(label) == outcome("hand-written") == ("does not hold here", [900])


def test_the_papers_own_time_does_not_confirm_its_main_claim():
    main = ometov.claims(device("1024,sign,1"))[2]
    (edison,) = (line for line in main.evidence.splitlines() if "Edison" in line)
    assert (edison[:11], "jPBC" in main.finding) == ("Not counted", True)


@pytest.mark.parametrize(
    ("more", "rows"),
    [([], ["Board, A and B"]), (["Board,B,SHA-256,3"], ["Board, A", "Board, B"])],
)
def test_a_devices_libraries_share_a_row_unless_they_time_the_same(more, rows):
    lines = ["device,implementation,operation,mean (ms)", "Board,A,SHA-256,1", "Board,B,AES-128,2"]
    figure = ometov.figure_4(papers.series(timings.read(io.StringIO("\n".join(lines + more)))))
    names = [text.get_text() for axes in figure.draw().axes for text in axes.texts]
    assert sorted(name for name in names if "Board" in name) == [f"{r} (imported)" for r in rows]
    assert [name for name in figure.series if "Board" in name] == rows
