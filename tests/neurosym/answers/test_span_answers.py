import io
import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

from neurosym import InputError, Reasoner
from neurosym.core.spans import Span
from neurosym.grammar.rules_file import parse_rules, write_rules
from neurosym.report.terminal import print_answer

CASES = Path(__file__).parents[3] / "benchmarks" / "cases" / "validation_spans"
BURSARY = """rules 1
result bursary: You can get the bursary
  student: You are a student
  capped: Your income is £300 or less
  answers: Bursary
    answer: £90
      low: Your income is £100 or less
    answer: £40
      not low
      single: You are single
    answer: £60
      not low
      couple: You are a couple
  answers: Deadline
    answer: [Apply by ...] 31 March
answers: Complaints
  answer: [We reply ...] within 10 days
"""


def ask(question="How much will I get?", rules=BURSARY, **facts):
    return Reasoner.load("./nowhere", "./nowhere").ask(rules, question, facts=facts)


def waits(answer):
    return {each.text: set(each.to_check) for each in answer.answers}


def printed(answer):
    print_answer(answer, file := io.StringIO())
    return file.getvalue()


def test_each_answer_waits_on_the_result_and_on_its_own_conditions():
    answer = ask(income=200)
    assert (answer.decision, [c.id for c in answer.to_check]) == ("inquire", ["student"])
    assert waits(answer) == {"£40": {"student", "single"}, "£60": {"student", "couple"}}


def test_the_decision_is_about_the_result_and_the_follow_up_goes_on_to_the_row():
    answer = ask(income=200, student=True)
    assert (answer.decision, answer.to_check, answer.follow_up) == ("yes", (), "Are you single?")
    own = json.loads(answer.to_json())["answers"][0]["tree"]["children"]
    assert (own[0]["children"][0]["value"], own[1]["text"], own[1]["state"]) == (
        False,
        "You are single",
        "to_check",
    )
    assert "It depends: £40 or £60." in printed(answer) and "Next question: Are you single?" in printed(
        answer
    )


@pytest.mark.parametrize(
    ("facts", "text"), [({"income": 50}, "£90"), ({"income": 200, "couple": True}, "£60")]
)
def test_a_settled_row_is_given_alone(facts, text):
    answer = ask(student=True, **facts)
    assert (waits(answer), answer.follow_up) == ({text: set()}, None)
    assert printed(answer).startswith(f"{text}.")


def test_answers_against_a_truth_table():
    rules = "rules 1\nresult r: You get it\n any of\n  a: A holds\n  b: B holds\n"
    rules += " answer: £1\n  a\n  c: C holds\n answer: £2\n  not c\n"
    goals = {"£1": lambda w: w["a"] and w["c"], "£2": lambda w: (w["a"] or w["b"]) and not w["c"]}
    worlds = [dict(zip("abc", values, strict=True)) for values in itertools.product((True, False), repeat=3)]
    for values in itertools.product((True, False, None), repeat=3):
        facts = {name: value for name, value in zip("abc", values, strict=True) if value is not None}
        open_worlds = [world for world in worlds if facts.items() <= world.items()]
        assert waits(ask(rules=rules, **facts)) == {
            text: {
                n for n in "abc" if n not in facts and any(g(w) != g(w | {n: not w[n]}) for w in open_worlds)
            }
            for text, g in goals.items()
            if any(map(g, open_worlds))
        }


def test_no_answer_is_left_when_the_result_fails_or_no_row_fits():
    failed, unfit = ask(student=False), ask(student=True, income=200, single=False, couple=False)
    assert (failed.decision, failed.answers, len(failed.ruled_out)) == ("no", (), 3)
    assert (unfit.decision, unfit.answers, len(unfit.ruled_out)) == ("yes", (), 3)
    assert printed(unfit).startswith("None of the document's answers fits")


def test_clashing_facts_about_a_row_are_a_conflict():
    assert ask(low=True, capped=False).decision == "conflict"


def test_the_question_chooses_the_schedule():
    assert waits(ask("When is the deadline?", income=1)) == {"31 March": {"student"}}
    assert ask("How much is the parking fine?").decision == "irrelevant"
    assert waits(ask("Can I get it?", income=1, student=True)) == {"yes": set()}
    assert waits(ask("Can I get it, and where is the office?", income=1, student=True)) == {"yes": set()}


def test_an_answer_with_no_conditions():
    answer = ask("How soon do you reply to complaints?")
    assert (answer.decision, waits(answer)) == ("yes", {"within 10 days": set()})
    assert (answer.tree.value, answer.tree.basis) == (True, "document")
    assert printed(answer).startswith("within 10 days.")


def test_the_question_may_name_the_row():
    rules = (
        "rules 1\nanswers: Postage\n answer: £3\n  light: The weight is up to 2 kg\n answer: £7\n  not light"
    )
    assert waits(ask("How much is the postage for 3 kg?", rules)) == {"£7": set()}


def test_answers_from_facts_load_neither_torch_nor_spacy():
    program = f"""import sys, neurosym
answer = neurosym.Reasoner.load().ask({BURSARY!r}, "How much?", facts={{"income": 5}})
print(answer.answers[0].text, sorted({{"torch", "spacy"}} & set(sys.modules)))"""
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", program], capture_output=True, encoding="utf-8"
    )
    assert done.stdout.strip() == "£90 []"


def test_answers_and_pages_survive_writing():
    rulebook = parse_rules(BURSARY.replace("£90", "£90 {line 70, page 3}").replace("student:", '"answer":'))
    again = parse_rules(write_rules(rulebook))
    assert (again, again.pages) == (rulebook, {70: 3})
    assert ask(rules=write_rules(rulebook), income=5).answers[0].page == 3


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (" answer:", "needs its text"),
        (" answers: Fees", "is empty"),
        (" answer: £1\n  singel", "'singel' is not defined"),
        (" answers\n  b: B holds", "cannot stand here"),
        (" any of\n  answer: £1", "cannot stand here"),
    ],
)
def test_a_mistaken_answer_is_refused(lines, message):
    with pytest.raises(InputError, match=message):
        parse_rules(f"rules 1\nresult r: You get it\n a: A holds\n{lines}")


def pointing_at(*texts):
    def reader(question, scenario, passages):
        found = [(n, p.find(text), text) for text in texts for n, p in enumerate(passages) if text in p]
        return [Span(n, at, at + len(text), 0.9) for n, at, text in found]

    return reader


def test_the_readers_spans_get_their_sentences_conditions(tiny_nli):
    reasoner = Reasoner.load(tiny_nli)
    reasoner._span_reader = pointing_at("the Dean", "the Bursar")
    text = "# Forms\n\nIf you teach, send the form to the Dean. If you cook, send the form to the Bursar."
    answer = reasoner.ask(text, "Who do I send the form to?")
    assert waits(answer) == {"the Dean": {"teach"}, "the Bursar": {"cook"}}
    assert waits(reasoner.ask(text, "Who do I send the form to?", facts={"cook": True})) == {
        "the Bursar": set()
    }


def test_every_item_of_a_list_answers_a_question_for_several_things(tiny_nli):
    reasoner = Reasoner.load(tiny_nli)
    reasoner._span_reader = pointing_at()
    text = "Bring these documents:\n\n- your passport\n- a lease, if you rent\n- a payslip, if you work"
    answer = reasoner.ask(text, "What documents should I bring?", facts={"rent": True})
    assert waits(answer) == {"your passport": set(), "a lease": set(), "a payslip": {"work"}}


def test_a_document_and_its_rules_file_give_one_amount(default):
    question, path = "How much is it by Express?", CASES / "parcels.txt"
    for rules in (path, default.read(path)):
        answer = default.ask(rules, question, "My parcel weighs 7 kg.")
        assert [(each.text, each.line, each.to_check) for each in answer.answers] == [("£11.00", 7, ())]


def test_a_follow_up_answer_settles_the_row(default):
    case = CASES / "cold_weather.html", "How much will I get?", "I live in Varne and I get Basic Pension."
    first = default.ask(*case)
    assert (first.decision, list(waits(first))) == ("yes", ["£50", "£80"])
    second = default.ask(*case, history=[(first.follow_up, "yes")])
    assert (second.decision, waits(second)) == ("yes", {"£50": set()})
