"""The lines of a .rules file, parsed and nested by their indentation."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from lark import Lark, Token, UnexpectedInput

from neurosym.core.limits import MAX_DEPTH
from neurosym.grammar.files.decoding import normalise
from neurosym.grammar.rules_file.errors import Place

VERSION = 1
HEADER = re.compile(r"\s*rules\s+(\d[\d.]{0,9})\s*(?:#.*)?", re.IGNORECASE)

_FRAMED = re.compile(r"(?:\[([^\[\]]+?) ?(?:\.\.\.|…)\] )?(.+?)(?: \[(?:\.\.\.|…) ?([^\[\]]+)\])?")
_BRACES = re.compile(r"\{(\w+)[^{}]*\}$")
_NOTES = ("line", "doubt", "limit", "quantity", "wording", "opaque")
_KINDS = {"ALL": "all", "ANY": "any", "AT_LEAST": "at_least", "LAST_NOT": "not"}
_HINTS = {
    "OF": "Write 'at least 2 of'.",
    "NUMBER": "A whole number in digits must come here.",
    "PROBABILITY": "A probability such as 0.25 must come here.",
    "BOUNDS": "A limit such as 'age >= 67 years' must come here.",
    "OPAQUE": "A note is one of: line, page, doubt, limit, quantity, wording, no limit, opaque.",
    "_CLOSE": "Separate notes with commas, and close them with '}'.",
}
_GENERAL_HINT = (
    "Expected 'name: text', a name alone, 'all of', 'any of', 'at least 2 of' or 'not'. A name is one word."
)


@dataclass(frozen=True)
class Note:
    value: str
    place: Place


@dataclass
class Entry:
    """One line. Its kind is its keyword, "named", a group's kind, or a directive such as "@topic"."""

    kind: str
    place: Place
    name: str = ""
    k: int | None = None
    nots: int = 0
    # None without a colon. A condition's quoted text may come with its `before` and `after`.
    texts: tuple[str, ...] | None = None
    quoted: bool = False
    commented: bool = False
    notes: dict[str, Note] = field(default_factory=dict)
    children: list["Entry"] = field(default_factory=list)

    @property
    def text(self) -> str:
        if self.texts and len(self.texts) > 1:
            raise self.place.error("Only one quoted text can come here.")
        return self.texts[0] if self.texts else ""

    @property
    def conditions(self) -> list["Entry"]:
        """The lines under it that are conditions, names or groups."""
        return [child for child in self.children if child.kind in ("named", *_KINDS.values())]

    def framed(self) -> tuple[str, ...]:
        """A condition's or an answer's `before`, `text` and `after`."""
        if self.texts and len(self.texts) == 3:
            return self.texts
        match = None if self.quoted else _FRAMED.fullmatch(self.text)
        return match.groups("") if match else ("", self.text, "")


def significant_lines(text: str, file: str = "") -> Iterator[Place]:
    for number, line in enumerate(normalise(text).split("\n"), 1):
        if (stripped := line.strip()) and not stripped.startswith("#"):
            yield Place(file, line.rstrip(), number, len(line) - len(line.lstrip()) + 1)


def parse_entries(text: str, file: str = "") -> list[Entry]:
    """The outermost lines after the header."""
    places = significant_lines(text, file)
    _check_header(next(places, Place(file, "", 1)))
    top: list[Entry] = []
    # For each open level, its indentation and its lines so far.
    levels: list[tuple[str, list[Entry]]] = []
    for place in places:
        indent = place.source[: place.column - 1]
        if not levels:
            levels.append((indent, top))
        elif indent != levels[-1][0] and indent.startswith(levels[-1][0]):
            levels.append((indent, levels[-1][1][-1].children))
        while levels and indent != levels[-1][0]:
            levels.pop()
        if not levels:
            raise place.error("This indentation matches no line above. Do not mix tabs and spaces.")
        if len(levels) > MAX_DEPTH + 2:
            raise place.error(f"The rules are nested more than {MAX_DEPTH} deep.")
        levels[-1][1].append(_entry(place))
    return top


def descend(entries: list[Entry]) -> Iterator[tuple[int, Entry]]:
    stack = [(0, entry) for entry in reversed(entries)]
    while stack:
        depth, entry = stack.pop()
        yield depth, entry
        stack += [(depth + 1, child) for child in reversed(entry.children)]


def checksum(entries: list[Entry]) -> str:
    """A digest of what the rules say. Comments, white space and the document's location are no part of it."""
    content = [
        [depth, e.kind, e.name, e.k, e.nots, e.texts or [], sorted((k, n.value) for k, n in e.notes.items())]
        for depth, e in descend(entries)
        if e.kind not in ("@checksum", "@source")
    ]
    return hashlib.sha256("".join(json.dumps(content).split()).encode()).hexdigest()[:16]


def _check_header(place: Place) -> None:
    if not (match := HEADER.fullmatch(place.source)):
        raise place.error(f"A .rules file starts with the line 'rules {VERSION}'.")
    if match[1] != str(VERSION):
        raise place.at(match.start(1) + 1).error(
            f"This file is in format {match[1]}, and this neurosym reads format {VERSION}. "
            "If a newer neurosym wrote it, upgrade."
        )


@cache
def _parser() -> Lark:
    return Lark(Path(__file__).with_name("rules.lark").read_text(encoding="utf-8"), parser="lalr")


def _entry(place: Place) -> Entry:
    try:
        tree = _parser().parse(place.source)
    except UnexpectedInput as error:
        expected = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
        at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        hint = next((hint for name, hint in _HINTS.items() if name in expected), _GENERAL_HINT)
        raise place.at(len(place.source) + 1 if at_end else error.column).error(hint) from None
    entry = Entry("named", place)
    note = ""
    for token in tree.scan_values(lambda value: isinstance(value, Token)):
        here = place.at(token.column or 1)
        value = _unquote(token, here) if token.type == "STRING" else token.strip()
        if token.type.lower() in (*_NOTES, "page", "sha256", "no_limit"):
            note = token.type.lower().replace("_", " ")
            if note in entry.notes:
                raise here.error(f"The note '{note}' is given twice.")
            entry.notes[note] = Note("", here)
        elif token.type == "COMMENT":
            entry.commented = True
        elif note:
            entry.notes[note] = Note(value, here)
        else:
            _take(entry, token.type, value, here)
    return entry


def _take(entry: Entry, kind: str, value: str, place: Place) -> None:
    if kind == "NOT":
        entry.nots += 1
    elif kind in _KINDS:
        entry.kind = _KINDS[kind]
    elif kind in ("RESULT", "DEFINE", "ANSWER", "ANSWERS", "DIRECTIVE"):
        entry.kind = value.lower()
    elif kind == "NUMBER":
        entry.k, entry.place = int(value), place
    elif kind in ("COLON", "EXACTLY"):
        entry.texts, entry.quoted = (), kind == "EXACTLY"
    elif entry.texts is not None:
        entry.texts += (value,)
        if kind == "TEXT" and (braces := _BRACES.search(value)):
            _check_spelling(braces[1], place.at(place.column + braces.start(1)))
    elif kind != "OF":
        entry.name, entry.place = value, place


def _check_spelling(word: str, place: Place) -> None:
    """A mistyped note would otherwise pass for text, and be ignored."""
    if close := get_close_matches(word.lower(), _NOTES, 1, 0.8):
        raise place.error(f"'{word}' is not a note. Did you mean '{close[0]}'?")


def _unquote(token: str, place: Place) -> str:
    try:
        return json.loads(token, strict=False)
    except json.JSONDecodeError:
        raise place.error("Quoted text takes JSON's escapes only. Write a backslash as two.") from None
