"""What the solver concludes from a condition graph."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["yes", "no", "inquire"]

# In solver steps, which are mostly unit propagations, so a run ends the same way on every machine.
DEFAULT_BUDGET = 200_000_000


@dataclass(frozen=True)
class Abduction:
    decision: Verdict
    # By node key, what the constraints and the facts force.
    values: Mapping[str, bool | None]
    # Condition ids, in document order.
    to_check: tuple[str, ...]


@dataclass(frozen=True)
class Edits:
    """New values of conditions, groups turned between all and any, and conditions left out."""

    values: Mapping[str, bool | None]
    turned: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prices:
    """What each edit costs, as a positive whole number. An edit without a price is forbidden."""

    values: Mapping[str, Mapping[bool | None, int]]
    turned: Mapping[str, int]
    dropped: Mapping[str, int]

    def total(self, edits: Edits) -> int:
        return (
            sum(self.values[key][value] for key, value in edits.values.items())
            + sum(self.turned[key] for key in edits.turned)
            + sum(self.dropped[key] for key in edits.dropped)
        )
