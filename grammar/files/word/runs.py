"""The words of one paragraph, as they read with every tracked change accepted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from neurosym.grammar.files.markers import NOTE_MARK
from neurosym.grammar.files.word.package import Element, attribute, child, integer, is_on, name
from neurosym.grammar.files.word.styles import Styles, is_unseen

# Stand in a paragraph's text where the author, or else Word's last layout, began a new page.
PAGE_BREAK, PAGE_TURN = "\f", "\v"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-"}
_SKIPPED = frozenset({"del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "Fallback", "rt"})
# The Symbol font's signs that change what a limit means.
_SYMBOLS = {"a3": "≤", "b3": "≥", "3c": "<", "3e": ">", "b1": "±", "b4": "×", "b0": "°", "6d": "µ", "3d": "="}


@dataclass
class Words:
    text: str = ""
    bold: bool = True
    # How many characters have each size, in half points.
    sizes: Counter[int] = field(default_factory=Counter)
    boxes: list[Element] = field(default_factory=list)
    # Each is "footnote" or "endnote", with its id.
    notes: list[tuple[str, str | None]] = field(default_factory=list)


def contents(element: Element, *wanted: str) -> Iterator[Element]:
    """The nearest descendants of these names, through links, insertions and content controls."""
    for each in element:
        tag = name(each)
        if tag in wanted:
            yield each
        elif tag not in _SKIPPED and not (tag == "sdt" and _is_filler(each)):
            yield from contents(each, *wanted)


def read_words(paragraph: Element, styles: Styles, words: Words) -> None:
    """Add a paragraph's runs to `words`."""
    parts = [words.text]
    for run in contents(paragraph, "r"):
        font = styles.font(run, paragraph)
        if is_unseen(font):
            parts += [PAGE_TURN for each in run if name(each) == "lastRenderedPageBreak"]
            continue
        text = "".join(_text(each, words) for each in run)
        if attribute(font.get("vertAlign")) == "superscript" and NOTE_MARK.fullmatch(text):
            text = "^" + text
        elif attribute(font.get("rFonts"), "ascii") == "Symbol":
            text = "".join(_SYMBOLS.get(f"{ord(c):04x}"[2:], c) if c >= "\uf000" else c for c in text)
        if any(map(str.isalpha, text)):
            words.bold &= is_on(font.get("b"))
            words.sizes[integer(font.get("sz")) or 20] += len(text)
        parts.append(text)
    words.text = "".join(parts)


def _text(element: Element, words: Words) -> str:
    tag = name(element)
    if tag == "t":
        return (element.text or "").replace("\n", " ")
    if tag == "br":
        return PAGE_BREAK if attribute(element, "type") == "page" else "\n"
    if tag == "lastRenderedPageBreak":
        return PAGE_TURN
    if tag == "sym":
        code = (attribute(element, "char") or "")[-2:].lower()
        return _SYMBOLS.get(code, "•") if attribute(element, "font") == "Symbol" else "•"
    if tag in ("footnoteReference", "endnoteReference"):
        words.notes.append((tag.removesuffix("Reference"), attribute(element, "id")))
    elif tag not in _SKIPPED:
        words.boxes += contents(element, "txbxContent")
    return _CHARACTERS.get(tag, "")


def _is_filler(control: Element) -> bool:
    """Whether a content control shows only its prompt, or is a table of contents."""
    gallery = attribute(child(control, "sdtPr", "docPartObj", "docPartGallery"))
    return is_on(child(control, "sdtPr", "showingPlcHdr")) or gallery == "Table of Contents"
