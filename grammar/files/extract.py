"""The text of a PDF or Word file, in a form that can be hashed and stored like any other document's.

After a header, each line is a page number, a role and words, with tabs between. A source line of such a
document is a line of this text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from neurosym.core.errors import InputError
from neurosym.grammar.files.hyphens import LINE_END, Spelling
from neurosym.grammar.files.lines import Line, indentation

_HEADER = "%neurosym-extract "
_VERSION = "1"
_ENTRY = re.compile(r"(\d{1,6})\t(h[1-9]|text|bold|row|next|wrap|warning)\t(.*)")
_CONTENTS = re.compile(r"(?:table of )?contents:?|arrangement of \w+", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:\.{2,}|\t|… ?)[. …]*(?:\d{1,4}|[ivx]{1,5})$")


@dataclass(frozen=True)
class Entry:
    # "h1" to "h9", "text", "bold", "row" (with tabs between cells) or "warning". "next" is a new line with
    # no space above it, and "wrap" is the rest of the entry before.
    role: str
    text: str
    # From 1, or 0 where it is not known.
    page: int = 0
    indent: int = 0
    footnote: bool = False

    @property
    def is_heading(self) -> bool:
        return self.role[0] == "h"


def write_extract(entries: Iterable[Entry]) -> str:
    lines = (
        f"{entry.page}\t{entry.role}\t{' ' * min(entry.indent, 400)}{' '.join(entry.text.splitlines())}"
        for entry in _footnotes_last(_without_contents(list(entries)))
    )
    return "\n".join([_HEADER + _VERSION, *lines]) + "\n"


def is_extract(text: str) -> bool:
    return text.startswith(_HEADER)


def read_extract(text: str) -> tuple[list[Line], dict[int, int], tuple[str, ...]]:
    """The lines, the page of each source line, and the warnings."""
    header, *source = text.rstrip("\n").split("\n")
    if header.strip() != _HEADER + _VERSION:
        raise InputError("was extracted by a newer version of neurosym. Upgrade, or give the original file.")
    paragraphs: list[tuple[int, str, list[str]]] = []
    pages, warnings = {}, []
    for number, raw in enumerate(source, 2):
        if not (match := _ENTRY.fullmatch(raw)):
            raise InputError(f"is damaged at line {number}. Give the original PDF or Word file.")
        role, words = match[2], match[3]
        if page := int(match[1]):
            pages[number] = page
        if role == "warning":
            warnings.append(words)
        elif role == "wrap" and paragraphs:
            paragraphs[-1][2].append(words)
        else:
            paragraphs.append((number, role, [words]))
    spelling = Spelling(text)
    lines = (_line(*paragraph, spelling) for paragraph in paragraphs)
    return [line for line in lines if line.text.strip(" |")], pages, tuple(warnings)


def _line(number: int, role: str, parts: list[str], spelling: Spelling) -> Line:
    if role == "row":
        cells = tuple("".join(spelling.mend(cell.split(LINE_END))) for cell in parts[0].split("\t"))
        return Line(" | ".join(cells), number, gap=True, cells=cells)
    mended = spelling.mend(parts)
    breaks = tuple(accumulate(map(len, mended[:-1])))
    level = int(role[1]) if role[0] == "h" else 0
    return Line(
        "".join(mended), number, indentation(parts[0]), role != "next", breaks, role == "bold", level=level
    )


def _footnotes_last(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Footnotes go to the end of their section, where they split no sentence, list or table."""
    waiting: list[Entry] = []
    for entry in entries:
        if entry.footnote:
            waiting.append(entry)
            continue
        if entry.is_heading:
            yield from waiting
            waiting = []
        yield entry
    yield from waiting


def _without_contents(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Leave out a table of contents: after its title, the lines that end in a page or recur as titles."""
    last = {_title(entry.text): index for index, entry in enumerate(entries) if entry.role != "wrap"}

    def is_listed(index: int) -> bool:
        if index >= len(entries):
            return False
        text = entries[index].text
        return bool(_PAGE_NUMBER.search(text)) or last.get(_title(text), 0) > index

    inside = False
    for index, entry in enumerate(entries):
        if _CONTENTS.fullmatch(entry.text.strip()):
            # An insurance policy has a section on contents too.
            inside = all(is_listed(index + step) for step in (1, 2))
        elif inside and entry.role != "wrap":
            inside = is_listed(index) and (entry.role != "row" or _title(entry.text) in last)
        if not inside:
            yield entry


def _title(text: str) -> str:
    return "".join(re.findall(r"[^\W\d]", text.lower()))
