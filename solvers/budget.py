"""A limit on the solver's work."""

from neurosym.core.errors import BudgetError


class Budget:
    """Counts steps and not seconds, so that one input always gives one outcome. None is no limit."""

    def __init__(self, limit: int | None = None) -> None:
        self.limit = limit
        self.spent = 0

    @property
    def left(self) -> int | None:
        return None if self.limit is None else self.limit - self.spent

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.limit is not None and self.spent > self.limit:
            raise self.error()

    def error(self) -> BudgetError:
        return BudgetError(
            f"The solver used up its budget of {self.limit:,} steps, so there is no answer. "
            "Raise the budget, give more facts or simplify the rules."
        )
