import json
from pathlib import Path

import pytest

from neurosym.core.reading import NeuralReading, SoftReading, State
from neurosym.pipeline import Reasoner

RULES = "rules 1\nresult pass: You get a pass\n  all of\n    aged: You are old\n    local: You live here\n"


def save(*rows):
    Path("labelled.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")


def summary():
    return json.loads(Path("out/summary.json").read_text())


@pytest.fixture
def stubborn(monkeypatch, tiny_nli):
    """The scenario is the probability that "aged" holds, and the neural reasoner always says yes."""

    def interpret(self, case, prepared):
        rulebook, p = prepared.rulebook, float(case.scenario.split()[0])
        states = {
            "aged": State(p, 0.0, 1 - p, p > 0.5 or None, "scenario"),
            "local": State(1.0, 0.0, 0.0, True, "scenario"),
        }
        neural = NeuralReading({"yes": 0.9, "no": 0.0, "inquire": 0.1}, {})
        return rulebook, SoftReading(rulebook.results[0], states=states, neural=neural), []

    monkeypatch.setattr(Reasoner, "_interpret", interpret)
    return "--model", str(tiny_nli)


def test_the_sides_and_the_cases_that_differ(cli, stubborn):
    save(
        {"id": "same", "rules_text": RULES, "scenario": "0.9", "decision": "yes", "to_check": []},
        {"id": "swayed", "rules_text": RULES + "\n", "scenario": "0.4 \x1b[2J", "decision": "yes"},
        {"rules_text": RULES, "scenario": "0.01", "decision": "inquire", "to_check": ["old"]},
    )
    run = cli("compare", "labelled.jsonl", "-o", "out", *stubborn)
    assert run.status == 0 and run.out == Path("out/table.md").read_text()
    sides = [summary()[side] for side in ("neural", "symbolic", "final")]
    assert [(side["accuracy"], side["condition_f1"]) for side in sides] == [
        (66.7, 0),
        (66.7, 100),
        (100, 100),
    ]
    assert [row["confidence"] for row in sides[0]["reliability"]] == [90]
    assert [row["confidence"] for row in sides[1]["reliability"]] == [60, 94.5]
    records = [json.loads(line) for line in Path("out/differences.jsonl").read_text().splitlines()]
    assert [(r["number"], r["right"]) for r in records] == [
        (2, ["neural", "final"]),
        (3, ["symbolic", "final"]),
    ]
    assert records[0]["answer"]["tree"]["kind"] == "all"
    text = Path("out/differences.txt").read_text(encoding="utf-8")
    assert "Case swayed" in text and "[to check] You are old" in text and "\x1b" not in text
    assert [path.read_bytes()[:4] for path in Path("out").glob("*.png")] == [b"\x89PNG"] * 3


def test_facts_alone_have_no_neural_side_and_a_failed_case_is_wrong(cli):
    save(*({"rules_text": RULES, "facts": {name: False}, "decision": "no"} for name in ("aged", "agde")))
    for _ in range(2):
        run = cli("compare", "labelled.jsonl", "-o", "out")
        assert run.status == 1 and "case 2" in run.err and "ran on no case" in run.err
    assert (summary()["neural"]["accuracy"], summary()["final"]["accuracy"]) == (None, 50)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("-o", "grant.md"), "is a file"),
        (("-o", "."), "did not write it"),
        (("-o", "out", "--trees", "trees.json"), "--dataset sharc"),
    ],
)
def test_bad_usage_loses_nothing(cli, arguments, message):
    save({"rules_text": RULES, "decision": "inquire"})
    Path("table.md").write_text("mine")
    run = cli("compare", "labelled.jsonl", *arguments)
    assert run.status == 2 and message in run.err
    assert Path("table.md").read_text() == "mine"
