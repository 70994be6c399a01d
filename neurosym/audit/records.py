"""The lines of records.jsonl."""

import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from neurosym.audit.claims import check_claims
from neurosym.audit.entries import Entry
from neurosym.audit.findings import find
from neurosym.audit.library import Library
from neurosym.audit.options import Options
from neurosym.core.answer import Answer
from neurosym.core.case import Case

FORMAT = 1


@cache
def versions() -> dict[str, Any]:
    libraries = {name: version(name) for name in ("python-sat", "torch", "transformers", "spacy")}
    ours = {"record": FORMAT, "neurosym": version("neurosym-reasoner"), "python": platform.python_version()}
    return ours | libraries


def make_record(
    entry: Entry, answers: list[dict[str, Any]], repeats: int | None, options: Options, library: Library
) -> dict[str, Any]:
    """`answers` go with the entry's cases. Nothing here depends on the clock or on the working folder."""
    sides = [
        {**answer, "inputs": _inputs(case, options), "hashes": _hashes(case, library)}
        for case, answer in zip(entry.cases, answers, strict=True)
    ]
    answer = sides[0] if sides else {"error": entry.error, "inputs": None, "hashes": None}
    record = {
        "format": Answer.format,
        "id": entry.id,
        "row": entry.row,
        "finding": find(answer, entry.recorded, options.review_below),
        "recorded_decision": entry.recorded,
        "review_below": options.review_below,
        "repeats": repeats,
        **answer,
        "cells": entry.cells,
        "versions": versions(),
    }
    if entry.claims is not None:
        record["claims"] = check_claims(entry.claims, answer)
    if len(sides) > 1:
        record["against"] = sides[1]
    return record


def rules_name(rules: Path, options: Options) -> str:
    """As the row names it, or else the file's name alone."""
    if rules in (options.rules, options.against):
        return rules.name
    folder = options.cases.parent
    return (rules.relative_to(folder) if rules.is_relative_to(folder) else rules).as_posix()


def _inputs(case: Case, options: Options) -> dict[str, Any]:
    """In the form that `neurosym predict` reads."""
    rules = case.rules
    return {
        **({"rules": rules_name(rules, options)} if isinstance(rules, Path) else {"rules_text": rules}),
        "question": case.question,
        "scenario": case.scenario,
        "history": [{"question": turn.question, "answer": turn.answer} for turn in case.history],
        "facts": case.facts,
        "result": case.result,
        "as_of": case.as_of and case.as_of.isoformat(),
        "assume_no_exclusions": case.assume_no_exclusions,
    }


def _hashes(case: Case, library: Library) -> Mapping[str, str | None]:
    policy = library.policy(case.rules)
    return {**policy.hashes, "weights": library.weights_hash if policy.needs_model(case) else None}
