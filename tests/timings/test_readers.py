"""Each tool's format, recognised by content: the fixtures all arrive as board.csv."""

import io
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from groupsig import timings
from groupsig.core.errors import TimingFileError
from groupsig.timings.workbook import extent

FILES = Path(__file__).parent / "files"

RIGHT = {
    "google-benchmark.json": {"2048|BM_sign": (2, 3), "BM_verify": (9, 0.25), "BM_open": "failed"},
    "google-benchmark.csv": {"2048|BM_sign": (2, 3), "BM_open": "failed"},
    "google-benchmark.txt": {"2048|BM_sign": (1, 2.5), "BM_verify": (9, 0.25), "BM_open": "failed"},
    "hyperfine.csv": {"bits=2048|./sign": (None, 25)},
    "hyperfine.json": {"./sign": (2, 29.5)},
    "pytest-benchmark.json": {"test_speed.py|2048|test_sign": (40, 2)},
    "jetpack.json": {"org.example|CanardBenchmark|bits=2048|sign": (3, 2.5)},
    "go.txt": {
        "example/daa|RSA-2048|Sign": (2, 3),
        "example/daa|Hash": (1, 0.0015005),
        "example/daa|Open": "failed",
    },
    "jmh.txt": {
        "Canard|bits=2048|sign": (10, 12.5),
        "Canard|bits=2048|verify": (5, 5),
        "Canard|mode=ss|join": (None, 300),
        "Canard|bits=2048, mode=sample|open": (812, 2),
        "Canard|bits=2048|link": "missing",
    },
    "jmh.csv": {
        "org.example|Canard|bits=2048|sign": (10, 12.5),
        "org.example|Canard|bits=2048, threads=4|verify": (1, 20),
    },
    "jmh.json": {"Canard|bits=2048|sign": (2, 3)},
    "openssl-speed.txt": {
        "OpenSSL|rsa|2048|sign": (None, 1),
        "OpenSSL|rsa|2048|verify": (None, 0.02),
        "OpenSSL|rsa|2048|encrypt": (None, 0.025),
        "OpenSSL|rsa|2048|decrypt": (None, 2),
        "OpenSSL|ecdh (X25519)|253|op": (None, 0.04),
        "OpenSSL|ecdh (nistp384)|384|op": (None, 1.25),
    },
    "wolfssl.txt": {
        "AES-128-CBC-enc": "unsupported",
        "RSA|2048|private": (None, 250),
        "ECDSA [SECP256R1]|256|sign": (None, 0.00625),
    },
    "mbedtls.txt": {
        "Mbed TLS|RSA-2048|public": (None, 5),
        "Mbed TLS|RSA-4096|private": "gt",
        "Mbed TLS|ECDSA-secp256r1|sign": (None, 300),
        "Mbed TLS|DHE-2048": "failed",
    },
    "pqm4.csv": {"m4f|example|Sign": (100, 2)},
    "algtest-card.csv": {
        "ALG_RSA|data length=256|Signature_sign()": (2, 50.5),
        "ALG_DSA|Signature_sign()": "unsupported",
    },
    "algtest-tpm.csv": {
        "Key parameters=ECC 0x0010|TPM2_Sign": (95, 27.5),
        "Key parameters=ECC 0x0003|TPM2_Sign": "failed",
    },
    "criterion.jsonl": {"bls|32|sign": (2, 3)},
    "criterion.csv": {"bls|32|sign": (2, 3)},
    "criterion.txt": {"bls|sign": (None, 1), "bls|verify_with_a_long_name": (None, 2.5)},
    "html.html": {"type A|pairing": (None, 1200.5), "d159|pairing": "lt"},
}


@pytest.mark.parametrize("name", RIGHT)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_tool(means, read, name, encoding):
    text = (FILES / name).read_text(encoding="utf-8")
    content = text.replace("\n", "\r\n" if encoding == "utf-16" else "\n").encode(encoding)
    assert means(content, clock_hz=24e6) == RIGHT[name]
    assert name.startswith(timings.metadata(read(content))[0]["format"])


def test_jmh_error_is_an_interval_and_inverts_with_a_rate():
    summary = timings.summary(timings.read(FILES / "jmh.txt")).set_index("operation")
    assert summary["stddev_s"].isna().all()
    interval = ["ci_low_s", "ci_high_s", "ci_level"]
    assert list(summary.loc["sign", interval]) == pytest.approx([0.01225, 0.01275, 0.999])
    assert list(summary.loc["verify", interval]) == pytest.approx([1 / 204, 1 / 196, 0.999])
    assert list(summary["derived_from"][:2]) == [None, "rate"]


def test_loop_counts_and_other_quantities_stay_apart_from_times():
    rows = timings.read(FILES / "go.txt")
    assert list(rows.query("metric == 'time' and operation == 'Sign'")["batch"]) == [500, 300]
    assert list(timings.summary(rows, metric="memory")["mean"]) == [128]
    assert list(timings.summary(rows, metric="byte_rate")["mean"]) == [42.65e6]
    assert set(rows["device"]) == {"Example CPU"}


def test_go_on_one_processor_keeps_the_end_of_a_name(means):
    assert means("BenchmarkSign/P-256 10 1000 ns/op\n") == {"P-256|Sign": (1, 0.001)}


def test_skipped_lines_of_a_log_are_reported(caplog):
    caplog.set_level("INFO")
    timings.read(FILES / "jmh.txt")
    assert "skipped lines 1-2, 4:" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"benchmarks": [{"real_time": 1}]}', "google-benchmark.*lacks 'name'"),
        ('{"benchmarks": [\n{"real_time": 1', "line 2: broken JSON"),
        ('{"a": {"b": {"c": 1}}}', "no unit"),
        ('{"a":' * 100_000, "nested"),
        ("Benchmark Mode Cnt Score Error Units\nA.b avgt 5 1.5 ± 0.1 xs/op", "line 2.*'xs/op'"),
    ],
    ids=range(5),
)
def test_broken_files_name_the_cause(read, text, message):
    with pytest.raises(TimingFileError, match=message):
        read(text)


def workbook(**sheets):
    """A smallest .xlsx. Each sheet maps cell references to values."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def relations(*targets):
        listed = (
            f'<Relationship Id="{i}" Type="{office}/{t}" Target="{to}"/>' for i, t, to in targets
        )
        return f"<Relationships>{''.join(listed)}</Relationships>"

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("_rels/.rels", relations(("w", "officeDocument", "xl/workbook.xml")))
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        book = f'<workbook xmlns="{main}" xmlns:r="{office}"><sheets>{listed}</sheets></workbook>'
        archive.writestr("xl/workbook.xml", book)
        targets = [(name, "worksheet", f"worksheets/{name}.xml") for name in sheets]
        archive.writestr("xl/_rels/workbook.xml.rels", relations(*targets))
        for name, cells in sheets.items():
            data = "".join(f"<row>{cell(*item)}</row>" for item in cells.items())
            sheet = f'<worksheet xmlns="{main}"><sheetData>{data}</sheetData></worksheet>'
            archive.writestr(f"xl/worksheets/{name}.xml", sheet)
    return file.getvalue()


SHEET = {"B2": "op", "C2": "time (ms)", "B3": "sign", "C3": 1.094, "B4": "verify", "C4": "2,5"}


def test_workbook(means):
    right = {"sign": (None, 1.094), "verify": (None, 2.5)}
    assert means(workbook(Pi=SHEET)) == right
    assert means(workbook(Pi=SHEET), cells="B2:C3") == {"sign": (None, 1.094)}
    assert means(workbook(O2=SHEET, Os=SHEET)).keys() == {
        f"{sheet}|{operation}" for sheet in ("O2", "Os") for operation in right
    }
    with_notes = workbook(Pi=SHEET, Notes={"A1": "hello"})
    assert means(with_notes) == means(with_notes, sheet="pi") == right


def test_workbook_limits(read, monkeypatch):
    with pytest.raises(TimingFileError, match="limit of 30,000,000 cells"):
        read(workbook(Pi=SHEET | {"XFD1048576": 1}))
    with pytest.raises(TimingFileError, match="damaged"):
        read(workbook(Pi=SHEET)[:-30])
    monkeypatch.setattr("groupsig.timings.sources.MAX_FILE_BYTES", 2**20)
    with pytest.raises(TimingFileError, match="once unzipped: over the limit of 1 MB"):
        read(workbook(Pi={"A1": "x" * 2**20}))


def archive(name, xml):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as made:
        made.writestr("[Content_Types].xml", "<Types/>")
        made.writestr(name, xml)
    return file.getvalue()


def repeated(rows, columns, attributes):
    row = f'<table:table-row table:number-rows-repeated="{rows}">'
    return f'{row}<table:table-cell table:number-columns-repeated="{columns}" {attributes}/>'


@pytest.mark.parametrize(
    "xml",
    [
        '<row><c t="n" r="XFD1000000"/></row>',
        "<x:row><x:c r = 'xfd1000000'/></x:row>",
        '<row r="1000000">' + "<c/>" * 31,
        repeated(10**6, 31, 'office:value="1"'),
        repeated(10**6, 1, "") + repeated(1, 31, 'office:value="1"'),
    ],
    ids=range(5),
)
def test_a_far_cell_is_refused_however_it_is_written(read, xml):
    with pytest.raises(TimingFileError, match="limit of 30,000,000 cells"):
        read(archive("sheet.xml", xml))


@pytest.mark.parametrize("name", ["sheet.xls", "sheet.ods"])
def test_older_and_open_workbooks(name, means):
    assert means((FILES / name).read_bytes()) == {"sign": (2, 1.094), "vérif": (2, 3)}
    rows = timings.read(FILES / name, cells="B3:C5")
    assert (list(rows["line"]), list(rows["operation"])) == ([4, 5], ["sign", "sign"])


def test_the_cells_of_an_xls_are_counted_before_and_after_loading(read, monkeypatch):
    honest = (FILES / "far-cells.xls").read_bytes()
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "python_calamine", None)
        with pytest.raises(TimingFileError, match="limit of 30,000,000 cells"):
            read(honest)
    monkeypatch.setattr("groupsig.timings.workbook.declared_extent", lambda data: 0)
    monkeypatch.setattr("groupsig.timings.workbook.MAX_CELLS", 20)
    with pytest.raises(TimingFileError, match="limit of 20 cells"):
        read((FILES / "sheet.xls").read_bytes())


def test_a_far_cell_of_an_xlsb_is_refused(read):
    def sheet(row, column):
        name = b"\x93\x01\xc8\x01" + bytes(200)  # a record whose type and length take two bytes
        cell = struct.pack("<BBIId", 5, 16, column, 0, 1.5)
        return b"\x81\x01\x00" + name + struct.pack("<BBI13x", 0, 17, row) + cell

    assert extent(sheet(9, 2)) == 30
    with pytest.raises(TimingFileError, match="limit of 30,000,000 cells"):
        read(archive("xl/worksheets/sheet1.bin", sheet(2**20 - 1, 2**14 - 1)))


def test_the_empty_cells_that_pad_an_open_document_sheet_do_not_count():
    xml = repeated(3, 2, 'office:value="1"') + repeated(1048573, 16384, "")
    assert extent(xml.encode()) == 6


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_without_the_count_of_cells_a_small_workbook_would_end_the_process(tmp_path):
    (tmp_path / "far.xlsx").write_bytes(workbook(Pi=SHEET | {"AX999999": 1}))  # under its own limit
    program = (
        "import resource, python_calamine as c;"
        "resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30));"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "assert resource.getrlimit(resource.RLIMIT_AS)[0] == 2**30, 'no cap';"
        "c.load_workbook('far.xlsx').get_sheet_by_index(0)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    if b"AssertionError: no cap" in done.stderr:
        pytest.skip("a cap on memory is ignored here, as it is under QEMU")
    assert done.returncode < 0
