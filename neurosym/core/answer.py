"""The answer to one question. Attributes are named like the keys of its JSON form."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, ClassVar, Literal

from neurosym.core.case import Decision

ConditionState = Literal["entailed", "contradicted", "to_check", "implied"]

_CONDITION_KEYS = "kind id text statement value state line page quantity probabilities basis evidence"


@dataclass(frozen=True)
class ResultInfo:
    """The result that was asked about. When `negated`, the answer is yes if it does not hold."""

    id: str
    text: str
    line: int | None = None
    negated: bool = False
    page: int | None = None


@dataclass(frozen=True)
class Candidate:
    """An answer that is still possible, and the ids of the conditions that it waits on."""

    text: str
    to_check: tuple[str, ...] = ()


@dataclass(frozen=True)
class SpanAnswer(Candidate):
    """An answer in the document's words. It waits on the result's conditions and on those in `tree`."""

    line: int | None = None
    # The sentence or row that it stands in.
    source: str = ""
    tree: TreeNode | None = None
    page: int | None = None


@dataclass(frozen=True)
class OpenCondition:
    id: str
    text: str


@dataclass(frozen=True)
class ValuedCondition:
    id: str
    text: str
    value: bool


@dataclass(frozen=True)
class Output:
    """What one side, neural or symbolic, concluded by itself."""

    decision: Decision
    to_check: tuple[str, ...] = ()


@dataclass(frozen=True)
class WhatIf:
    """The decision would be `decision` after the fewest `change`s, if the unknowns went as in `given`."""

    decision: Decision
    change: tuple[ValuedCondition, ...]
    given: tuple[ValuedCondition, ...] = ()


@dataclass(frozen=True)
class ProofCase:
    """With `suppose`, the constraints force `then`, and values rise through the group."""

    suppose: Mapping[str, bool]
    then: Mapping[str, bool]


@dataclass(frozen=True)
class ProofStep:
    """The group reached from the root by the child indexes in `path` has `value` in every possible case."""

    path: tuple[int, ...]
    value: bool
    cases: tuple[ProofCase, ...]


@dataclass(frozen=True)
class Disagreement:
    """Where the neural reasoner departs from the solver. `id` is None for the decision as a whole."""

    id: str | None
    reason: Literal["needless", "missed", "unsupported"]
    text: str


@dataclass(frozen=True)
class Change:
    """A guess of the models that was overruled."""

    kind: Literal["state", "type", "optional"]
    id: str | None
    text: str
    line: int | None
    before: str
    after: str
    reason: str
    page: int | None = None


@dataclass(frozen=True)
class TreeNode:
    kind: Literal["all", "any", "at_least", "not", "condition"]
    value: bool | None = None
    children: tuple[TreeNode, ...] = ()
    k: int | None = None
    id: str | None = None
    text: str = ""
    line: int | None = None
    # The rest, except for the page, is for conditions only.
    statement: str = ""
    state: ConditionState | None = None
    probabilities: Mapping[str, float] | None = None
    basis: str | None = None
    evidence: str = ""
    quantity: str | None = None
    page: int | None = None

    def conditions(self) -> Iterator[TreeNode]:
        """Each condition once, in document order."""
        seen = set()
        stack = [self]
        while stack:
            node = stack.pop()
            stack.extend(reversed(node.children))
            if node.kind == "condition" and node.id not in seen:
                seen.add(node.id)
                yield node

    def to_dict(self) -> dict[str, Any]:
        if self.kind == "condition":
            return {key: _plain(getattr(self, key)) for key in _CONDITION_KEYS.split()}
        optional = {
            "k": self.k,
            "id": self.id,
            "text": self.text or None,
            "line": self.line,
            "page": self.page,
        }
        return {
            "kind": self.kind,
            **{key: value for key, value in optional.items() if value is not None},
            "value": self.value,
            "children": list(map(TreeNode.to_dict, self.children)),
        }


@dataclass(frozen=True)
class Answer:
    """A decision with the tree that proves it. docs/answers.md describes each field."""

    format: ClassVar[int] = 1

    decision: Decision
    confidence: float
    result: ResultInfo | None = None
    answers: tuple[Candidate, ...] = ()
    # When no span is still possible, those that the document gives.
    ruled_out: tuple[SpanAnswer, ...] = ()
    to_check: tuple[OpenCondition, ...] = ()
    explanations: tuple[Mapping[str, bool], ...] = ()
    explanations_cut: bool = False
    constraints: tuple[Mapping[str, bool], ...] = ()
    follow_up: str | None = None
    why_not: tuple[ValuedCondition, ...] = ()
    what_if: WhatIf | None = None
    conflict: tuple[str, ...] = ()
    assumptions: tuple[ValuedCondition, ...] = ()
    proof: tuple[ProofStep, ...] = ()
    neural: Output | None = None
    symbolic: Output | None = None
    agree: bool | None = None
    disagreements: tuple[Disagreement, ...] = ()
    changes: tuple[Change, ...] = ()
    warnings: tuple[str, ...] = ()
    tree: TreeNode | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"format": self.format, **_plain(self)}

    def to_json(self, indent: int | None = None) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False, indent=indent)


def _plain(value: Any) -> Any:
    if isinstance(value, TreeNode):
        return value.to_dict()
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else value
