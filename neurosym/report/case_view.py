"""One answer as the data that a page's script draws. All its wording is chosen here."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from neurosym.cli.streams import printable
from neurosym.report.clauses import VALUE_WORDS, Json, Node, deciding, leaves, place, quote, result_holds
from neurosym.report.console import group_name
from neurosym.report.passages import mark

_BASES = {
    "fact": "Given",
    "history": "From a follow-up answer",
    "arithmetic": "Worked out",
    "scenario": "From the scenario",
    "assumption": "Assumed",
    "constraint": "Follows from what else is known",
    "document": "Stated in the document",
}
_HEADLINES = {
    "yes": "Yes",
    "no": "No",
    "inquire": "It depends",
    "conflict": "No answer: the facts contradict each other or the rules",
    "irrelevant": "These rules do not answer the question",
}
_OPEN = {"to_check": "to check", "implied": "not needed"}
# Inside a script element, these could end it or open a comment.
_MARKUP = str.maketrans({character: f"\\u{ord(character):04x}" for character in "<>&"})
_REMEMBERED = 50_000


class Pool:
    """Writes the items of a JSON array. Cases share most of their texts and nodes, so each is written once
    and is then known by its index."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write, self._count = write, 0
        self._known: dict[str | tuple[Any, ...], int] = {}

    def add(self, item: Any) -> int:
        text = printable(json.dumps(item, ensure_ascii=False, separators=(",", ":")))
        self._write(",\n" * bool(self._count) + text.translate(_MARKUP))
        self._count += 1
        return self._count - 1

    def put(self, item: str | tuple[Any, ...]) -> int:
        if item not in self._known:
            if len(self._known) >= _REMEMBERED:
                self._known.clear()
            self._known[item] = self.add(item)
        return self._known[item]

    def put_all(self, items: Iterable[str | tuple[Any, ...]]) -> int:
        return self.put(tuple(map(self.put, items)))


def case_view(
    answer: Json, inputs: Json, given: Mapping[str, Any], pool: Pool, sections: Mapping[str, Sequence[str]]
) -> dict[str, Any]:
    """`answer` may be an error, and `given` is the facts as written. Each number is an index in `pool`."""
    scenario = inputs.get("scenario", "")
    trees = [each["tree"] for each in (answer, *_span_answers(answer)) if each.get("tree")]
    read = [leaf for tree in trees for leaf in leaves(tree) if leaf["basis"] in ("scenario", "arithmetic")]
    cited = list(dict.fromkeys(leaf["evidence"] for leaf in read if leaf["evidence"]))
    pieces = mark(scenario, dict(enumerate(cited, 1)))
    found = {number for _, numbers in pieces for number in numbers}
    numbers = {text: number for number, text in enumerate(cited, 1) if number in found}
    turns = [(turn["question"], turn["answer"]) for turn in inputs.get("history", ())]
    view = {
        "question": pool.put(inputs.get("question", "")),
        "scenario": pool.put_all(pieces),
        "given": pool.put_all([*((name, _shown(value)) for name, value in given.items()), *turns]),
    }
    if "decision" in answer:
        sections = {**sections, **_sections(answer)}
        decisive = {leaf["id"] for leaf in deciding(answer)}
        view |= {
            "decision": pool.put(answer["decision"]),
            "headline": pool.put(_headline(answer)),
            "result": pool.put(_result(answer)),
            "confidence": pool.put(_percent(answer["confidence"])),
            "spans": pool.put_all(_span(each, answer, numbers, pool) for each in _span_answers(answer)),
        }
        if answer["tree"]:
            view["tree"] = _node(answer["tree"], decisive, answer["decision"], numbers, pool)
    view["sections"] = pool.put_all((title, *lines) for title, lines in sections.items() if lines)
    return view


def _node(
    node: Node, decisive: Collection[str], decision: str, numbers: Mapping[str, int], pool: Pool
) -> int:
    """Its wording, value, reason to stand out, grounds and number of its evidence, then its children."""
    group = "children" in node
    kind = group_name(node["kind"], node.get("k")) if group else ""
    wording = pool.put((kind, node.get("text", ""), node.get("id", ""), place(node)))
    value = VALUE_WORDS[node["value"]]
    if group:
        children = [_node(child, decisive, decision, numbers, pool) for child in node["children"]]
        return pool.put((wording, value, "", "", 0, *children))
    if decision != "conflict":
        value = _OPEN.get(node["state"], value)
    stress = "" if node["id"] not in decisive else "missing" if node["value"] is None else "deciding"
    return pool.put((wording, value, stress, _grounds(node), numbers.get(node["evidence"], 0)))


def _grounds(condition: Node) -> str:
    basis, evidence = condition["basis"], condition["evidence"]
    words = _BASES.get(basis, "") if condition["value"] is not None else "Not settled" if evidence else ""
    if condition["value"] is not None and basis in ("scenario", "arithmetic", "history"):
        words += f", {_percent(condition['probabilities'][condition['state']])} sure"
    return f"{words}: {f'“{evidence}”' if basis == 'scenario' else evidence}" if evidence else words


def _span_answers(answer: Json) -> list[Json]:
    return [each for each in answer.get("answers", ()) if "source" in each]


def _span(span: Json, answer: Json, numbers: Mapping[str, int], pool: Pool) -> tuple[Any, ...]:
    """Its text, its source, where that is, and the tree of its own conditions if it has any."""
    own = (
        [_node(span["tree"], span["to_check"], answer["decision"], numbers, pool)] if span.get("tree") else []
    )
    return span["text"], span["source"], place(span), *own


def _headline(answer: Json) -> str:
    proviso = answer["assumptions"] and answer["decision"] in ("yes", "no")
    return _HEADLINES[answer["decision"]] + (", assuming that no exclusion applies" if proviso else "")


def _result(answer: Json) -> str:
    if not (result := answer["result"]):
        return ""
    lead = {True: "This holds", False: "This does not hold", None: "Result"}[result_holds(answer)]
    if answer["decision"] == "inquire":
        lead = f"The answer is {'no' if result['negated'] else 'yes'} if this holds"
    return f"{lead}: {result['text'] or result['id']}" + (f" ({place(result)})" if place(result) else "")


def _sections(answer: Json) -> dict[str, list[str]]:
    turn = answer["what_if"] or {"decision": "", "change": [], "given": []}
    return {
        "These cannot all be true": answer["conflict"],
        "Next question": [answer["follow_up"]] if answer["follow_up"] else [],
        "Answers that are ruled out": [each["text"] for each in answer.get("ruled_out", ())],
        f"It would be {turn['decision']} with": [
            *(f"{quote(each)} instead" for each in turn["change"]),
            *(f"{quote(each)}, which is not yet known" for each in turn["given"]),
        ],
        "Assumed, not checked": [quote(each) for each in answer["assumptions"]],
        "Proved by cases": [
            f"If {_values(case['suppose'])}"
            + (f", then {_values(case['then'])}, so" if case["then"] else ",")
            + f" {_group_at(answer['tree'], step['path'])} is {VALUE_WORDS[step['value']]}."
            for step in answer["proof"]
            for case in step["cases"]
        ],
        "Where the neural reasoner differs": [
            f"{each['id']}: {each['text']}" if each["id"] else each["text"]
            for each in answer["disagreements"]
        ],
        "Changed from the first reading": [
            f"{each['text']}: from {each['before']} to {each['after']}, as {each['reason']}"
            for each in answer["changes"]
        ],
        "Warnings": answer["warnings"],
    }


def _group_at(node: Node, path: Sequence[int]) -> str:
    for index in path:
        node = node["children"][index]
    kind = group_name(node["kind"], node.get("k"))
    return node.get("id") or f"the “{kind}” that starts with {leaves(node)[0]['id']}"


def _values(values: Mapping[str, bool]) -> str:
    return " and ".join(f"{name} is {VALUE_WORDS[value]}" for name, value in values.items())


def _percent(chance: float) -> str:
    return "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value))
    return str(value).upper() if isinstance(value, bool) else str(value)
