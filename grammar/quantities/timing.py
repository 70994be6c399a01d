"""Lengths of time that a scenario gives by events: two dates, an onset, an expiry or a deadline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import dropwhile, takewhile

from neurosym.core.interval import Interval
from neurosym.core.units import DATE, dimension
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.amounts import same_owner, says_more, shares_word
from neurosym.grammar.quantities.arithmetic import Amount, across_working_days, elapsed
from neurosym.grammar.quantities.claims import SOME_WORDS, Claim
from neurosym.grammar.quantities.clauses import SELF
from neurosym.grammar.quantities.conversion import as_date, stated, time_ago
from neurosym.grammar.quantities.lexicon import THINGS, is_content, related, sense, stem, suggests
from neurosym.grammar.quantities.mentions import Mention
from neurosym.grammar.quantities.target import Target, same_person

_ASSUMED = 0.85


def _names(said: Sequence[str], asked: Sequence[str]) -> bool:
    return any(related(one, other) or suggests(one, other) for one in said for other in asked)


def _is_stated(mention: Mention) -> bool:
    return not (mention.unreal or mention.negated or mention.future or mention.former)


def remaining_claims(target: Target, found: Sequence[Mention], as_of: date) -> Iterator[Claim]:
    """The time still to run: "expires in 3 months", "9 months left", "valid until 2030"."""
    things = [word for word in target.words if word not in lexicon.EXPIRY]
    for mention in found:
        said = mention.lead + mention.after
        if mention.unreal or mention.negated or mention.phrase.ago or mention.phrase.yearless:
            continue
        ending = lexicon.EXPIRY & {*mention.lead} - {"left"} or lexicon.EXPIRY & {*mention.after[:2]}
        if not ending or not same_person(mention.clause.owner, target.owner):
            continue
        others = [w for w in said if is_content(w) and w not in lexicon.EXPIRY | {"out", "another", "more"}]
        if others and not _names(others, things):
            continue
        amount = stated(mention, as_of)
        if amount.unit == DATE and mention.previous not in ("since", "from"):
            if left := elapsed(Interval.point(as_of.toordinal()), amount.interval, target.limit.unit):
                yield Claim(mention, amount.then(left, target.limit.unit, f" from {as_of.isoformat()}"))
        elif dimension(amount.unit) == "time" and not mention.is_age:
            yield Claim(mention, amount, probability=0.93)


def onset_claims(target: Target, found: Sequence[Mention], as_of: date) -> Iterator[Claim]:
    """The time since a state began, as being unemployed does with "I was made redundant in May"."""
    onsets = [
        words for state, wordings in lexicon.ONSETS.items() if state <= target.keys for words in wordings
    ]
    dated = [mention for mention in found if as_date(mention, as_of)]
    if not target.is_running or target.denies or len(dated) != 1 or not _is_stated(mention := dated[0]):
        return
    said = {word for word in mention.lead + mention.after if is_content(word)}
    said = {word for word in said if THINGS.get(word) != "business" and sense(word) not in target.keys}
    story = mention.story
    later = story.words(mention.clause.stop, len(story.scan.tokens))
    if any(
        stem(word) in lexicon.ENDING | lexicon.STARTING or word in ("found", "new", "but", "now")
        for word in later
    ):
        return
    if "had" in target.before and target.keys <= mention.senses:
        onsets.append(["diagnosed"])
    began = any(said <= {*words} <= {*mention.lead} for words in onsets)
    if (
        began
        and same_person(mention.clause.owner, target.owner)
        and (ago := time_ago(mention, target, as_of))
    ):
        yield Claim(mention, ago, probability=_ASSUMED)


def deadline_claims(target: Target, found: Sequence[Mention], as_of: date) -> Iterator[Claim]:
    """Somebody who has yet to claim, or to return something, is taken to do so today."""
    if not target.anchor or target.is_recency or target.limit.low is not None or target.is_ahead:
        return
    acts = {sense(word) for word in target.before} & lexicon.REQUESTS
    dated = [m for m in found if m.wording.lower() != "today" and (as_date(m, as_of) or m.is_offset)]
    if (
        not acts
        or len(dated) != 1
        or {"was", "were"} & {*target.before}
        or not _is_stated(mention := dated[0])
    ):
        return
    story = mention.story
    openings = [
        story.words(story.clause_at(index).first, index)
        for index, token in enumerate(story.scan.tokens)
        if sense(token.word) in lexicon.REQUESTS | {"tell", sense("sent")}
    ]
    if any({"do", "not"} <= {*words} for words in openings):
        return
    if not openings or not all(lexicon.PENDING & {*words} or words[-1:] == ["am"] for words in openings):
        return
    # The birth or the death that starts a deadline is somebody else's.
    own = mention.clause.owner == SELF
    event = [word for word in target.after[1:] if is_content(word) and word not in lexicon.OCCASIONS]
    telling = [word for word in event if word not in THINGS and word not in lexicon.PEOPLE]
    if own == bool({"born", "die"} & target.anchor) or not all(
        _names(mention.lead, [word]) for word in telling
    ):
        return
    amount: Amount | None = time_ago(mention, target, as_of) if telling else None
    if amount and dimension(amount.unit) != dimension(target.limit.unit):
        amount = across_working_days(amount, target.limit.unit)
    if amount:
        yield Claim(mention, amount, probability=_ASSUMED)


def gap_claims(target: Target, found: Sequence[Mention], as_of: date) -> Iterator[Claim]:
    """The time between two dated events: "cancelled on 1 May and told us on 20 May"."""
    if target.anchor is None:
        return
    dated = [(m, when) for m in found if not m.unreal and not m.negated and (when := as_date(m, as_of))]
    action = target.keys - target.anchor
    action = action & {"tell", "notic"} or action
    acts = [pair for pair in dated if pair[0].senses & action and same_owner(pair[0], target)]
    events = [pair for pair in dated if pair not in acts]
    if target.anchor or len(events) > 1:
        named = target.after if target.anchor else target.words
        events = [pair for pair in events if shares_word(pair[0].lead + pair[0].after, named)]
    if len(acts) != 1 or len(events) != 1:
        return
    (first, start), (last, end) = (acts[0], events[0]) if target.is_ahead else (events[0], acts[0])
    starts, ends = start.interval, end.interval
    if first.phrase.yearless != last.phrase.yearless:
        starts, ends = _same_year(starts, ends) if first.phrase.yearless else _same_year(ends, starts)[::-1]
    unit = "days" if target.limit.unit == "working_days" else target.limit.unit
    if gap := elapsed(starts, ends, unit):
        amount = replace(start, steps=first.wording).then(gap, unit, f" to {last.wording}")
        yield Claim(acts[0][0], across_working_days(amount, target.limit.unit) or amount, probability=0.93)


def since_claims(target: Target, found: Sequence[Mention], as_of: date) -> Iterator[Claim]:
    """The time from an event to today, where the statement has no act: "it is within 14 days of purchase"."""
    if not target.anchor or target.is_recency or target.after[0] in ("before", "prior to"):
        return
    if any(map(is_content, target.before)) or {"was", "were"} & {*target.before}:
        return
    event = list(
        takewhile(is_content, dropwhile(lambda word: not says_more(word, target.story), target.after))
    )
    times = [
        m
        for m in found
        if as_date(m, as_of) or m.phrase.form == "relative" or m.following in ("after", "later", "afterwards")
    ]
    dated = [m for m in times if shares_word(m.lead, event[-1:]) and same_owner(m, target)]
    # Any other time in the scenario may be when "it" was done.
    if len(dated) != 1 or (len(times) > 1 and "am" not in target.before):
        return
    mention = dated[0]
    amount = None if mention.unreal or mention.negated or mention.future else time_ago(mention, target, as_of)
    if amount and dimension(amount.unit) != dimension(target.limit.unit):
        amount = across_working_days(amount, target.limit.unit)
    if amount:
        # A second limit describes the event, and has to hold as well.
        probe = target.story.scan.text if len(target.story.scan.phrases) > 1 else ""
        yield Claim(mention, amount, probe, SOME_WORDS, probe_only_to_meet=True, probability=0.9)


def _same_year(yearless: Interval, other: Interval) -> tuple[Interval, Interval]:
    """Give a date with no year the year of the other date."""
    if yearless.low is None or other.low is None:
        return Interval(), other
    own = date.fromordinal(int(yearless.low)).replace(day=1)
    year = date.fromordinal(max(int(other.low), 1)).year
    return yearless + Interval.point(own.replace(year=year).toordinal() - own.toordinal()), other
