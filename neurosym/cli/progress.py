"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Generator, Iterable
from typing import TypeVar

from neurosym.cli.streams import tell

T = TypeVar("T")
_SECONDS_BETWEEN_LINES = 10


def track(items: Iterable[T], total: int, noun: str) -> Generator[T, None, None]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(items, total, description=noun.capitalize())
        return
    told = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - told >= _SECONDS_BETWEEN_LINES:
            tell(f"{done:,} of {total:,} {noun}")
            told = time.monotonic()
