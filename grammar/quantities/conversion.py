"""Work out the value that a mention would give a quantity, if it were about that quantity."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction

from neurosym.core.interval import Interval
from neurosym.core.units import COUNT, DATE, TIMES_A_YEAR, dimension, is_currency, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.arithmetic import (
    Amount,
    across_working_days,
    date_before,
    elapsed,
    time_since,
)
from neurosym.grammar.quantities.lexicon import CLOCK, MONEY, stem
from neurosym.grammar.quantities.mentions import Mention
from neurosym.grammar.quantities.target import Target

# An amount with no period is taken to share a limit's period when it is within this factor of the limit.
_SAME_PERIOD = 3
# An income with no period is taken as yearly from here up.
_YEARLY_INCOME = 6000
_LASTING = ("in", "took", "takes", "lasted", "lasts")
_DAYS_A_WEEK = {
    "every day": 7,
    "each day": 7,
    "daily": 7,
    "monday to friday": 5,
    "weekday": 5,
    "mon - fri": 5,
}


def stated(mention: Mention, as_of: date) -> Amount:
    """The mention as it stands, with "last year" and a date without a year made into dates."""
    phrase = mention.phrase
    amount = Amount(phrase.interval, phrase.unit, mention.wording)
    if phrase.form in ("product", "rough"):
        return amount.then(phrase.interval, phrase.unit)
    if phrase.form == "relative" and phrase.unit == "years":
        year = as_of.year - (mention.wording.lower().startswith("last"))
        days = (Fraction(min(day, as_of).toordinal()) for day in (date(year, 1, 1), date(year, 12, 31)))
        return replace(amount, interval=Interval(next(days), next(days)), unit=DATE)
    return amount


def as_date(mention: Mention, as_of: date) -> Amount | None:
    amount = stated(mention, as_of)
    if amount.unit == DATE:
        return amount
    return date_before(amount, as_of) if mention.phrase.ago and dimension(amount.unit) == "time" else None


def time_ago(mention: Mention, target: Target, as_of: date) -> Amount | None:
    amount = stated(mention, as_of)
    if mention.phrase.yearless:
        # The latest such date is the one that people mean.
        days = amount.interval
        if days.low is None or days.high is None:
            return None
        first = date.fromordinal(int(days.low))
        year = as_of.year - ((first.month, first.day) > (as_of.month, as_of.day))
        shift = date(year, first.month, 1).toordinal() - first.replace(day=1).toordinal()
        amount = replace(amount, interval=days + Interval.point(shift))
    if amount.unit == DATE:
        return time_since(amount, target.limit, as_of)
    return amount if mention.phrase.ago else None


def convert(mention: Mention, target: Target, others: Sequence[Mention], as_of: date) -> Amount | None:
    """Give the amount in the limit's dimension, or None if the mention is of another kind."""
    unit = target.limit.unit
    if mention.phrase.unit == CLOCK:
        return None
    if unit == DATE:
        return None if mention.phrase.yearless else as_date(mention, as_of)
    if mention.is_age:
        # "A ten-year-old conviction" was ten years ago.
        event = target.is_recency and any(
            lexicon.related(mention.holder, word) for word in target.before[-3:]
        )
        thing = mention.holder not in lexicon.PEOPLE and mention.holder not in lexicon.THINGS
        return stated(mention, as_of) if event and thing and dimension(unit) == "time" else None
    if dimension(unit) in ("time", "working_days"):
        amount = _duration(mention, target, as_of)
        if amount and dimension(amount.unit) != dimension(unit):
            return across_working_days(amount, unit)
        return amount
    if mention.phrase.ago or mention.phrase.unit == DATE or mention.phrase.form == "relative":
        return None
    amount = stated(mention, as_of)
    (head, period), (own_head, _) = split_period(amount.unit), split_period(unit)
    # The "one" of "a private one" is no measurement.
    labelled = bool(mention.label & target.keys) and mention.wording.lower() != "one"
    if is_currency(own_head) and not head:
        labelled = bool(mention.money) and (
            not target.money or MONEY[stem(mention.money)] == MONEY[stem(target.money)]
        )
    if own_head == "hours" and period != "week" and (head == COUNT or not head):
        labelled &= "hours" in mention.lead  # "I work 9 to 5" is not nine hours
    counts = own_head == COUNT and not head and mention.following != "/"
    # "10 sick days" is a count of days.
    limiting = target.statement.phrase
    noun = target.story.word(limiting.stop + len(limiting.counted))
    counts |= own_head == COUNT and dimension(head) == "time" and head == noun
    unitless = not own_head and not is_currency(head) and dimension(head) != "time"
    shortened = "/" in head and own_head.startswith(head + "/")  # an eGFR in mL/min
    if counts or (
        labelled and (not head or unitless or shortened or (head == COUNT and not is_currency(own_head)))
    ):
        head = own_head
    # A day's work is not 24 hours, so days a week say nothing of hours a week.
    if dimension(head) != dimension(own_head) or {head, own_head} == {"days", "hours"}:
        return None
    return _for_period(replace(amount, unit=f"{head}/{period}" if period else head), mention, target, others)


def _duration(mention: Mention, target: Target, as_of: date) -> Amount | None:
    phrase, amount = mention.phrase, stated(mention, as_of)
    verbs = set(map(stem, mention.lead))
    if phrase.unit == DATE and phrase.form == "range" and not target.is_recency:
        return _date_range(mention, amount, target)
    if phrase.unit == DATE or phrase.ago:
        if target.is_recency:
            return time_ago(mention, target, as_of)
        if phrase.form == "window" and mention.previous != "for":
            return None
        starts = lexicon.STARTING | (lexicon.BUYING if "own" in target.keys else frozenset())
        got = "held" in target.before and any(
            lexicon.suggests(word, "held") for word in mention.lead[-6:] if word not in lexicon.AUXILIARIES
        )
        began = got or mention.previous == "since" or bool(verbs & starts) or target.denies
        return time_ago(mention, target, as_of) if began and target.anchor is None else None
    # Neither "my surgery is in 8 weeks" nor "I was banned for 2 years" says how long ago.
    lasted = mention.previous == "for" and not {"have", "has"} & {*mention.lead}
    if target.is_recency and target.anchor is None and (mention.previous in _LASTING or lasted):
        return None
    if {"left", "remaining"} & {*mention.after[:3]} - {*target.words} and not lexicon.PRONOUNS & {
        *mention.after[:2]
    }:
        return None
    if phrase.form == "relative" and (target.anchor is None or target.is_recency):
        return None
    head, period = split_period(amount.unit)
    if period == "week" and head == "hours" == target.limit.unit and target.keys == {"work"}:
        return replace(amount, unit=head)  # "for any week in which they work more than 40 hours"
    if (
        "work" in target.keys
        and target.anchor is None
        and (target.limit.unit == "hours") != (head in ("hours", "minutes"))
    ):
        return None
    if not amount.unit and mention.label >= target.keys and ":" in mention.before:
        return replace(amount, unit=target.limit.unit)
    return amount if dimension(amount.unit) in ("time", "working_days") else None


def _date_range(mention: Mention, amount: Amount, target: Target) -> Amount | None:
    """The length of "from 2010 to 2018", which may run from late in the one year to early in the other."""
    low, high = amount.interval.low, amount.interval.high
    if low is None or high is None or dimension(target.limit.unit) != "time":
        return None
    kinds = {token.kind for token in mention.story.scan.tokens[mention.phrase.first : mention.phrase.stop]}
    slack = 0 if kinds & {"NUM", "ORDINAL", "NUMERIC_DATE"} else 30 if "MONTH" in kinds else 365
    length = elapsed(Interval(low, low + slack), Interval(high - slack, high), target.limit.unit)
    return amount.then(length, target.limit.unit) if length else None


def _for_period(amount: Amount, mention: Mention, target: Target, others: Sequence[Mention]) -> Amount | None:
    limit = target.limit
    (head, period), wanted = split_period(amount.unit), split_period(limit.unit)[1]
    size = abs(amount.interval.low or amount.interval.high or Fraction(0))
    bound = abs(limit.high or limit.low or Fraction(0))
    if wanted and not period:
        period = period_nearby(mention) or ""
        close = bound <= size * _SAME_PERIOD and size <= bound * _SAME_PERIOD
        if not period and is_currency(head) and size >= _YEARLY_INCOME and not (close and wanted != "year"):
            period = "year"
        if not period and head == "hours" and _is_one_stint(mention):
            return amount.then(Interval(amount.interval.low), limit.unit, ", so the quantity")
        if not period and (close or not size or (wanted == "week" and head == "hours")):
            period = wanted
        if not period:
            return None
        amount = replace(amount, unit=f"{head}/{period}")
    elif period and not wanted:
        flow = bool(target.money) and MONEY[stem(target.money)] in ("income", "rent", "turnover", "profit")
        if flow and bound >= _YEARLY_INCOME and period in TIMES_A_YEAR:
            yearly = amount.interval.times(TIMES_A_YEAR[period])
            return replace(amount if period == "year" else amount.then(yearly, f"{head}/year"), unit=head)
        close = bound <= size * 2 and size <= bound * 2
        return replace(amount, unit=head) if flow and close else None
    if dimension(amount.unit) == dimension(limit.unit):
        return amount
    if wanted == "day" and period in TIMES_A_YEAR:
        weekly = amount.interval.times(Fraction(TIMES_A_YEAR[period], 52))
        return amount.then(
            weekly.times(Fraction(1, 7), Fraction(1, 7) if head == COUNT else 1), f"{head}/day"
        )
    return _weekly(amount, mention, others) if wanted in TIMES_A_YEAR else None


def _is_one_stint(mention: Mention) -> bool:
    """Whether some hours are those of a day or a shift, which a week may have several of."""
    words = {word.removesuffix("s") for word in mention.after[:3]} | {mention.previous, mention.following}
    days = lexicon.WEEKDAYS | {"yesterday", "today"}
    return bool(words & days) or mention.following.removesuffix("s") + "s" in lexicon.STINTS


def period_nearby(mention: Mention) -> str | None:
    """Find the period in "weekly pay: £300" or "44 hours last week"."""
    clause = mention.clause
    for index in sorted(
        range(clause.first, clause.stop), key=lambda index: abs(index - mention.phrase.first)
    ):
        token = mention.story.scan.tokens[index]
        noun = token.word.split(" ")[-1]
        if token.kind == "PERIODIC" and (index < mention.phrase.first or index == mention.phrase.stop):
            return token.value
        if noun in TIMES_A_YEAR and (token.kind == "RELATIVE" or index not in mention.story.inside):
            return noun
    return None


def _weekly(amount: Amount, mention: Mention, others: Sequence[Mention]) -> Amount | None:
    """Turn an amount a day or an hour into one a week, by the days or hours that the scenario gives."""
    head, period = split_period(amount.unit)
    unit = "hours" if period == "hour" else "days"
    for other in others:
        own_head, own_period = split_period(other.phrase.unit)
        often = other.phrase.interval
        near = (
            abs(other.clause.sentence - mention.clause.sentence) <= 1
            and other.clause.owner == mention.clause.owner
        )
        fits = own_period == "week" and (own_head == unit or (own_head, unit) == (COUNT, "days"))
        if near and fits and often.low and often.high:
            return amount.then(
                amount.interval.times(often.low, often.high), f"{head}/week", f" × {other.wording}"
            )
    if period == "hour":
        return None
    sentence = " ".join(mention.story.word(index) for index in mention.story.sentence(mention.clause))
    days = min(
        (days for words, days in _DAYS_A_WEEK.items() if words in sentence), default=7 * (head == COUNT)
    )
    if days and "except" not in sentence:
        return amount.then(amount.interval.times(days), f"{head}/week", f" × {days} days")
    return amount.then(amount.interval.times(1, 7), f"{head}/week", " × 1 to 7 days")
