"""The settings and file names that every kind of trained model has. Nothing here needs torch."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import Field, asdict, fields
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

from neurosym.core.errors import ModelError

FORMAT = 1
SHIPPED = Path(__file__).parent / "weights"
CHECKPOINT_FILE = "checkpoint.safetensors"


class Settings(Protocol):
    """A frozen dataclass in which every field has a default."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def backbone(self) -> str: ...

    @property
    def trained(self) -> tuple[str, ...]: ...


S = TypeVar("S", bound=Settings)
T = TypeVar("T")


def settings_file(folder: Path, kind: str) -> Path:
    return folder / f"{kind}.json"


def weights_file(folder: Path, kind: str) -> Path:
    return folder / f"{kind}.safetensors"


def parse_settings(shape: type[S], values: Mapping[str, Any]) -> S:
    """Each value must have its default's type, and none may be negative. Raises ValueError."""
    defaults = {field.name: field.default for field in fields(shape)}
    for name, value in values.items():
        if name not in defaults:
            raise ValueError(f"there is no setting {name!r}")
        kind = type(defaults[name])
        wanted = {tuple: (list, tuple), float: (int, float)}.get(kind, (kind,))
        if type(value) not in wanted or (type(value) in (int, float) and not 0 <= value < math.inf):
            raise ValueError(f"{name} cannot be {value!r}")
    return shape(**{name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})


def read_settings(folder: Path, kind: str, parse: Callable[[dict[str, Any]], T]) -> T:
    path = settings_file(folder, kind)
    try:
        values = json.loads(path.read_text(encoding="utf-8-sig"))
        version = values.pop("format", None) if isinstance(values, dict) else None
        if version != FORMAT:
            raise ValueError(f"its format is {version!r}, and this release reads format {FORMAT}")
        return parse(values)
    except (ValueError, OSError) as error:
        raise ModelError(f"{path} cannot be used: {error}.") from error


def write_settings(settings: Settings) -> str:
    return json.dumps({"format": FORMAT, **asdict(settings)}, indent=2) + "\n"
