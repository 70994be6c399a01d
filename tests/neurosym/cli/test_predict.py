import json
import os
from pathlib import Path

import pytest

from neurosym.core.errors import ModelError
from neurosym.pipeline import Reasoner

YOUNG = {"id": "young", "rules": "grant.rules", "facts": {"age": 17}}
OPEN = {"id": 2, "rules": "grant.rules"}
OUT = Path("out.jsonl")


def predict(cli, rows, *arguments, output=OUT):
    Path("in.jsonl").write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))
    return cli("predict", "in.jsonl", "-o", str(output), *arguments)


def written():
    rows = map(json.loads, OUT.read_text(encoding="utf-8").splitlines())
    return [(row["id"], row.get("decision", "error")) for row in rows]


def fail_on(monkeypatch, name, error):
    """Make one case raise, and give what the output held at that moment."""
    answer, seen = Reasoner._answer, []

    def failing(self, case, *more):
        if case.id == name:
            seen.append(OUT.read_text(encoding="utf-8"))
            raise error
        return answer(self, case, *more)

    monkeypatch.setattr(Reasoner, "_answer", failing)
    return seen


def test_answers_come_in_order_and_replace_the_old_ones(cli):
    OUT.write_text("old\n" * 9999)
    done = predict(cli, [YOUNG, OPEN])
    assert (done.status, done.out, written()) == (0, "", [("young", "no"), (2, "inquire")])
    assert "2 of 2" in done.err


def test_a_case_that_fails_gets_an_error_row_and_the_run_goes_on(cli, monkeypatch):
    fail_on(monkeypatch, 2, ZeroDivisionError())
    rows = ["{oops", {"id": "lost", "rules": "nowhere.md"}, {"id": "odd", "rules": "a\0b"}, OPEN, YOUNG]
    done = predict(cli, rows)
    assert done.status == 1 and "nowhere.md does not exist" in done.err
    assert written() == [(None, "error"), ("lost", "error"), ("odd", "error"), (2, "error"), ("young", "no")]


def test_options_serve_every_case(cli):
    row = {"id": 1, "facts": {"resident": True, "age": "2008-06-01", "low_income": True, "carer": True}}
    rows = [row, row | {"id": 2, "as_of": "2026-05-31"}]
    predict(cli, rows, "--rules", "grant.rules", "--as-of", "2026-06-01", "--assume-no-exclusions")
    assert written() == [(1, "yes"), (2, "no")]


def test_missing_default_rules_stop_the_run(cli):
    assert predict(cli, [{"id": 1}], "--rules", "nowhere.md").status == 2
    assert not OUT.exists()


def test_answers_are_written_as_it_goes(cli, monkeypatch):
    seen = fail_on(monkeypatch, 2, KeyboardInterrupt())
    assert predict(cli, [YOUNG, OPEN]).status == 130
    assert json.loads(seen[0])["id"] == "young" and written() == [("young", "no")]


@pytest.mark.parametrize("rows", [[OPEN, YOUNG], [YOUNG, OPEN]])
def test_a_model_that_cannot_be_had_leaves_the_old_output(cli, monkeypatch, rows):
    OUT.write_text("old\n")
    fail_on(monkeypatch, 2, ModelError("No such model."))
    done = predict(cli, rows)
    assert (done.status, done.err, OUT.read_text()) == (2, "error: No such model.\n", "old\n")


def test_no_empty_output_is_left_behind(cli, monkeypatch):
    fail_on(monkeypatch, 2, ModelError("No such model."))
    assert predict(cli, [OPEN]).status == 2 and not OUT.exists()


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("target", ["in.jsonl", "grant.rules", "grant.md"])
def test_an_output_that_is_an_input_is_refused(cli, target, link):
    rows = [YOUNG, {"rules": "grant.md", "facts": "a bad row"}]
    predict(cli, rows, output="first.jsonl")
    before = Path(target).read_bytes()
    if link:
        link(target, OUT)
    done = predict(cli, rows, output=OUT if link else target)
    assert (done.status, Path(target).read_bytes()) == (2, before)
    assert "is also the input" in done.err


@pytest.mark.parametrize(("output", "message"), [(".", "is a folder"), ("nowhere/out", "does not exist")])
def test_an_output_that_cannot_be_written(cli, output, message):
    done = predict(cli, [YOUNG], output=output)
    assert done.status == 2 and message in done.err
