"""Many short files of the kinds that people publish, each with all of its series."""

import math
import re
from pathlib import Path

import pytest

import groupsig.schemes
from groupsig import timings
from groupsig.core.errors import ParameterError, TimingFileError
from groupsig.timings.schema import IDENTITY

KINDS = (Path(__file__).parent / "results" / "kinds.txt").read_text(encoding="utf-8")
CASES = re.findall(r"^@@@ (\S+) ?(.*)\n((?:(?!=> ).*\n)*)((?:=> .*\n)+)", KINDS, re.M)


def described(rows):
    for series in timings.summary(rows).to_dict("records"):
        label = " / ".join(series[name] for name in IDENTITY if series[name] not in (None, "board"))
        mean = series["mean_s"] * 1000
        figure = series["relation"] or series["status"] if math.isnan(mean) else f"{mean:.6g}"
        yield f"=> {label} | {series['n'] or ''} | {figure}"


@pytest.mark.parametrize(("name", "options", "text", "right"), CASES, ids=[c[0] for c in CASES])
def test_kind(name, options, text, right, read):
    given = dict(re.findall(r'(\w+)="(.*?)"', options))
    if right == "=> refused\n":
        with pytest.raises(TimingFileError, match="no measurement"):
            read(text, **given)
    else:
        assert list(described(read(text, **given))) == right.splitlines()


def test_no_kind_is_passed_over():
    assert len(CASES) == KINDS.count("@@@ ")


LOG = """\
10:02:31.512 -> radio on channel 11
10:02:31.612 -> sign finished after 70 ms, of which 3 ms in the TPM
10:02:31.712 -> battery check 17
10:02:31.812 -> sign finished after 72 ms, of which 4 ms in the TPM
10:02:31.912 -> link up for 5 s
"""


@pytest.mark.parametrize(
    "line",
    [
        "{operation} finished after {value} {unit}, {}",
        "{operation} finished after {value} ms, of which {} ms in the TPM",
        "{operation}  FINISHED after {time_ms:d} {}",
        "{} -> {operation} finished after {value} {unit}, {}",
        ["{operation} took {value} {unit}", "{operation} finished after {value} {unit}, {}"],
    ],
)
def test_a_template_reads_the_lines_that_match_and_no_others(line, means):
    assert means(LOG, line=line) == {"sign": (2, 71)}


def test_titles_part_the_lines_of_a_template(means):
    found = means(f"Canard\n{LOG}Isshiki\n{LOG}", line="{operation} finished after {value} ms{}")
    assert found == {"Canard|sign": (2, 71), "Isshiki|sign": (2, 71)}


def test_a_template_that_cannot_serve_is_refused(read):
    with pytest.raises(TimingFileError, match="no line matches"):
        read(LOG, line="{operation} took {value}")
    for line in "{operation} finished", "{value:nonsense}":
        with pytest.raises(ParameterError, match="template"):
            read(LOG, line=line)


def test_everyday_columns_match(read):
    text = (
        "Model,Android version,cpu,fw_ver,source,remarks,tester,battery,scheme,params,attributes,"
        "operation,lat_us,stack_bytes\n"
        "Pixel 7,14,Tensor G2,1.10,lab book,on mains,ann,98,idemix,2048,5,show,70000,512\n"
        "Pixel 7,14,Tensor G2,1.10,lab book,on mains,ann,97,canard,2048,0,sign,30000,256\n"
    )
    rows = timings.match(read(text))
    assert rows["matched"].all()
    assert set(zip(rows["device"], rows["implementation"], strict=True)) == {("Pixel 7", "1.10")}
    assert rows["metric"].tolist() == ["time", "memory"] * 2


@pytest.mark.parametrize("name", groupsig.schemes.names())
def test_a_count_of_attributes_matches_for_every_credential_and_for_nothing_else(name, read):
    is_credential = hasattr(type(groupsig.scheme(name, "toy")), "decode_issuer")
    rows = timings.match(read(f"scheme,attributes,operation,ms\n{name},5,verify,3\n"))
    assert rows["matched"].item() == is_credential


def test_a_clock_rate_is_taken_as_the_command_takes_it(means):
    assert means("op,cycles\nsign,48000\n", clock_hz="48MHz") == {"sign": (None, 1)}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Подпись ключа", "cp1251"), ("Schlüssel prüfen", "cp1252"), ("签名和验证时间", "gb18030")],
)
def test_a_label_keeps_its_letters_in_an_old_encoding(text, encoding, means):
    assert means(f"op,ms\n{text},1\n{text},3\n".encode(encoding)) == {text: (2, 2)}


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "utf-8"])
@pytest.mark.parametrize("start", [b"", b"\x00\xe0\x1c\x03\xfc\r\n"])
def test_micro_survives_any_console(encoding, start, means):
    log = "\x1b[32msign: 5000 µs\x1b[0m\r\n" * 3
    assert means(start + log.encode(encoding)) == {"sign": (3, 5)}


@pytest.mark.parametrize(
    "extra", ["threads=1", "cores=8", "msg_len=32", "n=30", "seed=7", "rssi=-61", "lab=B12", "k=3"]
)
def test_a_column_too_many_does_not_spoil_a_match(extra, read):
    name, value = extra.split("=")
    rows = "".join(f"canard,2048,{value},sign,{ms}\n" for ms in (70, 71))
    assert timings.unmatched(read(f"scheme,params,{name},operation,time_ms\n{rows}")).empty


def test_a_revocation_list_does_spoil_it(read):
    assert len(timings.unmatched(read("scheme,revoked,op,ms\ncanard,100,verify,7\n"))) == 1


def test_titles_that_shorten_to_one_label_stay_apart(means):
    text = "## Results A\nsign: 1 ms\n## Timings A\nsign: 2 ms\n"
    assert sorted(mean for _, mean in means(text).values()) == [1, 2]


def test_a_title_inside_a_markdown_table_leaves_its_header_alone(means):
    text = "Operation | Cycles | Time\n--- | --- | ---\nCanard 2048\nsign | 9120k | 114.0 ms\n"
    assert means(text) == {"Canard 2048|sign": (None, 114)}


def test_the_mark_of_a_footnote_is_no_part_of_a_name(means):
    text = "| Scheme | Sign |\n|---|---|\n| PS16[^1] | 0.8 ms[^2] |\n\n[^1]: without revocation\n"
    assert means(text) == {"PS16|Sign": (None, 0.8)}


def test_n_beside_a_logged_statistic_counts_runs(means):
    assert means("sign: avg=12.5ms min=11.0ms n=100\n") == {"sign": (100, 12.5)}


@pytest.mark.parametrize("line", ["sign  120.000  i/100ms", "sign 1.204k i/s - 6.120k in 5.08s"])
def test_a_figure_that_is_not_understood_never_becomes_part_of_a_name(line, read):
    with pytest.raises(TimingFileError, match="a name with a figure in it"):
        read(line + "\n")


def test_every_column_of_notes_reaches_the_row(read):
    rows = read("operation,ms,source,note\nsign,5,lab book,on mains\n")
    assert list(rows["note"]) == ["lab book; on mains"]
