import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

MET = ["resident=yes", "age=20", "low_income=yes", "student=yes"]


def facts(*pairs):
    return [part for pair in pairs for part in ("--fact", pair)]


@pytest.mark.parametrize(
    ("arguments", "decision"),
    [
        (facts(*MET, "car=no"), "yes"),
        (facts(*MET), "inquire"),
        ([*facts(*MET), "--assume-no-exclusions"], "yes"),
        (facts("age=17"), "no"),
        (facts("car=yes", "car=yes"), "no"),
        (facts("car=yes", "car=no"), "conflict"),
        ([*facts("age=2008-06-01"), "--as-of", "2026-05-31", "--result", "grant"], "no"),
    ],
)
def test_facts_give_decisions(cli, arguments, decision):
    done = cli("ask", "grant.rules", *arguments, "--json")
    assert (done.status, json.loads(done.out)["decision"]) == (0, decision)


@pytest.mark.parametrize(
    ("format", "sign"), [("dot", "digraph"), ("node-link", '"nodes"'), ("dimacs", "p cnf")]
)
def test_exports(cli, format, sign):
    assert sign in cli("ask", "grant.rules", "--export", format).out
    assert sign in cli("read", "grant.rules", "--export", format).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.md", "-q", "Can I?"], "nowhere.md does not exist"),
        ([".", "-q", "Can I?"], "is a folder"),
        (["grant.rules", "--fact", "residnet=yes"], "resident"),
        (["grant.rules", "--fact", "resident"], "ID=VALUE"),
        (["grant.rules", "--result", "other"], "other"),
        (["grant.rules", "--as-of", "tomorrow"], "year-month-day"),
        (["grant.rules", "--json", "--export", "dot"], "not allowed"),
    ],
)
def test_bad_input_gives_status_2_and_a_message(cli, arguments, message):
    done = cli("ask", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_warnings_stay_out_of_the_results(cli):
    Path("spare.rules").write_text("rules 1\nresult r: R\n  a: A\ndefine spare: S\n  a\n")
    done = cli("ask", "spare.rules")
    assert "warning: The definition 'spare'" in done.err and "spare" not in done.out


@pytest.mark.parametrize(
    "arguments", [[], ["--json"], ["--export", "dot"], ["--fact", "\x1b[2J=yes"], ["\x1b[2J"]]
)
def test_text_never_becomes_an_escape_code(cli, arguments):
    Path("odd.rules").write_text(
        'rules 1\n@warning := "\\u001b[2J"\nresult r: R\n  a := "\\u001b[2J \\u009b2J"\n'
    )
    done = cli("ask", "odd.rules", *arguments)
    assert "2J" in done.out + done.err
    assert not {"\x1b", "\x9b"} & set(done.out + done.err)


def test_ctrl_c_gives_no_traceback(cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("neurosym.pipeline.Reasoner._answer", interrupt)
    done = cli("ask", "grant.rules")
    assert (done.status, done.err) == (130, "Interrupted.\n")


def command(*arguments, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([sys.executable, *arguments], stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.usefixtures("cli")
class TestProcess:
    def test_a_terminal_without_utf8(self):
        env = os.environ | {"PYTHONIOENCODING": "ascii"}
        assert "32,000" in command("-m", "neurosym", "ask", "grant.rules", env=env).stdout
        answer = json.loads(command("-m", "neurosym", "ask", "grant.rules", "--json", env=env).stdout)
        assert any("£32,000" in condition["text"] for condition in answer["to_check"])

    def test_a_closed_pipe_is_quiet(self):
        reader, writer = os.pipe()
        os.close(reader)
        done = command("-m", "neurosym", "ask", "grant.rules", stdout=writer)
        os.close(writer)
        assert (done.returncode, done.stderr) == (141, "")

    @pytest.mark.parametrize(
        ("arguments", "unwanted"),
        [
            (["--help"], {"torch", "spacy", "networkx", "lark", "pysat", "rich"}),
            (["ask", "grant.rules", "--fact", "age=70"], {"torch", "spacy", "transformers", "bs4"}),
        ],
    )
    def test_only_what_is_needed_is_imported(self, arguments, unwanted):
        done = command("-X", "importtime", "-m", "neurosym", *arguments)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert done.returncode == 0 and "argparse" in imported
        assert not unwanted & imported
