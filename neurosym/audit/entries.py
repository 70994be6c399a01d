"""From a row of cells to a case and the decision that was recorded for it."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from neurosym.audit.cells import Conventions, read_date, read_decision, read_fact
from neurosym.audit.claims import Claims, read_claims
from neurosym.audit.columns import NESTED, FactColumn
from neurosym.audit.library import Library, Policy
from neurosym.audit.options import Options
from neurosym.audit.sheets import Row, Sheet, is_blank
from neurosym.audit.workbook import Formula
from neurosym.cases import _case
from neurosym.core.case import Case
from neurosym.core.errors import InputError

_SHEET_ERRORS = frozenset("#N/A #NAME? #REF! #VALUE! #DIV/0! #NUM! #NULL! #SPILL! #CALC!".split())


@dataclass(frozen=True)
class Entry:
    row: int
    id: str | int | None = None
    # The cells that were used, as they were written.
    cells: Mapping[str, Any] = field(default_factory=dict)
    recorded: str | None = None
    # None if the row makes no claim, which is not the claim that nothing is unsatisfied.
    claims: Claims | None = None
    # The case, then the same under the old rules. Empty if there is an error.
    cases: tuple[Case, ...] = ()
    error: str | None = None


class RowReader:
    """Matches the columns once for each set of headings and rules."""

    def __init__(self, sheet: Sheet, options: Options, library: Library) -> None:
        self.options, self.library, self.name = options, library, sheet.columns.name
        self.roles = lru_cache(256)(sheet.columns.roles)
        self.fact_columns = lru_cache(256)(lambda names, policy: sheet.columns.facts(names, policy.names))

    def parts(self, row: Row) -> dict[str, Any]:
        """The cells that are not blank and are not facts, by role."""
        roles = self.roles(row.headings)
        return {role: row.cells[i] for role, i in roles.items() if not is_blank(row.cells[i])}

    def rules(self, parts: Mapping[str, Any]) -> list[Path | str]:
        """The row's rules, then the old ones if there are any."""
        named = {key: _trimmed(parts[key]) for key in ("rules", "rules_text") if key in parts}
        default = self.options.rules
        rules = default if default and not named else _case(named, self.options.cases.parent, None).rules
        return [rules, self.options.against] if self.options.against else [rules]

    def entry(self, row: Row, conventions: Conventions, as_of: date) -> Entry:
        """Never raises InputError: a row that cannot be read has an error that names each cell at fault."""
        entry = Entry(row.number)
        try:
            parts = self.parts(row)
            roles = {i: role for role, i in self.roles(row.headings).items()}
            entry = Entry(row.number, read_id(parts.get("id")), _cells(row, roles))
            if row.fault:
                raise InputError(row.fault)
            return self._read(entry, row, parts, conventions, as_of)
        except InputError as error:
            return replace(entry, error=str(error))

    def _read(
        self, entry: Entry, row: Row, parts: dict[str, Any], conventions: Conventions, as_of: date
    ) -> Entry:
        roles = self.roles(row.headings)
        faults: dict[int, str] = {}

        def read(position: int, reader: Callable[..., Any], *more: Any) -> Any:
            try:
                return reader(_checked(row.cells[position]), *more)
            except InputError as error:
                faults[position] = f"{row.headings[position].removeprefix(NESTED)}: {error}"
                return None

        readers: dict[str, Callable[[Any], Any]] = {
            "decision": read_decision,
            "unsatisfied": lambda cell: read_claims(cell, self.name(row.headings[roles["unsatisfied"]])),
            "as_of": lambda cell: _day(cell, conventions, as_of),
        }
        given = {role: read(roles[role], readers.get(role, _trimmed)) for role in parts if role != "id"}
        rules = self.rules(parts)
        case = _case(given | {"rules": None, "rules_text": None}, Path(), Path())
        day = case.as_of or as_of
        case = replace(
            case,
            id=entry.id,
            question=case.question or self.options.question,
            result=case.result or self.options.result,
            as_of=day,
            assume_no_exclusions=case.assume_no_exclusions or self.options.assume_no_exclusions,
        )
        cases, used = [], {i: role for role, i in roles.items()}
        for each in rules:
            policy = self.library.policy(each)
            columns = self.fact_columns(row.headings, policy)
            used |= dict.fromkeys(columns, "fact")
            values = {
                column.name: read(i, _fact, column, policy, conventions, day)
                for i, column in columns.items()
                if not is_blank(row.cells[i])
            }
            facts = {name: value for name, value in values.items() if value is not None}
            cases.append(replace(case, rules=each, facts=facts))
        errors = [*faults.values(), *([] if "decision" in parts else ["The row has no decision."])]
        entry = replace(entry, cells=_cells(row, used), recorded=given.get("decision"))
        if errors:
            return replace(entry, error=" ".join(errors))
        return replace(entry, claims=given.get("unsatisfied"), cases=tuple(cases))


def read_id(cell: Any) -> str | int | None:
    if cell is None or type(cell) is int:
        return cell
    return str(cell).strip() if isinstance(cell, str) else json.dumps(cell)


def _cells(row: Row, used: Mapping[int, str]) -> dict[str, Any]:
    return {
        row.headings[i].removeprefix(NESTED): _storable(row.cells[i])
        for i in sorted(used)
        if used[i] != "rules_text" and not is_blank(row.cells[i])
    }


def _storable(cell: Any) -> Any:
    """Python reads NaN and Infinity in JSON, and other readers of the records do not."""
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False)
    return str(cell) if isinstance(cell, float) and not math.isfinite(cell) else cell


def _trimmed(cell: Any) -> Any:
    return cell.strip() if isinstance(cell, str) else cell


def _checked(cell: Any) -> Any:
    if isinstance(cell, Formula):
        raise InputError(f"The formula {cell} has no saved value. Open the workbook and save it again.")
    if isinstance(cell, str) and cell.strip() in _SHEET_ERRORS:
        raise InputError(f"The cell holds the spreadsheet's error {cell.strip()}.")
    return cell


def _day(cell: Any, conventions: Conventions, as_of: date) -> str:
    if (day := read_date(cell, conventions, as_of)) is None:
        raise InputError(f"{cell!r} is not a date. Write it like 2025-04-06.")
    return day.isoformat()


def _fact(cell: Any, column: FactColumn, policy: Policy, conventions: Conventions, as_of: date) -> Any:
    value = read_fact(cell, column, conventions, as_of)
    policy.resolve(column.name, value, as_of)
    return value
