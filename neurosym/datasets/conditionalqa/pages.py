"""A gov.uk page as the data set gives it: a flat list of HTML elements."""

import re
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import groupby

# The text between the tags is not escaped, so an HTML parser would misread some of it.
_ELEMENT = re.compile(r"\s*<(\w+)>(.*)</\1>\s*", re.DOTALL)
_HEADING = re.compile(r"h[1-6]")
_LISTED = ("li", "tr")


def split_element(element: str) -> tuple[str, str]:
    """Its tag and its text. Anything but one element is a paragraph."""
    found = _ELEMENT.fullmatch(element)
    tag, text = (found[1].lower(), found[2]) if found else ("p", element)
    return tag, " ".join(text.split())


def is_heading(element: str) -> bool:
    return bool(_HEADING.fullmatch(split_element(element)[0]))


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    # Exactly as in the file, since conditions are scored by equality with these.
    contents: tuple[str, ...]
    # Whether it has only some of the published page's sections.
    partial: bool = False

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(split_element(element)[1] for element in self.contents)

    @cached_property
    def ancestors(self) -> tuple[tuple[int, ...], ...]:
        """For each element, the headings above it, then its list's lead-in or its table's first row."""
        found: list[tuple[int, ...]] = []
        headings: dict[str, int] = {}
        lead: tuple[int, ...] = ()
        previous = ""
        for at, element in enumerate(self.contents):
            tag = split_element(element)[0]
            if _HEADING.fullmatch(tag):
                headings = {level: place for level, place in headings.items() if level < tag}
            if tag not in _LISTED or (previous in _LISTED and previous != tag):
                lead = ()
            found.append((*headings.values(), *lead))
            if _HEADING.fullmatch(tag):
                headings[tag] = at
            elif tag not in _LISTED or (tag == "tr" and previous != "tr"):
                lead = (at,)
            previous = tag
        return tuple(found)

    def lead_in(self, at: int) -> int | None:
        """The paragraph or first row that an item or a row stands under."""
        return next((above for above in self.ancestors[at] if not is_heading(self.contents[above])), None)

    @cached_property
    def html(self) -> str:
        """The page for the pipeline. Element n, counted from 0, is on line n + 2."""
        lines = [
            f"<html><body><h1>{escape(' '.join(self.title.split()))}</h1>" if self.title else "<html><body>"
        ]
        for tag, run in groupby(map(split_element, self.contents), key=lambda element: element[0]):
            rendered = [_rendered(tag, text) for _, text in run]
            if wrapper := {"li": "ul", "tr": "table"}.get(tag):
                rendered[0] = f"<{wrapper}>{rendered[0]}"
                rendered[-1] += f"</{wrapper}>"
            lines += rendered
        return "\n".join([*lines, "</body></html>"])

    def at_line(self, line: int | None) -> int | None:
        """The element on a line of `html`."""
        return line - 2 if line is not None and 0 <= line - 2 < len(self.contents) else None


def _rendered(tag: str, text: str) -> str:
    if tag == "tr":
        cells = (escape(cell.strip(), quote=False) for cell in text.split("|"))
        return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
    tag = tag if tag == "li" or _HEADING.fullmatch(tag) else "p"
    return f"<{tag}>{escape(text, quote=False)}</{tag}>"
