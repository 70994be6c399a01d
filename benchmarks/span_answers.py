"""How many cases get exactly their expected spans.

    python benchmarks/span_answers.py [--span-model MODEL] FILE...

A case counts if it has `answer` or `answers`, or is `irrelevant` and so should get no span.
"""

import argparse
import json
import time
from pathlib import Path

from neurosym import Reasoner
from neurosym.cases import read_examples


def is_right(expected: list[str], given: list[str]) -> bool:
    """A span may carry a few more words than its label, as "£90 a week" does."""
    return len(given) == len(expected) and all(any(span in text for text in given) for span in expected)


def score(reasoner: Reasoner, path: Path) -> str:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    marks: dict[str, list[bool]] = {"spans": [], "unanswerable": []}
    started = time.process_time()
    for row, example in zip(rows, read_examples(path), strict=True):
        expected = row.get("answers") or ([row["answer"]] if "answer" in row else [])
        if expected or row["decision"] == "irrelevant":
            given = [answer.text for answer in reasoner._answer(example.case).answers]
            marks["spans" if expected else "unanswerable"].append(right := is_right(expected, given))
            if not right:
                print(f"  {row['id']}: expected {expected}, got {given}")
    counts = ", ".join(f"{name} {sum(found)} of {len(found)}" for name, found in marks.items())
    return f"{path.name}: {counts}, {time.process_time() - started:.0f} CPU seconds"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--span-model")
    arguments = parser.parse_args()
    reasoner = Reasoner.load(span_model=arguments.span_model)
    for path in arguments.files:
        print(score(reasoner, path), flush=True)


if __name__ == "__main__":
    main()
