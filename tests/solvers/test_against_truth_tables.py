import random
from dataclasses import replace
from itertools import product

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from neurosym.core.abduction import Edits, Prices
from neurosym.core.graph import Fact
from neurosym.core.rulebook import Group, Result, Rulebook, walk
from neurosym.solvers import encoding
from neurosym.solvers.abduction import abduce, decisive
from neurosym.solvers.budget import Budget
from neurosym.solvers.checks import check
from neurosym.solvers.consistency import clash, deniable, overruled
from neurosym.solvers.counterfactuals import sufficient, what_if
from neurosym.solvers.dimacs import dimacs
from neurosym.solvers.explanations import explanations
from neurosym.solvers.projection import project
from neurosym.solvers.repair import repair, restructure

from .twin import Problem, agreed, fits, holds, subsets, worlds

DECISIONS = {True: "yes", False: "no", None: "inquire"}


@pytest.fixture(params=["totalizer", "native"])
def problems(request, monkeypatch):
    """Seeded problems, under each encoding of `at_least`."""
    if request.param == "native":
        monkeypatch.setattr(encoding, "MAX_TOTALIZER", 0)
    first = 0 if request.param == "totalizer" else 10**6
    return [(Problem.random(seed), random.Random(seed)) for seed in range(first, first + 200)]


def definitions(problem):
    return [node for node in walk(problem.rule) if isinstance(node, Group) and node.id]


def extended(problem, known):
    """The worlds, each with the values of the definitions."""
    named = definitions(problem)
    return [world | {group.id: holds(group, world) for group in named} for world in problem.worlds(known)]


def names(problem):
    return problem.ids + [group.id for group in definitions(problem)]


def test_decision_values_and_set_to_check(problems):
    for problem, _ in problems:
        graph, possible = problem.graph, problem.worlds()
        found = abduce(graph, Budget())
        assert found.decision == DECISIONS[problem.goal()]
        for key, vertex in graph.vertices.items():
            assert found.values[key] == agreed(holds(vertex.source, world) for world in possible)
        if found.decision != "inquire":
            assert found.to_check == ()
            continue
        assert found.to_check
        assert list(found.to_check) == (problem.to_check() or list(found.to_check))
        assert decisive(graph, found, Budget()) == set(problem.to_check(by_quantity=False))


def test_explanations_are_minimal_complete_and_smallest_first(problems):
    for problem, chance in problems:
        expected, count = problem.explanations(), chance.choice([1, 2, 3, 500])
        found = explanations(problem.graph, abduce(problem.graph, Budget()), count, Budget())
        assert list(map(len, found)) == list(map(len, expected))[:count]
        assert all(explanation in expected and found.count(explanation) == 1 for explanation in found)


def test_sufficient_values_force_the_goal_and_none_is_spare(problems):
    for problem, _ in problems:
        if (goal := problem.goal()) is not None:
            found = sufficient(problem.graph, problem.known, goal, Budget())
            assert fits(problem.known, found) and problem.goal(found) == goal
            assert all(problem.goal({k: v for k, v in found.items() if k != key}) is None for key in found)


def test_what_if_changes_the_fewest_facts(problems):
    for problem, chance in problems:
        every = extended(problem, {})
        actual = chance.choice(every)
        facts = [chance.sample(names(problem), 1) for _ in range(5)] + [problem.ids[: chance.randint(1, 3)]]
        known = {key: actual[key] for fact in facts for key in fact}
        goal = not holds(problem.rule, actual)

        def changed(world, facts=facts, known=known):
            return sum(any(world[key] != known[key] for key in fact) for fact in facts)

        costs = [changed(world) for world in every if holds(problem.rule, world) == goal]
        found = what_if(replace(problem.graph, values=known), facts, goal, Budget())
        if not costs:
            assert found is None
            continue
        change, given = found
        assert changed(known | change) == min(costs)
        assert given.keys().isdisjoint(known)
        assert agreed(holds(problem.rule, w) for w in every if fits(w, known | change | given)) == goal


def test_clash_is_minimal(problems):
    for problem, chance in problems:
        every = extended(problem, {})
        facts = [
            Fact(
                str(n),
                str(n),
                {chance.choice(names(problem)): chance.random() < 0.5 for _ in range(1 + n % 2)},
            )
            for n in range(chance.randint(0, 4))
        ]

        def possible(some, every=every):
            return any(all(fits(world, fact.values) for fact in some) for world in every)

        found = clash(replace(problem.graph, values={}), facts, Budget())
        assert possible(found) == possible(facts) == (not found)
        assert all(possible([other for other in found if other is not fact]) for fact in found)


def test_the_lightest_guesses_are_overruled(problems):
    for problem, chance in problems:
        possible = extended(problem, problem.known)
        guesses = {key: chance.random() < 0.5 for key in names(problem) if key not in problem.known}
        weights = {key: chance.randint(1, 9) for key in guesses}
        found = overruled(problem.graph, guesses, weights, Budget())
        least = min(sum(weights[k] for k in guesses if world[k] != guesses[k]) for world in possible)
        assert sum(weights[key] for key in found) == least
        assert any(fits(world, {k: v for k, v in guesses.items() if k not in found}) for world in possible)


def test_denials_stay_consistent(problems):
    for problem, _ in problems:
        known, expected = dict(problem.known), []
        for key in problem.unknown():
            if problem.worlds(known | {key: False}):
                known[key] = False
                expected.append(key)
        assert deniable(problem.graph, problem.unknown(), Budget()) == expected


def test_projection_allows_exactly_the_same_values(problems):
    for problem, chance in problems:
        keep = [key for key in names(problem) if chance.random() < 0.5][:6]
        outside = {key: value for key, value in problem.known.items() if key not in keep}
        expected = {tuple(world[key] for key in keep) for world in extended(problem, outside)}
        clauses = project(problem.graph, keep, Budget())
        assert all(clause.keys() <= set(keep) for clause in clauses)
        assert {tuple(world.values()) for world in worlds(keep, clauses)} == expected


def test_checks(problems):
    for problem, _ in problems:
        problem.known = {}
        found = check(Rulebook((Result("r", "the result", problem.rule),)), problem.clauses)
        if problem.goal() is not None:
            assert found == [f"Result 'r' {'always holds' if problem.goal() else 'can never hold'}."]
        elif matter := problem.to_check():
            assert {finding.split("'")[1] for finding in found} == set(problem.ids) - set(matter)


def test_dimacs_has_the_same_worlds_and_goal(problems):
    for problem, _ in problems[:60]:
        text = dimacs(problem.graph, {"goal": problem.graph.root})
        variables = {line.split()[3]: int(line.split()[2]) for line in text.splitlines() if line[0] == "c"}
        possible = problem.worlds()
        with Solver(bootstrap_with=CNF(from_string=text).clauses) as solver:
            for world, goal in product(worlds(problem.ids), (True, False)):
                literals = [variables[k] if v else -variables[k] for k, v in (world | {"goal": goal}).items()]
                assert solver.solve(literals) == (world in possible and holds(problem.rule, world) == goal)


def test_repair_finds_the_cheapest_edits(problems):
    for problem, chance in problems[:100]:
        graph = problem.graph
        groups = [key for key, vertex in graph.vertices.items() if vertex.kind in ("all", "any")]
        prices = Prices(
            {
                key: {v: chance.randint(1, 9) for v in (True, False, None) if v != problem.known.get(key)}
                for key in problem.ids[:2]
            },
            {key: chance.randint(1, 9) for key in groups[-1:]},
            {key: chance.randint(1, 9) for key in problem.ids[-2:]},
        )
        outcomes = [(edits, *edited_outcome(problem, edits)) for edits in all_edits(prices)]
        for goal, wanted in DECISIONS.items():
            if goal == problem.goal():
                continue
            found = repair(graph, prices, wanted, 1000, lambda edits: True, Budget())
            exact = [prices.total(edits) for edits, decision, _ in outcomes if decision == wanted]
            plain = [prices.total(e) for e, decision, rises in outcomes if decision == wanted and rises]
            if found is None:
                assert not plain
                continue
            assert edited_outcome(problem, found)[0] == wanted
            assert min(exact) <= prices.total(found) <= min(plain, default=1000)
            assert repair(graph, prices, wanted, prices.total(found), lambda edits: True, Budget()) is None
            assert repair(graph, prices, wanted, 1000, lambda edits: False, Budget()) is None


def all_edits(prices):
    moves = [[{}, *({key: value} for value in costs)] for key, costs in prices.values.items()]
    for values, turned, dropped in product(product(*moves), subsets(prices.turned), subsets(prices.dropped)):
        yield Edits({key: value for move in values for key, value in move.items()}, turned, dropped)


def edited_outcome(problem, edits):
    """The decision after the edits, or None if they are not allowed, and whether it needs no cases."""
    graph = restructure(problem.graph, edits)
    known = {key: value for key, value in (problem.known | edits.values).items() if value is not None}
    possible = problem.worlds(known)
    top = graph.root
    while graph.vertices[top].kind == "not":
        top = graph.vertices[top].children[0]
    groups = [vertex for vertex in graph.vertices.values() if vertex.kind not in ("condition", "not")]
    if not possible or top in edits.dropped or any(len(v.children) < max(1, v.threshold) for v in groups):
        return None, False
    goal = agreed(graph.evaluate(world)[graph.root] for world in possible)
    return DECISIONS[goal], goal is None or graph.evaluate(known)[graph.root] == goal
