"""The papers' printed numbers, from `data/published/`. A printed value is never changed."""

import pandas as pd

from groupsig.core.errors import ParameterError
from groupsig.core.files import data_folder


def read(paper: str, name: str) -> pd.DataFrame:
    """One file of a paper's folder, every cell as the text that was printed."""
    path = data_folder() / "published" / paper / f"{name}.csv"
    return pd.read_csv(path, dtype=str, keep_default_na=False, comment="#", encoding="utf-8")


def prose(paper: str) -> pd.DataFrame:
    """The values that a paper gives in its text, by name."""
    return read(paper, "prose").astype({"value": float}).set_index("name")


def value(paper: str, name: str) -> float:
    return float(prose(paper)["value"][name])


def bounds(paper: str, figure: object) -> dict[str, float]:
    """What the text says of one figure: each bound, by its statement."""
    own = prose(paper)
    own = own[own["figure"] == str(figure)]
    return dict(zip(own["statement"], own["value"], strict=True))


def template(paper: str) -> bytes | None:
    """The empty CSV for the values of a paper's figures, if it has figures of data."""
    path = data_folder() / "published" / paper / "template.csv"
    return path.read_bytes() if path.exists() else None


def table(paper: str, number: str) -> tuple[pd.DataFrame, list[str]]:
    """A table with each correction in a column beside the printed value, and the numbered notes."""
    frame = read(paper, f"table-{number}")
    corrections = read(paper, "corrections")
    corrections = corrections[corrections["table"] == number]
    notes = list(dict.fromkeys(corrections["note"]))
    marks: list[list[str]] = [[] for _ in frame.index]
    for entry in corrections.to_dict("records"):
        row, column = int(entry["row"]) - 1, entry["column"]
        if frame.at[row, column] != entry["printed"]:
            raise ParameterError(
                f"{paper}/corrections.csv quotes {entry['printed']!r} from table {number}, "
                f"row {entry['row']}, which says {frame.at[row, column]!r}"
            )
        if entry["corrected"]:
            beside = f"{column}, corrected"
            if beside not in frame:
                frame.insert(list(frame.columns).index(column) + 1, beside, "")
            frame.at[row, beside] = entry["corrected"]
        marks[row].append(str(notes.index(entry["note"]) + 1))
    frame["origin"] = "published"
    if notes:
        frame["note"] = [", ".join(f"({mark})" for mark in own) for own in marks]
    return frame, [f"({i}) {note}" for i, note in enumerate(notes, 1)]
