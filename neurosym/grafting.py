"""Adds stray follow-up turns to the graph, as the conditions that the reading of the rules missed."""

from collections.abc import Sequence
from dataclasses import replace

from neurosym.core.answer import Change
from neurosym.core.gap import Stray
from neurosym.core.graph import ConditionGraph
from neurosym.core.reading import State
from neurosym.core.rulebook import Group, Node, negate
from neurosym.decode import Decoding, decode
from neurosym.solvers.budget import Budget

_REASON = "a follow-up question asked about it, and the neural reasoner takes that answer to decide"


def graft(decoding: Decoding, strays: Sequence[Stray], goal: bool, budget: Budget) -> Decoding:
    """For a yes they become another way to meet the goal, and for a no a further requirement."""
    chosen = [stray for stray in strays if stray.said == goal] or strays
    leaves = tuple(stray.condition if stray.said == goal else negate(stray.condition) for stray in chosen)
    added: Node = leaves[0] if len(leaves) == 1 else Group("all" if goal else "any", leaves)
    whole = decoding.whole
    root = Group("any" if goal else "all", (whole.vertices[whole.root].source, added))
    states = {
        stray.condition.id: State(
            float(stray.said), float(not stray.said), 0.0, stray.said, "history", stray.evidence
        )
        for stray in chosen
    }
    structure = replace(ConditionGraph.of(root), constraints=whole.constraints)
    grafted = decode(structure, {**decoding.states, **states}, (), budget)
    role = "an alternative" if goal else "a requirement"
    changes = [
        Change("added", c.id, c.text, c.line, "no condition", role, _REASON)
        for c in (stray.condition for stray in chosen)
    ]
    return replace(grafted, changes=(*decoding.changes, *changes))
