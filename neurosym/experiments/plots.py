"""A comparison and a study as pictures. Figures are made without pyplot, so no display is needed."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from neurosym.experiments.outcomes import SIDES

# Colours that colour-blind readers can tell apart, and shapes for print.
_STYLES: dict[str, dict[str, Any]] = {
    "neural": {"color": "#E69F00", "marker": "^"},
    "symbolic": {"color": "#0072B2", "marker": "s"},
    "final": {"color": "#009E73", "marker": "o"},
}
_SCORES = {"accuracy": "Accuracy", "condition_f1": "Condition F1"}
_INTERVALS = "with 95% intervals over rule texts"
# The accuracy of a smaller bin is mostly chance, and a line through it would take the eye.
_JOINED_CASES = 10
# For each side, its figures. Each has its name's key, and an interval or a deviation beside it.
Row = Mapping[str, Mapping[str, Any]]


def plot_sides(summary: Mapping[str, Any]) -> Figure:
    titles = _SCORES | {"right_when_split": f"Right when the\ndecisions differ ({summary['split']:,})"}
    figure, axes = _single(f"{summary['cases']:,} cases, {_INTERVALS}")
    _points(axes, [(title, summary, name) for name, title in titles.items()])
    axes.set_ylabel("Percent")
    return _with_legend(figure)


def plot_conditions(summary: Mapping[str, Any]) -> Figure:
    figure, axes = _single(f"Accuracy by number of conditions, {_INTERVALS}")
    _points(axes, [(f"{r['conditions']}\n({r['cases']:,})", r, "accuracy") for r in summary["by_conditions"]])
    axes.set(xlabel="Conditions (cases). A mark with no bar may rest on one rule text", ylabel="Accuracy, %")
    return _with_legend(figure)


def plot_calibration(summary: Mapping[str, Any]) -> Figure:
    figure, axes = _single(
        f"Calibration. Marks grow with their cases, and lines join those of {_JOINED_CASES} or more"
    )
    axes.plot((0, 100), (0, 100), color="grey", linestyle=":", linewidth=1)
    for side, style in _STYLES.items():
        if bins := summary[side]["reliability"]:
            x, y, cases = ([row[key] for row in bins] for key in ("confidence", "accuracy", "cases"))
            label = f"{side}: error {summary[side]['calibration_error']:.1f}"
            joined = [row for row in bins if row["cases"] >= _JOINED_CASES]
            line = ([row[key] for row in joined] for key in ("confidence", "accuracy"))
            axes.plot(*line, linewidth=1, markersize=3, label=label, **style)
            axes.scatter(x, y, [8 + 300 * n / summary["cases"] for n in cases], alpha=0.6, **style)
    axes.set(xlabel="Confidence, %", ylabel="Accuracy, %", xlim=(-3, 103), ylim=(-4, 104))
    return _with_legend(figure)


def plot_study(summary: Mapping[str, Any]) -> Figure:
    rows = summary["rows"]
    varied = [key for key in ("variant", "test") if len({row[key] for row in rows}) > 1] or ["test"]
    figure = Figure(figsize=(max(7, 1.2 * len(rows)), 8), dpi=120, layout="constrained")
    *panels, joint = figure.subplots(len(_SCORES) + 1, sharex=True)
    for axes, (name, title) in zip(panels, _SCORES.items(), strict=True):
        _points(axes, [("\n".join(row[key] for key in varied), row, name) for row in rows])
        axes.set_ylabel(f"{title}, %")
    for at, row in enumerate(rows):
        if row["agreement"] is not None:
            joint.errorbar(at, row["agreement"], row["agreement_deviation"], color="black", marker="D")
    joint.set_ylabel("Neural and symbolic agree, %")
    if (seeds := len(summary["seeds"])) > 1:
        figure.suptitle(f"Mean and standard deviation of {seeds} seeds", fontsize=11)
    return _with_legend(figure)


def _single(title: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(7, 4.4), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, fontsize=11)
    return figure, axes


def _points(axes: Axes, columns: Sequence[tuple[str, Row, str]]) -> None:
    """Each column has a title, a row and the name of the figure to take from it."""
    for shift, side in enumerate(SIDES, -1):
        points = [
            (at + 0.16 * shift, row[side][name], *_ends(row[side], name))
            for at, (_, row, name) in enumerate(columns)
            if row[side][name] is not None
        ]
        if points:
            x, y, lows, highs = zip(*points, strict=True)
            axes.vlines(x, lows, highs, color=_STYLES[side]["color"])
            axes.plot(x, y, linestyle="none", label=side, **_STYLES[side])
    axes.set_xticks(range(len(columns)), [title for title, _, _ in columns])
    axes.set_xlim(-0.5, len(columns) - 0.5)


def _ends(figures: Mapping[str, Any], name: str) -> Sequence[float]:
    spread = figures.get(f"{name}_deviation") or 0
    return figures.get(f"{name}_interval") or (figures[name] - spread, figures[name] + spread)


def _with_legend(figure: Figure) -> Figure:
    for axes in figure.axes:
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    marks, names = figure.axes[0].get_legend_handles_labels()
    if marks:
        figure.legend(marks, names, loc="outside lower center", ncols=len(SIDES), frameon=False)
    return figure
