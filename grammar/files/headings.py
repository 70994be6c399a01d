"""Headings that only their look sets apart, and the level of every heading."""

from dataclasses import dataclass, field

from neurosym.grammar.files import wording
from neurosym.grammar.files.unwrap import Unit


@dataclass
class Headings:
    capitals: bool
    # In a document that marks its headings up, a short line is just a short line.
    marked_up: bool
    # The open headings' styles and levels, outermost first.
    path: list[tuple[str, int]] = field(default_factory=list)
    ordinals: dict[str, int] = field(default_factory=dict)

    def style(self, unit: Unit, following: Unit | None, in_list: bool) -> str | None:
        """What makes this unit a heading, if anything. `in_list` says that an item is expected here."""
        line, marker, text = unit.first, unit.marker, unit.text
        if line.level:
            return "markup"
        if line.depth or (marker and not marker.label) or text.lower() in wording.CONNECTIVES:
            return None
        if line.underline and len(text) <= 100 and not text.endswith(".") and not (marker and in_list):
            return line.underline
        if line.bold and not marker and text.endswith("?") and len(text) <= 200:
            return "bold"
        if not wording.could_be_title(text):
            return None
        if line.bold and len(unit.lines) == 1 and not text.lower().endswith((" if", " must", " unless")):
            return marker.style if marker else "bold"
        if following is None:
            return None
        shouts = text.isupper() and not self.capitals and not wording.awaits_list(text)
        if not marker:
            if shouts and sum(map(str.isalpha, text)) > 3:
                return "capitals"
            return "short" if not self.marked_up and wording.reads_as_title(text) else None
        # "2.0" heads the paragraphs "2.1" and "2.2", though its marker has their style.
        if marker.label.endswith(".0") and (shouts or wording.reads_as_title(text)):
            return marker.style
        if in_list or not (shouts or wording.reads_as_title(text)):
            return None
        if following.marker is None:
            return marker.style
        if following.marker.style == marker.style:
            return None
        in_series = self.ordinals.get(marker.style) == marker.ordinal - 1
        subdivided = following.marker.label.startswith(marker.label + ".")
        brief = len(text.split()) <= 3 and not any(map(str.isdigit, text)) and following.first.gap
        return (
            marker.style if shouts or in_series or subdivided or brief or wording.names_list(text) else None
        )

    def level(self, unit: Unit, style: str) -> int:
        """As in reStructuredText, a style that is not yet open goes one level down."""
        if unit.marker:
            self.ordinals[unit.marker.style] = unit.marker.ordinal
        level = unit.first.level or dict(self.path).get(style) or (self.path[-1][1] + 1 if self.path else 1)
        if style == "short" and not self.path and wording.is_title_case(unit.text):
            style = "title"
        elif style == "short" and self.path[:1] == [("title", 1)] and self._is_second_title(unit):
            style, level = "title", 1
        self.path = [*(each for each in self.path if each[1] < level), (style, level)]
        return level

    def _is_second_title(self, unit: Unit) -> bool:
        return wording.is_title_case(unit.text) and wording.names_list(unit.text) and len(self.path) == 1
