"""Cases in JSON Lines, with or without labels."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, get_args

from neurosym.core.case import Case, Decision, Example, Turn
from neurosym.core.errors import InputError
from neurosym.grammar.files import read_lines


@dataclass(frozen=True)
class BadCase:
    """A row that cannot be used, with the id and the rules file that it names, if any."""

    id: str | int | None
    error: str
    rules: Path | None = None


def read_cases(path: Path, rules: Path | None = None) -> Iterator[Case | BadCase]:
    """Yield one value for each row, in order. `rules` serves the rows that name no rules."""
    for number, line in _rows(path):
        row: dict[str, Any] = {}
        try:
            row = _object(line)
            yield _case(row, path.parent, rules)
        except InputError as error:
            name, named = row.get("id"), row.get("rules")
            file = path.parent / named if isinstance(named, str) else None
            yield BadCase(name if _is_id(name) else None, f"Line {number}: {error}", file)


def read_examples(path: Path, rules: Path | None = None) -> list[Example]:
    """Read labelled cases. A row that cannot be used is an error, since leaving it out would skew a score."""
    examples = []
    for number, line in _rows(path):
        try:
            row = _object(line)
            examples.append(_example(row, _case(row, path.parent, rules)))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return examples


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write it as year-month-day, like 2025-04-06.") from None


def _rows(path: Path) -> Iterator[tuple[int, str]]:
    empty = True
    for number, line in enumerate(read_lines(path), 1):
        if line := line.strip():
            if empty and (line in ("[", "{") or line.startswith("[{")):
                raise InputError(f"{path} is JSON, not JSON Lines. Put each case on one line, with no list.")
            empty = False
            yield number, line
    if empty:
        raise InputError(f"{path} is empty.")


class _Repeated(tuple[Any, ...]):
    """The values of a key that one object gives more than once."""


def _pairs(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    for key, value in pairs:
        if value not in values.setdefault(key, []):
            values[key].append(value)
    return {key: each[0] if len(each) == 1 else _Repeated(each) for key, each in values.items()}


def _object(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line, object_pairs_hook=_pairs, strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"This is not valid JSON, at column {error.colno}: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise InputError("This JSON is nested too deeply or holds too long a number.") from None
    if not isinstance(row, dict):
        raise InputError("A case is a JSON object, in braces.")
    return row


def _case(row: dict[str, Any], folder: Path, default: Path | None) -> Case:
    if not _is_id(row.get("id")):
        raise InputError("'id' must be text or a whole number.")
    file, text = _text(row, "rules"), _text(row, "rules_text")
    if file and text:
        raise InputError("Give 'rules' or 'rules_text', not both.")
    rules = folder / file if file else text or default
    if rules is None:
        raise InputError("The case has no rules. Give 'rules' or 'rules_text', or use --rules.")
    as_of = _text(row, "as_of")
    return Case(
        rules,
        _text(row, "question"),
        _text(row, "scenario"),
        _turns(row, "history") or (),
        _facts(row),
        _text(row, "result") or None,
        parse_date(as_of) if as_of else None,
        bool(_field(row, "assume_no_exclusions", bool, "true or false")),
        row.get("id"),
    )


def _example(row: dict[str, Any], case: Case) -> Example:
    decision: Any = _text(row, "decision").lower()
    if decision not in get_args(Decision):
        raise InputError(f"'decision' must be one of: {', '.join(get_args(Decision))}.")
    to_check = _field(row, "to_check", list, "a list of texts")
    if to_check and not all(isinstance(each, str) for each in to_check):
        raise InputError("'to_check' must be a list of texts.")
    labels = None if to_check is None else tuple(to_check)
    return Example(case, decision, labels, _turns(row, "evidence"), _text(row, "follow_up") or None)


def _is_id(value: Any) -> bool:
    return value is None or type(value) in (str, int)


def _field(row: dict[str, Any], key: str, kind: type, wanted: str) -> Any:
    value = row.get(key)
    if isinstance(value, _Repeated):
        raise InputError(f"'{key}' is given twice.")
    if value is not None and not isinstance(value, kind):
        raise InputError(f"'{key}' must be {wanted}.")
    return value


def _text(row: dict[str, Any], key: str) -> str:
    # JSON can hold half of a surrogate pair, which tokenizers refuse.
    text = _field(row, key, str, "text") or ""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _turns(row: dict[str, Any], key: str) -> tuple[Turn, ...] | None:
    wanted = 'a list like [{"question": "Do you live here?", "answer": "yes"}]'
    items = _field(row, key, list, wanted)
    turns = []
    for item in items or ():
        if not isinstance(item, dict) or not item.get("question") or item.get("answer") is None:
            raise InputError(f"'{key}' must be {wanted}.")
        answer = item["answer"]
        if isinstance(answer, int | float):
            answer = ("no", "yes")[answer] if isinstance(answer, bool) else str(answer)
        turns.append(Turn(_text(item, "question"), _text({"answer": answer}, "answer")))
    return None if items is None else tuple(turns)


def _facts(row: dict[str, Any]) -> dict[str, Any]:
    facts = _field(row, "facts", dict, 'an object like {"aged": true}') or {}
    for name, given in facts.items():
        for value in given if isinstance(given, _Repeated) else (given,):
            if isinstance(value, list | dict | _Repeated) or (
                isinstance(value, float) and not math.isfinite(value)
            ):
                raise InputError(f"The fact '{name}' must be true, false, null, a number or text.")
    return {name: tuple(given) if isinstance(given, _Repeated) else given for name, given in facts.items()}
