"""What a head, a heading or a question is about, and whether it says yes or no."""

from functools import lru_cache

from neurosym.grammar import lexicon as lx
from neurosym.grammar.words import classes, is_number, is_person, lemma, tokenize

_GRAMMAR_WORDS = (
    lx.BE | lx.AUXILIARIES | lx.PRONOUNS | lx.DETERMINERS | lx.RELATIVES | lx.PREPOSITIONS | lx.ADVERBS
    | lx.NEGATIONS | lx.QUESTION_WORDS | lx.LIST_WORDS | frozenset(lx.CONJUNCTIONS)
    | {"if", "me", "us", "them", "him", "here", "there", "than", "so", "too", "one", "least", "unless"}
)  # fmt: skip
_SUFFIXES = (
    "lation",
    "ation",
    "ment",
    "ance",
    "ence",
    "able",
    "ship",
    "ity",
    "ion",
    "ing",
    "al",
    "ed",
    "ly",
    "e",
    "y",
)


def stem(low: str) -> str:
    """A key that "cancelled" and "cancellation" share."""
    word = lemma(low)
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 4:
            return word.removesuffix(suffix)
    return word


def _content(text: str) -> list[str]:
    lows = [part for word in tokenize(text) for part in word.low.replace("/", "-").split("-")]
    return [low for low in lows if low and low[0].isalnum() and low not in _GRAMMAR_WORDS]


@lru_cache(maxsize=20_000)
def content(text: str) -> frozenset[str]:
    return frozenset(stem(low) for low in _content(text))


@lru_cache(maxsize=20_000)
def topic(text: str) -> frozenset[str]:
    """The content words that tell one result from another."""
    return frozenset(
        stem(low)
        for low in _content(text)
        if not {low, lemma(low), lemma(low, "NOUN")} & lx.GENERAL
        and not is_person(low, lx.ADDRESSEES)
        and not is_number(low)
        and classes(low) != {"ADV"}
    )


@lru_cache(maxsize=20_000)
def lemmas(text: str) -> frozenset[str]:
    return frozenset(
        form for word in tokenize(text) for form in (word.low, lemma(word.low), lemma(word.low, "NOUN"))
    )


def grants(text: str) -> bool:
    """Whether it speaks of getting or being denied something."""
    found = lemmas(text)
    advises = found & {"contact", "call", "email", "ask", "write", "find", "see", "include"}
    able = bool(found & {"can", "may", "able"} and not advises and ("be" not in found or "you" in found))
    return (
        able
        or bool(found & (lx.GRANTING | lx.DENYING | {"pay", "apply"}))
        or found >= {"may", "need"}
        or found >= {"might", "need"}
    )


def term(text: str) -> frozenset[str]:
    """The words by which a condition refers to a result: "meets the income test in regulation 13"."""
    people = {stem(word.low) for word in tokenize(text)[:3] if is_person(word.low, lx.ADDRESSEES)}
    referring = {stem(word) for word in lx.REFERRING}
    return frozenset(word for word in content(text) - referring - people if not word[0].isdigit())


def names_criteria(heading: str) -> bool:
    """Whether a heading says that what follows decides who qualifies."""
    found = lemmas(heading)
    who = "who" in found and (grants(heading) or bool(found & {"for", "can"}))
    what = bool(found & {"what", "when"}) and bool(
        found & {"cover", "insure"} or ("not" in found and grants(heading))
    )
    asks = (
        bool(found & {"i", "you"})
        and bool(found & {"can", "may"})
        and not found & lx.QUESTION_WORDS
        and grants(heading)
    )
    return who or what or asks or bool(found & lx.CRITERIA_HEADINGS)


def likeness(first: str, second: str) -> float:
    """How far two wordings of a condition share their words, from 0 to 1. One may say more than the other."""
    a, b = content(first), content(second)
    if not a or not b:
        return 0.0
    shared = len(a & b)
    return (shared / min(len(a), len(b)) + 2 * shared / (len(a) + len(b))) / 2
