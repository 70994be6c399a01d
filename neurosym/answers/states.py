"""What the models add to a question for a span: its result, and the states of its answers' conditions."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from neurosym.answers.labels import doubted, named_bands, named_labels
from neurosym.answers.picking import SpanReading, governed
from neurosym.core.case import Case
from neurosym.core.reading import SoftReading, State
from neurosym.core.rulebook import Group, Result, Rulebook, Schedule, walk
from neurosym.evidence import gather
from neurosym.grammar.answers.keywords import GENERAL, keywords
from neurosym.grammar.persons import find_person
from neurosym.history import shown
from neurosym.interpret import Goal, find_goal, read_case
from neurosym.models.treasoner import TReasoner

_SUPPOSED = re.compile(r"\b(?:if|when) ((?:I|we|he|she|my|our|it|the)\b[^,?]+)", re.IGNORECASE)


def span_goal(
    case: Case, rulebook: Rulebook, reading: SoftReading, model: TReasoner
) -> tuple[SoftReading, Goal]:
    """An answer that belongs to no result is governed by the one that the question names, if any."""
    if (
        isinstance(reading, SpanReading)
        and reading.result is None
        and not (reading.schedule.result or reading.schedule.rules)
    ):
        asked = keywords(case.question) - GENERAL
        named = [r for r in rulebook.results if 2 * len(asked & keywords(r.text)) > len(asked)]
        goal = find_goal(case, replace(rulebook, results=tuple(named), unread=()), None, model)
        reading = governed(reading, goal.result)
        reading = replace(reading, negated=goal.negated and reading.result is not None)
    person = find_person(case.question, case.scenario, rulebook)
    return reading, Goal(reading.result, reading.negated, reading.relevance, person)


def read_answers(
    case: Case, reading: SpanReading, goal: Goal, given: Mapping[str, State], model: TReasoner
) -> SpanReading:
    own: dict[str, State] = {}
    if reading.schedule.rules:
        case, own = own_states(case, reading.schedule, goal, given, model)
    read = read_case(case, goal, given, model)
    return replace(
        reading, states={**own, **read.states, **given}, neural=read.neural, warnings=read.warnings
    )


def own_states(
    case: Case, schedule: Schedule, goal: Goal, settled: Collection[str], model: TReasoner
) -> tuple[Case, dict[str, State]]:
    """Also gives the case without the follow-up turns that were about these conditions alone."""
    shared = [goal.result.rule] if goal.result else []
    inside = {node.id for node in walk(*shared)}
    # The result's conditions are there so that a turn about one of them is not taken for another.
    joint = Result("", "", Group("any", (*schedule.rules, *shared)))
    named = {key: state for key, state in named_labels(case, schedule).items() if key not in inside}
    told = replace(case, scenario=" ".join([case.scenario, *_supposed(case.question)]).strip())
    skipped = {*settled, *named, *filter(None, inside)}
    read = gather(told, joint, goal.person, skipped, model.entailment.judge, model.thresholds).states
    turns = {key: state.evidence for key, state in read.items() if state.basis == "history"}
    spent = {turns[key] for key in turns.keys() - inside} - {turns[key] for key in turns.keys() & inside}
    history = tuple(turn for turn in case.history if shown(turn) not in spent)
    states = named | doubted({key: read[key] for key in read.keys() - inside}, schedule)
    for key, state in named_bands(case, schedule).items():
        if key not in inside and states.get(key, State()).basis not in ("arithmetic", "history"):
            states[key] = state
    return replace(case, history=history), states


def _supposed(question: str) -> list[str]:
    """What a question such as "What do I get if I rent?" takes as given."""
    return [f"{clause[0].upper()}{clause[1:]}." for clause in _SUPPOSED.findall(question)]
