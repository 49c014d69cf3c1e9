"""The measured schemes are toys. The typed-in and imported figures are made up."""

import re
import shutil
import subprocess
from dataclasses import replace

import pandas as pd
import pytest

import groupsig
from groupsig import bench, papers, schemes
from groupsig.kit.registration import BUILT_IN
from groupsig.papers import survey
from groupsig.report import folder
from groupsig.schemes.bls.paper import Bls
from groupsig.survey import bibliography, comparison, plots, tables
from groupsig.survey.entries import Entry, Time, Timing
from groupsig.survey.subjects import Subject

THEIRS = survey.Quoted(
    "=Theirs & $x$",
    source="a made-up table",
    device="a board",
    strength_bits=128,
    features=["open", "post-quantum"],
    signature_bytes=9000,
    sign_counts={"NTT": 30},
    sign_ms=(None, 200),
    verify_ms=12.5,
    verify_revoked_ms={100: 40},
    bibtex="@misc{theirs, key = {T}, title = {A made-up table}}",
)


def toy(name, **options):
    return bench.Case(name, "toy", **options)


def compare(chosen, **options):
    return survey.compare(chosen, **{"runs": 2, "revoked": [1, 3], "progress": False} | options)


def row(table, scheme):
    return table.frame.set_index("Scheme").loc[scheme]


@pytest.fixture(scope="module")
def found():
    return compare([toy("bbs04"), THEIRS, toy("chen-li"), toy("idemix")])


@pytest.fixture(scope="module")
def written(found, tmp_path_factory):
    out = tmp_path_factory.mktemp("survey")
    found.write(out)
    return out


@pytest.fixture
def no_measuring(monkeypatch):
    monkeypatch.setattr(comparison, "measured", lambda *_, **__: pytest.fail("it began to measure"))


def test_every_table_keeps_the_order_and_states_each_origin(found):
    for table in (found.features, found.sizes, found.counts, found.times):
        own = "measured" if table is found.times else "derived"
        assert list(table.frame["Scheme"]) == ["BBS04", THEIRS.name, "Chen-Li (patched)", "Idemix"]
        assert list(table.frame["origin"]) == [own, "published", own, own]
        assert b"from a made-up table" in table.files()[f"{table.name}.csv"]


def test_sizes_and_counts_are_the_schemes_own(found):
    signer = groupsig.scheme("bbs04", "toy").setup().join("a")
    assert row(found.sizes, "BBS04")["Signature (B)"] == len(bytes(signer.sign(b"")))
    counts = row(found.counts, "Chen-Li (patched)")
    assert list(counts[:4]) == ["7 G1 mul, 4 GT exp", "none", "12 G1 mul, 2 pairing", "1 G1 mul"]
    assert row(found.counts, "Idemix")["Sign"] == "8 modexp"


def test_typed_in_figures_are_shown_as_given_and_gaps_stay(found):
    times = row(found.times, THEIRS.name)
    assert list(times[["Sign (ms)", "Online sign (ms)", "Verify (ms)"]]) == ["<200", "", "12.5"]
    assert pd.isna(row(found.sizes, THEIRS.name)["Public key (B)"])
    marks = row(found.features, THEIRS.name)[["Open", "Link", "Also"]]
    assert list(marks) == ["yes", "no", "post-quantum"]
    points = found.size_against_time.frame.query("origin == 'published'")
    assert points[["x", "high", "y"]].fillna(0).to_numpy().tolist() == [
        [0, 200, 9000],
        [12.5, 0, 9000],
    ]


def test_unstated_features_are_not_called_absent():
    frame = compare([survey.Quoted("A", source="s"), "bls"], measure=False).features.frame
    assert list(frame["Open"]) == ["", "no"]


def test_a_list_gives_a_curve_and_credential_update_a_level_line(found):
    lines = found.verify_against_revoked.frame.fillna({"x": -1}).groupby("panel")["x"].agg(list)
    assert lines.to_dict() == {
        "No list: the members update": [-1],
        "Other lists": [0, 100],
        "Point multiplications for each entry": [0, 1, 3],
    }


def test_many_lines_get_a_panel_for_each_kind_of_work_on_one_scale(found):
    (own,) = (entry for entry in found._entries if entry.scheme == "chen-li")
    many = [*found._entries, *(replace(own, title=f"Copy {i}") for i in range(4))]
    assert len(found.verify_against_revoked.draw().axes) == 1
    panels = plots.verify_against_revoked(many).draw().axes
    assert len(panels) == 3
    assert len({axes.get_ylim() for axes in panels}) == 1


@pytest.mark.parametrize(
    ("other", "caution"),
    [
        ({}, None),
        ({"strength_bits": 100}, "Unequal security levels.*100 bits: B; 128 bits: A"),
        ({"strength_bits": None}, "level not known: B"),
        ({"device": "a phone"}, "different machines"),
        ({"source": "another table"}, "different sources"),
    ],
)
def test_only_an_unfair_comparison_is_flagged(other, caution):
    a = replace(THEIRS, name="A")
    result = compare([a, replace(a, name="B", **other)])
    assert len(result.cautions) == bool(caution)
    for text in result.cautions:
        assert re.search(caution, text)
        assert text in result.times.notes
        assert text in result.size_against_time.notes


def test_variants_and_backends_are_told_apart_and_flagged():
    cases = [toy("bbs04", variant="standard"), toy("bbs04"), toy("bbs04", backend="textbook")]
    result = compare(cases, runs=1)
    names = list(result.counts.frame["Scheme"])
    assert names == ["BBS04, standard", "BBS04, llvm", "BBS04, textbook"]
    assert ["pairing" in work for work in result.counts.frame["Sign"]] == [True, False, False]
    assert any("different arithmetic" in text for text in result.cautions)
    assert any(text.startswith("Broken") for text in result.cautions)


def test_a_registered_scheme_is_measured_and_not_taken_for_its_namesake():
    @schemes.register
    class Ours(Bls):
        name, info = "our-bls", schemes.Info("Ours")

    result = compare([toy("our-bls"), toy("bls")], runs=1)
    assert list(result.times.frame["Scheme"]) == ["Ours", "BLS"]
    assert re.findall(r"@\w+\{(.*),", result.bibtex) == ["bls"]


def test_a_device_file_adds_rows_and_borrows_no_size(tmp_path):
    (tmp_path / "pi.csv").write_text(
        "device,scheme,params,operation,mean (ms)\n"
        "Pi,Boneh-Lynn-Shacham,BLS12-381,signing,30\n"
        "Pi,Boneh-Lynn-Shacham,BLS12-381,verify (10 revoked),70\n"
        "Pi,Boneh-Lynn-Shacham,BLS12-381,batch verify,5\n"
    )
    with pytest.warns(UserWarning, match="1 imported series .* batch verify"):
        result = compare(toy("bls"), timings=tmp_path / "pi.csv", runs=1)
    last = result.times.frame.iloc[-1]
    assert list(last[["Bits", "Sign (ms)", "Verify (ms)", "origin"]]) == [
        "120",
        "30.0",
        "",
        "imported",
    ]
    assert set(result.size_against_time.frame["origin"]) == {"measured"}
    assert result.verify_against_revoked.frame[["x", "y"]].to_numpy().tolist() == [[10, 70]]


def test_its_own_timings_rebuild_it(found, written, no_measuring):
    chosen = [toy("bbs04"), THEIRS, toy("chen-li"), toy("idemix")]
    again = compare(chosen, timings=written / "timings.csv", measure=False)
    for name in ("sizes", "counts", "times"):
        new, old = (
            getattr(one, name).frame.drop(columns=["origin", "note"]) for one in (again, found)
        )
        pd.testing.assert_frame_equal(new, old)


def test_the_pdfs_are_a_column_wide_with_truetype_fonts(written):
    for name in ("size-against-time", "verify-against-revoked"):
        pdf = (written / f"{name}.pdf").read_bytes()
        assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(72 * 3.33)
        assert b"/FontFile2" in pdf
        assert b"/Type3" not in pdf


def test_the_bibliography_has_exactly_what_the_tables_cite(found, written):
    cited = re.findall(r"\\cite\{(.*?)\}", (written / "times.tex").read_text(encoding="utf-8"))
    keys = list(bibliography.parsed(found.bibtex, "it"))
    assert list(dict.fromkeys(",".join(cited).split(","))) == keys  # each part of a table cites
    assert keys == ["bbs04", "theirs", "chen-li", "chen-li:patch", "idemix", "idemix:signature"]


def test_every_built_in_scheme_has_a_reference_that_says_how_it_was_checked():
    for name in BUILT_IN:
        assert bibliography.of_scheme(name)[name].startswith("% ")


@pytest.mark.skipif(not shutil.which("bibtex"), reason="TeX is not installed")
def test_the_document_compiles(written, tmp_path):
    shutil.copytree(written, tmp_path, dirs_exist_ok=True)
    latex = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "survey"]
    for command in (latex, ["bibtex", "survey"], latex, latex):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|undefined", done.stdout)


def test_writing_harms_neither_a_report_nor_the_users_own_file(found, tmp_path):
    folder.replace(tmp_path / "report", {"index.html": b"a report"})
    (tmp_path / "references.bib").write_text("mine")
    for out in (tmp_path / "report", tmp_path):
        with pytest.raises(groupsig.OutputError):
            found.write(out)
    assert (tmp_path / "references.bib").read_text() == "mine"


@pytest.mark.parametrize(
    "slip",
    [
        {"source": " "},
        {"origin": "measured"},
        {"sign_ms": "12"},
        {"sign_ms": float("nan")},
        {"verify_ms": (5, 2)},
        {"signature_bytes": -1},
        {"strength_bits": 12.5},
        {"features": "open"},
        {"sign_counts": "3 pairings"},
        {"verify_revoked_ms": {-1: 3}},
        {"bibtex": "@misc{a, title = {unclosed}"},
    ],
    ids=str,
)
def test_a_slip_in_typed_figures_is_named(slip):
    with pytest.raises(groupsig.ParameterError, match=next(iter(slip))):
        replace(THEIRS, **slip)


@pytest.mark.parametrize(
    ("chosen", "options", "cause"),
    [
        ([], {}, "nothing to compare"),
        (["bbs4"], {}, "Did you mean 'bbs04'"),
        (["bls"], {"runs": 0}, "runs"),
        (["bls"], {"revoked": 5}, "revoked"),
        (["bls", "bls"], {}, "listed twice"),
        ([THEIRS, THEIRS], {}, "typed in twice"),
        (["bls", replace(THEIRS, bibtex="@misc{BLS, title = {x}}")], {}, "key 'BLS'"),
        (["bls"], {"timings": "absent.csv"}, "absent.csv"),
    ],
)
def test_bad_input_stops_before_measuring(chosen, options, cause, no_measuring):
    with pytest.raises(groupsig.GroupsigError, match=cause):
        compare(chosen, **options)


def test_it_is_not_taken_for_a_paper():
    assert "survey" not in papers.names()


def test_cells_for_a_median_an_unknown_level_and_a_list_alone():
    median = Timing(Time(1.5, 1.5, "median"), 3, 0.2)
    entry = Entry(title="A", origin="imported", source="a file", times={"sign": median})
    cells = row(tables.times([replace(entry, strength=schemes.Strength(broken=True))]), "A")
    assert (cells["Sign (ms)"], cells["Bits"]) == ("1.50 (median) ± 0.20", "broken")
    assert compare([replace(THEIRS, sign_ms=None, verify_ms=None)]).times.frame.empty


@pytest.mark.parametrize(
    "slip",
    [
        {"sign_ms": 10**400},
        {"strength_bits": 10**400},
        {"bibtex": "@string{t = {A title}}\n@misc{key, title = t}"},
    ],
)
def test_what_could_not_be_kept_is_refused(slip):
    with pytest.raises(groupsig.ParameterError, match=next(iter(slip))):
        replace(THEIRS, **slip)


@pytest.mark.parametrize(("bits", "short"), [(112, "RSA-DAA"), (100, None)])
def test_every_scheme_gets_a_set_of_the_strength_that_is_asked_for(bits, short):
    found = survey.compare(bits=bits, measure=False)
    assert len(found.features.frame) == len(schemes.names())
    assert list(found.cautions) == [f"Short of the 112 bits that were asked for: {short}."] * bool(
        short
    )
    chosen = [Subject.of(name, None, bits).scheme.params.name for name in ("epid", "uprove")]
    assert chosen == ["bls12-381" if short else "bn-epid", "p256"]


def test_a_linker_is_told_from_linking_under_a_basename():
    links = survey.compare(["hwang", "epid", "ps16"], measure=False).features.frame["Link"]
    assert list(links) == ["by a linker", "yes", "no"]


def test_schemes_are_set_against_one_of_their_kind():
    found = compare([toy(name) for name in ("bbs04", "ps16", "ecc-daa")], runs=1)
    sizes = found.sizes.frame.set_index("Scheme")["Signature (B)"]
    ratios = found.against("ps16").frame.set_index("Scheme")
    assert ratios["Signature (×)"].to_dict() == {"BBS04": sizes["BBS04"] / sizes["PS16"], "PS16": 1}
    assert ratios.loc["PS16", ["Sign (×)", "Verify (×)"]].tolist() == [1, 1]
    for names, cause in ((["epid"], "not in this survey"), (["ps16", "bbs04"], "of each kind")):
        with pytest.raises(groupsig.ParameterError, match=cause):
            found.against(*names)


def test_gmp_under_llvm_is_no_other_arithmetic():
    found = compare([toy("camenisch-groth"), toy("bbs04")], runs=1)
    assert not any("different arithmetic" in text for text in found.cautions)


def test_every_table_compiles_and_fits(found, latex_faults):
    tables = [found.features, found.sizes, found.counts, found.times, found.against("bbs04")]
    assert latex_faults(tables) == []
