import subprocess
import sys
from collections import Counter
from datetime import date
from pathlib import Path

import pytest

from neurosym import Conversation, InputError

PASS = Path(__file__).with_name("format1.rules")
EXAMPLES = Path(__file__).parents[3] / "examples"


def talk(*replies, rules=PASS, **options):
    conversation = Conversation(rules, as_of=date(2025, 6, 1), **options)
    for reply in replies:
        conversation.reply(reply)
    return conversation


def values(conversation):
    return {leaf.id: leaf.value for leaf in conversation.answer.tree.conditions() if leaf.value is not None}


def test_it_asks_until_the_answer_is_settled_and_asks_the_age_once():
    conversation, asked = talk(), []
    for reply in ("yes", "no", "40", "I am", "£700 a month"):
        asked.append(conversation.next_question)
        conversation.reply(reply)
    assert asked == [
        "Do you live in Saltby?",
        "Do you own a car?",
        "How old are you?",
        "Are you disabled?",
        "Is your income less than £200 a week?",
    ]
    assert (conversation.answer.decision, conversation.next_question) == ("yes", None)


@pytest.mark.parametrize(("reply", "no_car"), [("yes", False), ("no", True), ("No, I don't", True)])
def test_a_negative_condition_gets_the_right_polarity(reply, no_car):
    assert values(talk("yes", reply))["no_car"] is no_car


def test_an_echo_of_a_question_that_stays_negative_is_unclear():
    conversation = talk(rules="rules 1\nresult r: R\n  a: You do not smoke and you exercise")
    with pytest.raises(InputError, match="could mean yes or no"):
        conversation.reply("no, I don't")
    conversation.reply("yes")
    assert values(conversation) == {"a": True}


def test_a_question_that_asks_the_opposite_turns_the_decision_only():
    toll = "rules 1\nresult free: You do not have to pay the toll\n  bus: You drive a bus"
    assert talk("yes", rules=toll, question="Do I have to pay?").answer.decision == "no"


@pytest.mark.parametrize(
    "reply", ["70", "seventy", "I'm 70 years old", "1950-02-03", "I was born on 3 May 1950"]
)
def test_a_number_or_a_date_settles_every_limit(reply):
    assert values(talk("y", "n", reply)) == {"resident": True, "no_car": True, "young": False, "old": True}


@pytest.mark.parametrize(
    ("before", "reply"),
    [
        *(
            ((), reply)
            for reply in ("maybe", "", "70", "no, I do", "yes and no", "yes, probably", "what is it?")
        ),
        *((("y", "n"), reply) for reply in ("yes", "£30", "-4", "400", "01/02/1959", "over 10")),
        (("y", "n", "40", "y"), "yes, £900 a week"),
        (("n",), "yes"),
    ],
)
def test_an_unclear_reply_changes_nothing(before, reply):
    conversation = talk(*before)
    state = conversation.answer, conversation.next_question
    with pytest.raises(InputError):
        conversation.reply(reply)
    assert (conversation.answer, conversation.next_question) == state


@pytest.mark.parametrize("reply", ["over 30", "n/a"])
def test_limits_that_a_value_leaves_open_are_asked_as_yes_or_no(reply):
    assert talk("y", "n", reply).next_question in ("Are you 66 or over?", "Are you under 19?")


def test_what_is_not_known_is_never_asked_again():
    conversation, asked = talk(), []
    while conversation.next_question:
        asked.append(conversation.next_question)
        conversation.reply("don't know")
    assert len(set(asked)) == len(asked) == 5 and conversation.answer.decision == "inquire"
    assert conversation.why().startswith("The answer depends on what you do not know")
    conversation.correct("resident", False)
    assert conversation.answer.decision == "no"


def test_undo_goes_back_through_replies_and_corrections():
    conversation = talk("yes")
    state = conversation.answer, conversation.next_question
    conversation.reply("not sure")
    conversation.correct("age", 70)
    conversation.undo()
    conversation.undo()
    assert (conversation.answer, conversation.next_question) == state
    conversation.undo()
    with pytest.raises(InputError, match="nothing to undo"):
        conversation.undo()


def test_a_later_value_replaces_an_earlier_one():
    conversation = talk("y", "n", "70", "sorry, I'm 17")
    assert (values(conversation)["young"], values(conversation)["old"]) == (True, False)


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("age", 17, {"young": True, "old": False}),
        ("birth_date", date(1990, 1, 1), {"young": False, "old": False}),
        ("young", True, {"young": True, "old": False}),
        ("old", "no", {"old": False}),
        ("young", False, {"young": False, "old": True}),
        ("age", None, {}),
        ("old", "unknown", {}),
    ],
)
def test_a_correction_replaces_what_it_clashes_with_and_no_more(name, value, wanted):
    for conversation in (talk(facts={"age": 70}), talk("I am 70")):
        conversation.correct(name, value)
        assert values(conversation) == wanted


def test_only_a_correction_changes_a_fact():
    conversation = talk(facts={"age": 70})
    with pytest.raises(InputError, match="against the fact age"):
        conversation.reply("I am 17")
    with pytest.raises(InputError, match="Did you mean resident"):
        conversation.correct("residnt", True)


def test_a_conflict_is_explained_and_can_be_corrected():
    conversation = talk(facts={"young": True, "old": True})
    assert conversation.next_question is None and "young=yes" in conversation.why()
    conversation.correct("old", False)
    assert conversation.answer.decision == "inquire"


def test_why_gives_what_each_reply_would_do_and_then_what_decided():
    conversation = talk("yes")
    assert "If you say yes, the answer is no.\nIf you say no, 4 conditions are" in conversation.why()
    conversation.reply("yes")
    assert '"You do not own a car" (line 5) is false' in conversation.why()
    assert "Saltby" not in conversation.why()


def test_a_rules_file_with_plain_replies_loads_no_model():
    program = f"""
import sys, pathlib, neurosym
talk = neurosym.Conversation(pathlib.Path({str(PASS)!r}), "Can I get a pass?")
for reply in ["yes, I do", "no", "hmm", "I am 40", "not sure", "it's £100 a week"]:
    try:
        talk.reply(reply)
    except neurosym.InputError:
        talk.why()
print(talk.answer.to_check[0].id, sorted({{"torch", "spacy"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "disabled []"


def test_a_yes_or_no_reads_neither_the_document_nor_the_scenario_again(default, tmp_path):
    rules = tmp_path / "grant.md"
    rules.write_bytes((EXAMPLES / "grant.md").read_bytes())
    conversation = Conversation(rules, "Can I get the grant?", "I am a student aged 20.", reasoner=default)
    rules.unlink()
    calls = Counter()
    readers = {"read_text", "parse_document", "read_document", "find_goal", "gather", "sentences", "measure"}

    def count(frame, event, _):
        if (
            event == "call"
            and frame.f_code.co_name in readers
            and "site-packages" not in frame.f_code.co_filename
        ):
            calls[frame.f_code.co_name] += 1

    hook = default._model.entailment.register_forward_pre_hook(
        lambda _, given: calls.update(["encoder"] * len(given[0]))
    )
    sys.setprofile(count)
    try:
        while question := conversation.next_question:
            conversation.reply("no" if "car" in question else "yes")
        plain = dict(calls)
        conversation.reply("Actually I do own a car.")
    finally:
        sys.setprofile(None)
        hook.remove()
    assert plain == {} and calls["encoder"] and calls["gather"] == 1
    assert conversation.answer.decision == "no" and conversation.answer.neural is not None


def test_a_sentence_settles_several_conditions_and_leaves_the_rest(default):
    conversation = talk(
        "I live in Saltby and I am a student.", rules=EXAMPLES / "grant.rules", reasoner=default
    )
    assert values(conversation) == {"resident": True, "student": True}
    with pytest.raises(InputError, match="does not settle"):
        conversation.reply("The weather is fine today.")
    conversation.reply("Yes, and I don't own a car.")
    assert values(conversation) == {"resident": True, "student": True, "adult": True, "car": False}


def test_a_sentence_that_corrects_a_value_settles_all_its_limits_afresh(default):
    conversation = talk("I am 70", "In fact I'm 40 and I live in Saltby.", reasoner=default)
    assert values(conversation) == {"resident": True, "young": False, "old": False}


ALONE = """rules 1
result r: You get help
  any of
    all of
      alone: You live alone
      ill: You are ill
    all of
      shares: You do not live alone
      carer: You are a carer
"""


@pytest.mark.parametrize(("reply", "wanted"), [("no", {"alone": False, "shares": True}), ("no idea", {})])
def test_a_condition_and_its_denial_are_one_question(reply, wanted):
    conversation = talk(rules=ALONE)
    assert conversation.next_question == "Do you live alone?"
    conversation.reply(reply)
    assert values(conversation) == wanted and "alone" not in conversation.next_question
    conversation.correct("shares", False)
    assert values(conversation) == {"alone": True, "shares": False}
    assert talk(rules=ALONE, facts={"alone": False}).next_question == "Are you a carer?"


RATES = """rules 1
result pay: You get the heating payment
  resident: You live in Saltby
  aged: You are 66 or over
  answer: £200
    younger: You are under 80
    alone: You live alone
  answer: £300
    older: You are 80 or over
    alone
  answer: £100
    not alone
"""


@pytest.mark.parametrize(
    ("age", "alone", "amounts", "turns"),
    [("83", "yes", ["£300"], 3), ("70", "no", ["£100"], 3), ("50", "", [], 2)],
)
def test_it_goes_on_until_the_amount_is_settled(age, alone, amounts, turns):
    conversation = talk(rules=RATES, question="How much is the heating payment?")
    replies = {"Do you live in Saltby?": "yes", "How old are you?": age, "Do you live alone?": alone}
    while conversation.next_question:
        conversation.reply(replies.pop(conversation.next_question))
    assert [answer.text for answer in conversation.answer.answers] == amounts and 3 - len(replies) <= turns
    assert conversation.answer.follow_up is None and "".join(amounts) in conversation.why()
