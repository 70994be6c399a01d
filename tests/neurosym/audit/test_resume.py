import errno
import os
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from neurosym.audit import folder, handover
from neurosym.audit import run as running

COMMAND = ("audit", "cases.csv", "--rules", "policy.rules", "-o", "out")


def files(name="out"):
    return {path.name: path.read_bytes() for path in Path(name).iterdir()}


@pytest.fixture
def whole(run):
    """The files of a run that nothing interrupted."""
    Path("cases.csv").write_text("id,decision,age\n" + "".join(f"c{i % 28},no,{i}\n" for i in range(30)))
    assert run(*COMMAND[:-1], "whole").status == 0
    return files("whole")


@pytest.fixture
def interrupt(run, monkeypatch):
    def command(*arguments, row=10):
        make = running.make_record

        def failing(entry, *rest):
            if entry.row == row:
                raise KeyboardInterrupt
            return make(entry, *rest)

        with monkeypatch.context() as patch:
            patch.setattr(running, "make_record", failing)
            assert run(*(arguments or COMMAND)).status == 130

    return command


def in_another_process(preparation):
    script = f"import os, sys\nfrom neurosym.cli.main import main\n{preparation}\nsys.exit(main({COMMAND}))"
    return subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, text=True, timeout=120)


def test_a_killed_run_ends_with_the_same_files(run, whole):
    killed = in_another_process(
        "from neurosym.audit import run\nmake = run.make_record\n"
        "run.make_record = lambda e, *rest: os.kill(os.getpid(), 9) if e.row == 20 else make(e, *rest)"
    )
    assert killed.returncode == -signal.SIGKILL and not Path("out/findings.csv").exists()
    assert "unfinished" in run("verify", "out").err
    os.truncate("out/records.jsonl", Path("out/records.jsonl").stat().st_size - 1)
    assert "Resuming after 17 of 30" in run(*COMMAND).err
    assert files() == whole


def test_a_disk_that_fills_is_a_clear_error_and_the_run_resumes(run, whole):
    full = in_another_process("import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))")
    assert full.returncode == 2 and "The disk is full" in full.stderr and "Traceback" not in full.stderr
    assert run(*COMMAND).status == 0 and files() == whole


def test_a_disk_that_fills_at_the_report_leaves_no_part_of_it(run, whole, monkeypatch):
    def full(*_, **__):
        yield "<!doctype html>"
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(handover, "render", full)
        assert "The disk is full" in run(*COMMAND).err
    assert set(files()) == {"records.jsonl", "unfinished.json"}
    assert "Resuming after 30 of 30" in run(*COMMAND).err and files() == whole


def test_a_run_resumed_on_another_day_counts_from_the_first(run, whole, interrupt, monkeypatch):
    interrupt()
    monkeypatch.setattr(running, "date", type("Later", (date,), {"today": lambda: date(2099, 1, 1)}))
    assert run(*COMMAND).status == 0 and files() == whole


@pytest.mark.parametrize(
    ("file", "arguments", "named"),
    [
        ("cases.csv", (), "the cases file"),
        ("policy.rules", (), "--rules"),
        (None, ("-q", "Can I?"), "--question"),
    ],
)
def test_changed_inputs_are_refused(run, whole, interrupt, file, arguments, named):
    interrupt()
    before = files()
    if file:
        Path(file).write_bytes(Path(file).read_bytes().replace(b"18", b"19"))
    done = run(*COMMAND, *arguments)
    assert done.status == 2 and f"has changed: {named}." in done.err and files() == before
    assert run(*COMMAND, *arguments, "--force").status == 0
    assert files()["records.jsonl"].count(b"\n") == 30


def test_changed_weights_are_refused(run, interrupt, tiny_nli, monkeypatch):
    Path("cases.csv").write_text("id,decision,scenario\na,no,I am 12.\nb,no,I am 13.")
    interrupt(*COMMAND, "--model", str(tiny_nli), row=3)
    monkeypatch.setattr(running.Library, "weights_hash", "0" * 64)
    assert "has changed: the model." in run(*COMMAND, "--model", str(tiny_nli)).err


def test_a_finished_audit_is_replaced_only_when_asked_and_only_by_one_that_can_run(run, whole):
    done = run(*COMMAND[:-1], "whole")
    assert done.status == 2 and "--force" in done.err
    assert run(*COMMAND[:-1], "whole", "--force", "--result", "none").status == 2
    assert files("whole") == whole
    Path("whole/mine.txt").write_text("kept")
    assert run(*COMMAND[:-1], "whole", "--force").status == 0
    assert files("whole") == whole | {"mine.txt": b"kept"}


def test_an_input_is_never_overwritten(run, whole):
    Path("cases.csv").rename("findings.csv")
    done = run("audit", "findings.csv", "--rules", "policy.rules", "-o", ".", "--force")
    assert "also the input" in done.err and Path("findings.csv").read_text().startswith("id,")


def test_two_runs_cannot_share_a_folder(run, whole):
    with folder.open_folder(Path("out"), False):
        assert "Another audit is writing" in run(*COMMAND).err
