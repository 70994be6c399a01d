"""Joins the answers of neighbouring sections whose headings are conditions, such as "If you are single"."""

from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix

from neurosym.core.rulebook import Schedule, all_of
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.conditions import read_condition
from neurosym.grammar.answers.keywords import words
from neurosym.grammar.answers.values import values
from neurosym.grammar.prose.fragments import names_person
from neurosym.grammar.quantities.phrases import scan
from neurosym.grammar.words import tokenize

_LABEL_WORDS = 12


def are_cases(labels: Sequence[str]) -> bool:
    """Whether headings say whom each part is for, and are not the names of several schemes."""
    return 1 < len(set(labels)) == len(labels) and all(map(_is_case, labels))


def _is_case(label: str) -> bool:
    lows = words(label)
    if not 0 < len(lows) <= _LABEL_WORDS:
        return False
    banded = any(phrase.form != "point" for phrase in scan(label).phrases)
    status = lows[-1].rstrip("s") in ax.STATUSES or label.lower().startswith(("full-time", "part-time"))
    return lows[0] in ("if", "for") or banded or status or names_person(tokenize(label.rstrip(":")))


def joined(parts: Sequence[Schedule], labels: Sequence[str]) -> Schedule:
    offers = [
        replace(offer, rule=all_of([rule, offer.rule]))
        for part, label in zip(parts, labels, strict=True)
        for rule in [read_condition(label, part.offers[0].line)]
        for offer in part.offers
    ]
    topic = " > ".join(commonprefix([part.topic.split(" > ") for part in parts]))
    return Schedule(tuple(offers), parts[0].text, topic)


def join_sections(schedules: Sequence[Schedule]) -> list[Schedule]:
    """For sums in prose. Each section must give just one, or it is unclear which correspond."""
    siblings: dict[str, list[Schedule]] = {}
    for schedule in schedules:
        parent, _, heading = schedule.topic.rpartition(" > ")
        if _is_case(heading) and any(v.kind in ("money", "share") for v in values(schedule.offers[0].text)):
            siblings.setdefault(parent, []).append(schedule)
    kept = list(schedules)
    for parts in siblings.values():
        if are_cases(labels := [part.topic.rpartition(" > ")[2] for part in parts]):
            kept = [*(schedule for schedule in kept if schedule not in parts), joined(parts, labels)]
    return kept
