import json
from pathlib import Path

import pytest

from neurosym.grammar.rules_file import parse_rules


def test_a_reading_is_shown(cli):
    done = cli("read", "grant.rules")
    assert (done.status, done.err) == (0, "")
    assert "You own a car" in done.out


def test_a_saved_reading_answers_and_watches_its_document(cli):
    Path("saved").mkdir()
    assert cli("read", "grant.md", "-o", "saved/a.rules").status == 0
    assert parse_rules(Path("saved/a.rules").read_text(encoding="utf-8")).source.path == "../grant.md"
    done = cli("ask", "saved/a.rules", "--fact", "age=17", "--json")
    assert json.loads(done.out)["decision"] == "no" and "has changed" not in done.err

    Path("grant.md").write_text("You can get the grant if you are 16 or over.")
    assert "grant.md has changed" in cli("ask", "saved/a.rules").err
    cli("read", "saved/a.rules", "-o", "copy.rules")
    copy = parse_rules(Path("copy.rules").read_text(encoding="utf-8"))
    assert copy.source.path == "grant.md" and not any("has changed" in each for each in copy.warnings)


@pytest.mark.parametrize("edit", [lambda text: text.replace("18", "21"), lambda text: text + "# Checked.\n"])
def test_an_edited_reading_is_overwritten_only_when_asked(cli, edit):
    saved = Path("a.rules")
    assert [cli("read", "grant.md", "-o", "a.rules").status for _ in range(2)] == [0, 0]
    original = saved.read_bytes()
    saved.write_bytes(edited := edit(original.decode()).encode())
    done = cli("read", "grant.md", "-o", "a.rules")
    assert (done.status, saved.read_bytes()) == (2, edited) and "--force" in done.err
    assert (cli("read", "grant.md", "-o", "a.rules", "--force").status, saved.read_bytes()) == (0, original)


def test_a_hand_written_file_is_kept(cli):
    assert "by hand" in cli("read", "grant.md", "-o", "grant.rules").err


@pytest.mark.parametrize("rules", ["grant.md", "a.rules"])
def test_even_force_never_overwrites_the_document(cli, rules):
    cli("read", "grant.md", "-o", "a.rules")
    done = cli("read", rules, "-o", "./grant.md", "--force")
    assert done.status == 2 and "is also the input" in done.err


def test_a_mistake_is_shown_with_a_caret(cli):
    Path("bad.rules").write_text("rules 1\nresult r: R\n  not typo\n")
    done = cli("read", "bad.rules")
    assert done.status == 2
    assert "bad.rules, line 3, column 7" in done.err and done.err.endswith("    not typo\n        ^\n")
