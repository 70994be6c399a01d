"""What a head, a heading or a question is about, and whether it says yes or no."""

from functools import lru_cache

from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, verb_group_end
from neurosym.grammar.idioms import plainly
from neurosym.grammar.words import (
    Words,
    classes,
    is_number,
    is_person,
    lemma,
    low_at,
    spell,
    tokenize,
    verb_forms,
)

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
    lows = [
        part for word in tokenize(text) for part in word.low.replace("/", "-").replace("^", "-").split("-")
    ]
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
    found = lemmas(text.partition(" which ")[0])
    advises = found & {"contact", "call", "email", "ask", "write", "find", "see", "include"}
    able = bool(found & {"can", "may", "able"} and not advises and ("be" not in found or "you" in found))
    return (
        able
        or bool(found & (lx.GRANTING | lx.DENYING | {"pay", "apply"}))
        or ("become" in found and bool(found & {"participant", "member"}))
        or found >= {"we", "help", "only"}
        or found >= {"may", "need"}
        or found >= {"might", "need"}
    )


def _is_noun(low: str) -> bool:
    return "NOUN" in classes(low) and low not in _GRAMMAR_WORDS and not verb_forms(low) & {"VBG", "VBN"}


def _is_benefit(words: Words, i: int) -> bool:
    word = words[i]
    shouted = sum(w.text.isupper() for w in words) * 2 > len(words)
    if len(word.text) > 2 and word.text.removesuffix("s").isupper() and word.text.isalpha() and not shouted:
        return True
    verb = low_at(words, i - 1) in lx.AUXILIARIES - lx.HAVE | lx.PRONOUNS | lx.ADVERBS | {"to", "be"}
    return lemma(word.low, "NOUN") in lx.BENEFITS and not verb and i != find_verb(words)


@lru_cache(maxsize=20_000)
def benefits(text: str) -> frozenset[str]:
    """The nouns and initials by which it names something that can be granted or owed."""
    words = tokenize(text)[:40]
    return frozenset(stem(word.low) for i, word in enumerate(words) if _is_benefit(words, i))


@lru_cache(maxsize=20_000)
def result_name(head: str) -> frozenset[str]:
    """The words that say what a head grants, without to whom, when or why.

    >>> sorted(result_name("A worker gets sick leave from the first day, so tell us early"))
    ['leav', 'sick']
    """
    words = tokenize(head)[:40]
    verb = find_verb(words)
    said = verb_group_end(words, verb) if verb is not None else 0
    breaks = lx.RELATIVES | lx.AFTERTHOUGHTS | {",", "(", "-", "but", "even", "regardless", "until", "per"}
    words = words[: next((i for i in range(said + 1, len(words)) if words[i].low in breaks), len(words))]
    for i in range(len(words)):
        goes_on = i + 1 < len(words) and (_is_benefit(words, i + 1) or _is_noun(words[i + 1].low))
        ends = _is_benefit(words, i) and not goes_on
        # "A payment from the fund" and "help with rent" are named by what follows.
        if ends and (topic(words[i].text) or low_at(words, i + 1) not in {"for", "from", "of", "towards"}):
            words = words[: max(i + 1, said)]
            break
    gives = (
        verb
        and lemma(words[said - 1].low) in lx.GRANTING | {"pay"}
        and not lemmas(spell(words[verb:said])) & lx.BE
    )
    if verb and (is_person(words[verb - 1].low) or (gives and not benefits(spell(words[:verb])))):
        words = words[verb:]
    return topic(spell(words))


def initials(text: str) -> dict[str, frozenset[str]]:
    """The abbreviations that its capitalised names could have, each with the name's words."""
    runs: list[list[str]] = [[]]
    for word in tokenize(text):
        if (word.text.istitle() and word.low not in _GRAMMAR_WORDS) or (runs[-1] and word.low == "of"):
            runs[-1].append(word.low)
        elif runs[-1] and word.low not in {"'", "'s", "and"}:
            runs.append([])
    found = {}
    for run in runs:
        for name in (run, [low for low in run if low != "of"]):
            if len(name) > 2:
                found[stem("".join(low[0] for low in name))] = content(" ".join(name))
    return found


def subject_of(heading: str) -> frozenset[str]:
    """What a heading is about, where that is more than "Eligibility", "Age" or "How to apply"."""
    plain = {stem(word) for word in lx.ASPECTS | lx.PROCEDURE_HEADINGS}
    found = topic(heading)
    return found if found - plain else frozenset()


def term(text: str) -> frozenset[str]:
    """The words by which a condition refers to a result: "meets the income test in regulation 13"."""
    people = {stem(word.low) for word in tokenize(text)[:3] if is_person(word.low, lx.ADDRESSEES)}
    referring = {stem(word) for word in lx.REFERRING | {"person", "individual"}}
    return frozenset(word for word in content(text) - referring - people if not word[0].isdigit())


def terms(statement: str) -> tuple[frozenset[str], frozenset[str]]:
    """Its term, and that without a last phrase: "an approved reason for needing care"."""
    short = term(statement.partition(" for ")[0])
    return term(statement), short if len(short) > 1 else term(statement)


def is_term(name: str) -> bool:
    """Whether a head says enough for conditions to refer to it. "You are eligible" does not."""
    words = term(name)
    return bool(words) and (bool(topic(name)) or len(words) > 1 or bool(words & {"exempt", "disqualif"}))


@lru_cache(maxsize=20_000)
def names_criteria(heading: str) -> bool:
    """Whether a heading says that what follows decides who qualifies."""
    heading = plainly(heading.lower())
    if heading.startswith("what if"):
        return False
    found = lemmas(heading)
    who = "who" in found and (grants(heading) or bool(found & {"for", "can"}))
    what = bool(found & {"what", "when"}) and bool(
        found & {"cover", "insure"}
        or (found >= {"we", "pay", "what"} and "will" in found)
        or found >= {"not", "help"}
        or ("not" in found and grants(heading))
    )
    asks = (
        bool(found & {"i", "you"})
        and bool(found & {"can", "may"})
        and not found & lx.QUESTION_WORDS
        and grants(heading)
    )
    refusals = bool(found & {"when", "why", "ground", "reason"}) and bool(found & lx.DENYING)
    suits = heading.startswith("is ") and heading.rstrip("?").endswith(("for me", "for you", "for us"))
    return who or what or asks or refusals or suits or bool(found & lx.CRITERIA_HEADINGS)


def is_demand(item: str) -> bool:
    """ "Minimum age: 21", "First-time buyers only", "No arrears"."""
    lows = [word.low for word in tokenize(item)]
    bounded = {"minimum", "maximum", "min", "max", "least", "aged"} & set(lows) and not benefits(item)
    return (
        bool(bounded and any(map(is_number, lows))) or lows[:1] in (["no"], ["must"]) or lows[-1:] == ["only"]
    )


def likeness(first: str, second: str) -> float:
    """How far two wordings of a condition share their words, from 0 to 1. One may say more than the other."""
    a, b = content(first), content(second)
    if not a or not b:
        return 0.0
    shared = len(a & b)
    return (shared / min(len(a), len(b)) + 2 * shared / (len(a) + len(b))) / 2
