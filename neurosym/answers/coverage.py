"""How much of a question a sentence or a schedule speaks of."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from neurosym.core.case import Case
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.asked import Asked
from neurosym.grammar.answers.keywords import GENERAL, keys_of, keywords, words

# What a word that any question may have weighs, beside one that says what this question is about.
_GENERAL_WEIGHT = 0.2
_MISSED_GENERAL = 0.4
_FAMILIES = [keys_of(ax.PAYING | {"pay"}), keys_of(ax.GETTING | {"pay"})]
_PARTICULAR = {
    "bonus",
    "deposit",
    "discount",
    "premium",
    "rent",
    "fine",
    "excess",
    "penalty",
    "salary",
    "tax",
}
_COMMON = GENERAL | keys_of((ax.SUMS - _PARTICULAR) | ax.CEILINGS | ax.FLOORS | ax.DEADLINES)
# A document that lacks a question's noun is about something else. It may well lack its verb, or a name.
_NAME = re.compile(r"(?<= )[A-Z][a-z]+")
# A question's first few words of substance name what it asks about.
_HEAD_WORDS = 2
_VERB = re.compile(r"\b(?:to|I|you|we|he|she|they|it|be|been) (?=(\w+))")

# Some text near an answer, and how much it counts that a word of the question is there.
Context = tuple[str, float]


class Coverage:
    def __init__(self, case: Case, asked: Asked, texts: Sequence[str]) -> None:
        """`texts` are the document's parts. A word that few of them have counts for more."""
        question, focus = case.question, asked.focus
        counts = Counter(word for text in texts for word in keywords(text))
        told, central = keywords(case.scenario), keywords(focus)
        names, verbs = (keywords(" ".join(pattern.findall(question))) for pattern in (_NAME, _VERB))
        # In "How do I renew it?", the verb is what is asked about.
        verbs = verbs if asked.kinds or words(focus)[:1] not in (["how"], ["what"]) else frozenset()
        head = [key for word in words(focus) for key in keywords(word) - _COMMON - verbs][:_HEAD_WORDS]
        self._weights: dict[str, float] = {}
        for word in keywords(question):
            if word in _COMMON or (word in verbs and not counts[word]):
                weight = _GENERAL_WEIGHT
            elif counts[word]:
                weight = 1 - 0.6 * math.log(counts[word]) / math.log(len(texts) + 1)
            elif word in names and word in told:
                continue
            else:
                weight = 1.0 if word in head else 0.5
            self._weights[word] = weight if word in central else weight / 2
        # Whether the document has no word for something that the question is about.
        self.is_foreign = any(not counts[word] and word in self._weights for word in head)
        self._ways = _ways(question)
        self._told = told - _COMMON

    def __call__(self, contexts: Iterable[Context]) -> float:
        found = [(keywords(text), worth) for text, worth in contexts if text]
        total = 0.0
        for word, weight in self._weights.items():
            kin = frozenset().union(*(family for family in _FAMILIES if word in family & _COMMON))
            worths = (worth if word in keys else 0.6 * worth * bool(kin & keys) for keys, worth in found)
            total += weight * max([*worths, _MISSED_GENERAL if weight <= _GENERAL_WEIGHT else 0.0])
        # A question of general words alone, such as "How much will I get?", fits any answer fairly well.
        return (total + 0.2) / (sum(self._weights.values()) + 0.3)

    def names(self, text: str) -> bool:
        """Whether the text has a word that says what the question is about."""
        return any(self._weights.get(word, 0.0) > _GENERAL_WEIGHT for word in keywords(text))

    def echoes(self, heading: str) -> float:
        """The share of a heading's words that the question has too."""
        own = keywords(heading)
        return len(own & self._weights.keys()) / len(own) if own else 0.0

    def opposes(self, text: str) -> bool:
        """Whether the text is about a payment, where the question is about a benefit, or the reverse."""
        ways = _ways(text)
        return len(self._ways) == len(ways) == 1 and ways != self._ways

    def told(self, text: str) -> float:
        """How far the scenario speaks of the text, from 0 to 1."""
        return min(len(self._told & keywords(text)), 3) / 3


def _ways(text: str) -> set[str]:
    return {
        name for name, family in (("out", ax.PAYING), ("in", ax.GETTING)) if keywords(text) & keys_of(family)
    }
