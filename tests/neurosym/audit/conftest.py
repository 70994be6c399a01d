import csv
import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from neurosym.cli.main import main

EXAMPLES = Path(__file__).parents[3] / "examples"
RULES = """rules 1
result grant: You can get the grant
  resident: You live in Saltby
  adult: You are aged 18 or over
  low_income: Your income is less than £32,000.50 a year
  any of
    student: You are a student
    carer: You are an unpaid carer
  not car: You own a car
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in a folder that holds the examples and `policy.rules`."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "policy.rules").write_text(RULES, encoding="utf-8")
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        status = main(arguments)
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command


@pytest.fixture
def audit(run):
    """Audit the text of a CSV file, a list of JSON rows, or a file, afresh."""

    def command(cases, *arguments, rules="policy.rules"):
        if not isinstance(cases, Path):
            text = cases if isinstance(cases, str) else "\n".join(map(json.dumps, cases))
            (cases := Path("cases.txt")).write_bytes(text.encode())
        shutil.rmtree("out", ignore_errors=True)
        done = run("audit", str(cases), *(["--rules", rules] if rules else []), "-o", "out", *arguments)
        if done.status < 2:
            with open("out/findings.csv", encoding="utf-8-sig", newline="") as file:
                done.rows = list(csv.DictReader(file))
            done.findings = [row["finding"] for row in done.rows]
            done.records = list(map(json.loads, Path("out/records.jsonl").read_bytes().splitlines()))
            done.facts = [record["inputs"] and record["inputs"]["facts"] for record in done.records]
        return done

    return command
