"""Settles a row or column by name: a scenario that says "my laptop" has chosen among the devices."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from neurosym.core.case import Case
from neurosym.core.quantity import Limit
from neurosym.core.reading import State
from neurosym.core.rulebook import Condition, Schedule, conditions, conjuncts
from neurosym.core.units import COUNT, DATE, dimension, is_currency, split_period
from neurosym.grammar import lexicon as lx
from neurosym.grammar.answers.keywords import keywords, words
from neurosym.grammar.quantities import measure_answer
from neurosym.grammar.quantities.lexicon import stem
from neurosym.grammar.quantities.phrases import scan

_LABEL_WORDS = 6
_SURE = 0.95
_CLAUSES = re.compile(r"(?<=[.;!?])\s+|,\s+|\s+(?=(?:but|and|because|rather than|instead of|not an?)\s)")
_UNSAID = lx.NEGATIONS | {"rather", "instead", "without", "maybe", "might", "used", "whether"}


def named_labels(case: Case, schedule: Schedule) -> dict[str, State]:
    """Where just one of some rival labels is named, it holds and the others do not."""
    states: dict[str, State] = {}
    for labels in _rivals(schedule):
        wordings = {label.id: keywords(label.text) for label in labels}
        common = frozenset.intersection(*wordings.values()) if len(labels) > 1 else frozenset()
        for text in (case.question, case.scenario):
            named = dict(_named(labels, common, text))
            # "Senior manager" names "manager" too.
            named = {
                key: said
                for key, said in named.items()
                if not any(wordings[key] < wordings[k] for k in named)
            }
            if len(named) == 1:
                ((chosen, said),) = named.items()
                states |= {key: _state(key == chosen, said) for key in wordings}
                break
    return states


def named_bands(case: Case, schedule: Schedule) -> dict[str, State]:
    """The bands that the only figure in their unit settles, as in "How much is a 3 kg parcel?".

    A scenario's sums and times can be about anything, so only its weights, lengths and the like are taken.
    """
    limits = {c.id: c.limit for c in conditions(*schedule.rules) if c.limit is not None}
    states = {}
    for text in (case.scenario, case.question):
        found = scan(text)
        for key, limit in limits.items():
            kind = dimension(split_period(limit.unit)[0])
            vague = is_currency(limit.unit) or kind in ("time", "working_days", "%", DATE)
            rivals = {
                other.quantity for other in limits.values() if dimension(other.unit) == dimension(limit.unit)
            }
            if kind in ("", COUNT) or len(rivals) > 1 or (vague and text is not case.question):
                continue
            alike = [p for p in found.phrases if dimension(split_period(p.unit)[0]) == kind]
            if len(alike) == 1 and alike[0].age == limit.is_age and not _UNSAID.intersection(words(text)):
                read = measure_answer(limit, found.wording(alike[0]), case.as_of or date.today())
                if read.value is not None:
                    states[key] = replace(_state(read.value, read.evidence), basis="arithmetic")
    return states | _named_points(case, limits)


def _named_points(case: Case, limits: Mapping[str, Limit]) -> dict[str, State]:
    """A row for exactly "$400,000" is named by that sum, whatever is said of it."""
    found = scan(f"{case.scenario} {case.question}")
    said = {(phrase.unit, phrase.interval): found.wording(phrase) for phrase in found.phrases}
    exact = {key: (limit.unit, limit.interval) for key, limit in limits.items() if limit.low == limit.high}
    named = [key for key, point in exact.items() if point in said and is_currency(point[0])]
    return {named[0]: _state(True, said[exact[named[0]]])} if len(named) == 1 else {}


def doubted(states: Mapping[str, State], schedule: Schedule) -> dict[str, State]:
    """Forget what an entailment model guessed from a sentence that has no word of the condition.

    Such a model readily takes a short condition to clash with whatever is said, and an answer would be lost.
    """
    kept = dict(states)
    labels = {label.id for rivals in _rivals(schedule) for label in rivals}
    for condition in conditions(*schedule.rules):
        state = states.get(condition.id, State())
        unnamed = state.basis == "scenario" and not keywords(condition.text) & keywords(state.evidence)
        if unnamed and (state.value is False or (condition.id in labels and state.entailed < _SURE)):
            kept[condition.id] = replace(state, value=None, evidence="")
    return kept


def _state(value: bool, evidence: str) -> State:
    return State(_SURE * value, _SURE * (not value), 1 - _SURE, value, "scenario", evidence)


def _rivals(schedule: Schedule) -> Iterator[list[Condition]]:
    """The labels in one place of each answer's conditions: those of the rows, or of the columns."""
    places: dict[int, dict[str, Condition]] = {}
    for rule in schedule.rules:
        for at, node in enumerate(conjuncts(rule)):
            is_label = isinstance(node, Condition) and node.limit is None and bool(node.before)
            if is_label and isinstance(node, Condition) and len(node.text.split()) <= _LABEL_WORDS:
                places.setdefault(at, {})[node.id] = node
    return (list(labels.values()) for labels in places.values())


def _named(labels: list[Condition], common: frozenset[str], text: str) -> Iterator[tuple[str, str]]:
    clauses = [clause for clause in _CLAUSES.split(text) if not _UNSAID.intersection(words(clause))]
    for label in labels:
        if _UNSAID.intersection(words(label.text)) or "non" in words(label.text):
            continue
        for name in re.split(r" or |, |/", re.sub(r" \(.*\)", "", label.text)):
            # A letter or a number, as in "Band A", means nothing without the word before it.
            coded = any(len(word) == 1 or word.isdigit() for word in words(name)[1:] or words(name))
            spelt, telling = _spelt(name), keywords(name) - common
            for clause in clauses:
                said = spelt in _spelt(clause) and len(spelt) > 3
                if said if coded or not telling else telling <= keywords(clause):
                    yield label.id, clause.strip()


def _spelt(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "
