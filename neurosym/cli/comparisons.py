"""The folders that `compare` and `study` write."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurosym.cli.outputs import check_output, write_whole
from neurosym.cli.streams import to_json
from neurosym.core.errors import InputError

if TYPE_CHECKING:
    from neurosym.experiments.answering import Answered

_SUMMARY, _TABLE = "summary.json", "table.md"
_PLOTS = ("sides.png", "calibration.png", "conditions.png")
_DIFFERENCES = ("differences.jsonl", "differences.txt")
_STUDY_PLOT = "study.png"


def prepare_comparison(folder: Path, inputs: Iterable[Path]) -> None:
    _prepare(folder, (*_PLOTS, *_DIFFERENCES), "by_conditions", list(inputs))


def prepare_study(folder: Path, inputs: Iterable[Path]) -> None:
    _prepare(folder, (_STUDY_PLOT,), "seeds", list(inputs))


def write_comparison(folder: Path, summary: Mapping[str, Any], answered: Sequence[Answered] | None) -> None:
    """CondNLI has no answers to list."""
    from neurosym.experiments import differences, plots, tables

    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / _SUMMARY, to_json(summary, indent=2) + "\n")
    write_whole(folder / _TABLE, tables.comparison_table(summary))
    if answered is not None:
        found = [(number, case) for number, case in enumerate(answered, 1) if case.differs]
        records, texts = (folder / name for name in _DIFFERENCES)
        write_whole(records, "".join(to_json(differences.as_record(*case)) + "\n" for case in found))
        write_whole(texts, "\n".join(differences.as_text(*case) for case in found) or "No case differs.\n")
    drawers = (plots.plot_sides, plots.plot_calibration, plots.plot_conditions)
    for name, draw in zip(_PLOTS, drawers, strict=True):
        draw(summary).savefig(folder / name)


def write_study(folder: Path, summary: Mapping[str, Any]) -> None:
    from neurosym.experiments import plots, tables

    write_whole(folder / _SUMMARY, to_json(summary, indent=2) + "\n")
    write_whole(folder / _TABLE, tables.study_table(summary))
    plots.plot_study(summary).savefig(folder / _STUDY_PLOT)


def _prepare(folder: Path, names: Collection[str], mark: str, inputs: Sequence[Path]) -> None:
    """Only an earlier run of the same command is written over. Its summary has the key `mark`."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"The output {folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    taken = [path for name in (_SUMMARY, _TABLE, *names) if (path := folder / name).exists()]
    for path in taken:
        check_output(path, inputs)
    try:
        earlier = json.loads((folder / _SUMMARY).read_bytes())
    except (OSError, ValueError):
        earlier = None
    if taken and not (isinstance(earlier, dict) and mark in earlier):
        raise InputError(
            f"{taken[0]} is there already, and this command did not write it. Name another folder."
        )
