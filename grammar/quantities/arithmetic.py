"""Bring a stated amount or date to a limit's own unit, compare them, and show the working."""

from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from math import ceil, floor

from dateutil.relativedelta import relativedelta

from neurosym.core.interval import Interval
from neurosym.core.quantity import Limit
from neurosym.core.units import COUNT, DATE, dimension, scale, split_period
from neurosym.grammar.quantities.lexicon import CLOCK

_SYMBOLS = {"GBP": "£", "USD": "$", "EUR": "€"}
_CALENDAR = ("months", "years")
# How many days a month or a year can be away from its average length.
_CALENDAR_SLACK = Fraction(3, 2)
_LAST_DAY = date.max.toordinal() - 800


@dataclass(frozen=True)
class Amount:
    """What is known of a quantity's value, and the steps that led there from somebody's words."""

    interval: Interval
    unit: str
    steps: str

    def then(self, interval: Interval, unit: str, operation: str = "") -> "Amount":
        return Amount(interval, unit, f"{self.steps}{operation} = {show(interval, unit)}")


@dataclass(frozen=True)
class Measurement:
    """Whether a limit is met. `probability` is that of `value` being right, and zero when it is None."""

    value: bool | None = None
    probability: float = 0.0
    evidence: str = ""
    # No number or date could bear on the limit, so wording such as "no savings at all" may still settle it.
    defer: bool = False


def compare(amount: Amount, limit: Limit, *, calendar_slack: bool = False) -> tuple[bool | None, str]:
    """Say whether an amount of the limit's dimension meets it, with the arithmetic.

    With `calendar_slack`, "30 days" against "one month" is too close to call.
    """
    known = limit.locate(amount.interval, amount.unit)
    if (
        calendar_slack
        and dimension(limit.unit) == "time"
        and (amount.unit in _CALENDAR) != (limit.unit in _CALENDAR)
    ):
        known = (known + Interval(-_CALENDAR_SLACK, _CALENDAR_SLACK)) & Interval(Fraction(0))
    value = None if known.is_empty else known.within(limit.extent)
    if amount.unit != limit.unit:
        amount = amount.then(amount.interval.times(scale(amount.unit)[1] / scale(limit.unit)[1]), limit.unit)
    if value is None:
        return None, f"{amount.steps}, which may or may not be {show(limit.interval, limit.unit)}"
    if value:
        return True, f"{amount.steps} {_relation(limit.interval, limit.unit)}"
    below = (
        limit.low is not None
        and known.within(Interval(limit.extent.low, None, limit.extent.low_strict)) is False
    )
    side = replace(limit.interval, high=None) if below else replace(limit.interval, low=None)
    return False, f"{amount.steps} {_relation(side.complement() or limit.interval, limit.unit)}"


def _relation(interval: Interval, unit: str) -> str:
    if interval.low is None and interval.high is not None:
        return f"{'<' if interval.high_strict else '≤'} {_figure(interval.high, unit)}"
    if interval.high is None and interval.low is not None:
        return f"{'>' if interval.low_strict else '≥'} {_figure(interval.low, unit)}"
    return f"is {'' if interval.is_point else 'within '}{show(interval, unit)}"


def show(interval: Interval, unit: str) -> str:
    """Write an amount for a person: "£22,800 a year", "at least 5 years", "2015-01-01 to 2015-12-31"."""
    low, high, dated = interval.low, interval.high, unit in (DATE, CLOCK)
    link = "at" if unit == CLOCK else "on"
    if low is None:
        if high is None:
            return "any amount"
        words = (f"{link} or before", "before") if dated else ("at most", "less than")
        return f"{words[interval.high_strict]} {_figure(high, unit)}"
    if high is None:
        words = (f"{link} or after", "after") if dated else ("at least", "more than")
        return f"{words[interval.low_strict]} {_figure(low, unit)}"
    if low == high:
        return _figure(low, unit)
    head = split_period(unit)[0]
    start = _figure(low, head if dated or head in _SYMBOLS else "")
    return f"{'over ' * interval.low_strict}{start} to {'under ' * interval.high_strict}{_figure(high, unit)}"


def _figure(number: Fraction, unit: str) -> str:
    if unit == DATE:
        return _day(number).isoformat()
    if unit == CLOCK:
        return "{:02}:{:02}".format(*divmod(round(number % 24 * 60), 60))
    head, period = split_period(unit)
    whole, cents = divmod(round(abs(number) * 100), 100)
    digits = f"{whole:,}.{cents:02}" if cents else f"{whole:,}"
    sign = "-" if number < 0 else ""
    if head in _SYMBOLS:
        text = f"{sign}{_SYMBOLS[head]}{digits}"
    else:
        name = "" if head == COUNT else head.replace("_", " ")
        name = name.removesuffix("s") if number == 1 and dimension(head) == "time" else name
        text = f"{sign}{digits.rstrip('0') if cents else digits}{'' if name in ('', '%') else ' '}{name}"
    return f"{text} {'an' if period == 'hour' else 'a'} {period}" if period else text


def _day(number: Fraction) -> date:
    return date.fromordinal(min(max(floor(number), 1), _LAST_DAY))


def elapsed(start: Interval, end: Interval, unit: str) -> Interval | None:
    """The time from one date to a later one, by the calendar. None if the second cannot be the later."""
    start, end = _closed(start), _closed(end)
    if start.low is not None and end.high is not None and start.low > end.high:
        return None
    least = Fraction(0) if start.high is None or end.low is None else _between(start.high, end.low, unit)
    most = None if start.low is None or end.high is None else _between(start.low, end.high, unit)
    if scale(unit)[1] < 1:
        # Dates do not give the time of day.
        day = 1 / scale(unit)[1]
        return Interval(
            max(least - day, Fraction(0)),
            None if most is None else most + day,
            least >= day,
            most is not None,
        )
    return Interval(least, most)


def _closed(days: Interval) -> Interval:
    days = days.completed()
    return Interval(days.low, None if days.high is None else days.high - 1)


def _between(start: Fraction, end: Fraction, unit: str) -> Fraction:
    if end <= start:
        return Fraction(0)
    if unit not in _CALENDAR:
        return (end - start) / scale(unit)[1]
    gap = relativedelta(_day(end), _day(start))
    months = gap.years * 12 + gap.months + Fraction(gap.days, 31)
    return months / 12 if unit == "years" else months


def time_since(when: Amount, limit: Limit, as_of: date) -> Amount | None:
    """Turn a date, such as a birth date, into an age or a duration in the limit's unit."""
    unit = "days" if limit.unit == "working_days" else limit.unit
    interval = elapsed(when.interval, Interval.point(as_of.toordinal()), unit)
    if interval is None:
        return None
    if limit.is_age:
        low, high = (None if end is None else Fraction(floor(end)) for end in (interval.low, interval.high))
        interval = Interval(low, high)
    return when.then(interval, unit, f" to {as_of.isoformat()}")


def date_before(ago: Amount, as_of: date, *, completed: bool = False) -> Amount:
    """Turn a time ago into the dates that it can mean. People round, and an age is in completed units."""
    spread = Interval(Fraction(0), Fraction(1), high_strict=True) if completed else Interval.point(0)
    if not completed and ago.interval.is_point and scale(ago.unit)[1] > 1:
        spread = Interval(Fraction(-1, 2), Fraction(1, 2))
    span = ago.interval + spread

    def back(amount: Fraction) -> Fraction:
        months = amount * scale(ago.unit)[1] / scale("months")[1]
        if ago.unit in _CALENDAR and months % 1 == 0 and 0 <= months < 12 * (as_of.year - 1):
            return Fraction((as_of - relativedelta(months=int(months))).toordinal())
        return Fraction(as_of.toordinal() - round(max(amount, Fraction(0)) * scale(ago.unit)[1]))

    earliest = None if span.high is None else back(span.high) + span.high_strict
    latest = back(span.low or Fraction(0))
    interval = Interval(None if earliest is None else min(earliest, latest), latest)
    return ago.then(interval, DATE, f" before {as_of.isoformat()}")


def across_working_days(amount: Amount, unit: str) -> Amount | None:
    """Convert between calendar time and working days, which depends on where the weekends fall."""
    if unit == "working_days" and dimension(amount.unit) == "time":
        days = amount.interval.times(scale(amount.unit)[1])
        low = None if days.low is None else Fraction(days.low // 7 * 5 + max(floor(days.low % 7) - 2, 0))
        high = None if days.high is None else Fraction(days.high // 7 * 5 + min(ceil(days.high % 7), 5))
        return amount.then(Interval(low, high), unit)
    if amount.unit == "working_days" and dimension(unit) == "time":
        most = amount.interval.high
        return amount.then(
            Interval(amount.interval.low, None if most is None else most + 2 * ceil(most / 5)), "days"
        )
    return None
