"""HTML to lines."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from bs4 import NavigableString, PageElement, Tag

from neurosym.grammar.files import wording
from neurosym.grammar.files.decoding import normalise
from neurosym.grammar.files.lines import Line, indentation
from neurosym.grammar.files.markers import INLINE_BULLETS, NOTE_MARK, count_as
from neurosym.grammar.files.soup import (
    BLOCKS,
    SILENT_NEWLINE,
    is_accordion,
    is_unseen,
    main_content,
    parse_html,
)

_LISTS = ("ul", "ol", "menu")
_BOLD = ("b", "strong", "dt", "summary", "legend", "caption")
_MAX_SPAN = 100
_LINE_END = re.compile(f"([\n{SILENT_NEWLINE}])")
_BULLET = re.compile(f"(?<!\\S)(?=[{INLINE_BULLETS}])")
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)")
_NORMAL_STYLE = re.compile(r"font-weight\s*:\s*(?:normal|400)")


def html_lines(text: str, typed: bool = False) -> list[Line]:
    """`typed` keeps the line ends and indentation of text outside <p>, <li> and tables, as Markdown needs."""
    soup = parse_html(text)
    main = main_content(soup)
    reader = _Reader()
    contexts = [_Context(typed=typed, outside=main is not None)]
    for element, opening in _events(soup):
        if isinstance(element, NavigableString):
            reader.text(str(element), contexts[-1])
        elif isinstance(element, Tag) and opening:
            outer = replace(contexts[-1], outside=False, unseen=False) if element is main else contexts[-1]
            contexts.append(reader.open(element, outer))
        elif isinstance(element, Tag):
            reader.close(element, contexts.pop())
    reader.end_line(contexts[-1])
    return reader.lines


def _events(root: Tag) -> Iterator[tuple[PageElement, bool]]:
    stack: list[tuple[PageElement, bool]] = [(child, True) for child in reversed(root.contents)]
    while stack:
        element, opening = stack.pop()
        yield element, opening
        if opening and isinstance(element, Tag):
            stack.append((element, False))
            stack += [(child, True) for child in reversed(element.contents)]


@dataclass
class _Counter:
    # "1", "a" or "i", or empty for bullets.
    series: str
    next: int


@dataclass(frozen=True)
class _Context:
    """What the open elements say about the text inside them."""

    typed: bool = False
    outside: bool = False
    unseen: bool = False
    bold: bool = False
    level: int = 0
    lists: int = 0
    depth: int = 0
    counter: _Counter | None = None
    in_row: bool = False


@dataclass
class _Reader:
    lines: list[Line] = field(default_factory=list)
    number: int = 1
    # The line being gathered, as pieces of text with their source lines.
    pieces: list[tuple[int, str]] = field(default_factory=list)
    all_bold: bool = True
    gap: bool = True
    item: str | None = None
    cells: list[str] = field(default_factory=list)
    row_number: int = 0
    # By column: the text of a merged cell above, and how many more rows it covers.
    merged: dict[int, tuple[str, int]] = field(default_factory=dict)

    def text(self, text: str, context: _Context) -> None:
        for piece in _LINE_END.split(text):
            if context.unseen or context.outside or piece in ("", SILENT_NEWLINE):
                pass
            elif piece == "\n" and context.typed:
                self.end_line(context)
            else:
                self.pieces.append((self.number, " " if piece == "\n" else piece))
                self.all_bold &= context.bold or not any(map(str.isalpha, piece))
            self.number += piece in ("\n", SILENT_NEWLINE)

    def open(self, tag: Tag, outer: _Context) -> _Context:
        name, style = tag.name, str(tag.get("style", ""))
        if outer.unseen or is_unseen(tag):
            return replace(outer, unseen=True)
        if outer.outside:
            # A page's title often stands above its main element.
            return replace(outer, outside=False, level=1) if name == "h1" and not self.lines else outer
        if name in _BOLD or _BOLD_STYLE.search(style) or is_accordion(tag):
            outer = replace(outer, bold=not _NORMAL_STYLE.search(style))
        if name == "sup" and NOTE_MARK.fullmatch(tag.get_text()):
            # A footnote's number must not lengthen the amount before it.
            self.pieces.append((self.number, "^"))
        if outer.in_row:
            if name in ("td", "th"):
                self._end_cell(only_if_any=True)
            elif name in BLOCKS or name == "br":
                self.pieces.append((self.number, " "))
            return outer
        if name == "br":
            self.end_line(outer)
            # In typed text the line end that follows is the same break, not a blank line.
            self.pieces.append((self.number, "\u200b"))
        if name not in BLOCKS and name not in ("td", "th"):
            return outer
        self._end_block(outer)
        return self._enter(tag, outer)

    def _enter(self, tag: Tag, outer: _Context) -> _Context:
        name = tag.name
        inner = replace(outer, typed=name == "pre" or (outer.typed and name != "p"))
        if re.fullmatch("h[1-6]", name):
            return replace(inner, level=int(name[1]), typed=False)
        if name in _LISTS:
            counter = _Counter(str(tag.get("type", "1")) if name == "ol" else "", _integer(tag, "start", 1))
            self._empty_item(outer)
            return replace(inner, lists=max(outer.lists, outer.depth) + 1, counter=counter)
        if name == "li":
            self.item = ""
            if (counter_ := outer.counter) and counter_.series:
                ordinal = _integer(tag, "value", counter_.next)
                self.item, counter_.next = count_as(ordinal, counter_.series), ordinal + 1
            return replace(inner, depth=max(outer.lists, 1), typed=False)
        if name == "table":
            self.merged = {}
        if name == "tr" and not _is_for_layout(tag):
            self.row_number = 0
            return replace(inner, in_row=True, typed=False)
        return inner

    def close(self, tag: Tag, context: _Context) -> None:
        if context.unseen or context.outside:
            return
        if context.in_row and tag.name in ("td", "th"):
            self._end_cell()
            self._span(tag)
        elif context.in_row and tag.name == "tr":
            self._end_row()
        elif context.in_row:
            words = tag.get_text().strip() if tag.name == "li" and tag.find_next_sibling("li") else ""
            unended = words[-1:].isalnum() and not wording.ends_item(words)
            self.pieces.append((self.number, "; " if unended else " " if tag.name in BLOCKS else ""))
        elif tag.name in BLOCKS or tag.name in ("td", "th"):
            self._end_block(context)
            if tag.name == "li":
                self.item = None

    def end_line(self, context: _Context) -> None:
        pieces, bold = self.pieces, self.all_bold
        self.pieces, self.all_bold = [], True
        raw = "".join(piece for _, piece in pieces)
        if not normalise(raw).strip():
            self.gap |= not (context.typed and "\u200b" in raw)
            return
        text, number, breaks = _joined(pieces)
        if context.typed:
            indent = indentation(normalise(raw))
            text = text if breaks else normalise(raw).strip()
        else:
            # Only non-breaking spaces indent on a web page.
            indent = raw[: len(raw) - len(raw.lstrip("\u200b \t\xa0"))].count("\xa0")
        starts = [match.start() for match in _BULLET.finditer(text)]
        if context.level or not starts or not (len(starts) > 1 or text[: starts[0]].endswith(": ")):
            starts = []
        edges = sorted({0, *starts, len(text)})
        for start, end in zip(edges, edges[1:], strict=False):
            passed = bisect_right(breaks, start)
            first = number + passed
            inside = tuple(offset - start for offset in breaks[passed : bisect_left(breaks, end)])
            part = text[start:end].rstrip()
            self.lines.append(
                Line(
                    part,
                    first,
                    indent,
                    self.gap,
                    inside,
                    bold,
                    "",
                    context.level,
                    (),
                    context.depth,
                    self.item,
                )
            )
            self.gap, self.item = False, None

    def _end_block(self, context: _Context) -> None:
        self.end_line(context)
        self.gap = True

    def _empty_item(self, context: _Context) -> None:
        """Keep an item that holds only a list, or its children would join the item before it."""
        if self.item is not None:
            self.lines.append(Line("•", self.number, gap=True, depth=context.depth, item=self.item))
            self.item = None

    def _end_cell(self, only_if_any: bool = False) -> None:
        text, number, _ = _joined(self.pieces)
        self.pieces, self.all_bold = [], True
        if text or not only_if_any:
            self._fill_merged()
            self.cells.append(text)
            self.row_number = self.row_number or number

    def _span(self, cell: Tag) -> None:
        """A merged cell's text stands in each row and column that it covers, unless it is the whole row."""
        alone = not (cell.find_next_sibling(["td", "th"]) or len(self.cells) > 1)
        width = 1 if alone else min(max(_integer(cell, "colspan", 1), 1), _MAX_SPAN)
        self.cells += self.cells[-1:] * (width - 1)
        if (rows := min(_integer(cell, "rowspan", 1), _MAX_SPAN)) > 1:
            columns = range(len(self.cells) - width, len(self.cells))
            self.merged |= dict.fromkeys(columns, (self.cells[-1], rows - 1))

    def _fill_merged(self) -> None:
        while (column := len(self.cells)) in self.merged:
            text, rows = self.merged.pop(column)
            self.cells.append(text)
            if rows > 1:
                self.merged[column] = text, rows - 1

    def _end_row(self) -> None:
        bare = not self.cells
        self._end_cell(only_if_any=True)
        self._fill_merged()
        cells, self.cells = self.cells, []
        if bare and cells:
            cells = [cell.strip() for cell in cells[0].split("|")]
        if any(cells):
            self.lines.append(Line(" | ".join(cells), self.row_number, gap=True, cells=tuple(cells)))


def _joined(pieces: list[tuple[int, str]]) -> tuple[str, int, tuple[int, ...]]:
    """The pieces' text with single spaces, its first source line, and where each further one starts."""
    parts: list[str] = []
    breaks: list[int] = []
    first = length = 0
    space = False
    for number, piece in pieces:
        piece = normalise(piece)
        if words := " ".join(piece.split()):
            lead = " " if length and (space or piece[0].isspace()) else ""
            first = first or number
            breaks += [length + len(lead)] * (number - first - len(breaks))
            parts.append(lead + words)
            length += len(parts[-1])
        space = piece[-1].isspace() if piece else space
    return "".join(parts), first, tuple(breaks)


def _is_for_layout(row: Tag) -> bool:
    """Whether a table row holds a part of the page, not a row of values."""
    if row.find(["table", "h1", "h2", "h3", "h4"]):
        return True
    if row.find(["ul", "ol"]):
        # Under a row of column headings, a list is one cell's value.
        table = row.find_parent("table")
        first = table.find("tr") if table else None
        return not (isinstance(first, Tag) and first is not row and len(first.find_all("th", limit=2)) > 1)
    return len(row.find_all(["td", "th"], limit=2)) == 1 and row.find(["p", "br"]) is not None


def _integer(tag: Tag, attribute: str, default: int) -> int:
    value = str(tag.get(attribute, "")).strip()
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else default
