"""Which policy of a long document a question is about: BM25, with titles and headings counting more."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from neurosym.core.document import Block
from neurosym.grammar import lexicon as lx
from neurosym.grammar.policies.dividing import Policy
from neurosym.grammar.policies.sections import OFFERINGS, is_usual, keywords, name_of

# A word of the title counts as this many uses in the text, and a subheading's or a higher heading's as this.
_TITLE, _HEADING = 6, 3
_SATURATION, _LENGTH = 1.5, 0.6
# A scenario tells of much that no question is about, and "take part" could be asked of anything.
_SCENARIO, _VAGUE = 0.5, 0.3


def _keys(text: str) -> list[str]:
    """Long words match by their first letters, which forgives typing."""
    return [_key(word) for word in keywords(text)]


def _key(word: str) -> str:
    return word if word.isdigit() else word[:6]


class Search:
    def __init__(self, blocks: Sequence[Block], policies: Sequence[Policy]) -> None:
        self._policies = policies
        self._counts = [_count(blocks, policy) for policy in policies]
        self._names = [_names(blocks, policy) for policy in policies]
        self._vague = set(_keys(" ".join(lx.GENERAL))) - set(_keys(" ".join(OFFERINGS)))
        self._spread = Counter(word for counts in self._counts for word in counts)
        self._mean = sum(counts.total() for counts in self._counts) / len(policies) or 1

    def rank(self, question: str, scenario: str) -> list[tuple[float, Policy]]:
        """Best first, and in document order where equal."""
        asked = set(_keys(question))
        told = set(_keys(scenario)) - asked
        # However long the scenario is, it weighs no more than a few words of the question.
        share = _SCENARIO * min(1, 12 / max(len(told), 1))
        scored = []
        for policy, counts, names in zip(self._policies, self._counts, self._names, strict=True):
            # A title counts again, as far as the question says all of it.
            named = max(
                (self._weight(n & asked) ** 2 / self._weight(n) for n in names if n & asked), default=0
            )
            scored.append((named + self._match(asked, counts) + share * self._match(told, counts), policy))
        return sorted(scored, key=lambda each: -each[0])

    def _weight(self, words: Iterable[str]) -> float:
        total = len(self._policies)
        return sum(
            math.log((total + 1) / (self._spread[word] + 0.5)) * (_VAGUE if word in self._vague else 1)
            for word in sorted(words)
        )

    def _match(self, words: set[str], counts: Counter[str]) -> float:
        damping = _SATURATION * (1 - _LENGTH + _LENGTH * max(counts.total() / self._mean, 0.5))
        return sum(
            self._weight([w]) * 2 * counts[w] / (counts[w] + damping) for w in sorted(words) if w in counts
        )


def _names(blocks: Sequence[Block], policy: Policy) -> list[set[str]]:
    """Its title, and the subheadings that name something."""
    inside = [
        blocks[at].text for at in policy.blocks[1:] if blocks[at].kind == "heading" and not policy.divided
    ]
    return [set(map(_key, name_of(title))) for title in (policy.title, *filterfalse(is_usual, inside))]


def _count(blocks: Sequence[Block], policy: Policy) -> Counter[str]:
    """A chapter is found by its title alone, and its policies by their text."""
    counts = Counter(_keys(policy.title) * _TITLE)
    for at in (*policy.above, *(() if policy.divided else policy.blocks)):
        counts.update(_keys(blocks[at].text) * (_HEADING if blocks[at].kind == "heading" else 1))
    return counts
