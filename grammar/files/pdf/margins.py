"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from neurosym.grammar.files import wording
from neurosym.grammar.files.markers import find_marker
from neurosym.grammar.files.pdf.glyphs import Piece
from neurosym.grammar.files.pdf.rows import in_rows

_NUMBER = r"(?:\d{1,4}|[ivx]{1,5})"
_PAGE_NUMBER = re.compile(rf"[-–—\[( ]*{_NUMBER}(?: ?(?:of|/) ?\d+)?[-–—\] ]*", re.IGNORECASE)
_PAGE_LABEL = re.compile(r"(?:^|[|–—•·.,-] ?)page \d+\b(?! \w{3})|\bpage \d+ of \d+$|^\d+ ?\| ?p ?a ?g", re.I)
# Shares of a page's height: where running text may stand, and where little else does.
_MARGIN, _EDGE = 0.16, 0.075


@dataclass(frozen=True)
class _Row:
    page: int
    pieces: list[Piece]
    top: bool
    # From the nearer edge of the page, in points and as a share of its height.
    distance: float
    share: float
    # Whether blank space parts it, with the rows outside it, from the rest of the page.
    apart: bool
    # Whether it stands far from the text, or outside a title in larger type.
    stray: bool

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def size(self) -> float:
        return max(piece.size for piece in self.pieces)


def without_margins(pages: Sequence[list[Piece]], heights: Sequence[float], body: float) -> list[list[Piece]]:
    edges = [
        _outer_rows(number, pieces, height, top)
        for number, (pieces, height) in enumerate(zip(pages, heights, strict=True))
        for top in (True, False)
    ]
    alike = defaultdict(list)
    for row in (row for edge in edges for row in edge):
        alike[row.top, _pattern(row.text)].append(row)
    running = {
        id(row)
        for rows in alike.values()
        for row in rows
        if _repeats(row, rows, len(pages), body) or _is_furniture(row, body)
    }
    # A header that names its chapter may stand only once, but where the others do.
    places = {(r.top, round(r.distance), r.size) for edge in edges for r in edge if id(r) in running}
    dropped = set()
    for edge in edges:
        for row in edge:
            placed = row.apart and row.size < body and (row.top, round(row.distance), row.size) in places
            if id(row) not in running and not (placed and not wording.ends_sentence(row.text)):
                break
            dropped |= {id(piece) for piece in row.pieces}
    return [[piece for piece in pieces if id(piece) not in dropped] for pieces in pages]


def _outer_rows(page: int, pieces: list[Piece], height: float, top: bool) -> list[_Row]:
    """The rows in one margin, from the edge inwards."""
    rows = in_rows(pieces)[:: 1 if top else -1][:5]
    distances = [row[0].baseline if top else height - row[0].baseline for row in rows] + [height]
    count = sum(distance < _MARGIN * height for distance in distances[:4])
    gaps = [(distances[at + 1] - distances[at]) / rows[at][0].size for at in range(count)]
    found = []
    for at, row in enumerate(rows[:count]):
        titled = top and any(inner[0].size > 1.15 * row[0].size for inner in rows[at + 1 : at + 2])
        stray = titled or (gaps[at] > 4 and at + 1 < len(rows))
        found.append(_Row(page, row, top, distances[at], distances[at] / height, max(gaps[at:]) > 1.9, stray))
    return found


def _pattern(text: str) -> str:
    """The same on facing pages, where the page number changes sides."""
    return " ".join(sorted(re.sub(r"\d+", "0", text).split()))


def _repeats(row: _Row, rows: Sequence[_Row], pages: int, body: float) -> bool:
    if any(piece.cells for piece in row.pieces) and row.share > _EDGE:
        return False
    start = max(0, next(at for at, each in enumerate(rows) if each is row) - 4)
    near = [
        other
        for other in rows[start : start + 9]
        if 0 < abs(other.page - row.page) <= 2 and abs(other.distance - row.distance) < 2
    ]
    same = [other for other in near if other.text == row.text]
    # A heading such as "Part 2" may count up with the pages too.
    counting = [other for other in near if _counts_pages(row, other) and row.size < 1.08 * body]
    if not same and not counting:
        return False
    if row.share < _EDGE or (row.apart and row.size < 0.95 * body):
        return True
    # In the body's own type and area, it could be a rule that two pages happen to share.
    is_rule = find_marker(row.text) or wording.leads_in(row.text) or wording.is_clause(row.text)
    return row.apart and not is_rule and len(rows) >= max(2, 0.8 * (pages - 1))


def _counts_pages(row: _Row, other: _Row) -> bool:
    ours, theirs = ([int(n) for n in re.findall(r"\d{1,6}", each.text)] for each in (row, other))
    moved = set(ours) ^ set(theirs)
    return len(moved) <= 2 and any(n + other.page - row.page in theirs for n in ours)


def _is_furniture(row: _Row, body: float) -> bool:
    """Whether a row is no part of the text by its own look, as it must be told on a single page."""
    if all(piece.artifact and not piece.cells for piece in row.pieces):
        return True
    if not row.apart:
        return False
    if _PAGE_NUMBER.fullmatch(row.text) or any(_PAGE_LABEL.search(piece.text) for piece in row.pieces):
        return True
    if len(row.pieces) > 1 and row.share < _EDGE and any(_PAGE_NUMBER.fullmatch(p.text) for p in row.pieces):
        return True
    is_prose = wording.ends_sentence(row.text) or wording.is_clause(row.text) or row.text[0] == "^"
    return row.share < _EDGE and row.size < (1.02 if row.stray else 0.95) * body and not is_prose
