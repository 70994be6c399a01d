"""Loads what `--model` names.

Each backbone is fetched before torch is imported, so that a wrong name fails at once.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from neurosym.models import config as treasoner
from neurosym.models.backbone import DEFAULT_BACKBONE, locate
from neurosym.models.devices import choose_device
from neurosym.models.emt import config as emt
from neurosym.models.questions import config as questions
from neurosym.models.settings import SHIPPED, read_settings, settings_file, weights_file

if TYPE_CHECKING:
    from neurosym.models.questions.model import QuestionModel
    from neurosym.models.treasoner import TReasoner


def load_reasoner(name: str | Path | None, device: str | None = None) -> TReasoner:
    """For answering: the shipped model, a plain NLI model, or a folder written by training.

    EMT, and a folder with only a question model, take the rest from the shipped model.
    """
    reasoner_folders(name)
    device = choose_device(device)
    model = _reasoner(name).to(device)
    # Quantisation has been measured on this backbone alone.
    model.entailment.freeze(model.thresholds if model.config.backbone == DEFAULT_BACKBONE else None)
    return model


def _reasoner(name: str | Path | None) -> TReasoner:
    from neurosym.models.treasoner import TReasoner

    heads = _heads(name)
    tracker = _holding(name, emt.KIND)
    if heads is None or tracker is None:
        return TReasoner.load(heads or name)
    from neurosym.models.emt.model import Emt
    from neurosym.models.emt.reasoner import EmtReasoner

    model = Emt(read_settings(tracker, emt.KIND, emt.parse_config))
    model.load_weights(weights_file(tracker, emt.KIND))
    return EmtReasoner(treasoner.read_config(heads), model).load_weights(weights_file(heads, treasoner.KIND))


def reasoner_folders(name: str | Path | None) -> list[Path]:
    """Every folder that a decision depends on, fetched if need be."""
    heads = _heads(name)
    if heads is None:
        return [locate(name or "")]
    folders = [heads, locate(treasoner.read_config(heads).backbone)]
    if tracker := _holding(name, emt.KIND):
        folders += [tracker, locate(read_settings(tracker, emt.KIND, emt.parse_config).backbone)]
    return list(dict.fromkeys(folders))


def _heads(name: str | Path | None) -> Path | None:
    """The folder of TReasoner's weights, or None for a plain NLI model."""
    shipped = name is None or _holding(name, emt.KIND) or _holding(name, questions.KIND)
    return _holding(name, treasoner.KIND) or (SHIPPED if shipped else None)


def load_questions(name: str | Path | None, device: str | None = None) -> QuestionModel:
    """The folder's own question model if it has one, and otherwise the shipped one."""
    folder = _holding(name, questions.KIND)
    return (_questions(folder) if folder else _shipped_questions()).to(choose_device(device))


@cache
def _shipped_questions() -> QuestionModel:
    return _questions(SHIPPED)


def _questions(folder: Path) -> QuestionModel:
    config = read_settings(folder, questions.KIND, questions.parse_config)
    locate(config.backbone)
    from neurosym.models.questions.model import QuestionModel

    return QuestionModel(config).load_weights(weights_file(folder, questions.KIND))


def _holding(name: str | Path | None, kind: str) -> Path | None:
    folder = None if name is None else Path(name).expanduser()
    return folder if folder and settings_file(folder, kind).is_file() else None
