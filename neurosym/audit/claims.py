"""Checks the conditions that some other system says are unsatisfied."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from neurosym.audit.columns import fold
from neurosym.core.errors import InputError
from neurosym.datasets.overlap import content_words, overlap
from neurosym.report.clauses import Node, carriers, deciding, leaves, result_holds, uses

_LEAST_OVERLAP = 0.6
# A claim about several conditions, such as a quantity's, is as good as its best. The first two are right.
_VERDICTS = {
    "failed": "fails",
    "open": "is still to check",
    "needless": "makes no difference",
    "met": "is satisfied",
    "unmatched": "matches no single condition",
}


@dataclass(frozen=True)
class Claims:
    items: tuple[str, ...]
    # Whether they are meant to give the reason for a refusal too. A list to check is empty for one.
    with_failures: bool


def read_claims(cell: Any, heading: str) -> Claims:
    """A list, or text with semicolons, bars or line breaks between its items."""
    if isinstance(cell, str) and cell.strip().startswith("["):
        try:
            cell = json.loads(cell)
        except (ValueError, RecursionError):
            cell = re.sub(r"""['"]\s*,\s*['"]""", ";", cell).strip("[]'\" ")
    if isinstance(cell, str):
        cell = [] if fold(cell) in ("none", "nothing") else re.split(r"[;|\n]", cell)
    items = cell if isinstance(cell, list) else [cell]
    items = [item.get("id") or item.get("text") if isinstance(item, dict) else item for item in items]
    if not all(isinstance(item, str) for item in items):
        raise InputError("Give the conditions' names or wording, with semicolons between them.")
    return Claims(tuple(dict.fromkeys(filter(None, map(str.strip, items)))), fold(heading) != "to_check")


def check_claims(claims: Claims, answer: Mapping[str, Any]) -> dict[str, Any] | None:
    """None where the answer proves nothing to check them against."""
    if answer.get("decision") not in ("yes", "no", "inquire"):
        return None
    nodes = list(uses(answer))
    holds = result_holds(answer)
    checked, covered, failed = [], set(), set()
    for claim in (part for whole in claims.items for part in _parts(whole, nodes)):
        matched = _matches(claim, nodes)
        verdicts = {_verdict(node, wanted, holds) for node, wanted in matched} or {"unmatched"}
        verdict = min(verdicts, key=list(_VERDICTS).index)
        checked.append({"claim": claim, "ids": list({n["id"]: 0 for n, _ in matched}), "verdict": verdict})
        covered |= {leaf["id"] for node, _ in matched for leaf in leaves(node)}
        failed |= {node["id"] for node, wanted in matched if node["value"] == (not wanted)}
    # One sufficient reason for a refusal is enough, but an open case needs all that is to check.
    explained = holds or (holds is False and (not claims.with_failures or _rises(answer["tree"], failed)))
    missed = [] if explained else [node["id"] for node in deciding(answer) if node["id"] not in covered]
    right = not missed and all(each["verdict"] in ("failed", "open") for each in checked)
    return {"right": right, "claimed": checked, "missed": missed}


def claims_note(claims: Mapping[str, Any]) -> list[str]:
    said = [f"'{each['claim']}' {_VERDICTS[each['verdict']]}." for each in claims["claimed"]]
    return said + [f"'{name}' is left out." for name in claims["missed"]]


def _parts(claim: str, nodes: Sequence[tuple[Node, bool]]) -> list[str]:
    """Commas separate names, but not the words of a clause."""
    parts = [part.strip() for part in claim.split(",") if part.strip()]
    named = any(_named(part, nodes) for part in parts) and not _named(claim, nodes)
    return parts if named else [claim]


def _named(claim: str, nodes: Sequence[tuple[Node, bool]]) -> list[tuple[Node, bool]]:
    for key in ("id", "quantity", "text", "statement"):
        if found := [
            (n, wanted) for n, wanted in nodes if n.get("id") and fold(n.get(key) or "") == fold(claim)
        ]:
            return found
    return []


def _matches(claim: str, nodes: Sequence[tuple[Node, bool]]) -> list[tuple[Node, bool]]:
    if named := _named(claim, nodes):
        return named
    words = content_words(claim)
    scores = {
        node["id"]: (overlap(claim, text), len(words & content_words(text)))
        for node, _ in nodes
        if node.get("id") and (text := node.get("text"))
    }
    best = max(scores.values(), default=(0.0, 0))
    nearest = [name for name, score in scores.items() if score == best and score[0] >= _LEAST_OVERLAP]
    return [(node, wanted) for node, wanted in nodes if [node.get("id")] == nearest]


def _verdict(node: Node, wanted: bool, holds: bool | None) -> str:
    if node["value"] == wanted:
        return "met"
    if node["value"] is not None:
        return "needless" if holds else "failed"
    return "open" if any(leaf["state"] == "to_check" for leaf in leaves(node)) else "needless"


def _rises(node: Node, failed: Collection[str]) -> bool:
    """Whether the nodes that were rightly claimed to fail give this one its value by themselves."""
    if node.get("id") in failed or "children" not in node or node["value"] is None:
        return node.get("id") in failed
    rising, needed = carriers(node)
    return sum(_rises(child, failed) for child in rising) >= needed
