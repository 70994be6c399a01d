"""Chooses, on validation data, the thresholds, the neural side's weight and the calibration of confidence."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from neurosym import calibration
from neurosym.cases import read_examples
from neurosym.core.answer import Answer
from neurosym.core.case import Decision, Example
from neurosym.core.graph import Fact
from neurosym.core.reading import SoftReading, Thresholds
from neurosym.core.rulebook import Rulebook
from neurosym.models.config import Config
from neurosym.models.treasoner import TReasoner
from neurosym.pipeline import Reasoner, conclude
from neurosym.training.kinds import Data
from neurosym.training.sources import examples

_THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_RELEVANCE_THRESHOLDS = (0.5, 0.35, 0.2, 0.1)
# A weight of 0 would keep the neural side out of the final answer altogether.
_NEURAL_WEIGHTS = (0.25, 0.5, 1.0, 2.0)
# What a wrong yes or no costs, where any other wrong decision costs 1.
_HARM = 2.0


@dataclass(frozen=True)
class _Row:
    example: Example
    weight: float
    rulebook: Rulebook
    reading: SoftReading
    facts: list[Fact]

    def answer(self, reading: SoftReading) -> Answer:
        return conclude(self.example.case, self.rulebook, reading, self.facts, max_explanations=0)


def tune(model: TReasoner, sources: Sequence[Data], seed: int, report: Callable[[str], None]) -> Config:
    """A file of cases is taken whole. Of ShARC and the generator, the validation split is taken."""
    report("Calibrating on validation data.")
    weighed: list[tuple[Example, float]] = []
    for data in sources:
        whole = data.source == "cases" and data.path
        found = read_examples(whole) if whole else examples(data, "validation", seed, data.count or 200)
        weighed += [(example, data.weight / len(found)) for example in found]
    reasoner = Reasoner._around(model)

    weighed.sort(key=lambda item: str(item[0].case.rules))

    def read() -> list[_Row]:
        readings = model.entailment.together(lambda item: reasoner._interpret(item[0].case), weighed)
        return [
            _Row(example, weight, *found) for (example, weight), found in zip(weighed, readings, strict=True)
        ]

    def harms(item: tuple[Example, float]) -> list[float]:
        example, weight = item
        found = []
        for threshold in _RELEVANCE_THRESHOLDS:
            model.config = replace(model.config, relevance_threshold=threshold)
            row = _Row(example, weight, *reasoner._interpret(example.case))
            found.append(_cost([row], [row.reading]))
        return found

    totals = [sum(column) for column in zip(*model.entailment.together(harms, weighed), strict=True)]
    relevance = _RELEVANCE_THRESHOLDS[totals.index(min(totals))]
    model.config = replace(model.config, relevance_threshold=relevance)

    rows, best = read(), model.thresholds
    for name in ("contradicted", "entailed"):
        options = [replace(best, **{name: value}) for value in _THRESHOLDS]
        best = min(
            options,
            key=lambda option: _cost(
                rows, [_rethreshold(row.reading, model.thresholds, option) for row in rows]
            ),
        )
    model.config = replace(
        model.config, entailed_threshold=best.entailed, contradicted_threshold=best.contradicted
    )
    rows = read()
    costs = {
        weight: _cost(rows, [_reweigh(row.reading, weight) for row in rows]) for weight in _NEURAL_WEIGHTS
    }
    weight = min(costs, key=costs.__getitem__)
    answers = [row.answer(_reweigh(row.reading, weight)) for row in rows]
    right = [answer.decision == row.example.decision for answer, row in zip(answers, rows, strict=True)]
    scale = calibration.fit(
        [(a.confidence, a.decision, a.agree) for a in answers], right, [row.weight for row in rows]
    )
    report(
        f"Thresholds {relevance}, {best.entailed} and {best.contradicted}; cost by neural weight: "
        + ", ".join(f"{w}: {c:.4f}" for w, c in costs.items())
    )
    return replace(model.config, neural_weight=weight, calibration=scale)


def _rethreshold(reading: SoftReading, used: Thresholds, thresholds: Thresholds) -> SoftReading:
    """A state that the scenario's own words settled, and no threshold, stays as it is."""
    states = {
        key: replace(state, value=thresholds.value(state.entailed, state.contradicted))
        if state.basis == "scenario" and state.value == used.value(state.entailed, state.contradicted)
        else state
        for key, state in reading.states.items()
    }
    return replace(reading, states=states, neural=None)


def _reweigh(reading: SoftReading, weight: float) -> SoftReading:
    return replace(reading, neural=reading.neural and replace(reading.neural, weight=weight))


def _cost(rows: Sequence[_Row], readings: Sequence[SoftReading]) -> float:
    def harm(decision: Decision, gold: Decision) -> float:
        return 0.0 if decision == gold else _HARM if decision in ("yes", "no") else 1.0

    return sum(
        row.weight * harm(row.answer(reading).decision, row.example.decision)
        for row, reading in zip(rows, readings, strict=True)
    )
