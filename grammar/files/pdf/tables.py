"""Tables: ruled ones by their lines, and others by the gaps that their rows share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from pdfplumber.page import Page

from neurosym.grammar.files.pdf.glyphs import Piece, gather
from neurosym.grammar.files.pdf.rows import with_marker

# Finding cells takes quadratic time, and a page with more lines than this is a drawing.
_MAX_RULES = 3_000
Box = tuple[float, float, float, float]


def ruled_rows(page: Page, glyphs: Sequence[Piece]) -> tuple[list[Piece], list[Piece]]:
    """The rows of the page's ruled tables, and the glyphs outside them."""
    rows: list[Piece] = []
    rest = list(glyphs)
    for grid in _grids(page):
        boxes = {box for row in grid for box in row}
        held: dict[Box, list[Piece]] = {box: [] for box in boxes}
        bands = [(min(box[1] for box in row), max(box[3] for box in row), row) for row in grid]
        outside: list[Piece] = []
        for glyph in rest:
            x, y = (glyph.left + glyph.right) / 2, glyph.baseline - glyph.size / 4
            found = (b for top, end, row in bands if top <= y < end for b in row if _holds(b, x, y))
            box = next(found, None)
            (held[box] if box else outside).append(glyph)
        cells = {box: tuple(gather(inside)) for box, inside in held.items()}
        # A frame round a notice, or round the page, is no table.
        if not any(sum(bool(cells[box]) for box in set(row)) > 1 for row in grid):
            continue
        rest = outside
        for row in grid:
            top = max(box[1] for box in row)
            own = [piece for box in row if box[1] == top for piece in cells[box]]
            if own:
                inside = tuple(cells[box] for box in (row if len(set(row)) > 1 else row[:1]))
                first = min(own, key=lambda piece: piece.baseline)
                text = " ".join(piece.text for piece in own)
                rows.append(replace(first, text=text, left=row[0][0], right=row[-1][2], cells=inside))
    return rows, rest


def _holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x < box[2] and box[1] <= y < box[3]


def _grids(page: Page) -> Iterator[list[list[Box]]]:
    """Each table's rows. A merged cell stands in every row and column that it spans."""
    shapes = [
        *page.lines,
        *(rect for rect in page.rects if rect["stroke"] or min(rect["width"], rect["height"]) < 3),
    ]
    level = [shape for shape in shapes if shape["width"] >= 3]
    upright = [shape for shape in shapes if shape["height"] >= 3]
    if len(level) < 2 or len(upright) < 2 or len(shapes) > _MAX_RULES:
        return
    settings = {
        "vertical_strategy": "explicit",
        "horizontal_strategy": "explicit",
        "explicit_vertical_lines": upright,
        "explicit_horizontal_lines": level,
    }
    for table in sorted(page.find_tables(settings), key=lambda t: t.bbox[3] - t.bbox[1]):
        lefts, tops = (sorted({box[side] for box in table.cells}) for side in (0, 1))
        bands = [[box for box in table.cells if box[1] <= top + 0.5 < box[3]] for top in tops]
        grid = [[box for left in lefts for box in band if box[0] <= left + 0.5 < box[2]] for band in bands]
        yield [row for row in grid if row]


def unruled_rows(rows: Sequence[list[Piece]]) -> Iterator[list[Piece]]:
    """The same tidy rows, with those of each table made into single pieces with cells."""
    listed = [with_marker(row) for row in rows]
    at = 0
    while at < len(rows):
        # Under a table's head, a number is a cell.
        reading = rows if listed[at] is rows[at] else listed
        end = _extent(reading, at)
        is_split = len(reading[at]) > 1 and not any(piece.cells for piece in reading[at])
        gaps = _gaps(reading[at:end]) if is_split else []
        table = _table(reading[at:end], gaps) if gaps else []
        # One row is a table if its cells wrap, or if the rest of the table may be on another page.
        alone = end > at + 1 or at in (0, len(rows) - 1)
        if len(table) > 1 or (table and alone and min(b - a for a, b in gaps) > 2 * table[0].size):
            yield from ([row] for row in table)
            at = end
        else:
            yield listed[at]
            at += 1


def _gaps(rows: Sequence[list[Piece]]) -> list[tuple[float, float]]:
    """The upright strips that no text crosses."""
    pieces = sorted((piece for row in rows for piece in row), key=lambda piece: piece.left)
    reached = accumulate((piece.right for piece in pieces), max)
    return [(x, p.left) for x, p in zip(reached, pieces[1:], strict=False) if p.left - x > 0.6 * p.size]


def _extent(rows: Sequence[list[Piece]], start: int) -> int:
    """Where the table that starts here ends."""
    gaps = [(a.right, b.left) for a, b in pairwise(rows[start])]
    end = start + 1
    while gaps and end < len(rows):
        row, above = rows[end], rows[end - 1]
        size = row[0].size
        narrowed = [_widest_part(gap, row) for gap in gaps]
        pitch = row[0].baseline - above[0].baseline
        if row[0].cells or pitch > 4 * size or any(b - a < 0.6 * size for a, b in narrowed):
            break
        # A line in the first column alone is the text after the table, unless its cell wraps.
        wraps = row[0].order < max(piece.order for each in rows[max(start, end - 8) : end] for piece in each)
        wraps = wraps or (pitch < 1.5 * size and row[0].text[0].islower())
        if row[-1].right <= narrowed[0][1] and not wraps:
            break
        gaps, end = narrowed, end + 1
    return end


def _widest_part(gap: tuple[float, float], row: Sequence[Piece]) -> tuple[float, float]:
    edges = [
        gap[0],
        *(x for p in row if p.right > gap[0] and p.left < gap[1] for x in (p.left, p.right)),
        gap[1],
    ]
    return max(zip(edges[::2], edges[1::2], strict=True), key=lambda part: part[1] - part[0])


def _table(rows: Sequence[list[Piece]], gaps: Sequence[tuple[float, float]]) -> list[Piece]:
    records: list[list[Piece]] = []
    for above, row in zip([rows[0], *rows], rows, strict=False):
        tight = row[0].baseline - above[0].baseline < 1.5 * row[0].size
        drawn_earlier = records and row[0].order < max(piece.order for piece in records[-1])
        if records and tight and (drawn_earlier or len(row) == 1 or row[0].left > gaps[0][0]):
            records[-1] += row
        else:
            records.append(list(row))
    table = []
    for record in records:
        cells: list[list[Piece]] = [[] for _ in range(len(gaps) + 1)]
        for piece in record:
            cells[sum(piece.left > start for start, _ in gaps)].append(piece)
        text = " ".join(piece.text for piece in record)
        right = max(piece.right for piece in record)
        table.append(replace(record[0], text=text, right=right, cells=tuple(map(tuple, cells))))
    return table
