"""What is left of a graph once the known values are put in, split into independent parts."""

from collections.abc import Iterable, Mapping

from neurosym.core.graph import ConditionGraph

# A node and a value for it.
Choice = tuple[str, bool]


class Circuit:
    """The open nodes of a graph under some values.

    A *module* is a largest open subtree that shares nothing with the rest, except through its top. It
    can go either way, and each of its open conditions can turn it, so the SAT solver sees one variable.
    Most rules are one module. `tied` names nodes that must stay visible, as constrained ones do.
    `proved` holds values of groups that are known to follow from the rest.
    """

    def __init__(
        self,
        graph: ConditionGraph,
        values: Mapping[str, bool],
        tied: Iterable[str] = (),
        proved: Mapping[str, bool] | None = None,
    ) -> None:
        self.graph = graph
        self.root = graph.root
        self.values = {key: value for key, value in values.items() if key not in graph.vertices}
        self.values |= {key: value for key, value in graph.evaluate(values).items() if value is not None}
        self.values |= proved or {}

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

    def needed(self, key: str, value: bool) -> int:
        """How many open children must have a value for their group to have it."""
        return self.need[key] if value else len(self.children[key]) - self.need[key] + 1

    def helpful(self, nodes: Iterable[str], value: bool) -> set[Choice]:
        """The values of modules that can help these nodes to have a value."""
        seen = {(key, value) for key in nodes}
        stack = list(seen)
        while stack:
            key, wanted = stack.pop()
            if key not in self.closed:
                below = {(child, wanted != self.is_not(key)) for child in self.children[key]} - seen
                seen |= below
                stack.extend(below)
        return {choice for choice in seen if choice[0] in self.closed}

    def leaves(self, module: str) -> list[str]:
        """The open conditions of a module."""
        found, stack = [], [module]
        while stack:
            key = stack.pop()
            stack.extend(reversed(self.children[key]))
            if not self.children[key]:
                found.append(key)
        return found
