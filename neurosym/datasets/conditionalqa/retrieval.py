"""Chooses the elements of a page that are worth reading for a question, by BM25."""

import math
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from neurosym.datasets.conditionalqa.pages import Page, is_heading
from neurosym.grammar.topics import content

# A paragraph and its list are taken or left together, up to this many words.
_UNIT_WORDS = 90
_SCENARIO_WEIGHT = 0.5
# Conditions and exceptions often stand next to the words that match.
_NEIGHBOUR_WEIGHT = 0.4
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5


def retrieve(
    page: Page, question: str, scenario: str, words: int, first: Collection[int] = ()
) -> dict[int, float]:
    """About `words` words of elements, in order, each with its score as a share of the best.

    Those in `first` are taken before all others.
    """
    units, terms = _units(page)
    own = [
        asked + _SCENARIO_WEIGHT * told
        for asked, told in zip(_bm25(question, terms), _bm25(scenario, terms), strict=True)
    ]

    def rank(n: int) -> tuple[bool, float]:
        # Only a heading can stand between two units.
        beside = [own[n - 1]] if n and units[n - 1][-1] + 1 == units[n][0] else []
        beside += [own[n + 1]] if n + 1 < len(units) and units[n][-1] + 1 == units[n + 1][0] else []
        return any(at in first for at in units[n]), own[n] + _NEIGHBOUR_WEIGHT * max(beside, default=own[n])

    ranks = [rank(n) for n in range(len(units))]
    best = max((score for _, score in ranks), default=0.0) or 1.0
    kept: dict[int, float] = {}
    for n in sorted(range(len(units)), key=ranks.__getitem__, reverse=True):
        if _size(page, kept) >= words:
            break
        for at in (page.lead_in(units[n][0]), *units[n]):
            if at is not None:
                kept.setdefault(at, ranks[n][1] / best)
    return dict(sorted(kept.items()))


def _size(page: Page, places: Collection[int]) -> int:
    return sum(len(page.texts[at].split()) for at in places)


@lru_cache(maxsize=128)
def _units(page: Page) -> tuple[list[list[int]], list[frozenset[str]]]:
    """Each unit's elements, and its terms with those of its headings and lead-in."""
    units: list[list[int]] = []
    for at, element in enumerate(page.contents):
        if is_heading(element) or not page.texts[at]:
            continue
        follows = units and units[-1][-1] == at - 1 and page.lead_in(at) is not None
        if follows and _size(page, [*units[-1], at]) <= _UNIT_WORDS:
            units[-1].append(at)
        else:
            units.append([at])
    return units, [
        frozenset().union(*(content(page.texts[at]) for at in (*page.ancestors[unit[0]], *unit)))
        for unit in units
    ]


def _bm25(query: str, units: list[frozenset[str]]) -> list[float]:
    asked = content(query)
    counts = Counter(term for unit in units for term in unit & asked)
    rarity = {term: math.log(1 + (len(units) - n + 0.5) / (n + 0.5)) for term, n in counts.items()}
    mean = sum(map(len, units)) / max(len(units), 1) or 1
    return [
        math.fsum(rarity[term] for term in unit & asked)
        / (1 + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(unit) / mean))
        for unit in units
    ]
