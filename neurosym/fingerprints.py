"""Hashes of what a result depends on: files, weights, and the installed code."""

import hashlib
import os
import platform
import time
from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from neurosym import grammar, models, solvers
from neurosym.models.settings import CHECKPOINT_FILE
from neurosym.store import open_store

_MODEL_FILES = ("*.safetensors", "*.json", "*.model", "vocab.txt", "merges.txt")
_LIBRARIES = (
    "beautifulsoup4 lark lemminflect lxml markdown-it-py peft python-sat spacy tokenizers torch transformers"
)
_LARGE_BYTES = 1_000_000
# A file's times may be this coarse, so one that is newer could change again without their showing it.
_TICK_NS = 2_000_000_000


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def changed_at(status: os.stat_result) -> int:
    return max(status.st_mtime_ns, status.st_ctime_ns)


def model_files(folders: Iterable[Path]) -> list[Path]:
    return [
        path
        for folder in folders
        for path in sorted(folder.iterdir())
        if any(map(path.match, _MODEL_FILES)) and path.name != CHECKPOINT_FILE
    ]


def weights_files(model: str | Path | None) -> list[Path]:
    """The weights, settings and vocabulary of a model and of its backbone, fetched if need be."""
    from neurosym.models.loading import reasoner_folders

    return model_files(reasoner_folders(model))


def files_hash(files: Iterable[Path]) -> str:
    listing = "".join(f"{_remembered_hash(path)}  {path.name}\n" for path in files)
    return hashlib.sha256(listing.encode("utf-8", "replace")).hexdigest()


def _remembered_hash(path: Path) -> str:
    """A large file is read once, and afterwards known by its place, size and times."""
    status = path.stat()
    store = open_store() if status.st_size > _LARGE_BYTES else None
    if store is None or time.time_ns() - changed_at(status) < _TICK_NS:
        return file_hash(path)
    key = [
        "hash",
        os.path.realpath(path),
        status.st_ino,
        status.st_size,
        status.st_mtime_ns,
        status.st_ctime_ns,
    ]
    if not isinstance(found := store.get(key), str):
        store.put(key, found := file_hash(path))
    return found


@cache
def installation() -> dict[str, str]:
    """Each part that a result depends on, named as in a message, with its version or hash."""
    digest = hashlib.sha256()
    # In a checkout, three of the packages lie outside the first.
    roots = [Path(__file__).parent, *(Path(package.__path__[0]) for package in (grammar, models, solvers))]
    files = {path for root in roots for path in root.rglob("*") if path.suffix in (".py", ".lark", ".toml")}
    for text in sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in files):
        digest.update(text)
    return {
        "neurosym's code": digest.hexdigest()[:16],
        "Python": ".".join(platform.python_version_tuple()[:2]),
        **{name: _release(name) for name in _LIBRARIES.split()},
    }


def _release(name: str) -> str:
    """Without a build's label, such as +cpu."""
    try:
        return version(name).partition("+")[0]
    except PackageNotFoundError:
        return "none"
