"""The parts of a page, in the order of reading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from neurosym.grammar.files import wording
from neurosym.grammar.files.markers import find_marker
from neurosym.grammar.files.pdf.glyphs import Piece
from neurosym.grammar.files.pdf.rows import in_rows, is_marker

# In ems. Anything narrower is a list's markers or a table's column.
_NARROWEST = 8
_MOST_PARTS = 12


def regions(pieces: Sequence[Piece], depth: int = 0) -> list[list[Piece]]:
    """Cut along the longest gutter: what is above it, left of it, right of it and below it."""
    rows = in_rows(pieces)
    cuts = _cuts(rows) if depth < _MOST_PARTS else ()
    if not (best := max(cuts, key=lambda cut: (cut[1] - cut[0], -cut[2]), default=None)):
        return [list(pieces)] if pieces else []
    start, end, gutter = best
    above, below = ([piece for row in part for piece in row] for part in (rows[:start], rows[end:]))
    parts = above, *_sides(rows[start:end], gutter), below
    return [region for part in parts for region in regions(part, depth + 1)]


def _cuts(rows: list[list[Piece]]) -> Iterator[tuple[int, int, float]]:
    margin = min((row[0].left for row in rows), default=0)
    starts = Counter(int(p.left) for row in rows for p in row if p.left - margin > _NARROWEST * p.size)
    for edge, _ in starts.most_common(20):
        gutter = edge - 0.5
        clear = [not any(piece.left < gutter < piece.right for piece in row) for row in rows]
        for is_clear, run in groupby(range(len(rows)), clear.__getitem__):
            indices = list(run)
            start, end = indices[0], indices[-1] + 1
            left, right = _sides(rows[start:end], gutter)
            if not is_clear or len(left) < 2 or len(right) < 2:
                continue
            # Short lines below the columns, such as the next heading, are drawn after both.
            last = max(piece.order for piece in right)
            is_sidebar = end == len(rows) and _width(right) < 0.7 * _width(left)
            if min(piece.order for piece in left) < last and not is_sidebar:
                while all(piece.right <= gutter and piece.order > last for piece in rows[end - 1]):
                    end -= 1
            if _are_columns(*_sides(rows[start:end], gutter)):
                yield start, end, gutter


def _sides(rows: Sequence[Sequence[Piece]], gutter: float) -> tuple[list[Piece], list[Piece]]:
    pieces = [piece for row in rows for piece in row]
    return [p for p in pieces if p.left < gutter], [p for p in pieces if p.left >= gutter]


def _width(pieces: Sequence[Piece]) -> float:
    return max(piece.right for piece in pieces) - min(piece.left for piece in pieces)


def _are_columns(left: list[Piece], right: list[Piece]) -> bool:
    """Columns are drawn one after the other, and a table row by row. Failing that, prose tells them apart."""
    sides = [in_rows(piece for piece in side if not is_marker(piece.text)) for side in (left, right)]
    if any(len(rows) < 2 for rows in sides):
        return False
    for side in (left, right):
        if _width(side) < _NARROWEST * median(p.size for p in side):
            return False
    # A bullet belongs with the text after it.
    if sum(is_marker(row[-1].text) for row in in_rows(left)) > 1:
        return False
    drawn = sorted([(piece.order, 0) for piece in left] + [(piece.order, 1) for piece in right])
    switches = sum(a[1] != b[1] for a, b in pairwise(drawn))
    texts = [[" ".join(piece.text for piece in row) for row in rows] for rows in sides]
    words = min(median(len(text.split()) for text in side) for side in texts)
    if switches == 1 or (switches <= 4 and min(map(len, sides)) > 4 * switches):
        level = [round(row[0].baseline) for row in sides[0]] == [round(row[0].baseline) for row in sides[1]]
        return words > 3 or not level or any(find_marker(piece.text) for piece in right)
    return words >= 4 and all(_runs_on(side) for side in texts) and switches > 1.5 * min(map(len, sides))


def _runs_on(lines: Sequence[str]) -> bool:
    going = sum(
        wording.leads_in(above) or bool(find_marker(line)) or line[0].islower()
        for above, line in pairwise(lines)
    )
    return len(lines) > 2 and going >= 0.4 * len(lines)
