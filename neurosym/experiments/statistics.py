"""The figures of a comparison, in percent, with 95% intervals by bootstrap over rule texts.

Cases on one rule text share its reading, and so its errors. Drawing cases alone would give intervals that
are too narrow. Every figure is a function of sums over cases, so a draw only weighs each text's sums.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurosym.experiments.outcomes import SIDES, Outcome

FORMAT = 1
_DRAWS = 2000
_BINS = 10
# The least number of conditions in each row. The paper's table 7 has the rows 1 to 4.
_ROWS = (0, 1, 2, 3, 4, 5, 7, 11, 21)
# A sum or a figure: on the cases as they are, then on each draw.
Sample = NDArray[np.float64]
Sums = dict[tuple[Any, ...], Sample]


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """What summary.json holds. A figure is None where there is nothing to measure it on."""
    sums, texts = _sums(outcomes)
    checked = _count(sums, "checked")
    sides = SIDES if checked else SIDES[1:]
    labels = sorted({outcome.label for outcome in outcomes})

    def figures(**samples: Sample) -> dict[str, Any]:
        return {k: v for name, sample in samples.items() for k, v in _figure(name, sample, texts > 1).items()}

    def share(side: str, part: Sample, whole: Sample) -> Sample:
        return _ratio(part, whole * (side in sides))

    def accuracy(side: str, *where: object) -> Sample:
        return share(side, sums["right", side, *where], sums["cases", *where])

    def describe(side: str) -> dict[str, Any]:
        matched, offered, wanted = sums["matched", side], sums["offered", side], sums["wanted",]
        recalls = np.stack([accuracy(side, "label", label) for label in labels])  # [labels, draws]
        gaps = np.sum([abs(sums["sure", side, n] - sums["hits", side, n]) for n in range(_BINS)], axis=0)
        return figures(
            accuracy=accuracy(side),
            macro_accuracy=_ratio(np.nansum(recalls, axis=0), np.isfinite(recalls).sum(axis=0)),
            condition_precision=share(side, matched, offered),
            condition_recall=share(side, matched, wanted),
            condition_f1=share(side, 2 * matched, offered + wanted),
            mean_case_f1=share(side, sums["f1", side], sums["labelled",]),
            calibration_error=share(side, gaps, sums["cases",] - sums["failed",]),
            right_when_split=accuracy(side, "split"),
        ) | {"reliability": list(_reliability(sums, side)) if side in sides else []}

    return {
        "format": FORMAT,
        "cases": len(outcomes),
        "rule_texts": texts,
        "failed": _count(sums, "failed"),
        **{side: describe(side) for side in SIDES},
        "checked": checked,
        "split": _count(sums, "cases", "split"),
        **figures(
            agreement=_ratio(sums["agree",], sums["checked",]),
            decision_agreement=1 - _ratio(sums["cases", "split"], sums["checked",]),
            gain_over_neural=accuracy("final") - accuracy("neural"),
            gain_over_symbolic=accuracy("final") - accuracy("symbolic"),
        ),
        "by_conditions": [
            {
                "conditions": _row_name(row),
                "cases": _count(sums, "cases", "row", row),
                **{side: figures(accuracy=accuracy(side, "row", row)) for side in SIDES},
            }
            for row in range(len(_ROWS))
            if _count(sums, "cases", "row", row)
        ],
    }


def _terms(outcome: Outcome) -> Iterator[tuple[tuple[Any, ...], float]]:
    """What one case adds to each sum."""
    guesses = outcome.guesses
    subsets = [(), ("label", outcome.label), ("row", bisect_right(_ROWS, outcome.conditions) - 1)]
    subsets += [("split",)] * (guesses["neural"].label != guesses["symbolic"].label)
    for where in subsets:
        yield ("cases", *where), 1
        yield from ((("right", side, *where), outcome.is_right(side)) for side in SIDES)
    yield ("failed",), outcome.failed
    yield ("checked",), outcome.agree is not None
    yield ("agree",), bool(outcome.agree)
    yield ("labelled",), outcome.wanted is not None
    yield ("wanted",), outcome.wanted or 0
    for side, guess in guesses.items():
        if outcome.wanted is not None:
            yield ("offered", side), guess.offered
            yield ("matched", side), guess.matched
            size = guess.offered + outcome.wanted
            yield ("f1", side), 2 * guess.matched / size if size else not outcome.failed
        if not outcome.failed:
            n = min(int(guess.confidence * _BINS), _BINS - 1)
            yield ("binned", side, n), 1
            yield ("sure", side, n), guess.confidence
            yield ("hits", side, n), outcome.is_right(side)


def _sums(outcomes: Sequence[Outcome]) -> tuple[Sums, int]:
    texts = {rules: n for n, rules in enumerate(dict.fromkeys(outcome.rules for outcome in outcomes))}
    columns: Sums = defaultdict(lambda: np.zeros(len(texts)))
    for outcome in outcomes:
        for key, value in _terms(outcome):
            columns[key][texts[outcome.rules]] += value
    table, rng = np.stack(list(columns.values())), np.random.default_rng(0)  # [sums, texts]
    draws = (
        np.bincount(rng.integers(len(texts), size=len(texts)), minlength=len(texts)) for _ in range(_DRAWS)
    )
    totals = np.stack([table.sum(axis=1), *(table @ counts for counts in draws)], axis=1)
    for row, (key, column) in enumerate(columns.items()):
        # Draws of a subset with one rule text are all alike, which would pass for certainty.
        if key[:2] in (("cases", "row"), ("cases", "split")) and np.count_nonzero(column) == 1:
            totals[row, 1:] = 0
    return defaultdict(lambda: np.zeros(1 + _DRAWS), zip(columns, totals, strict=True)), len(texts)


def _count(sums: Sums, *key: object) -> int:
    return round(sums[key][0])


def _ratio(part: Sample, whole: NDArray[Any]) -> Sample:
    return part / np.where(whole > 0, whole, np.nan)


def _figure(name: str, sample: Sample, with_interval: bool) -> dict[str, Any]:
    if np.isnan(sample[0]):
        return {name: None, f"{name}_interval": None}
    draws = sample[1:][np.isfinite(sample[1:])]
    ends = (
        [_percent(end) for end in np.percentile(draws, (2.5, 97.5))] if with_interval and len(draws) else None
    )
    return {name: _percent(sample[0]), f"{name}_interval": ends}


def _percent(share: float) -> float:
    # Adding zero turns -0.0 into 0.0.
    return round(100 * float(share), 1) + 0.0


def _reliability(sums: Sums, side: str) -> Iterator[dict[str, float]]:
    for n in range(_BINS):
        if cases := _count(sums, "binned", side, n):
            confidence, accuracy = (_percent(sums[name, side, n][0] / cases) for name in ("sure", "hits"))
            yield {"cases": cases, "confidence": confidence, "accuracy": accuracy}


def _row_name(row: int) -> str:
    if row == len(_ROWS) - 1:
        return f"{_ROWS[row]}+"
    least, most = _ROWS[row], _ROWS[row + 1] - 1
    return str(least) if least == most else f"{least}-{most}"
