"""From a question for a span to its answers and the result that governs them."""

from dataclasses import dataclass, replace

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


def pick(case: Case, asked: Asked, rulebook: Rulebook, reader: SpanReader | None) -> SoftReading:
    """A SpanReading, unless the document does not answer. Without a reader, nothing here loads spaCy."""
    found = search(case, asked, rulebook, reader)
    if found.schedule is None:
        return SoftReading(None, relevance=found.chance)
    schedule = found.schedule
    if found.places and reader is not None:
        schedule = _with_conditions(found, schedule, rulebook)
    elif found.places:
        owner = Owners(rulebook.results).owner(schedule)
        schedule = replace(schedule, result=owner and owner.id)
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


def _with_conditions(found: Search, schedule: Schedule, rulebook: Rulebook) -> Schedule:
    from neurosym.grammar.answers.naming import Namer
    from neurosym.grammar.answers.rates import offer_at
    from neurosym.grammar.answers.schedules import owned

    best, *rivals = (offer_at(*place) for place in found.places)
    others = {offer.text: offer for offer in rivals if offer.rule and best.rule and offer.text != best.text}
    offers = sorted([best, *others.values()], key=lambda offer: offer.line or 0)
    return Namer(rulebook).schedule(owned(replace(schedule, offers=tuple(offers)), Owners(rulebook.results)))
