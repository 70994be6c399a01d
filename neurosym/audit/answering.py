"""Answers cases in order. It is the only part of an audit that asks the reasoner."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

from neurosym.audit.library import Library
from neurosym.core.case import Case
from neurosym.core.errors import ModelError, NeurosymError

# An answer's size goes by the size of its rules, so larger rules keep fewer answers.
_KEPT_CONDITIONS = 40_000


def answer_cases(cases: Iterable[Case], library: Library) -> Iterator[dict[str, Any]]:
    """Yield each case's answer in its JSON form, or {"error": ...}. Answers share parts: do not change them.

    The caller allows for `cases` being read ahead of the answers.
    """
    kept: OrderedDict[Hashable, dict[str, Any]] = OrderedDict()
    for case in cases:
        try:
            answer = _answer(case, library, kept)
        except ModelError:
            raise
        except NeurosymError as error:
            answer = {"error": str(error)}
        except Exception as error:
            # A fault in one case must not cost the rest of a long run.
            answer = {"error": f"neurosym failed on this case: {type(error).__name__}: {error}"}
        yield answer


def _answer(case: Case, library: Library, kept: OrderedDict[Hashable, dict[str, Any]]) -> dict[str, Any]:
    """Ages 70 and 71 settle the same conditions, so they share an answer but for its evidence."""
    policy = library.policy(case.rules)
    facts = [each for name, value in case.facts.items() for each in policy.resolve(name, value, case.as_of)]
    settled = tuple((fact.name, *fact.values.items()) for fact, _ in facts)
    key = (settled, *(value for name, value in vars(case).items() if name not in ("id", "facts")))
    if key in kept:
        kept.move_to_end(key)
        answer = kept[key]
    else:
        answer = library._answer(case).to_dict()
        # These two quote the values as they were given.
        if not answer["conflict"] and not answer["changes"]:
            kept[key] = answer
        while len(kept) * (len(policy.names.nodes) + 1) > _KEPT_CONDITIONS:
            kept.popitem(last=False)
    evidence = {name: sums.get(name, fact.shown) for fact, sums in facts for name in fact.values}
    spans = {key: [_restated(each, evidence) for each in answer[key]] for key in ("answers", "ruled_out")}
    return _restated(answer, evidence) | spans


def _restated(holder: dict[str, Any], evidence: Mapping[str, str]) -> dict[str, Any]:
    return holder | {"tree": _with_evidence(holder["tree"], evidence)} if holder.get("tree") else holder


def _with_evidence(node: dict[str, Any], evidence: Mapping[str, str]) -> dict[str, Any]:
    if "children" in node:
        return node | {"children": [_with_evidence(child, evidence) for child in node["children"]]}
    given = node["basis"] == "fact" and node["id"] in evidence
    return node | {"evidence": evidence[node["id"]]} if given else node
