"""What a document says, before any question or scenario."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from neurosym.core.document import Document, Source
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
class Offer:
    """One answer that is not yes or no, in the document's words."""

    text: str
    # The rest of its sentence or row.
    before: str = ""
    after: str = ""
    line: int | None = None
    # Its own conditions, such as its row of a table.
    rule: Node | None = None

    @property
    def source(self) -> str:
        gap = " " if self.before and self.before[-1] not in "([“‘" else ""
        closing = self.after[:1] in ".,;:)]!?'’”"
        return f"{self.before}{gap}{self.text}{'' if closing else ' '}{self.after}"


@dataclass(frozen=True)
class Schedule:
    """The alternative answers to one question, such as a column of rates."""

    offers: tuple[Offer, ...]
    # What they are, where their own sentences do not say: a column's heading or a list's lead-in.
    text: str = ""
    topic: str = ""
    # The id of the result that must hold for any of them to apply.
    result: str | None = None

    @property
    def rules(self) -> list[Node]:
        return [offer.rule for offer in self.offers if offer.rule is not None]


@dataclass(frozen=True)
class Rulebook:
    """Results, definitions and conditions share one name space."""

    results: tuple[Result, ...]
    unread: tuple[Passage, ...] = ()
    source: Source | None = None
    warnings: tuple[str, ...] = ()
    # Those of each result in turn, then those of none.
    schedules: tuple[Schedule, ...] = ()
    # The text in which to look for other answers. A .rules file has only its own.
    document: Document | None = field(default=None, compare=False, repr=False)
    # The page of each source line, where that is known.
    pages: Mapping[int, int] = field(default_factory=dict, compare=False, repr=False)

    @property
    def rules(self) -> list[Node]:
        """The conditions of every result and of every answer."""
        own = [rule for schedule in self.schedules for rule in schedule.rules]
        return [*(result.rule for result in self.results), *own]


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


def all_of(nodes: Iterable[Node | None]) -> Node | None:
    parts = tuple(part for node in nodes for part in conjuncts(node))
    return Group("all", parts) if len(parts) > 1 else next(iter(parts), None)


def conjuncts(node: Node | None) -> tuple[Node, ...]:
    if isinstance(node, Group) and node.kind == "all" and node.id is None:
        return node.children
    return () if node is None else (node,)


def negate(node: Node) -> Node:
    if isinstance(node, Group) and node.kind == "not" and node.id is None:
        return node.children[0]
    return Group("not", (node,))
