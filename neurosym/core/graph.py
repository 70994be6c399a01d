"""The goal as a graph, with what is known about it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import networkx as nx

from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_DEPTH, MAX_TREE_NODES
from neurosym.core.rulebook import Condition, Group, Node

Kind = Literal["all", "any", "at_least", "not", "condition"]
# At least one of these ids has the value given.
Clause = Mapping[str, bool]

# Each level of a rule may stand under a `not`, and so may its conditions and the goal.
_MAX_HEIGHT = 2 * MAX_DEPTH + 3


@dataclass(frozen=True)
class Fact:
    """One thing that the user gave, such as `age=70`, and the conditions or definitions that it settles."""

    name: str
    shown: str
    values: Mapping[str, bool]


@dataclass(frozen=True, eq=False)
class Vertex:
    """A node of the graph. `source` gives its wording; its structure may have been edited since."""

    kind: Kind
    children: tuple[str, ...]
    source: Node = field(repr=False)

    @property
    def threshold(self) -> int:
        """How many children must hold. It has no meaning for `not` and `condition`."""
        if self.kind == "at_least" and isinstance(self.source, Group):
            return self.source.k or 0
        return len(self.children) if self.kind == "all" else 1

    def rise(self, values: Mapping[str, bool | None]) -> bool | None:
        """A group's value from its children's alone, in three-valued logic."""
        below = [values.get(child) for child in self.children]
        if self.kind == "not":
            return None if below[0] is None else not below[0]
        if below.count(True) >= self.threshold:
            return True
        return False if len(below) - below.count(False) < self.threshold else None


@dataclass(frozen=True, eq=False)
class ConditionGraph:
    """A goal G, facts F and constraints T. A node's key is its id, or `#n` for a group without one.

    `values` and `constraints` may name conditions, definitions, and ids that the graph lacks.
    """

    dag: nx.DiGraph
    root: str
    values: Mapping[str, bool] = field(default_factory=dict)
    constraints: Sequence[Clause] = ()

    @classmethod
    def of(cls, goal: Node, *others: Node) -> ConditionGraph:
        """The graph of a goal, and of any definitions outside it that facts speak of."""
        vertices: dict[str, Vertex] = {}
        unnamed: dict[int, str] = {}
        path: set[str] = set()

        def add(node: Node) -> str:
            key = node.id or unnamed.setdefault(id(node), f"#{len(unnamed) + 1}")
            if key in path:
                raise InputError(f"'{key}' is defined in terms of itself.")
            if key in vertices:
                return key
            if isinstance(node, Condition):
                vertices[key] = Vertex("condition", (), node)
                return key
            _check_group(node, len(path))
            path.add(key)
            vertices[key] = Vertex(node.kind, tuple(map(add, node.children)), node)
            path.remove(key)
            return key

        roots = [add(node) for node in (goal, *others)]
        _check_size(vertices, roots)
        return cls(_dag(vertices), roots[0])

    @cached_property
    def vertices(self) -> dict[str, Vertex]:
        """Children come before their parents, and conditions in document order."""
        return {key: data["vertex"] for key, data in self.dag.nodes(data=True)}

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        return {key: v.source for key, v in self.vertices.items() if isinstance(v.source, Condition)}

    def below(self, keys: Iterable[str]) -> set[str]:
        """These nodes and all their descendants."""
        return {key for layer in nx.bfs_layers(self.dag, list(keys)) for key in layer}

    def edited(self, edits: Mapping[str, Vertex], *, goal_only: bool = False) -> ConditionGraph:
        """Replace some vertices, keeping every key. `goal_only` drops what the goal no longer reaches."""
        graph = replace(self, dag=_dag({**self.vertices, **edits})) if edits else self
        if not goal_only or len(reached := graph.below([self.root])) == len(graph.vertices):
            return graph
        return replace(self, dag=_dag({key: v for key, v in graph.vertices.items() if key in reached}))

    def evaluate(self, values: Mapping[str, bool]) -> dict[str, bool | None]:
        """Let the conditions' values rise through the groups."""
        risen: dict[str, bool | None] = {}
        for key, vertex in self.vertices.items():
            risen[key] = vertex.rise(risen) if vertex.children else values.get(key)
        return risen

    def polarities(self, top: str) -> dict[str, set[bool]]:
        """For each node under `top`: True if it stands under an even number of `not`s, False if odd."""
        signs = {top: {True}}
        for key, vertex in reversed(self.vertices.items()):
            if key in signs:
                passed = {not sign for sign in signs[key]} if vertex.kind == "not" else signs[key]
                for child in vertex.children:
                    signs.setdefault(child, set()).update(passed)
        return signs

    def variable(self, key: str) -> tuple[str, str]:
        """A quantity is one variable. Anything else is a variable of its own."""
        condition = self.conditions.get(key)
        return ("quantity", condition.limit.quantity) if condition and condition.limit else ("own", key)

    def text(self, key: str) -> str:
        return (self.vertices[key].source.text if key in self.vertices else "") or key


def _dag(vertices: Mapping[str, Vertex]) -> nx.DiGraph:
    dag: nx.DiGraph = nx.DiGraph()
    dag.add_nodes_from((key, {"vertex": vertex}) for key, vertex in vertices.items())
    dag.add_edges_from((key, child) for key, vertex in vertices.items() for child in vertex.children)
    return dag


def _check_group(group: Group, depth: int) -> None:
    if depth > _MAX_HEIGHT:
        raise InputError(f"The rules are nested more than {MAX_DEPTH} deep.")
    if not group.children or (group.kind == "not" and len(group.children) != 1):
        raise InputError(f"A group of kind '{group.kind}' cannot have {len(group.children)} children.")
    if group.kind == "at_least" and group.k is None:
        raise InputError("An 'at least' group must say how many of its conditions are needed.")


def _check_size(vertices: Mapping[str, Vertex], roots: Sequence[str]) -> None:
    height: dict[str, int] = {}
    size: dict[str, int] = {}
    for key, vertex in vertices.items():
        height[key] = 1 + max((height[child] for child in vertex.children), default=0)
        size[key] = 1 + sum(size[child] for child in vertex.children)
    if max(height[root] for root in roots) > _MAX_HEIGHT:
        raise InputError(f"The rules are nested more than {MAX_DEPTH} deep.")
    if size[roots[0]] > MAX_TREE_NODES:
        raise InputError(
            f"With each definition written out, the tree has over {MAX_TREE_NODES:,} nodes. "
            "Split the result into smaller ones."
        )
