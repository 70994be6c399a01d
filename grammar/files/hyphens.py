"""Whether a hyphen at the end of a printed line belongs to the word."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

# Stands for a line end inside a table's cell.
LINE_END = "\u21b5"
_BROKEN = re.compile(r"([^\W\d_]+)-$")
_WORD = re.compile(r"[^\W\d_]+")
# These keep their hyphen unless the document or the dictionary spells the word without.
_PREFIXES = frozenset("non self ex co anti pre post semi mid".split())


class Spelling:
    """How one document spells its words."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> frozenset[str]:
        text = self._text.lower()
        pairs = re.findall(r"\b(?=([^\W\d_]+-[^\W\d_]+))", text)
        return frozenset([*_WORD.findall(text), *pairs])

    def mend(self, lines: Sequence[str]) -> list[str]:
        """The lines of a paragraph, each ending as it should for the next to be added to it."""
        lines = [line.strip() for line in lines]
        ended = [self._ending(above, below) if above and below else above for above, below in pairwise(lines)]
        return [*ended, *lines[-1:]]

    def _ending(self, above: str, below: str) -> str:
        last = "".join(above[-200:].split()[-1:])
        if (left := _BROKEN.search(last)) and (right := _WORD.match(below)):
            if right[0] in ("and", "or", "to") and f"{left[0]}{right[0]}".lower() not in self._words:
                # "full- or part-time", unless it is "contract-or".
                return above[:-1] if self._is_word(left[1] + right[0]) else above + " "
            return above[:-1] if self._is_split(left[1], right[0], "-" in last[:-1]) else above
        address = re.match(r"\(?(?:https?:|www\.)", last) and (last[-1] in "/=&?_" or "=" in below.split()[0])
        return above if address or re.search(r"\w[-–—/]$", last) else above + " "

    def _is_split(self, left: str, right: str, compound: bool) -> bool:
        if f"{left}-{right}".lower() in self._words or (
            right[0].isupper() != left.isupper() and len(left) > 1
        ):
            return False
        if self._is_word(left + right):
            return True
        return not (compound or left.lower() in _PREFIXES or (_in_dictionary(left) and _in_dictionary(right)))

    def _is_word(self, word: str) -> bool:
        return word.lower() in self._words or _in_dictionary(word)


def _in_dictionary(word: str) -> bool:
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(word.lower()))
