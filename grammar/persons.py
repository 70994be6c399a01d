"""Whom a question and its scenario are about."""

import re
from dataclasses import replace
from itertools import pairwise

from neurosym.core.person import Person
from neurosym.core.rulebook import Rulebook
from neurosym.grammar import lexicon as lx
from neurosym.grammar.words import Word, Words, classes, is_person, spell, split_sentences, tokenize

_FIRST_PERSON = frozenset({"i", "my", "me", "we", "our"})
_THIRD_PERSON = frozenset({"he", "she", "him", "his", "her"})
_TITLES = frozenset({"mr", "mrs", "ms"})
_RELATIVES = frozenset().union(*lx.RELATIONS.values())
_ROLES = (lx.ADDRESSEES - lx.BODIES) | {"student", "tenant", "veteran", "driver"}
_POSSESSIVES = dict.fromkeys(("he", "him", "his", "man", "male"), "his") | dict.fromkeys(
    ("she", "her", "woman", "female"), "her"
)
_SYNONYMS = {"father": {"dad"}, "mother": {"mum", "mom"}}
_CHILDREN = frozenset({"child", "son", "daughter", "boy", "girl", "baby"})
_CHILD, _THEY = re.compile(r"your child\b", re.IGNORECASE), re.compile(r"they\b", re.IGNORECASE)
# Whom a scenario is about shows in its first sentences.
_OPENING = 40


def find_person(question: str, scenario: str, rulebook: Rulebook) -> Person:
    asked = tokenize(question)
    told = [word for sentence in split_sentences(tokenize(scenario))[:_OPENING] for word in sentence]
    speaks = bool(_lows(told) & _FIRST_PERSON)
    subject = _subject(asked)
    if not subject:
        subject = [] if speaks else _opening_subject(told)
        own = not subject or (_lows(asked) & _FIRST_PERSON and subject[-1].low not in _ROLES)
        return Person() if own else _third_person(subject, told)
    first, noun = subject[0].low, subject[-1].low
    # In "Will Acme pay my fees?", the name is of whoever decides.
    if (
        speaks
        and len(subject) == 1
        and _is_name(subject[0])
        and _lows(asked) & {"my", "me"}
        and noun not in _RELATIVES
    ):
        return Person()
    # Rules about "your child" are addressed to the parent.
    if first in {"my", "our"} and any(f"your {noun}" in result.text.lower() for result in rulebook.results):
        return Person()
    if first in lx.ARTICLES | {"this"} and speaks and noun not in _lows(told):
        return Person()
    return _third_person(subject, told)


def said_of_child(statement: str, result: str, scenario: str, person: Person) -> tuple[str, Person]:
    """A condition on "your child" is said of the scenario's "she" or "Amara", if it has no "my child"."""
    subject = _CHILD.match(statement) or (_CHILD.match(result) and _THEY.match(statement))
    told = tokenize(scenario)[: 10 * _OPENING]
    called = any(a.low in {"my", "our"} and b.low in _CHILDREN for a, b in pairwise(told))
    if not subject or called or (person != Person() and not person.names & _CHILDREN):
        return statement, person
    opening = _opening_subject(told) or told[:1] * (
        bool(told) and _is_name(told[0]) and not classes(told[0].low)
    )
    if not opening and _lows(told) & {"i", "we"}:
        return statement, person
    child = _third_person(opening, told) if opening else Person("The child", "their", frozenset({"they"}))
    rest = statement[subject.end() :]
    rest = f"r{rest[2:]}" if rest.startswith(("'s", "’s")) else rest
    return f"you{rest}", replace(child, names=child.names | _CHILDREN)


def _lows(words: Words) -> set[str]:
    return {word.low for word in words}


def _subject(words: Words) -> Words:
    """The third person that a question asks about, if any."""
    lows = [word.low for word in words] + [""]
    # In "Can we accept the applicant?", "we" are those who decide.
    applying = any(
        low == "we" and lows[i + 1] not in {"pay", "accept", "approve", "enrol"} for i, low in enumerate(lows)
    )
    if "i" in lows or (applying and not _THIRD_PERSON.intersection(lows)):
        return []
    for i in range(1, len(words)):
        if lows[i] in _THIRD_PERSON or lows[i] == "they":
            return [words[i]]
        # "Parent Leave" and "Pension Credit" name schemes.
        in_title = (
            i + 1 < len(words)
            and words[i + 1].text.istitle()
            and bool(classes(lows[i + 1]))
            and lows[i] not in _TITLES
        )
        if in_title:
            continue
        if (is_person(lows[i]) and lows[i] not in lx.BODIES) or lows[i] in _RELATIVES:
            start = next((j for j in (i - 1, i - 2) if j > 0 and lows[j] in lx.DETERMINERS), i)
            if lows[start - 1] in lx.AUXILIARIES | {"for"}:
                return words[start : i + 1 + (lows[i] in _TITLES)]
        elif _is_name(words[i]) and (
            lows[i - 1] in lx.AUXILIARIES or (lows[i + 1] in lx.AUXILIARIES | {"'s"} and not classes(lows[i]))
        ):
            return [words[i]]
    return []


def _is_name(word: Word) -> bool:
    return (
        word.text.istitle()
        and word.text.isalpha()
        and word.low not in lx.PRONOUNS | lx.DETERMINERS | lx.PREPOSITIONS
    )


def _opening_subject(told: Words) -> Words:
    for i, word in enumerate(told[:2]):
        if word.low in _ROLES:
            return told[: i + 1]
    if (
        len(told) > 1
        and _is_name(told[0])
        and not classes(told[0].low)
        and told[1].low in lx.AUXILIARIES | {"'s"}
    ):
        return told[:1]
    return next(([word] for word in told if word.low in _THIRD_PERSON), [])


def _third_person(subject: Words, told: Words) -> Person:
    noun = subject[-1].low
    clues = [
        _POSSESSIVES.get(noun),
        *(own for own in ("his", "her") if _lows(subject) & lx.RELATIONS[own]),
        *(_POSSESSIVES.get(word.low) for word in told),
    ]
    possessive = next(filter(None, clues), "their")
    pronoun = {"his": "he", "her": "she"}.get(possessive, "they")
    names = {pronoun, noun} - {"his", "her", "him"}
    is_pronoun = noun in _POSSESSIVES or noun == "they"
    if is_pronoun or noun in _ROLES:
        opening = [word for word in _opening_subject(told) if word.low not in _POSSESSIVES]
        names |= _ROLES | {"man", "woman"} | _lows(opening[-1:])
        # The scenario's own word for this person is the one that a model can match.
        if is_pronoun or noun not in _lows(told):
            if opening and not (is_pronoun and pronoun in _lows(told)):
                subject = opening
            elif is_pronoun or possessive != "their":
                return Person(pronoun.title(), possessive, frozenset(names))
    elif noun not in _lows(told) and (
        same := next((w for w in told if w.low in _SYNONYMS.get(noun, ())), None)
    ):
        subject = [same]
        names.add(same.low)
    elif noun not in _lows(told) and pronoun in _lows(told):
        return Person(pronoun.title(), possessive, frozenset(names))
    generic = subject[-1].low in _ROLES and subject[0].low not in {"my", "our"}
    called = f"The {subject[-1].low}" if generic else spell(subject)
    return Person(called[0].upper() + called[1:], possessive, frozenset(names))
