"""Runs a study: trains each variant on each seed, and compares the sides on each test."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean, stdev
from typing import Any

from neurosym.cases import read_examples
from neurosym.core.errors import InputError
from neurosym.datasets.sharc_scoring import read_for_scoring
from neurosym.experiments.answering import Answered, answer_all
from neurosym.experiments.contexts import compare_context
from neurosym.experiments.design import Study, Trial
from neurosym.experiments.gold_sets import complete_labels
from neurosym.experiments.outcomes import SIDES, Outcome
from neurosym.experiments.statistics import FORMAT, summarise
from neurosym.models.cache import OutputCache
from neurosym.pipeline import Reasoner
from neurosym.training.kinds import condnli
from neurosym.training.run import train

Report = Callable[[str], None]
Summary = Mapping[str, Any]
# Tests a trained model. CondNLI has outcomes but no answers.
Tester = Callable[[Any], tuple[Sequence[Outcome], Sequence[Answered] | None]]
_BATCH = 64


def run_study(
    study: Study,
    folder: Path,
    cache_file: Path,
    write: Callable[[Path, Summary, Sequence[Answered] | None], None],
    report: Report,
) -> dict[str, Any]:
    """What the study's summary.json holds. `write` gets each comparison as it is made."""
    # A faulty test file is refused before any training.
    testers = {
        name: _contexts(trial) if trial.data.source == "condnli" else _cases(trial, report)
        for name, trial in study.tests.items()
    }
    found: dict[tuple[str, str], list[Summary]] = defaultdict(list)
    with closing(OutputCache(cache_file)) as cache:
        for seed in study.seeds:
            for variant, recipe in study.variants.items():
                report(f"Variant {variant}, seed {seed}.")
                run = folder / variant / f"seed-{seed}"
                trainer = train(replace(recipe, seed=seed), run, report, watch=cache.attach)
                for name, test in testers.items():
                    report(f"Testing on {name}.")
                    with trainer.precision():
                        outcomes, answered = test(trainer.model)
                    found[variant, name].append(summary := summarise(outcomes))
                    write(run / name, summary, answered)
    rows = [_row(variant, name, runs) for (variant, name), runs in found.items()]
    return {"format": FORMAT, "seeds": list(study.seeds), "rows": rows}


def _contexts(trial: Trial) -> Tester:
    lessons = condnli.examples(trial.data, "validation" if trial.validation else None)

    def test(model: Any) -> tuple[list[Outcome], None]:
        contexts = [lesson.context for lesson in lessons]
        readings = [
            r for at in range(0, len(contexts), _BATCH) for r in model.read(contexts[at : at + _BATCH])
        ]
        pairs = zip(lessons, readings, strict=True)
        return [compare_context(*pair, model.config.neural_weight) for pair in pairs], None

    return test


def _cases(trial: Trial, report: Report) -> Tester:
    data, sizes = trial.data, None
    assert data.path is not None
    if data.source == "cases":
        examples = read_examples(data.path)
    else:
        examples = read_for_scoring(data.path, trial.validation, data.options.get("without_shortcuts", False))
        examples, sizes = complete_labels(examples, data.path, data.options.get("trees"))
        examples = [e for e in examples if sizes[str(e.case.rules)] >= data.options.get("min_conditions", 0)]
    if not examples:
        raise InputError(f"{data.path} has no cases of the kind that the test asks for.")
    if data.count and data.count < len(examples):
        examples = Random(0).sample(examples, data.count)

    def test(model: Any) -> tuple[list[Outcome], list[Answered]]:
        answered = answer_all(Reasoner._around(model), examples, sizes, report)
        return [case.outcome for case in answered], answered

    return test


def _row(variant: str, test: str, runs: Sequence[Summary]) -> dict[str, Any]:
    figures = ("accuracy", "macro_accuracy", "condition_f1", "mean_case_f1")
    return {
        "variant": variant,
        "test": test,
        "cases": runs[0]["cases"],
        "failed": max(run["failed"] for run in runs),
        **{side: _over_seeds([run[side] for run in runs], figures) for side in SIDES},
        **_over_seeds(runs, ("agreement", "decision_agreement")),
    }


def _over_seeds(runs: Sequence[Summary], names: Sequence[str]) -> dict[str, float | None]:
    found: dict[str, float | None] = {}
    for name in names:
        values = [run[name] for run in runs if run[name] is not None]
        found[name] = round(mean(values), 1) if values else None
        found[f"{name}_deviation"] = round(stdev(values), 1) if len(values) > 1 else None
    return found
