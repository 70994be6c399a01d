"""Adds to a Rulebook the answers that its document gives."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from neurosym.core.document import Document
from neurosym.core.rulebook import Passage, Rulebook, Schedule, conditions
from neurosym.grammar.answers.bands import with_bands
from neurosym.grammar.answers.criteria import with_limit_tables
from neurosym.grammar.answers.naming import Namer
from neurosym.grammar.answers.owners import Owners, apart_from
from neurosym.grammar.answers.passages import sentences
from neurosym.grammar.answers.rates import read_rates
from neurosym.grammar.answers.sections import join_sections
from neurosym.grammar.answers.tables import MAX_ROWS, read_tables, tables
from neurosym.grammar.answers.values import values

# A lone value of another kind is found only when a question asks for it.
_KEPT = ("money", "share", "duration", "deadline", "date")


def with_schedules(rulebook: Rulebook, document: Document) -> Rulebook:
    from_tables, from_prose = _schedules(document)
    namer = Namer(rulebook)
    from_tables = tuple(map(namer.schedule, from_tables))
    rulebook = with_limit_tables(rulebook, from_tables, namer)
    owners = Owners(rulebook.results)
    results = {result.id: result for result in rulebook.results}
    kept = list(map(owners.owned, from_tables))
    for schedule in from_prose:
        schedule = owners.owned(schedule)
        if len(schedule.offers) == 1 and not _is_worth_keeping(schedule, rulebook):
            continue
        kept.append(namer.schedule(schedule))
        # Each rate's "if" was read as one more way to a result that another sentence states.
        if schedule.result and results[schedule.result].line not in {o.line for o in schedule.offers}:
            result = results[schedule.result]
            results[result.id] = apart_from(result, schedule) or result
    order = {name: index for index, name in enumerate([*results, None])}
    return replace(
        rulebook,
        results=tuple(results.values()),
        unread=_still_unread(rulebook.unread, kept, document),
        schedules=tuple(sorted(kept, key=lambda s: (order[s.result], s.offers[0].line or 0))),
        warnings=(*rulebook.warnings, *_too_long(document)),
        document=document,
    )


def _too_long(document: Document) -> list[str]:
    return [
        f"The table at line {table.rows[0].line} has over {MAX_ROWS} rows, and was not read."
        for table in tables(document)
        if len(table.rows) > MAX_ROWS
    ]


def _still_unread(
    unread: Sequence[Passage], kept: Sequence[Schedule], document: Document
) -> tuple[Passage, ...]:
    """A sentence whose answer no result governs stays, since a yes or no question may still be about it."""
    lines = {offer.line for schedule in kept for offer in schedule.offers}
    read = {schedule.text for schedule in kept if schedule.result}
    for table in tables(document):
        if lines.intersection(row.line for row in table.rows):
            read.update(document.blocks[index].text for index in table.blocks)
    sources: dict[int | None, list[str]] = {}
    for offer in (offer for schedule in kept if schedule.result for offer in schedule.offers):
        sources.setdefault(offer.line, []).append(offer.source)
    return tuple(
        passage
        for passage in unread
        if passage.text not in read
        and not any(text in passage.text for text in sources.get(passage.line, ()))
    )


@lru_cache(maxsize=8)
def _schedules(document: Document) -> tuple[tuple[Schedule, ...], ...]:
    found = read_tables(list(tables(document))), join_sections(read_rates(sentences(document)))
    return tuple(tuple(replace(s, offers=tuple(with_bands(s.offers))) for s in each) for each in found)


def _is_worth_keeping(schedule: Schedule, rulebook: Rulebook) -> bool:
    """Whether a lone value is what a result gives, as against one that it demands."""
    offer = schedule.offers[0]
    result = next((result for result in rulebook.results if result.id == schedule.result), None)
    if result is None or not any(value.kind in _KEPT for value in values(offer.text)):
        return False
    return not any(c.line == offer.line and offer.text in c.text for c in conditions(result.rule))
