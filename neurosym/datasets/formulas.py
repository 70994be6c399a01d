"""Random and-or trees with soft states and no words, on which the reasoning module learns its logic."""

from collections.abc import Iterator
from itertools import count as counter
from random import Random

from neurosym.core.reading import Basis, Evidence, Problem, State
from neurosym.core.rulebook import Condition, Group, Node, Result, conditions, negate

_BASES: tuple[Basis, ...] = ("scenario", "scenario", "history", "arithmetic", "fact")


def generate(count: int, seed: int | str) -> Iterator[Problem]:
    rng = Random(f"formulas {seed}")
    for _ in range(count):
        rule = _node(rng, rng.choice((1, 2, 2, 3, 3, 3, 4)), counter())
        # Values drawn evenly would settle nearly every large tree at once.
        wanted = _steer(rule, rng.random() < 0.6, rng)
        unknown, wrong = rng.choice((0.0, 0.15, 0.3, 0.6, 0.9)), rng.choice((0.0, 0.0, 0.1, 0.3))
        states = {
            leaf.id: _state(
                None if rng.random() < unknown else wanted[leaf.id] != (rng.random() < wrong), rng
            )
            for leaf in conditions(rule)
        }
        unmatched = tuple(rng.random() < 0.5 for _ in range(rng.choice((0,) * 12 + (1, 2))))
        yield Problem(
            Result("goal", "The goal holds", rule), rng.random() < 0.25, Evidence(states, {}, unmatched)
        )


def _node(rng: Random, depth: int, names: Iterator[int], root: bool = True) -> Node:
    node: Node
    if depth == 0 or rng.random() < (0.08 if root else 0.62):
        name = f"c{next(names)}"
        node = Condition(name, name)
    else:
        size = rng.choice((2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 10) if depth < 3 else (2, 2, 3, 3, 4, 5))
        children = tuple(_node(rng, depth - 1, names, root=False) for _ in range(size))
        if size > 2 and rng.random() < 0.22:
            node = Group("at_least", children, rng.choice((2, rng.randrange(2, size))))
        else:
            node = Group("all" if rng.random() < (0.7 if root else 0.4) else "any", children)
    return negate(node) if rng.random() < 0.2 else node


def _steer(node: Node, value: bool, rng: Random) -> dict[str, bool]:
    """Values that give the node `value`, with little to spare."""
    if isinstance(node, Condition):
        return {node.id: value}
    if node.kind == "not":
        return _steer(node.children[0], not value, rng)
    size = len(node.children)
    k = {"all": size, "any": 1}.get(node.kind, node.k or 1)
    met = set(rng.sample(range(size), k if value else k - 1))
    return {
        key: v for i, child in enumerate(node.children) for key, v in _steer(child, i in met, rng).items()
    }


def _state(value: bool | None, rng: Random) -> State:
    basis = rng.choice(_BASES)
    if value is None and basis != "scenario":
        return State()
    sure = 1.0 if basis == "fact" else 1 - 0.25 * rng.random() ** 3
    other = (1 - sure) * rng.random()
    if value is None:
        return State(other, 1 - sure - other, sure, None, basis)
    return State(sure if value else other, other if value else sure, 1 - sure - other, value, basis)
