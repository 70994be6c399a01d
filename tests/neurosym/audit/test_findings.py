import hashlib
import json
from pathlib import Path

import pytest

from neurosym import Reasoner
from neurosym.audit.findings import find

HEAD = "id,decision,resident,age,income,student,car"


def table(*rows, head=HEAD):
    return "\n".join([head, *rows])


def test_the_example(audit):
    done = audit(Path("decisions.csv"), rules="grant.rules")
    assert done.status == 0
    assert {row["id"]: row["finding"] for row in done.rows if row["finding"] != "supported"} == {
        "A-102": "contradicted",
        "A-104": "unsupported",
        "A-106": "contradicted",
    }
    assert (
        done.rows[1]["deciding_clause"] == "Your household income is less than £32,000 a year (line 9): false"
    )
    assert [row["missing_facts"] for row in done.rows] == ["", "", "", "car", "low_income", "", ""]
    assert "2 contradicted" in done.out
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "findings.csv",
        "records.jsonl",
        "report.html",
    ]


@pytest.mark.parametrize(
    ("ours", "recorded", "changes", "finding"),
    [
        ("yes", "yes", {}, "supported"),
        ("inquire", "inquire", {}, "supported"),
        ("inquire", "yes", {}, "unsupported"),
        ("inquire", "no", {}, "unsupported"),
        ("yes", "no", {}, "contradicted"),
        ("no", "inquire", {}, "contradicted"),
        ("yes", "yes", {"confidence": 0.49}, "review"),
        ("yes", "no", {"agree": False}, "review"),
        ("conflict", "no", {}, "review"),
        ("irrelevant", "irrelevant", {}, "review"),
        ("conflict", "no", {"error": "unreadable"}, "error"),
    ],
)
def test_the_first_finding_that_applies(ours, recorded, changes, finding):
    sides = {"neural": {"decision": "no"}, "symbolic": {"decision": ours}}
    answer = {"decision": ours, "confidence": 0.5, "agree": True, "conflict": [], **sides, **changes}
    assert find(answer, recorded, 0.5) == finding


def test_a_bad_row_is_named_and_the_run_goes_on(audit):
    done = audit(table("a,no,y,old,maybe,y,n", "b,perhaps,y,20,100,y,n", "c,,y,20,1,y,n", "d,yes,y,20,1,y,n"))
    assert (done.status, done.findings) == (1, ["error", "error", "error", "supported"])
    assert "'old'" in done.rows[0]["note"] and "'maybe'" in done.rows[0]["note"]
    assert "row 3, case b: decision: 'perhaps'" in done.err
    assert "decision" not in done.records[0] and done.records[0]["cells"]["age"] == "old"


def test_clashing_facts_are_named_with_each_rows_own_values(audit):
    done = audit(table("a,no,12,y", "b,no,13,y", head="id,decision,age,adult"))
    assert done.findings == ["review", "review"]
    assert [record["conflict"] for record in done.records] == [
        ["age=12", "adult=yes"],
        ["age=13", "adult=yes"],
    ]


def test_rows_that_settle_the_same_conditions_are_solved_once_and_answer_as_ask_does(audit, monkeypatch):
    asked, answer = [], Reasoner._answer
    monkeypatch.setattr(
        Reasoner, "_answer", lambda self, case, *more: asked.append(case.id) or answer(self, case, *more)
    )
    done = audit(table(*(f"{age},yes,y,{age},{age}00,y," for age in range(16, 40))))
    # The rows of one chunk are asked together.
    assert asked == ["16", "18", "19", "20"]
    for record in done.records:
        own = Reasoner.load().ask(Path("policy.rules"), facts=record["inputs"]["facts"]).to_dict()
        assert {key: record[key] for key in own} == own


def test_a_record_ties_the_answer_to_its_inputs(audit):
    (record,) = audit(table("a,Denied,Y,17,,,"), "--as-of", "2025-03-01").records
    assert (record["recorded_decision"], record["decision"], record["format"]) == ("no", "no", 1)
    assert record["inputs"]["facts"] == {"resident": True, "age": "17"}
    assert (record["inputs"]["rules"], record["inputs"]["as_of"]) == ("policy.rules", "2025-03-01")
    assert record["hashes"]["document"] == hashlib.sha256(Path("policy.rules").read_bytes()).hexdigest()
    assert record["hashes"]["weights"] is None and record["versions"]["record"] == 1


def test_scenarios_and_documents_are_read_by_the_model(audit, tiny_nli, run):
    row = {"id": 1, "rules": "grant.md", "question": "Can I get the grant?", "scenario": "I am 12."}
    rows = [row | {"decision": "yes"}, row | {"rules": "lost.md", "id": 2, "decision": "no"}]
    done = audit(rows, "--model", str(tiny_nli), "--review-below", "0", rules=None)
    assert done.findings == ["contradicted", "error"] and "lost.md does not exist" in done.rows[1]["note"]
    assert len(done.records[0]["hashes"]["weights"]) == 64
    assert run("verify", "out").status == 0
    assert audit(rows, "--model", str(tiny_nli), "--review-below", "1", rules=None).findings[0] == "review"


def test_a_change_of_rules_lists_the_cases_that_turn(audit, run):
    old = Path("policy.rules").read_text(encoding="utf-8").replace("18", "16")
    Path("old.rules").write_text(old.replace("car: You own a car", "bike: You own a bike"), encoding="utf-8")
    rows = ["a,yes,y,17,1,y,n,n", "b,yes,y,20,1,y,n,n", "c,no,y,20,1,y,,y"]
    done = audit(table(*rows, head=f"{HEAD},bike"), "--against", "old.rules")
    assert [(row["old_decision"], row["decision"]) for row in done.rows] == [
        ("yes", "no"),
        ("yes", "yes"),
        ("no", "inquire"),
    ]
    assert "case a: was yes, is no" in done.out and "case b" not in done.out and "warning" not in done.err
    turned = Path("out/turned.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [line.split(",")[1] for line in turned] == ["id", "a", "c"]
    assert run("verify", "out").status == 0


@pytest.mark.parametrize(
    ("cells", "claim", "verdicts", "missed", "right"),
    [
        ("y,17,1,y,y", "adult", ["failed"], [], True),
        ("y,17,1,y,y", "Age, car", ["failed", "failed"], [], True),
        ("y,17,1,y,n", "resident; wings", ["met", "unmatched"], ["adult"], False),
        ("y,17,1,n,", "student|car", ["failed", "needless"], ["adult"], False),
        ("y,20,,y,", "income less than £32,000.50", ["open"], ["car"], False),
        ("y,20,,y,", "['low_income', 'car']", ["open", "open"], [], True),
        ("y,20,1,y,n", "none", [], [], True),
        ("y,20,1,y,n", "carer", ["needless"], [], False),
    ],
)
def test_claimed_conditions_are_checked(audit, cells, claim, verdicts, missed, right):
    done = audit(table(f'a,no,{cells},"{claim}"', f"b,no,{cells},", head=f"{HEAD},Unsatisfied"))
    claims = done.records[0]["claims"]
    assert ([each["verdict"] for each in claims["claimed"]], claims["missed"]) == (verdicts, missed)
    assert [row["claims"] for row in done.rows] == ["right" if right else "wrong", ""]


def test_a_list_to_check_need_not_explain_a_refusal(audit):
    row = {"id": 1, "decision": "no", "age": 3}
    rows = [row | {"to_check": []}, row | {"unsatisfied": []}, row | {"to_check": [{"id": "car"}]}]
    assert [row["claims"] for row in audit(rows).rows] == ["right", "wrong", "wrong"]


def test_formulas_and_markup_stay_text(audit):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "</script><!--<b>", "a\x1b[2Jb"]
    done = audit([{"id": name, "decision": "no", "age": 3} for name in names])
    assert [row["id"] for row in done.rows] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", names[4], "a?[2Jb"]
    assert [record["id"] for record in done.records] == names
    data = Path("out/report.html").read_text(encoding="utf-8").split('id="data">')[1].split("</script>")[0]
    assert "<" not in data
    assert [item["id"] for item in json.loads(data) if isinstance(item, dict)] == names
