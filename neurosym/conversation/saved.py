"""A conversation as a JSON file. It holds what each reply was taken to mean, so no reply is read twice."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

from neurosym.arguments import make_case
from neurosym.conversation.steps import Step, said
from neurosym.core.case import Case, Turn
from neurosym.core.errors import InputError
from neurosym.core.reading import State
from neurosym.grammar.files import read_text

T = TypeVar("T")

FORMAT = 1
_KIND = "neurosym conversation"


@dataclass(frozen=True)
class Saved:
    case: Case
    # The digest of the rules' text.
    digest: str
    model: str | None
    span_model: str | None
    steps: tuple[Step, ...]
    # A reply that was still being read when the conversation stopped.
    pending: Turn | None = None


def to_text(saved: Saved, path: Path) -> str:
    case, pending = saved.case, saved.pending
    rules = {"text": case.rules} if isinstance(case.rules, str) else {"path": _reference(case.rules, path)}
    record = {
        "kind": _KIND,
        "format": FORMAT,
        "rules": rules | {"sha256": saved.digest},
        "question": case.question,
        "scenario": case.scenario,
        "facts": dict(case.facts),
        "result": case.result,
        "as_of": case.as_of,
        "assume_no_exclusions": case.assume_no_exclusions,
        "model": saved.model,
        "span_model": saved.span_model,
        "turns": [_turn(step) for step in saved.steps],
        "pending": pending and {"question": pending.question, "reply": pending.answer},
    }
    text = json.dumps(record, indent=1, ensure_ascii=False, default=date.isoformat) + "\n"
    # A file name need not be valid Unicode.
    return text.encode("utf-8", "backslashreplace").decode()


def read_saved(path: Path) -> Saved:
    text = read_text(path)
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        if _KIND in text[:200]:
            raise InputError(f"The saved conversation {path} is damaged: {error}.") from None
        record = None
    if not isinstance(record, dict) or record.get("kind") != _KIND:
        raise InputError(f"{path} is not a saved conversation.")
    version = record.get("format")
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"{path} is in format {version}, and this version of neurosym reads format {FORMAT}. Upgrade it."
        )
    try:
        if type(version) is not int or version < 1:
            raise InputError("'format' must be a whole number from 1.")
        return _saved(record, path)
    except InputError as error:
        raise InputError(f"The saved conversation {path} is damaged: {error}") from None


def _reference(rules: Path, path: Path) -> str:
    """Rules beside the file, or under its folder, can move with it."""
    folder, rules = Path(os.path.realpath(path)).parent, Path(os.path.realpath(rules.parent), rules.name)
    return (rules.relative_to(folder) if rules.is_relative_to(folder) else rules).as_posix()


def _turn(step: Step) -> dict[str, Any]:
    states = {
        key: None
        if state.value is None
        else {
            "value": state.value,
            "probability": max(state.entailed, state.contradicted),
            "evidence": state.evidence,
        }
        for key, state in step.states.items()
    }
    effects = {
        "states": states,
        "facts": dict(step.facts),
        "skipped": step.skipped,
        "measured": step.measured,
    }
    return {"question": step.question, "reply": step.reply} | {key: v for key, v in effects.items() if v}


def _saved(record: Mapping[str, Any], path: Path) -> Saved:
    rules = _field(record, "rules", dict)
    folder = Path(os.path.realpath(path)).parent
    facts = _field(record, "facts", dict)
    case = make_case(
        _field(rules, "text", str) if "text" in rules else folder / _field(rules, "path", str),
        _field(record, "question", str),
        _field(record, "scenario", str),
        facts={name: tuple(value) if isinstance(value, list) else value for name, value in facts.items()},
        result=_optional_text(record, "result"),
        as_of=_field(record, "as_of", str),
        assume_no_exclusions=_field(record, "assume_no_exclusions", bool),
    )
    pending = record.get("pending")
    return Saved(
        case,
        _field(rules, "sha256", str),
        _optional_text(record, "model"),
        _optional_text(record, "span_model"),
        tuple(map(_step, _field(record, "turns", list))),
        None if pending is None else Turn(_field(pending, "question", str), _field(pending, "reply", str)),
    )


def _step(turn: object) -> Step:
    question, reply = _field(turn, "question", str), _field(turn, "reply", str)
    facts = _field(turn, "facts", dict, dict)
    skipped, measured = (tuple(_field(turn, key, list, list)) for key in ("skipped", "measured"))
    if not all(isinstance(name, str) for name in (*skipped, *measured, *(v or "" for v in facts.values()))):
        raise InputError("a turn's 'facts', 'skipped' and 'measured' must hold text.")
    states = {key: _state(state) for key, state in _field(turn, "states", dict, dict).items()}
    return Step(question, reply, states, facts, skipped, measured)


def _state(state: object) -> State:
    if state is None:
        return State()
    sure = state.get("probability") if isinstance(state, dict) else None
    if not isinstance(sure, int | float) or not 0 < sure <= 1:
        raise InputError("a state's 'probability' must be above 0 and at most 1.")
    return said(_field(state, "value", bool), _field(state, "evidence", str), float(sure))


def _optional_text(record: Mapping[str, Any], key: str) -> str | None:
    return None if record.get(key) is None else _field(record, key, str)


def _field(record: object, key: str, kind: type[T], default: Callable[[], T] | None = None) -> T:
    value = record.get(key, default() if default else None) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"{key!r} is missing or of the wrong type.")
    return value
