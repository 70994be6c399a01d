"""What is left of a graph once the known values are put in, split into independent parts."""

from collections.abc import Iterable, Mapping

from neurosym.core.graph import ConditionGraph


class Circuit:
    """The open nodes of a graph under some values.

    A *module* is a largest open subtree that shares nothing with the rest, except through its top. It
    can go either way, and each of its open conditions can turn it, so the SAT solver sees one variable.
    Most rules are one module. `tied` names nodes that must stay visible, as constrained ones do.
    """

    def __init__(self, graph: ConditionGraph, values: Mapping[str, bool], tied: Iterable[str] = ()) -> None:
        self.graph = graph
        self.root = graph.root
        self.values = {key: value for key, value in values.items() if key not in graph.vertices}
        self.values |= {key: value for key, value in graph.evaluate(values).items() if value is not None}

        # A value given to a definition does not rise from its conditions: it constrains them.
        given = [{key: value} for key, value in values.items() if self.values.get(key) != value]
        self.constraints = [
            {key: value for key, value in clause.items() if key not in self.values}
            for clause in (*graph.constraints, *given)
            if not any(self.values.get(key) == value for key, value in clause.items())
        ]
        self.tied = {key for clause in self.constraints for key in clause}.union(tied)

        self.children: dict[str, list[str]] = {}
        self.parents: dict[str, list[str]] = {}
        self.need: dict[str, int] = {}
        for key, vertex in graph.vertices.items():
            if key not in self.values:
                self.children[key] = [child for child in vertex.children if child not in self.values]
                self.need[key] = vertex.threshold - sum(self.values.get(c, False) for c in vertex.children)
                self.parents[key] = []
                for child in self.children[key]:
                    self.parents[child].append(key)

        self.closed: set[str] = set()
        for key, children in self.children.items():
            if all(map(self._private, children)):
                self.closed.add(key)

    def _private(self, key: str) -> bool:
        return key in self.closed and len(self.parents[key]) == 1 and key not in self.tied

    def is_not(self, key: str) -> bool:
        return self.graph.vertices[key].kind == "not"

    @property
    def independent(self) -> bool:
        """Whether the goal is one unconstrained module, so that no SAT call is needed."""
        return self.root in self.closed and self.root not in self.tied

    def signs(self, top: str) -> dict[str, set[bool]]:
        """The modules that `top` depends on, each with those of its values that can help `top` to hold."""
        signs = {top: {True}}
        for key in reversed(self.children):
            if key in signs and key not in self.closed:
                passed = {not sign for sign in signs[key]} if self.is_not(key) else signs[key]
                for child in self.children[key]:
                    signs.setdefault(child, set()).update(passed)
        return {key: signs[key] for key in self.children if key in signs and key in self.closed}

    def leaves(self, module: str) -> list[str]:
        """The open conditions of a module."""
        found, stack = [], [module]
        while stack:
            key = stack.pop()
            stack.extend(reversed(self.children[key]))
            if not self.children[key]:
                found.append(key)
        return found
