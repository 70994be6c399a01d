import copy
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from neurosym import Reasoner
from neurosym.audit.checker import faults
from neurosym.report.clauses import leaves

LIMITS = ["age >= 16", "age > 21", "30 <= age < 60", "50 <= age < 70", "pay < 5 GBP", "pay >= 5 GBP"]
SHARED = """rules 1
result r: R
  any of
    all of
      a: A
      b: B
    all of
      not a
      c: C
"""


def random_answer(chance):
    """A rule with shared conditions, quantities and a definition, under random facts."""
    texts = {f"c{i}": f"C{i}" for i in range(4)} | {f"q{i}": f"Q {{limit {t}}}" for i, t in enumerate(LIMITS)}
    used = set()

    def node(depth, indent, names):
        start = "  " * indent + chance.choice(["", "", "not "])
        if depth == 0 or chance.random() < 0.25:
            name = chance.choice(names)
            text = f": {texts[name]}" if name in texts and name not in used else ""
            used.add(name)
            return f"{start}{name}{text}\n"
        kind = chance.choice(["all of", "any of", "at least 2 of"])
        children = [node(depth - 1, indent + 1, names) for _ in range(chance.randint(2, 3))]
        return f"{start}{kind}\n" + "".join(children)

    rules = "rules 1\nresult r: R\n" + node(3, 1, [*texts, "d"])
    if "d" in used:
        rules += "define d: D\n" + node(1, 1, list(texts))
    facts = {name: chance.random() < 0.5 for name in sorted(used) if chance.random() < 0.3}
    return Reasoner.load().ask(rules, facts=facts, assume_no_exclusions=chance.random() < 0.1).to_dict()


@pytest.fixture(scope="module")
def answers():
    chance = random.Random(0)
    return [random_answer(chance) for _ in range(250)]


def test_the_checker_agrees_with_the_solver(answers):
    assert [list(faults(answer)) for answer in answers] == [[]] * len(answers)
    assert {answer["decision"] for answer in answers} == {"yes", "no", "inquire", "conflict"}
    assert any(answer["proof"] for answer in answers) and any(answer["constraints"] for answer in answers)


def test_any_other_decision_or_set_to_check_is_caught(answers):
    for answer in answers[:80]:
        if answer["decision"] != "conflict":
            for decision in {"yes", "no", "inquire", "conflict", "irrelevant"} - {answer["decision"]}:
                assert any(faults(answer | {"decision": decision}))
            listed = {each["id"] for each in answer["to_check"]}
            for leaf in leaves(answer["tree"]):
                assert any(faults(answer | {"to_check": [{"id": name} for name in listed ^ {leaf["id"]}]}))


def test_a_proof_by_cases_needs_the_uses_of_a_condition_to_be_one():
    answer = Reasoner.load().ask(SHARED, facts={"b": True, "c": True}).to_dict()
    assert answer["decision"] == "yes" and not any(faults(answer))
    apart, unlike = copy.deepcopy(answer), copy.deepcopy(answer)
    leaves(apart["tree"])[0]["id"] = "other"
    assert "it says yes, but its tree gives inquire" in faults(apart)
    leaves(unlike["tree"])[2]["value"] = False
    assert "the uses of a differ" in faults(unlike)


def test_conditions_that_constraints_tie_together_are_all_to_check():
    rules = "rules 1\nresult r: R\n  d\n  a: A\ndefine d: D\n  any of\n    all of\n      a\n      b: B\n"
    rules += "    all of\n      not a\n      not b\n  \nresult s: S\n  a\n  b"
    answer = Reasoner.load().ask(rules, facts={"d": True}, result="s").to_dict()
    assert [each["id"] for each in answer["to_check"]] == ["a", "b"] and not any(faults(answer))


def test_a_wide_rule_is_checked(run):
    rules = "rules 1\nresult r: R\n" + "".join(f"  c{i}: C {{no limit}}\n" for i in range(1100))
    answer = Reasoner.load().ask(rules, facts={f"c{i}": True for i in range(1000)})
    Path("wide.json").write_text(answer.to_json(indent=1))
    assert "Proved: 1." in run("verify", "wide.json").out


def set_leaf(record, index, **values):
    leaves(record["tree"])[index].update(values)


@pytest.mark.parametrize(
    ("line", "tamper", "message"),
    [
        (2, lambda r: r.update(decision="yes", finding="supported"), "says yes, but its tree gives no"),
        (2, lambda r: r.update(finding="supported"), "its finding is supported"),
        (2, lambda r: r.update(recorded_decision="no"), "its decisions give supported"),
        (2, lambda r: r.update(error="skip me", decision="yes"), "says yes"),
        (2, lambda r: set_leaf(r, 2, value=True, state="entailed"), "its tree gives yes"),
        (2, lambda r: set_leaf(r, 3, value=True, state="entailed"), "student was given as false"),
        (2, lambda r: r["why_not"][0].update(id="adult", value=True), "do not force a no"),
        (1, lambda r: r["tree"]["children"][3].update(value=None), "priority is shown as unknown"),
        (1, lambda r: r.update(constraints=[{"car": True}]), "break its constraints"),
        (1, lambda r: set_leaf(r, 0, basis="constraint"), "its tree gives inquire"),
        (4, lambda r: r.update(to_check=[]), "lists nothing to check, but its tree gives car"),
        (4, lambda r: r.update(explanations=[{"car": True}]), "not a minimal way"),
        (4, lambda r: r.update(explanations=[]), "leave out a way"),
        (4, lambda r: set_leaf(r, 6, state="implied"), "the state of car"),
        (4, lambda r: r["tree"].update(kind="most"), "malformed"),
        (4, lambda r: r["tree"].update(children=7), "malformed"),
        (4, lambda r: r.pop("decision"), "malformed"),
    ],
)
def test_a_tampered_record_is_named(audit, run, line, tamper, message):
    records = audit(Path("decisions.csv"), rules="grant.rules").records
    tamper(records[line - 1])
    Path("edited.jsonl").write_text("\n".join(map(json.dumps, records)))
    done = run("verify", "edited.jsonl")
    assert done.status == 1 and "Proved: 6. Failed: 1." in done.out
    assert done.out.startswith(f"line {line}, case A-10{line}: ") and message in done.out


def test_errors_are_passed_over_and_no_solver_or_model_is_loaded(audit):
    audit("id,decision,age,adult\na,no,3,\nb,no,x,\nc,no,3,y")
    script = (
        "import sys\nfrom neurosym.cli.main import main\nassert main(['verify', 'out/records.jsonl']) == 0\n"
        "assert not {'pysat', 'torch', 'spacy', 'neurosym.solvers'} & set(sys.modules)"
    )
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "Records: 3. Proved: 1. Failed: 0." in out and "passed over: 1" in out
    assert "does not prove that the English" in out


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("", 2, "is empty"),
        ("id,finding", 2, "holds no records"),
        ('{"format": 2}', 2, "format 2"),
        ('{"error": "x", "versions": {"record": 2}}', 2, "format 2"),
        ('{"error": "x"}\n{"decision": "ye', 1, "line 2: it is not a JSON object"),
    ],
)
def test_a_file_that_is_not_whole_records(run, text, status, message):
    Path("in.jsonl").write_text(text)
    done = run("verify", "in.jsonl")
    assert done.status == status and message in done.err + done.out
