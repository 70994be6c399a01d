"""From a question for a span to its answers and the result that governs them."""

from dataclasses import dataclass, replace

from neurosym.answers.labels import named_bands, named_labels
from neurosym.answers.search import Search, search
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
    # The answers are the items of a list, so that one does not rule out another.
    together: bool = False


def pick(case: Case, asked: Asked, rulebook: Rulebook, reader: SpanReader | None) -> SoftReading | None:
    """A SpanReading, if the document answers. None leaves the question to its yes or no part.

    Without a reader, nothing here loads spaCy.
    """
    found = search(case, asked, rulebook, reader)
    if not found.places:
        return None if asked.second else SoftReading(None, relevance=found.chance)
    schedule = found.places[0].schedule or _schedule(found, rulebook, reader is not None)
    name = case.result or schedule.result
    named = named_labels(case, schedule) | named_bands(case, schedule)
    reading = SpanReading(
        None, relevance=found.chance, states=named, schedule=schedule, together=found.together
    )
    return governed(reading, next((result for result in rulebook.results if result.id == name), None))


def governed(reading: SpanReading, result: Result | None) -> SpanReading:
    """A result that says no more than the answers themselves do governs nothing."""
    if result is None:
        return reading
    offers, leaves = reading.schedule.offers, conditions(result.rule)
    if len(offers) > 1 and not reading.together:
        return replace(reading, result=apart_from(result, reading.schedule))
    inside = [
        leaf
        for leaf in leaves
        for offer in offers
        if leaf.line == offer.line
        and (reading.together or offer.text in leaf.text or leaf.text in offer.text)
    ]
    return reading if set(inside) == set(leaves) else replace(reading, result=result, in_rule=bool(inside))


def _schedule(found: Search, rulebook: Rulebook, parse: bool) -> Schedule:
    """For answers that the rulebook does not hold. `parse` reads their sentences' conditions, with spaCy."""
    first, owners = found.places[0].sentence, Owners(rulebook.results)
    if not parse:
        offers = [p.sentence.offer(p.start, p.end) for p in found.places[: None if found.together else 1]]
        return owners.owned(Schedule(tuple(offers), first.lead, first.topic))
    from neurosym.grammar.answers.naming import Namer
    from neurosym.grammar.answers.rates import offer_at

    offers = [offer_at(place.sentence, place.start, place.end) for place in found.places]
    if not found.together:
        # A rival is another answer only if conditions tell the two apart.
        best = offers[0]
        rivals = {o.text: o for o in offers if best.rule and o.rule not in (None, best.rule)}
        offers = sorted((rivals | {best.text: best}).values(), key=lambda offer: offer.line or 0)
    return Namer(rulebook).schedule(owners.owned(Schedule(tuple(offers), first.lead, first.topic)))
