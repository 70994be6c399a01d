"""Standard output and standard error, where users' text must never act as an escape code."""

import io
import json
import re
import sys
from collections.abc import Iterable
from typing import Any

# Control codes but for the line end, lone surrogates, and the marks that reorder text on screen.
_UNSAFE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    return _UNSAFE.sub("?", text)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in dict.fromkeys(warnings):
        tell(f"warning: {warning}")


def to_json(value: Any, indent: int | None = None, encoding: str = "utf-8") -> str:
    """JSON that is safe to show and that survives a stream in `encoding`."""
    return _escaped(json.dumps(value, ensure_ascii=not encoding.lower().startswith("utf"), indent=indent))


def print_data(text: str) -> None:
    """Write an export. The programs that read one expect UTF-8, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    sys.stdout.write(_escaped(text))


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0] if match[0] == "\t" else f"\\u{ord(match[0]):04x}", text)
