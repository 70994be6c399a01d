"""Turns each entry of a recipe's data into lessons, for training and for validation."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import TypeVar

from neurosym.cases import read_examples
from neurosym.core.case import Example
from neurosym.core.lessons import Lesson, StateLesson
from neurosym.datasets import formulas, nested, scenes, sharc, shortcuts
from neurosym.datasets.entries import Split
from neurosym.grammar.files import read_text
from neurosym.models.treasoner import TReasoner
from neurosym.training import decisions, readings, states
from neurosym.training.kinds import Data

_GENERATED = 1000
# Validation within a stage is only a progress report, so it is kept short.
_VALIDATION = 400
T = TypeVar("T")


def lessons(data: Data, split: Split, seed: int, model: TReasoner) -> list[Lesson]:
    limit = data.count if split == "train" else min(_VALIDATION, max(1, (data.count or 5 * _VALIDATION) // 5))
    return _sample(list(_lessons(data, split, seed, limit, model)), limit if data.path else None, seed)


def _lessons(data: Data, split: Split, seed: int, limit: int | None, model: TReasoner) -> Iterable[Lesson]:
    count = limit or _GENERATED
    match data.source, data.task:
        case "bank", _:
            return states.from_bank(count, seed, split)
        case "scenes", _:
            return (
                StateLesson((p.scenario, p.statement), p.value)
                for p in scenes.load()
                if _split_of(p.scenario, 12) == split
            )
        case "formulas", _:
            return decisions.from_problems(formulas.generate(count, f"{seed} {split}"))
        case "nested", "structure":
            return readings.structure_from_generated(nested.generate(count, seed, split))
        case "nested", "relevance":
            return readings.relevance_from_generated(nested.generate(count, seed, split))
        case "multinli", _ if data.path:
            return (
                lesson for lesson in states.from_multinli(data.path) if _split_of(lesson.pair[0]) == split
            )
        case "sharc-trees", _ if data.path:
            trees = [
                tree
                for tree in sharc.read_trees(data.path)
                if sharc.is_validation(tree.rule_text) == (split != "train")
            ]
            return (
                readings.structure_from_trees(trees)
                if data.task == "structure"
                else readings.relevance_from_trees(trees, seed)
            )
        case "sharc", "states":
            return states.from_sharc(examples(data, split, seed, count, plain=True), seed)
        case _, "relevance":
            return readings.relevance_from_examples(examples(data, split, seed, count))
    found = _sample(examples(data, split, seed, count), limit, seed)
    asked = (
        states.follow_ups(examples(data, split, seed, count, plain=True)) if data.source == "sharc" else None
    )
    return decisions.from_examples(found, model, asked)


def examples(data: Data, split: Split, seed: int, count: int, plain: bool = False) -> list[Example]:
    """Split by rule text. Unless `plain`, ShARC gets irrelevant questions and loses its shortcuts."""
    if data.path is None:
        return [generated.example for generated in nested.generate(count, seed, split)]
    if data.source == "cases":
        found = read_examples(data.path)
        splits = {
            rules: _split_of(read_text(rules) if isinstance(rules, Path) else rules)
            for rules in {e.case.rules for e in found}
        }
        # Cases on a few documents are too few to hold any back.
        held = len(splits) >= 10 and len(set(splits.values())) == 2
        return [e for e in found if (splits[e.case.rules] if held else "train") == split]
    found = [
        e
        for e in sharc.read_examples(data.path)
        if sharc.is_validation(str(e.case.rules)) == (split != "train")
    ]
    if plain or not found:
        return found
    share = 0.5 if data.task == "relevance" else shortcuts.IRRELEVANT_SHARE
    return shortcuts.remove_shortcuts(shortcuts.add_irrelevant(found, share, seed), seed)


def _split_of(text: str, parts: int = 5) -> Split:
    return "validation" if zlib.crc32(text.encode()) % parts == 0 else "train"


def _sample(items: Sequence[T], limit: int | None, seed: int) -> list[T]:
    return list(items) if limit is None or len(items) <= limit else Random(seed).sample(items, limit)
