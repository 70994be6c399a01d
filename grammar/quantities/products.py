"""Join the numbers that together give one amount: "three 8-hour days", "6 out of 10"."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from neurosym.core.interval import Interval
from neurosym.core.units import COUNT, PERIODS, dimension, is_currency, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.lexicon import CLOCK
from neurosym.grammar.quantities.mentions import Mention
from neurosym.grammar.quantities.target import Target
from neurosym.grammar.quantities.tokens import at


def combined(found: Sequence[Mention], target: Target) -> list[Mention]:
    """Which numbers belong together depends on the limit: two 20 kg bags are no 40 kg bag."""
    joined: list[Mention] = []
    for mention in found:
        mention = _named_time(mention, target) or _working_day(mention, target) or mention
        if joined and joined[-1].clause is mention.clause:
            pair = (joined[-1], mention, target)
            if whole := _product(*pair) or _over_weeks(*pair) or _share(*pair):
                joined[-1] = whole
                continue
        joined.append(mention)
    return joined


def _spanning(first: Mention, stop: int, interval: Interval, unit: str) -> Mention:
    phrase = replace(first.phrase, interval=interval, unit=unit, form="product", stop=stop)
    return Mention(first.story, replace(phrase, counted=(), period_at=(), age=False))


def _is_total(target: Target) -> bool:
    head, period = split_period(target.limit.unit)
    if {"each", "any", "per", "single"} & {*target.before, *target.after} or period in (
        "day",
        "night",
        "hour",
    ):
        return False
    summed = bool(period or {"total", "altogether", "claim"} & {*target.before, *target.after})
    if is_currency(head):
        return summed or lexicon.MONEY.get(lexicon.stem(target.money)) in ("income", "savings", "debt")
    return head == "hours" and target.anchor is None and (summed or target.after[:1] == ["of"])


def _product(number: Mention, size: Mention, target: Target) -> Mention | None:
    story, times = number.story, number.phrase.interval
    (counted, often), (head, period) = split_period(number.phrase.unit), split_period(size.phrase.unit)
    if counted not in ("", COUNT, "days") or not times.low or not times.high or not _is_total(target):
        return None
    if head != split_period(target.limit.unit)[0] or number.phrase.age or number.phrase.ago:
        return None
    between, stop = story.words(number.phrase.stop, size.phrase.first), size.phrase.stop
    if not between and not counted and size.following in lexicon.STINTS:
        stop += 1
    elif counted == "days" and period in ("day", "night") and between in ([], ["at"], ["for"]):
        period = ""
    elif size.following == "each" and len(between) < 4:
        stop += 1
    elif between[-1:] != ["of"] or not (counted == "days" or between[0] in lexicon.STINTS):
        return None
    if size.phrase.period_at:
        stop = size.phrase.period_at[-1] + 1
    elif not period and at(story.scan.tokens, stop).kind in ("A", "PER") and story.word(stop + 1) in PERIODS:
        period, stop = story.word(stop + 1), stop + 2
    period = period or often
    return _spanning(number, stop, size.phrase.interval.times(times.low, times.high), _rate(head, period))


def _rate(head: str, period: str) -> str:
    return f"{head}/{period}" if period else head


def _over_weeks(rate: Mention, length: Mention, target: Target) -> Mention | None:
    """Read "5 hours a week for 10 weeks" as 50 hours."""
    head, period = split_period(rate.phrase.unit)
    times = length.phrase.interval
    if head != target.limit.unit or not _is_total(target) or length.phrase.unit != f"{period}s":
        return None
    if length.previous != "for" or not times.low or not times.high:
        return None
    return _spanning(rate, length.phrase.stop, rate.phrase.interval.times(times.low, times.high), head)


def _share(part: Mention, whole: Mention, target: Target) -> Mention | None:
    some, every = part.phrase.interval, whole.phrase.interval
    between = part.story.words(part.phrase.stop, whole.phrase.first)
    if target.limit.unit != "%" or between not in (["out", "of"], ["of", "the"], ["out", "of", "the"]):
        return None
    if not {part.phrase.unit, whole.phrase.unit} <= {"", COUNT} or not every.is_point or not every.low:
        return None
    return _spanning(part, whole.phrase.stop, some.times(100 / every.low), "%")


def _named_time(mention: Mention, target: Target) -> Mention | None:
    """Read "55 volunteer hours" as hours, where the limit is in hours."""
    phrase, tokens = mention.phrase, mention.story.scan.tokens
    unit, link, rate = (at(tokens, phrase.stop + ahead) for ahead in (1, 2, 3))
    if len(phrase.counted) != 1 or phrase.counted[0].endswith("s") or link.kind == "AGO":
        return None
    if (
        unit.kind != "UNIT"
        or dimension(unit.value) != "time"
        or unit.value != split_period(target.limit.unit)[0]
    ):
        return None
    period = rate.word if link.kind in ("A", "PER") and rate.word in PERIODS else ""
    apart = tuple(range(phrase.stop + 1, phrase.stop + (4 if period else 2)))
    return Mention(
        mention.story, replace(phrase, unit=_rate(unit.value, period), counted=(), period_at=apart)
    )


def _working_day(mention: Mention, target: Target) -> Mention | None:
    """From 9am to 5pm is 7 to 8 hours a day, since a break may not count."""
    hours = mention.phrase.interval
    if mention.phrase.unit != CLOCK or mention.phrase.form != "range" or target.limit.unit != "hours/week":
        return None
    if hours.low is None or hours.high is None or mention.phrase.vague:
        return None
    length = hours.high - hours.low
    return _spanning(
        mention, mention.phrase.stop, Interval(max(length - 1, Fraction(0)), length), "hours/day"
    )
