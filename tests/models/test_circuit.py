from dataclasses import replace

import pytest
import torch

from neurosym.core.reading import Evidence, Problem, SoftReading
from neurosym.core.rulebook import Condition, Group, Result
from neurosym.datasets import formulas
from neurosym.decide import decide
from neurosym.models import circuit
from neurosym.models.goal import flatten, leaves
from neurosym.models.reasoning import DECISIONS


def test_on_hard_inputs_the_circuit_equals_the_solver():
    seen = set()
    for problem in formulas.generate(500, seed=0):
        slots = flatten(problem)
        ids = [slots[i].node.id for i in leaves(slots)]
        states = {key: replace(s, basis=s.basis and "scenario") for key, s in problem.evidence.states.items()}
        hard = torch.tensor(
            [[float(states[key].value is value) for value in (True, False, None)] for key in ids]
        )
        decisions, asked = circuit.evaluate(slots, hard, torch.zeros(len(slots)))
        answer = decide(SoftReading(problem.result, problem.negated, states=states), max_explanations=0)
        assert decisions.tolist() == [float(name == answer.decision) for name in DECISIONS]
        assert asked.tolist() == [float(key in {c.id for c in answer.to_check}) for key in ids]
        seen.add(answer.decision)
    assert seen == set(DECISIONS)


@pytest.mark.parametrize(
    ("doubts", "yes", "ask_b"), [([0.0, 0, 0], 0.0, 1.0), ([0.3, 0, 0], 0.3, 0.7), ([0.0, 0, 0.4], 0.4, 0.6)]
)
def test_the_circuit_mixes_over_types(doubts, yes, ask_b):
    rule = Group("all", (Condition("a", "a"), Condition("b", "b")))
    slots = flatten(Problem(Result("r", "r", rule), False, Evidence({}, {})))
    decisions, asked = circuit.evaluate(slots, torch.tensor([[1.0, 0, 0], [0, 0, 1.0]]), torch.tensor(doubts))
    assert decisions.tolist() == pytest.approx([yes, 0, 1 - yes])
    assert asked.tolist() == pytest.approx([0, ask_b])
