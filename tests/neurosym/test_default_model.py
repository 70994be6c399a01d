"""End to end on the shipped model: one fresh case for each kind of trap."""

from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
CHATTER = " ".join(f"On day {n} the weather was fine and the market was busy." for n in range(25))
TWO_PARTS = (
    "To get a locker you must meet both parts.\n\n"
    "Part 1. At least two of:\n- you can swim\n- you can row\n- you can sail\n\n"
    "Part 2. At least one of:\n- you own a boat\n- you own a kayak"
)
TRAPS = {
    "unless scope": (
        "You get a locker unless you have a desk and work from home.",
        "I have a desk. I never work from home.",
        "yes",
    ),
    "negation spread": (
        "You get a locker if you have a bicycle.",
        "I have no desk, a bicycle and a laptop.",
        "yes",
    ),
    "form style": ("You get a locker if you are a cyclist.", "Name: Ada. Cyclist: No. Driver: Yes.", "no"),
    "other person": ("You get a locker if you are a nurse.", "My brother is a nurse.", "inquire"),
    "inclusive limit": (
        "To get a locker, your salary must not exceed £30,000.",
        "My salary is exactly £30,000.",
        "yes",
    ),
    "strict limit": (
        "You get a locker if your salary is below £30,000.",
        "My salary is exactly £30,000.",
        "no",
    ),
    "period": ("You get a locker if you earn under £500 a week.", "I earn £39,000 a year.", "no"),
    "missing": ("You get a locker if you are a nurse and you cycle to work.", "I am a nurse.", "inquire"),
    "pointless question": (
        "You get a locker if you are over 60, or if you are over 50 and disabled.",
        "I am 30.",
        "no",
    ),
    "exclusion polarity": (
        "Lockers\n\nInclusion criteria:\n- Aged 18 or over\n\nExclusion criteria:\n- Owns a car",
        "I am 30 and have never owned a car.",
        "yes",
    ),
    "or inside and": (
        "You get a locker if you are a member, and you are either a nurse or a doctor.",
        "I am a doctor. I am not a member.",
        "no",
    ),
    "unreadable": ("Locker eligibility:\n- See Schedule 2", "I am 30.", "inquire"),
    "late fact": ("You get a locker if you are a nurse.", f"{CHATTER} I am a nurse.", "yes"),
    "two counts": (
        TWO_PARTS,
        "I can swim and I can row. I own neither a boat nor a kayak.",
        "no",
    ),
    "date limit": ("You get a locker if you joined before 1 March 2020.", "I joined on 1 March 2020.", "no"),
    "question polarity": ("You cannot get a locker if you are a contractor.", "I am a contractor.", "no"),
    "hedge": ("You get a locker if you cycle to work.", "I might cycle to work.", "inquire"),
    "past": ("You get a locker if you are a nurse.", "I used to be a nurse.", "inquire"),
}


@pytest.mark.parametrize("kind", TRAPS)
def test_traps(default, kind):
    rules, scenario, decision = TRAPS[kind]
    assert default.ask(rules, "Can I get a locker?", scenario).decision == decision


def test_the_example_is_answered_alike_from_its_document_its_reading_and_other_encodings(default, tmp_path):
    document = EXAMPLES / "grant.md"
    asked = "Can I get the grant?", "I am a 20-year-old student and I live in Saltby. I do not own a car."
    answer = default.ask(document, *asked)
    assert answer.decision == "inquire" and ["income" in c.text for c in answer.to_check] == [True]
    assert answer.agree and answer.neural.decision == "inquire"
    assert default.ask(default.read(document), *asked).to_dict() == answer.to_dict()
    (copy := tmp_path / "grant").write_bytes(document.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert default.ask(copy, *asked).to_dict() == answer.to_dict()
    assert default.ask(document, "How do I appeal a parking fine?", asked[1]).decision == "irrelevant"


def test_the_tokenizer_marks_both_halves_of_a_pair(default):
    tokenizer = default._model.entailment.tokenizer
    ids = tokenizer("a", "b")["input_ids"]
    assert ids[0] == tokenizer.cls_token_id and ids.count(tokenizer.sep_token_id) == 2
