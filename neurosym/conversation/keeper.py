"""Keeps a conversation on disk after every turn, in a named file or else in the user's own folder."""

import os
import shlex
import tempfile
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from neurosym.cli.streams import tell, warn
from neurosym.conversation.dialogue import Conversation
from neurosym.core.errors import InputError


def own_folder() -> Path:
    base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(base or os.path.expanduser("~/.local/state"), "neurosym", "chats").absolute()


def latest() -> Path:
    """The conversation last saved with no file named."""
    found = [(path.stat(), path) for path in own_folder().glob("chat-*.json")]
    times = [(stat.st_mtime_ns, path) for stat, path in found if stat.st_size]
    if not times:
        raise InputError(f"There is no conversation to resume in {own_folder()}. Name its file.")
    return max(times)[1]


class Keeper:
    def __init__(self, conversation: Conversation, path: Path | None, *, named: bool) -> None:
        self._conversation = conversation
        self._path = path
        self._named = named
        self._failed = False

    def keep(self) -> None:
        """A file that cannot be written never ends the conversation: another takes its place."""
        if self._path is not None:
            try:
                self._conversation.save(self._path)
                return
            except InputError as error:
                warn([str(error)])
        self._path, self._named = None, False
        for folder in (own_folder(), None):
            with suppress(OSError, InputError):
                self._path = self._new_file(folder)
                return
        if not self._failed:
            warn([f"The conversation cannot be saved in {own_folder()}. Type: save FILE"])
        self._failed = True

    def move(self, path: Path | None) -> None:
        """Keep it for good: in this file, or else where it is."""
        if path is None:
            self.keep()
        else:
            self._conversation.save(path)
            if self._path is not None and os.path.realpath(path) != os.path.realpath(self._path):
                self.discard()
            self._path = path
        self._named = True

    def discard(self) -> None:
        """Remove the file, unless the user named it."""
        if self._path is not None and not self._named:
            self._path.unlink(missing_ok=True)
            self._path = None

    def say_where(self) -> None:
        if self._path is not None:
            tell(f"Saved. To go on: neurosym chat --resume {shlex.quote(str(self._path))}")

    def _new_file(self, folder: Path | None) -> Path:
        """Replies are personal, so only their owner can read the file."""
        if folder is not None:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(".json", f"chat-{datetime.now():%Y%m%d-%H%M%S}-", folder)
        os.close(handle)
        try:
            self._conversation.save(name)
        except InputError:
            os.unlink(name)
            raise
        return Path(name)
