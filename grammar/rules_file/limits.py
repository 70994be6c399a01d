"""A condition's limit, from its wording or from its notes.

A limit is written out only where the wording does not give it, so editing a number leaves no old copy.
"""

import hashlib
import re
from dataclasses import replace
from fractions import Fraction

from neurosym.core.errors import InputError
from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition
from neurosym.grammar.quantities import find_limit, format_limit, parse_limit
from neurosym.grammar.rules_file.syntax import Entry


def limit_notes(condition: Condition) -> list[str]:
    found, limit = _from_wording(condition), condition.limit
    if limit == found:
        return []
    if limit is None:
        return ["no limit"]
    if found and replace(found, quantity=limit.quantity) == limit:
        return [f"quantity {limit.quantity}"]
    return [f"limit {format_limit(limit)}", f"wording {_digest(condition)}"]


def read_limit(entry: Entry, condition: Condition) -> tuple[Limit | None, str | None]:
    """The limit, and a warning if it is not what the wording says."""
    given = [name for name in ("limit", "quantity", "no limit") if name in entry.notes]
    if len(given) > 1:
        raise entry.notes[given[1]].place.error(f"Give '{given[0]}' or '{given[1]}', not both.")
    if not given:
        return _from_wording(condition), None
    note = entry.notes[given[0]]
    if given == ["no limit"]:
        return None, None
    if given == ["quantity"]:
        if not (found := find_limit(condition.statement)):
            raise note.place.error(
                "No limit can be read in this wording. State it, as in {limit age >= 67 years}."
            )
        return replace(found, quantity=note.value), None
    try:
        limit = parse_limit(note.value)
    except InputError as error:
        raise note.place.error(str(error)) from None
    if wording := entry.notes.get("wording"):
        if wording.value != _digest(condition):
            raise note.place.error(
                "The wording has changed since this limit was written for it. "
                f"Check the limit, then delete the note 'wording {wording.value}'."
            )
    elif _disagrees(limit, condition.statement):
        return limit, (
            f"The limit on '{condition.id}' in line {entry.place.line}, {format_limit(limit)}, "
            "is not what its wording says. The limit is used. "
            f"If it is right, add the note 'wording {_digest(condition)}'."
        )
    return limit, None


def _from_wording(condition: Condition) -> Limit | None:
    return None if condition.opaque else find_limit(condition.statement)


def _disagrees(limit: Limit, statement: str) -> bool:
    if found := find_limit(statement):
        found = replace(found, quantity=limit.quantity)
        return found.interval != limit.interval and found.extent != limit.extent
    worded = _numbers(statement)
    stated = _numbers(re.sub(r"-\d\d-\d\d|\b[^\W\d]\w*", " ", format_limit(limit)))
    return bool(worded) and not stated <= worded


def _numbers(text: str) -> set[Fraction]:
    return {
        Fraction(number) for number in re.findall(r"[0-9]{1,30}(?:\.[0-9]{1,30})?", text.replace(",", ""))
    }


def _digest(condition: Condition) -> str:
    return hashlib.sha256("".join(condition.statement.split()).encode("utf-8", "replace")).hexdigest()[:6]
