"""SAT and MaxSAT calls that answer exactly or raise BudgetError."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import Solver

from neurosym.solvers.budget import Budget
from neurosym.solvers.encoding import Formula

_SOLVER = "glucose4"
# What other work costs, in propagations of about the same duration.
_CALL_STEPS = 300
_CONFLICT_STEPS = 300
_LITERAL_STEPS = 2


class _Metered:
    """A PySAT solver whose calls draw on a budget, and never return "unknown"."""

    def __init__(self, solver: Solver, formula: Formula, budget: Budget) -> None:
        self._solver = solver
        self._budget = budget
        self._counted = 0
        # A propagation through a cardinality constraint scans the whole of it.
        self._weight = 1 + sum(len(literals) for _, literals, _ in formula.bounds) // 2000

    def __getattr__(self, name: str) -> Any:
        return getattr(self._solver, name)

    def solve(self, assumptions: Sequence[int] = (), expect_interrupt: bool = False) -> bool:
        self._budget.spend(_CALL_STEPS + _LITERAL_STEPS * len(assumptions))
        left = self._budget.left
        if left is None:
            return bool(self._solver.solve(assumptions=assumptions))
        self._solver.prop_budget(min(left // self._weight + 1, 2**62))
        self._solver.conf_budget(min(left // (self._weight * _CONFLICT_STEPS) + 1, 2**62))
        outcome = self._solver.solve_limited(assumptions=assumptions)
        if outcome is None:
            raise self._budget.error()
        stats = self._solver.accum_stats()
        total = stats["propagations"] + _CONFLICT_STEPS * stats["conflicts"]
        self._budget.spend((total - self._counted) * self._weight)
        self._counted = total
        return bool(outcome)

    solve_limited = solve


class Oracle:
    """A SAT solver over a finished formula."""

    def __init__(self, formula: Formula, budget: Budget) -> None:
        solver = Solver(name="minicard" if formula.bounds else _SOLVER, bootstrap_with=formula.clauses)
        for literals, bound in formula.native_bounds():
            solver.add_atmost(literals, bound)
        # A variable that is in no clause must still be in the models.
        solver.add_clause([formula.top, -formula.top])
        self._solver = _Metered(solver, formula, budget)
        self._budget = budget

    def __enter__(self) -> Oracle:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def add(self, *literals: int) -> None:
        self._solver.add_clause(literals)

    def prefer(self, literals: Sequence[int]) -> None:
        self._budget.spend(_LITERAL_STEPS * len(literals))
        self._solver.set_phases(literals)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        return self._solver.solve(assumptions)

    def model(self) -> set[int]:
        model = self._solver.get_model()
        self._budget.spend(_LITERAL_STEPS * len(model))
        return set(model)

    def minimal_core(self, assumptions: Iterable[int]) -> list[int]:
        """A subset-minimal part of assumptions that cannot all hold. Earlier ones are kept by choice."""
        needed: list[int] = []
        rest = list(dict.fromkeys(assumptions))
        while rest:
            last = rest.pop()
            if self.solve(needed + rest):
                needed.append(last)
            else:
                core = set(self._solver.get_core() or ())
                rest = [literal for literal in rest if literal in core]
        return needed[::-1]


class Optimiser:
    """Weighted MaxSAT with RC2. `costs` says what is paid for each literal that holds."""

    def __init__(self, formula: Formula, costs: Mapping[int, int], budget: Budget) -> None:
        problem = WCNF()
        # With cardinality constraints in the solver, RC2 has calls so slow that steps do not measure them.
        problem.hard = [*formula.plain_clauses(), [formula.top, -formula.top]]
        problem.nv = formula.top
        for literal, cost in costs.items():
            if cost:
                problem.append([-literal], weight=cost)
        self._rc2 = RC2(problem, solver=_SOLVER, exhaust=True)
        self._rc2.oracle = _Metered(self._rc2.oracle, formula, budget)
        self._budget = budget
        self._size = formula.top

    def __enter__(self) -> Optimiser:
        return self

    def __exit__(self, *_: object) -> None:
        self._rc2.delete()

    def add(self, *literals: int) -> None:
        self._rc2.add_clause(list(literals))

    def best(self) -> set[int] | None:
        """The cheapest model, or None if there is no model."""
        self._budget.spend(5 * _LITERAL_STEPS * self._size)
        model = self._rc2.compute()
        return None if model is None else set(model)
