"""An audit of fact columns against a .rules file: what it finds, and its time and memory as rows grow.

    python benchmarks/audit_scale.py [--rows 10000 100000] [--keep DIR]

The true decisions come from the plain Python below, and a fifth are then made wrong. Incomes and savings
are nearly all different, and one cell in ten is blank.
"""

import argparse
import csv
import random
import sys
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import timing

RULES = """rules 1
result grant: You can get the grant
  resident: You live in Harrowmere
  any of
    aged: You are aged 67 or over
    all of
      adult: You are aged 18 or over
      at least 2 of
        carer: You are a carer
        tenant: You rent your home
        low_income: Your income is less than £24,000 a year
  low_savings: Your savings are less than £10,000
  not all of
    barred: You were barred from an earlier scheme
    not carer
"""
# For each column, a value on each side of every limit.
SIDES = {"age": (10, 40, 80), "income": (0, 50_000), "savings": (0, 50_000)} | dict.fromkeys(
    ("resident", "carer", "tenant", "barred"), (True, False)
)
WORDS = {"yes": "Approved", "no": "Denied", "inquire": "Pending"}


def holds(age, income, savings, resident, carer, tenant, barred) -> bool:
    in_need = age >= 67 or (age >= 18 and carer + tenant + (income < 24_000) >= 2)
    return resident and in_need and savings < 10_000 and not (barred and not carer)


def decide(values: list) -> str:
    worlds = product(*(sides if v is None else (v,) for v, sides in zip(values, SIDES.values(), strict=True)))
    outcomes = {holds(*world) for world in worlds}
    return "inquire" if len(outcomes) == 2 else "yes" if True in outcomes else "no"


def write_cases(path: Path, rows: int) -> list[str]:
    """Give the finding that each row should get."""
    chance, findings = random.Random(0), []
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "decision", *SIDES])
        for number in range(rows):
            values = [
                chance.randint(14, 95),
                chance.randint(5_000_00, 40_000_00) / 100,
                chance.randint(0, 12_000),
            ]
            values += [chance.random() < share for share in (0.9, 0.5, 0.5, 0.15)]
            values = [None if chance.random() < 0.1 else value for value in values]
            recorded = true = decide(values)
            findings.append("supported")
            if chance.random() < 0.2:
                recorded = chance.choice([other for other in WORDS if other != true])
                findings[-1] = "unsupported" if true == "inquire" else "contradicted"
            writer.writerow([f"HM-{number:06}", WORDS[recorded], *values])
    return findings


def measure(*arguments: object) -> tuple[float, str]:
    """The CPU time of a command, which other work on the machine changes little, and a line about it."""
    seconds, megabytes, cpu = timing.measure([sys.executable, "-m", "neurosym", *map(str, arguments)])
    return cpu, f"{cpu:.1f} s of CPU, {seconds:.1f} s in all, {megabytes:.0f} MB"


def run(folder: Path, sizes: list[int]) -> None:
    rules = folder / "grant.rules"
    rules.write_text(RULES, encoding="utf-8")
    times = []
    for rows in sizes:
        cases, output = folder / f"cases_{rows}.csv", folder / f"audit_{rows}"
        wanted = write_cases(cases, rows)
        seconds, cost = measure("audit", cases, "--rules", rules, "-o", output, "--force")
        times.append(seconds)
        with (output / "findings.csv").open(encoding="utf-8-sig", newline="") as file:
            pairs = Counter(zip(wanted, (row["finding"] for row in csv.DictReader(file)), strict=True))
        found = pairs["unsupported", "unsupported"] + pairs["contradicted", "contradicted"]
        right = wanted.count("supported")
        print(f"{rows:,} rows: {cost}, {seconds / times[0]:.1f} times the first")
        print(f"  planted and found as such: {found:,} of {rows - right:,}")
        print(f"  right and flagged: {right - pairs['supported', 'supported']:,} of {right:,}")
        print(" ", ", ".join(f"{p.name} {p.stat().st_size / 1e6:.1f} MB" for p in sorted(output.iterdir())))
        if rows == sizes[0]:
            print(f"  verify: {measure('verify', output)[1]}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--keep", type=Path, help="an existing folder to leave the files in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        run(arguments.keep or Path(scratch), arguments.rows)
