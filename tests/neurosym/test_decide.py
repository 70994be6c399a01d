import json
import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import pytest

from neurosym.core.errors import BudgetError, InputError
from neurosym.core.graph import Fact
from neurosym.core.quantity import Limit
from neurosym.core.reading import NeuralReading, SoftReading, State
from neurosym.core.rulebook import Condition, Group, Result, Rulebook, walk
from neurosym.decide import decide

from ..solvers.twin import Problem, agreed, fits, holds, worlds

a, b, c, d = (Condition(name, f"you are {name}") for name in "abcd")
over_21, over_16 = (
    Condition(f"over_{n}", f"you are over {n}", limit=Limit("age", "year", Fraction(n))) for n in (21, 16)
)
AGES = [{"over_21": False, "over_16": True}]


def all_of(*children, **more):
    return Group("all", children, **more)


def any_of(*children, **more):
    return Group("any", children, **more)


def no(child):
    return Group("not", (child,))


def given(**values):
    return [Fact(key, f"{key}={'yes' if value else 'no'}", {key: value}) for key, value in values.items()]


def read(value, chance=0.9, basis="scenario"):
    rest = (1 - chance) / 2
    return State(chance if value else rest, rest if value else chance, rest, value, basis, "some words")


def ask(rule, states=None, negated=False, neural=None, **options):
    reading = SoftReading(Result("r", "you get it", rule), negated, states=states or {}, neural=neural)
    return decide(reading, **options)


def neural(decision, chance=0.98, to_check=(), weight=1.0):
    decisions = dict.fromkeys(("yes", "no", "inquire"), (1 - chance) / 2) | {decision: chance}
    return NeuralReading(decisions, dict.fromkeys(to_check, 0.9), weight)


def ids(items):
    return [item.id for item in items]


def test_the_json_contract():
    answer = json.loads(ask(all_of(a, b), facts=given(a=True), phrase=lambda x: f"{x.id}?").to_json())
    expected = {
        "format": 1,
        "decision": "inquire",
        "confidence": 1.0,
        "answers": [{"text": "yes", "to_check": ["b"]}],
        "to_check": [{"id": "b", "text": "you are b"}],
        "explanations": [{"b": True}],
        "explanations_cut": False,
        "constraints": [],
        "follow_up": "b?",
        "neural": None,
        "symbolic": {"decision": "inquire", "to_check": ["b"]},
        "agree": None,
        "warnings": [],
    }
    assert {key: answer[key] for key in expected} == expected
    leaves = [(leaf["id"], leaf["value"], leaf["state"]) for leaf in answer["tree"]["children"]]
    assert leaves == [("a", True, "entailed"), ("b", None, "to_check")]


def test_irrelevant():
    answer = decide(SoftReading(None, relevance=0.8, warnings=("odd",)))
    assert (answer.decision, answer.tree, answer.confidence, answer.warnings) == (
        "irrelevant",
        None,
        0.8,
        ("odd",),
    )


def test_a_negated_question_puts_not_at_the_root():
    assert ask(a, negated=True, facts=given(a=True)).decision == "no"
    answer = ask(a, negated=True)
    assert (answer.tree.kind, answer.answers[0].text, answer.explanations) == ("not", "no", ({"a": False},))


def test_a_quantity_is_one_variable():
    answer = ask(any_of(over_21, over_16), constraints=AGES)
    assert ids(answer.to_check) == ["over_21", "over_16"]
    assert "over 16" in answer.follow_up
    assert ask(any_of(over_21, over_16), constraints=AGES, facts=given(over_16=False)).decision == "no"


def test_a_fact_outside_the_goal_acts_through_the_constraints():
    answer = ask(over_16, constraints=AGES, facts=given(over_21=True))
    assert (answer.decision, answer.tree.basis) == ("yes", "constraint")
    assert answer.constraints == ({"over_16": True},)


def test_conflict_names_a_minimal_set():
    answer = ask(all_of(a, over_16), constraints=AGES, facts=given(a=True, over_21=True, over_16=False))
    assert (answer.decision, answer.conflict) == ("conflict", ("over_21=yes", "over_16=no"))
    assert ask(a, facts=given(a=True) + given(a=False)).conflict == ("a=yes", "a=no")


def test_a_fact_about_a_definition_outside_the_goal_needs_the_rulebook():
    book = Rulebook((Result("other", "other", all_of(a, b, id="both")),))
    assert ask(a, facts=given(both=True), rulebook=book).decision == "yes"
    assert ask(a, facts=given(both=True, b=False), rulebook=book).decision == "conflict"


def test_a_settled_definition_is_one_condition_unless_its_own_conditions_settle_it():
    rule = all_of(any_of(a, b, id="low", text="low income"), c)
    shown = ask(rule, {"low": read(True)}).tree.children[0]
    assert (shown.kind, shown.id, shown.text, shown.value) == ("condition", "low", "low income", True)
    assert ask(rule, {"low": read(True), "a": read(True)}).tree.children[0].kind == "any"


@pytest.mark.parametrize(
    ("first", "second", "loser"),
    [
        (read(True, 0.99), read(False, 0.7), "over_16"),
        (read(True, 0.7), read(False, 0.99), "over_21"),
        (read(True, 1.0, "arithmetic"), read(False, 0.6, "history"), "over_21"),
        (read(True, 0.6, "arithmetic"), read(False, 1.0), "over_16"),
    ],
)
def test_clashing_guesses_are_resolved(first, second, loser):
    answer = ask(all_of(over_21, over_16), {"over_21": first, "over_16": second}, constraints=AGES)
    assert ids(answer.changes) == [loser]
    assert answer.decision == ("yes" if loser == "over_16" else "no")


def test_a_fact_beats_a_follow_up_answer():
    answer = ask(a, {"a": read(False, 1.0, "history")}, facts=given(a=True))
    assert (answer.decision, answer.changes[0].after, answer.confidence) == ("yes", "entailed", 1.0)


def test_why_not_and_what_if():
    answer = ask(all_of(any_of(a, b), c, d), facts=given(a=False, b=False, c=True))
    assert ids(answer.why_not) == ["a", "b"]
    assert (ids(answer.what_if.change), ids(answer.what_if.given)) == (["a"], ["d"])


@pytest.mark.parametrize("negated", [False, True])
def test_only_exclusions_are_assumed(negated):
    rule = all_of(a, no(all_of(b, no(c))))
    answer = ask(rule, negated=negated, facts=given(a=True), assume_no_exclusions=True)
    assert (ids(answer.assumptions), answer.decision) == (["b"], "no" if negated else "yes")


def test_assumptions_stay_consistent():
    answer = ask(all_of(no(a), no(b)), constraints=[{"a": True, "b": True}], assume_no_exclusions=True)
    assert (ids(answer.assumptions), answer.decision) == (["a"], "no")


def test_an_unread_passage_is_neither_assumed_nor_read_from_the_scenario():
    answer = ask(no(replace(a, opaque=True)), {"a": read(False)}, assume_no_exclusions=True)
    assert answer.decision == "inquire" and "could not be read" in answer.warnings[0]


def test_proof_by_cases():
    answer = ask(any_of(all_of(a, b), all_of(no(a), c)), facts=given(b=True, c=True))
    assert (answer.decision, answer.confidence) == ("yes", 1.0)
    assert [case.suppose for case in answer.proof[0].cases] == [{"a": True}, {"a": False}]


def test_confidence():
    assert ask(all_of(a, b), {"a": read(True, 0.9), "b": read(True, 0.8)}).confidence == 0.72
    assert ask(all_of(a, b, doubt=0.25), facts=given(a=True, b=False)).confidence == 0.75
    assert ask(Group("at_least", (a, b, c), 2), {k: read(True, 0.5) for k in "abc"}).confidence == 0.5
    assert ask(a, {"a": read(True)}, calibrate=lambda raw, decision, agree: raw / 2).confidence == 0.45


def test_disagreements_have_reasons():
    answer = ask(all_of(any_of(a, b), c), facts=given(a=True), neural=neural("inquire", to_check=["b"]))
    assert answer.agree is False
    assert [(item.id, item.reason) for item in answer.disagreements] == [("b", "needless"), ("c", "missed")]
    answer = ask(all_of(a, b), facts=given(b=False), neural=neural("yes"))
    assert [(item.id, item.reason) for item in answer.disagreements] == [("b", "unsupported")]
    assert ask(a, neural=neural("inquire", to_check=["a"])).agree is True


@pytest.mark.parametrize(
    ("rule", "state", "reasoner", "decision", "changes"),
    [
        (all_of(a, b), State(0.4, 0.1, 0.5), neural("yes"), "yes", ["state"]),
        (all_of(a, b), State(0.4, 0.1, 0.5), neural("yes", weight=0), "inquire", []),
        (all_of(a, b), State(0.01, 0.0, 0.99), neural("yes", 0.7), "inquire", []),
        (all_of(a, b), read(False, 0.6), neural("inquire"), "inquire", ["state"]),
        (all_of(a, b), read(False, 0.6, "history"), neural("yes"), "no", []),
        (all_of(a, b), read(False, 0.6, "arithmetic"), neural("yes"), "no", []),
        (all_of(a, b, doubt=0.3), State(), neural("yes"), "yes", ["type"]),
        (all_of(a, no(replace(b, doubt=0.3))), State(), neural("yes"), "yes", ["optional"]),
        (all_of(a, any_of(replace(b, doubt=0.3))), State(), neural("yes"), "inquire", []),
    ],
)
def test_the_final_graph_is_the_most_probable(rule, state, reasoner, decision, changes):
    answer = ask(rule, {"b": state}, facts=given(a=True), neural=reasoner)
    assert (answer.decision, [change.kind for change in answer.changes]) == (decision, changes)
    assert_proves(answer.to_dict())


def pigeons(holes):
    """More pigeons than holes: never true, and hard to show so."""
    sits = [[Condition(f"p{p}_{h}", "sits") for h in range(holes)] for p in range(holes + 1)]
    apart = [no(all_of(x[h], y[h])) for x, y in combinations(sits, 2) for h in range(holes)]
    return all_of(*(any_of(*row) for row in sits), *apart)


def test_a_spent_budget_is_never_an_answer():
    with pytest.raises(BudgetError):
        ask(pigeons(12), budget=1_000_000)
    assert ask(pigeons(3), budget=None).decision == "no"


def test_a_spent_budget_for_explanations_is_a_warning():
    answer = ask(all_of(a, b), budget=0)
    assert (ids(answer.to_check), answer.explanations, answer.explanations_cut) == (["a", "b"], (), True)
    assert "budget" in answer.warnings[0]


def test_two_to_the_thousand_explanations():
    leaves = [Condition(f"c{n}", str(n)) for n in range(2000)]
    answer = ask(all_of(*map(any_of, leaves[::2], leaves[1::2])), facts=given(c0=True))
    assert ids(answer.to_check) == ids(leaves[2:])
    assert [len(explanation) for explanation in answer.explanations] == [999] * 10
    assert answer.explanations_cut and not answer.warnings


@pytest.mark.parametrize("shared", [False, True])
def test_depth_limit(shared):
    rule = a
    for level in range(100):
        rule = no((any_of if level % 3 else all_of)(rule, Condition(f"c{level}", "x")))
    rule = all_of(rule, a) if shared else rule
    assert json.loads(ask(rule).to_json(indent=1))["decision"] == "inquire"
    for _ in range(2000):
        rule = all_of(rule)
    with pytest.raises(InputError, match="deep"):
        ask(rule)


def test_bad_rules_are_refused():
    huge = a
    for level in range(30):
        huge = all_of(huge, huge, id=f"level{level}")
    for rule in (huge, all_of(), Group("at_least", (a,)), all_of(all_of(a, id="x"), id="x")):
        with pytest.raises(InputError):
            ask(rule)
    with pytest.raises(InputError, match="contradict"):
        ask(a, constraints=[{"b": True}, {"b": False}])


def test_deciding_loads_no_model_library():
    code = (
        "import sys, neurosym.decide, neurosym.report.terminal, neurosym.report.export;"
        "sys.exit(any(name in sys.modules for name in ('torch', 'spacy', 'transformers')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def nodes(tree):
    yield tree
    for child in tree.get("children", ()):
        yield from nodes(child)


def rise(node, values, proved=()):
    """Three-valued evaluation of a JSON tree, written without the product's code."""
    if node["kind"] == "condition":
        return values.get(node["id"])
    if node in proved:
        return node["value"]
    below = [rise(child, values, proved) for child in node["children"]]
    if node["kind"] == "not":
        return None if below[0] is None else not below[0]
    k = {"all": len(below), "any": 1}.get(node["kind"]) or node["k"]
    return True if below.count(True) >= k else False if len(below) - below.count(False) < k else None


def assert_proves(answer):
    tree = answer["tree"]
    leaves = {node["id"]: node["value"] for node in nodes(tree) if node["kind"] == "condition"}
    known = {key: value for key, value in leaves.items() if value is not None}
    assert all(clause.keys() <= leaves.keys() for clause in answer["constraints"])
    possible = worlds(list(leaves), answer["constraints"], known)
    assert possible
    for node in nodes(tree):
        assert node["value"] == agreed(rise(node, world) for world in possible)
    assert answer["decision"] == {True: "yes", False: "no", None: "inquire"}[tree["value"]]
    assert bool(answer["to_check"]) == (answer["decision"] == "inquire")

    proved = []
    for step in answer["proof"]:
        group = tree
        for index in step["path"]:
            group = group["children"][index]
        others = [node for node in proved if node != group]
        for world in possible:
            (case,) = [case for case in step["cases"] if fits(world, case["suppose"])]
            assert fits(world, case["then"])
            assert rise(group, known | case["suppose"] | case["then"], others) == step["value"]
        proved.append(group)
    assert rise(tree, known, proved) == tree["value"]


def doubted(node, chance, done):
    if id(node) not in done:
        children = getattr(node, "children", None)
        more = {"children": tuple(doubted(child, chance, done) for child in children)} if children else {}
        done[id(node)] = replace(node, doubt=chance.choice([0, 0, 0.2, 0.4]), **more)
    return done[id(node)]


@pytest.mark.parametrize("models", [False, True])
def test_the_tree_proves_the_decision(models):
    seen = set()
    for seed in range(500):
        problem, chance = Problem.random(seed), random.Random(seed)
        rule = problem.rule
        if isinstance(rule, Group) and chance.random() < 0.3:
            rule = rule.children[0]  # The constraints and facts now reach outside the goal.
        named = [node for node in walk(problem.rule) if node.id]
        values = {node.id: chance.random() < 0.5 for node in named if chance.random() < 0.25}
        negated = chance.random() < 0.3
        options = {"constraints": problem.clauses, "facts": given(**values), "negated": negated}
        options["rulebook"] = Rulebook((Result("all", "all", problem.rule),))
        if models:
            kinds = [
                read(*x) for x in product((True, False), (0.6, 0.9), ("scenario", "scenario", "history"))
            ]
            options["states"] = {
                node.id: chance.choice(kinds + [State(0.3, 0.3, 0.4)] * 12) for node in named
            }
            options["neural"] = neural(chance.choice(["yes", "no", "inquire"]))
            options["assume_no_exclusions"] = chance.random() < 0.3
            whole = doubted(problem.rule, chance, done := {})
            rule, options["rulebook"] = done[id(rule)], Rulebook((Result("all", "all", whole),))
        answer = ask(rule, **options)

        possible = [
            world
            for world in problem.worlds({})
            if all(holds(node, world) == values[node.id] for node in named if node.id in values)
        ]
        assert (answer.decision == "conflict") == (not possible)
        seen |= {answer.decision, *(change.kind for change in answer.changes)}
        seen |= {"proof"} if answer.proof else set()
        if not possible:
            continue
        assert_proves(json.loads(answer.to_json()))
        assert not answer.warnings and 0 <= answer.confidence <= 1
        assert all(values.get(leaf.id, leaf.value) == leaf.value for leaf in answer.tree.conditions())
        if not models:
            assert answer.tree.value == agreed(holds(rule, world) != negated for world in possible)
            assert answer.confidence == 1
    assert seen >= {"yes", "no", "inquire", "conflict", "proof"}
    assert not models or seen >= {"state", "type", "optional"}
