"""Lessons on whole cases, read by the ordinary pipeline. The solver supplies their condition labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from neurosym.core.abduction import Verdict
from neurosym.core.case import Case, Example
from neurosym.core.graph import ConditionGraph
from neurosym.core.lessons import CaseLesson
from neurosym.core.reading import Problem
from neurosym.core.rulebook import Condition, Node, Rulebook, negate
from neurosym.decode import fact_states
from neurosym.facts import resolve_facts
from neurosym.grammar.follow_ups import from_question
from neurosym.grammar.persons import find_person
from neurosym.grammar.questions import match_results
from neurosym.grammar.structure.assembly import assemble
from neurosym.grammar.topics import likeness
from neurosym.interpret import Goal, find_goal, pose
from neurosym.models.goal import flatten
from neurosym.models.treasoner import TReasoner
from neurosym.solvers.abduction import abduce
from neurosym.solvers.budget import Budget
from neurosym.training.readings import cue_reading

VERDICTS: tuple[Verdict, ...] = ("yes", "no", "inquire")


def from_problems(problems: Iterable[Problem]) -> Iterator[CaseLesson]:
    """Each is labelled with the solver's decision on its own states."""
    for problem in problems:
        decision, found = _solve(
            problem, {key: state.value for key, state in problem.evidence.states.items()}
        )
        yield CaseLesson(problem, decision, found)


def _solve(problem: Problem, values: Mapping[str, bool | None]) -> tuple[Verdict, dict[str, str]]:
    rule = problem.result.rule
    graph = ConditionGraph.of(negate(rule) if problem.negated else rule)
    known = {key: value for key, value in values.items() if value is not None and key in graph.conditions}
    abduction = abduce(replace(graph, values=known), Budget(None))
    names = {True: "entailed", False: "contradicted"}
    return abduction.decision, {
        key: names[known[key]] if key in known else "to_check" if key in abduction.to_check else "implied"
        for key in graph.conditions
    }


def from_examples(
    examples: Sequence[Example],
    model: TReasoner,
    asked: Mapping[tuple[str, str], Sequence[str]] | None = None,
) -> Iterator[CaseLesson]:
    """`asked` holds ShARC's follow-up questions. Its labels ignore other conditions, which are masked."""
    rulebooks: dict[object, Rulebook] = {}
    for example in examples:
        case, decision = example.case, example.decision
        if decision not in VERDICTS:
            continue
        cued, reading = cue_reading(case.rules)
        if case.rules not in rulebooks:
            rulebooks[case.rules] = assemble(reading[0], model.choose(*reading)) if reading else cued
        goal = _goal(case, rulebooks[case.rules], model)
        if goal is not None and goal.result is not None and asked is not None:
            rule = _masked(
                goal.result.rule, [from_question(q) for q in asked[str(case.rules), case.question]]
            )
            goal = replace(goal, result=replace(goal.result, rule=rule)) if rule else None
        if goal is None:
            continue
        given = fact_states(resolve_facts(rulebooks[case.rules], case.facts, case.as_of))
        problem = pose(case, goal, given, model)
        if flatten(problem) is not None:
            solved, found = _solve(
                problem, {key: state.value for key, state in problem.evidence.states.items()}
            )
            # Where the states give another decision than the gold one, some of them are wrong.
            yield CaseLesson(problem, decision, found if solved == decision else {}, reading)


def _goal(case: Case, rulebook: Rulebook, model: TReasoner) -> Goal | None:
    """The label says that some result answers the question, so the best is taken however poor it looks."""
    person = find_person(case.question, case.scenario, rulebook)
    named = [result for result in rulebook.results if case.result in (None, result.id)]
    matches = match_results(case.question, person, case.history, named)
    return find_goal(case, rulebook, matches[0].result, model) if matches else None


def _masked(node: Node, asked: Sequence[str]) -> Node | None:
    if isinstance(node, Condition):
        return node if any(likeness(node.statement, text) >= 0.4 for text in asked) else None
    children = tuple(kept for child in node.children if (kept := _masked(child, asked)) is not None)
    return replace(node, children=children, k=node.k and min(node.k, len(children))) if children else None
