import re

import pandas as pd
import pytest

from groupsig import papers, timings
from groupsig.models.simulator import child
from groupsig.papers import chen_page_smart as paper
from groupsig.papers.chen_page_smart import plan, steps, tpm
from groupsig.papers.chen_page_smart.steps import step_of
from groupsig.timings.schema import Row

TABLES = (paper.table_1a, paper.table_1b, paper.table_1c, paper.table_1d)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    device = out.parent / "board.csv"
    device.write_text(
        "device,scheme,operation,step,party,time (ms)\n"
        "board,RSA-DAA,sign,3.a.i,TPM,1500\n"
        "board,ECC-DAA,sign with basename,start sign,Host,7\n",
        encoding="utf-8",
    )
    made = papers.reproduce("chen-page-smart", timings=[device], out=out, runs=2, progress=False)
    return made, out


def rows(*series, device="board"):
    """Made-up samples, from (scheme, operation, step, party, ms)."""
    return timings.frame(
        Row(device, None, scheme, None, operation, step, party, value=ms / 1000)._replace(
            origin="imported", source="made-up.csv"
        )
        for scheme, operation, step, party, ms in series
        for _ in range(2)  # one sample decides nothing
    )


def verdicts(found):
    return {claim.id: claim for claim in paper.claims(found)}


def test_the_published_totals_follow_from_the_rows():
    frame = paper.totals(rows()).frame.query("origin == 'derived'").set_index("Party")
    sums = frame[["RSA-DAA (ms)", "ECC-DAA (ms)"]].apply(tuple, axis=1)
    assert sums["TPM, sign"] == (33_540, 3_340)
    assert sums["TPM, join"] == (73_140, 3_890)
    assert sums["Issuer, join"] == (216.78, 5.30)
    assert sums["Host, join"] == (86.37, 46.08)
    assert sums["Host, sign with basename"] == (229.25, 6.53)
    assert sums["Verifier, verify with basename"] == (193.95, 48.31)


def test_each_row_is_a_traced_step_of_the_party_that_the_paper_names():
    slots = [slot for table in steps.TABLES for slot in steps.slots(table)]
    assert len(slots) == 42
    assert [step_of(slot).party for slot in slots] == [slot.party or "Host" for slot in slots]


def test_the_report_has_every_table_and_figure(report):
    _, out = report
    names = {path.name for path in (out / "chen-page-smart").iterdir()}
    assert {f"table-1{t}.{kind}" for t in "abcd" for kind in ("csv", "tex", "md")} <= names
    for figure in ("figure-1", "figure-2", "rogue-list", "party-times"):
        assert {f"{figure}.png", f"{figure}.pdf"} <= names
        assert pd.read_csv(out / "chen-page-smart" / f"{figure}.csv")["origin"].notna().all()


@pytest.mark.parametrize("table", TABLES)
def test_every_row_is_measured_both_ways(report, table):
    frame = table(report[0].timings).frame
    measured = frame.filter(like="(measured, ms)")
    assert [plan.AS_PAPER in name for name in measured] == [True, False]
    assert (measured > 0).all(axis=None)


def test_the_paper_s_series_uses_its_methods(report):
    own = report[0].timings.query("origin == 'measured' and operation == 'sign'")
    notes = set(own.loc[own["implementation"].str.endswith(plan.AS_PAPER), "note"])
    assert notes == {"llvm (no tables, sliding-window)"}


def test_imported_steps_become_columns_and_count_as_shown(report):
    made, _ = report
    rsa, ecc = (table(made.timings).frame for table in (paper.table_1b, paper.table_1d))
    assert rsa.set_index("Step")["board (imported, ms)"].dropna().to_dict() == {"3.a.i": 1500}
    named = ecc.set_index(["Step", "Basename"])["board (imported, ms)"].dropna()
    assert named.to_dict() == {("Start Sign", "given"): 7}
    assert "board (imported, ms)" not in paper.table_1a(made.timings).frame
    assert "board" not in set(made.left_out["device"])


def test_the_exact_claims(report):
    found = report[0].claims.set_index("id")
    assert list(found.index) == [f"D{i}" for i in range(1, 10)]
    assert list(found["verdict"]["D3":]) == ["holds"] * 4 + ["not testable"] + ["holds"] * 2
    assert "31 steps to ECC-DAA's 9, and sends 17 messages to its 10" in found["finding"]["D8"]
    assert "TPM, sign: 12099 against 373" in found["evidence"]["D1"]
    assert "33.54 s against 3.34 s" in found["evidence"]["D1"]
    assert re.search(r"% of the time saved, or -?\d+% more speed", found["evidence"]["D2"])
    assert "4 multiplications with scalars of at most 12" in found["evidence"]["D2"]
    assert "composite p" in found["evidence"]["D6"]


@pytest.mark.parametrize("label", ["4.a", "Join 4.a", "step 4A", "J 4.a", "join_4_a"])
def test_spellings_of_a_step(label):
    frame = paper.table_1a(rows(("rsa-daa", "join", label, None, 5))).frame.set_index("Step")
    assert frame["board (imported, ms)"].dropna().to_dict() == {"4.a": 5}


def test_two_series_for_one_row_are_not_pooled():
    both = rows(("rsa-daa", "join", "2", None, 5), ("rsa-daa", "join", "Join 2", None, 9))
    assert list(paper.table_1a(both).frame.filter(like="board").iloc[1]) == [5, 9]


def test_a_total_is_not_made_from_some_of_its_rows():
    some = rows(("ecc-daa", "join", "TPM Open", "TPM", 5))
    assert "board" not in set(paper.totals(some).frame["Series"])
    every = pd.concat([some, rows(("ecc-daa", "join", "TPM Response", "TPM", 7))])
    assert paper.totals(every).frame.set_index("Series")["ECC-DAA (ms)"]["board"] == 12


def test_a_bound_stays_a_bound():
    bound = rows(("ecc-daa", "sign", "TPM Sign", "TPM", 5))
    bound = bound.assign(relation="lt", stat="reported", high=bound["value"], value=float("nan"))
    assert "under 5.00 ms" in set(paper.table_1d(bound).frame["board (imported, ms)"])
    assert 5 in set(paper.party_times(bound).frame["high"])


@pytest.mark.parametrize(
    ("ecc", "verdict"), [(9, "holds"), (9.5, "too close to call"), (12, "does not hold here")]
)
def test_d1_on_a_device(ecc, verdict):
    parts = {"Issuer": "join", "Host": "join", "TPM": "sign", "Verifier": "verify"}
    found = rows(
        *(("rsa-daa", operation, None, party, 10) for party, operation in parts.items()),
        *(
            ("ecc-daa", op, None, party, ecc if party == "Host" else 1)
            for party, op in parts.items()
        ),
    )
    assert verdicts(found)["D1"].verdict == verdict


def test_the_simulated_tpm_stands_beside_the_published_one():
    for table in TABLES:
        frame = table(rows()).frame
        published, simulated = frame.filter(like="TPM").items()
        assert (published[0], simulated[0]) == ("TPM (published)", "TPM, simulated (modelled, s)")
        timed = published[1].fillna("").str.match(r"\d")
        assert list(simulated[1].notna()) == list(timed)
    totals = paper.totals(rows()).frame.query("origin == 'modelled'")
    assert list(totals["Party"]) == ["TPM, join", "TPM, sign"]


@pytest.mark.parametrize(("slower", "verdict"), [("TPM", "holds"), ("Host", "does not hold here")])
def test_on_this_machine_the_simulation_judges_the_tpm_and_no_other_party(slower, verdict):
    parts = {"Issuer": "join", "Host": "join", "TPM": "sign", "Verifier": "verify"}
    found = rows(
        *(("rsa-daa", op, None, party, 10) for party, op in parts.items()),
        *(
            ("ecc-daa", op, None, party, 20 if party == slower else 1)
            for party, op in parts.items()
        ),
    )
    assert verdicts(found)["D1"].verdict == "does not hold here"  # a device has its own TPM
    here = verdicts(found.assign(origin="measured"))["D1"]
    assert here.verdict == verdict
    assert "simulated TPM, sign" in here.evidence


def test_without_the_simulator_the_tables_say_so(monkeypatch):
    monkeypatch.setattr(child, "find_spec", lambda name: None)
    monkeypatch.setattr(tpm, "simulated", tpm.simulated.__wrapped__)
    table = paper.table_1c(rows())
    assert not any("simulated" in name for name in table.frame)
    assert any("not simulated" in note and "unicorn" in note for note in table.notes)
    assert "stands in" in verdicts(rows())["D1"].evidence


def test_d1_leaves_a_difference_within_the_noise_open():
    samples = {"rsa-daa": (8, 12), "ecc-daa": (9, 13)}
    found = rows(*((s, "join", None, "Host", ms) for s, times in samples.items() for ms in times))
    assert "(too close to call)" in verdicts(found)["D1"].evidence


def test_one_party_cannot_confirm_d1():
    found = rows(("rsa-daa", "join", None, "Host", 10), ("ecc-daa", "join", None, "Host", 1))
    assert "Undecided on “board”" in verdicts(found)["D1"].evidence
    assert "not timed: Issuer, TPM, Verifier" in verdicts(found)["D1"].evidence


@pytest.mark.parametrize("purpose", ["tuned", "interpreted"])
def test_another_devices_other_series_decide_nothing(purpose):
    found = rows(("rsa-daa", "join", None, "Host", 1), ("ecc-daa", "join", None, "Host", 10))
    assert verdicts(found.assign(purpose=purpose))["D1"].verdict == "not testable"


def test_one_slow_sample_leaves_d2_open():
    times = {plan.SEPARATE: (100, 100), plan.BATCHED: (60, 160)}
    found = rows(*(("ecc-daa", c, None, None, ms) for c, each in times.items() for ms in each))
    assert verdicts(found)["D2"].verdict == "too close to call"


@pytest.mark.parametrize(
    ("batched", "verdict"),
    [(60, "holds"), (69, "holds"), (90, "does not hold here"), (20, "does not hold here")],
)
def test_d2_takes_either_reading(batched, verdict):
    times = {plan.SEPARATE: 100, plan.BATCHED: batched}
    found = rows(*(("ecc-daa", check, None, None, ms) for check, ms in times.items()))
    assert verdicts(found)["D2"].verdict == verdict
    assert verdicts(rows())["D2"].verdict == "not testable"


def test_the_flows_are_the_papers():
    def arrows(figure):
        sent = figure.frame.dropna(subset="to")
        return list(zip(sent["party"], sent["to"], sent["sends"], strict=True))

    assert arrows(paper.figure_1()) == [
        ("Issuer", "TPM", "cI, nI"),
        ("TPM", "Issuer", "Q2, v, w, nI, gamma"),
        ("Issuer", "Host", "A, B, C"),
        ("Host", "TPM", "B"),
        ("TPM", "Host", "D"),
    ]
    assert arrows(paper.figure_2()) == [
        ("Host", "TPM", "c, J, S, msg, bsn"),
        ("TPM", "Host", "K, h, s, nT"),
        ("Host", "Verifier", "R, S, T, W, J, K, h, s, nV, nT"),
    ]


def test_communication():
    frame = paper.communication().frame
    assert list(frame["Steps"]) == [16, 5, 15, 4]
    assert list(frame["Messages, network"]) == [5, 3, 1, 1]
    assert list(frame["Bytes, network"][2:]) == [2835, 512]


def test_the_rogue_figure_derives_only_what_the_paper_allows(report):
    frame = paper.rogue_list(report[0].timings).frame
    derived = frame[frame["origin"] == "derived"].set_index("entries")
    assert set(derived["scheme"]) == {"rsa-daa"}
    assert (derived["value"][0], derived["value"][100]) == (179.03, 340.03)
    assert set(frame.loc[frame["origin"] == "measured", "scheme"]) == set(steps.SCHEMES)


def test_each_steps_operations_have_a_table():
    frame = paper.step_operations().frame.query("Protocol == 'Sign'").set_index(["Scheme", "Step"])
    assert frame.at[("ECC-DAA", "TPM Sign"), "Operations"] == "3 G1 mul, 1 hash"
    assert frame.at[("RSA-DAA", "1.b"), "Operations"] == "modexp (1632): 208"


def test_a_traced_verification_is_the_same_every_time():
    """The batch draws exponents, whose lengths enter the count of word multiplications."""
    runs = (plan._verified.__wrapped__("ecc-daa", plan.GIVEN, 0) for _ in range(8))
    assert len({tuple(operation.bits for operation in run.operations) for run in runs}) == 1


@pytest.mark.parametrize(("whole", "expected"), [([9.0], 3), ([8.0, 10.0], 9)])
def test_a_single_run_of_the_whole_gives_way_to_the_sum_of_the_parties(whole, expected):
    row = Row("PC", None, "ecc-daa", "bn-cps", "sign")._replace(stat="sample", origin="imported")
    times = {"TPM": [1.0, 1.0], "Host": [2.0, 2.0], None: whole}
    rows = timings.frame(
        row._replace(party=party, value=ms / 1000, run=run, source="pc.csv")
        for party, own in times.items()
        for run, ms in enumerate(own, 1)
    )
    totals = paper.totals(rows).frame.query("Series == 'PC'").set_index("Party")["ECC-DAA (ms)"]
    assert totals["All parties, sign"] == pytest.approx(expected)
