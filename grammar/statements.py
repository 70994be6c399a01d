"""Turns a condition into a plain statement about the scenario's person.

An NLI model is twice as accurate on "I am a veteran." as on "Are you a veteran?".
"""

import re
from dataclasses import replace
from functools import lru_cache

from neurosym.core.person import Person
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, skip_adverbs
from neurosym.grammar.pronouns import agree, for_person
from neurosym.grammar.words import (
    Words,
    borrow,
    classes,
    inflect,
    is_plural,
    phrase_at,
    spell,
    tokenize,
    trim,
    verb_forms,
)

_NOTE_MARK = re.compile(r"\^?[*†‡]+(?!\w)")
YOU = Person("you", "your", frozenset({"you"}))


@lru_cache(maxsize=20_000)
def about(statement: str, person: Person) -> str:
    """
    >>> about("the applicant must have their own car", Person("She", "her"))
    'She has her own car.'
    """
    text = spell(for_person(plain_form(statement), person))
    return f"{text[:1].upper()}{text[1:]}."


@lru_cache(maxsize=20_000)
def canonical(statement: str) -> str:
    """The same text for "you must be 18" and "The applicant is 18"."""
    return spell(for_person(plain_form(statement, asides=True), YOU)).lower()


@lru_cache(maxsize=20_000)
def affirm(statement: str) -> tuple[str, bool]:
    """The statement without the "not" of its main verb, and whether it had one.

    NLI models take a negative hypothesis for a contradiction even where the premise is silent.
    """
    words = tokenize(statement)
    verb = find_verb(words)
    if verb is None:
        return statement, False
    start = verb - 1 if verb and words[verb - 1].low == "never" else verb
    for i in range(start, min(len(words) - 1, verb + 3)):
        low, following = words[i].low, words[i + 1].low
        if following in {"more", "less", "fewer", "later", "earlier", "only"} or any(
            w.low == "but" for w in words
        ):
            break
        if (low == "no" and following == "longer") or low not in {"not", "never", "no", "neither"}:
            continue
        rest = [replace(w, text="or", low="or") if w.low == "nor" else w for w in words[i + 1 :]]
        before = words[:i]
        if before and before[-1].low in lx.DO and low != "no":
            tag = {"does": "VBZ", "did": "VBD"}.get(before[-1].low)
            rest = borrow(inflect(rest[0].low, tag)) + rest[1:] if tag else rest
            before = before[:-1]
        return spell(before + [w for w in rest if w.low != "yet"]), True
    return statement, False


def plain_form(statement: str, asides: bool = False) -> Words:
    """Without "must", and with a defined term replaced by its meaning."""
    words = trim(tokenize(_NOTE_MARK.sub("", statement)))
    letters = [word for word in words if word.text.isalpha() and len(word.text) > 1]
    if sum(word.text.isupper() for word in letters) * 2 > len(letters):
        words = [replace(word, text=word.low) for word in words]
    words = _substitute_gloss(words)
    if not asides:
        words = _without_asides(words)
    for i in range(1, min(len(words) - 1, 5)):
        if (
            words[i].text.istitle()
            and words[i + 1].text.islower()
            and classes(words[i].low) | ({words[i].low} & lx.DETERMINERS)
        ) and words[i - 1].low in lx.AUXILIARIES | lx.PRONOUNS | lx.BE:
            words[i] = replace(words[i], text=words[i].low)
    for i in range(1, len(words)):
        size = phrase_at(words, i, lx.MUST)
        if not size or words[i - 1].low in lx.DO | {"not"} or any(w.low in lx.RELATIVES for w in words[:i]):
            continue
        subject = [word for word in words[:i] if word.low not in {"will", "also", "usually", "normally"}]
        rest = [word for word in words[i + size :] if word.low not in {"also", "usually", "normally"}]
        verb = skip_adverbs(rest, 0)
        if verb >= len(rest) or not subject:
            break
        plural = subject[-1].low in {"you", "they", "we"} or is_plural(_head_noun(subject))
        base = rest[verb].low
        negative = any(word.low == "not" for word in rest[:verb])
        perfect = (
            base == "have"
            and rest[verb + 1 :]
            and "VBN" in verb_forms(rest[skip_adverbs(rest, verb + 1) % len(rest)].low)
        )
        if base == "be" or perfect:
            return (
                subject
                + borrow(agree(base, "plural" if plural else "third"))
                + rest[:verb]
                + rest[verb + 1 :]
            )
        if negative:
            return subject + borrow("do" if plural else "does") + rest
        return subject + rest[:verb] + borrow(agree(base, "plural" if plural else "third")) + rest[verb + 1 :]
    return words


def _head_noun(subject: Words) -> str:
    end = next(
        (i for i, word in enumerate(subject) if i and word.low in lx.PREPOSITIONS | lx.PRONOUNS), len(subject)
    )
    return subject[end - 1].low


def _substitute_gloss(words: Words) -> Words:
    """ "A close relative died (close relative: your parent or child)" becomes "your parent or child died"."""
    lows = [word.low for word in words]
    if lows[-1:] != [")"] or "(" not in lows or ":" not in lows:
        return words
    colon = len(lows) - 1 - lows[::-1].index(":")
    opening = max((i for i in range(colon) if lows[i] == "("), default=0)
    term = lows[opening + 1 : colon]
    for i in range(opening):
        if term and lows[i : i + len(term)] == term:
            start = i - (i > 0 and lows[i - 1] in lx.DETERMINERS)
            return words[:start] + words[colon + 1 : -1] + words[i + len(term) : opening]
    return words


def _without_asides(words: Words) -> Words:
    """Drop cross-references and explanations, which no scenario entails."""
    kept: Words = []
    i = 0
    while i < len(words):
        lows = [word.low for word in words[i : i + 2]]
        explaining = lows[0] == "(" and lows[1:] not in (["or"], ["and"])
        if explaining and (end := next((j for j in range(i, len(words)) if words[j].low == ")"), None)):
            i = end + 1
            continue
        concedes = lows[0] in {"even", "regardless", "irrespective", "whether"} and phrase_at(
            words, i, lx.ASIDES
        )
        explains = lows[0] == "-" and len(words) - i > 3 and not words[i + 1].low[0].isdigit()
        explains = explains and sum(word.low == "-" for word in words) == 1
        if len(kept) > 2 and (concedes or explains or lows == ["for", "example"]):
            break
        kept.append(words[i])
        i += 1
    return trim(kept)
