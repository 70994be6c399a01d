"""What an auditor chooses for a run."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

# Chosen on the validation cases by benchmarks/audit_accuracy.py.
REVIEW_BELOW = 0.6


@dataclass(frozen=True)
class Options:
    cases: Path
    # These two, and `question`, `result` and `as_of`, serve the rows that give none of their own.
    rules: Path | None = None
    assume_no_exclusions: bool = False
    question: str = ""
    result: str | None = None
    as_of: date | None = None
    against: Path | None = None
    # Each is a heading in the file and the name that it stands for. An empty name leaves the column out.
    columns: tuple[tuple[str, str], ...] = ()
    sheet: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    review_below: float = REVIEW_BELOW
    model: str | None = None
    # These two say where the work is done, and may change when a run is resumed.
    device: str | None = None
    scheduler: str | None = None
