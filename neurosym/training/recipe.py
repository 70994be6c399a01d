"""A training recipe, read from TOML."""

import hashlib
import json
import math
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from neurosym.core.errors import InputError
from neurosym.core.lessons import Schedule
from neurosym.grammar.files import read_text
from neurosym.models.settings import SHIPPED, Settings, read_settings, settings_file, weights_file
from neurosym.training.kinds import Data, Kind, find_kind

FORMAT = 1
_RECIPE_KEYS = {
    "format": int,
    "kind": str,
    "seed": int,
    "precision": str,
    "start": str,
    "fresh": list,
    "model": dict,
    "stage": list,
    "calibration": list,
}
_SCHEDULE_KEYS = ("batch_size", "learning_rate", "weight_decay", "checkpoint_every")
_DATA_KEYS = {"source": str, "task": str, "path": str, "count": int, "weight": float}


@dataclass(frozen=True)
class Stage:
    name: str
    schedule: Schedule
    data: tuple[Data, ...]


@dataclass(frozen=True)
class Recipe:
    kind: str
    seed: int
    precision: str
    model: Settings
    # The weights that the parts in `model.trained` start from.
    start: Path | None
    stages: tuple[Stage, ...]
    calibration: tuple[Data, ...]

    def fingerprint(self, stage: Stage) -> str:
        """Changes with whatever would make a checkpoint of this stage wrong to resume."""
        free = find_kind(self.kind).free_settings
        model = {name: value for name, value in asdict(self.model).items() if name not in free}
        schedule = replace(stage.schedule, checkpoint_every=1)
        text = json.dumps(
            [self.kind, self.seed, model, self.start, asdict(replace(stage, schedule=schedule))],
            default=_file_hash,
            sort_keys=True,
        )
        return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Folders:
    recipe: Path
    data: Path | None

    def find(self, name: str) -> Path:
        if not name.startswith("{data}/"):
            return self.recipe / name
        if self.data is None:
            raise ValueError(f"it reads {name}, so give that folder with --data")
        return self.data / name.removeprefix("{data}/")

    def file(self, name: str) -> Path:
        if not (path := self.find(name)).is_file():
            raise ValueError(f"there is no file {path}")
        return path


def read_recipe(path: Path, data_folder: Path | None = None) -> Recipe:
    try:
        return parse_recipe(tomllib.loads(read_text(path)), path, data_folder)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The recipe {path} cannot be used: {error}.") from error


def parse_recipe(table: Mapping[str, Any], path: Path, data_folder: Path | None = None) -> Recipe:
    """Paths are relative to the recipe's. One that starts with `{data}/` is under `data_folder`."""
    folders = Folders(path.parent, data_folder)
    try:
        check_keys(table, _RECIPE_KEYS, "the recipe", ("seed",))
        if table.get("format") != FORMAT:
            raise ValueError(f"it must start with format = {FORMAT}, the format that this release reads")
        if (precision := table.get("precision", "auto")) not in ("auto", "fp32", "bf16"):
            raise ValueError("precision must be auto, fp32 or bf16")
        name = table.get("kind", "treasoner")
        kind = find_kind(name)
        model, start = _model(table, name, folders)
        stages = tuple(_stage(entry, n, kind, folders) for n, entry in enumerate(table.get("stage", []), 1))
        # A model that is trained already may be only calibrated.
        if not (stages or start) or len({stage.name for stage in stages}) < len(stages):
            raise ValueError("it needs at least one [[stage]], and each needs a name of its own")
        calibration = tuple(_data(d, "[[calibration]]", kind, folders) for d in table.get("calibration", []))
        if any(data.source not in kind.calibration_sources for data in calibration):
            raise ValueError(f"[[calibration]] takes {', '.join(kind.calibration_sources) or 'no source'}")
        return Recipe(name, table.get("seed", 0), precision, model, start, stages, calibration)
    except ValueError as error:
        raise InputError(f"The recipe {path} cannot be used: {error}.") from error


def _model(table: Mapping[str, Any], name: str, folders: Folders) -> tuple[Settings, Path | None]:
    """The start's settings, where the recipe gives no others, and its weights."""
    kind, values, fresh = find_kind(name), dict(table.get("model", {})), table.get("fresh", [])
    if "trained" in values:
        raise ValueError("trained cannot be set, since it records what training did")
    if isinstance(values.get("backbone"), str) and (local := folders.recipe / values["backbone"]).is_dir():
        values["backbone"] = str(local.resolve())
    if not all(part in kind.parts for part in fresh) or (fresh and "start" not in table):
        raise ValueError(f"fresh needs start, and takes {', '.join(kind.parts)}")
    if "start" not in table:
        return kind.parse(values), None
    folder = SHIPPED if table["start"] == "shipped" else folders.find(table["start"])
    if not (settings_file(folder, name).is_file() and weights_file(folder, name).is_file()):
        raise ValueError(f"start names {table['start']}, which holds no trained model of the kind {name}")
    earlier = read_settings(folder, name, kind.parse)
    if values.get("backbone", earlier.backbone) != earlier.backbone:
        raise ValueError(f"its start was trained on the backbone {earlier.backbone}, which cannot change")
    kept = [part for part in earlier.trained if part not in fresh]
    return kind.parse({**asdict(earlier), **values, "trained": kept}), weights_file(folder, name)


def check_keys(table: Any, types: Mapping[str, type], where: str, may_be_zero: Collection[str]) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{where} must be a table")
    for key, value in table.items():
        if key not in types:
            raise ValueError(f"{where} has no setting {key!r}; its settings are {', '.join(types)}")
        if type(value) is not types[key] and (type(value), types[key]) not in ((int, float), (str, Path)):
            raise ValueError(f"in {where}, {key} cannot be {value!r}")
        if types[key] in (int, float) and not (0 < value < math.inf or (key in may_be_zero and value == 0)):
            raise ValueError(f"in {where}, {key} must be above 0")


def _stage(table: Any, number: int, kind: Kind, folders: Folders) -> Stage:
    where, optional = f"stage {number}", (*_SCHEDULE_KEYS, *kind.loss_weights)
    types = {field.name: type(field.default) for field in fields(Schedule) if field.name in optional}
    check_keys(
        table,
        {"name": str, "steps": int, "train": list, "data": list, **types},
        where,
        ("weight_decay", *kind.loss_weights),
    )
    if missing := [key for key in ("steps", "train", "data") if not table.get(key)]:
        raise ValueError(f"{where} needs {missing[0]}")
    if not all(part in kind.parts for part in table["train"]):
        raise ValueError(f"in {where}, train takes {', '.join(kind.parts)}")
    schedule = Schedule(table["steps"], tuple(table["train"]), **{k: table[k] for k in types if k in table})
    data = tuple(_data(entry, where, kind, folders) for entry in table["data"])
    return Stage(table.get("name", str(number)), schedule, data)


def _data(table: Any, where: str, kind: Kind, folders: Folders) -> Data:
    name = table.get("source") if isinstance(table, dict) else None
    if not isinstance(name, str) or name not in kind.sources:
        raise ValueError(f"in {where}, source must be one of {', '.join(kind.sources)}")
    source = kind.sources[name]
    check_keys(table, {**_DATA_KEYS, **source.options}, f"the data {name} of {where}", source.options)
    task = table.get("task", source.tasks[-1])
    if task not in source.tasks:
        raise ValueError(f"in {where}, the task of {name} must be one of {', '.join(source.tasks)}")
    if source.needs_path and "path" not in table:
        raise ValueError(f"in {where}, {name} needs a path")
    path = folders.file(table["path"]) if "path" in table else None
    options = {
        key: folders.file(table[key]) if wanted is Path else table[key]
        for key, wanted in source.options.items()
        if key in table
    }
    return Data(name, task, path, table.get("count"), table.get("weight", 1.0), options)


def _file_hash(value: object) -> str:
    return hashlib.sha256(value.read_bytes()).hexdigest() if isinstance(value, Path) else str(value)
