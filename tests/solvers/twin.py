"""Random problems, and truth-table twins of the solver functions that follow the definitions literally."""

import random
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, product

from neurosym.core.graph import ConditionGraph
from neurosym.core.quantity import Limit, constraints
from neurosym.core.rulebook import Condition, Group, conditions


def holds(node, world):
    if isinstance(node, Condition):
        return world[node.id]
    count = sum(holds(child, world) for child in node.children)
    if node.kind == "not":
        return count == 0
    return count >= {"all": len(node.children), "any": 1, "at_least": node.k}[node.kind]


def worlds(ids, clauses=(), known=None):
    every = (dict(zip(ids, values, strict=True)) for values in product((False, True), repeat=len(ids)))
    return [
        world
        for world in every
        if fits(world, known or {}) and all(clause.items() & world.items() for clause in clauses)
    ]


def fits(world, values):
    return values.items() <= world.items()


def agreed(values):
    values = set(values)
    return values.pop() if len(values) == 1 else None


def subsets(items):
    items = list(items)
    return (subset for size in range(len(items) + 1) for subset in combinations(items, size))


def random_leaves(chance, count):
    leaves = []
    for index in range(count):
        limit = None
        if chance.random() < 0.35:
            low, high = sorted(Fraction(n) for n in chance.sample(range(1, 7), 2))
            low, high = chance.choice([(low, None), (None, high), (low, high)])
            limit = Limit(chance.choice("xxy"), "count", low, high)
        leaves.append(Condition(f"c{index}", f"condition {index}", limit=limit))
    return leaves


def random_rule(chance, leaves):
    """Any formula: read-once or not, with shared and named groups and repeated children."""
    pool, used = list(leaves), []
    sharing = chance.choice([0, 0.2, 0.5])
    chance.shuffle(pool)
    while len(pool) > 1:
        children = [pool.pop() for _ in range(min(len(pool), chance.randint(1, 4)))]
        used += children
        children += [chance.choice(used) for _ in range(2) if chance.random() < sharing]
        children = [Group("not", (child,)) if chance.random() < 0.25 else child for child in children]
        kind = chance.choice(["all", "any", "at_least"])
        k = chance.randint(1, len(children)) if kind == "at_least" else None
        name = f"d{len(used)}" if chance.random() < 0.4 else None
        group = Group(kind, tuple(children), k, name, f"definition {name}" if name else "")
        pool.insert(chance.randint(0, len(pool)), group)
    return pool[0]


@dataclass
class Problem:
    rule: Group | Condition
    clauses: list
    known: dict

    @classmethod
    def random(cls, seed, most=7):
        chance = random.Random(seed)
        leaves = random_leaves(chance, chance.randint(1, most))
        rule = random_rule(chance, leaves)
        clauses = constraints(leaves)
        ids = [leaf.id for leaf in leaves]
        world = chance.choice(worlds(ids, clauses))
        if len(ids) > 2 and chance.random() < 0.2:
            first, *others = chance.sample(ids, chance.randint(2, 3))
            clauses.append({first: world[first]} | {other: chance.random() < 0.5 for other in others})
        share = chance.choice([0, 0.3, 0.7])
        return cls(rule, clauses, {key: value for key, value in world.items() if chance.random() < share})

    @property
    def ids(self):
        return [condition.id for condition in conditions(self.rule)]

    @property
    def graph(self):
        return replace(ConditionGraph.of(self.rule), values=self.known, constraints=self.clauses)

    def worlds(self, known=None):
        return worlds(self.ids, self.clauses, self.known if known is None else known)

    def goal(self, known=None):
        return agreed(holds(self.rule, world) for world in self.worlds(known))

    def unknown(self):
        possible = self.worlds()
        return [key for key in self.ids if agreed(world[key] for world in possible) is None]

    def to_check(self, by_quantity=True):
        variable = {
            c.id: c.limit.quantity if c.limit and by_quantity else c.id for c in conditions(self.rule)
        }
        rows = [(world, holds(self.rule, world)) for world in self.worlds()]
        matter = set()
        for name in set(variable.values()):
            outcomes = {}
            for world, outcome in rows:
                rest = tuple(world[key] for key in world if variable[key] != name)
                if outcomes.setdefault(rest, outcome) != outcome:
                    matter.add(name)
        return [key for key in self.unknown() if variable[key] in matter]

    def explanations(self):
        rows = [(world, holds(self.rule, world)) for world in self.worlds()]
        found = []
        for keys in subsets(self.unknown()):
            outcomes = {}
            for world, outcome in rows:
                outcomes.setdefault(tuple((key, world[key]) for key in keys), set()).add(outcome)
            for items, seen in outcomes.items():
                if seen == {True} and not any(fits(dict(items), smaller) for smaller in found):
                    found.append(dict(items))
        return found
