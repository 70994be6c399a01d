"""A training recipe, read from TOML."""

import hashlib
import json
import tomllib
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from neurosym.core.errors import InputError
from neurosym.core.lessons import Schedule
from neurosym.grammar.files import read_text
from neurosym.models.config import PARTS, Config, parse_config

FORMAT = 1
# What each kind of data can teach, and whether it is a file.
SOURCES: dict[str, tuple[tuple[str, ...], bool]] = {
    "bank": (("states",), False),
    "scenes": (("states",), False),
    "multinli": (("states",), True),
    "sharc": (("states", "relevance", "decisions"), True),
    "sharc-trees": (("structure", "relevance"), True),
    "nested": (("structure", "relevance", "decisions"), False),
    "formulas": (("decisions",), False),
    "condnli": (("decisions",), False),
    "cases": (("relevance", "decisions"), True),
}


@dataclass(frozen=True)
class Data:
    source: str
    task: str = "decisions"
    path: Path | None = None
    # How many to generate, or at most to take from a file.
    count: int | None = None
    # Its share of the stage's batches.
    weight: float = 1.0


@dataclass(frozen=True)
class Stage:
    name: str
    schedule: Schedule
    data: tuple[Data, ...]


@dataclass(frozen=True)
class Recipe:
    seed: int
    precision: str
    model: Config
    stages: tuple[Stage, ...]
    calibration: tuple[Data, ...]

    def fingerprint(self, stage: Stage) -> str:
        """Changes with whatever would make a checkpoint of this stage wrong to resume."""
        data = [
            {**asdict(d), "path": d.path and hashlib.sha256(d.path.read_bytes()).hexdigest()}
            for d in stage.data
        ]
        model = self.model.backbone, self.model.adapted_layers, self.model.rank, self.model.input
        sizes = self.model.reasoning_width, self.model.reasoning_layers, self.model.structured
        schedule = asdict(replace(stage.schedule, checkpoint_every=1))
        return hashlib.sha256(
            json.dumps([self.seed, model, sizes, stage.name, schedule, data]).encode()
        ).hexdigest()


def read_recipe(path: Path, data_folder: Path | None = None) -> Recipe:
    """Paths are relative to the recipe. One that starts with `{data}/` is under `data_folder`."""
    try:
        table = tomllib.loads(read_text(path))
        _check_keys(
            table,
            {"format": int, "seed": int, "precision": str, "model": dict, "stage": list, "calibration": list},
            "the recipe",
        )
        if table.get("format") != FORMAT:
            raise ValueError(f"it must start with format = {FORMAT}, the format that this release reads")
        if (precision := table.get("precision", "auto")) not in ("auto", "fp32", "bf16"):
            raise ValueError("precision must be auto, fp32 or bf16")
        model = parse_config(table.get("model", {}))
        if (local := path.parent / model.backbone).is_dir():
            model = replace(model, backbone=str(local.resolve()))
        stages = tuple(
            _stage(entry, n, path, data_folder) for n, entry in enumerate(table.get("stage", []), start=1)
        )
        if not stages or len({stage.name for stage in stages}) < len(stages):
            raise ValueError("it needs at least one [[stage]], and each needs a name of its own")
        calibration = tuple(
            _data(entry, "[[calibration]]", path, data_folder) for entry in table.get("calibration", [])
        )
        if any(data.source not in ("sharc", "nested", "cases") for data in calibration):
            raise ValueError("[[calibration]] takes the sources sharc, nested and cases")
        return Recipe(table.get("seed", 0), precision, model, stages, calibration)
    except ValueError as error:
        raise InputError(f"The recipe {path} cannot be used: {error}.") from error


def _check_keys(table: Any, kinds: dict[str, type], where: str) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{where} must be a table")
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"{where} has no setting {key!r}; its settings are {', '.join(kinds)}")
        if type(value) is not kinds[key] and (type(value), kinds[key]) != (int, float):
            raise ValueError(f"in {where}, {key} cannot be {value!r}")
        may_be_zero = key in ("seed", "circuit", "consistency", "weight_decay")
        if kinds[key] in (int, float) and not (0 < value < float("inf") or (may_be_zero and value == 0)):
            raise ValueError(f"in {where}, {key} must be above 0")


def _stage(table: Any, number: int, recipe: Path, data_folder: Path | None) -> Stage:
    where = f"stage {number}"
    defaults = {field.name: type(field.default) for field in fields(Schedule)}
    _check_keys(table, {**defaults, "steps": int, "train": list, "name": str, "data": list}, where)
    if missing := [key for key in ("steps", "train", "data") if not table.get(key)]:
        raise ValueError(f"{where} needs {missing[0]}")
    if not all(part in PARTS for part in table["train"]):
        raise ValueError(f"in {where}, train takes {', '.join(PARTS)}")
    schedule = Schedule(
        **{**{key: table[key] for key in defaults if key in table}, "train": tuple(table["train"])}
    )
    return Stage(
        table.get("name", str(number)),
        schedule,
        tuple(_data(d, where, recipe, data_folder) for d in table["data"]),
    )


def _data(table: Any, where: str, recipe: Path, data_folder: Path | None) -> Data:
    _check_keys(
        table,
        {"source": str, "task": str, "path": str, "count": int, "weight": float},
        f"the data of {where}",
    )
    source = table.get("source")
    if source not in SOURCES:
        raise ValueError(f"in {where}, source must be one of {', '.join(SOURCES)}")
    tasks, is_file = SOURCES[source]
    task = table.get("task", tasks[-1])
    if task not in tasks:
        raise ValueError(f"in {where}, the task of {source} must be one of {', '.join(tasks)}")
    path = None
    if "path" in table:
        name = table["path"]
        if name.startswith("{data}/") and data_folder is None:
            raise ValueError(f"it reads {name}, so give that folder with --data")
        path = (
            data_folder / name.removeprefix("{data}/")
            if data_folder and name.startswith("{data}/")
            else recipe.parent / name
        )
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
    elif is_file:
        raise ValueError(f"in {where}, {source} needs a path")
    return Data(source, task, path, table.get("count"), table.get("weight", 1.0))
