"""The readers that find an answer's words in passages."""

import json
from pathlib import Path

from neurosym.core.errors import ModelError
from neurosym.core.spans import SpanReader
from neurosym.models.backbone import locate
from neurosym.models.settings import SHIPPED, weights_file
from neurosym.models.spans.config import KIND, FusionConfig

DEFAULT_READER = "deepset/tinyroberta-squad2"


def load_span_reader(name: str | Path | None = None, device: str = "cpu") -> SpanReader:
    """`name` is what `trained_folder` takes, or the hub name or folder of a T5 or an extractive model."""
    name = name or DEFAULT_READER
    folder = trained_folder(name)
    if folder is None and not _is_t5(name):
        from neurosym.models.spans.extractive import ExtractiveReader

        return ExtractiveReader.load(name, device)
    from neurosym.models.spans.fusion import FusionModel, FusionReader

    if folder:
        return FusionReader(FusionModel.load(folder, device))
    return FusionReader(FusionModel(FusionConfig(str(name))).ready(device))


def trained_folder(name: str | Path) -> Path | None:
    """Where the weights are, if `name` is "conditionalqa" or a folder that its recipe was trained into."""
    folder = SHIPPED if name == KIND else Path(name).expanduser()
    return folder if name == KIND or weights_file(folder, KIND).is_file() else None


def _is_t5(name: str | Path) -> bool:
    try:
        config = json.loads((locate(name) / "config.json").read_text(encoding="utf-8-sig"))
    except (ValueError, OSError) as error:
        raise ModelError(f"The model {name} has a config.json that cannot be read: {error}.") from error
    return isinstance(config, dict) and str(config.get("model_type")).endswith("t5")
