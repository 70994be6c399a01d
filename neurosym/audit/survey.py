"""A first pass over the rows, so that what is wrong with the whole file is said before the long work."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from neurosym.audit.cells import decimal_marks
from neurosym.audit.columns import NESTED, Columns, fold
from neurosym.audit.entries import RowReader, read_id
from neurosym.audit.library import Policy
from neurosym.audit.options import Options
from neurosym.audit.sheets import Row, Sheet, is_blank
from neurosym.core.errors import InputError

_NAMED = 20


@dataclass(frozen=True)
class Survey:
    total: int
    # For each row whose id was used before, the first row that has it.
    repeats: Mapping[int, int]
    decimal: str | None
    has_claims: bool
    # Whether some row has a scenario or a history, which only a model can read.
    has_text: bool
    # The hashes of each rules file that could be read.
    policies: Mapping[Path, Mapping[str, str]]
    warnings: tuple[str, ...]


@dataclass
class _Seen:
    total: int = 0
    sums: list[int] = field(default_factory=list)
    has_text: bool = False
    ids: dict[str, int] = field(default_factory=dict)
    repeats: dict[int, tuple[str, int]] = field(default_factory=dict)
    marks: set[str] = field(default_factory=set)
    policies: dict[Path, Mapping[str, str]] = field(default_factory=dict)
    # For each heading, whether any row made use of it.
    headings: dict[str, bool] = field(default_factory=dict)
    roles: set[str] = field(default_factory=set)
    facts: set[str] = field(default_factory=set)
    policy: Policy | None = None
    fault: InputError | None = None


def survey(sheet: Sheet, reader: RowReader, options: Options) -> Survey:
    seen = _Seen()
    for row in sheet.rows():
        if row.is_total:
            seen.sums.append(row.number)
            continue
        seen.total += 1
        try:
            _look(row, reader, seen)
        except InputError as error:
            # The row gets its own error later.
            seen.fault = seen.fault or error
    _refuse_useless(seen, options)
    marks = seen.marks | ({sheet.decimal} if sheet.decimal else set())
    return Survey(
        seen.total,
        {row: first for row, (_, first) in seen.repeats.items()},
        options.decimal or (marks.pop() if len(marks) == 1 else None),
        "unsatisfied" in seen.roles,
        seen.has_text,
        seen.policies,
        (*sheet.warnings, *_warnings(seen, sheet.columns, options)),
    )


def _look(row: Row, reader: RowReader, seen: _Seen) -> None:
    for heading, cell in zip(row.headings, row.cells, strict=True):
        # A column with neither a heading nor a value is only the spreadsheet's margin.
        if heading not in seen.headings and not (heading.startswith("(column ") and is_blank(cell)):
            seen.headings[heading] = False
    parts, roles = reader.parts(row), reader.roles(row.headings)
    seen.roles.update(roles)
    seen.has_text |= bool(parts.get("scenario") or parts.get("history"))
    seen.headings.update((row.headings[i], True) for i in roles.values())
    if "id" in parts:
        name = str(read_id(parts["id"]))
        if (first := seen.ids.setdefault(name, row.number)) != row.number:
            seen.repeats[row.number] = name, first
    if row.fault:
        raise InputError(f"Row {row.number}: {row.fault}")
    for rules in reversed(reader.rules(parts)):
        policy = reader.library.policy(rules)
        if isinstance(rules, Path):
            seen.policies[rules] = policy.hashes
        for i, column in reader.fact_columns(row.headings, policy).items():
            seen.headings[row.headings[i]] = True
            seen.facts.add(column.name)
            if column.limits and not column.is_date:
                seen.marks.update(decimal_marks(row.cells[i]))
    seen.policy = policy


def _refuse_useless(seen: _Seen, options: Options) -> None:
    if not seen.total:
        raise InputError(f"{options.cases} has headings but no cases.")
    if seen.policy is None:
        raise InputError(f"No row of {options.cases} can be used. {seen.fault}")
    present = {fold(heading.removeprefix(NESTED)): used for heading, used in seen.headings.items()}
    for heading, name in options.columns:
        if fold(heading) not in present:
            raise InputError(
                f"--column names {heading!r}, and {options.cases} has no such column. The heading comes "
                f'first, as in "Outcome=decision". Its columns are: {", ".join(list(seen.headings)[:30])}.'
            )
        if name and not present[fold(heading)]:
            raise InputError(
                f"--column maps {heading!r} to {name!r}, which is neither a part of a case, such as "
                f"decision or scenario, nor a name in the rules.{_suggestion(name, seen.policy)}"
            )
    if "decision" not in seen.roles:
        raise InputError(f"No row of {options.cases} has a 'decision'. Map another key with --column.")
    if not seen.facts and not seen.roles & {"scenario", "history"}:
        names = list(seen.policy.names.nodes | seen.policy.names.quantities)
        raise InputError(
            f"{options.cases} has no 'scenario' and no column named after a condition or quantity, such as "
            f"{', '.join(names[:10])}. Its columns are: {', '.join(list(seen.headings)[:30])}. "
            'Map them, as in --column "Notes=scenario".'
        )
    results = [result.id for result in seen.policy.rulebook.results]
    if seen.roles & {"rules", "rules_text", "result"}:
        return
    if options.result not in (None, *results):
        raise InputError(
            f"The rules have no result {options.result!r}. They have: {', '.join(results[:10])}."
        )
    if len(results) != 1 and not (options.question or options.result or "question" in seen.roles):
        raise InputError(
            f"The rules have {len(results)} results. Give --question or a question column, or name one with "
            f"--result: {', '.join(results[:10])}."
        )


def _warnings(seen: _Seen, columns: Columns, options: Options) -> Iterator[str]:
    unused = [heading for heading, used in seen.headings.items() if not used and columns.name(heading)]
    for heading in unused:
        name = heading.removeprefix(NESTED)
        yield f"The column {name!r} matches nothing, so it is not used.{_suggestion(name, seen.policy)}"
    if seen.sums:
        yield f"Rows of totals are not cases, so these are left out: {', '.join(map(str, seen.sums))}."
    if "id" not in seen.roles:
        yield "There is no 'id' column, so cases are known by their row."
    for row, (name, first) in list(seen.repeats.items())[:_NAMED]:
        yield f"The id {name!r} is repeated, in rows {first} and {row}. Both are audited."
    if len(seen.repeats) > _NAMED:
        yield f"{len(seen.repeats) - _NAMED:,} more rows repeat an id. Each has a note in the findings."
    if options.rules and options.rules not in seen.policies:
        yield f"{options.rules.name} is not used: --rules is only for cases that name no rules."
    if any(name.endswith("birth_date") for name in seen.facts) and not (
        options.as_of or "as_of" in seen.roles
    ):
        yield "Ages are counted on the day of the audit. For the day of each decision, add an as_of column."


def _suggestion(name: str, policy: Policy | None) -> str:
    nearest = policy.names.nearest(fold(name)) if policy else []
    return f" If it is {' or '.join(nearest)}, map it with --column." if nearest else ""
