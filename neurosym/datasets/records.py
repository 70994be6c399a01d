"""Read a data set's JSON, of any size, with errors that say where it is wrong."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from neurosym.core.errors import InputError
from neurosym.grammar.files import read_lines


def read_json(path: Path) -> Any:
    return _parsed("\n".join(read_lines(path)), path, 1)


def read_records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each object of a JSON list, or of a file with one to a line, after words that locate it."""
    first = next((line for line in read_lines(path) if line.strip()), "")
    if not first:
        raise InputError(f"{path} is empty.")
    if first.lstrip().startswith("["):
        found = ((f"{path}, entry {at}", value) for at, value in enumerate(read_json(path), 1))
    else:
        lines = ((at, line) for at, line in enumerate(read_lines(path), 1) if line.strip())
        found = ((f"{path}, line {at}", _parsed(line, path, at)) for at, line in lines)
    for where, value in found:
        yield where, as_object(value, where)


def as_object(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{where}: expected a JSON object.")
    return value


def text_field(record: dict[str, Any], key: str, where: str, required: bool = True) -> str:
    value = record.get(key)
    if value is not None and not isinstance(value, str):
        raise InputError(f'{where}: "{key}" must be text.')
    if required and not (value and value.strip()):
        raise InputError(f'{where}: "{key}" is missing or empty.')
    return value or ""


def _parsed(text: str, path: Path, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(
            f"{path}, line {line}, column {error.colno}: not valid JSON ({error.msg})."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} has JSON that is nested too deeply or a number that is too long.") from None
