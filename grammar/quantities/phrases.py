"""Find the phrases of quantities.lark in a text, and work out the interval that each one states."""

from __future__ import annotations

import re
from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Tree
from lark import Token as LarkToken
from lark.exceptions import UnexpectedInput, UnexpectedToken
from lark.lexer import Lexer

from neurosym.core.interval import Interval
from neurosym.core.units import COUNT, DATE, PERIODS, dimension, is_currency, scale, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.lexicon import CLOCK
from neurosym.grammar.quantities.tokens import Token, at, tokenize

_LONGEST_PHRASE = 20
_VALUES = frozenset({"NUM", "UNIT", "YEAR", "MONTH", "NUMERIC_DATE", "RELATIVE", "DECADE", "CLOCK"})
_STARTS = frozenset(
    "A ABOUT AGE BETWEEN CLOCK CMP CURRENCY DECADE FROM HALF MONTH NUM NUMERIC_DATE ORDINAL PAST "
    "RELATIVE STAGE THE WHEN YEAR".split()
)
_HEDGES = {
    "about": Interval(Fraction(9, 10), Fraction(11, 10)),
    "nearly": Interval(Fraction(17, 20), Fraction(1), high_strict=True),
    "just_over": Interval(Fraction(1), Fraction(23, 20), low_strict=True),
}
_SMALLER_UNIT = {"stone": "lb", "feet": "inches"}
_SAME_UNIT = {
    "nights": ("days", 1),
    "quarters": ("months", 3),
    "decades": ("years", 10),
    "fortnights": ("weeks", 2),
    "m3": ("litres", 1000),
}
# A leap year stands in for a year that is not given, so that 29 February can be read.
NO_YEAR = 4


@dataclass(frozen=True)
class Phrase:
    """Its tokens are `first` up to `stop`. `form` is the rule of the grammar, less "date_" or "clock_"."""

    interval: Interval
    unit: str = ""
    form: str = "point"
    first: int = 0
    stop: int = 0
    # Said to be an age, as by "aged" or "old".
    age: bool = False
    # A time before today.
    ago: bool = False
    # Hedged, or a date that can be read in two ways. The interval covers every reading.
    vague: bool = False
    yearless: bool = False
    # The words after a count, which say what is counted.
    counted: tuple[str, ...] = ()
    # The tokens of a period that stands apart, as in "20 hours of care a week".
    period_at: tuple[int, ...] = ()


@dataclass(frozen=True)
class Scan:
    text: str
    tokens: tuple[Token, ...]
    phrases: tuple[Phrase, ...]

    def span(self, phrase: Phrase) -> tuple[int, int]:
        return self.tokens[phrase.first].start, self.tokens[phrase.stop - 1].end

    def wording(self, phrase: Phrase) -> str:
        start, end = self.span(phrase)
        return self.text[start:end]

    def word(self, index: int) -> str:
        return at(self.tokens, index).word


@lru_cache(maxsize=256)
def scan(text: str) -> Scan:
    tokens = tokenize(text)
    phrases: list[Phrase] = []
    index = 0
    while index < len(tokens):
        if phrase := _longest(tokens, index):
            phrase = _with_neighbours(phrase, tokens)
            phrases.append(phrase)
            index = max((phrase.stop - 1, *phrase.period_at))
        index += 1
    return Scan(text, tokens, tuple(phrases))


def protected_spans(text: str) -> list[tuple[int, int]]:
    """Give the character spans of limits and dates, inside which "and", "or" and commas join no clauses.

    >>> protected_spans("you are 67 or over and retired")
    [(8, 18)]
    """
    found = scan(text)
    return [found.span(phrase) for phrase in found.phrases if phrase.stop - phrase.first > 1]


class _Kinds(Lexer):
    """Feeds the parser kinds of token. Each one's value is its position, so a tree serves any such phrase."""

    def __init__(self, _configuration: object) -> None:
        pass

    def lex(self, kinds: Any) -> Any:  # type: ignore[override]
        return (LarkToken(kind, str(index)) for index, kind in enumerate(kinds.split()))


@cache
def _parser() -> Lark:
    return Lark(Path(__file__).with_name("quantities.lark").read_text(encoding="utf-8"), lexer=_Kinds)


@lru_cache(maxsize=8192)
def _parse(kinds: tuple[str, ...]) -> Tree | int:
    """Give the tree, or else the length of the next shorter run that is worth trying."""
    try:
        return _parser().parse(" ".join(kinds))
    except UnexpectedToken as error:
        return int(error.token) if error.token.isdigit() else len(kinds) - 1
    except UnexpectedInput:
        return len(kinds) - 1


def _longest(tokens: tuple[Token, ...], first: int) -> Phrase | None:
    if tokens[first].kind not in _STARTS:
        return None
    run: list[Token] = []
    for token in tokens[first : first + _LONGEST_PHRASE]:
        if token.kind == "WORD":
            break
        run.append(token)
    while any(token.kind in _VALUES for token in run):
        tree = _parse(tuple(token.kind for token in run))
        if isinstance(tree, int):
            del run[tree:]
            continue
        try:
            phrase = _Reader(run).read(tree)
        except _Senseless:
            run.pop()
        else:
            return replace(phrase, first=first, stop=first + len(run))
    return None


def _with_neighbours(phrase: Phrase, tokens: tuple[Token, ...]) -> Phrase:
    """Add what is counted, and a period that stands a few words later."""
    if phrase.age or phrase.ago or phrase.unit in (DATE, CLOCK) or phrase.form in ("window", "relative"):
        return phrase
    if (
        not phrase.unit
        and at(tokens, phrase.stop).kind == "PAST"
        and "of" in tokens[phrase.stop].word.split()
    ):
        units = [token.value for token in tokens[phrase.stop : phrase.stop + 3] if token.kind == "UNIT"]
        return replace(phrase, unit=units[0]) if units else phrase  # 3 of the last 5 years
    if not phrase.unit and tokens[phrase.stop - 1].kind in ("NUM", "POST"):
        counted = []
        for token in tokens[phrase.stop : phrase.stop + 4]:
            if token.kind not in ("WORD", "PERIODIC") or not lexicon.is_content(token.word):
                break
            counted.append(token.word)
        if counted and counted[0] not in lexicon.AFTER_AGE:
            phrase = replace(phrase, unit=COUNT, counted=tuple(counted))
    if not phrase.unit or split_period(phrase.unit)[1]:
        return phrase
    for index in range(phrase.stop + 1, min(phrase.stop + 6, len(tokens))):
        before, token, period = tokens[index - 1], tokens[index], _period(at(tokens, index + 1))
        if before.kind not in ("WORD", "OF") or not before.word[0].isalpha() or before.word in lexicon.LINKS:
            break
        if not lexicon.is_content(before.word):
            continue
        if token.kind in ("A", "PER") and period and at(tokens, index + 2).kind not in ("AGO", "WHEN"):
            if at(tokens, index + 2).word != "later":
                return replace(phrase, unit=f"{phrase.unit}/{period}", period_at=(index, index + 1))
        elif token.kind == "PERIODIC" and not lexicon.is_content(at(tokens, index + 1).word):
            return replace(phrase, unit=f"{phrase.unit}/{token.value}", period_at=(index,))
    return phrase


def _period(token: Token) -> str:
    period = token.value.removesuffix("s")
    return period if token.kind == "UNIT" and period in PERIODS else ""


class _Senseless(Exception):
    """The phrase is grammatical but means nothing, like "31 February" or "£5 to 3 years"."""


class _Reader:
    """Has one method for each rule of the grammar."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens

    def read(self, tree: Tree) -> Phrase:
        phrase: Phrase = getattr(self, tree.data)(tree)
        if phrase.interval.is_empty:
            raise _Senseless
        return replace(phrase, form=tree.data.removeprefix("date_").removeprefix("clock_"))

    def own(self, tree: Tree, *kinds: str) -> Token | None:
        found = (self.tokens[int(child)] for child in tree.children if isinstance(child, LarkToken))
        return next((token for token in found if token.kind in kinds), None)

    def parts(self, tree: Tree, *rules: str) -> list[Tree]:
        return [child for child in tree.children if isinstance(child, Tree) and child.data in rules]

    def term(self, tree: Tree) -> Phrase:
        number, unit = self.own(tree, "NUM"), self.own(tree, "UNIT", "CURRENCY")
        value = number.number if number else Fraction(1, 2) if self.own(tree, "HALF") else Fraction(1)
        value += Fraction(more.value) if (more := self.own(tree, "HALF_MORE")) else 0
        if not number and unit and (len(unit.word) < 3 or unit.word.endswith("s")):
            raise _Senseless
        name = unit.value if unit else COUNT if number and number.value == "times" else ""
        name, factor = _SAME_UNIT.get(name, (name, 1))
        return Phrase(Interval.point(value * factor), name)

    def amount(self, tree: Tree) -> Phrase:
        phrase = self.term(self.parts(tree, "term")[0])
        for part in map(self.term, self.parts(tree, "part")):
            unit = part.unit or ("" if self.own(tree, "AND") else _SMALLER_UNIT.get(phrase.unit, ""))
            ratio = scale(phrase.unit)[1] / scale(unit)[1]
            if dimension(unit) != dimension(phrase.unit) or ratio <= 1 or (part.interval.low or 0) >= ratio:
                raise _Senseless
            if self.parts(tree, "rate") and self.own(tree, "AND") and dimension(unit) == "time":
                raise _Senseless  # for 2 years and 30 hours a week
            phrase = replace(phrase, interval=phrase.interval.times(ratio) + part.interval, unit=unit)
        return self.tail(tree, phrase)

    def tail(self, tree: Tree, phrase: Phrase) -> Phrase:
        if unit := self.own(tree, "UNIT", "CURRENCY"):
            if phrase.unit:
                raise _Senseless
            name, factor = _SAME_UNIT.get(unit.value, (unit.value, 1))
            phrase = replace(phrase, unit=name, interval=phrase.interval.times(factor))
        for rate in self.parts(tree, "rate"):
            periodic, every = self.own(rate, "PERIODIC"), self.own(rate, "NUM")
            period = periodic.value if periodic else _period(self.own(rate, "UNIT") or self.tokens[0])
            # "6 monthly repayments" is a count.
            if not period or (periodic and not phrase.unit) or (every and every.number <= 0):
                raise _Senseless
            interval = phrase.interval.times(1 / every.number if every else 1)
            phrase = replace(phrase, unit=f"{phrase.unit}/{period}", interval=interval)
        phrase = replace(
            phrase,
            age=phrase.age or bool(self.own(tree, "AGE", "OLD")),
            ago=phrase.ago or bool(self.own(tree, "AGO")),
        )
        if (phrase.age or phrase.ago) and phrase.unit and dimension(phrase.unit) != "time":
            raise _Senseless
        return phrase

    def point(self, tree: Tree) -> Phrase:
        phrase = self.amount(self.parts(tree, "amount")[0])
        hedge = self.own(tree, "ABOUT")
        if hedge and hedge.value in _HEDGES and phrase.interval.low and phrase.interval.low > 0:
            return replace(phrase, interval=_HEDGES[hedge.value].times(phrase.interval.low), vague=True)
        return phrase

    def bound(self, tree: Tree) -> Phrase:
        phrase = self.amount(self.parts(tree, "amount")[0])
        for tail in self.parts(tree, "tail"):
            phrase = self.tail(tail, phrase)
        sign = self.own(tree, "CMP", "POST", "WHEN", "FROM")
        assert sign and phrase.interval.low is not None
        operator = sign.value
        if sign.kind in ("WHEN", "FROM"):
            if not phrase.age:
                raise _Senseless
            operator = ">=" if sign.word in ("from", "after") else "<" if sign.word == "until" else operator
        hedge = self.own(tree, "ABOUT")
        vague = bool(hedge and hedge.value != "exactly")
        return replace(phrase, interval=Interval.compare(operator, phrase.interval.low), vague=vague)

    def both(self, tree: Tree) -> Phrase:
        first, second = _alike(*(self.read(part) for part in tree.children if isinstance(part, Tree)))
        if first.form == "point":
            # "aged 16 but under 18" starts at 16, while "£50 and under £9" is two things.
            if not self.own(tree, "BUT") and not (first.age and self.own(tree, "AND")):
                raise _Senseless
            first = replace(first, interval=Interval(first.interval.low))
        if (first.interval.low is None) == (second.interval.low is None):
            raise _Senseless
        return replace(first, interval=first.interval & second.interval, vague=first.vague or second.vague)

    def range(self, tree: Tree) -> Phrase:
        first, second = _alike(*map(self.amount, self.parts(tree, "amount")))
        low, high = first.interval.low, second.interval.high
        assert low is not None and high is not None
        sign = self.own(tree, "CMP")
        if sign and sign.word != "within":
            raise _Senseless
        if low >= high or (self.own(tree, "OR") and high - low != 1):
            raise _Senseless
        if (
            is_currency(first.unit)
            and low < 1000 <= high
            and high % 1000 == 0
            and self.tokens[-1].word.endswith(" k")
        ):
            low *= 1000 if low * 1000 < high else 1  # £20-25k
        age = first.age or bool(self.own(tree, "AGE"))
        return replace(first, interval=Interval(low, high), age=age, vague=bool(self.own(tree, "ABOUT")))

    def window(self, tree: Tree) -> Phrase:
        number, unit = self.own(tree, "NUM"), self.own(tree, "UNIT")
        assert unit
        name, factor = _SAME_UNIT.get(unit.value, (unit.value, 1))
        if dimension(name) != "time":
            raise _Senseless
        return Phrase(Interval(high=(number.number if number else Fraction(1)) * factor), name, ago=True)

    def relative(self, tree: Tree) -> Phrase:
        anchor, least, most = self.tokens[0].value.split()
        if not least.isdigit():
            return Phrase(
                Interval(Fraction(0), Fraction(1 + (least == "last"))), "years", ago=True, vague=True
            )
        interval = Interval(Fraction(least), Fraction(most), high_strict=anchor == "after")
        return Phrase(interval, "hours" if anchor == "after" else "days", ago=anchor == "ago", vague=True)

    def decade(self, tree: Tree) -> Phrase:
        stage, start = self.own(tree, "STAGE"), self.tokens[-1].value
        if not start.isdigit():
            raise _Senseless
        least, most = (Fraction(start) + int(years) for years in (stage.value if stage else "0 9").split())
        return Phrase(Interval(least, most), "years", age=True, vague=True)

    def date(self, tree: Tree) -> Phrase:
        if numeric := self.own(tree, "NUMERIC_DATE"):
            days = _numeric_dates(numeric.word)
            return Phrase(Interval(min(days), max(days)), DATE, vague=len(days) > 1)
        given, month = self.own(tree, "YEAR"), self.own(tree, "MONTH")
        year = int(given.number) if given else NO_YEAR
        months = (int(month.value),) * 2 if month else (1, 12)
        first, last = Fraction(1), Fraction(monthrange(year, months[1])[1])
        for part in self.parts(tree, "day"):
            day = self.tokens[int(str(part.children[0]))].number
            if day % 1 or not first <= day <= last:
                raise _Senseless
            first = last = day
        ends = (
            Fraction(date(year, m, int(d)).toordinal()) for m, d in zip(months, (first, last), strict=True)
        )
        return Phrase(Interval(next(ends), next(ends)), DATE, yearless=not given)

    def date_point(self, tree: Tree) -> Phrase:
        return self.date(self.parts(tree, "date")[0])

    def date_bound(self, tree: Tree) -> Phrase:
        phrase = self.date_point(tree)
        sign = self.own(tree, "CMP", "POST", "WHEN", "FROM")
        assert sign
        if sign.word in ("within", "over", "under", "plus", "+"):
            raise _Senseless
        operator = ">=" if sign.kind == "FROM" else sign.value
        # A month or a year is wholly before "after" it, and wholly after "before" it.
        end = phrase.interval.low if (operator in ("<", ">=")) != phrase.vague else phrase.interval.high
        assert end is not None
        return replace(phrase, interval=Interval.compare(operator, end))

    def date_both(self, tree: Tree) -> Phrase:
        first, second = map(self.date_bound, self.parts(tree, "date_bound"))
        if (first.interval.low is None) == (second.interval.low is None) or first.yearless != second.yearless:
            raise _Senseless
        return replace(first, interval=first.interval & second.interval, vague=first.vague or second.vague)

    def date_range(self, tree: Tree) -> Phrase:
        first, second = map(self.date, self.parts(tree, "date"))
        low, high = first.interval.low, second.interval.high
        assert low is not None and high is not None
        if first.yearless and not second.yearless:
            start, end = date.fromordinal(int(low)), date.fromordinal(int(high))
            year = end.year - ((start.month, start.day) > (end.month, end.day))
            low = Fraction(date(year, start.month, 1).toordinal() + start.day - 1)
        return replace(second, interval=Interval(low, high), vague=first.vague or second.vague)

    def times(self) -> list[list[Fraction]]:
        """The readings of each time of day in the phrase."""
        return [[*map(Fraction, token.value.split())] for token in self.tokens if token.kind == "CLOCK"]

    def clock_point(self, _tree: Tree) -> Phrase:
        (readings,) = self.times()
        return Phrase(Interval(readings[0], readings[-1]), CLOCK, vague=len(readings) > 1)

    def clock_bound(self, tree: Tree) -> Phrase:
        (readings,), sign = self.times(), self.own(tree, "CMP", "POST", "WHEN", "FROM")
        assert sign
        if sign.kind == "CMP" and not sign.word.endswith(("later than", "earlier than", "up to")):
            raise _Senseless
        operator = ">=" if sign.kind == "FROM" else sign.value
        time = readings[0] if operator.startswith(">") else readings[-1]
        return Phrase(Interval.compare(operator, time), CLOCK, vague=len(readings) > 1)

    def clock_range(self, tree: Tree) -> Phrase:
        (starts, ends), link = self.times(), self.own(tree, "WHEN")
        if link and link.word != "until":
            raise _Senseless
        end = ends[-1] + 24 * (ends[-1] <= starts[0])
        return Phrase(Interval(starts[0], end), CLOCK, vague=len(starts + ends) > 2)


def _alike(first: Phrase, second: Phrase) -> tuple[Phrase, Phrase]:
    """Put the two ends of a range in one unit. Either may leave out the unit or the period."""
    (head, period), (other_head, other_period) = split_period(first.unit), split_period(second.unit)
    units = [
        "/".join((own_head or head or other_head, *filter(None, [own_period or period or other_period])))
        for own_head, own_period in ((head, period), (other_head, other_period))
    ]
    if dimension(units[0]) != dimension(units[1]):
        raise _Senseless
    unit = min(units, key=lambda name: scale(name)[1])
    age, ago = first.age or second.age, first.ago or second.ago
    first, second = (
        replace(end, unit=unit, age=age, ago=ago, interval=end.interval.times(scale(own)[1] / scale(unit)[1]))
        for end, own in zip((first, second), units, strict=True)
    )
    return first, second


def _numeric_dates(word: str) -> set[Fraction]:
    """Every day that a date in digits can mean: 01/02/2024 is in January or in February."""
    first, _, third = parts = re.split("[/.-]", word)
    a, b, c = map(int, parts)
    full = c if len(third) == 4 else c + (1900 if c >= 35 else 2000)
    readings = [(a, b, c)] if len(first) == 4 else [(full, a, b), (full, b, a)]
    days = {
        Fraction(date(year, month, day).toordinal())
        for year, month, day in readings
        if year and 1 <= month <= 12 and 1 <= day <= monthrange(year, month)[1]
    }
    if not days:
        raise _Senseless
    return days
