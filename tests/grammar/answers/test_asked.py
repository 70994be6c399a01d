import pytest

from neurosym.grammar.answers.asked import asked


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("How much will I get?", "money"),
        ("how much holiday do i get", "duration"),
        ("If I rent, how long does it last?", "duration"),
        ("I am 70. By when must I apply?", "date"),
        ("Can you tell me what the fee is?", "money"),
        ("My bill would be capped at what?", "money"),
        ("Can I get it, and how much?", "money"),
        ("How many visits are there?", "count"),
        ("How old must I be?", "age"),
        ("Which form do I use?", "form"),
        ("Who decides?", None),
    ],
)
def test_the_kind_asked_for(question, kind):
    kinds = asked(question).kinds
    assert max(kinds, key=kinds.get, default=None) == kind


@pytest.mark.parametrize(
    "question",
    [
        "",
        "Can I get the grant?",
        "When I retire, can I claim?",
        "What if I rent?",
        "Do I qualify no matter how much I earn?",
        "Does it matter where I live?",
        "My son, who is 5, is ill. Can I take leave?",
        "My son, who is 5, can he travel free?",
        "Is a person who is blind eligible?",
        "Someone who is over 60 gets a pass?",
        "Who can get the grant?",
        "What are the eligibility criteria?",
        "How do I qualify?",
    ],
)
def test_a_question_that_the_tree_answers(question):
    assert asked(question) is None


def test_a_question_for_several_things():
    assert asked("What documents do I need?").listed and not asked("What is the address?").listed
