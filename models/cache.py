"""Keeps a frozen encoder's outputs on disk, so that runs which share an encoder pay for each text once.

An entry's key is a hash of the encoder's weights, its precision and the text, so no entry can be stale.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from neurosym.core.errors import InputError
from neurosym.core.reading import Pair
from neurosym.models.entailment import EntailmentModule

_FORMAT = 1
_WAIT_SECONDS = 60
Outputs = tuple[Tensor, Tensor]


class OutputCache:
    """An SQLite file whose values are safetensors. Several processes may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._errors():
            self._db = sqlite3.connect(path, timeout=_WAIT_SECONDS)
            (version,) = self._db.execute("pragma user_version").fetchone()
            tables = [
                name for (name,) in self._db.execute("select name from sqlite_master where type='table'")
            ]
            if tables and (tables != ["outputs"] or version != _FORMAT):
                raise sqlite3.DatabaseError(
                    f"it is not a cache of format {_FORMAT}, which this release reads"
                )
            self._db.execute(f"pragma user_version = {_FORMAT}")
            self._db.execute("create table if not exists outputs (key blob primary key, value blob)")

    def close(self) -> None:
        self._db.close()

    def attach(self, model: nn.Module) -> None:
        """Serve each of the model's encoders, whenever its adapters are not being trained."""
        for module in model.modules():
            if isinstance(module, EntailmentModule):
                served = _Served(module, self)
                vars(module).update(forward=served.forward, tokens=served.tokens, forget=served.forget)

    def fetch(
        self, stamp: str, texts: Sequence[Any], encode: Callable[[list[Any]], Sequence[Outputs]]
    ) -> list[Outputs]:
        """Fresh outputs are rounded as stored ones are, so a run does not depend on what the cache held."""
        keys = {text: hashlib.sha256(json.dumps([stamp, text]).encode()).digest() for text in texts}
        with self._errors():
            query = "select value from outputs where key = ?"
            found = {
                t: row[0] for t, key in keys.items() for row in self._db.execute(query, (key,)).fetchall()
            }
        if missing := [text for text in keys if text not in found]:
            for text, (first, vectors) in zip(missing, encode(missing), strict=True):
                found[text] = save({"first": first.cpu().clone(), "vectors": vectors.cpu().bfloat16()})
        with self._errors(), self._db:
            rows = [(keys[text], found[text]) for text in missing]
            self._db.executemany("insert or ignore into outputs values (?, ?)", rows)
            return [
                (stored["first"], stored["vectors"].float()) for stored in (load(found[t]) for t in texts)
            ]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, SafetensorError) as error:
            raise InputError(f"The cache {self.path} cannot be used: {error}. Name another file.") from error


class _Served:
    """Stands in for the two methods through which an encoder's network is run."""

    def __init__(self, module: EntailmentModule, cache: OutputCache) -> None:
        self._module, self._cache, self._weights = module, cache, ""
        self._forward, self._tokens, self._forget = module.forward, module.tokens, module.forget
        self._adapters = [p for name, p in module.network.named_parameters() if ".lora_" in name]

    def forward(self, pairs: Sequence[Pair]) -> Outputs:
        if not pairs or self._learning():
            return self._forward(pairs)
        found = self._fetch("pair", pairs, lambda fresh: list(zip(*self._forward(fresh), strict=True)))
        logits, vectors = map(torch.stack, zip(*found, strict=True))
        head = self._module.classifier
        return head(vectors).float() if head else logits, vectors

    def tokens(self, texts: Sequence[str], layer: int = -1) -> list[Outputs]:
        if self._learning():
            return self._tokens(texts, layer)
        return self._fetch(f"layer {layer}", texts, lambda fresh: self._tokens(fresh, layer))

    def forget(self) -> None:
        self._weights = ""
        self._forget()

    def _learning(self) -> bool:
        return any(parameter.requires_grad for parameter in self._adapters)

    @torch.no_grad()
    def _fetch(
        self, kind: str, texts: Sequence[Any], encode: Callable[[list[Any]], Sequence[Outputs]]
    ) -> list[Outputs]:
        if not self._weights:
            digest = hashlib.sha256()
            for parameter in self._module.network.parameters():
                digest.update(parameter.detach().cpu().flatten().view(torch.uint8).numpy().data)
            self._weights = digest.hexdigest()
        device = self._module.device
        stamp = f"{self._weights} {torch.is_autocast_enabled(device.type)} {kind}"
        return [(a.to(device), b.to(device)) for a, b in self._cache.fetch(stamp, texts, encode)]
