import pytest

from neurosym.core.person import Person
from neurosym.grammar.follow_ups import as_question, from_question
from neurosym.grammar.plain import asks_opposite, simple_question
from neurosym.grammar.statements import about, affirm

DAD = Person("Dad", "his", frozenset({"dad", "he"}))


@pytest.mark.parametrize(
    ("statement", "person", "expected"),
    [
        ("you're a carer", Person(), "I am a carer."),
        ("you own your home", DAD, "Dad owns his home."),
        ("your savings must not exceed £600", Person(), "My savings do not exceed £600."),
        ("the applicant has given their manager notice", Person(), "I have given my manager notice."),
        ("you must have worked here (see section 4)", DAD, "Dad has worked here."),
        ("you told us", Person(), "I told you."),
        ("you are veterans", Person(), "I am a veteran."),
        ("YOU LIVE IN A FLAT", Person(), "I live in a flat."),
        ("a relative died (relative: your parent or child)", Person(), "My parent or child died."),
    ],
)
def test_a_condition_is_said_of_the_person(statement, person, expected):
    assert about(statement, person) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("She does not own a car.", ("She owns a car.", True)),
        ("I have never smoked.", ("I have smoked.", True)),
        ("I earn no more than £5.", ("I earn no more than £5.", False)),
        ("I have a child who is not at school.", ("I have a child who is not at school.", False)),
    ],
)
def test_only_the_main_verbs_negation_is_taken_out(statement, expected):
    assert affirm(statement) == expected


@pytest.mark.parametrize(
    ("statement", "question"),
    [
        ("you live in Wales", "Do you live in Wales?"),
        ("you have a car", "Do you have a car?"),
        ("you have passed the test", "Have you passed the test?"),
        ("your savings are less than £10,000", "Are your savings less than £10,000?"),
    ],
)
def test_questions_and_statements_turn_into_each_other(statement, question):
    assert as_question(statement) == simple_question(statement) == question
    assert from_question(question) == statement


@pytest.mark.parametrize(
    ("question", "result", "opposite"),
    [
        ("Do I have to pay?", "You don't have to pay the toll", True),
        ("Do I have to pay?", "You are exempt from the toll", True),
        ("Am I exempt?", "You are exempt from the toll", False),
        ("Am I ineligible?", "You can get the grant", True),
        ("Do I have to pay to get in?", "Entry is free", True),
        ("Can I get the fee waiver?", "You can get the fee waiver", False),
        ("Can I get it although I am not 65?", "You can get the grant", False),
    ],
)
def test_polarity(question, result, opposite):
    assert asks_opposite(question, result) is opposite
