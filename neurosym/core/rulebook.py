"""What a document says, before any question or scenario."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from neurosym.core.document import Source
from neurosym.core.outline import Candidate
from neurosym.core.quantity import Limit

GroupKind = Literal["all", "any", "at_least", "not"]


@dataclass(frozen=True)
class Condition:
    """A leaf. Within a Rulebook, conditions with one id are equal."""

    id: str
    # The document's own wording, and the words from its lead-in or sentence that make it a statement.
    text: str
    before: str = ""
    after: str = ""
    line: int | None = None
    limit: Limit | None = None
    # A passage that could not be read. Only a fact or a follow-up answer can settle it.
    opaque: bool = False
    # The probability, to two places, that this is no condition at all.
    doubt: float = 0.0
    # The candidate that it was made from, through which training reaches the structure heads.
    origin: Candidate | None = field(default=None, compare=False, repr=False)

    @property
    def statement(self) -> str:
        return " ".join(part for part in (self.before, self.text, self.after) if part)


@dataclass(frozen=True)
class Group:
    """An inner node, with at least one child; `not` has exactly one. A definition has an id and text."""

    kind: GroupKind
    children: tuple[Node, ...]
    k: int | None = None
    id: str | None = None
    text: str = ""
    line: int | None = None
    # The probability, to two places, that an `all` is really an `any`, or the reverse.
    doubt: float = 0.0
    origin: Candidate | None = field(default=None, compare=False, repr=False)


Node = Condition | Group


@dataclass(frozen=True)
class Result:
    """Something that a document grants, demands or rules out. `text` is true exactly when `rule` is."""

    id: str
    text: str
    rule: Node
    line: int | None = None
    # The headings that it stands under, which help to match it to a question.
    topic: str = ""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Passage:
    text: str
    line: int | None = None


@dataclass(frozen=True)
class Rulebook:
    """Results, definitions and conditions share one name space."""

    results: tuple[Result, ...]
    unread: tuple[Passage, ...] = ()
    source: Source | None = None
    warnings: tuple[str, ...] = ()


def walk(*roots: Node) -> Iterator[Node]:
    """Yield each node once, parents first and in document order, however often it is used."""
    seen: set[str | int] = set()
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        key = node.id or id(node)
        if key not in seen:
            seen.add(key)
            yield node
            if isinstance(node, Group):
                stack.extend(reversed(node.children))


def conditions(*roots: Node) -> list[Condition]:
    return [node for node in walk(*roots) if isinstance(node, Condition)]


def negate(node: Node) -> Node:
    if isinstance(node, Group) and node.kind == "not" and node.id is None:
        return node.children[0]
    return Group("not", (node,))
