import re
from collections import Counter

import pytest

from neurosym.core.errors import InputError
from neurosym.core.rulebook import Condition, Group, conditions, walk
from neurosym.datasets import nested
from neurosym.datasets.entries import load


@pytest.fixture(scope="module")
def sample():
    return list(nested.generate(250, 0))


def evaluate(node, values):
    """Three-valued logic, which equals the solver here because no condition is used twice."""
    if isinstance(node, Condition):
        return values[node.id]
    found = [evaluate(child, values) for child in node.children]
    if node.kind == "not":
        return None if found[0] is None else not found[0]
    need = {"all": len(found), "any": 1}.get(node.kind, node.k)
    return True if found.count(True) >= need else False if len(found) - found.count(False) < need else None


def test_the_seed_fixes_the_cases(sample):
    assert list(nested.generate(5, 0)) == sample[:5]
    assert next(nested.generate(1, 1)).example.case.rules != sample[0].example.case.rules


def test_each_condition_is_quoted_from_its_line(sample):
    for made in sample:
        text = made.example.case.rules
        found = conditions(*(result.rule for result in made.rulebook.results))
        assert {condition.id for condition in found} == set(made.states)
        assert all(condition.text in text.split("\n")[condition.line - 1] for condition in found)
        assert not re.search("[\x00-\x09\x0b-\x1f~{}]", text)


def test_the_decision_follows_from_the_states(sample):
    for made in sample:
        if made.result is None:
            assert made.example.decision == "irrelevant"
        elif not made.example.case.history:
            value = evaluate(made.result.rule, made.states)
            expected = "inquire" if value is None else "yes" if value != made.negated else "no"
            assert made.example.decision == expected
            assert bool(made.example.to_check) == (value is None)


def test_the_cases_are_varied(sample):
    decisions = Counter(made.example.decision for made in sample)
    assert min(decisions[name] for name in ("yes", "no", "inquire")) > 50
    groups = [n for made in sample if made.result for n in walk(made.result.rule) if isinstance(n, Group)]
    assert {group.kind for group in groups} == {"all", "any", "at_least", "not"}
    assert any(group.id for group in groups)
    assert {len(made.rulebook.results) for made in sample} == {1, 2, 3}
    assert any(made.negated for made in sample)
    assert any(made.example.case.history for made in sample)


def test_validation_uses_nothing_from_training():
    train = {item.id for item in (*load("train").entries, *load("train").outcomes)}
    for made in nested.generate(60, 0, "validation"):
        assert not train & {*made.states, *(result.id for result in made.rulebook.results)}


def test_a_negative_count_is_refused():
    with pytest.raises(InputError, match="negative"):
        nested.generate(-1, 0)
