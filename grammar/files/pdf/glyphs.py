"""A page's visible glyphs, gathered into pieces of text."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pdfminer.pdftypes import resolve1, resolve_all
from pdfplumber.page import Page

from neurosym.grammar.files.markers import NOTE_MARK, find_marker

UNKNOWN = "\ufffd"
_BOLD = re.compile(r"bold|black|heavy|demi|-medi$|cmbx|sfbx|[-,]bd", re.IGNORECASE)
_PICTURE_FONT = re.compile(r"dings|dingbat|awesome|icons", re.IGNORECASE)
_SYMBOLS = {"\uf0a3": "≤", "\uf0b3": "≥", "\uf03c": "<", "\uf03e": ">", "\uf0b1": "±", "\uf06d": "µ"}
# Where changes are tracked, LibreOffice prints an item's old number in brackets after its new one.
_RENUMBERED = re.compile(r"(\(?\w{1,4}[.)])?\[(\(?\w{1,4}[.)])\]")
# Gaps, in ems, that part words and that part pieces.
_WORD_GAP, _PIECE_GAP = 0.13, 0.9


@dataclass(frozen=True)
class Piece:
    """Text on one line with no wide gap in it. Lengths are in points, from the page's top left corner."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    # When the file draws it, which in most files is the order of reading.
    order: int = 0
    # Whether the file tags it as no part of the content.
    artifact: bool = False
    # For a row of a ruled table, what each cell holds.
    cells: tuple[tuple["Piece", ...], ...] = ()


def read_glyphs(page: Page) -> list[Piece]:
    """Each level glyph that is on the page and not struck out. Slanted ones are watermarks and stamps."""
    strokes = sorted(_strokes(page))
    heights = [stroke[0] for stroke in strokes]
    left, top, right, bottom = page.bbox
    glyphs, seen = [], set()
    for order, char in enumerate(page.chars):
        a, b, _, _, _, y = char["matrix"]
        baseline, size = char["bottom"] - (y - char["y0"]), char["size"]
        middle = (char["x0"] + char["x1"]) / 2
        # Shadows and imitation bold draw a glyph twice.
        key = char["text"], round(middle), round(baseline)
        if abs(b) > 0.1 * a or size <= 0 or key in seen:
            continue
        if not (left <= middle <= right and top <= baseline <= bottom):
            continue
        seen.add(key)
        font, text = str(char["fontname"]), str(_SYMBOLS.get(char["text"], char["text"]))
        if text.startswith(("(cid:", "\uffff")):
            text = UNKNOWN
        elif _PICTURE_FONT.search(font) and text.strip() and text not in "✓✔✗✘":
            text = "•"
        near = strokes[
            bisect_left(heights, baseline - 0.5 * size) : bisect_right(heights, baseline - size / 7)
        ]
        if any(start <= middle <= end for _, start, end in near):
            # It keeps its width, so that the words round it are still one line.
            text = ""
        bold, artifact = bool(_BOLD.search(font)), char.get("tag") == "Artifact"
        glyphs.append(Piece(text, char["x0"], char["x1"], baseline, round(size, 1), bold, order, artifact))
    return glyphs


def gather(glyphs: Sequence[Piece]) -> list[Piece]:
    """Join the glyphs that are drawn one after another along a line."""
    runs: list[list[Piece]] = []
    last = None
    for glyph in glyphs:
        if glyph.text.isspace():
            if last:
                runs[-1].append(glyph)
            continue
        size = max(glyph.size, last.size) if last else 0
        if not last or not (
            _level(glyph, last) and -0.6 * size < glyph.left - last.right < _PIECE_GAP * size
        ):
            runs.append([])
        runs[-1].append(glyph)
        last = glyph
    pieces = [_piece(run) for run in runs]
    return [
        piece
        for at, piece in enumerate(pieces)
        if piece and not (len(piece.text) < 7 and _is_struck_marker(runs, pieces, at))
    ]


def _is_struck_marker(runs: Sequence[list[Piece]], pieces: Sequence[Piece | None], at: int) -> bool:
    """Whether it is a bullet or number, and all that follows on its line is struck out."""
    piece = pieces[at]
    beside = [n for n in range(at + 1, min(at + 3, len(runs))) if _level(runs[n][0], runs[at][0])]
    struck = [glyph for n in (at, *beside) for glyph in runs[n] if not glyph.text]
    if not piece or not struck or any(pieces[n] for n in beside):
        return False
    end = max(glyph.right for glyph in runs[at] if glyph.text.strip())
    # A number with a full stop may be the end of a wrapped sentence, unless a tab follows it.
    tabbed = abs(struck[0].left - end - 0.28 * piece.size) > 0.1 * piece.size
    tabbed |= bool(_RENUMBERED.match("".join(glyph.text for glyph in runs[at])))
    return not any(map(str.isalnum, piece.text)) or bool(
        find_marker(piece.text) and (tabbed or ")" in piece.text)
    )


def _level(one: Piece, other: Piece) -> bool:
    return abs(one.baseline - other.baseline) < 0.6 * max(one.size, other.size)


def drawn_bullets(page: Page, pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Browsers draw a bullet as a small shape before its line."""
    starts = sorted(pieces, key=lambda piece: piece.baseline)
    heights = [piece.baseline for piece in starts]
    marked = set()
    for shape in (*page.curves, *page.rects):
        width, middle = shape["width"], (shape["top"] + shape["bottom"]) / 2
        if not (2 <= width <= 9 and abs(width - shape["height"]) < 0.5):
            continue
        line = starts[bisect_left(heights, middle) : bisect_right(heights, middle + 8)]
        for piece in line:
            if 0 < piece.left - shape["x1"] < 2 * piece.size and piece.order not in marked:
                marked.add(piece.order)
                yield replace(piece, text="•", left=shape["x0"], right=shape["x1"])


def _piece(run: list[Piece]) -> Piece | None:
    inked = [glyph for glyph in run if glyph.text.strip()]
    if not inked:
        return None
    size, baseline = Counter((glyph.size, round(glyph.baseline, 1)) for glyph in inked).most_common(1)[0][0]
    parts, raised = [], ""
    for before, glyph in zip([run[0], *run], run, strict=False):
        gap = glyph.left - before.right > _WORD_GAP * size
        is_raised = glyph.size < 0.9 * size and baseline - glyph.baseline > 0.2 * size
        if gap or not is_raised:
            parts += ["^" * bool(NOTE_MARK.fullmatch(raised)), raised, " " * gap]
            raised = ""
        if is_raised:
            raised += glyph.text
        else:
            parts.append(glyph.text)
    parts += ["^" * bool(NOTE_MARK.fullmatch(raised)), raised]
    text = re.sub(r" (?=[,.;:](?: |$))" if any(not g.text for g in run) else "^$", "", _spaced(parts))
    if renumbered := _RENUMBERED.match(text):
        text = (renumbered[1] or renumbered[2]) + text[renumbered.end() :]
    letters = [glyph for glyph in inked if glyph.text.isalpha()]
    solid = [glyph for glyph in run if not glyph.text.isspace()]
    bold = bool(letters) and all(glyph.bold for glyph in letters)
    return replace(
        inked[0],
        text=text,
        left=solid[0].left,
        right=solid[-1].right,
        baseline=baseline,
        size=size,
        bold=bold,
    )


def _spaced(parts: list[str]) -> str:
    # A soft hyphen is only drawn where a line breaks.
    return re.sub("\xad$", "-", " ".join("".join(parts).split()))


def _strokes(page: Page) -> Iterator[tuple[float, float, float]]:
    """The height, start and end of each thin level line, drawn or added as a strike-out comment."""
    for shape in (*page.lines, *page.rects, *page.curves):
        if shape["height"] < 2 and shape["width"] > 2:
            yield (shape["top"] + shape["bottom"]) / 2, shape["x0"], shape["x1"]
    for points in _struck_areas(page):
        xs, ys = points[::2], points[1::2]
        yield page.height + page.mediabox[1] - (min(ys) + 0.47 * (max(ys) - min(ys))), min(xs), max(xs)


def _struck_areas(page: Page) -> Iterator[Any]:
    for reference in resolve1(page.page_obj.annots) or ():
        comment = resolve1(reference)
        if isinstance(comment, dict) and getattr(comment.get("Subtype"), "name", "") == "StrikeOut":
            points = resolve_all(comment.get("QuadPoints") or comment.get("Rect")) or []
            yield from (points[start : start + 8] for start in range(0, len(points) - 3, 8))
