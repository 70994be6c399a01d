"""A file of cases as rows under headings, whether it is CSV, XLSX or JSON Lines."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from neurosym.audit.columns import NESTED, Columns, fold
from neurosym.audit.delimited import DELIMITERS, read_delimited
from neurosym.audit.workbook import read_sheet, sheet_names
from neurosym.cases import _object, _rows
from neurosym.core.errors import InputError
from neurosym.grammar.files import read_lines

# The headings must be among this many rows that are not empty.
MAX_TITLE_ROWS = 50
_TOTALS = ("total", "totals", "subtotal", "grand_total")

Grid = Callable[[], Iterator[Sequence[Any] | InputError]]


@dataclass(frozen=True)
class Row:
    # As a spreadsheet numbers it, or the line of a JSON Lines file.
    number: int
    headings: tuple[str, ...] = ()
    cells: Sequence[Any] = ()
    fault: str | None = None
    # A line of sums under the cases, which is no case itself.
    is_total: bool = False


@dataclass(frozen=True)
class Sheet:
    """`rows` starts a fresh pass each time that it is called."""

    rows: Callable[[], Iterator[Row]]
    columns: Columns
    # The decimal mark that the format implies, if it implies one.
    decimal: str | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Header:
    number: int
    headings: tuple[str, ...]
    # How much it looks like one: whether it has the decision, how many columns we know, how many there are.
    likeness: tuple[bool, int, int]


def open_sheet(path: Path, columns: Columns, sheet: str | None = None) -> Sheet:
    """The content decides the format, since exports are often misnamed."""
    if not path.is_file():
        problem = "is not a file that can be read twice" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}. Name a CSV, XLSX or JSON Lines file.")
    with path.open("rb") as file:
        signature = file.read(4)
    if signature == b"PK\x03\x04":
        return _workbook(path, columns, sheet)
    if signature in (b"\xd0\xcf\x11\xe0", b"%PDF"):
        raise InputError(f"{path} is an XLS, PDF or password-protected file. Save it as plain XLSX or CSV.")
    if sheet is not None:
        raise InputError(f"--sheet is for XLSX workbooks, and {path} is not one.")
    first = next((line.strip() for line in read_lines(path) if line.strip()), None)
    if first is None:
        raise InputError(f"{path} is empty.")
    if first.startswith(("{", "[{")) or first == "[" or path.suffix.lower() in (".jsonl", ".ndjson"):
        return Sheet(partial(_json_rows, path), columns.for_json(), "point")
    grids: dict[str, Grid] = {each: partial(read_delimited, path, each) for each in DELIMITERS}
    headers = {delimiter: _find_header(grid, columns) for delimiter, grid in grids.items()}
    delimiter = max(headers, key=lambda each: headers[each].likeness)
    _check_header(headers[delimiter], path)
    rows = partial(_grid_rows, grids[delimiter], headers[delimiter], columns)
    return Sheet(rows, columns, "point" if delimiter == "," else None)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _workbook(path: Path, columns: Columns, wanted: str | None) -> Sheet:
    every = sheet_names(path)
    names = [name for name in every if wanted is None or name.casefold() == wanted.casefold()]
    if not names:
        raise InputError(f"{path} has no sheet named {wanted!r}. Its sheets are: {', '.join(every)}.")
    headers = {name: _find_header(partial(read_sheet, path, name), columns) for name in names}
    name = max(headers, key=lambda each: headers[each].likeness[:2])
    _check_header(headers[name], path)
    warnings = tuple(
        f"The sheet {other!r} has decisions too, and only {name!r} is audited. Choose one with --sheet."
        for other in names
        if other != name and headers[other].likeness[0]
    )
    rows = partial(_grid_rows, partial(read_sheet, path, name), headers[name], columns)
    return Sheet(rows, columns, None, warnings)


def _filled(grid: Grid) -> Iterator[tuple[int, Sequence[Any] | InputError]]:
    for number, cells in enumerate(grid(), 1):
        if isinstance(cells, InputError) or not all(map(is_blank, cells)):
            yield number, cells


def _as_headings(cells: Iterable[Any]) -> tuple[str, ...]:
    return tuple("" if cell is None else " ".join(str(cell).split()) for cell in cells)


def _find_header(grid: Grid, columns: Columns) -> _Header:
    best = _Header(0, (), (False, 0, 0))
    for number, cells in islice(_filled(grid), MAX_TITLE_ROWS):
        if not isinstance(cells, InputError):
            headings = _as_headings(cells)
            roles = set(map(columns.role, headings)) - {None}
            likeness = ("decision" in roles, len(roles), sum(map(bool, headings)))
            best = max(best, _Header(number, headings, likeness), key=lambda header: header.likeness)
    return best


def _check_header(header: _Header, path: Path) -> None:
    if not header.likeness[0]:
        seen = ", ".join(heading[:40] for heading in header.headings[:30] if heading)
        raise InputError(
            f"{path} has no column named 'decision' in its first {MAX_TITLE_ROWS} rows. "
            + (f"Row {header.number} has: {seen}. " if seen else "")
            + 'Name the one that holds the decisions, as in --column "Outcome=decision".'
        )


def _grid_rows(grid: Grid, header: _Header, columns: Columns) -> Iterator[Row]:
    from openpyxl.utils import get_column_letter

    headings = tuple(text or f"(column {get_column_letter(i)})" for i, text in enumerate(header.headings, 1))
    width, decision = len(headings), columns.roles(headings)["decision"]
    for number, cells in _filled(grid):
        if number <= header.number:
            continue
        if isinstance(cells, InputError):
            yield Row(number, fault=str(cells))
        # Joined exports and printed pages repeat their headings.
        elif _as_headings(cells) != header.headings:
            fault = None
            if stray := [cell for cell in cells[width:] if not is_blank(cell)]:
                fault = f"The row has a cell beyond the last heading, so its cells may be shifted: {stray[0]}"
            label = next(str(cell) for cell in cells if not is_blank(cell))
            cells = [*cells[:width], *[None] * (width - len(cells))]
            yield Row(number, headings, cells, fault, is_blank(cells[decision]) and fold(label) in _TOTALS)


def _json_rows(path: Path) -> Iterator[Row]:
    for number, line in _rows(path):
        try:
            row = _object(line)
        except InputError as error:
            yield Row(number, fault=str(error))
            continue
        for key in [key for key in row if key.lower() == "facts" and isinstance(row[key], dict)]:
            row |= {NESTED + name: value for name, value in row.pop(key).items()}
        yield Row(number, tuple(row), list(row.values()))
