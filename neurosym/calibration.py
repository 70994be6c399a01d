"""Platt scaling, from the probability that the states give a decision to the share that prove right."""

import math
from collections.abc import Sequence

from neurosym.core.case import Decision


def features(confidence: float, decision: Decision, agree: bool | None) -> list[float]:
    chance = min(max(confidence, 0.005), 0.995)
    return [
        1.0,
        math.log(chance / (1 - chance)),
        float(agree is False),
        float(decision == "inquire"),
        float(decision == "irrelevant"),
    ]


def calibrate(weights: Sequence[float], confidence: float, decision: Decision, agree: bool | None) -> float:
    if not weights:
        return confidence
    return 1 / (
        1
        + math.exp(-sum(w * x for w, x in zip(weights, features(confidence, decision, agree), strict=False)))
    )


def fit(
    rows: Sequence[tuple[float, Decision, bool | None]], right: Sequence[bool], shares: Sequence[float]
) -> tuple[float, ...]:
    """Logistic regression by Newton's method, drawn a little towards leaving confidences as they are."""
    import numpy as np

    x, y = np.array([features(*row) for row in rows]), np.array(right, dtype=float)
    counts = np.array(shares) / np.mean(shares)
    identity = np.eye(1, x.shape[1], 1)[0]
    weights = np.zeros(x.shape[1])
    for _ in range(30):
        chances = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (counts * chances * (1 - chances))) @ x + np.eye(x.shape[1])
        weights -= np.linalg.solve(curvature, x.T @ (counts * (chances - y)) + weights - identity)
    return tuple(round(float(weight), 4) for weight in weights)
