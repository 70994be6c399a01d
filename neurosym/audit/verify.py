"""Checks a file of records or answers, with no model and no rules."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from neurosym.audit.checker import faults
from neurosym.audit.diagram import TooLarge
from neurosym.audit.findings import Record, find
from neurosym.core.errors import InputError
from neurosym.grammar.files import read_lines

# The newest format, of an answer and of a record, that the checker understands.
FORMAT = 1
# A diagram is as deep as its tree has conditions.
_RECURSION = 100_000


@dataclass(frozen=True)
class Verdict:
    line: int
    id: Any = None
    # None for an error record, or for a line that is no record.
    decision: str | None = None
    faults: tuple[str, ...] = ()


def verify(path: Path) -> Iterator[Verdict]:
    """One verdict for each record, in order."""
    for line, text in _texts(path):
        try:
            record = json.loads(text)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            yield Verdict(line, faults=("it is not a JSON object",))
            continue
        _refuse_newer(record, f"{path}, line {line}")
        decision = record.get("decision")
        yield Verdict(line, record.get("id"), None if decision is None else str(decision), _check(record))


def _texts(path: Path) -> Iterator[tuple[int, str]]:
    lines = ((number, line) for number, line in enumerate(read_lines(path), 1) if line.strip())
    first = next(lines, None)
    if first is None:
        raise InputError(f"{path} is empty.")
    if not first[1].lstrip().startswith("{"):
        raise InputError(f"{path} holds no records. Give the records.jsonl of an audit, or answers in JSON.")
    if first[1].strip() == "{":
        # One answer, as `ask --json` prints it.
        yield first[0], "\n".join(line for _, line in chain([first], lines))
    else:
        yield from chain([first], lines)


def _refuse_newer(record: Record, where: str) -> None:
    versions = record.get("versions")
    for number in (record.get("format"), versions.get("record") if isinstance(versions, dict) else None):
        if isinstance(number, int) and number > FORMAT:
            raise InputError(
                f"{where} is in format {number}, and this release reads {FORMAT}. Upgrade neurosym."
            )


def _check(record: Record) -> tuple[str, ...]:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(_RECURSION)
    try:
        return tuple(dict.fromkeys(_record_faults(record)))
    except (TooLarge, RecursionError):
        return ("it is too large for the checker, so it is not proved",)
    except KeyError as error:
        return (f"it is malformed: {error} is missing or unknown",)
    except (TypeError, ValueError, AttributeError) as error:
        return (f"it is malformed: {error}",)
    finally:
        sys.setrecursionlimit(limit)


def _record_faults(record: Record) -> Iterator[str]:
    yield from _answer_faults(record)
    if "against" in record:
        yield from (f"under the old rules, {fault}" for fault in _answer_faults(record["against"]))
    if "finding" in record:
        finding = find(record, record["recorded_decision"], record["review_below"])
        if finding != record["finding"]:
            yield f"its finding is {record['finding']}, but its decisions give {finding}"


def _answer_faults(answer: Record) -> Iterator[str]:
    if "error" in answer and "decision" not in answer:
        return
    yield from faults(answer)
    if answer["decision"] in ("yes", "no", "inquire"):
        facts = (answer.get("inputs") or {}).get("facts", {})
        yield from _unlike_facts(answer["tree"] or {}, facts)


def _unlike_facts(node: Record, facts: Record) -> Iterator[str]:
    """A yes or no among the inputs beats all else, so the tree must show it."""
    if isinstance(fact := facts.get(node.get("id", "")), bool) and node["value"] is not fact:
        yield f"{node['id']} was given as {str(fact).lower()}, but the tree does not show that"
    for child in node.get("children", ()):
        yield from _unlike_facts(child, facts)
