"""Printed lines to headings, paragraphs and rows, across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from neurosym.grammar.files import wording
from neurosym.grammar.files.extract import Entry
from neurosym.grammar.files.hyphens import LINE_END
from neurosym.grammar.files.markers import Marker, find_marker
from neurosym.grammar.files.pdf.columns import regions
from neurosym.grammar.files.pdf.glyphs import Piece
from neurosym.grammar.files.pdf.rows import in_rows, join, tidy, with_marker
from neurosym.grammar.files.pdf.tables import unruled_rows
from neurosym.grammar.files.type_sizes import heading_levels, stands_out

_NOTE = re.compile(r"\^[\d*†‡]+\s*|\d{1,3}(?:\s+|(?=[A-Z]))|[*†‡]+\s*")
# In points: how far a column's text may be indented on one page.
_INDENTED = 75


@dataclass(frozen=True)
class _Line:
    piece: Piece
    page: int
    # Its column, with that column's left and right edges.
    region: int
    left: float
    right: float
    justified: bool
    footnote: bool

    @property
    def text(self) -> str:
        return self.piece.text

    @property
    def indent(self) -> float:
        return self.piece.left - self.left

    @property
    def is_centred(self) -> bool:
        return self.indent > 3 * self.piece.size and abs(self.right - self.piece.right - self.indent) < 4


def page_entries(pages: Sequence[list[Piece]], body: float) -> list[Entry]:
    lines = _lines(pages, body)
    leading = _leading(lines)
    flows = [[line for line in lines if line.footnote == footnote] for footnote in (False, True)]
    position = {id(line): at for at, line in enumerate(lines)}
    paragraphs = sorted(
        (paragraph for flow in flows for paragraph in _paragraphs(flow, leading, body)),
        key=lambda paragraph: position[id(paragraph[0])],
    )
    sizes = [_heading_size(paragraph, body) for paragraph in paragraphs]
    levels = heading_levels(filter(None, sizes))
    entries: list[Entry] = []
    for before, paragraph, size in zip([None, *paragraphs], paragraphs, sizes, strict=False):
        first, *rest = paragraph
        if first.piece.cells:
            entries.append(Entry("row", "\t".join(map(_cell, first.piece.cells)), first.page))
            continue
        if size:
            role = f"h{levels[size]}"
        elif all(line.piece.bold or line.is_centred for line in paragraph):
            role = "bold"
        else:
            role = "next" if before and _is_tight(before[-1], first, leading) else "text"
        text = _NOTE.sub("", first.text, 1) if first.footnote and _NOTE.match(first.text) else first.text
        entries.append(Entry(role, text, first.page, _indent(paragraph, body), first.footnote))
        entries += [Entry("wrap", line.text, line.page, footnote=first.footnote) for line in rest]
    return _without_repeated_heads(entries)


def _lines(pages: Sequence[list[Piece]], body: float) -> list[_Line]:
    parts = [
        (number, part)
        for number, pieces in enumerate(pages, 1)
        for region in regions(pieces)
        for part in _flow(region)
    ]
    edges = [(min(p.left for p in part), _right_edge(part)) for _, part in parts]
    known = Counter((round(left), round(right)) for left, right in edges).most_common(200)
    lines: list[_Line] = []
    for region, ((page, part), (left, right)) in enumerate(zip(parts, edges, strict=True)):
        # A page that holds only the end of a list does not show where its margins are.
        alike = [edge for edge, _ in known if -1 <= left - edge[0] < _INDENTED and edge[1] > right - 9]
        left = min([left, *(edge[0] for edge in alike)])
        if len(part) < 8:
            right = min((edge[1] for edge in alike if edge[1] > right + 1), default=right)
        notes = _first_footnote(part, body)
        justified = sum(abs(right - piece.right) < 1 for piece in part) > max(2, len(part) / 4)
        lines += [_Line(p, page, region, left, right, justified, at >= notes) for at, p in enumerate(part)]
    return lines


def _right_edge(part: Sequence[Piece]) -> float:
    """Where lines wrap. A table or a web address may stick out beyond it."""
    ends = Counter(round(piece.right) for piece in part if not piece.cells and " " in piece.text)
    for end, count in ends.most_common(1):
        if count > max(3, len(part) / 4) and end > max(ends) - 40:
            return max(piece.right for piece in part if round(piece.right) == end)
    return max(ends, default=max(piece.right for piece in part))


def _flow(region: Sequence[Piece]) -> Iterator[list[Piece]]:
    """A column's lines. A cell that holds a list is a column of its own."""
    part: list[Piece] = []
    for row in unruled_rows([tidy(row) for row in in_rows(region)]):
        for piece in row if any(each.cells for each in row) else [join(row)]:
            cells = [
                [join(with_marker(tidy(line))) for line in in_rows(cell)]
                for cell in dict.fromkeys(piece.cells)
            ]
            items = sum(bool(find_marker(line.text)) for cell in cells if len(cell) > 1 for line in cell)
            if items > 1 or (len(cells) == 1 and len(piece.text.split()) > 6):
                yield from filter(None, [part, *cells])
                part = []
            else:
                part.append(piece)
    if part:
        yield part


def _cell(pieces: Sequence[Piece]) -> str:
    return LINE_END.join(join(row).text for row in in_rows(pieces))


def _first_footnote(part: Sequence[Piece], body: float) -> int:
    """Footnotes are the small lines at a column's foot, from the first that starts with a mark."""
    first = len(part)
    for at in reversed(range(1, len(part))):
        if part[at].cells or (part[at].size > 0.95 * body and part[at].text[0] != "^"):
            break
        marked = part[at].text[0] == "^" or part[at - 1].size > part[at].size or first < len(part)
        if marked and _NOTE.match(part[at].text):
            first = at
    return first


def _leading(lines: Sequence[_Line]) -> float:
    """The distance between the lines of a paragraph, in ems."""
    pitches = Counter(
        round((line.piece.baseline - above.piece.baseline) / line.piece.size, 1)
        for above, line in pairwise(lines)
        if above.region == line.region and line.text[0].islower() and not find_marker(line.text)
        if _is_full(above, line, above.right) and not line.piece.cells
    )
    return pitches.most_common(1)[0][0] if pitches else 1.25


def _paragraphs(lines: Sequence[_Line], leading: float, body: float) -> list[list[_Line]]:
    paragraphs: list[list[_Line]] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1], line, leading, body):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def _is_tight(above: _Line, line: _Line, leading: float) -> bool:
    pitch = line.piece.baseline - above.piece.baseline
    return above.region == line.region and pitch < (leading + 0.2) * max(line.piece.size, above.piece.size)


def _is_full(above: _Line, line: _Line, edge: float) -> bool:
    """Whether the first word of `line` would not have fitted on the line above."""
    word = (len(line.text.split()[0]) + 2) * (line.piece.right - line.piece.left) / len(line.text)
    return above.piece.right + 1.15 * word > edge


def _continues(paragraph: Sequence[_Line], line: _Line, leading: float, body: float) -> bool:
    first, above = paragraph[0], paragraph[-1]
    text, size = above.text, line.piece.size
    if above.piece.cells or line.piece.cells or abs(above.piece.size - size) > 0.07 * size:
        return False
    if line.footnote and _NOTE.match(line.text) and wording.ends_sentence(text):
        return False
    tight, turned = _is_tight(above, line, leading), above.region != line.region
    long = above.piece.right - above.left > 0.6 * (above.right - above.left)
    # A quotation has a right margin of its own.
    edge = max(
        (each.piece.right for each in paragraph[-6:-1] if each.region == above.region), default=above.right
    )
    full = _is_full(above, line, min(edge, above.right) if long else above.right) and (long or tight)
    ended = wording.ends_sentence(text) or wording.leads_in(text) or bool(re.search(r";( and| or)?$", text))
    if marker := find_marker(line.text):
        return full and not ended and (tight or turned) and _is_accident(paragraph, line, marker)
    lower, same_type = line.text[0].islower(), above.piece.bold == line.piece.bold
    if not ended and (wording.dangles(text) or (full and lower and not _is_outdented(paragraph, line))):
        return True
    if size > 1.08 * body and long and not turned and wording.is_unfinished(text):
        return True
    if turned:
        onward = line.page > above.page or line.piece.baseline < above.piece.baseline
        return (
            onward and full and same_type and not (ended or line.piece.bold or _is_outdented(paragraph, line))
        )
    if not tight or _is_outdented(paragraph, line):
        return False
    if size > 1.08 * body or (above.piece.bold and line.piece.bold):
        return full or not ended
    if above.piece.bold and len(paragraph) == 1 and not lower:
        return full and not wording.could_be_title(text)
    if find_marker(first.text) and _hangs(first, line) and not wording.leads_in(text):
        return True
    if _hangs(above, line) and (len(paragraph) > 1 or (ended and not find_marker(first.text))):
        return False
    if ended and not same_type and line.piece.bold and wording.could_be_title(line.text):
        return False
    if text[-1] in "–—" and lower and not _hangs(above, line):
        return True
    if text[-1] == ":" and lower and len(line.text) < 0.7 * len(text):
        return False
    return full or (not ended and above.piece.right - above.left > 0.85 * (above.right - above.left))


def _is_accident(paragraph: Sequence[_Line], line: _Line, marker: Marker) -> bool:
    """Whether wrapping put a dash, an amount or the number of a cross-reference at the start of a line."""
    first, above = paragraph[0], paragraph[-1]
    text = above.text
    if "\t" in line.text or wording.awaits_list(text) or _is_outdented(paragraph, line):
        return False
    if not marker.label:
        return marker.style in "-–—" and not first.text.startswith(marker.style) and text[-1] != ","
    own = find_marker(first.text)
    aligned = _hangs(first, line) if len(paragraph) == 1 else abs(line.indent - above.indent) < 1
    # The last line of a justified paragraph is not stretched to the margin.
    margin = above.right if above.justified else paragraph[-2].piece.right if len(paragraph) > 1 else 0
    stretched = abs(margin - above.piece.right) < 0.5 and aligned
    is_next = own and own.style == marker.style and not _hangs(first, line)
    runs_on = wording.awaits_number(text) or wording.dangles(text)
    return runs_on or (not is_next and (stretched or (marker.weak and _hangs(first, line))))


def _hangs(first: _Line, line: _Line) -> bool:
    return line.indent > first.indent + 0.4 * line.piece.size


def _is_outdented(paragraph: Sequence[_Line], line: _Line) -> bool:
    """Whether it starts left of an item's text, or of a paragraph's second line."""
    first, above = paragraph[0], paragraph[-1]
    if len(paragraph) > 1:
        return line.indent < above.indent - line.piece.size and not line.is_centred
    if not find_marker(first.text) or not ("\t" in first.text or first.indent > 9):
        return False
    return line.indent < first.indent - 1 or not (
        _hangs(first, line) or line.text[0].islower() or "\t" not in first.text
    )


def _heading_size(paragraph: Sequence[_Line], body: float) -> float:
    piece = paragraph[0].piece
    text = " ".join(line.text for line in paragraph)
    is_item = text.startswith("•")
    return (
        round(piece.size * 2) / 2
        if not (piece.cells or is_item) and stands_out(text, piece.size, body)
        else 0
    )


def _indent(paragraph: Sequence[_Line], body: float) -> int:
    """In characters. A first line that is indented alone does not count."""
    return max(0, round(min(line.indent for line in paragraph[:2]) / (0.5 * body)))


def _without_repeated_heads(entries: Sequence[Entry]) -> list[Entry]:
    """A table repeats its head on each page, and a row may be split by the page's end."""
    kept: list[Entry] = []
    head, last = "", -1
    for entry in entries:
        before = kept[last] if last >= 0 else None
        if entry.role == "row" and before and before.role == "row" and entry.page > before.page:
            if entry.text == head:
                continue
            cells, rest = before.text.split("\t"), entry.text.split("\t")
            if len(cells) == len(rest) and all(not cell[:1].isupper() for cell in rest) and not all(rest):
                merged = (LINE_END.join(filter(None, pair)) for pair in zip(cells, rest, strict=True))
                kept[last] = replace(before, text="\t".join(merged))
                continue
        elif entry.role == "row" and not (before and before.role == "row"):
            head = entry.text
        last = last if entry.footnote else len(kept)
        kept.append(entry)
    return kept
