import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import prod

import pytest

from neurosym.core.graph import ConditionGraph
from neurosym.core.quantity import Limit, constraints
from neurosym.core.reading import SoftReading, State
from neurosym.core.rulebook import Condition, Group, Result, conditions
from neurosym.decide import decide
from neurosym.solvers import strategy
from neurosym.solvers.abduction import abduce
from neurosym.solvers.budget import Budget
from neurosym.solvers.questions import next_question

from .twin import Problem, holds

A, B, C, D = (Condition(name, name) for name in "abcd")


def over(years):
    return Condition(f"over_{years}", f"over {years}", limit=Limit("age", "years", Fraction(years)))


def group(kind, *children, k=None):
    return Group(kind, children, k)


def first(rule, chances=None, **options):
    graph = replace(ConditionGraph.of(rule), constraints=constraints(conditions(rule)))
    found = abduce(graph, Budget())
    return next_question(
        graph, found, dict.fromkeys(found.to_check, 0.5) | (chances or {}), Budget(), **options
    )


def expected_turns(problem, chances, by_value):
    """With the solver's choice, in document order, and with the best of all strategies."""
    graph = problem.graph
    users = problem.worlds()
    weight = [prod(chances[key] if value else 1 - chances[key] for key, value in u.items()) for u in users]

    def about(key):
        return [k for k in problem.ids if graph.variable(k) == graph.variable(key)] if by_value else [key]

    def split(left, keys):
        parts = {}
        for index in left:
            parts.setdefault(tuple((key, users[index][key]) for key in keys), []).append(index)
        return parts

    @cache
    def fewest(left):
        if len({holds(problem.rule, users[index]) for index in left}) == 1:
            return 0
        splits = [parts for key in problem.ids if len(parts := split(left, about(key))) > 1]
        return sum(weight[i] for i in left) + min(sum(fewest(tuple(p)) for p in s.values()) for s in splits)

    def follow(left, known, in_order):
        now = replace(graph, values=known)
        found = abduce(now, Budget())
        if found.decision != "inquire":
            return 0
        own = {key: chances[key] for key in found.to_check}
        keys = found.to_check if in_order else next_question(now, found, own, Budget(), by_value=by_value)
        assert keys and set(keys) <= set(found.to_check)
        parts = split(left, about(keys[0])).items()
        return sum(weight[i] for i in left) + sum(
            follow(p, known | dict(said), in_order) for said, p in parts
        )

    everyone = tuple(range(len(users)))
    totals = follow(everyone, problem.known, False), follow(everyone, problem.known, True), fewest(everyone)
    return [total / sum(weight) for total in totals]


@pytest.mark.parametrize("by_value", [(), ("x", "y")])
def test_no_strategy_asks_much_less_and_document_order_asks_more(by_value):
    rows = []
    for seed in range(120):
        problem, chance = Problem.random(seed, most=7), random.Random(seed)
        chances = {key: chance.choice([0.1, 0.3, 0.5, 0.5, 0.8]) for key in problem.ids}
        rows.append(expected_turns(problem, chances, by_value))
        assert rows[-1][0] <= 1.05 * rows[-1][2], seed
    ours, in_order, fewest = map(sum, zip(*rows, strict=True))
    assert fewest - 1e-6 <= ours <= 1.002 * fewest and ours < 0.95 * in_order


@pytest.mark.parametrize("searching", [True, False])
@pytest.mark.parametrize(
    ("rule", "chances", "options", "wanted"),
    [
        (group("all", A, B, C), {}, {}, ["a"]),
        (group("all", A, B, C), {"b": 0.2}, {}, ["b"]),
        (group("any", A, B, C), {"c": 0.8}, {}, ["c"]),
        (group("all", A, group("not", B)), {"b": 0.8}, {}, ["b"]),
        (group("all", group("any", A, B), C), {}, {}, ["c"]),
        (group("at_least", A, B, C, k=2), {"a": 0.9, "b": 0.1}, {}, ["c"]),
        (group("any", group("all", A, D), group("all", B, D), group("all", C, D)), {}, {}, ["d"]),
        (group("any", group("all", A, B), B), {}, {}, ["b"]),
        (group("any", over(21), over(16)), {}, {}, ["over_16"]),
        (group("any", over(21), over(16)), {}, {"by_value": ["age"]}, ["over_21", "over_16"]),
        (group("all", A, B, C), {}, {"skipped": ["a"]}, ["b"]),
        (group("all", A, B), {}, {"skipped": ["a", "b"]}, []),
        (group("all", replace(A, opaque=True), group("any", B, C)), {}, {}, ["b"]),
        (group("all", replace(A, opaque=True), B), {}, {"skipped": ["b"]}, ["a"]),
    ],
)
def test_the_first_question(monkeypatch, searching, rule, chances, options, wanted):
    if not searching:
        monkeypatch.setattr(strategy, "MAX_WORLDS", 0)
    assert list(first(rule, chances, **options)) == wanted


def test_a_search_that_grows_too_large_gives_way_to_the_estimate(monkeypatch):
    monkeypatch.setattr(strategy, "MAX_STATES", 1)
    rule = group("any", group("all", A, D), group("all", B, D), group("all", C, D))
    assert first(rule, {"a": 0.4321}) == ("d",)


def test_two_thousand_conditions_get_the_one_that_can_settle_the_goal_alone():
    leaves = [Condition(f"c{index}", "") for index in range(2000)]
    pairs = [group("all", *pair) for pair in zip(leaves[::2], leaves[1::2], strict=True)]
    assert first(group("any", *pairs, A)) == ("a",)


@pytest.mark.parametrize(("contradicted", "wanted"), [(0.02, "a"), (0.6, "b")])
def test_follow_up_heeds_what_the_scenario_suggests_but_not_noise(contradicted, wanted):
    states = {"b": State(0.0, contradicted, 1 - contradicted)}
    reading = SoftReading(Result("r", "r", group("all", A, B)), states=states)
    assert decide(reading, phrase=lambda condition: condition.id).follow_up == wanted
