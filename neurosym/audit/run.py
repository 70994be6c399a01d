"""One audit, from a file of cases to a folder of findings."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from neurosym.audit.answering import answer_entries
from neurosym.audit.cells import Conventions
from neurosym.audit.columns import Columns
from neurosym.audit.entries import RowReader
from neurosym.audit.folder import OUTPUTS, Folder, open_folder
from neurosym.audit.handover import hand_over
from neurosym.audit.library import Library
from neurosym.audit.options import Options
from neurosym.audit.records import make_record, rules_name, versions
from neurosym.audit.sheets import Row, open_sheet
from neurosym.audit.summary import Summary
from neurosym.audit.survey import Survey, survey
from neurosym.bulk import JsonJob
from neurosym.cli.outputs import check_output, with_documents
from neurosym.cli.progress import track
from neurosym.cli.streams import tell, to_json, warn
from neurosym.cluster import open_runner
from neurosym.core.errors import InputError
from neurosym.fingerprints import file_hash
from neurosym.models.devices import choose_device

_DAY = "the day of the audit"


def audit(options: Options, output: Path, force: bool = False, library: Library | None = None) -> Summary:
    """Start an audit in `output`, or resume the one that was interrupted there."""
    # On a cluster the device is the workers', which this machine may not have.
    library = library or Library(options.model, None if options.scheduler else options.device)
    job = JsonJob(options.model, device=options.device)
    job.reasoner = library
    with (
        open_folder(output, force) as folder,
        open_runner(options.scheduler, lambda: library.weights_hash) as runner,
    ):
        # The cases are opened first so that a wrong file is refused before a model is loaded.
        open_sheet(options.cases, Columns.of(options.columns), options.sheet)
        cases_hash = file_hash(options.cases)
        names = [library.policy(rules).names for rules in (options.rules, options.against) if rules]
        sheet = open_sheet(options.cases, Columns.of(options.columns, names), options.sheet)
        reader = RowReader(sheet, options, library)
        found = survey(sheet, reader, options)
        sources = [options.cases, *with_documents(found.policies)]
        for name in OUTPUTS:
            check_output(output / name, sources)
        if options.model or found.has_text:
            # A model that cannot be had must not cost the audit that --force would replace.
            library.weights_hash  # noqa: B018
        if found.has_text and not options.scheduler and options.device not in (None, "auto"):
            choose_device(options.device)
        warn(found.warnings)

        # Ages are counted on one day, even if the run is resumed on another.
        today = (folder.earlier or {}).get(_DAY) or date.today().isoformat()
        folder.begin({_DAY: today, "the cases file": cases_hash, **_depends_on(options, found)})
        rows = (row for row in sheet.rows() if not row.is_total)
        done = _skip_done(folder, rows, library)
        if folder.earlier is not None:
            tell(f"Resuming after {done:,} of {found.total:,} cases.")
        conventions = Conventions(options.date_order, found.decimal)
        as_of = options.as_of or date.fromisoformat(today)
        entries = (reader.entry(row, conventions, as_of) for row in rows)
        answered = track(answer_entries(entries, job, library, runner), found.total - done, "cases")
        with folder.appending() as file, closing(answered):
            for entry, answers in answered:
                record = make_record(entry, answers, found.repeats.get(entry.row), options, library)
                file.write(to_json(record) + "\n")
        if file_hash(options.cases) != cases_hash:
            folder.records.unlink()
            raise InputError(f"{options.cases} changed during the audit. Start again with --force.")

        about = {
            "options": options,
            "today": today,
            "cases_hash": cases_hash,
            "versions": versions(),
            "warnings": found.warnings,
        }
        summary = hand_over(
            folder, about, cache(sheet.columns.role), found.has_claims, options.against is not None
        )
        folder.finish()
    return summary


def _depends_on(options: Options, found: Survey) -> dict[str, Any]:
    """Files count by their content, so that a run can be resumed from another working folder."""
    flags = {
        f"--{name.replace('_', '-')}": str(value) if isinstance(value, date) else value
        for name, value in asdict(options).items()
        if name not in ("cases", "rules", "against", "model", "device", "scheduler")
    }
    flags["--column"] = flags.pop("--columns")
    for flag, path in (("--rules", options.rules), ("--against", options.against)):
        flags[flag] = path and found.policies.get(path)
    rules = {
        f"the rules in {rules_name(path, options)}": hashes
        for path, hashes in found.policies.items()
        if path not in (options.rules, options.against)
    }
    return {**flags, **rules, "the version of neurosym or a library": versions()}


def _skip_done(folder: Folder, rows: Iterator[Row], library: Library) -> int:
    """Pass over the rows that have records, and count them."""
    done = 0
    for record in folder.written():
        row = next(rows, None)
        if row is None or record.get("row") != row.number:
            raise folder.changed(f"line {done + 1:,} of {folder.records.name}")
        for answer in (record, record.get("against", {})):
            weights = (answer.get("hashes") or {}).get("weights")
            if weights and weights != library.weights_hash:
                raise folder.changed("the model")
        done += 1
    return done
