"""How much wording two short texts share."""

import re
from functools import lru_cache

_FUNCTION_WORDS = """
a am an and any are as at be been by can could did do does for from get had has have he her his how i if in is
it me must my of on or she should that the their them there they this to was we were what when will with would
you your
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())
_STEM = 6


@lru_cache(maxsize=4096)
def content_words(text: str) -> frozenset[str]:
    """The numbers, whole, and rough stems of the words that carry meaning."""
    words = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", re.sub(r"['’](s|re|ve|m)\b", "", text.lower()))
    return frozenset(
        word.replace(",", "") if word[0].isdigit() else (word.removesuffix("s") or word)[:_STEM]
        for word in words
        if word not in _IGNORED
    )


def overlap(first: str, second: str) -> float:
    """The share of the shorter text's content words that the other has too."""
    ours, theirs = content_words(first), content_words(second)
    if not ours or not theirs:
        return float(first.lower().split() == second.lower().split())
    return len(ours & theirs) / min(len(ours), len(theirs))
