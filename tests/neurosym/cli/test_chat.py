import io
import os
import select
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from neurosym import Conversation


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """The files that were saved with no name given."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return lambda: sorted((tmp_path / "state").rglob("*.json"))


@pytest.fixture
def chat(cli, kept, monkeypatch):
    def run(typed, *arguments):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), "utf-8"))
        return cli("chat", *arguments)

    return run


def test_piped_replies_reach_an_answer_and_leave_no_file(chat, kept):
    done = chat("yes\nperhaps\n40\n£2,000 a month\nno\nyes\n", "grant.rules")
    assert (done.status, done.err, kept()) == (0, "", [])
    assert done.out.count("Are you aged 18 or over?") == 2
    assert "* 2 [true]       You are aged 18 or over (you said: 40 years ≥ 18 years)" in done.out
    assert "[not needed] You are an apprentice" in done.out and "\nYes. " in done.out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_replies_saved_on_windows_read_the_same(chat, encoding):
    typed = "yes\n\n40\n£2,000 a month\ndon’t know\nyes\n"
    windows = typed.replace("\n", "\r\n").encode(encoding)
    assert chat(windows, "grant.rules").out == chat(typed, "grant.rules").out


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("why?", "If you say no, the answer is no."),
        ("tree", "any of (priority"),
        ("help", "set 3 no"),
        ("list", "(exclusion; car)"),
        ("no\nundo", "Taken back: Do you live in Saltby? no"),
        ("yes\nset 1 no", "\nNo. "),
        ("set age to 12", "\nNo. "),
        ("car=yes", "\nNo. "),
        ("set 99 no", "No condition has the number 99"),
        ("set carr yes", "Did you mean car"),
        ("set car", "give its number or name and a value"),
        ("yes\nyes\nyes\nskip\nyes", "Only what you do not know is left"),
        ("\x1b]title\x07", "does not settle"),
    ],
)
def test_commands(chat, typed, shown):
    done = chat(typed, "grant.rules")
    assert shown in done.out and "\x1b" not in done.out and done.status == 0


def test_the_end_of_input_loses_nothing_and_resume_finds_the_file(chat, kept):
    first = chat("yes\nyes\n", "grant.rules", "--fact", "student=yes")
    (path,) = kept()
    assert f"--resume {path}" in first.err and path.stat().st_mode & 0o077 == 0
    second = chat("yes\nno\n", "--resume")
    assert "- Do you live in Saltby? yes" in second.out and "\nYes. " in second.out and kept() == []
    assert "no conversation to resume" in chat("", "--resume").err


def test_a_named_file_is_kept_and_no_other_is_overwritten(chat, kept):
    chat("yes\nsave grant.md\nsave mine.json\nno\n", "grant.rules")
    assert Path("grant.md").read_text(encoding="utf-8").startswith("# Saltby") and kept() == []
    assert Conversation.resume("mine.json").answer.decision == "no"
    for name in ("grant.rules", "mine.json"):
        refused = chat("yes\n", "grant.rules", "--save", name)
        assert refused.status == 2 and "already exists" in refused.err
    assert "--fact is not what" in chat("", "--resume", "mine.json", "--fact", "car=no").err
    chat("undo\n", "--resume", "mine.json")
    assert Conversation.resume("mine.json").answer.decision == "inquire"


def test_a_pipe_that_repeats_itself_does_not_go_on_for_ever(chat):
    assert chat("no\n" * 100, "grant.rules").out.count("No question is open") == 20
    assert chat("what\n" * 100, "grant.rules").status == 2


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL", "closed"])
def test_however_a_terminal_session_ends_the_replies_are_kept(cli, kept, ending):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "neurosym", "chat", "grant.rules"]
    process = subprocess.Popen(
        command,
        stdin=theirs,
        stdout=theirs,
        stderr=subprocess.PIPE,
        # A test run in the background would pass on an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    try:
        with open(ours, "r+b", buffering=0) as terminal:
            shown = b""
            for awaited, typed in ((b"Saltby?", b"yes\n"), (b"over?", b"")):
                while b"> " not in shown.partition(awaited)[2]:
                    assert select.select([terminal], [], [], 60)[0], shown
                    shown += terminal.read(4096)
                terminal.write(typed)
            # Python misses a signal that comes between its showing a prompt and waiting for a key.
            for _ in range(10):
                if ending != "closed" and process.poll() is None:
                    process.send_signal(getattr(signal, ending))
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(4)
        errors = process.communicate(timeout=60)[1]
    finally:
        process.kill()
    assert b"Traceback" not in errors and (b"--resume" in errors) == (ending != "SIGKILL")
    assert Conversation.resume(*kept()).next_question == "Are you aged 18 or over?"
