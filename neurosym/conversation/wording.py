"""Turns the pipeline's yes or no question into the one that is put to a person. It needs no dictionary."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from neurosym.core.interval import Interval
from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition
from neurosym.core.units import COUNT, DATE, dimension, is_currency, split_period
from neurosym.grammar import lexicon as lx
from neurosym.grammar.quantities.arithmetic import show
from neurosym.grammar.quantities.lexicon import CLOCK
from neurosym.grammar.quantities.phrases import scan

Phrase = Callable[[Condition], str]

_DEFINITE = (lx.POSSESSIVES | {"the", "this"}) - {"my"}
_PERSONAL = frozenset({"i", "you", "he", "she", "it", "we", "they", "there"})
# With one of these, a "not" may cover only a part of the sentence.
_NARROWING = frozenset("and but unless because if except until every all both always".split())
# "No more than 3" and "not only" deny nothing.
_IDIOMS = frozenset({"more", "less", "fewer", "later", "earlier", "only"})
_CONTRACTED = {"ca": "can", "wo": "will", "sha": "shall"}
_LONGEST_SUBJECT = 4


@dataclass(frozen=True)
class Prompt:
    """A question, and the conditions that its reply settles: one, or all the limits on a quantity."""

    text: str
    conditions: tuple[Condition, ...]
    # The question asks the condition's opposite, so a yes makes the condition false.
    flipped: bool = False

    @property
    def by_value(self) -> bool:
        return len(self.conditions) > 1

    @property
    def limit(self) -> Limit | None:
        return self.conditions[0].limit

    @property
    def negative(self) -> bool:
        """Whether "no, I don't" could mean either."""
        return bool(_negations(words_of(self.text)))

    @property
    def expects(self) -> str:
        """The replies that it takes."""
        if self.limit is not None and self.by_value:
            return f"{_kind_of_value(self.limit)}, or don't know"
        if self.negative:
            return f'yes if "{self.conditions[0].statement.rstrip(".")}" is true, no if not, or don\'t know'
        return f"yes, no, {_kind_of_value(self.limit) + ', ' if self.limit else ''}or don't know"


def word(conditions: Sequence[Condition], phrase: Phrase) -> Prompt:
    if len(conditions) > 1:
        return Prompt(_value_question(conditions, phrase), tuple(conditions))
    (condition,) = conditions
    if not condition.opaque and (positive := _without_negation(condition.statement)):
        opposite = Condition(condition.id, positive, line=condition.line)
        return Prompt(phrase(opposite), (condition,), flipped=True)
    return Prompt(phrase(condition), (condition,))


def twins(conditions: Iterable[Condition]) -> dict[str, list[tuple[str, bool]]]:
    """Pairs "you live alone" with "you do not live alone", so that the one question is not put twice.

    For each such id it gives the others, and whether each is its opposite.
    """
    asked_as: dict[tuple[str, ...], list[tuple[str, bool]]] = {}
    for condition in conditions:
        positive = _without_negation(condition.statement)
        if condition.limit is None and not condition.opaque and (positive or condition.statement):
            key = tuple(words_of(positive or condition.statement))
            asked_as.setdefault(key, []).append((condition.id, positive is not None))
    return {
        key: [(other, flipped != own) for other, flipped in alike if other != key]
        for alike in asked_as.values()
        if len({flipped for _, flipped in alike}) == 2
        for key, own in alike
    }


def words_of(text: str) -> list[str]:
    """In lower case, with contractions spelt out, even those typed without their apostrophe."""
    text = re.sub(r"\b(do|does|did|is|are|was|have|has|ca)nt\b", r"\1n't", text.lower().replace("’", "'"))
    text = re.sub(r"\bim\b|\bi'm\b", "i am", _spelt_out(text)).replace("'ve", " have").replace("'re", " are")
    text = re.sub(r"\b(it|that|he|she)'s\b", r"\1 is", text).replace("thank you", "thanks")
    return re.findall(r"\w+(?:/\w+)?", text)


def _spelt_out(text: str) -> str:
    text = re.sub(r"\b([Cc]an)not\b", r"\1 not", text)
    return re.sub(
        r"\b(\w+)n['’]t\b", lambda found: f"{_CONTRACTED.get(found[1].lower(), found[1])} not", text
    )


def _negations(words: Sequence[str]) -> list[int]:
    following = [*words[1:], ""]
    return [i for i, low in enumerate(words) if low in lx.NEGATIONS and following[i] not in _IDIOMS]


def _without_negation(statement: str) -> str | None:
    """The opposite of a negative statement, since a no to "Do you not own a car?" could mean either.

    It is None unless one negation plainly covers the whole statement.
    """
    words = _spelt_out(statement).split()
    lows = [text.lower().strip(",;.") for text in words]
    if len(found := _negations(lows)) != 1 or not 1 < found[0] < len(words) - 1:
        return None
    at = found[0]
    subject, verb, denial, rest = lows[: at - 1], lows[at - 1], lows[at], words[at + 1 :]
    if verb not in lx.AUXILIARIES or not _is_plain_subject(subject) or _is_narrowed(lows[at + 1 :]):
        return None
    if denial == "not" and verb in ("must", "should"):
        predicate = ["are" if rest[0] == "be" else rest[0], *rest[1:]] if subject == ["you"] else []
    elif denial == "not" and verb in lx.DO:
        rest = rest[rest[0] in lx.ADVERBS :]
        predicate = {"do": rest, "does": [*map(_third_person, rest[:1]), *rest[1:]]}.get(verb, [])
    elif denial == "not" and verb in lx.BE | lx.HAVE | {"can", "will"}:
        predicate = [verb, *rest[rest[0] == "yet" :]]
    elif denial == "no" and verb in lx.BE | lx.HAVE:
        predicate = [verb, "still", *rest[1:]] if rest[0] == "longer" else [verb, "any", *rest]
    else:
        predicate = [verb, "ever", *rest] if denial == "never" and verb in lx.HAVE else []
    return " ".join([*words[: at - 1], *predicate]) if predicate else None


def _is_plain_subject(lows: Sequence[str]) -> bool:
    """Not so in "a member of your household does not work", which other members' work leaves true."""
    if len(lows) == 1:
        return lows[0] in _PERSONAL
    breaks = lx.RELATIVES | lx.AUXILIARIES | lx.PRONOUNS | {*lx.CONJUNCTIONS, "of"}
    return lows[0] in _DEFINITE and len(lows) <= _LONGEST_SUBJECT and breaks.isdisjoint(lows[1:])


def _is_narrowed(lows: Sequence[str]) -> bool:
    opens_clause = _PERSONAL | _DEFINITE | lx.AUXILIARIES
    return bool(_NARROWING.intersection(lows)) or any(
        a == "or" and b in opens_clause for a, b in pairwise(lows)
    )


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return "has" if verb == "have" else verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def _value_question(conditions: Sequence[Condition], phrase: Phrase) -> str:
    limit = conditions[0].limit
    assert limit is not None
    # Wording a question may run a model, so only the first two are tried.
    for condition in conditions[:2]:
        if question := _opened(phrase(condition), limit):
            return question
    name = limit.quantity.replace("_", " ")
    if limit.is_age and limit.quantity.endswith("age"):
        # The pipeline's wording knows whom the question is about.
        who = "you are" if name == "age" else f"your {name.removesuffix(' age')} is"
        if question := _opened(phrase(Condition(limit.quantity, f"{who} over 18", limit=limit)), limit):
            return question
    if limit.quantity == "birth_date":
        return "What is your date of birth?"
    for condition in conditions:
        found = scan(condition.statement)
        if len(found.phrases) == 1 and not _negations(words_of(found.text)):
            start, end = found.span(found.phrases[0])
            return f'What goes in the gap: "{found.text[:start]}___{found.text[end:].rstrip(".")}"?'
    return f"What is the {name}?"


def _opened(question: str, limit: Limit) -> str | None:
    """ "How much do you earn?" for "Do you earn under £200 a week?", where the shape is a plain one."""
    found = scan(question.rstrip("?"))
    if len(found.phrases) != 1 or limit.quantity.startswith("time_until"):
        return None
    (amount,) = found.phrases
    start, end = found.span(amount)
    stem, tail = found.text[:start].split(), found.text[end:].split()
    counted, tail = tail[: len(amount.counted)], tail[len(amount.counted) :]
    lows = [text.lower() for text in stem]
    if (
        len(stem) < 2
        or lows[0] not in lx.AUXILIARIES
        or lows[1] in ("this", "there")
        or _negations(words_of(question))
    ):
        return None
    if (tail and tail[0] not in lx.PREPOSITIONS) or amount.period_at:
        return None
    head, period = split_period(limit.unit)
    copula = lows[0] in lx.BE and (len(stem) == 2 or lows[1] in _DEFINITE)
    if amount.ago or limit.quantity.startswith("time_since"):
        asking = "How long ago" if lows[0] in ("was", "were", "did") and not tail else ""
    elif "for" in (lows[-1], found.word(amount.first)) and dimension(limit.unit) == "time":
        asking, stem = "How long", stem[: -1 if lows[-1] == "for" else None]
    elif lows[2:3] == ["have"] and lows[4:] == ["of"] and is_currency(limit.unit):
        asking, stem = "How much", [*stem[:3], "in", stem[3]]
    elif lows[-1] in lx.PREPOSITIONS | lx.DETERMINERS:
        return None
    elif limit.is_age:
        asking = "How old" if copula else ""
    elif limit.unit == DATE:
        asking = "When"
    elif is_currency(limit.unit):
        asking = "How much" if copula or len(stem) == 3 else ""
    elif head == COUNT and counted:
        asking = f"How many {' '.join(counted)}"
    elif period and dimension(head) == "time" and len(stem) == 3 and not copula:
        asking = f"How many {head} a {period}"
    else:
        asking = "What" if copula and len(stem) > 2 else ""
    return f"{asking} {' '.join([lows[0], *stem[1:], *tail])}?" if asking else None


def _kind_of_value(limit: Limit) -> str:
    if limit.unit == DATE:
        return "a date as YYYY-MM-DD"
    if limit.unit == CLOCK:
        return "a time such as 9:30am"
    if limit.is_age:
        return "an age or date of birth"
    if dimension(limit.unit) == "time":
        return f"a number of {limit.unit} or a date"
    unit = show(Interval.point(2), limit.unit).replace("2", "", 1).strip()
    return (
        f"an amount in {unit}"
        if split_period(limit.unit)[0] not in ("", COUNT)
        else f"a number {unit}".strip()
    )
