"""Scores the ordinary pipeline on labelled cases."""

from collections.abc import Sequence
from typing import Any

from neurosym.core.answer import Answer
from neurosym.core.case import Example
from neurosym.datasets.metrics import Predicted, score_cases, score_sharc

_BINS = 10


def summarise(examples: Sequence[Example], answers: Sequence[Answer | None], sharc: bool) -> dict[str, Any]:
    """Shares are in percent. A case that failed has None for its answer, and counts as wrong."""
    predicted = [
        Predicted(a.decision, tuple(c.text for c in a.to_check), a.follow_up) if a else Predicted(None)
        for a in answers
    ]
    cases = score_cases(examples, predicted)
    scores: dict[str, float | None] = {"accuracy": cases.accuracy, "yes_no_precision": cases.answer_precision}
    counts = {"cases": len(examples), "failed": sum(answer is None for answer in answers)}
    if sharc:
        official = score_sharc(examples, predicted)
        scores |= {
            "micro": official.micro,
            "macro": official.macro,
            "bleu_1": official.bleu[0],
            "bleu_4": official.bleu[3],
        }
        counts["bleu_cases"] = official.bleu_count
    else:
        scores |= {
            "condition_precision": cases.condition_precision,
            "condition_recall": cases.condition_recall,
            "condition_f1": cases.condition_f1,
        }
    pairs = [(example.decision, answer) for example, answer in zip(examples, answers, strict=True) if answer]
    checked = [answer.agree for _, answer in pairs if answer.agree is not None]
    # Where no result answers the question, both sides share that decision.
    neural = sum(gold == (answer.neural or answer).decision for gold, answer in pairs)
    symbolic = sum(gold == (answer.symbolic or answer).decision for gold, answer in pairs)
    scores |= {
        "neural_accuracy": neural / len(examples) if checked else None,
        "symbolic_accuracy": symbolic / len(examples),
        "agreement": sum(checked) / len(checked) if checked else None,
        "calibration_error": _calibration_error(
            [(answer.confidence, gold == answer.decision) for gold, answer in pairs]
        ),
    }
    return {
        "format": 1,
        **counts,
        **{name: None if share is None else round(100 * share, 1) for name, share in scores.items()},
    }


def _calibration_error(rows: Sequence[tuple[float, bool]]) -> float | None:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    gaps = [0.0] * _BINS
    for confidence, right in rows:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - right
    return sum(map(abs, gaps)) / len(rows) if rows else None
