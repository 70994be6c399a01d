from dataclasses import astuple
from math import exp

import pytest

from neurosym.datasets.conditionalqa.files import Reply
from neurosym.datasets.conditionalqa.scores import condition_scores, score_question

YES, YES_IF = Reply("yes"), Reply("yes", ("A",))


@pytest.mark.parametrize(
    ("gold", "predicted", "scores"),
    [
        ([Reply("the smp1 form")], [Reply("SMP1 form.")], (1, 1, 1, 1)),
        ([Reply("within 21 days")], [Reply("21 days")], (0, 0.8, 0, 0.8)),
        ([YES], [YES_IF], (1, 1, 0, 0)),
        ([YES_IF], [YES], (1, 1, 0, 0)),
        ([YES_IF], [Reply("yes", ("A", "B", "B"))], (1, 1, 2 / 3, 2 / 3)),
        ([Reply("no", ("A",)), YES], [YES], (0.5,) * 4),
        ([YES], [Reply("no"), YES], (exp(-1),) * 4),
        ([Reply("x y"), Reply("x")], [Reply("x y"), Reply("y")], (0.5, 2 / 3, 0.5, 2 / 3)),
        ([Reply(str(n)) for n in range(14)], [Reply(str(n)) for n in range(13, -1, -1)], (1,) * 4),
        ([], [], (1,) * 4),
        ([], [YES], (0,) * 4),
        ([YES], [], (0,) * 4),
        ([], None, (0,) * 4),
    ],
)
def test_the_official_scores(gold, predicted, scores):
    assert astuple(score_question(gold, predicted)) == pytest.approx(scores)


def test_conditions_are_counted_over_all_questions():
    pairs = [([YES_IF], [Reply("no", ("A", "B"))]), ([YES], [YES_IF]), ([YES_IF], None)]
    assert condition_scores(pairs) == (1 / 3, 1 / 2)
    assert condition_scores([([YES], [YES])]) == (None, None)
