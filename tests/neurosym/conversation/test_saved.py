import json
import shutil
from datetime import date
from pathlib import Path

import pytest

from neurosym import Conversation, InputError
from neurosym.conversation import dialogue

HERE = Path(__file__).parent


@pytest.fixture
def saved(tmp_path):
    """A file that was written when the format was made. It must never be written again."""
    shutil.copy(HERE / "format1.rules", tmp_path)
    return Path(shutil.copy(HERE / "format1.json", tmp_path))


def test_format_1_resumes_where_it_stopped_and_is_written_the_same(saved, tmp_path):
    conversation = Conversation.resume(saved)
    values = [leaf.value for leaf in conversation.answer.tree.conditions()]
    assert values == [True, None, False, None, True, False]
    assert conversation.next_question == "Are you 66 or over?"
    conversation.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(saved.read_bytes())
    conversation.undo()
    assert conversation.answer.to_check[-1].id == "low_income"


def test_rule_text_and_facts_of_every_kind_are_kept(tmp_path):
    text = (HERE / "format1.rules").read_text(encoding="utf-8")
    first = Conversation(text, facts={"birth_date": date(1990, 1, 2), "income": 150.5, "resident": True})
    first.reply("no")
    first.save(tmp_path / "a.json")
    assert Conversation.resume(tmp_path / "a.json").answer == first.answer


def test_changed_rules_are_refused_but_moved_or_resaved_ones_are_not(saved):
    rules = saved.with_suffix(".rules")
    text = rules.read_text(encoding="utf-8")
    rules.write_text(text.replace("66", "67"), encoding="utf-8")
    with pytest.raises(InputError, match="have changed since"):
        Conversation.resume(saved)
    rules.unlink()
    with pytest.raises(InputError, match="are not there"):
        Conversation.resume(saved)
    moved = saved.with_name("moved.rules")
    moved.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Conversation.resume(saved, rules=moved).next_question == "Are you 66 or over?"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:300], "is damaged"),
        (lambda text: "[1, 2]", "not a saved conversation"),
        (lambda text: "[" * 100_000, "not a saved conversation"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2.*Upgrade"),
        (lambda text: text.replace('"turns"', '"turn"'), "damaged: 'turns'"),
        (lambda text: text.replace('"value": false', '"value": "no"'), "damaged: 'value'"),
        (lambda text: text.replace('"probability": 1.0', '"probability": NaN'), "damaged: .*'probability'"),
        (lambda text: text.replace('"young"', '"youthful"'), "speaks of 'youthful'"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(saved, edit, message):
    saved.write_text(edit(saved.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        Conversation.resume(saved)


def test_saving_replaces_nothing_but_the_conversation_s_own_file(saved):
    rules = saved.with_suffix(".rules")
    before = saved.read_bytes(), rules.read_bytes()
    for other in (saved, rules):
        with pytest.raises(InputError, match="already exists"):
            Conversation(rules).save(other)
    assert (saved.read_bytes(), rules.read_bytes()) == before

    one, two = Conversation.resume(saved), Conversation.resume(saved)
    one.reply("yes")
    one.save(saved)
    two.reply("no")
    with pytest.raises(InputError, match="changed by something else"):
        two.save(saved)
    assert Conversation.resume(saved).answer == one.answer


def test_a_reply_that_was_interrupted_is_read_on_resuming(saved, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    conversation = Conversation.resume(saved)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(dialogue, "understand", interrupt)
        conversation.reply("no")
    assert conversation.answer.decision == "inquire"
    conversation.save(saved)
    assert Conversation.resume(saved).answer.decision == "no"
