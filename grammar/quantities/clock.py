"""Times of day: as the quantity itself, and as the two ends of a length of time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from neurosym.core.interval import Interval
from neurosym.core.quantity import Limit
from neurosym.core.units import DATE, dimension
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.arithmetic import Amount
from neurosym.grammar.quantities.claims import SOME_WORDS, Claim
from neurosym.grammar.quantities.lexicon import CLOCK, is_content, related, stem, suggests
from neurosym.grammar.quantities.mentions import Mention
from neurosym.grammar.quantities.target import Target, same_person

# "8:30" is taken for the morning or the evening, if that brings it within this many hours of the limit.
_NEAR = 3
_ROUGHLY = Fraction(1, 2)
_SMALL_HOURS, _EARLY, _EVENING, _LATE, _MIDNIGHT = 5, 7, 18, 22, 24


def on_dial(amount: Amount, limit: Limit) -> Amount:
    """Place a time of day beside a limit, across midnight if need be. 2am may be after 10pm or before it."""
    ends = [end for end in (limit.low, limit.high) if end is not None]
    time, other = amount.interval.low, amount.interval.high
    if time is None or other is None:
        return amount
    if other - time == 12:
        near = [one for one in (time, other) if any(abs(one - end) <= _NEAR for end in ends)]
        return replace(amount, interval=Interval.point(near[0])) if len(near) == 1 else amount
    if (len(ends) == 2 and ends[1] > _MIDNIGHT and other < ends[0]) or (
        ends == [_MIDNIGHT] and other < _EARLY
    ):
        return replace(amount, interval=amount.interval + Interval.point(24))
    late = ends[0] >= _EVENING and time < _SMALL_HOURS
    if len(ends) == 1 and (late or (ends[0] <= _EARLY and other >= _LATE)):
        return replace(amount, interval=Interval())
    return amount


def time_claims(target: Target, found: Sequence[Mention]) -> Iterator[Claim]:
    """A time counts for the event that its clause names, so the start of a shift is not its end."""
    wanted = _phase(target.words)
    for mention in found:
        if mention.phrase.unit != CLOCK or mention.unreal or mention.negated or mention.former:
            continue
        if not same_person(mention.clause.owner, target.owner):
            continue
        amount = Amount(mention.phrase.interval, CLOCK, mention.wording)
        said = [word for word in mention.lead + mention.after if is_content(word)]
        phase = _phase(said)
        if mention.story.word(mention.phrase.first) == "until" and amount.interval.high is not None:
            amount = replace(amount, interval=Interval.point(amount.interval.high))
            phase = phase if "not" in mention.before else "end"
        elif (
            mention.story.scan.tokens[mention.phrase.first - 1].kind == "ABOUT"
            and mention.previous != "exactly"
        ):
            amount = replace(amount, interval=amount.interval + Interval(-_ROUGHLY, _ROUGHLY))
        if (
            mention.phrase.form == "range"
            and wanted
            and mention.story.word(mention.phrase.first) != "between"
        ):
            end = amount.interval.low if wanted == "start" else amount.interval.high
            if end is None or mention.phrase.vague:
                continue
            amount, phase = amount.then(Interval.point(end % 24 or 24), CLOCK, f", {wanted}"), wanted
        if (wanted and phase and phase != wanted) or _other_particle(mention, target):
            continue
        if _is_due(said) and not _is_due(target.words):
            continue
        shared = [word for word in said if any(related(word, a) or suggests(word, a) for a in target.words)]
        spare = [w for w in said if w not in shared and w not in lexicon.TIMING and not _phase([w])]
        if phase and not wanted and not shared:
            continue
        named = phase == wanted and (not spare or any(not _phase([word]) for word in shared))
        plain = named if wanted else bool(shared) and not phase and not spare
        probe = "" if plain else target.saying(f"at {mention.wording}")
        yield Claim(mention, on_dial(amount, target.limit), probe, SOME_WORDS, probability=0.93)


def _phase(words: Sequence[str]) -> str:
    return next((lexicon.PHASES[stem(word)] for word in reversed(words) if stem(word) in lexicon.PHASES), "")


def _is_due(words: Sequence[str]) -> bool:
    return bool({"due", "scheduled", "meant"} & {*words})


def _other_particle(mention: Mention, target: Target) -> bool:
    return {mention.before[-2:][0] if mention.before else "", *target.before[-1:]} == {"in", "out"}


def length_claims(target: Target, found: Sequence[Mention]) -> Iterator[Claim]:
    """The time between two times of one day: "went off at 9am and came back at 6pm"."""
    times = [mention for mention in found if mention.phrase.unit == CLOCK]
    if target.limit.unit not in ("hours", "minutes") or target.anchor is not None or target.is_recency:
        return
    if not times or any(_is_other_day(mention, times[0]) for mention in found):
        return
    if any(mention.unreal or mention.negated or mention.phrase.vague for mention in times):
        return
    first, last = times[0], times[-1]
    start, end = first.phrase.interval.low, last.phrase.interval.high
    if len(times) == 1:
        bounded = first.phrase.form == "range" and first.story.word(first.phrase.first) != "between"
        bounded &= "delay" not in target.keys or "delay" in first.senses
    elif "delay" in target.keys:
        events = [_phase(mention.lead) for mention in times]
        bounded = _is_due(first.lead) and bool(events[1]) and events[0] in ("", events[1])
        bounded &= "to" not in first.lead or events[0] == events[1]
    else:
        bounded = "back" in last.lead or _phase(last.lead) == "end" != _phase(first.lead)
        others = [word for word in last.lead if is_content(word) and word not in lexicon.TIMING | {"back"}]
        bounded &= all(_phase([word]) or word in first.lead for word in others)
    if len(times) > 2 or not bounded or start is None or end is None or end <= start:
        return
    named = any(related(a, b) or suggests(a, b) for a in first.lead for b in target.words)
    if named and same_person(first.clause.owner, target.owner):
        steps = " to ".join(mention.wording for mention in times)
        length = Interval.point(end - start)
        yield Claim(first, Amount(length, "hours", steps).then(length, "hours"), probability=0.9)


def _is_other_day(mention: Mention, first: Mention) -> bool:
    """Whether a mention suggests that the two times are not on one day."""
    phrase = mention.phrase
    if phrase.unit == CLOCK:
        return mention is not first and bool(lexicon.WEEKDAYS & {*mention.before, *mention.after})
    same = phrase.form == "relative" and not phrase.ago and phrase.interval.high == Fraction(24)
    dated = phrase.unit == DATE or dimension(phrase.unit) == "time"
    return dated and not same and phrase.first > first.phrase.first and mention.clause is not first.clause
