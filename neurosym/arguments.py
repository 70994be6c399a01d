"""Checks what a caller passes in, and makes a Case of it."""

import os
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path

from neurosym.core.case import Case, Turn
from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_QUESTION_CHARACTERS, MAX_SCENARIO_CHARACTERS, MAX_TURNS


def make_case(
    rules: object,
    question: object = "",
    scenario: object = "",
    history: object = (),
    facts: object = None,
    result: object = None,
    as_of: object = None,
    assume_no_exclusions: object = False,
) -> Case:
    if not isinstance(rules, str | os.PathLike):
        raise InputError(f"The rules must be a Path or rule text, not {type(rules).__name__}.")
    if not isinstance(facts, Mapping | None):
        raise InputError("The facts must be a mapping from names to values.")
    if not isinstance(history, list | tuple | None):
        raise InputError("The history must be a list of questions with their answers.")
    return Case(
        rules if isinstance(rules, str) else Path(rules),
        _text("question", question),
        _text("scenario", scenario),
        tuple(_turn(turn) for turn in history or ()),
        dict(facts or {}),
        _text("result", result) or None,
        _date(as_of),
        bool(assume_no_exclusions),
    )


def check_case(case: Case) -> None:
    texts = [
        ("question", case.question, MAX_QUESTION_CHARACTERS),
        ("scenario", case.scenario, MAX_SCENARIO_CHARACTERS),
    ]
    texts += [
        ("follow-up turn", turn.question + turn.answer, MAX_QUESTION_CHARACTERS) for turn in case.history
    ]
    for name, text, limit in texts:
        if len(text) > limit:
            raise InputError(f"The {name} has {len(text):,} characters, and the limit is {limit:,}.")
        if any("\ud800" <= character <= "\udfff" for character in text):
            raise InputError(f"The {name} holds bytes that are not text in any known encoding.")
    if len(case.history) > MAX_TURNS:
        raise InputError(f"The history has {len(case.history):,} turns, and the limit is {MAX_TURNS}.")


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | None):
        raise InputError(f"The {name} must be text, not {type(value).__name__}.")
    return (value or "").strip()


def _turn(turn: object) -> Turn:
    parts = (turn.get("question"), turn.get("answer")) if isinstance(turn, Mapping) else turn
    if not isinstance(parts, list | tuple) or len(parts) != 2 or None in parts:
        raise InputError(
            'Each turn of the history must be like {"question": "Do you rent?", "answer": "yes"}.'
        )
    answer = {True: "yes", False: "no"}[parts[1]] if isinstance(parts[1], bool) else str(parts[1])
    return Turn(_text("follow-up question", parts[0]), answer)


def _date(value: object) -> date | None:
    if isinstance(value, date | None):
        return value.date() if isinstance(value, datetime) else value
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise InputError(f"as_of must be a date such as 2025-01-31, not {value!r}.") from None
