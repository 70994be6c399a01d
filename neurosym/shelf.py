"""Readings kept on disk, under a key of all that they depend on."""

from __future__ import annotations

import hashlib
import os
import platform
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from fractions import Fraction
from functools import cached_property
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, TypeVar

from neurosym.core.document import Block, Document, Source
from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition, Group, Offer, Passage, Result, Rulebook, Schedule
from neurosym.fingerprints import changed_at, files_hash, installation, weights_files
from neurosym.store import Store

if TYPE_CHECKING:
    from neurosym.models.treasoner import TReasoner

T = TypeVar("T")
# An entry can make these and nothing else.
_CLASSES = {
    kind.__name__: kind
    for kind in (Block, Document, Source, Limit, Condition, Group, Offer, Passage, Result, Rulebook, Schedule)
}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **_CLASSES,
    "Fraction": Fraction,
    "tuple": lambda *items: items,
    "dict": lambda *items: dict(zip(items[::2], items[1::2], strict=True)),
}
_SETTINGS = ("NEUROSYM_", "CUDA_", "ONEDNN_")


class Shelf:
    """The readings that one model makes."""

    def __init__(
        self, store: Store, model: Callable[[], TReasoner], name: str | Path | None, device: str | None
    ) -> None:
        self._store, self._model, self._name, self._device = store, model, name, device
        self._began = time.time_ns()

    def keep(self, document: str, part: Any, make: Callable[[], T]) -> T:
        """What is stored for a part of a document, or else what `make` gives. `part` must be JSON."""
        key = [self._stamp, self._arithmetic, document, part]
        if (found := self._fetch(key)) is None:
            found = make()
            # Weights that were replaced during this run may not be the ones that it loaded.
            with suppress(OSError, RecursionError, KeyError):
                if all(changed_at(path.stat()) < self._began for path in self._files):
                    self._store.put(key, flatten(found))
        return found

    def peek(self, document: str, part: Any) -> Any:
        """What is stored, or None. It loads no model, and takes the arithmetic to be as it last was."""
        return self._fetch([self._stamp, self._store.get(self._machine), document, part])

    def _fetch(self, key: Any) -> Any:
        try:
            return restore(self._store.get(key))
        except (TypeError, ValueError, LookupError, ArithmeticError):
            return None

    @cached_property
    def _files(self) -> list[Path]:
        return weights_files(self._name)

    @cached_property
    def _stamp(self) -> Any:
        return [installation(), files_hash(self._files)]

    @cached_property
    def _machine(self) -> Any:
        settings = sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS))
        return ["arithmetic", self._stamp, platform.node(), self._device or "auto", settings]

    @cached_property
    def _arithmetic(self) -> str:
        arithmetic = self._model().arithmetic
        if self._store.get(self._machine) != arithmetic:
            self._store.put(self._machine, arithmetic)
        return arithmetic


def document_key(text: str, name: str) -> str:
    """Of the exact text, and of the extension, which helps to choose its format."""
    named = f"{PurePath(name).suffix}\0{text}"
    return hashlib.sha256(named.encode("utf-8", "surrogatepass")).hexdigest()


def flatten(value: Any) -> list[list[Any]]:
    """A table of objects, in which [n] stands for row n. A node that is used twice stays one node."""
    rows: list[list[Any]] = []
    placed: dict[int, int] = {}

    def place(item: Any) -> Any:
        if item is None or isinstance(item, str | int | float):
            return item
        if id(item) not in placed:
            rows.append([type(item).__name__, *map(place, _parts(item))])
            placed[id(item)] = len(rows) - 1
        return [placed[id(item)]]

    place(value)
    return rows


def _parts(item: Any) -> Any:
    if isinstance(item, tuple):
        return item
    if isinstance(item, dict):
        return [part for pair in item.items() for part in pair]
    if isinstance(item, Fraction):
        return item.as_integer_ratio()
    # Only training follows a node back to its candidate.
    names = [field.name for field in fields(_CLASSES[type(item).__name__])]
    return [None if name == "origin" else getattr(item, name) for name in names]


def restore(rows: list[list[Any]]) -> Any:
    made: list[Any] = []
    for kind, *parts in rows:
        made.append(_BUILDERS[kind](*(made[part[0]] if isinstance(part, list) else part for part in parts)))
    return made[-1]
