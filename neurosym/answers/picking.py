"""From a question for a span to its answers and the result that governs them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from neurosym.answers.places import Place
from neurosym.answers.search import search
from neurosym.core.case import Case
from neurosym.core.reading import SoftReading
from neurosym.core.rulebook import Result, Rulebook, Schedule, conditions
from neurosym.core.spans import SpanReader
from neurosym.grammar.answers.asked import Asked
from neurosym.grammar.answers.owners import Owners, apart_from


@dataclass(frozen=True, kw_only=True)
class SpanReading(SoftReading):
    """Here `result` is None when no result governs the answers, and the states cover their conditions too."""

    schedule: Schedule
    # The answer is part of one of the result's conditions, as an age limit is, and so stands either way.
    in_rule: bool = False


def pick(case: Case, asked: Asked, rulebook: Rulebook, reader: SpanReader | None) -> SoftReading:
    """A SpanReading, unless the document does not answer. Without a reader, nothing here loads spaCy."""
    found = search(case, asked, rulebook, reader)
    if not found.places:
        return SoftReading(None, relevance=found.chance)
    schedule = found.places[0].schedule or _schedule(found.places, rulebook, reader is not None)
    name = case.result or schedule.result
    reading = SpanReading(None, relevance=found.chance, schedule=schedule)
    return governed(reading, next((result for result in rulebook.results if result.id == name), None))


def governed(reading: SpanReading, result: Result | None) -> SpanReading:
    """A result that says no more than the answers themselves do governs nothing."""
    if result is None:
        return reading
    offers, leaves = reading.schedule.offers, conditions(result.rule)
    in_rule = len(offers) == 1 and any(
        leaf.line == offers[0].line and (offers[0].text in leaf.text or leaf.text in offers[0].text)
        for leaf in leaves
    )
    if in_rule and len(leaves) == 1:
        return reading
    return replace(reading, result=apart_from(result, reading.schedule), in_rule=in_rule)


def _schedule(places: Sequence[Place], rulebook: Rulebook, parse: bool) -> Schedule:
    """For answers that the rulebook does not hold. `parse` reads their sentences' conditions, with spaCy."""
    best, owners = places[0], Owners(rulebook.results)
    schedule = Schedule((best.sentence.offer(best.start, best.end),), best.sentence.lead, best.sentence.topic)
    if not parse:
        return owners.owned(schedule)
    from neurosym.grammar.answers.naming import Namer
    from neurosym.grammar.answers.rates import offer_at

    first, *rivals = (offer_at(place.sentence, place.start, place.end) for place in places)
    # A rival is another answer only if conditions tell the two apart.
    others = {
        o.text: o for o in rivals if first.rule and o.rule not in (None, first.rule) and o.text != first.text
    }
    offers = sorted([first, *others.values()], key=lambda offer: offer.line or 0)
    return Namer(rulebook).schedule(owners.owned(replace(schedule, offers=tuple(offers))))
