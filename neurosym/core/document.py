"""A document's layout, the same whatever the format that it was saved in."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Block:
    """A heading, paragraph, list item or table row: one line of clean text, without markup or marker."""

    kind: Literal["heading", "paragraph", "item", "row"]
    text: str
    line: int
    # A heading's level, or an item's nesting, both from 1. An item belongs to the nearest earlier item of
    # smaller depth, or else to the paragraph or heading before its list. A paragraph inside an item has
    # that item's depth; any other has 0.
    depth: int = 0
    # The document's own number or letter, such as "5.1", "12(1)" or "a". Empty for a bullet.
    label: str = ""
    cells: tuple[str, ...] = ()
    # The offsets in `text` at which a further source line starts.
    breaks: tuple[int, ...] = ()

    def line_at(self, offset: int) -> int:
        return self.line + bisect_right(self.breaks, offset)


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    warnings: tuple[str, ...] = ()
    # The page of each source line, where that is known.
    pages: Mapping[int, int] = field(default_factory=dict, compare=False, repr=False)


@dataclass(frozen=True)
class Source:
    """Which document a reading was made from. The hash is of the decoded, normalised text."""

    path: str | None
    sha256: str
