"""Pieces that stand on one line."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from neurosym.grammar.files.markers import find_marker
from neurosym.grammar.files.pdf.glyphs import Piece

# Designers make a bullet of any sign. These are signs that mean something else.
_LONE_SIGN = re.compile(r"[^\w\s<>≤≥=£$€(\[“‘\"'&%§^#.,/+–—*-](?= |$)")
_LEADER = re.compile(r" ?(?:\. ?){4,}| ?…{2,} ?")


def in_rows(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """From the top down, each from left to right."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        first = rows[-1][0] if rows else None
        if first and piece.baseline - first.baseline < 0.45 * min(piece.size, first.size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [sorted(row, key=lambda piece: piece.left) for row in rows]


def tidy(row: Sequence[Piece]) -> list[Piece]:
    """A row with the pieces that were only drawn apart joined, and an ordinary bullet for an odd one."""
    kept = list(row[:1])
    for piece in row[1:]:
        last = kept[-1]
        gap = (piece.left - last.right) / max(piece.size, last.size)
        if gap >= 0.9 or piece.cells or last.cells or (len(kept) == 1 and is_marker(last.text)):
            kept.append(piece)
        else:
            kept[-1] = join([last, piece], " " if gap > 0.13 else "")
    if (len(row) > 1 or " " in row[0].text) and (sign := _LONE_SIGN.match(kept[0].text)):
        kept[0] = replace(kept[0], text="•" + kept[0].text[sign.end() :])
    return [replace(piece, text=_LEADER.sub("\t", piece.text)) for piece in kept]


def with_marker(row: list[Piece]) -> list[Piece]:
    """A tidy row as a list's item, if it could be one: its marker and its text are one piece."""
    if len(row) < 2 or not is_marker(row[0].text) or row[0].cells or row[1].cells or _are_values(row):
        return row
    marker, text, *rest = row
    if text.left - marker.right > 5 * text.size:
        return row
    return [replace(text, text=f"{marker.text}\t{text.text}", left=marker.left), *rest]


def join(row: Sequence[Piece], between: str = " ") -> Piece:
    main = max(row, key=lambda piece: len(piece.text))
    return replace(
        main,
        text=between.join(piece.text for piece in row),
        left=row[0].left,
        right=row[-1].right,
        bold=all(piece.bold or not any(map(str.isalpha, piece.text)) for piece in row) and main.bold,
        order=row[0].order,
    )


def is_marker(text: str) -> bool:
    marker = find_marker(text + "\t")
    return bool(marker and marker.end > len(text))


def _are_values(row: Sequence[Piece]) -> bool:
    """Whether a number at the start of a row is a table's first cell."""
    return row[0].text[-1].isdigit() and not any(map(str.isalpha, "".join(p.text for p in row[1:2])))
