"""A comparison and a study as Markdown tables, padded so that they read as plain text too."""

from collections.abc import Mapping, Sequence
from typing import Any

from neurosym.experiments.outcomes import SIDES

_FIGURES = {
    "accuracy": "Accuracy",
    "macro_accuracy": "Macro accuracy",
    "condition_f1": "Condition F1",
    "mean_case_f1": "Condition F1, mean over cases",
    "calibration_error": "Calibration error",
    "right_when_split": "Right when the decisions differ",
}
_JOINT = {
    "agreement": "Agreement on the decision and the set",
    "decision_agreement": "Agreement on the decision",
    "gain_over_neural": "Accuracy of final, less neural",
    "gain_over_symbolic": "Accuracy of final, less symbolic",
}


def comparison_table(summary: Mapping[str, Any]) -> str:
    lead = (
        "Cases: {cases:,}, of which {failed:,} failed. Rule texts: {rule_texts:,}.\n"
        "The neural reasoner ran on {checked:,}, and its decision differed from the solver's on {split:,}.\n"
        "Figures are in percent, with 95% intervals by bootstrap over rule texts.\n"
    ).format_map(summary)
    sides = [[title, *(_cell(summary[side], name) for side in SIDES)] for name, title in _FIGURES.items()]
    joint = [[title, _cell(summary, name)] for name, title in _JOINT.items()]
    sizes = [
        [row["conditions"], f"{row['cases']:,}", *(_cell(row[side], "accuracy") for side in SIDES)]
        for row in summary["by_conditions"]
    ]
    tables = ((["", *SIDES], sides), (["Both sides", ""], joint), (["Conditions", "Cases", *SIDES], sizes))
    return "\n".join([lead, *(_table(*table) for table in tables)])


def study_table(summary: Mapping[str, Any]) -> str:
    seeds = summary["seeds"]
    spread = f" Each is the mean of {len(seeds)} seeds ± its standard deviation." if len(seeds) > 1 else ""
    rows = [
        [
            row["variant"],
            row["test"],
            f"{row['cases']:,}",
            *(f"{_mean(row[side], 'accuracy')} / {_mean(row[side], 'condition_f1')}" for side in SIDES),
            _mean(row, "agreement"),
        ]
        for row in summary["rows"]
    ]
    table = _table(["Variant", "Test", "Cases", *SIDES, "Agreement"], rows)
    return f"Figures are accuracy / condition F1, in percent.{spread}\n\n{table}"


def _cell(figures: Mapping[str, Any], name: str) -> str:
    value, ends = figures[name], figures[f"{name}_interval"]
    return "-" if value is None else f"{value:.1f}" + (f" ({ends[0]:.1f} to {ends[1]:.1f})" if ends else "")


def _mean(figures: Mapping[str, Any], name: str) -> str:
    value, spread = figures[name], figures[f"{name}_deviation"]
    return "-" if value is None else f"{value:.1f}" + ("" if spread is None else f" ± {spread:.1f}")


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = (header, ["-" * width for width in widths], *rows)
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)
