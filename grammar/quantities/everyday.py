"""Amounts that people state and rules do not: "a few weeks", "my third year", "the day before"."""

from calendar import monthrange
from dataclasses import replace
from datetime import date
from fractions import Fraction

from neurosym.core.interval import Interval
from neurosym.core.units import DATE, dimension
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.phrases import NO_YEAR, Phrase, Scan
from neurosym.grammar.quantities.tokens import at

_ROUGHLY = {"few": (2, 7), "several": (3, 12), "many": (4, None), "for": (2, None)}
# The most hours that "the day before" or "the week after" can be from the event.
_ADJACENT = {"day": 48, "morning": 48, "evening": 36, "night": 36, "week": 14 * 24}
_SAME_DAY = ("morning", "afternoon", "evening", "night", "day")
_SHARES = {"half": Fraction(50), "third": Fraction(100, 3), "fifth": Fraction(20), "tenth": Fraction(10)}


def with_everyday(found: Scan) -> Scan:
    """Add a scenario's everyday amounts to the phrases of the grammar."""
    phrases = [_looking_back(found, phrase) for phrase in found.phrases]
    taken = {index for p in phrases for index in (*range(p.first, p.stop), *p.period_at)}
    for index in range(len(found.tokens)):
        for read in () if index in taken else (_rough, _ordinal, _adjacent, _month, _share):
            if (phrase := read(found, index)) and taken.isdisjoint(range(phrase.first, phrase.stop)):
                phrases.append(phrase)
                taken.update(range(phrase.first, phrase.stop))
    return replace(found, phrases=tuple(sorted(phrases, key=lambda phrase: phrase.first)))


def _looking_back(found: Scan, phrase: Phrase) -> Phrase:
    """Read "it has been two years since" as "two years ago"."""
    if dimension(phrase.unit) != "time" or phrase.age or phrase.form == "relative":
        return phrase
    after = [found.word(index) for index in range(phrase.stop, phrase.stop + 4)]
    opening = {found.word(phrase.first - back) for back in (2, 3)}
    stated = after[0] == "since" and "it" in opening and found.word(phrase.first - 1) in lexicon.COPULAS
    passed = "since" in after and lexicon.PASSING & {*after[: after.index("since")]}
    return replace(phrase, ago=True) if stated or passed else phrase


def _rough(found: Scan, index: int) -> Phrase | None:
    """Read "a few weeks", "several years ago" and "for decades"."""
    unit, word = found.tokens[index], found.word(index - 1)
    if unit.kind != "UNIT" or dimension(unit.value) != "time" or not unit.word.endswith("s"):
        return None
    if word not in _ROUGHLY or found.word(index - 2) in ("how", "last", "past", "first", "next", "every"):
        return None
    following = at(found.tokens, index + 1)
    if word == "for" and (following.word == "of" or lexicon.is_participle(following.word)):
        return None  # paid for hours worked
    if following.kind in ("A", "PER"):
        return None
    least, most = _ROUGHLY[word]
    first = index - (word != "for") - (found.word(index - 2) == "a")
    interval, ago = (
        Interval(Fraction(least), None if most is None else Fraction(most)),
        following.kind == "AGO",
    )
    return Phrase(interval, unit.value, "rough", first, index + 1 + ago, ago=ago, vague=True)


def _ordinal(found: Scan, index: int) -> Phrase | None:
    """Somebody who is in their third year has done two, and has not yet done three."""
    token, unit = found.tokens[index], at(found.tokens, index + 1)
    number = token.number if token.kind == "ORDINAL" else Fraction(lexicon.ORDINALS.get(token.word, 0))
    if not number or found.word(index - 1) not in lexicon.POSSESSIVES:
        return None
    first = index - 1 - (found.word(index - 2) == "in")
    if unit.word not in ("year", "month", "week") or found.word(first - 1) not in (
        "am",
        "is",
        "are",
        "'s",
        "now",
    ):
        return None
    return Phrase(
        Interval(number - 1, number, high_strict=True), unit.value, "rough", first, index + 2, vague=True
    )


def _adjacent(found: Scan, index: int) -> Phrase | None:
    """Read "the day before" and "that evening"."""
    word, noun, following = (found.word(index + ahead) for ahead in range(3))
    if word == "the" and noun in _ADJACENT and following in ("before", "after"):
        most, form = _ADJACENT[noun], "rough"
    elif word == "that" and noun in _SAME_DAY:
        most, form = 24, "relative"
    else:
        return None
    hours = Interval(Fraction(0), Fraction(most), high_strict=True)
    return Phrase(hours, "hours", form, index, index + 2, vague=True)


def _month(found: Scan, index: int) -> Phrase | None:
    """Read "joined in March". With no past tense it could as well be next March."""
    token, link = found.tokens[index], found.word(index - 1)
    if token.kind != "MONTH" or link not in ("in", "since"):
        return None
    before = [found.word(index - back) for back in range(2, 7)]
    past = any(lexicon.is_participle(word) or word in ("was", "began", "got") for word in before)
    if link == "in" and (not past or {"for", "to", "due", "is", "am", "are"} & {*before}):
        return None
    month = int(token.value)
    first = Fraction(date(NO_YEAR, month, 1).toordinal())
    days = Interval(first, first + monthrange(NO_YEAR, month)[1] - 1)
    return Phrase(days, DATE, "point", index, index + 1, yearless=True)


def _share(found: Scan, index: int) -> Phrase | None:
    """Read "half of" and "a third of"."""
    word, article = found.word(index), found.word(index - 1) == "a"
    if word not in _SHARES or found.word(index + 1) != "of" or (word != "half" and not article):
        return None
    before = at(found.tokens, index - 1 - article)
    if before.kind in ("CMP", "ABOUT") or before.word in ("first", "second", "last", "other"):
        return None
    return Phrase(Interval.point(_SHARES[word]), "%", "rough", index - article, index + 1)
