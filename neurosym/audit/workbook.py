"""The cells of an XLSX workbook, as text, numbers and truth values."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from neurosym.core.errors import InputError

# Sheets are streamed, but the text that they share is held in memory.
MAX_SHARED_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
# In a number format, a quoted or escaped % is only a label.
_LITERAL = re.compile(r'"[^"]*"|\\.')


class Formula(str):
    """A formula that was saved without its value."""


def sheet_names(path: Path) -> list[str]:
    """Visible sheets come first."""
    with _opened(path) as book:
        return [sheet.title for sheet in sorted(book.worksheets, key=lambda s: s.sheet_state != "visible")]


def read_sheet(path: Path, name: str) -> Iterator[list[Any]]:
    """One list for each row, empty ones included."""
    with closing(_cells(path, name, values=False)) as formulas:
        behind = enumerate(formulas)
        for index, row in enumerate(_cells(path, name, values=True)):
            values = list(map(_value, row))
            # A formula with no value looks like a styled blank. Only a second reading tells them apart.
            blanks = [
                i for i, c in enumerate(row) if c.value is None and c.data_type == "n" and hasattr(c, "row")
            ]
            if blanks:
                written = next(cells for other, cells in behind if other == index)
                for i in blanks:
                    if written[i].data_type == "f":
                        values[i] = Formula(getattr(written[i].value, "text", written[i].value))
            yield values


def _cells(path: Path, name: str, values: bool) -> Any:
    with _opened(path, values) as book:
        sheet = book[name]
        # Some programs record a size that is too small, which would cut rows off.
        sheet.reset_dimensions()
        yield from sheet.iter_rows()


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    if isinstance(value, timedelta):
        return f"{value / timedelta(minutes=1):.0f} minutes"
    if type(value) in (int, float):
        if "%" in _LITERAL.sub("", cell.number_format or ""):
            return f"{(Decimal(str(value)) * 100).normalize():.9f}".rstrip("0").rstrip(".") + "%"
        # A spreadsheet shows and compares 15 digits, so 0.1 + 0.2 is not over 0.3.
        return int(value) if value % 1 == 0 else float(f"{value:.15g}")
    return value if isinstance(value, str | bool | None) else str(value)


@contextmanager
def _opened(path: Path, values: bool = True) -> Iterator[Any]:
    import openpyxl

    # It warns of each feature that it would lose on saving, and nothing is saved.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        with path.open("rb") as file:
            _check_archive(zipfile.ZipFile(file), path)
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=values)) as book:
                yield book
    except InputError:
        raise
    except Exception as error:  # A damaged workbook can fail in zipfile, zlib, the XML parser or openpyxl.
        raise InputError(f"{path} is a damaged workbook ({error}). Save it again as XLSX or CSV.") from error


def _check_archive(archive: zipfile.ZipFile, path: Path) -> None:
    sizes = {item.filename: item.file_size for item in archive.infolist()}
    if not any(name.startswith("xl/workbook") and name.endswith(".xml") for name in sizes):
        raise InputError(f"{path} is not an XLSX workbook. Save it as XLSX or CSV.")
    shared = sum(size for name, size in sizes.items() if "/worksheets/" not in name and name.endswith(".xml"))
    if shared > MAX_SHARED_BYTES or sum(sizes.values()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path} unpacks to over {MAX_UNPACKED_BYTES // 10**9} GB, or to over "
            f"{MAX_SHARED_BYTES // 10**6} MB of text and styles. Save it as CSV, which has no limit."
        )
