"""ShARC (Saeidi et al. 2018): its official files, and a validation split of its rule texts."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from neurosym.core.case import Case, Decision, Example, Turn
from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_DEPTH
from neurosym.datasets.records import as_object, read_json, read_records, text_field
from neurosym.datasets.shortcuts import add_irrelevant, remove_shortcuts

__all__ = [
    "Branch",
    "Tree",
    "add_irrelevant",
    "is_validation",
    "prediction",
    "read_cases",
    "read_examples",
    "read_trees",
    "remove_shortcuts",
]

_CLASSES: dict[str, Decision] = {"yes": "yes", "no": "no", "irrelevant": "irrelevant"}
_SHINGLE = 3
_ANY_FOLLOW_UP = "Can you tell me more about your situation?"


@dataclass(frozen=True)
class Branch:
    """A follow-up question. Each answer leads to another, or to the final answer: True for yes."""

    ask: str
    yes: Branch | bool
    no: Branch | bool


@dataclass(frozen=True)
class Tree:
    id: str
    rule_text: str
    question: str
    root: Branch | bool
    # By follow-up question, the passages of the rule text that it asks about.
    spans: Mapping[str, tuple[str, ...]]


def read_cases(path: Path) -> list[Case]:
    """The inputs alone, for prediction. The file need not have labels."""
    return [_case(record, where) for where, record in read_records(path)]


def read_examples(path: Path, require_labels: bool = True) -> list[Example]:
    """Labelled utterances. Without `require_labels`, one with no answer is a bare "inquire"."""
    examples = []
    for where, record in read_records(path):
        case = _case(record, where)
        answer = text_field(record, "answer", where, required=require_labels).strip()
        decision = _CLASSES.get(answer.lower(), "inquire")
        follow_up = answer if answer and decision == "inquire" else None
        evidence = _turns(record, "evidence", where) if record.get("evidence") is not None else None
        # A follow-up names only the next condition to ask about, not all that are open.
        to_check = (follow_up,) if follow_up else () if answer else None
        examples.append(Example(case, decision, to_check, evidence, follow_up))
    return examples


def read_trees(path: Path) -> list[Tree]:
    """Follow-up trees, from an object that maps each tree's id to its snippet, question, tree and spans."""
    trees = []
    for name, value in as_object(read_json(path), str(path)).items():
        where = f"{path}, tree {name}"
        record = as_object(value, where)
        spans = as_object(record.get("spans", {}), f'{where}, "spans"')
        if not all(isinstance(s, list) and all(isinstance(text, str) for text in s) for s in spans.values()):
            raise InputError(f'{where}: "spans" must give a list of texts for each follow-up question.')
        trees.append(
            Tree(
                name,
                text_field(record, "snippet", where),
                text_field(record, "question", where),
                _branch(record.get("tree"), where, 0),
                MappingProxyType({ask: tuple(texts) for ask, texts in spans.items()}),
            )
        )
    return trees


def is_validation(rule_text: str) -> bool:
    """Whether a rule text is in the fixed fifth that is kept for validation.

    The side comes from the text's smallest hash of three words in a row, headings aside. Texts that share
    most of their wording mostly share that hash, so near duplicates tend to stay together.
    """
    body = re.sub(r"(?m)^\s*#.*$", "", rule_text).strip() or rule_text
    words = re.findall(r"\w+", body.lower())
    shingles = (" ".join(words[at : at + _SHINGLE]) for at in range(max(1, len(words) - _SHINGLE + 1)))
    smallest = min(hashlib.sha256(shingle.encode()).digest() for shingle in shingles)
    return int.from_bytes(smallest[-8:]) % 5 == 0


def prediction(id: str | int | None, decision: Decision, follow_up: str | None = None) -> dict[str, Any]:
    """One entry of the official prediction file, where anything but the three classes is a follow-up."""
    if decision in _CLASSES:
        return {"utterance_id": id, "answer": decision.capitalize()}
    asked = (follow_up or "").strip()
    return {
        "utterance_id": id,
        "answer": asked if asked and asked.lower() not in _CLASSES else _ANY_FOLLOW_UP,
    }


def _case(record: dict[str, Any], where: str) -> Case:
    return Case(
        text_field(record, "snippet", where),
        text_field(record, "question", where),
        text_field(record, "scenario", where, required=False),
        _turns(record, "history", where),
        id=text_field(record, "utterance_id", where),
    )


def _turns(record: dict[str, Any], key: str, where: str) -> tuple[Turn, ...]:
    entries, where = record.get(key) or [], f'{where}, "{key}"'
    if not isinstance(entries, list):
        raise InputError(f"{where}: expected a list of follow-up turns.")
    turns = []
    for entry in entries:
        # The official files spell some keys "followup_question", and some answers like "noe".
        turn = {
            name.replace("followup", "follow_up"): value for name, value in as_object(entry, where).items()
        }
        asked = text_field(turn, "follow_up_question", where, required=False)
        if "follow_up_question" not in turn:
            raise InputError(f'{where}: "follow_up_question" is missing.')
        answer = text_field(turn, "follow_up_answer", where, required=False).strip()
        if asked.strip():
            turns.append(Turn(asked, _mended(answer)))
    return tuple(turns)


def _mended(answer: str) -> str:
    word = answer.lower().rstrip(".!")
    if re.fullmatch("y|ye.?|yes.", word):
        return "Yes"
    return "No" if re.fullmatch("n|no[^t]?", word) else answer


def _branch(value: Any, where: str, depth: int) -> Branch | bool:
    if isinstance(value, str) and _mended(value) in ("Yes", "No"):
        return _mended(value) == "Yes"
    if not isinstance(value, dict):
        raise InputError(f'{where}: each node must be "Yes", "No" or an object with "ask", "yes" and "no".')
    if depth == MAX_DEPTH:
        raise InputError(f"{where}: the tree is more than {MAX_DEPTH} questions deep.")
    yes, no = (_branch(value.get(answer), where, depth + 1) for answer in ("yes", "no"))
    return Branch(text_field(value, "ask", where), yes, no)
