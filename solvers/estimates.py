"""A good next question for a rule of any size: finish one group at a time, the most promising first.

This is the depth-first strategy of Greiner et al. (2006), with Ben-Dov's (1981) rule for "at least k". It is
the best there is for a single group. It takes each use of a shared condition as independent of the others.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from neurosym.solvers.budget import Budget
from neurosym.solvers.circuit import Circuit

# Keeps a ratio finite where a long group's chance has rounded to zero.
_TINY = 1e-200


@dataclass(frozen=True)
class _Estimate:
    chance: float
    # The expected number of questions that settle the node.
    turns: float
    # The index of the question to start with. None if nothing under the node can be asked.
    first: int | None

    @property
    def opposite(self) -> "_Estimate":
        return replace(self, chance=1 - self.chance)


def most_promising(
    circuit: Circuit, questions: Sequence[Sequence[str]], chances: Mapping[str, float], budget: Budget
) -> int:
    """The index of a question. Each lists the conditions that its reply settles."""
    asked_by = {key: index for index, keys in enumerate(questions) for key in keys}
    uses: Counter[int] = Counter()
    for key, index in asked_by.items():
        uses[index] += len(circuit.parents[key])
    estimates: dict[str, _Estimate] = {}
    for key, children in circuit.children.items():
        if not children:
            first = asked_by.get(key)
            # One reply serves every use of a condition, so each use bears a share of the turn.
            turns = 0.0 if first is None else 1 / max(1, uses[first])
            estimates[key] = _Estimate(chances.get(key, 0.5), turns, first)
        elif circuit.is_not(key):
            estimates[key] = estimates[children[0]].opposite
        else:
            estimates[key] = _group([estimates[child] for child in children], circuit.need[key], budget)
    return estimates[circuit.root].first or 0


def _group(items: Sequence[_Estimate], need: int, budget: Budget) -> _Estimate:
    opposites, enough_to_fail = [item.opposite for item in items], len(items) - need + 1
    budget.spend(2 * need * enough_to_fail)
    to_hold, to_fail = _cheapest_first(items), _cheapest_first(opposites)
    chance, turns_if_held = _reach([items[i] for i in to_hold], need)
    _, turns_if_failed = _reach([opposites[i] for i in to_fail], enough_to_fail)
    # What starts both the quickest proof and the quickest refutation is never asked in vain.
    hold, fail = ([i for i in order if items[i].first is not None] for order in (to_hold, to_fail))
    both = set(hold[:need]) & set(fail[:enough_to_fail])
    first = items[min(both or hold[:1])].first if hold else None
    return _Estimate(chance, turns_if_held + turns_if_failed, first)


def _cheapest_first(items: Sequence[_Estimate]) -> list[int]:
    """In order of turns for each success. Rounding lets equal ratios keep the document's order."""
    return sorted(range(len(items)), key=lambda i: round(items[i].turns / max(items[i].chance, _TINY), 9))


def _reach(items: Sequence[_Estimate], need: int) -> tuple[float, float]:
    """The chance that `need` of the items hold, and the turns spent on showing it, times that chance."""
    spare = len(items) - need
    # The chances of `least`, `least` + 1, ... successes so far, while the outcome is open.
    counts, least = [1.0], 0
    reached = weighted = spent = 0.0
    for seen, item in enumerate(items, 1):
        spent += item.turns
        p, q = item.chance, 1 - item.chance
        counts = [a * q + b * p for a, b in zip([*counts, 0.0], [0.0, *counts], strict=True)]
        if least + len(counts) > need:
            now = counts.pop()
            reached, weighted = reached + now, weighted + now * spent
        if seen - least > spare:
            counts, least = counts[1:], least + 1
    return reached, weighted
