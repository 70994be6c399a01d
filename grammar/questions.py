"""Which result a question asks for, by the words that they share."""

from collections.abc import Sequence
from functools import lru_cache

from neurosym.core.case import Case, Turn
from neurosym.core.matching import Match
from neurosym.core.person import Person
from neurosym.core.rulebook import Condition, Result, Rulebook, conditions
from neurosym.grammar import lexicon as lx
from neurosym.grammar.plain import asks_opposite, is_negative
from neurosym.grammar.structure.names import name_all
from neurosym.grammar.topics import (
    benefits,
    content,
    grants,
    initials,
    lemmas,
    likeness,
    names_criteria,
    topic,
)
from neurosym.grammar.words import tokenize

_DECIDING = frozenset({"eligible", "qualify", "entitle", "get", "claim", "receive", "pay", "cover", "grant"})
# A name is looked for in this many of the passages that are no rules.
_PASSAGES = 20


def asks_for_span(question: str) -> bool:
    lows = [word.low for word in tokenize(question)]
    return bool(lows) and lows[0] in lx.QUESTION_WORDS | {"by"}


def fits_scenario(case: Case, result: Result, rulebook: Rulebook, person: Person) -> bool:
    """Whether a question that hardly names the result is about it, as its scenario shows."""
    if asks_for_span(case.question):
        return False
    own, around, within, everything = _vocabulary(result)
    shared = len(topic(case.scenario) & within)
    # "Is my ceiling covered?"
    if lemmas(case.question) & {"cover", "qualify", "eligible", "entitle", "scheme", "claim"} and shared >= 3:
        return True
    # In "Can I get the freeze on my cabin?", the cabin is the scenario's.
    asked = _asked(case.question, person)
    text = frozenset().union(*(content(passage.text) for passage in rulebook.unread[:_PASSAGES]))
    strange = asked - _covered(asked, text | everything)
    named = _covered(asked, own | around) or (len(rulebook.results) == 1 and not strange)
    told = topic(case.scenario) | topic(case.question.partition(" my ")[2])
    return bool(named and shared and grants(case.question)) and strange <= told - benefits(case.question)


def _asked(question: str, person: Person) -> frozenset[str]:
    """The words that say what a question is about, as against whom."""
    return topic(question) - content(" ".join([person.subject, *sorted(person.names)]))


def match_results(
    question: str, person: Person, history: Sequence[Turn], results: Sequence[Result]
) -> list[Match]:
    """Best first."""
    asked = _asked(question, person)
    everything = frozenset().union(*(_vocabulary(result)[3] for result in results))
    matches = [_match(question, asked, history, result, everything) for result in results]
    return sorted(matches, key=lambda match: -match.score)


def match_unread(case: Case, rulebook: Rulebook, person: Person) -> Match | None:
    """A passage that bears on the question but is no rule that could be read, as one opaque condition."""
    asked = _asked(case.question, person)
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
    own = content(text.partition(" (")[0]) | nearest
    around = content(headings).union(initials(headings))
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
        1.0 * coverage[0]
        + 1.2 * coverage[1]
        + 0.5 * coverage[2]
        + 0.8 * recalled
        + 0.15 * min(len(verbs), 2)
        + 0.5 * stated
        + 0.45 * headed
        + 0.5 * size
        + 0.5 * answered
        + 0.4 * exempting
        - 0.3 * is_negative(result.text)
        - 0.5 * (result.text.startswith("It is ") and not stated)
    )
    wants = grants(question) and not asks_for_span(question)
    unnamed = not topic(result.text) and not topic(result.topic)
    relevant = (
        not asked
        or answered > 0.6
        or coverage[1] >= 0.34
        or (coverage[2] >= 0.5 and not asks_for_span(question))
        or (coverage[1] > 0 and recalled >= 0.5 and wants)
        or (unnamed and wants and bool(lemmas(question) & lx.GRANTING))
    )
    negated = asks_opposite(question, result.text)
    features = (
        *coverage,
        share(everything),
        recalled,
        float(not asked),
        float(unnamed),
        float(wants),
        float(stated),
        float(headed),
        size,
        answered,
        float(asks_for_span(question)),
        min(len(asked - _covered(asked, everything)), 4) / 4,
    )
    listed = "; ".join(c.text for c in leaves[:6])
    passage = " ".join(f"{result.topic}. {result.text}. {listed}".lstrip(". ").split()[:60])
    plain = not asked or coverage[1] == 1
    return Match(result, passage, question, score, relevant, negated, features, plain, wants)
