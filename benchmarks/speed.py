"""Whole-process time, peak memory and accuracy of `neurosym predict`, beside plain transformers.

    python benchmarks/speed.py [CASES.jsonl...]
    python benchmarks/speed.py --memory

The models must be downloaded already. Each run starts with no cached readings unless its row says so. The
peer is given our trees, and its accuracy is that of its labels put through them.
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import measure

HERE = Path(__file__).parent
CASES = [HERE / "cases" / "validation.jsonl", HERE / "cases" / "validation_2.jsonl"]
Row = dict[str, Any]


def load(paths: list[Path]) -> list[Row]:
    return [
        case | ({"rules": str((path.parent / case["rules"]).resolve())} if "rules" in case else {})
        for path in paths
        for case in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    ]


def predict(cases: list[Row], cache: Path, **settings: str) -> tuple[float, float, list[Row]]:
    given, answers = cache.with_suffix(".cases.jsonl"), cache.with_suffix(".answers.jsonl")
    given.write_text("".join(json.dumps(case) + "\n" for case in cases))
    command = [sys.executable, "-m", "neurosym", "predict", str(given), "-o", str(answers)]
    cost = measure(command, os.environ | {"NEUROSYM_CACHE": str(cache), **settings})
    return (
        cost.seconds,
        cost.megabytes,
        [json.loads(line) for line in answers.read_text(encoding="utf-8").splitlines()],
    )


def leaves(node: Row | None) -> Iterator[Row]:
    if node and node["kind"] == "condition":
        yield node
    for child in (node or {}).get("children", ()):
        yield from leaves(child)


def value(node: Row, values: dict[str, bool | None]) -> bool | None:
    """Three-valued logic."""
    if node["kind"] == "condition":
        return values.get(node["id"])
    found = [value(child, values) for child in node["children"]]
    if node["kind"] == "not":
        return None if found[0] is None else not found[0]
    k = {"all": len(found), "any": 1}.get(node["kind"]) or node["k"]
    return True if found.count(True) >= k else False if len(found) - found.count(False) < k else None


def peer(cases: list[Row], answers: list[Row], folder: Path) -> tuple[float, float, list[Row]]:
    asked = [
        {
            leaf["id"]: (case["scenario"], leaf["text"])
            for leaf in leaves(answer["tree"])
            if case.get("scenario")
        }
        for case, answer in zip(cases, answers, strict=True)
    ]
    pairs, labelled = folder / "pairs.json", folder / "labels.json"
    pairs.write_text(json.dumps([pair for own in asked for pair in own.values()]))
    cost = measure([sys.executable, str(HERE / "speed_peer.py"), str(pairs), str(labelled)])
    labels = iter(json.loads(labelled.read_text()))
    decided = []
    for own, answer in zip(asked, answers, strict=True):
        values = {key: {"entailment": True, "contradiction": False}.get(next(labels)) for key in own}
        # Follow-up answers and facts need no model.
        values |= {c["id"]: c["value"] for c in leaves(answer["tree"]) if c["basis"] in ("history", "fact")}
        tree = answer["tree"]
        decision = (
            {True: "yes", False: "no", None: "inquire"}[value(tree, values)] if tree else answer["decision"]
        )
        decided.append({"decision": decision})
    return cost.seconds, cost.megabytes, decided


def compare(cases: list[Row], folder: Path) -> None:
    untuned, one = {"NEUROSYM_UNTUNED": "1"}, cases[:1]
    # The peer finds its weights in the page cache, so all of ours are put there too.
    predict(cases, folder / "warm-up")
    ours = predict(cases, folder / "default")
    runs = {
        "peer": (peer(cases, ours[2], folder), peer(one, ours[2][:1], folder)),
        "default": (ours, predict(one, folder / "first")),
        "readings cached": (predict(cases, folder / "default"), predict(one, folder / "default")),
        "untuned": (predict(cases, folder / "plain", **untuned), predict(one, folder / "once", **untuned)),
    }
    documents = {case.get("rules") or case["rules_text"] for case in cases}
    print(f"{len(cases)} cases on {len(documents)} documents")
    print(f"{'':16} seconds  cases/s  x peer  peak MB  accuracy  same as default  first answer")
    for name, ((seconds, megabytes, answers), first) in runs.items():
        right, same = (
            100
            * sum(a["decision"] == b["decision"] for a, b in zip(answers, other, strict=True))
            / len(cases)
            for other in (cases, ours[2])
        )
        print(
            f"{name:16}{seconds:8.1f}{len(cases) / seconds:9.2f}{runs['peer'][0][0] / seconds:8.2f}"
            f"{megabytes:9.0f}{right:10.1f}{same:17.1f}{first[0]:14.1f}"
        )


def start_up() -> None:
    bare, helped, torch = (
        min(measure([sys.executable, *arguments])[0] for _ in range(5))
        for arguments in (["-c", "pass"], ["-m", "neurosym", "--help"], ["-c", "import torch"])
    )
    print(f"Beyond the interpreter's start: --help {helped - bare:.3f} s, import torch {torch - bare:.3f} s")
    rules = str(HERE.parent / "examples" / "grant.rules")
    seconds, megabytes, _ = measure([sys.executable, "-m", "neurosym", "ask", rules, "--fact", "age=20"])
    print(f"ask on a .rules file with a fact: {seconds:.2f} s, {megabytes:.0f} MB")


def memory(cases: list[Row], folder: Path) -> None:
    """No two scenarios are alike, so every cache fills."""
    for count in (400, 4000):
        varied = [
            (case := cases[n % len(cases)]) | {"id": n, "scenario": f"Case {n}. {case.get('scenario', '')}"}
            for n in range(count)
        ]
        seconds, megabytes, _ = predict(varied, folder / f"memory-{count}")
        print(f"{count:5} cases {seconds:7.1f} s {megabytes:6.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", default=CASES)
    parser.add_argument("--memory", action="store_true", help="run 400 and 4,000 cases instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (memory if arguments.memory else compare)(load(arguments.files), Path(scratch))
    if not arguments.memory:
        start_up()
