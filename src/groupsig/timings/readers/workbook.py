"""Excel and OpenDocument workbooks, through python-calamine (the extra `excel`)."""

import io
import zipfile
import zlib

import pandas as pd

from groupsig.core.errors import TimingFileError
from groupsig.timings.document import Document
from groupsig.timings.sources import check_size
from groupsig.timings.tables.assembly import read_grid
from groupsig.timings.tables.extents import declared_extent, extent
from groupsig.timings.tables.grid import Grid, cell_text

NAME = "workbook"
ORDER = -9  # before anything takes it for text

MAX_CELLS = 30_000_000

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def recognises(doc: Document) -> bool:
    return doc.data.startswith((_ZIP, _OLE))


def read(doc: Document) -> pd.DataFrame:
    if doc.data.startswith(_ZIP):
        _check_archive(doc)
    else:
        _check_cells(doc, declared_extent(doc.data))
    sheets = _sheets(doc)
    if doc.options.sheet is not None:
        wanted = doc.options.sheet.casefold()
        if not (chosen := {k: v for k, v in sheets.items() if k.casefold() == wanted}):
            raise doc.error(f"no sheet {doc.options.sheet!r} has cells. Use: {', '.join(sheets)}")
        sheets = chosen
    if not sheets:
        raise doc.error("the workbook is empty")
    frames = []
    for name, cells in sheets.items():
        doc.note(f"sheet {name!r} (--sheet, --cells)")
        try:
            rows = read_grid(doc, Grid.of(doc, enumerate(cells, 1)))
        except TimingFileError as error:
            advice = "Choose a sheet with --sheet, or one table with --cells."
            raise TimingFileError(f"{error} (Sheet {name!r}. {advice})") from None
        if len(sheets) > 1:  # sheets are never pooled
            params = [f"{text}, {name}" if text else name for text in rows["params"]]
            rows["params"] = pd.Series(params, dtype=object)
        frames.append(rows)
    return pd.concat(frames, ignore_index=True)


def _check_archive(doc: Document) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(doc.data)) as archive:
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


def _sheets(doc: Document) -> dict[str, list[list[str]]]:
    try:
        from python_calamine import CalamineWorkbook
    except ImportError:
        raise doc.error(
            "reading a workbook needs `pip install python-calamine`. Or save the sheet as CSV."
        ) from None
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(doc.data))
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
        name: [list(map(cell_text, row)) if row.count("") < len(row) else [] for row in rows]
        for name, rows in values.items()
    }
