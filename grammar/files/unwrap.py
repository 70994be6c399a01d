"""Join hard-wrapped lines, and leave apart those that were meant to be apart."""

import re
from dataclasses import dataclass, field, replace

from neurosym.grammar.files import wording
from neurosym.grammar.files.lines import Line, typed_rows
from neurosym.grammar.files.markers import Marker, find_marker

# The widths at which people and editors wrap text.
_NARROWEST, _WIDEST = 28, 135


@dataclass
class Unit:
    """The lines of one block."""

    lines: list[Line]
    marker: Marker | None = None
    text: str = field(default="", init=False)
    breaks: tuple[int, ...] = field(default=(), init=False)

    @property
    def first(self) -> Line:
        return self.lines[0]

    def finish(self) -> None:
        """Join the lines, without the marker, noting where each source line starts."""
        parts: list[str] = []
        breaks: list[int] = []
        length, number = 0, self.first.number
        for line in self.lines:
            skip = self.marker.end if self.marker and line is self.first else 0
            text = " ".join(line.text[skip:].split())
            if length and not re.search(r"[^\W\d]-$", parts[-1][-2:]):
                parts.append(" ")
                length += 1
            breaks += [length] * (line.number - number)
            breaks += [length + max(offset - skip, 0) for offset in line.breaks]
            number = line.number + len(line.breaks)
            parts.append(text)
            length += len(text)
        self.text, self.breaks = "".join(parts), tuple(breaks)


def unwrap(lines: list[Line], capitals: bool) -> list[Unit]:
    """`capitals` says that the whole document is in capitals, so that case tells nothing."""
    markers = _markers(lines, capitals)
    rows = typed_rows(["" if m or line.cells else line.text for line, m in zip(lines, markers, strict=True)])
    lines = [replace(line, cells=row) if row else line for line, row in zip(lines, rows, strict=True)]
    page = _Page(_width(lines, markers, capitals), capitals)
    units: list[Unit] = []
    for index, (line, marker) in enumerate(zip(lines, markers, strict=True)):
        unit = units[-1] if units else None
        if unit and marker and page.is_accident(unit, line, marker, markers[index + 1 : index + 6]):
            marker = None
        if unit and not marker and page.continues(unit, line):
            unit.lines.append(line)
        else:
            page.start(unit, line, marker)
            units.append(Unit([line], marker))
    for unit in units:
        unit.finish()
    return units


def _markers(lines: list[Line], capitals: bool) -> list[Marker | None]:
    found = [None if line.cells else find_marker(line.text, capitals) for line in lines]
    letters = [m.as_letter() for m in found if m and m.is_roman and len(m.label) == 1]
    seen = {(m.style, m.ordinal) for m in (*found, *letters) if m}

    def holds(marker: Marker, index: int) -> bool:
        if not marker.weak or lines[index].level:
            return True
        if marker.ordinal == 1 and marker.label.isalpha() and wording.leads_in(lines[index - 1].text):
            return True
        readings = [marker, marker.as_letter()] if marker.is_roman else [marker]
        return any((m.style, m.ordinal + step) in seen for m in readings for step in (-1, 1))

    return [m if m and holds(m, index) else None for index, m in enumerate(found)]


def _width(lines: list[Line], markers: list[Marker | None], capitals: bool) -> int | None:
    """The width that the text was wrapped at, going by the lines that surely break in mid-sentence."""
    widths = []
    listing = False
    for above, line, marker in zip(lines, lines[1:], markers[1:], strict=False):
        text = above.text
        if wording.leads_in(text) or wording.names_list(text):
            listing = True
        elif line.gap or marker:
            listing = False
        elif not wording.ends_sentence(text) and not above.cells:
            runs_on = line.text[0].islower() or (capitals and len(text) > 45)
            if wording.dangles(text) or (runs_on and not listing):
                widths.append(above.indent + len(text))
    return max((width for width in widths if _NARROWEST <= width <= _WIDEST), default=None)


def _matches_own_width(unit: Unit, line: Line) -> bool:
    """Whether the unit's last line, with the next word, would outrun the wrapped line before it."""
    if len(unit.lines) < 2:
        return False
    earlier, last = (each.indent + len(each.text) for each in unit.lines[-2:])
    return (
        _NARROWEST <= earlier <= _WIDEST and earlier < last + 1 + len(line.text.split(None, 1)[0]) < _WIDEST
    )


def _qualifies_whole_list(unit: Unit, line: Line) -> bool:
    """Whether a line after an item, such as "unless you own a car", goes on from the list's lead-in."""
    outdented = line.indent < unit.first.indent and wording.ends_item(unit.lines[-1].text)
    return outdented or wording.opens_proviso(line.text)


@dataclass
class _Page:
    width: int | None
    capitals: bool
    # Whether the current unit follows a lead-in without a marker, so that each line may be an item.
    listing: bool = False
    ordinals: dict[str, int] = field(default_factory=dict)

    def start(self, previous: Unit | None, line: Line, marker: Marker | None) -> None:
        above = previous.lines[-1].text if previous else ""
        if marker:
            self.ordinals[marker.style] = marker.ordinal
            self.listing = False
        elif wording.leads_in(above) or wording.names_list(above):
            self.listing = True
        elif line.gap:
            self.listing = False
            self.ordinals = {style: ordinal for style, ordinal in self.ordinals.items() if ordinal}

    def is_full(self, above: Line, line: Line) -> bool:
        """Whether the first word of `line` would not have fitted on the line above."""
        used = above.indent + len(above.text)
        needed = used + 1 + len(line.text.split(None, 1)[0])
        return self.width is not None and used <= self.width + 12 and needed > self.width - 2

    def is_accident(self, unit: Unit, line: Line, marker: Marker, later: list[Marker | None]) -> bool:
        """Whether wrapping happened to put a dash or a number at the start of a line."""
        above = unit.lines[-1]
        text = above.text
        if line.gap or above.level or wording.awaits_list(text) or wording.ends_sentence(text):
            return False
        if marker.label and wording.awaits_number(text) and marker.style != getattr(unit.marker, "style", ""):
            return True
        if wording.ends_item(text) or any(m and m.style == marker.style for m in later):
            return False
        if not marker.label:
            known = marker.style in self.ordinals
            broke_off = self.is_full(above, line) or (not unit.marker and len(text) >= 60)
            return marker.style in "-–—" and not known and broke_off
        in_series = marker.ordinal in (1, self.ordinals.get(marker.style, 0) + 1) or marker.is_roman
        return not in_series and (self.is_full(above, line) or wording.is_unfinished(text))

    def continues(self, unit: Unit, line: Line) -> bool:
        above = unit.lines[-1]
        text = above.text
        if line.level or line.cells or line.item is not None or above.level or above.cells:
            return False
        if unit.marker and len(unit.lines) == 1 and unit.marker.end == len(text):
            return True
        if line.gap or line.underline or (line.text.lower() in wording.CONNECTIVES and not self.width):
            return False
        full = self.is_full(above, line) or _matches_own_width(unit, line)
        if wording.leads_in(text):
            prose = min(len(text), len(line.text)) >= 60 and not wording.ends_item(line.text)
            return (full or prose) and not text.endswith(":") and line.indent == above.indent
        if wording.dangles(text):
            return True
        lower = line.text[0].islower()
        if not lower and (above.bold != line.bold or self._is_title(unit, line, full)):
            return False
        if unit.marker and line.indent > unit.first.indent:
            return True
        if unit.marker and not full and _qualifies_whole_list(unit, line):
            return False
        if self.listing:
            hangs = line.indent > unit.first.indent
            parallel = line.text.split(None, 1)[0] == unit.first.text.split(None, 1)[0]
            ended = wording.ends_sentence(text) or re.search(r";$|[;,] (and|or)$", text[-6:], re.IGNORECASE)
            return hangs or (full and not parallel and not ended and line.indent == above.indent)
        if wording.ends_sentence(text):
            return not unit.marker and (lower or (full and not wording.names_list(line.text.rstrip(":"))))
        if lower or wording.is_unfinished(text):
            return True
        if wording.names_list(line.text.rstrip(":")) or (unit.marker and line.indent < unit.first.indent):
            return False
        if self.width:
            return full and not (unit.marker and self._is_sentence(line.text) and len(unit.lines) == 1)
        if unit.marker or self._is_sentence(line.text):
            return False
        if self.capitals:
            return len(text) >= 50
        return wording.is_clause(text) and (len(text) >= 50 or wording.ends_sentence(line.text))

    def _is_title(self, unit: Unit, line: Line, full: bool) -> bool:
        text = unit.first.text[unit.marker.end if unit.marker else 0 :]
        if len(unit.lines) > 1 or not wording.could_be_title(text):
            return False
        if text.isupper() and not self.capitals and not line.text.isupper():
            return True
        return not full and wording.reads_as_title(text) and not (unit.marker and not unit.marker.label)

    def _is_sentence(self, text: str) -> bool:
        return not self.capitals and text.split(None, 1)[0] in ("You", "We", "The", "If", "This", "A", "An")
