from math import exp, sqrt

import pytest

from neurosym.core.case import Case, Example
from neurosym.core.errors import InputError
from neurosym.datasets.metrics import Predicted, count_matches, score_cases, score_sharc, score_sharc_answers


def test_micro_and_macro():
    scores = score_sharc_answers(
        ["Yes", "Yes", "Yes", "No", "Irrelevant", "Ill?"], ["yes", "YES", "Yes.", "No", None, "No"]
    )
    assert scores.micro == 3 / 6
    assert scores.macro == pytest.approx((2 / 3 + 1 + 0 + 0) / 4)
    assert (scores.bleu, scores.bleu_count) == ((0, 0, 0, 0), 0)


def test_bleu_is_smoothed_and_penalises_brevity():
    scores = score_sharc_answers(["Are you over 18?", "Do you rent?"], ["are you old?", "Yes"])
    assert scores.bleu_count == 1
    assert scores.bleu[0] == pytest.approx(4 / 5 * exp(1 - 5 / 4))
    assert scores.bleu[1] == pytest.approx(sqrt(4 / 5 * 2 / 4) * exp(1 - 5 / 4))


def test_perfect_predictions_score_one():
    examples = [Example(Case("r"), "inquire", follow_up="Do you rent a flat?"), Example(Case("r"), "no")]
    scores = score_sharc(examples, [Predicted(e.decision, follow_up=e.follow_up) for e in examples])
    assert (scores.micro, scores.macro, scores.bleu) == (1, 1, (1, 1, 1, 1))


def test_case_scores():
    examples = [
        Example(Case("r"), "inquire", ("Fuel Credit", "over 60")),
        Example(Case("r"), "yes", ()),
        Example(Case("r"), "no"),
        Example(Case("r"), "no", ()),
    ]
    predictions = [
        Predicted("inquire", ("you get Fuel Credit", "you are over 18", "you rent")),
        Predicted("yes"),
        Predicted("yes", ("not labelled, so not counted",)),
        Predicted(None),
    ]
    scores = score_cases(examples, predictions)
    assert (scores.accuracy, scores.answer_precision, scores.answered) == (0.5, 0.5, 2)
    assert (scores.condition_precision, scores.condition_recall, scores.condition_f1) == (1 / 3, 0.5, 0.4)


def test_a_condition_matches_only_once_and_in_the_best_pairing():
    assert count_matches(["tenant", "carer"], ["you are a tenant or a carer"]) == 1
    assert count_matches(["tenant", "carer"], ["you are a tenant or a carer", "a tenant"]) == 2


def test_nothing_to_measure():
    scores = score_cases([Example(Case("r"), "irrelevant")], [Predicted("irrelevant")])
    assert (scores.answer_precision, scores.condition_f1) == (None, None)
    with pytest.raises(InputError, match="no labelled"):
        score_cases([], [])
    with pytest.raises(InputError, match="1 labelled cases but 0"):
        score_sharc_answers(["Yes"], [])
