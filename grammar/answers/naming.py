"""Gives an answer's conditions their ids, and their quantities the names that the results use."""

from dataclasses import replace

from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition, Group, Node, Rulebook, Schedule, conditions, negate, walk
from neurosym.core.units import dimension
from neurosym.grammar.statements import affirm, canonical
from neurosym.grammar.structure.names import name_all


class Namer:
    """A condition that the rulebook has already is that condition. No id that it has is changed."""

    def __init__(self, rulebook: Rulebook) -> None:
        nodes = list(walk(*rulebook.rules))
        leaves = [node for node in nodes if isinstance(node, Condition)]
        self._taken = {node.id for node in nodes} | {result.id for result in rulebook.results}
        self._known = {(canonical(leaf.statement), leaf.limit): leaf for leaf in leaves}
        self._quantities = {leaf.limit.quantity: dimension(leaf.limit.unit) for leaf in leaves if leaf.limit}

    def schedule(self, schedule: Schedule) -> Schedule:
        # So that "you do not rent" finds "you rent", wherever that stands.
        for leaf in (leaf for leaf in conditions(*schedule.rules) if not _opposite(leaf)):
            self.node(leaf)
        offers = (replace(offer, rule=offer.rule and self.node(offer.rule)) for offer in schedule.offers)
        return replace(schedule, offers=tuple(offers))

    def node(self, node: Node) -> Node:
        if node.id:
            return node
        if isinstance(node, Group):
            return replace(node, children=tuple(map(self.node, node.children)))
        limit = node.limit and self._limit(node.limit)
        statement = canonical(node.statement)
        if positive := self._known.get((_opposite(node), None)):
            return negate(positive)
        if (statement, limit) not in self._known:
            stem = name = name_all([statement.removeprefix("it is for ")]).popitem()[1]
            count = 1
            while name in self._taken:
                name = f"{stem}_{(count := count + 1)}"
            self._taken.add(name)
            self._known[statement, limit] = replace(node, id=name, limit=limit)
        return self._known[statement, limit]

    def _limit(self, limit: Limit) -> Limit:
        """Limits in units that cannot be compared never share a name."""
        name, kind = limit.quantity, dimension(limit.unit)
        while self._quantities.setdefault(name, kind) != kind:
            name += "_band"
        return replace(limit, quantity=name)


def _opposite(condition: Condition) -> str:
    """What a negative condition, such as "Non-member", denies. Empty for any other."""
    statement = canonical(condition.statement)
    affirmed, denied = affirm(statement)
    if condition.limit is not None or not (denied or "non-" in statement):
        return ""
    return affirmed if denied else statement.replace("non-", "")
