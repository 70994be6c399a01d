"""Draw the logic of made-up rules, and values for their conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from neurosym.core.rulebook import Condition, Group, GroupKind, Node, negate
from neurosym.datasets.entries import Entry, Outcome, slug
from neurosym.datasets.scenarios import can_deny, list_head

_TERMS = (
    "you are a qualifying person",
    "you are in a priority group",
    "you meet the basic test",
    "you meet the status requirement",
    "you are a Category A applicant",
    "you satisfy the special conditions",
    "you have protected status",
    "you are a recognised case",
)
_MAX_DEPTH = 3


@dataclass(frozen=True)
class Rule:
    """The outcome holds when `grant` does and `bar` does not. At least one of the two is there."""

    outcome: Outcome
    grant: Node | None
    bar: Node | None

    @property
    def node(self) -> Node:
        parts: list[Node] = []
        if isinstance(self.grant, Group) and self.grant.kind == "all" and self.grant.id is None:
            parts += self.grant.children
        elif self.grant:
            parts.append(self.grant)
        if self.bar:
            parts.append(negate(self.bar))
        return parts[0] if len(parts) == 1 else Group("all", tuple(parts))


class Shaper:
    """Builds the rules of one document, using each entry and each defined term at most once."""

    def __init__(self, entries: Sequence[Entry], rng: Random) -> None:
        self.unused = list(entries)
        self._terms = rng.sample(_TERMS, len(_TERMS))
        self._rng = rng

    def rule(self, outcome: Outcome, size: int) -> Rule:
        rng = self._rng
        if size <= 3 and rng.random() < 0.1:
            return Rule(outcome, None, self._bar(size))
        barred = min(size - 1, rng.choice((1, 1, 1, 2, 2, 3))) if rng.random() < 0.45 else 0
        grant = self._node(size - barred, rng.choices(("all", "any"), (3, 2))[0], 1)
        return Rule(outcome, grant, self._bar(barred) if barred else None)

    def _bar(self, size: int) -> Node:
        return self._node(size, "any" if self._rng.random() < 0.8 else "all", 2, denials=0.05)

    def _node(self, size: int, kind: GroupKind, depth: int, denials: float = 0.13) -> Node:
        rng = self._rng
        if size == 1:
            return self._literal(self.unused[0], denials)
        if depth == _MAX_DEPTH or size == 2 or rng.random() < (0.55 if size <= 4 else 0.1):
            children = tuple(self._literal(entry, denials) for entry in self._siblings(size))
            if size >= 3 and rng.random() < 0.22:
                return Group("at_least", children, k=rng.randint(2, min(3, size - 1)))
            return Group(kind, children)
        inner = rng.randint(2, min(4, size - 1))
        sizes = [1] * (size - inner) + [inner]
        if sizes.count(1) >= 2 and rng.random() < 0.3:
            sizes = [2, *sizes[2:]]
        if rng.random() < 0.4:
            rng.shuffle(sizes)
        opposite: GroupKind = "any" if kind == "all" else "all"
        parts = (self._node(part, opposite, depth + 1, denials) for part in sizes)
        return Group(kind, tuple(self._dressed(part, kind) for part in parts))

    def _dressed(self, node: Node, parent: GroupKind) -> Node:
        """Now and then, make an inner group a definition or a "none of"."""
        if isinstance(node, Condition) or node.kind == "not":
            return node
        chance = self._rng.random()
        if chance < 0.2 and self._terms:
            term = self._terms.pop()
            return Group(node.kind, node.children, node.k, slug(term), term)
        plain = all(isinstance(child, Condition) for child in node.children)
        return negate(node) if chance > 0.88 and plain and (parent, node.kind) == ("all", "any") else node

    def _siblings(self, size: int) -> list[Entry]:
        """Real lists often share a subject or a verb, so favour entries that do."""
        first, chance = self.unused[0], self._rng.random()
        if chance < 0.4 and list_head(first):
            return sorted(self.unused, key=lambda entry: list_head(entry) != list_head(first))[:size]
        if chance < 0.6:
            return sorted(self.unused, key=lambda entry: not entry.text.startswith("you "))[:size]
        return self.unused[:size]

    def _literal(self, entry: Entry, denials: float) -> Node:
        self.unused.remove(entry)
        condition = Condition(entry.id, entry.text, limit=entry.limit)
        deniable = can_deny(entry) and " or " not in entry.text
        return negate(condition) if deniable and self._rng.random() < denials else condition


def draw_values(node: Node, value: bool | None, rng: Random) -> Iterator[tuple[str, bool | None]]:
    """Give each condition a value so that the node, in three-valued logic, has `value`."""
    if isinstance(node, Condition):
        yield node.id, value
    elif node.kind == "not":
        yield from draw_values(node.children[0], None if value is None else not value, rng)
    else:
        size = len(node.children)
        need = node.k or (size if node.kind == "all" else 1)
        while True:
            values = rng.choices((True, False, None), (3, 3, 4), k=size)
            met, possible = values.count(True) >= need, size - values.count(False) >= need
            if (True if met else None if possible else False) is value:
                break
        for child, its_value in zip(node.children, values, strict=True):
            yield from draw_values(child, its_value, rng)
