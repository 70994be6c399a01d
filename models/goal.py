"""A goal as a flat list of nodes, which the reasoning module and the soft circuit both work on."""

from dataclasses import dataclass, field

from neurosym.core.reading import Problem
from neurosym.core.rulebook import Condition, Node

# Attention is quadratic in the nodes. A larger goal is left to the solver alone.
MAX_NODES = 512


@dataclass
class Slot:
    """A group or a condition, with any `not` above it folded in. A condition used twice has two slots."""

    node: Node
    parent: int
    negated: bool
    # Whether an odd number of `not`s stand between it and the answer.
    opposed: bool
    depth: int
    children: list[int] = field(default_factory=list)


def flatten(problem: Problem) -> list[Slot] | None:
    """Parents first, from the root at 0. A definition that is settled outright has no children."""
    slots: list[Slot] = []
    stack: list[tuple[Node, int, bool]] = [(problem.result.rule, -1, problem.negated)]
    while stack:
        node, parent, negated = stack.pop()
        state = problem.evidence.states.get(node.id or "")
        leaf = isinstance(node, Condition) or (state is not None and state.value is not None)
        if not leaf and not isinstance(node, Condition) and node.kind == "not":
            stack.append((node.children[0], parent, not negated))
            continue
        if len(slots) == MAX_NODES:
            return None
        above = slots[parent] if parent >= 0 else None
        if above is not None:
            above.children.append(len(slots))
        slots.append(
            Slot(
                node,
                parent,
                negated,
                negated != bool(above and above.opposed),
                above.depth + 1 if above else 0,
            )
        )
        if not leaf and not isinstance(node, Condition):
            stack += [(child, len(slots) - 1, False) for child in reversed(node.children)]
    return slots


def leaves(slots: list[Slot]) -> list[int]:
    return [i for i, slot in enumerate(slots) if not slot.children]
