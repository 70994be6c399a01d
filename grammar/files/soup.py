"""HTML to a tree that keeps count of lines, and which of its elements a reader of the page would skip."""

import re
import warnings
from typing import Any

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from neurosym.core.errors import InputError

# Stands for a line end that is no white space, because it was inside a tag, comment or script.
SILENT_NEWLINE = "\0"
# Pages wrap their content in many layers, which are no nesting of rules.
_MAX_ELEMENT_DEPTH = 500

_MARKUP = re.compile(
    r"(?P<unseen><!--.*?(?:-->|\Z)|<(?P<code>script|style)\b.*?(?:</(?P=code)\s*>|\Z)|<[!?][^<>]*+>)"
    r"""|(?P<tag></?[a-z](?:[^<>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=){0,300}+>)|<""",
    re.DOTALL | re.IGNORECASE,
)
# For each start tag: the open elements that it ends, and those that the search for them stops at.
_LIST_PARTS = ({"dt", "dd"}, {"dl"})
_CELLS = ({"td", "th"}, {"tr", "table"})
_IMPLIED_ENDS = {
    "li": ({"li"}, {"ul", "ol", "menu"}),
    "dt": _LIST_PARTS,
    "dd": _LIST_PARTS,
    "td": _CELLS,
    "th": _CELLS,
    "tr": ({"tr"}, {"table"}),
    "option": ({"option"}, {"select"}),
    "body": ({"head"}, {"html"}),
}
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre section summary table "
    "tbody tfoot thead tr ul".split()
)
_UNSEEN = frozenset(
    "title nav footer noscript template svg canvas iframe object select textarea dialog del s strike".split()
)
_UNSEEN_ROLES = frozenset(
    "navigation banner contentinfo search menu menubar dialog alertdialog tooltip".split()
)
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_FURNITURE = re.compile(
    r"hidden|d-none|sr-only|(?:\w+-)?visually-?hidden|skip-?(?:link|nav)|toc"
    r"|(?:(?:site|main|top|page|global|side)[-_]?)?(?:nav|navbar|navigation|menu|footer)"
    r"|(?:\w+-)?breadcrumbs?|(?:\w+-)?cookies?[-_](?:banner|notice|bar|consent|message)|(?:site|global)[-_]header",
    re.IGNORECASE,
)


class _Soup(BeautifulSoup):
    """Python's HTML parser leaves optional end tags open, and nests without limit."""

    def handle_starttag(self, name: str, *args: Any, **kwargs: Any) -> Tag | None:
        ended, scope = _IMPLIED_ENDS.get(name, (set(), set()))
        for tag in reversed(self.tagStack if ended else []):
            if tag.name in ended:
                self.handle_endtag(tag.name)
            if tag.name in ended or tag.name in scope:
                break
        if name in BLOCKS and self.tagStack[-1].name == "p":
            self.handle_endtag("p")
        if len(self.tagStack) > _MAX_ELEMENT_DEPTH:
            raise InputError(f"has elements nested more than {_MAX_ELEMENT_DEPTH} deep.")
        return super().handle_starttag(name, *args, **kwargs)


def parse_html(text: str) -> BeautifulSoup:
    """A tree whose strings hold every line end of the source, as itself or as SILENT_NEWLINE."""
    text = re.sub(r"&#(?:0*10|[xX]0*[aA]);|&NewLine;", " ", text)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)
        return _Soup(_MARKUP.sub(_tidy, text), "html.parser", preserve_whitespace_tags={"[document]"})


def _tidy(match: re.Match[str]) -> str:
    if match[0] == "<":
        return "&lt;"
    return (match["tag"] or "").replace("\n", " ") + SILENT_NEWLINE * match[0].count("\n")


def main_content(soup: BeautifulSoup) -> Tag | None:
    found = [tag for tag in soup.find_all(True) if tag.name == "main" or tag.get("role") == "main"]
    return found[0] if len(found) == 1 and found[0].get_text().strip() and not is_unseen(found[0]) else None


def is_unseen(tag: Tag) -> bool:
    """Whether it is hidden, struck out, or part of the site rather than of the page."""
    if tag.name in _UNSEEN:
        return True
    if tag.name == "button":
        # An accordion's title is a button, often inside a heading.
        return not (is_accordion(tag) or (tag.parent and re.fullmatch(r"h[1-6]|dt", tag.parent.name)))
    if tag.name == "header" and tag.parent and tag.parent.name == "body" and not tag.find("h1"):
        return True
    if tag.name == "aside" and _is_links(tag):
        return True
    if not tag.attrs or tag.name in ("html", "body"):
        return False
    names = [*tag.get_attribute_list("class"), str(tag.get("id", ""))]
    if tag.get("hidden") not in (None, "until-found") or tag.get("aria-hidden") == "true":
        # A closed accordion or tab is one click from being read.
        return not (tag.get("role") == "tabpanel" or re.search("accordion|collaps", " ".join(names)))
    return bool(
        tag.get("role") in _UNSEEN_ROLES
        or _UNSEEN_STYLE.search(str(tag.get("style", "")))
        or (any(map(_FURNITURE.fullmatch, names)) and not re.fullmatch(r"h[1-6]", tag.name))
    )


def is_accordion(tag: Tag) -> bool:
    opens = tag.name == "button" and tag.has_attr("aria-controls") and not tag.has_attr("aria-haspopup")
    control = (
        re.match(r"\s*(?:(?:show|hide|read|see|view|open|close|toggle|expand)\b|menu|search)", tag.text, re.I)
        if opens
        else None
    )
    return opens and not control


def _is_links(tag: Tag) -> bool:
    items = tag.find_all("li", limit=20)
    return bool(items) and all(item.find("a") for item in items)
