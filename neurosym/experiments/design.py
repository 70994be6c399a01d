"""A study, read from TOML: a training recipe, with the variants, seeds and tests of its [study] table."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurosym.core.errors import InputError
from neurosym.grammar.files import read_text
from neurosym.training.kinds import Data, find_kind
from neurosym.training.recipe import Folders, Recipe, check_keys, parse_recipe

_TEST_KEYS = {"name": str, "source": str, "path": str, "count": int, "validation": bool}
# A name becomes a folder's.
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


@dataclass(frozen=True)
class Trial:
    """One of a study's tests."""

    data: Data
    # Whether only the part of the data that training holds back is taken.
    validation: bool


@dataclass(frozen=True)
class Study:
    seeds: tuple[int, ...]
    variants: Mapping[str, Recipe]
    tests: Mapping[str, Trial]


def read_study(path: Path, data_folder: Path | None = None) -> Study:
    try:
        table = tomllib.loads(read_text(path))
        if "study" not in table:
            raise ValueError("it has no [study] table. A plain recipe is run with `neurosym train`")
        own = table.pop("study")
        check_keys(own, {"seeds": list, "variant": list, "test": list}, "[study]", ())
        variants = {
            name: parse_recipe(_varied(table, entry), path, data_folder)
            for name, entry in _by_name(own.get("variant", [{"name": "model"}]), "variant").items()
        }
        first = next(iter(variants.values()))
        seeds = own.get("seeds", [first.seed])
        if not seeds or not all(type(n) is int and n >= 0 for n in seeds) or len(set(seeds)) < len(seeds):
            raise ValueError("seeds must be a list of different whole numbers")
        tests = {
            name: _trial(entry, first.kind, Folders(path.parent, data_folder))
            for name, entry in _by_name(own.get("test", []), "test").items()
        }
        return Study(tuple(seeds), variants, tests)
    except ValueError as error:
        raise InputError(f"The study {path} cannot be used: {error}.") from error


def _by_name(entries: Sequence[Any], what: str) -> dict[str, dict[str, Any]]:
    names = [str(entry.get("name", "")) if isinstance(entry, dict) else "" for entry in entries]
    if not names or not all(map(_NAME.fullmatch, names)) or len(set(names)) < len(names):
        raise ValueError(
            f"it needs at least one [[study.{what}]], each with a name of its own, "
            "in small letters, digits and hyphens"
        )
    return dict(zip(names, entries, strict=True))


def _varied(table: Mapping[str, Any], variant: Mapping[str, Any]) -> dict[str, Any]:
    """A variant sets keys of [model], and of stages by their names."""
    where = f"the variant {variant['name']}"
    check_keys(variant, {"name": str, "model": dict, "stage": dict}, where, ())
    model, stages, changes = table.get("model", {}), table.get("stage", []), variant.get("stage", {})
    if not (isinstance(model, dict) and isinstance(stages, list) and all(type(s) is dict for s in stages)):
        raise ValueError("[model] must be a table, and [[stage]] a list of tables")
    names = [str(stage.get("name", number)) for number, stage in enumerate(stages, 1)]
    check_keys(changes, dict.fromkeys(names, dict), f"the stages of {where}", ())
    return {
        **table,
        "model": model | variant.get("model", {}),
        "stage": [stage | changes.get(name, {}) for name, stage in zip(names, stages, strict=True)],
    }


def _trial(entry: Mapping[str, Any], kind: str, folders: Folders) -> Trial:
    where, source = f"the test {entry['name']}", str(entry.get("source"))
    sources: Mapping[str, Mapping[str, type]] = (
        {"condnli": find_kind(kind).sources["condnli"].options}
        if kind == "condnli"
        else {"cases": {}, "sharc": {"trees": Path, "without_shortcuts": bool, "min_conditions": int}}
    )
    if kind not in ("treasoner", "condnli"):
        raise ValueError("a study's kind must be treasoner or condnli")
    if source not in sources:
        raise ValueError(f"in {where}, source must be one of {', '.join(sources)}")
    check_keys(entry, {**_TEST_KEYS, **sources[source]}, where, ())
    if source != "condnli" and "path" not in entry:
        raise ValueError(f"in {where}, {source} needs a path")
    if source == "cases" and entry.get("validation"):
        raise ValueError(
            f"in {where}, validation is for sharc and condnli. Give held-out cases their own file"
        )
    given = {key: folders.file(value) if key in ("path", "trees") else value for key, value in entry.items()}
    options = {key: given[key] for key in sources[source] if key in given}
    data = Data(source, path=given.get("path"), count=entry.get("count"), options=options)
    return Trial(data, entry.get("validation", False))
