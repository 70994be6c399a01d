"""Wrapped, styled lines in which the user's text is only ever text."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import IO, TypeVar

from rich.console import Console
from rich.text import Text

T = TypeVar("T")

# Control codes, lone surrogates, and the marks that reorder text on screen.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MAX_WIDTH = 120
_PIPE_WIDTH = 100


def clean(text: str) -> str:
    return _UNSAFE.sub("\ufffd", " ".join(text.split()))


class Page:
    """Collects lines and writes them in one go. No string is parsed as markup."""

    def __init__(self, file: IO[str] | None = None) -> None:
        self.file = file or sys.stdout
        plain = bool(os.environ.get("NO_COLOR"))
        self.console = Console(file=self.file, color_system=None if plain else "auto", highlight=False)
        sized = self.console.is_terminal or "COLUMNS" in os.environ
        self.width = max(20, min(self.console.width, _MAX_WIDTH)) if sized else _PIPE_WIDTH
        self.unicode = self.console.encoding.startswith("utf")
        self.lines: list[Text] = []

    def line(self, *parts: str | tuple[str, str], first: str = "", rest: str | None = None) -> None:
        """Add parts, each plain or with a style, after `first`. Wrapped lines start with `rest`."""
        text = Text()
        for part in parts:
            words, style = (part, "") if isinstance(part, str) else part
            if words:
                text.append(" " if text else "")
                text.append(clean(words), style)
        room = self.width - len(first)
        rows = [text] if text.cell_len <= room else text.wrap(self.console, room, overflow="fold")
        for index, row in enumerate(rows):
            row.rstrip()
            lead = first if index == 0 else " " * len(first) if rest is None else rest
            self.lines.append(Text.assemble((lead, "dim"), row))

    def heading(self, title: str) -> None:
        if self.lines:
            self.line()
        self.line((title, "bold"))

    def item(self, *parts: str | tuple[str, str], indent: int = 1) -> None:
        self.line(*parts, first="  " * indent + "- ")

    def tree(
        self,
        root: T,
        children: Callable[[T], Sequence[T]],
        describe: Callable[[T], Sequence[Sequence[str | tuple[str, str]]]],
        indent: str = "",
    ) -> None:
        """Draw a tree. `describe` gives a node's own line, then any notes to go under it."""
        tee, corner, pipe = ("├─ ", "└─ ", "│  ") if self.unicode else ("|- ", "`- ", "|  ")
        stack = [(root, indent, indent, 0)]
        while stack:
            node, first, rest, depth = stack.pop()
            below = children(node)
            label, *notes = describe(node)
            guides = self._fit(rest, depth)
            self.line(*label, first=self._fit(first, depth), rest=guides)
            under = guides + (pipe if below else "  ")
            for note in notes:
                self.line(*note, first=under, rest=under)
            for index in reversed(range(len(below))):
                branch, trunk = (corner, "   ") if index == len(below) - 1 else (tee, pipe)
                stack.append((below[index], rest + branch, rest + trunk, depth + 1))

    def _fit(self, guides: str, depth: int) -> str:
        """Past half the width, give the depth as a number and keep only the nearest guides."""
        room = self.width // 2
        if len(guides) <= room:
            return guides
        return f"[{depth}]".ljust(6) + guides[-max(3, (room - 6) // 3 * 3) :]

    def write(self) -> None:
        if self.console.color_system is None:
            output = "".join(line.plain + "\n" for line in self.lines)
        else:
            with self.console.capture() as capture:
                self.console.print(Text("\n").join(self.lines), soft_wrap=True)
            output = capture.get()
        encoding = self.console.encoding
        self.file.write(output.encode(encoding, "replace").decode(encoding))


def group_name(kind: str, k: int | None) -> str:
    return {"not": "not", "at_least": f"at least {k} of"}.get(kind, f"{kind} of")


def reference(name: str | None, line: int | None, page: int | None = None) -> tuple[str, str]:
    """An id and a page or source line, as far as there are any."""
    where = f"page {page}" if page else None if line is None else f"line {line}"
    parts = [part for part in (name, where) if part]
    return (f"({', '.join(parts)})" if parts else "", "dim")
