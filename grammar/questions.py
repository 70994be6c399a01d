"""Whom a question is about, and which result it asks for."""

from collections.abc import Sequence
from functools import lru_cache

from neurosym.core.case import Case, Turn
from neurosym.core.matching import Match
from neurosym.core.person import Person
from neurosym.core.rulebook import Condition, Result, Rulebook, conditions
from neurosym.grammar import lexicon as lx
from neurosym.grammar.plain import asks_opposite, is_negative
from neurosym.grammar.structure.names import name_all
from neurosym.grammar.topics import content, grants, lemmas, likeness, names_criteria, topic
from neurosym.grammar.words import Words, classes, is_person, spell, split_sentences, tokenize

_FIRST_PERSON = frozenset({"i", "my", "me", "we", "our"})
_RELATIVES = frozenset().union(*lx.RELATIONS.values())
_ROLES = lx.ADDRESSEES - {"subject", "household", "those", "people", "staff"} | {
    "student",
    "tenant",
    "veteran",
    "driver",
}
_DECIDING = frozenset({"eligible", "qualify", "entitle", "get", "claim", "receive", "pay", "cover", "grant"})


def find_person(question: str, scenario: str, rulebook: Rulebook) -> Person:
    words = tokenize(question)
    told = [word for sentence in split_sentences(tokenize(scenario))[:40] for word in sentence]
    speaks = any(word.low in _FIRST_PERSON for word in told)
    subject = _subject(words)
    if subject and subject[0].low in {"my", "our"}:
        # Rules about "your child" are addressed to the parent.
        addressed = f"your {subject[-1].low}"
        if any(addressed in result.text.lower() for result in rulebook.results):
            return Person()
    if (
        subject
        and subject[0].low in {"the", "this", "a", "an"}
        and speaks
        and not _mentions(told, subject[-1].low)
    ):
        return Person()
    if not subject:
        if speaks or not told:
            return Person()
        subject = _opening_subject(told)
        asks_of_self = any(word.low in _FIRST_PERSON for word in words)
        if not subject or asks_of_self and subject[-1].low not in _ROLES:
            return Person()
    return _third_person(subject, told)


def _mentions(words: Words, low: str) -> bool:
    return any(word.low == low for word in words)


def _is_name(words: Words, i: int) -> bool:
    word = words[i]
    known = classes(word.low) or word.low in lx.PRONOUNS | lx.DETERMINERS | lx.PREPOSITIONS
    return (
        word.text.istitle()
        and word.text.isalpha()
        and (not known or i > 0 and word.low not in lx.PRONOUNS | lx.DETERMINERS)
    )


def _subject(words: Words) -> Words:
    """The third person that a question asks about, if any."""
    if (
        any(word.low == "i" for word in words)
        or any(
            a.low in lx.AUXILIARIES and b.low == "we" and c.low not in {"pay", "accept", "approve", "enrol"}
            for a, b, c in zip(words, words[1:], words[2:], strict=False)
        )
        and not any(w.low in {"he", "she", "him", "his", "her"} for w in words)
    ):
        return []
    for i, word in enumerate(words):
        before = words[i - 1].low if i else ""
        if word.low in {"he", "she", "him", "his", "her", "they"}:
            return [word]
        if (
            is_person(word.low)
            and word.low not in {"company", "employer", "business", "landlord", "family", "household"}
            or word.low in _RELATIVES
        ):
            start = next((j for j in range(i - 1, max(-1, i - 3), -1) if words[j].low in lx.DETERMINERS), i)
            if (
                start
                and words[start - 1].low in lx.AUXILIARIES | {"for"}
                and not (
                    words[i + 1 :]
                    and "NOUN" in classes(words[i + 1].low)
                    and words[i + 1].text.istitle()
                    and word.low not in {"mr", "mrs", "ms"}
                )
            ):
                return words[start : i + 1 + (word.low in {"mr", "mrs", "ms"})]
        follows = words[i + 1].low if i + 1 < len(words) else ""
        if (
            _is_name(words, i)
            and i
            and (before in lx.AUXILIARIES or follows in lx.AUXILIARIES | {"'s"} and not classes(word.low))
        ):
            if not (words[i + 1 :] and words[i + 1].text.istitle() and classes(follows)):
                return [word]
    return []


def _opening_subject(told: Words) -> Words:
    for i, word in enumerate(told[:4]):
        if word.low in _ROLES and i < 2:
            return told[: i + 1]
        if i == 0 and _is_name(told, 0) and told[1:] and told[1].low in lx.AUXILIARIES | {"'s"}:
            return [word]
    return next(([word] for word in told if word.low in {"he", "she", "his", "her"}), [])


def _third_person(subject: Words, told: Words) -> Person:
    noun = subject[-1].low
    sexes = {
        "he": "his",
        "him": "his",
        "his": "his",
        "man": "his",
        "male": "his",
        "she": "her",
        "her": "her",
        "woman": "her",
        "female": "her",
    }
    possessive = sexes.get(noun) or next(
        (own for own, nouns in lx.RELATIONS.items() if own != "their" and {w.low for w in subject} & nouns),
        None,
    )
    possessive = possessive or next((sexes[word.low] for word in told if word.low in sexes), "their")
    pronoun = {"his": "he", "her": "she"}.get(possessive, "they")
    names = {pronoun, noun} - {"his", "her", "him"}
    opening = _opening_subject(told)
    if noun in _ROLES or noun in sexes or noun == "they":
        names |= _ROLES | {"man", "woman"} | {word.low for word in opening[-1:]}
        if not _mentions(told, noun) or noun in sexes:
            # The scenario's own word for this person is the one that a model can match.
            called = opening if opening and opening[-1].low not in sexes else []
            if called and noun not in sexes or called and not _mentions(told, pronoun):
                return _named(called, possessive, names)
            return Person(
                pronoun.title() if possessive != "their" or noun == "they" else f"The {noun}",
                possessive,
                frozenset(names),
            )
    return _named(subject, possessive, names)


def _named(subject: Words, possessive: str, names: set[str]) -> Person:
    noun = subject[-1].low
    called = f"The {noun}" if noun in _ROLES and subject[0].low not in {"my", "our"} else spell(subject)
    return Person(called[0].upper() + called[1:], possessive, frozenset(names))


def asks_for_span(question: str) -> bool:
    lows = [word.low for word in tokenize(question)]
    return bool(lows) and lows[0] in lx.QUESTION_WORDS | {"by"}


def match_results(
    question: str, person: Person, history: Sequence[Turn], results: Sequence[Result]
) -> list[Match]:
    """Best first."""
    asked = topic(question) - content(person.subject)
    everything = frozenset().union(*(_vocabulary(result)[3] for result in results))
    matches = [_match(question, asked, history, result, everything) for result in results]
    return sorted(matches, key=lambda match: -match.score)


def match_unread(case: Case, rulebook: Rulebook, person: Person) -> Match | None:
    """A passage that bears on the question but is no rule that could be read, as one opaque condition."""
    asked = topic(case.question) - content(person.subject)
    words = asked.union(*(content(turn.question) for turn in case.history))
    passage = max(rulebook.unread, key=lambda passage: len(words & content(passage.text)), default=None)
    if passage is None:
        return None
    if rulebook.results and (
        asks_for_span(case.question) or len(asked & content(passage.text)) < max(2, 0.7 * len(asked))
    ):
        return None
    key = f"unread_{name_all([passage.text])[passage.text]}"
    context = "" if rulebook.results else " ".join(other.text for other in rulebook.unread[:20])
    result = Result(
        f"{key}_result",
        passage.text,
        Condition(key, passage.text, line=passage.line, opaque=True),
        passage.line,
        context,
    )
    return match_results(case.question, person, case.history, [result])[0]


@lru_cache(maxsize=2000)
def _result_words(text: str, headings: str, statements: tuple[str, ...]) -> tuple[frozenset[str], ...]:
    sections = headings.split(" > ")[1:]
    nearest = next((content(heading) for heading in reversed(sections) if topic(heading)), frozenset())
    own = content(text) | nearest
    around = content(headings)
    within = frozenset().union(*map(content, statements))
    return own, around, within, own | around | within


def _vocabulary(result: Result) -> tuple[frozenset[str], ...]:
    return _result_words(result.text, result.topic, tuple(c.statement for c in conditions(result.rule)))


def _covered(asked: frozenset[str], words: frozenset[str]) -> frozenset[str]:
    """Long words match by their first letters, which forgives typing and "heating" for "heat"."""
    heads = {word[:5] for word in words if len(word) >= 5}
    return frozenset(word for word in asked if word in words or (len(word) >= 5 and word[:5] in heads))


def _match(
    question: str, asked: frozenset[str], history: Sequence[Turn], result: Result, everything: frozenset[str]
) -> Match:
    own, around, within, _ = _vocabulary(result)
    leaves = conditions(result.rule)

    def share(words: frozenset[str]) -> float:
        return len(_covered(asked, words)) / len(asked) if asked else 0.0

    named = topic(result.text.partition(" (")[0])
    recalled = len(_covered(named, content(question))) / len(named) if named else 0.5
    verbs = (content(question) - asked) & content(result.text)
    stated = bool(lemmas(result.text) & _DECIDING) or grants(result.text)
    headed = any(map(names_criteria, result.topic.split(" > ")[1:] or [result.topic]))
    size = min(len(leaves), 5) / 5
    answered = max(
        (likeness(turn.question, c.statement) for turn in history for c in leaves[:50]), default=0.0
    )
    coverage = share(own), share(own | around), share(own | around | within)
    exempting = ("exempt" in lemmas(question)) == ("exempt" in lemmas(result.text))
    score = (
        1.0 * coverage[0] + 1.2 * coverage[1] + 0.5 * coverage[2] + 0.5 * recalled + 0.15 * min(len(verbs), 2)
        + 0.3 * stated + 0.35 * headed + 0.5 * size + 0.5 * answered + 0.4 * exempting - 0.3 * is_negative(result.text)
    )  # fmt: skip
    wants = grants(question) and not asks_for_span(question)
    unnamed = not topic(result.text) and not topic(result.topic)
    relevant = (
        not asked or answered > 0.6 or coverage[1] >= 0.34 or (coverage[2] >= 0.5 and not asks_for_span(question))
        or (coverage[1] > 0 and recalled >= 0.5 and wants) or (unnamed and wants and bool(lemmas(question) & lx.GRANTING))
    )  # fmt: skip
    negated = asks_opposite(question, result.text)
    features = (
        *coverage, share(everything), recalled, float(not asked), float(unnamed), float(wants), float(stated), float(headed),
        size, answered, float(asks_for_span(question)), min(len(asked - _covered(asked, everything)), 4) / 4,
    )  # fmt: skip
    listed = "; ".join(c.text for c in leaves[:6])
    passage = " ".join(f"{result.topic}. {result.text}. {listed}".lstrip(". ").split()[:60])
    return Match(result, passage, question, score, relevant, negated, features)
