"""The lines that every reader hands to the layout, and the reader of plain text."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

_RULE = re.compile(r"([-=_*~─━═])(?: ?\1){2,}+|[-=+|: ]{5,}+")
_COLUMNS = re.compile(r" ?\t\s*| {3,}")


@dataclass(frozen=True)
class Line:
    """A line as a reader sees it, with its list marker. In HTML it may span several source lines."""

    text: str
    number: int
    indent: int = 0
    # Whether a blank line or the edge of an element comes before it.
    gap: bool = False
    breaks: tuple[int, ...] = ()
    bold: bool = False
    underline: str = ""
    # What markup says outright: a heading's level, a row's cells, the number of lists around the line,
    # and the label of the item that it opens.
    level: int = 0
    cells: tuple[str, ...] = ()
    depth: int = 0
    item: str | None = None


def plain_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    gap = True
    for number, raw in enumerate(text.split("\n"), 1):
        if raw.strip():
            lines.append(Line(raw.strip(), number, indentation(raw), gap))
        gap = not raw.strip()
    return lines


def indentation(raw: str) -> int:
    return len(raw[: len(raw) - len(raw.lstrip())].expandtabs(4))


def without_rules(lines: list[Line]) -> list[Line]:
    """Drop drawn lines, noting those that underline the line above."""
    kept: list[Line] = []
    gap = False
    for line in lines:
        if line.cells or not _RULE.fullmatch(line.text):
            kept.append(replace(line, gap=True) if gap else line)
            gap = False
            continue
        if kept and not line.gap and not gap and len(set(line.text)) == 1:
            kept[-1] = replace(kept[-1], underline=line.text[0])
        gap = True
    return kept


def typed_rows(texts: list[str]) -> list[tuple[str, ...]]:
    """Each line's cells, where neighbouring lines are split alike by bars, tabs or runs of spaces."""
    rows: list[tuple[str, ...]] = []
    for count, group in groupby(map(_cells, texts), len):
        run = list(group)
        rows += run if count > 1 and len(run) > 1 else [()] * len(run)
    return rows


def _cells(text: str) -> tuple[str, ...]:
    if "|" in text:
        return tuple(" ".join(cell.split()) for cell in text.strip("|").split("|"))
    cells = tuple(" ".join(cell.split()) for cell in _COLUMNS.split(text))
    # Typists put wide spaces between sentences too.
    return () if len(cells[0]) > 30 and cells[0].endswith(".") else cells
