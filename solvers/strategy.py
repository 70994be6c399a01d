"""The best next question for a small rule, by dynamic programming over its truth table.

The table is an integer with one bit for each world. Conditions that constraints or a quantity tie together
form one *axis* of it, whose *cells* are the values that they can take together. Replies that leave the same
table lead to the same state, and an axis that has stopped mattering is folded away, so few states arise.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import prod

from neurosym.core.graph import Clause
from neurosym.solvers.circuit import Circuit

MAX_WORLDS = 1024
# Limits on one quantity give few worlds, so there can be more than ten conditions.
_MAX_CONDITIONS = 40
# The search gives up after this many states, which bounds the time of one choice.
MAX_STATES = 2000
_TIE = 1e-9

_Cell = dict[str, bool]
# For each axis, its cells that are still possible, as bits. It is zero once the axis is folded away.
_Live = tuple[int, ...]


@dataclass(frozen=True)
class _Question:
    axis: int
    # For each reply, the cells that give it, as bits.
    replies: tuple[int, ...]
    # The axis of a sibling that is at least as good to ask, and so goes first.
    after: int | None


class _TooLarge(Exception):
    pass


def best_question(
    circuit: Circuit, questions: Sequence[Sequence[str]], chances: Mapping[str, float]
) -> int | None:
    """The index of the first question with the fewest expected turns, or None if the rule is too large.

    Each question lists the conditions that its reply settles. `chances` has every condition that can matter.
    """
    axes = _axes(circuit, questions, chances)
    if axes is None:
        return None
    axis_of = {key: index for index, cells in enumerate(axes) for key in cells[0]}
    alone = {keys[0] for keys in questions if len(axes[axis_of[keys[0]]][0]) == 1} - circuit.tied
    earlier = _better_siblings(circuit, alone, chances)
    posed = []
    for keys in questions:
        axis = axis_of[keys[0]]
        replies: dict[tuple[bool, ...], int] = {}
        for index, cell in enumerate(axes[axis]):
            reply = tuple(cell[key] for key in keys)
            replies[reply] = replies.get(reply, 0) | 1 << index
        after = axis_of[earlier[keys[0]]] if keys[0] in earlier else None
        posed.append(_Question(axis, tuple(replies.values()), after))
    weights = tuple(tuple(_weight(cell, chances) for cell in cells) for cells in axes)
    return _solve(_table(circuit, axes), weights, tuple(posed))


def _weight(cell: _Cell, chances: Mapping[str, float]) -> float:
    return prod(chances.get(key, 0.5) if value else 1 - chances.get(key, 0.5) for key, value in cell.items())


def _axes(
    circuit: Circuit, questions: Sequence[Sequence[str]], chances: Mapping[str, float]
) -> list[list[_Cell]] | None:
    tied_with = {key: [key] for key in (*chances, *circuit.tied)}
    if len(tied_with) > _MAX_CONDITIONS:
        return None
    for first, *others in (*questions, *circuit.constraints):
        for other in others:
            if tied_with[other] is not tied_with[first]:
                joined = tied_with[first] + tied_with[other]
                tied_with |= dict.fromkeys(joined, joined)
    axes, worlds = [], 1
    for keys in {tuple(tied_with[key]): None for key in chances}:
        cells = _cells(keys, circuit.constraints)
        if cells is None or (worlds := worlds * len(cells)) > MAX_WORLDS:
            return None
        axes.append(cells)
    return axes


def _cells(keys: Sequence[str], constraints: Sequence[Clause]) -> list[_Cell] | None:
    cells: list[_Cell] = [{}]
    for key in keys:
        complete = [c for c in constraints if key in c and c.keys() <= {key, *cells[0]}]
        cells = [cell | {key: value} for cell in cells for value in (False, True)]
        cells = [cell for cell in cells if all(clause.items() & cell.items() for clause in complete)]
        if len(cells) > MAX_WORLDS:
            return None
    return cells


def _better_siblings(circuit: Circuit, alone: set[str], chances: Mapping[str, float]) -> dict[str, str]:
    """Of conditions used in one group only, the likelier to settle it goes first (Greiner et al., 2006)."""
    earlier = {}
    for group, children in circuit.children.items():
        siblings = []
        for key in children:
            negated = False
            while len(circuit.parents[key]) == 1 and circuit.is_not(key):
                key, negated = circuit.children[key][0], not negated
            if key in alone and len(circuit.parents[key]) == 1:
                siblings.append((round(abs(negated - chances[key]), 9), key))
        every = circuit.need[group] == len(children)
        siblings.sort(key=lambda sibling: sibling[0] if every else -sibling[0])
        for (chance, key), (next_chance, next_key) in pairwise(siblings):
            if every or circuit.need[group] == 1 or chance == next_chance:
                earlier[next_key] = key
    return earlier


def _first_cells(sizes: Sequence[int]) -> list[tuple[int, int]]:
    """For each axis: the distance in bits between its cells, and the worlds in its first cell."""
    everything, stride, found = (1 << prod(sizes)) - 1, 1, []
    for size in sizes:
        found.append((stride, everything // ((1 << stride * size) - 1) * ((1 << stride) - 1)))
        stride *= size
    return found


def _table(circuit: Circuit, axes: Sequence[Sequence[_Cell]]) -> int:
    """The worlds in which the goal holds. A condition on no axis cannot matter, and is taken as false."""
    sizes = [len(cells) for cells in axes]
    everything = (1 << prod(sizes)) - 1
    tables = {
        key: sum(first << index * stride for index, cell in enumerate(cells) if cell[key])
        for cells, (stride, first) in zip(axes, _first_cells(sizes), strict=True)
        for key in cells[0]
    }
    for key, children in circuit.children.items():
        if not children:
            tables.setdefault(key, 0)
        elif circuit.is_not(key):
            tables[key] = everything ^ tables[children[0]]
        else:
            at_least = [everything] + [0] * circuit.need[key]
            for child in children:
                at_least[1:] = [more | fewer & tables[child] for fewer, more in pairwise(at_least)]
            tables[key] = at_least[-1]
    return tables[circuit.root]


# The rows of an audit leave the same few tables open again and again.
@lru_cache(maxsize=20_000)
def _solve(
    table: int, weights: tuple[tuple[float, ...], ...], questions: tuple[_Question, ...]
) -> int | None:
    search = _Search(weights, questions)
    try:
        return search.best(table, tuple((1 << len(cells)) - 1 for cells in weights))[1]
    except _TooLarge:
        return None


class _Search:
    def __init__(self, weights: Sequence[Sequence[float]], questions: Sequence[_Question]) -> None:
        self.weights = weights
        self.questions = questions
        self.layout = _first_cells([len(cells) for cells in weights])
        self.parts: dict[tuple[int, int], tuple[float, int, list[int]]] = {}
        self.turns: dict[tuple[int, _Live], float] = {}
        self.states = 0

    def best(self, table: int, live: _Live) -> tuple[float, int | None]:
        """The fewest expected turns, and the question to start with."""
        self.states += 1
        if self.states > MAX_STATES:
            raise _TooLarge
        fewest, choice = 0.0, None
        for index, question in enumerate(self.questions):
            axis = question.axis
            cells = live[axis]
            if not cells or cells in [cells & reply for reply in question.replies]:
                continue
            if question.after is not None and live[question.after]:
                continue
            turns, whole = 1.0, self._part(axis, cells)[0]
            for reply in question.replies:
                if left := cells & reply:
                    weight, worlds, _ = self._part(axis, left)
                    after = (*live[:axis], left, *live[axis + 1 :])
                    turns += weight / whole * self._expected(table & worlds, after)
                    if choice is not None and turns >= fewest:
                        break
            if choice is None or turns < fewest - _TIE:
                fewest, choice = turns, index
        return fewest, choice

    def _expected(self, table: int, live: _Live) -> float:
        if not table:
            return 0.0
        state = self._folded(table, live)
        if state not in self.turns:
            self.turns[state] = self.best(*state)[0]
        return self.turns[state]

    def _folded(self, table: int, live: _Live) -> tuple[int, _Live]:
        kept = list(live)
        for axis, cells in enumerate(live):
            if cells:
                first = self.layout[axis][1]
                shift, *shifts = self._part(axis, cells)[2]
                layer = table >> shift & first
                for shift in shifts:
                    if table >> shift & first != layer:
                        break
                else:
                    table, kept[axis] = layer, 0
        return table, tuple(kept)

    def _part(self, axis: int, cells: int) -> tuple[float, int, list[int]]:
        """Some cells' weight, their worlds, and how far each lies from the axis's first cell."""
        if (axis, cells) not in self.parts:
            stride, first = self.layout[axis]
            indexes = [index for index in range(cells.bit_length()) if cells >> index & 1]
            shifts = [index * stride for index in indexes]
            weight = sum(self.weights[axis][index] for index in indexes)
            self.parts[axis, cells] = weight, sum(first << shift for shift in shifts), shifts
        return self.parts[axis, cells]
