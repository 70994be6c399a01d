"""The totals of an audit, gathered one record at a time."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from neurosym.audit.findings import Record, has_turned
from neurosym.report.clauses import deciding, place, result_holds

# How many errors, turned cases and warnings are kept to show. The files have them all.
SHOWN = 20


@dataclass(frozen=True)
class Obstacle:
    """A condition that is `missing` or has `failed` in some case."""

    kind: str
    rules: str
    id: str
    text: str = field(compare=False)
    place: str = field(compare=False)
    # A failed condition that is true is an exclusion.
    value: bool | None = field(compare=False)

    @property
    def tag(self) -> str:
        return f"{self.kind} {self.rules} {self.id}"


def obstacles(record: Record) -> list[Obstacle]:
    if record.get("decision") not in ("yes", "no", "inquire") or result_holds(record):
        return []
    kind = "missing" if record["decision"] == "inquire" else "failed"
    rules = rules_label(record)
    return [Obstacle(kind, rules, n["id"], n["text"], place(n), n["value"]) for n in deciding(record)]


def rules_label(answer: Record) -> str:
    return answer["inputs"].get("rules") or f"rule text {answer['hashes']['document'][:8]}"


@dataclass
class Summary:
    findings: Counter[str] = field(default_factory=Counter)
    obstacles: Counter[Obstacle] = field(default_factory=Counter)
    # Pairs of an old decision and a new one.
    turns: Counter[tuple[str, str]] = field(default_factory=Counter)
    claims: Counter[bool] = field(default_factory=Counter)
    assumed: int = 0
    # The rows with an error, under either set of rules.
    failed: int = 0
    first_errors: list[Record] = field(default_factory=list)
    first_turned: list[Record] = field(default_factory=list)
    warnings: dict[str, None] = field(default_factory=dict)
    more_warnings: bool = False
    # The hashes of each set of rules, and of the weights if a model was used.
    rules: dict[str, Any] = field(default_factory=dict)
    weights: str | None = None

    @property
    def total(self) -> int:
        return self.findings.total()

    def add(self, record: Record, found: list[Obstacle]) -> None:
        self.findings[record["finding"]] += 1
        self.obstacles.update(found)
        self.assumed += bool(record.get("assumptions"))
        if record.get("claims"):
            self.claims[record["claims"]["right"]] += 1
        if has_turned(record):
            self.turns[record["against"]["decision"], record["decision"]] += 1
            self.first_turned += [record][: SHOWN - len(self.first_turned)]
        if "error" in record or "error" in record.get("against", ()):
            self.failed += 1
            self.first_errors += [record][: SHOWN - len(self.first_errors)]
        for warning in record.get("warnings", ()):
            if len(self.warnings) < SHOWN:
                self.warnings[warning] = None
            self.more_warnings |= warning not in self.warnings
        for answer, age in ((record, ""), (record.get("against", {}), " (the old rules)")):
            if hashes := answer.get("hashes"):
                self.rules.setdefault(rules_label(answer) + age, hashes)
                self.weights = self.weights or hashes["weights"]

    def commonest(self, kind: str, most: int = 10) -> list[tuple[Obstacle, int]]:
        return [item for item in self.obstacles.most_common() if item[0].kind == kind][:most]
