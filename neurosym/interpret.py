"""From a case to a SoftReading: the result that is asked for, and the states of its conditions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from neurosym.core.case import Case
from neurosym.core.document import Block
from neurosym.core.person import Person
from neurosym.core.reading import Problem, SoftReading, State
from neurosym.core.rulebook import Result, Rulebook
from neurosym.evidence import gather
from neurosym.grammar.files.language import language_warnings
from neurosym.grammar.persons import find_person
from neurosym.grammar.questions import fits_scenario, match_results, match_unread
from neurosym.history import shown
from neurosym.models.goal import MAX_NODES, flatten
from neurosym.models.treasoner import TReasoner

# The encoder weighs this many of the results that the words rank highest.
_SHORTLIST = 4


@dataclass(frozen=True)
class Goal:
    """The result that a question asks for, or None, with the probability that this is right."""

    result: Result | None
    negated: bool
    relevance: float
    person: Person


def find_goal(case: Case, rulebook: Rulebook, named: Result | None, model: TReasoner) -> Goal:
    """`named` is the result that the user chose, if any."""
    person = find_person(case.question, case.scenario, rulebook)
    if named is not None and not case.question:
        return Goal(named, False, 1.0, person)
    matches = match_results(case.question, person, case.history, [named] if named else rulebook.results)[
        :_SHORTLIST
    ]
    matches[:1] = [
        replace(m, plain=m.plain or fits_scenario(case, m.result, rulebook, person)) for m in matches[:1]
    ]
    weighed = list(zip(matches, model.weigh(matches), strict=True))
    relevant = [(m, p) for m, p in weighed if named or p[0] >= model.config.relevance_threshold]
    if not relevant and (passage := match_unread(case, rulebook, person)) is not None:
        (chances,) = model.weigh([passage])
        weighed.append((passage, chances))
        relevant = weighed[-1:] if chances[0] >= model.config.relevance_threshold else []
    if not relevant:
        return Goal(None, False, 1 - max((chances[0] for _, chances in weighed), default=0.0), person)
    match, (chance, opposite) = max(relevant, key=lambda item: item[0].score + item[1][0])
    sure = (1.0 if named else chance) * max(opposite, 1 - opposite)
    return Goal(match.result, opposite > 0.5, sure, person)


def pose(case: Case, goal: Goal, given: Mapping[str, State], model: TReasoner) -> Problem:
    """`given` holds the states that the user's facts settle."""
    assert goal.result is not None
    evidence = gather(case, goal.result, goal.person, given, model.entailment.judge, model.thresholds)
    told = (case.question, case.scenario, *map(shown, case.history))
    return Problem(goal.result, goal.negated, replace(evidence, states={**evidence.states, **given}), told)


def read_case(case: Case, goal: Goal, given: Mapping[str, State], model: TReasoner) -> SoftReading:
    warnings = []
    if any(language_warnings([Block("paragraph", text, 1)]) for text in (case.question, case.scenario)):
        warnings.append("The question or scenario does not seem to be in English, so do not rely on this.")
    if goal.result is None:
        return SoftReading(None, relevance=goal.relevance, warnings=tuple(warnings))
    problem = pose(case, goal, given, model)
    slots = flatten(problem)
    if slots is None:
        warnings.append(
            f"The rule has over {MAX_NODES} parts, so the solver decided with no neural cross-check."
        )
    states, neural = model.reason(problem, slots) if slots else (dict(problem.evidence.states), None)
    return SoftReading(goal.result, goal.negated, goal.relevance, states, neural, tuple(warnings))
