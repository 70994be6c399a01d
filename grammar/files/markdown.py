"""Markdown to lines, by way of HTML with the same line numbers.

Lists are left as they were typed, for the layout to read: CommonMark knows neither "•" nor "(a)", and
people mix those with its own markers.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_DEPTH
from neurosym.grammar.files.html import html_lines
from neurosym.grammar.files.lines import Line
from neurosym.grammar.files.markers import find_marker
from neurosym.grammar.files.soup import BLOCKS

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_PARSER.disable(["list", "code", "lheading", "hr", "blockquote"])
_BLOCK_PARSER = MarkdownIt("commonmark").enable("table")
_BLOCK_PARSER.disable(["list", "code", "lheading", "hr", "blockquote", "inline"])
# The parser's time grows faster than the markup in one paragraph does.
_MAX_PARAGRAPH_MARKS = 2_000

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=[\w\"-]+ ?[:=]|#|\1)(.*?)^(?:\1|\.\.\.) *$", re.S | re.M)
_TITLE = re.compile(r"""^title ?[:=] *["']?(\w.*?)["']? *$""", re.MULTILINE)
_TEMPLATE = re.compile(r"\{%[^{}]*%\}|\{\{[<%][^{}]*\}\}|\{[:#][^{}\n]*\}|(?<=\]\()\{\{[^{}]*\}\}")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->|\{%-? *comment *-?%\}.*?(?:endcomment *-?%\}|\Z)", re.DOTALL)
_ABBREVIATION = re.compile(r"^\*\[[^\[\]\n]+\]: .*", re.MULTILINE)
_QUOTE = re.compile(r"^ {0,3}(?:>(?![= ]*[\d£$€]\d*(?![.)] )) ?)++", re.MULTILINE)
_UNSPACED_HEADING = re.compile(r"^(#{1,6})(?=[A-Z][A-Za-z])", re.MULTILINE)
_INLINE_MARK = re.compile(r"[\\`*_\[<&~]")
_RAW = re.compile(r"\s*<(?:script|style|pre)", re.IGNORECASE)
_INLINE_TAGS = frozenset(
    "a abbr b big br button cite code del em font i iframe img input ins kbd label mark noscript path q s "
    "script small span strike strong style sub sup svg td th time u wbr".split()
)


def markdown_lines(text: str) -> list[Line]:
    text, title = _without_front_matter(text)
    text = _TEMPLATE.sub(_newlines, _COMMENT.sub(_newlines, _ABBREVIATION.sub("", text)))
    text = _UNSPACED_HEADING.sub(r"\1 ", _QUOTE.sub(_unquote, text))
    source = text.split("\n")
    output = [""] * len(source)
    env: dict[str, Any] = {}
    for start, html in _render(_BLOCK_PARSER.parse(text, env), source, env):
        for number, line in enumerate(html.split("\n"), start):
            output[min(number, len(output) - 1)] += line
    lines = html_lines("\n".join(output), typed=True)
    return [title, *lines] if title and not any(line.level == 1 for line in lines) else lines


def _without_front_matter(text: str) -> tuple[str, Line | None]:
    if not (matter := _FRONT_MATTER.match(text)):
        return text, None
    title = _TITLE.search(matter[0])
    line = title and Line(title[1], text.count("\n", 0, title.start()) + 1, gap=True, level=1)
    return _newlines(matter) + text[matter.end() :], line or None


def _newlines(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _unquote(match: re.Match[str]) -> str:
    if match[0].count(">") > MAX_DEPTH:
        raise InputError(f"has quotations nested more than {MAX_DEPTH} deep.")
    return ""


def _render(tokens: list[Token], source: list[str], env: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """Pieces of HTML, each with the index of the line that it starts on."""
    start = 0
    for token, before in zip(tokens, [None, *tokens], strict=False):
        start, end = token.map or (start, start)
        if token.type == "fence":
            yield start, "\n" + escape(token.content)
        elif token.type == "html_block" and _RAW.match(token.content):
            yield start, token.content
        elif token.type in ("paragraph_open", "html_block"):
            yield from _paragraph(source, start, end, env)
        elif token.type == "inline" and before and before.type != "paragraph_open":
            yield start, _inline(token.content, env)
        elif re.fullmatch("h[1-6]|t[rdh]", token.tag):
            yield start, f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"


def _paragraph(source: list[str], start: int, end: int, env: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """Render each item on its own, so that its marker is never taken for emphasis."""
    edges = [n for n in range(start + 1, end) if find_marker(source[n].lstrip())]
    for first, last in zip([start, *edges], [*edges, end], strict=True):
        lines = source[first:last]
        indents = [line[: len(line) - len(line.lstrip())] for line in lines]
        body = "\n".join(line.strip() for line in lines)
        marker = find_marker(body.partition("\n")[0])
        cut = marker.end if marker else 0
        rendered = (body[:cut] + _inline(body[cut:], env)).split("\n")
        yield first, "\n".join(indent + line for indent, line in zip(indents, rendered, strict=False))


def _inline(text: str, env: dict[str, Any]) -> str:
    marks = len(_INLINE_MARK.findall(text))
    if not marks:
        return text
    if marks > _MAX_PARAGRAPH_MARKS and "\n" in text:
        lines = text.split("\n")
        middle = len(lines) // 2
        return "\n".join(_inline("\n".join(half), env) for half in (lines[:middle], lines[middle:]))
    return "".join(map(_span, _PARSER.parseInline(text, env)[0].children or []))


def _span(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline":
        # "income <limit and age >18" only looks like a tag.
        name = re.match(r"</?([\w-]*)", token.content.lower())
        known = name and (not name[1] or "-" in name[1] or name[1] in BLOCKS | _INLINE_TAGS)
        return token.content if known else escape(token.content)
    if token.tag in ("strong", "s"):
        return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
    return "" if token.type == "image" else escape(token.content, quote=False)
