"""Stage 1 for Excel and OpenDocument, through python-calamine. A sheet becomes lines of cells.

The library holds a sheet as a full rectangle, so that one far cell in a small file would fill the
memory. The cells are therefore counted before they are loaded.
"""

import io
import re
import struct
import zipfile
import zlib

from groupsig.core.errors import TimingFileError
from groupsig.timings.document import Document
from groupsig.timings.sources import check_size
from groupsig.timings.text import row_text

MAX_CELLS = 30_000_000

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BEGIN_SHEET, _ROW, _CELLS = b"\x81\x01", 0, range(2, 12)  # records of .xlsb
_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.S)  # a record of .xls
_EXCEL_TAG = re.compile(rb"<(?:\w+:)?(row|c)\b([^<>]*)")
_OPEN_DOCUMENT_TAG = re.compile(
    rb"<table:(?:covered-)?(table|table-row|table-cell)(?![\w-])([^<>]*)"
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def sheets(doc: Document, data: bytes) -> dict[str, list[str]]:
    """The lines of each sheet that has cells, or of the one that the user chose."""
    if data.startswith(_ZIP):
        _check_archive(doc, data)
    else:
        _check_cells(doc, declared_extent(data))
    found = _load(doc, data)
    if not found:
        raise doc.error("the workbook is empty")
    if (wanted := doc.options.sheet) is None:
        return found
    if not (chosen := {k: v for k, v in found.items() if k.casefold() == wanted.casefold()}):
        raise doc.error(f"no sheet {wanted!r} has cells. Use: {', '.join(found)}")
    return chosen


def _check_archive(doc: Document, data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(f"{doc.name}, once unzipped", sum(i.file_size for i in archive.infolist()))
            if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                raise doc.error(
                    "this is an archive, not a workbook. Unzip it, and give the folder."
                )
            # Reading also proves the stated sizes.
            _check_cells(doc, sum(extent(archive.read(member)) for member in archive.infolist()))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise doc.error(f"the workbook is damaged: {error}. Save it again.") from None


def _check_cells(doc: Document, count: int) -> None:
    if count > MAX_CELLS:
        raise doc.error(f"the sheets span over the limit of {MAX_CELLS:,} cells. Save one as CSV.")


def _load(doc: Document, data: bytes) -> dict[str, list[str]]:
    from python_calamine import CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found, cells = {}, 0
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name)
            if sheet.end:  # an .xls may have declared less than it holds
                cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
                _check_cells(doc, cells)
                found[name] = sheet
        values = {name: sheet.to_python(skip_empty_area=False) for name, sheet in found.items()}
    except (KeyboardInterrupt, MemoryError, TimingFileError):
        raise
    except BaseException as error:  # a panic in the Rust code is no Exception
        raise doc.error(f"the workbook cannot be read: {error}. Save it as CSV.") from None
    return {
        name: [row_text(row) if row.count("") < len(row) else "" for row in rows]
        for name, rows in values.items()
    }


def extent(member: bytes) -> int:
    """Rows times columns, for one file of an .xlsx, .xlsb or .ods archive. 0 if it is no sheet."""
    if member.startswith(_BEGIN_SHEET):
        return _binary_extent(member)
    return max(_excel_extent(member), _open_document_extent(member))


def column_number(letters: str) -> int:
    """A is 1, and AA is 27."""
    return sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(letters)))


def declared_extent(xls: bytes) -> int:
    """Rows times columns, over the sheets of an .xls file, by their own word."""
    sizes = (struct.unpack("<4xI2xH", found) for found in _DIMENSIONS.findall(xls))
    return sum(rows * columns for rows, columns in sizes if rows <= 2**16 and columns <= 2**8)


def _binary_extent(data: bytes) -> int:
    """A record is a type, a length and a body. A row's or a cell's body begins with its number."""
    rows = columns = row = position = 0
    while position < len(data):
        kind, position = _varint(data, position, 2)
        length, position = _varint(data, position, 4)
        number = int.from_bytes(data[position : position + 4], "little") + 1
        if kind == _ROW:
            row = number
        elif kind in _CELLS:
            rows, columns = max(rows, row), max(columns, number)
        position += length
    return rows * columns


def _varint(data: bytes, position: int, longest: int) -> tuple[int, int]:
    value = size = 0
    for size, byte in enumerate(data[position : position + longest], 1):
        value |= (byte & 0x7F) << 7 * (size - 1)
        if byte < 0x80:
            break
    return value, position + size


def _excel_extent(xml: bytes) -> int:
    """A row or cell that does not say where it is follows the one before."""
    rows = columns = row = column = 0
    for tag, attributes in map(re.Match.groups, _EXCEL_TAG.finditer(xml)):
        place = re.search(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})0*(\d{1,18})""", attributes)
        letters, number = (place[1].decode().upper(), int(place[2])) if place else ("", 0)
        if tag == b"row":
            row, column = number or row + 1, 0
        else:
            column = column_number(letters) or column + 1
            rows, columns = max(rows, number or row), max(columns, column)
    return rows * columns


def _open_document_extent(xml: bytes) -> int:
    """Rows and cells may be repeated. Empty ones pad every sheet, and count only before a value."""
    total = rows = columns = row = column = 0
    for tag, attributes in map(re.Match.groups, _OPEN_DOCUMENT_TAG.finditer(xml)):
        repeated = re.search(rb"""-repeated\s*=\s*["']\+?0*(\d{1,18})""", attributes)
        times = int(repeated[1]) if repeated else 1
        if tag == b"table":
            total, rows, columns, row = total + rows * columns, 0, 0, 0
        elif tag == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in attributes or b"formula" in attributes:
                rows, columns = row, max(columns, column)
    return total + rows * columns
