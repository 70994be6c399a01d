"""How well an audit finds planted wrong decisions among labelled cases, and the threshold for review.

    python benchmarks/audit_accuracy.py [--model MODEL] [--choose] FILE...

A fifth of the decisions in each file are changed to another of yes, no and inquire, and the file is audited.
One planting changes few cases, so the figures expected over all plantings are given too. With --choose, they
are given for each threshold over all the files: do that on validation cases only, and put the choice in
neurosym/audit/options.py.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path
from statistics import mean

from neurosym.audit.findings import find
from neurosym.audit.library import Library
from neurosym.audit.options import REVIEW_BELOW, Options
from neurosym.audit.run import audit
from neurosym.audit.verify import verify

DECISIONS = ("yes", "no", "inquire")
INPUTS = ("id", "rules_text", "question", "scenario", "history", "facts", "as_of", "decision")


def others(decision: str) -> list[str]:
    return [other for other in DECISIONS if other != decision]


def audited(path: Path, library: Library, seed: int) -> list[tuple[str, dict]]:
    """Each case's true decision, and its record."""
    labelled = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    chance = random.Random(seed)
    planted = set(chance.sample(range(len(labelled)), round(len(labelled) / 5)))
    lines = []
    for index, case in enumerate(labelled):
        row = {key: case[key] for key in INPUTS if key in case}
        if "rules" in case:
            row["rules"] = str(path.parent.absolute() / case["rules"])
        if index in planted:
            row["decision"] = chance.choice(others(case["decision"]))
        lines.append(json.dumps(row))
    with tempfile.TemporaryDirectory() as folder:
        cases, records = Path(folder, "cases.jsonl"), Path(folder, "audit", "records.jsonl")
        cases.write_text("\n".join(lines))
        audit(Options(cases), records.parent, library=library)
        if failed := [verdict for verdict in verify(records) if verdict.faults]:
            raise SystemExit(f"Records do not verify: {failed}")
        found = map(json.loads, records.read_bytes().splitlines())
    return [(case["decision"], record) for case, record in zip(labelled, found, strict=True)]


def expected(cases: list[tuple[str, dict]], threshold: float) -> tuple[float, float, float]:
    """The shares of wrong decisions not supported, of right ones supported, and of right ones accused."""
    wrong = [mean(find(r, other, threshold) != "supported" for other in others(true)) for true, r in cases]
    right = [find(record, true, threshold) for true, record in cases]
    accused = mean(finding in ("unsupported", "contradicted") for finding in right)
    return mean(wrong), mean(finding == "supported" for finding in right), accused


def describe(figures: tuple[float, float, float]) -> str:
    return "wrong, not supported {:.1%}; right, supported {:.1%}; right, accused {:.1%}".format(*figures)


def choose(cases: list[tuple[str, dict]]) -> None:
    """The threshold with the greatest sum of the first two shares, which is Youden's index."""
    table = {step / 20: expected(cases, step / 20) for step in range(20)}
    for threshold, figures in table.items():
        print(f"{threshold:.2f}: {describe(figures)}")
    # Of equals, the highest: a needless review costs less than a false accusation.
    best = max(reversed(table), key=lambda threshold: sum(table[threshold][:2]))
    print(f"Choose {best:.2f}. The default is {REVIEW_BELOW:.2f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--choose", action="store_true", help="choose the threshold on these files")
    arguments = parser.parse_args()
    library = Library(arguments.model)
    every = []
    for path in arguments.files:
        cases = audited(path, library, arguments.seed)
        wrong = [r["finding"] != "supported" for true, r in cases if r["recorded_decision"] != true]
        right = [r["finding"] == "supported" for true, r in cases if r["recorded_decision"] == true]
        print(f"{path.name}: wrong, not supported {sum(wrong)} of {len(wrong)}; ", end="")
        print(f"right, supported {sum(right)} of {len(right)}")
        print(f"  expected: {describe(expected(cases, REVIEW_BELOW))}", flush=True)
        every += cases
    if arguments.choose:
        choose(every)


if __name__ == "__main__":
    main()
