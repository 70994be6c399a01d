"""findings.csv, turned.csv and report.html, all made from the records in one pass."""

import csv
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import IO, Any

from neurosym.audit import folder as names
from neurosym.audit.claims import claims_note
from neurosym.audit.findings import FINDINGS, Record, finding_row, has_turned, notes
from neurosym.audit.folder import Folder
from neurosym.audit.summary import Obstacle, Summary, obstacles, rules_label
from neurosym.cli.streams import printable
from neurosym.fingerprints import file_hash
from neurosym.report.case_view import Pool, case_view
from neurosym.report.html import render

_FINDING_COLUMNS = "row id finding recorded_decision decision confidence deciding_clause missing_facts note"
_TURNED_COLUMNS = "row id recorded_decision old_decision decision finding old_deciding_clause deciding_clause"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_SHOWN_APART = ("id", "question", "scenario", "history", "rules", "unsatisfied")
_CHUNK = 1 << 16

Role = Callable[[str], str | None]


def hand_over(folder: Folder, about: Mapping[str, Any], role: Role, claims: bool, against: bool) -> Summary:
    """`about` is what the report says of the run itself, and `role` what a heading's column holds."""
    summary = Summary()
    columns = _FINDING_COLUMNS.split() + ["claims", "claims_note"] * claims + ["old_decision"] * against
    with ExitStack() as stack:

        def table(name: str, columns: Sequence[str]) -> Callable[[Mapping[str, Any]], object]:
            # Without the byte order mark, Excel shows £ as Â£.
            return _table(stack.enter_context(folder.replacing(name, "utf-8-sig")), columns)

        write_finding = table(names.FINDINGS, columns)
        write_turned = table(names.TURNED, _TURNED_COLUMNS.split()) if against else None
        # The totals stand above the cases in the page, and are known only after them.
        data = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8", dir=folder.path))
        pool = Pool(data.write)
        for record in folder.written():
            row, found = finding_row(record), obstacles(record)
            summary.add(record, found)
            write_finding(row)
            if write_turned and has_turned(record):
                write_turned(row)
            pool.add(_view(record, row, found, role, pool))
        data.seek(0)
        stack.enter_context(folder.replacing(names.REPORT)).writelines(
            render(
                "audit.html",
                iter(partial(data.read, _CHUNK), ""),
                summary=summary,
                findings=FINDINGS,
                records_hash=file_hash(folder.records),
                **about,
            )
        )
    return summary


def _table(file: IO[str], columns: Sequence[str]) -> Callable[[Mapping[str, Any]], object]:
    writer = csv.writer(file)
    writer.writerow(columns)
    return lambda row: writer.writerow([_as_text(row[column]) for column in columns])


def _as_text(cell: Any) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    text = "" if cell is None else printable(re.sub(r"[\t\r\n]+", " ", str(cell)))
    return f"'{text}" if _FORMULA.match(text) else text


def _view(
    record: Record, row: Mapping[str, Any], found: Sequence[Obstacle], role: Role, pool: Pool
) -> dict[str, Any]:
    claims, old = record.get("claims"), record.get("against")
    sections = {"Notes": notes(record), "Claimed as unsatisfied": claims_note(claims) if claims else []}
    tags = [obstacle.tag for obstacle in found]
    tags += ["turned"] * has_turned(record) + ["claims"] * (row["claims"] == "wrong")
    inputs = record["inputs"] or {}
    cells = record["cells"].items()
    given = {name: cell for name, cell in cells if not inputs or role(name) not in _SHOWN_APART}
    view = case_view(record, inputs, given, pool, sections)
    view |= {
        "row": record["row"],
        "id": record["id"] if record["id"] is None else str(record["id"]),
        "finding": pool.put(record["finding"]),
        "recorded": pool.put(record["recorded_decision"] or ""),
        "why": pool.put(row["note"] if row["finding"] in ("error", "review") else row["deciding_clause"]),
        "tags": pool.put_all(tags),
    }
    if inputs:
        view["rules"] = pool.put(rules_label(record))
    if old and has_turned(record):
        view["old"] = case_view(old, {}, {}, pool, {})
    return view
