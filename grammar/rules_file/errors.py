"""A mistake in a .rules file, and where it is."""

from dataclasses import dataclass

from neurosym.core.errors import InputError

_SHOWN = 70


class RulesError(InputError):
    """`line` and `column` count from 1."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


@dataclass(frozen=True)
class Place:
    file: str
    source: str
    line: int
    column: int = 1

    def at(self, column: int) -> "Place":
        return Place(self.file, self.source, self.line, column)

    def error(self, reason: str) -> RulesError:
        start = max(self.column - 1 - _SHOWN, 0)
        shown = self.source[start : self.column + _SHOWN].replace("\t", " ").rstrip()
        where = f"{self.file}, " if self.file else ""
        caret = " " * (self.column - 1 - start) + "^"
        message = f"{where}line {self.line}, column {self.column}: {reason}\n  {shown}\n  {caret}"
        return RulesError(message, self.line, self.column)
