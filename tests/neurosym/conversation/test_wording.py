import pytest

from neurosym.conversation.replies import gist, own_age_in, value_in
from neurosym.conversation.wording import word
from neurosym.core.rulebook import Condition
from neurosym.grammar.plain import simple_question
from neurosym.grammar.quantities import find_limit


@pytest.mark.parametrize(
    ("statement", "opposite"),
    [
        ("You do not own a car or a van", "You own a car or a van"),
        ("You don’t smoke", "You smoke"),
        ("Your partner does not study", "Your partner studies"),
        ("You are not a student", "You are a student"),
        ("You must not be bankrupt", "You are bankrupt"),
        ("You cannot drive", "You can drive"),
        ("You have never smoked", "You have ever smoked"),
        ("You have no savings", "You have any savings"),
        ("You are no longer working", "You are still working"),
        ("You do not earn more than £200", "You earn more than £200"),
        ("You earn no more than £200", None),
        ("You do not smoke and you exercise", None),
        ("You are not working or you are a carer", None),
        ("A member of your household does not work", None),
        ("You live in a home that is not rented", None),
        ("You do not work unless you are not paid", None),
        ("You are unable to work", None),
    ],
)
def test_a_negative_is_asked_as_its_opposite_only_where_that_is_safe(statement, opposite):
    prompt = word([Condition("c", statement)], lambda condition: condition.statement)
    assert (prompt.text, prompt.flipped) == (opposite or statement, opposite is not None)


@pytest.mark.parametrize(
    ("statement", "question"),
    [
        ("You are aged 18 or over", "How old are you?"),
        ("You have a child under 5", "How old is your youngest child?"),
        ("You earn less than £200 a week", "How much do you earn?"),
        ("You have savings of less than £5,000", "How much do you have in savings?"),
        ("You have two or more children", "How many children do you have?"),
        ("You work at least 16 hours a week", "How many hours a week do you work?"),
        ("You have lived here for at least 3 years", "How long have you lived here?"),
        ("It was built before 1 January 1985", "When was it built?"),
        ("Your BMI is between 18.5 and 30", "What is your BMI?"),
        ("The parcel weighs under 2 kg", 'What goes in the gap: "The parcel weighs ___"?'),
    ],
)
def test_a_quantity_is_asked_for_by_its_value(statement, question):
    condition = Condition("c", statement, limit=find_limit(statement))
    assert word([condition, condition], lambda c: simple_question(c.statement)).text == question


@pytest.mark.parametrize(
    ("stance", "replies"),
    [
        ("yes", "Yes.|y|YEP|I do|yes, thank you|Of course!|that's right|yes I do"),
        ("no", "no|N|I don't|no i dont|not at all|I'm not|never|No thanks"),
        ("unknown", "don't know|I don’t know|dont know|not sure|no idea|idk|skip|I'd rather not say"),
        (None, "maybe|I did|I might|no one else does|no more than 3|ok|yes/no|1"),
    ],
)
def test_the_stance_of_a_reply(stance, replies):
    for reply in replies.split("|"):
        found = gist(reply, "Do you live here?")
        assert (found.stance, found.rest, found.torn) == (stance, "" if stance else reply, False), reply


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ("300", "300"),
        ("I earn £300 a week.", "£300 a week"),
        ("it's about £300", "about £300"),
        ("I don't earn £300", None),
        ("My wife earns £300", None),
        ("I used to earn £300", None),
        ("I am 70", None),
    ],
)
def test_a_value_is_taken_only_when_it_is_of_what_was_asked(reply, value):
    assert value_in(reply, "Do you earn less than £200 a week?") == value


def test_an_age_is_told_from_other_things_that_one_can_be():
    assert [own_age_in(text) for text in ("I'm 70", "I am 180 cm", "I am 3 miles away")] == ["70", None, None]
