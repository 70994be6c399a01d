"""The cache on disk: one gzipped JSON file for each entry. No fault in it may fail a run."""

import gzip
import hashlib
import json
import os
import re
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

FORMAT = 1
MAX_BYTES = 128_000_000
# What a small file really takes.
_BLOCK = 4096
# Only these are ever deleted. A draft is left by a process that was killed.
_OURS = re.compile(r"[0-9a-f]{64}\.json\.gz|draft-\w+\.part")


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._written: int | None = None

    def get(self, key: Any) -> Any:
        """None for an entry that is missing or damaged, which gzip's checksum shows."""
        path = self._path(key)
        try:
            if not self._is_private():
                return None
            entry = json.loads(gzip.decompress(path.read_bytes()))
            value = entry["value"] if (entry["format"], entry["name"]) == (FORMAT, path.name) else None
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError):
            return None
        with suppress(OSError):
            os.utime(path)
        return value

    def put(self, key: Any, value: Any) -> None:
        """The entry appears whole or not at all, so processes need no lock."""
        path = self._path(key)
        entry = {"format": FORMAT, "name": path.name, "value": value}
        data = gzip.compress(json.dumps(entry, separators=(",", ":")).encode(), compresslevel=1)
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            if not self._is_private() or len(data) > MAX_BYTES // 10:
                return
            self._make_room(len(data) + _BLOCK)
            handle, draft = tempfile.mkstemp(".part", "draft-", self._folder)
            try:
                with open(handle, "wb") as file:
                    file.write(data)
                os.replace(draft, path)
            finally:
                Path(draft).unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        return self._folder / f"{hashlib.sha256(json.dumps([FORMAT, key]).encode()).hexdigest()}.json.gz"

    def _is_private(self) -> bool:
        """Whoever can write an entry can change an answer."""
        status = self._folder.stat()
        return os.name != "posix" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)

    def _make_room(self, size: int) -> None:
        """Keep the entries used last. A tenth is left free, so that the folder is seldom listed."""
        if self._written is not None and self._written + size <= MAX_BYTES // 10:
            self._written += size
            return
        found = []
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):
                if _OURS.fullmatch(path.name):
                    status = path.stat()
                    found.append((status.st_mtime_ns, status.st_size + _BLOCK, path))
        room = MAX_BYTES - MAX_BYTES // 10
        for _, taken, path in sorted(found, reverse=True):
            if (room := room - taken) < 0:
                path.unlink(missing_ok=True)
        self._written = size


def open_store() -> Store | None:
    """None if the user has turned the cache off, or has no folder for it."""
    chosen = os.environ.get("NEUROSYM_CACHE", "")
    if chosen.lower() in ("off", "0"):
        return None
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    folder = os.path.expanduser(chosen or os.path.join(base, "neurosym"))
    return None if folder.startswith("~") else Store(Path(folder, "readings").absolute())
