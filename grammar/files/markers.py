"""Bullets, numbers and letters at the start of a line."""

import re
from dataclasses import dataclass, replace

# Word's second and third levels, which are pasted with no indentation. Two stars are wiki syntax.
SUB_BULLETS = frozenset({"o", "◦", "○", "▪", "§", "\uf0a7", "**", "***"})
# The bullets that are nothing else even in the middle of a line.
INLINE_BULLETS = "•◦▪●■\uf0b7"
# What a superscript says when it refers to a footnote.
NOTE_MARK = re.compile(r"[\[(]?[\d*†‡]+[\])]?")
_GLYPHS = "•◦▪▫■□●○‣⁃∙·➢➤➔►▶▸→✓✔☐☑❖◆◇♦\ue000-\uf8ff"

_BULLET = re.compile(
    rf"(?:([{_GLYPHS}])\s*|(\[)[ xX]?\] +"
    rf"|(\*{{1,3}}|[-+–—−])(?:\s+|$)|([-–])(?=[^\W\d]{{2}})|(o|O(?=\t|  ))(?:\s+|$)"
    r"|(§)(?:\t\s*| +(?![\d ])))(?:\[[ xX]\] +)?"
)
_LABEL = r"\d{1,3}[A-Z]?|[a-zA-Z]|[ivxl]{2,7}|[IVXL]{2,7}"
_NUMBER = re.compile(
    rf"(?:\((?P<round>{_LABEL}|(?P<twice>[a-z])(?P=twice))\)(?:\s+|$|(?=[(A-Za-z]{{2}}))"
    rf"|(?P<half>{_LABEL})\.?\)(?:\s+|$|(?=[A-Za-z]))"
    r"|(?P<decimal>[A-Z]?\d{1,3}(?:\.\d{1,3}){1,9}|[A-Z]\.?\d{1,2})(?P<stop>\.)?(?:\s+|(?=\())"
    rf"|(?P<dot>{_LABEL})\.(?:[—–-]?(?=\()|\s+|$|(?<=\d\.)(?=[A-Za-z]{{2}}))"
    r"|(?P<plain>\d{1,3})(?:\t\s*| {2,}|(?=\(\d)| (?=\(1\))))"
)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


@dataclass(frozen=True)
class Marker:
    # A bullet's glyph, or the first marker of its series, such as "(a)", "i." or "1.1".
    style: str
    # Where the line's own text starts.
    end: int
    label: str = ""
    ordinal: int = 0
    # It could be an initial or an amount, so it counts only beside another of its series.
    weak: bool = False

    @property
    def is_roman(self) -> bool:
        return self.style.strip("().") in ("i", "I")

    def as_letter(self) -> "Marker":
        """The other reading of (i), (v) and (x)."""
        style = self.style.replace("i", "a").replace("I", "A")
        return replace(self, style=style, ordinal=ord(self.label.lower()) - 96)


def find_marker(text: str, capitals: bool = False) -> Marker | None:
    if match := _BULLET.match("o" + text[1:] if capitals and text.startswith("O ") else text):
        glyph = match[match.lastindex or 0]
        return Marker(glyph.lower(), match.end())
    if not (match := _NUMBER.match(text)):
        return None
    end = match.end()
    if label := match["decimal"]:
        style = re.sub(r"\d+", "1", re.sub("[A-Z]", "A", label))
        sure = match["stop"] or (label[0].isdigit() and text[end : end + 2].istitle() and label[-1] != "5")
        return Marker(style, end, label, int(re.findall(r"\d+", label)[-1]), weak=not sure)
    shape, label = next(
        (shape, match[name])
        for name, shape in (("round", "({})"), ("half", "{})"), ("dot", "{}."), ("plain", "{}."))
        if match[name]
    )
    first, ordinal = _series(label)
    weak = bool(match["plain"] or (match["dot"] and label.isalpha() and len(label) == 1))
    return Marker(shape.format(first), end, label, ordinal, weak and not text.startswith("(", end))


def count_as(ordinal: int, first: str) -> str:
    """The label of an HTML list's item, in the series that starts with `first`."""
    if first in ("a", "A") and 0 < ordinal <= 26:
        return chr(ord(first) + ordinal - 1)
    if first in ("i", "I") and 0 < ordinal < 40:
        units = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        numeral = "x" * (ordinal // 10) + units[ordinal % 10]
        return numeral if first == "i" else numeral.upper()
    return str(ordinal)


def _series(label: str) -> tuple[str, int]:
    if digits := re.match(r"\d+", label):
        return "1", int(digits[0])
    lower = label.lower()
    if lower != "l" and set(lower) <= set(_ROMAN):
        values = [_ROMAN[letter] for letter in lower]
        total = sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))
        return "i" if label.islower() else "I", total
    return "a" if label.islower() else "A", ord(lower[0]) - 96 + 26 * (len(label) - 1)
