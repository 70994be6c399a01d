"""The lines of a CSV file, such that one stray quote cannot swallow the rows after it."""

import csv
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from neurosym.core.errors import InputError
from neurosym.grammar.files import read_lines

DELIMITERS = ",;\t|"


def read_delimited(path: Path, delimiter: str) -> Iterator[list[str] | InputError]:
    """One value for each row that a spreadsheet would show: its cells, or why it cannot be split."""
    lines = read_lines(path)
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line + "\n"

    spaced = delimiter != "\t"
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=spaced, strict=True):
                taken.clear()
                yield cells
            return
        except csv.Error:
            first, *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            if len(first) > csv.field_size_limit():
                yield InputError(f"The row has a cell of over {csv.field_size_limit():,} characters.")
            elif rest or first.count('"') % 2:
                yield InputError(f"The row opens a quotation mark that it does not close: {first[:60]}")
            else:
                # Text after a closing quote, as in `"a" ,b`, stays within its cell.
                yield next(csv.reader([first], delimiter=delimiter, skipinitialspace=spaced))
