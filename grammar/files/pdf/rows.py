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
    """A row with its marker joined to its text, and so the pieces that were only drawn apart."""
    kept: list[Piece] = []
    for piece in row:
        if not kept:
            if (len(row) > 1 or " " in piece.text) and (sign := _LONE_SIGN.match(piece.text)):
                piece = replace(piece, text="•" + piece.text[sign.end() :])
            kept.append(piece)
            continue
        last = kept[-1]
        gap = (piece.left - last.right) / max(piece.size, last.size)
        if len(kept) == 1 and is_marker(last.text) and gap < 5 and not _are_values(row):
            kept[0] = replace(piece, text=f"{last.text}\t{piece.text}", left=last.left)
        elif gap < 0.9 and not (piece.cells or last.cells):
            kept[-1] = join([last, piece], " " if gap > 0.13 else "")
        else:
            kept.append(piece)
    return [replace(piece, text=_LEADER.sub("\t", piece.text)) for piece in kept]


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
