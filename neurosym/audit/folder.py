"""The output folder: what may be resumed or replaced, and writing that a kill cannot spoil."""

import errno
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from neurosym.core.errors import InputError

RECORDS, FINDINGS, REPORT, TURNED = "records.jsonl", "findings.csv", "report.html", "turned.csv"
OUTPUTS = (RECORDS, FINDINGS, REPORT, TURNED)
# It says what a run depends on, and is there from before the first record until after the last file.
UNFINISHED = "unfinished.json"
_FORMAT = 1


class Folder:
    def __init__(self, path: Path, force: bool) -> None:
        self.path = path
        self.records = path / RECORDS
        self.force = force
        # What an interrupted run depended on.
        self.earlier = None if force else self._earlier()
        if not force and self.earlier is None and (held := [n for n in OUTPUTS if (path / n).exists()]):
            raise InputError(
                f"{path} already holds a finished audit ({held[0]}). Choose another folder, or use --force."
            )

    def begin(self, inputs: Mapping[str, Any]) -> None:
        """`inputs` names each thing that the records depend on, as a message would."""
        if self.earlier is not None:
            now = json.loads(json.dumps(inputs))
            if changed := [name for name in self.earlier | now if self.earlier.get(name) != now.get(name)]:
                raise self.changed(", ".join(changed))
            return
        # The records go first: until they have, an earlier run's state must stay beside them.
        for name in (*OUTPUTS, UNFINISHED):
            (self.path / name).unlink(missing_ok=True)
        with self.replacing(UNFINISHED) as file:
            json.dump({"format": _FORMAT, "inputs": inputs}, file, indent=2)

    def changed(self, what: str) -> InputError:
        return InputError(
            f"{self.path} holds an unfinished audit, which cannot resume because this has changed: {what}. "
            "Put it back as it was, or start again with --force."
        )

    def written(self) -> Iterator[dict[str, Any]]:
        """The records so far. A last line that was cut short is removed, with anything after it."""
        if not self.records.exists():
            return
        size = 0
        with self.records.open("rb") as file:
            for line in file:
                try:
                    record = json.loads(line)
                except ValueError:
                    break
                if not line.endswith(b"\n") or not isinstance(record, dict):
                    break
                size += len(line)
                yield record
        if size < self.records.stat().st_size:
            os.truncate(self.records, size)

    @contextmanager
    def appending(self) -> Iterator[IO[str]]:
        with self.records.open("a", buffering=1, encoding="utf-8", newline="\n") as file:
            yield file
            os.fsync(file.fileno())

    @contextmanager
    def replacing(self, name: str, encoding: str = "utf-8") -> Iterator[IO[str]]:
        """The file appears whole or not at all. A draft left by a kill is reused, so none pile up."""
        draft = self.path / f"{name}.part"
        try:
            with draft.open("w", encoding=encoding, errors="replace", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path / name)
        finally:
            draft.unlink(missing_ok=True)

    def finish(self) -> None:
        (self.path / UNFINISHED).unlink()

    def _earlier(self) -> dict[str, Any] | None:
        state = self.path / UNFINISHED
        if not state.exists():
            return None
        try:
            stored = json.loads(state.read_bytes())
            if stored["format"] != _FORMAT:
                raise self.changed(f"the format of {UNFINISHED}, which is from another release")
            return dict(stored["inputs"])
        except (ValueError, KeyError, TypeError):
            raise self.changed(f"{UNFINISHED}, which is damaged") from None


@contextmanager
def open_folder(path: Path, force: bool) -> Iterator[Folder]:
    """Hold the folder for one run, and turn a failure to write into an error that says how to go on."""
    if path.exists() and not path.is_dir():
        raise InputError(f"The output {path} is a file. Name a folder.")
    existed = path.exists()
    try:
        path.mkdir(parents=True, exist_ok=True)
        with _locked(path):
            try:
                yield Folder(path, force)
            finally:
                if not existed and not any(path.iterdir()):
                    path.rmdir()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError(
            f"The disk is full, so {path} cannot be written ({error.strerror}). The cases done so far are "
            f"kept: free some space and run it again{', without --force,' if force else ''} to resume."
        ) from None


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Two runs in one folder would double its rows. The lock ends with its process, however that ends."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = os.open(path, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another audit is writing to {path}. Wait for it, or stop it.") from None
        except OSError:
            # Some network file systems have no locks.
            pass
        yield
    finally:
        os.close(handle)
