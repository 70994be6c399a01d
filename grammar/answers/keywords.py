"""The words by which a question finds its answer."""

import re
from functools import cache, lru_cache

from neurosym.grammar import lexicon as lx
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.quantities.lexicon import is_content, sense, stem

_SYNONYMS = {stem(word): min(group) for group in ax.SYNONYMS for word in group}
_DEGREES = {"much", "many", "long", "soon", "far", "often", "old", "big", "large", "quickly"}
_SILENT = lx.QUESTION_WORDS | lx.ADVERBS | lx.PREPOSITIONS | _DEGREES | {"please"}
_ROOT = 6


def words(text: str) -> list[str]:
    spelt = re.sub(r"n['’]t\b", " not", text.lower())
    return re.findall(r"[^\W_]+", re.sub(r"['’]\w{1,2}\b", "", spelt))


def key(word: str) -> str:
    """What a word shares with its forms and synonyms."""
    return _SYNONYMS.get(stem(word)) or sense(word)[:_ROOT]


@cache
def keys_of(vocabulary: frozenset[str]) -> frozenset[str]:
    return frozenset(map(key, vocabulary))


GENERAL = keys_of(lx.GENERAL | lx.ADDRESSEES | {"allow", "expect", "actually"})


@lru_cache(maxsize=50_000)
def keywords(text: str) -> frozenset[str]:
    return frozenset(
        key(word) for word in words(text) if is_content(word) and word not in _SILENT and not word.isdigit()
    )


def mentions(text: str, vocabulary: frozenset[str]) -> frozenset[str]:
    """The words of `vocabulary` that the text has, in any inflection."""
    stems = set(map(stem, words(text)))
    return frozenset(word for word in vocabulary if stem(word) in stems)
