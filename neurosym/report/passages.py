"""Finds the words of a scenario that an answer cites as evidence."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import pairwise

_WORD = re.compile(r"[£$€]?\w+(?:['’.,]\w+)*")
# A shorter run of words in common is chance.
_LEAST_WORDS = 3


def mark(scenario: str, evidence: Mapping[int, str]) -> list[tuple[str, tuple[int, ...]]]:
    """Cut a scenario into pieces, each with the numbers of the evidence that ends with it.

    A piece outside all evidence has none, and one inside evidence that goes on has the number 0.
    """
    spans = [(*span, number) for number, text in evidence.items() for span in _spans(scenario, text)]
    cuts = sorted({0, len(scenario), *(cut for start, stop, _ in spans for cut in (start, stop))})
    pieces = []
    for start, stop in pairwise(cuts):
        over = [(number, last) for first, last, number in spans if first <= start and stop <= last]
        ending = tuple(sorted({number for number, last in over if last == stop}))
        pieces.append((scenario[start:stop], ending or ((0,) if over else ())))
    return pieces


def _spans(scenario: str, evidence: str) -> list[tuple[int, int]]:
    """Arithmetic quotes its words. Other evidence is sentences, less the clauses that were set aside."""
    quoted = re.findall(r'(?:^|; )"(.+?)": ', evidence)
    return [span for text in quoted or [evidence] for span in _find(scenario, text.strip(" ."))]


def _find(scenario: str, text: str) -> list[tuple[int, int]]:
    if text and (match := re.search(rf"(?<!\w){re.escape(text)}(?!\w)", scenario)):
        return [match.span()]
    words, wanted = list(_WORD.finditer(scenario)), _WORD.findall(text.lower())
    runs = SequenceMatcher(None, [word[0].lower() for word in words], wanted, False).get_matching_blocks()
    least = max(1, min(_LEAST_WORDS, len(wanted)))
    return [(words[i].start(), words[i + size - 1].end()) for i, _, size in runs if size >= least]
