"""Decides each answer's goal: the result's conditions and its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from neurosym.answers.picking import SpanReading
from neurosym.core.abduction import DEFAULT_BUDGET, Abduction
from neurosym.core.answer import Answer, SpanAnswer
from neurosym.core.graph import Clause, ConditionGraph, Fact
from neurosym.core.reading import SoftReading, State
from neurosym.core.rulebook import Condition, Group, Node, Offer, Result, conditions, conjuncts
from neurosym.decode import Decoding, decode
from neurosym.grammar.answers import lexicon as ax
from neurosym.reasons import next_condition
from neurosym.solvers.abduction import abduce, forced_values
from neurosym.solvers.budget import Budget
from neurosym.solvers.projection import project
from neurosym.tree import build_tree, rule_of

_STATED = "stated_outright"


@dataclass(frozen=True)
class _Goal:
    offer: Offer
    decoding: Decoding
    abduction: Abduction
    # The key of each of the answer's own conditions or groups, all of which must hold.
    own: tuple[str, ...]


def unconditional(reading: SoftReading) -> SoftReading:
    """Give answers that no result governs one that always holds, because the document states them."""
    if not isinstance(reading, SpanReading) or reading.result is not None:
        return reading
    schedule, first = reading.schedule, reading.schedule.offers[0]
    text = first.source
    if len(schedule.offers) > 1:
        text = schedule.text or schedule.topic.rpartition(" > ")[2] or text
    result = Result("answer", text, Condition(_STATED, text, line=first.line), first.line)
    states = {**reading.states, _STATED: State(1.0, 0.0, 0.0, True, "document")}
    return replace(reading, result=result, negated=False, states=states)


def with_answers(
    answer: Answer,
    reading: SpanReading,
    facts: Sequence[Fact],
    constraints: Sequence[Clause],
    phrase: Callable[[Condition], str] | None,
) -> Answer:
    """`answer` is about the result. Each goal starts from its printed tree, so the two cannot disagree."""
    if answer.tree is None or answer.decision == "conflict":
        return answer
    tree, states, offers = answer.tree, reading.states, reading.schedule.offers
    if tree.basis == "document":
        answer = replace(answer, what_if=None)
    printed = {node.id or "": node.value for node in tree.conditions() if node.value is not None}
    # A result that fails rules out every answer, and they are then shown with their own conditions alone.
    failed = answer.decision == "no" and not reading.in_rule
    shared = () if failed or reading.in_rule else (rule_of(tree),)
    given = [Fact("", "", printed | {_STATED: True}), *facts]
    clauses = [*constraints, *answer.constraints]
    solver = _Solver(offers, shared, states, given, clauses)
    known = {**states, **{key: _as_given(states.get(key), value) for key, value in printed.items()}}
    possible = [solver.goal(at) for at in range(len(offers)) if not failed and solver.may_hold(at)]
    started = [
        goal
        for goal in possible
        if not reading.together and any(goal.abduction.values[key] for key in goal.own)
    ]
    possible = [goal for goal in possible if not any(_displaces(other, goal) for other in started)]
    if not possible:
        none = () if failed else ("None of the document's answers fits this case.",)
        ruled_out = tuple(
            replace(_span(goal, known), to_check=()) for goal in map(solver.goal, range(len(offers)))
        )
        return replace(answer, answers=(), ruled_out=ruled_out, warnings=(*answer.warnings, *none))
    answer = replace(answer, answers=tuple(_span(goal, known) for goal in possible))
    waiting = next((goal for goal in possible if goal.abduction.to_check), None)
    if answer.decision != "yes" or waiting is None or phrase is None:
        return answer
    graph, warnings = waiting.decoding.graph, list(answer.warnings)
    first = next_condition(graph, waiting.abduction, waiting.decoding.states, DEFAULT_BUDGET, warnings)
    return replace(answer, follow_up=phrase(graph.conditions[first]), warnings=tuple(warnings))


def _as_given(state: State | None, value: bool) -> State:
    return state if state is not None and state.value == value else State()


class _Solver:
    """The states are decoded once, over all the goals, so that every answer rests on the same ones."""

    def __init__(
        self,
        offers: Sequence[Offer],
        shared: Sequence[Node],
        states: Mapping[str, State],
        facts: Sequence[Fact],
        constraints: Sequence[Clause],
    ) -> None:
        self._offers, self._budget = offers, Budget(DEFAULT_BUDGET)
        stated = (Condition(_STATED, ""),)
        goals = tuple(Group("all", (*conjuncts(offer.rule), *shared) or stated) for offer in offers)
        structure = replace(ConditionGraph.of(Group("any", goals)), constraints=constraints)
        self._decoding = decode(structure, states, facts, self._budget)
        graph = self._decoding.graph
        self._roots = graph.vertices[graph.root].children
        self._values = forced_values(graph, graph.values, self._budget)

    def may_hold(self, index: int) -> bool:
        return self._values[self._roots[index]] is not False

    def goal(self, index: int) -> _Goal:
        whole, offer = self._decoding.graph, self._offers[index]
        graph = replace(whole, root=self._roots[index]).edited({}, goal_only=True)
        forced = {key: value for key in graph.conditions if (value := self._values[key]) is not None}
        # Constraints on one open condition alone force nothing more, and projecting them is slow.
        several = len(graph.conditions) - len(forced) > 1
        clauses = project(whole, list(graph.conditions), self._budget) if several else []
        graph = replace(graph, values=forced, constraints=clauses)
        own = graph.vertices[graph.root].children[: len(conjuncts(offer.rule))]
        return _Goal(offer, replace(self._decoding, graph=graph), abduce(graph, self._budget), own)


def _displaces(first: _Goal, second: _Goal) -> bool:
    """Answers are alternatives, so one is dropped when all that sets another apart from it is known to hold.

    One that only adds conditions to the other's is kept, and so are an extra and a band of the same quantity.
    """
    if first is second or any(ax.EXTRA.match(goal.offer.text) for goal in (first, second)):
        return False
    mine, theirs = (dict(zip(goal.own, conjuncts(goal.offer.rule), strict=True)) for goal in (first, second))
    mine_alone = {key: node for key, node in mine.items() if node not in theirs.values()}
    theirs_alone = {key: node for key, node in theirs.items() if node not in mine.values()}
    quantities = [
        {c.limit.quantity for c in conditions(*side.values()) if c.limit}
        for side in (mine_alone, theirs_alone)
    ]
    return (
        bool(mine_alone)
        and all(first.abduction.values[key] for key in mine_alone)
        and not all(second.abduction.values[key] for key in theirs_alone)
        and not quantities[0] & quantities[1]
    )


def _span(goal: _Goal, states: Mapping[str, State]) -> SpanAnswer:
    offer, abduction, tree = goal.offer, goal.abduction, None
    if goal.own:
        decoded = {key: s for key, s in goal.decoding.states.items() if s.evidence or s.basis != "fact"}
        whole = build_tree(goal.decoding.graph, {**states, **decoded}, abduction.values, abduction.to_check)
        parts = whole.children[: len(goal.own)]
        values = [part.value for part in parts]
        value = False if False in values else None if None in values else True
        tree = parts[0] if len(parts) == 1 else replace(whole, value=value, children=parts)
    return SpanAnswer(offer.text, abduction.to_check, offer.line, offer.source, tree)
