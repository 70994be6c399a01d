"""Answers an audit's cases in order. It is the only part of an audit that asks the reasoner."""

from collections import OrderedDict
from collections.abc import Generator, Hashable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from neurosym.audit.entries import Entry
from neurosym.audit.library import Library
from neurosym.bulk import Failure, JsonJob, Runner, Task, answer_all
from neurosym.core.case import Case

# An answer's size goes by the size of its rules, so larger rules keep fewer answers.
_KEPT_CONDITIONS = 40_000


@dataclass
class _Item:
    entry: Entry
    # None for a row that could not be read.
    case: Case | None
    # Ages 70 and 71 settle the same conditions, so they have one key, and one answer but for its evidence.
    key: Hashable = None
    evidence: Mapping[str, str] | None = None


def answer_entries(
    entries: Iterable[Entry], job: JsonJob, library: Library, runner: Runner
) -> Generator[tuple[Entry, list[dict[str, Any]]], None, None]:
    """With each entry, its answers in their JSON form, or {"error": ...}. They share parts: change none."""
    kept: OrderedDict[Hashable, dict[str, Any]] = OrderedDict()

    def task_of(item: _Item) -> Task | dict[str, Any] | None:
        if item.case is None:
            return None
        item.key, item.evidence = _settled(item.case, library)
        return kept.get(item.key) or Task(item.case)

    own: list[dict[str, Any]] = []
    with closing(answer_all(job, _items(entries), task_of, runner, library._read)) as answered:
        for item, answer in answered:
            if isinstance(answer, Failure):
                own.append({"error": answer.message})
            elif item.case is not None:
                own.append(_with_own_evidence(answer, item.evidence or {}))
                # These two quote the values as they were given.
                if not answer["conflict"] and not answer["changes"]:
                    kept[item.key] = answer
                    kept.move_to_end(item.key)
                while len(kept) * (len(library.policy(item.case.rules).names.nodes) + 1) > _KEPT_CONDITIONS:
                    kept.popitem(last=False)
            if len(own) == len(item.entry.cases):
                yield item.entry, own
                own = []


def _items(entries: Iterable[Entry]) -> Iterator[_Item]:
    """A row with an error takes a place too, so that a file of them is not read far ahead."""
    return (_Item(entry, case) for entry in entries for case in entry.cases or (None,))


def _settled(case: Case, library: Library) -> tuple[Hashable, dict[str, str]]:
    policy = library.policy(case.rules)
    facts = [each for name, value in case.facts.items() for each in policy.resolve(name, value, case.as_of)]
    settled = tuple((fact.name, *fact.values.items()) for fact, _ in facts)
    key = (settled, *(value for name, value in vars(case).items() if name not in ("id", "facts")))
    return key, {name: sums.get(name, fact.shown) for fact, sums in facts for name in fact.values}


def _with_own_evidence(answer: dict[str, Any], evidence: Mapping[str, str]) -> dict[str, Any]:
    spans = {key: [_restated(each, evidence) for each in answer[key]] for key in ("answers", "ruled_out")}
    return _restated(answer, evidence) | spans


def _restated(holder: dict[str, Any], evidence: Mapping[str, str]) -> dict[str, Any]:
    return holder | {"tree": _with_evidence(holder["tree"], evidence)} if holder.get("tree") else holder


def _with_evidence(node: dict[str, Any], evidence: Mapping[str, str]) -> dict[str, Any]:
    if "children" in node:
        return node | {"children": [_with_evidence(child, evidence) for child in node["children"]]}
    given = node["basis"] == "fact" and node["id"] in evidence
    return node | {"evidence": evidence[node["id"]]} if given else node
