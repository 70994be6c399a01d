"""Choose a document's reader."""

import re
from pathlib import PurePath

from neurosym.core.document import Document
from neurosym.core.errors import InputError
from neurosym.grammar.files.decoding import check_text, normalise
from neurosym.grammar.files.extract import is_extract, read_extract
from neurosym.grammar.files.language import language_warnings
from neurosym.grammar.files.layout import lay_out
from neurosym.grammar.files.lines import Line, plain_lines
from neurosym.grammar.files.markers import INLINE_BULLETS

# Time goes by lines and markup, not by bytes. No real document under the size limit has more.
MAX_MARKS = 200_000

_HTML_START = re.compile(r"\s*<(?:!doctype|\?xml|html|head|body|meta)\b", re.IGNORECASE)
_HTML_BLOCK = re.compile(r"</?(?:p|li|ul|ol|h[1-6]|div|table|tr|br|body)(?:\s[^<>]*|/)?>", re.IGNORECASE)
_MARKDOWN_BLOCK = re.compile(
    r"^ {0,3}(?:#{1,6}[ \t]+(?!of\b)\S|#{2,6}\w|```|> +[a-z*-])|\A---\n", re.M | re.I
)
_MARKDOWN_INLINE = re.compile(
    r"(?<![\w*])[*_]{1,3}[^\s*_][^*_\n]{0,300}+(?<!\s)[*_]{1,3}(?!\w)|~~\w|\]\(\S|\\[<>*.\[\]_#~^-]"
    r"|--:? ?\| ?:?--|</(?:a|b|i|s|em|strong|del|span)>|<!--|&(?:amp|nbsp|lt|gt|pound|#\d+);"
)


def parse_document(text: str, name: str = "") -> Document:
    """Read plain text, Markdown, HTML or an extract, by the look of the text and the extension of `name`.

    >>> [(b.kind, b.text) for b in parse_document("You can join if:\\n• you are 18").blocks]
    [('paragraph', 'You can join if:'), ('item', 'you are 18')]
    """
    check_text(text, name)
    try:
        text = normalise(text)
        if is_extract(text):
            _check_marks(text, "\n")
            lines, pages, warnings = read_extract(text)
        else:
            lines, pages, warnings = _lines(text, PurePath(name).suffix.lower()), {}, ()
        blocks = lay_out(lines)
    except InputError as error:
        raise InputError(f"{name or 'The rule text'} {error}") from None
    if not blocks:
        raise InputError(f"{name or 'The rule text'} has no text to read, only markup.")
    return Document(tuple(blocks), warnings + language_warnings(blocks), pages)


def _lines(text: str, suffix: str) -> list[Line]:
    # The parsers are imported late, so that answering from a .rules file does not wait for them.
    if _is_html(text, suffix):
        from neurosym.grammar.files.html import html_lines

        _check_marks(text, "\n<" + INLINE_BULLETS)
        return html_lines(text)
    if suffix in (".md", ".markdown") or any(
        sign.search(text) for sign in (_MARKDOWN_BLOCK, _MARKDOWN_INLINE, _HTML_BLOCK)
    ):
        from neurosym.grammar.files.markdown import markdown_lines

        _check_marks(text, "\n<[|*_`~&\\" + INLINE_BULLETS)
        return markdown_lines(text)
    _check_marks(text, "\n")
    return plain_lines(text)


def _is_html(text: str, suffix: str) -> bool:
    if suffix in (".md", ".markdown"):
        return False
    if suffix in (".html", ".htm", ".xhtml") or _HTML_START.match(text):
        return bool(re.search(r"<[a-zA-Z!]", text))
    return text.lstrip().startswith("<") and bool(_HTML_BLOCK.search(text)) and not _has_markdown(text)


def _has_markdown(text: str) -> bool:
    return bool(_MARKDOWN_BLOCK.search(text) or re.search(r"^[-*] ", text, re.MULTILINE))


def _check_marks(text: str, marks: str) -> None:
    if sum(map(text.count, marks)) > MAX_MARKS:
        raise InputError(
            f"has over {MAX_MARKS:,} lines and marks of markup. Give only the part with the rules."
        )
