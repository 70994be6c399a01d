"""Works an answer out again from its tree, values and constraints, as docs/answers.md defines them.

It reads only the JSON, and uses decision diagrams where the solver uses SAT, so that they share no fault.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from neurosym.audit.diagram import FALSE, TRUE, Diagram

Json = Mapping[str, Any]
_WORDS = {True: "true", False: "false", None: "unknown"}


def faults(answer: Json) -> Iterator[str]:
    """Each way in which the answer does not follow. Raises KeyError, TypeError or ValueError if malformed."""
    decision, tree = answer["decision"], answer["tree"]
    listed = [condition["id"] for condition in answer["to_check"]]
    if decision in ("irrelevant", "conflict"):
        # Neither rests on the tree, so only their form can be checked.
        if listed or (tree is not None if decision == "irrelevant" else not _is_conflict(answer)):
            yield f"it says {decision}, but holds the tree or the conditions of another decision"
        return
    if tree is None:
        yield f"it says {decision}, but has no tree"
        return
    leaves: dict[str, Json] = {}
    for node in _nodes(tree):
        if not isinstance(node["value"], bool | None):
            raise ValueError(f"a value is {node['value']!r}")
        if node["kind"] == "condition" and leaves.setdefault(node["id"], node) != node:
            yield f"the uses of {node['id']} differ"
    constraints = answer.get("constraints", [])
    given = {
        name: leaf["value"]
        for name, leaf in leaves.items()
        if leaf["value"] is not None and leaf.get("basis") != "constraint"
    }
    worlds = _Worlds(tree, leaves, constraints, given)
    if worlds.possible == FALSE:
        yield "its values break its constraints"
        return
    follows = {True: "yes", False: "no", None: "inquire"}[worlds.forced(tree)]
    if decision != follows:
        yield f"it says {decision}, but its tree gives {follows}"
    to_check = worlds.to_check() if follows == "inquire" else []
    if sorted(listed) != sorted(to_check):
        yield f"it lists {_names(listed)} to check, but its tree gives {_names(to_check)}"
    for node in _nodes(tree):
        if node["value"] != (value := worlds.forced(node)):
            name = node.get("id") or f"a group of kind {node['kind']}"
            yield f"{name} is shown as {_WORDS[node['value']]}, but is {_WORDS[value]}"
    for name, leaf in leaves.items():
        states = {
            True: "entailed",
            False: "contradicted",
            None: "to_check" if name in to_check else "implied",
        }
        if leaf.get("state", state := states[leaf["value"]]) != state:
            yield f"the state of {name} is shown as {leaf['state']}, but is {state}"
    yield from _reason_faults(answer, worlds)


def _reason_faults(answer: Json, worlds: "_Worlds") -> Iterator[str]:
    explanations = answer.get("explanations", [])
    for values in explanations:
        if not worlds.explains(values) or any(worlds.explains(_without(values, name)) for name in values):
            yield f"the explanation of {_names(list(values))} is not a minimal way to a yes"
    if answer.get("explanations_cut") is False:
        covered = worlds.logic.at_least(1, [worlds.logic.all(worlds.literals(v)) for v in explanations])
        if worlds.logic.all([worlds.yes, worlds.logic.negate(covered)]) != FALSE:
            yield "its explanations leave out a way to a yes"
    if reasons := {each["id"]: each["value"] for each in answer.get("why_not", [])}:
        alone = _Worlds(worlds.tree, worlds.leaves, answer.get("constraints", []), reasons)
        if alone.yes != FALSE or any(worlds.leaves[name]["value"] != v for name, v in reasons.items()):
            yield "the conditions in why_not do not force a no"


class _Worlds:
    """All the assignments to a tree's conditions that fit the given values and the constraints."""

    def __init__(
        self, tree: Json, leaves: Mapping[str, Json], constraints: Sequence[Json], given: Mapping[str, bool]
    ) -> None:
        self.tree, self.leaves, self.logic = tree, leaves, Diagram()
        # A quantity is one variable, and any other condition is a variable of its own.
        self.variables: dict[tuple[str, str], list[str]] = {}
        for name, leaf in leaves.items():
            key = ("quantity", leaf["quantity"]) if leaf.get("quantity") else ("own", name)
            self.variables.setdefault(key, []).append(name)
        self.index = {name: i for i, name in enumerate(n for names in self.variables.values() for n in names)}
        self.formulas = {
            name: (TRUE if given[name] else FALSE) if name in given else self.logic.variable(i)
            for name, i in self.index.items()
        }
        self.groups: dict[int, int] = {}
        self.possible = self.logic.all(self.logic.at_least(1, self.literals(each)) for each in constraints)
        self.yes = self.logic.all([self.possible, self.formula(tree)])
        self.no = self.logic.all([self.possible, self.logic.negate(self.formula(tree))])

    def literals(self, values: Mapping[str, bool]) -> list[int]:
        return [self.formulas[n] if v else self.logic.negate(self.formulas[n]) for n, v in values.items()]

    def formula(self, node: Json) -> int:
        if node["kind"] == "condition":
            return self.formulas[node["id"]]
        if id(node) not in self.groups:
            below = [self.formula(child) for child in node["children"]]
            if node["kind"] == "not":
                (only,) = below
                self.groups[id(node)] = self.logic.negate(only)
            else:
                k = node["k"] if node["kind"] == "at_least" else {"all": len(below), "any": 1}[node["kind"]]
                self.groups[id(node)] = self.logic.at_least(k, below)
        return self.groups[id(node)]

    def forced(self, node: Json) -> bool | None:
        """The value that the node has in every world, or None."""
        formula = self.formula(node)
        with self.logic.scratch():
            holds = self.logic.all([self.possible, formula])
            return True if holds == self.possible else False if holds == FALSE else None

    def explains(self, values: Mapping[str, bool]) -> bool:
        with self.logic.scratch():
            supposed = self.logic.all(self.literals(values))
            return self.logic.all([self.yes, supposed]) != FALSE == self.logic.all([self.no, supposed])

    def to_check(self) -> list[str]:
        undecided = {name for name, leaf in self.leaves.items() if self.forced(leaf) is None}
        variables = [names for names in self.variables.values() if undecided.intersection(names)]
        asked = [names for names in variables if self._turns(names)]
        if not asked:
            # Constraints can tie variables so that none changes alone.
            reached = set(self._rests_on(self.tree))
            asked = [names for names in variables if reached.intersection(names)]
        return [name for names in asked for name in names if name in undecided]

    def _turns(self, names: Sequence[str]) -> bool:
        """Whether two worlds that differ only in these conditions give different decisions."""
        indexes = {self.index[name] for name in names}
        with self.logic.scratch():
            return self.logic.all(self.logic.exists(indexes, side) for side in (self.yes, self.no)) != FALSE

    def _rests_on(self, node: Json) -> Iterator[str]:
        if self.forced(node) is None:
            if node["kind"] == "condition":
                yield node["id"]
            for child in node.get("children", ()):
                yield from self._rests_on(child)


def _nodes(node: Json) -> Iterator[Json]:
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(node.get("children", ())))


def _is_conflict(answer: Json) -> bool:
    groups = (node for node in _nodes(answer["tree"]) if node["kind"] != "condition" and not node.get("id"))
    return bool(answer["conflict"]) and all(node["value"] is None for node in groups)


def _without(values: Mapping[str, bool], name: str) -> dict[str, bool]:
    return {other: value for other, value in values.items() if other != name}


def _names(names: Sequence[str]) -> str:
    return ", ".join(names) or "nothing"
