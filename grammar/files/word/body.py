"""A Word file's paragraphs, tables, text boxes and notes, in reading order."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from neurosym.core.errors import InputError
from neurosym.grammar.files import wording
from neurosym.grammar.files.extract import Entry
from neurosym.grammar.files.markers import find_marker
from neurosym.grammar.files.type_sizes import body_size, heading_levels, stands_out
from neurosym.grammar.files.word.numbering import Number, Numbering
from neurosym.grammar.files.word.package import (
    Element,
    Package,
    attribute,
    child,
    integer,
    is_on,
    name,
    open_package,
)
from neurosym.grammar.files.word.runs import PAGE_BREAK, PAGE_TURN, Words, contents, read_words
from neurosym.grammar.files.word.styles import Styles

_TWIPS_PER_CHARACTER = 110
# More than this between two page breaks has surely run on to another page.
_PAGE_CHARACTERS, _PAGE_LINES = 4_500, 55
_BREAKS = re.compile(f"([\n{PAGE_BREAK}{PAGE_TURN}])")


@dataclass(frozen=True)
class _Sized:
    entry: Entry
    size: int = 0


def word_entries(data: bytes) -> list[Entry]:
    package = open_package(data)
    reader = _Reader(package)
    entries = _with_headings(reader.blocks(package.document))
    if not entries:
        if any(True for _ in package.document.iter("{*}blip", "{*}imagedata")):
            raise InputError("holds only pictures, such as scanned pages. Run text recognition (OCR) first.")
        raise InputError("has no text to read.")
    if not reader.laid_out and _overflows(entries):
        entries = [replace(entry, page=0) for entry in entries]
    if any(True for _ in package.document.iter("{*}altChunk", "{*}subDoc")):
        warning = "The Word file embeds another document, which was not read. Save it again from Word."
        entries.append(Entry("warning", warning))
    return entries


class _Reader:
    def __init__(self, package: Package) -> None:
        self._styles = Styles(package.parts.get("styles"))
        self._numbering = Numbering(package.parts.get("numbering"), self._styles)
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in package.parts.get(kind + "s", ())
        }
        self._titled = any(self._styles.called(p) == "title" for p in contents(package.document, "p"))
        self.laid_out = any(True for _ in package.document.iter("{*}lastRenderedPageBreak"))
        self._page = 1
        # Whether no text has come since the last page break, which Word's layout then marks a second time.
        self._fresh = True

    def blocks(self, parent: Element) -> list[_Sized]:
        found: list[_Sized] = []
        boxes: list[_Sized] = []
        words = Words()
        elements = list(contents(parent, "p", "tbl"))
        for index, element in enumerate(elements, 1):
            if name(element) == "tbl":
                found += self._table(element)
                continue
            read_words(element, self._styles, words)
            mark = child(element, "pPr", "rPr")
            if index < len(elements) and any(child(mark, tag) is not None for tag in ("del", "moveFrom")):
                # Its end was deleted, so what is left of it starts the next paragraph.
                continue
            lines = list(self._paragraph(element, words))
            # A text box waits for the end of the list that it is anchored in.
            if lines and not (lines[0].entry.indent or find_marker(lines[0].entry.text)):
                found, boxes = found + boxes if boxes else found, []
            found += [*lines, *self._footnotes(words)]
            boxes += [line for box in words.boxes for line in self.blocks(box)]
            if _ends_page(element):
                self._turn(PAGE_BREAK)
            words = Words()
        return found + boxes

    def _paragraph(self, paragraph: Element, words: Words) -> Iterator[_Sized]:
        number = self._numbering.next(paragraph)
        style = self._styles.called(paragraph)
        if is_on(self._styles.setting(paragraph, "pageBreakBefore")) and not self._fresh:
            self._turn(PAGE_BREAK)
        level = self._styles.level(paragraph)
        # Contracts number their clauses with heading styles.
        if level and not (number and _is_clause(words.text)) and len(words.text) < 300:
            role = f"h{min(level + (self._titled and style != 'title'), 9)}"
        else:
            role = "bold" if words.bold and words.sizes else "text"
        label = f"{number.label}\t" if number and number.label else ""
        indent = self._indent(paragraph, number)
        size = max(words.sizes, key=words.sizes.__getitem__, default=0)
        heading, started = role[0] == "h", False
        for part in _BREAKS.split(words.text):
            if part in (PAGE_BREAK, PAGE_TURN):
                self._turn(part)
                role = "wrap" if started and role != "next" else role
            elif part == "\n":
                role = role if not started else "wrap" if heading else "text" if role == "next" else "next"
            elif part.strip():
                self._fresh = False
                if not re.fullmatch(r"toc ?(?:\d|heading)|contents ?(?:\d|heading)", style):
                    typed = 0 if label else len(part[: -len(part.lstrip())].expandtabs(4))
                    yield _Sized(Entry(role, label + part.strip(), self._page, indent + typed), size)
                indent += len(label)
                role, label, started = "wrap", "", True

    def _turn(self, mark: str) -> None:
        self._page += mark == PAGE_BREAK or not self._fresh
        self._fresh = True

    def _indent(self, paragraph: Element, number: Number | None) -> int:
        """Where the first line starts. A paragraph's own setting beats its list's, and that its style's."""
        settings = [
            child(paragraph, "pPr", "ind"),
            number.indent if number else None,
            *(child(style, "pPr", "ind") for style in self._styles.of(paragraph)),
        ]

        def twips(*keys: str) -> int:
            return next((n for each in settings for key in keys if (n := integer(each, key)) is not None), 0)

        left = twips("left", "start") - (0 if number and not number.label else twips("hanging"))
        return max(round(left / _TWIPS_PER_CHARACTER), 2 * number.level if number else 0)

    def _footnotes(self, words: Words) -> Iterator[_Sized]:
        for key in words.notes:
            if (note := self._notes.pop(key, None)) is not None:
                page, fresh = self._page, self._fresh
                for line in self.blocks(note):
                    yield _Sized(replace(line.entry, page=page, footnote=True))
                self._page, self._fresh = page, fresh

    def _table(self, table: Element) -> Iterator[_Sized]:
        above: dict[int, str] = {}
        for row in contents(table, "tr"):
            if child(row, "trPr", "del") is not None:
                continue
            cells = [cell for cell in contents(row, "tc") if child(cell, "tcPr", "cellDel") is None]
            read = self._cells(cells)
            lines = [line for cell in read for line in cell]
            if _is_for_layout(read):
                yield from lines
                continue
            texts = [""] * min(integer(child(row, "trPr", "gridBefore")) or 0, 63)
            for cell, inside in zip(cells, read, strict=True):
                text = " ".join(" ".join(s.entry.text for s in inside if not s.entry.footnote).split())
                merge = child(cell, "tcPr", "vMerge")
                if merge is not None and attribute(merge) != "restart":
                    text = above.get(len(texts), "")
                span = integer(child(cell, "tcPr", "gridSpan")) or 1
                texts += [text] * (min(max(span, 1), 63) if len(cells) > 1 else 1)
            above = dict(enumerate(texts))
            if lines:
                yield _Sized(Entry("row", "\t".join(texts), lines[0].entry.page))
                yield from (line for line in lines if line.entry.footnote)

    def _cells(self, cells: list[Element]) -> list[list[_Sized]]:
        """Word marks a page turn in each cell of a row, so each counts from the row's own page."""
        start, last = (self._page, self._fresh), self._page
        read = []
        for cell in cells:
            self._page, self._fresh = start
            read.append(self.blocks(cell))
            last = max(last, self._page)
            if read[-1] and len(read) == 1 and read[0][0].entry.page > start[0]:
                start = read[0][0].entry.page, True
        self._page, self._fresh = last, False
        return read


def _is_for_layout(cells: list[list[_Sized]]) -> bool:
    """Whether a row holds a part of the page, not a row of values."""
    entries = [line.entry for cell in cells for line in cell if not line.entry.footnote]
    if any(entry.is_heading or entry.role == "row" for entry in entries):
        return True
    items = sum(bool(find_marker(line.entry.text)) for cell in cells if len(cell) > 1 for line in cell)
    return items > 1 or (len(cells) == 1 and any(len(entry.text.split()) > 6 for entry in entries))


def _is_clause(text: str) -> bool:
    text = text.strip()
    return (
        len(text) > 100
        or wording.ends_item(text)
        or wording.leads_in(text)
        or (text.endswith(".") and len(text.split()) > 4)
        or text[:1].islower()
    )


def _ends_page(paragraph: Element) -> bool:
    if (section := child(paragraph, "pPr", "sectPr")) is None:
        return False
    # How a section starts is said by its own properties, which stand at its end.
    later = (each for sibling in paragraph.itersiblings() for each in sibling.iter("{*}sectPr"))
    return attribute(child(next(later, section), "type")) not in ("continuous", "nextColumn")


def _with_headings(lines: list[_Sized]) -> list[Entry]:
    """Where no heading has a style, larger type makes one."""
    if any(line.entry.is_heading for line in lines):
        return [line.entry for line in lines]
    body = body_size((line.size, len(line.entry.text)) for line in lines if line.size)
    large = [s.entry.role in ("text", "bold") and stands_out(s.entry.text, s.size, body) for s in lines]
    levels = heading_levels(line.size for line, chosen in zip(lines, large, strict=True) if chosen)
    return [
        replace(line.entry, role=f"h{levels[line.size]}") if chosen else line.entry
        for line, chosen in zip(lines, large, strict=True)
    ]


def _overflows(entries: list[Entry]) -> bool:
    characters: Counter[int] = Counter()
    for entry in entries:
        characters[entry.page] += len(entry.text)
    lines = Counter(entry.page for entry in entries)
    return max(characters.values()) > _PAGE_CHARACTERS or max(lines.values()) > _PAGE_LINES
