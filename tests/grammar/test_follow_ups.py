import pytest

from neurosym.core.person import Person
from neurosym.core.rulebook import Condition
from neurosym.grammar.follow_ups import as_question, from_question
from neurosym.grammar.question_check import asked_about, find_fault

EMPLOYEE = Person("My employee", "her", frozenset({"employee", "she"}))
REWRITES = [
    ("The applicant must be a resident", "Are you a resident?"),
    ("I must have dental cover", "Do you have dental cover?"),
    ("you left for The convenience of the firm", "Did you leave for the convenience of the firm?"),
    ("you have hepatitis A or B", "Do you have hepatitis A or B?"),
    ("you were hurt—or made ill—on duty", "Were you hurt—or made ill—on duty?"),
    ("you have retired and are over 62", "Have you retired and are you over 62?"),
    ("you built or bought the house", "Did you build or buy the house?"),
    ("you served between April 9 and May 7", "Did you serve between April 9 and May 7?"),
    ("in the last 3 years you have been refused cover", "In the last 3 years, have you been refused cover?"),
    ("you don't owe us any rent", "Is it true that you do not owe us any rent?"),
    ("nobody lives there", "Is it true that nobody lives there?"),
    ("your boat is no longer than 6 metres", "Is your boat no longer than 6 metres?"),
    ("5 years of service", "Does this apply: 5 years of service?"),
]


@pytest.mark.parametrize(("statement", "question"), REWRITES)
def test_the_rewrite_passes_the_check(statement, question):
    assert as_question(statement) == question
    assert find_fault(question, Condition("c", statement), Person(), "") is None


@pytest.mark.parametrize(
    ("statement", "person", "question"),
    [
        ("you own your home", EMPLOYEE, "Does your employee own her home?"),
        ("your savings are low", EMPLOYEE, "Are your employee's savings low?"),
        ("the employee has worked for you", EMPLOYEE, "Has the employee worked for you?"),
        ("the applicant must be over 18", Person("Priya", "her"), "Is Priya over 18?"),
        ("you have passed the test", Person("He", "his"), "Has he passed the test?"),
    ],
)
def test_a_question_is_about_the_scenarios_person(statement, person, question):
    assert as_question(statement, person) == question
    assert find_fault(question, Condition("c", statement), person, "") is None


def test_a_denial_turns_back_into_its_statement():
    assert from_question(as_question("you do not smoke")) == "you do not smoke"


@pytest.mark.parametrize(
    ("statement", "question", "fault"),
    [
        ("you earn under £10,000 a year", "Do you earn under £1,000 a year?", "number"),
        ("you earn under £10,000 a year", "Do you earn under $10,000 a year?", "number"),
        ("you earn under £10,000 a year", "Do you earn over £10,000 a year?", "comparison"),
        ("you earn under £10,000 a year", "Do you earn under £10,000?", "dropped"),
        ("you are 65 or over", "Are you over 65?", "dropped"),
        ("you get Pension Credit", "Do you get Universal Credit?", "name"),
        ("you have hepatitis A", "Do you have hepatitis?", "name"),
        ("you do not smoke", "Do you smoke?", "polarity"),
        ("you do not smoke", "Do you not smoke?", "polarity"),
        ("you smoke", "Is it true that you do not smoke?", "polarity"),
        ("you are unemployed", "Are you employed?", "dropped"),
        ("you rent or own it", "Do you rent and own it?", "dropped"),
        ("you live here", "Do you live here alone?", "added"),
        ("you live here", "Did you live here?", "grammar"),
        ("you were a carer", "Are you a carer?", "grammar"),
        ("you have a dependant", "Are you a dependant?", "dropped"),
        ("your employer pays you", "Do you pay your employer?", "grammar"),
        ("you live with a relative (a parent or child)", "Do you live with a relative?", "dropped"),
        ("you keep pets, such as cats, and live alone", "Do you keep pets?", "dropped"),
        ("you keep pets, such as cats and live alone", "Do you keep pets?", "dropped"),
        ("your savings are low", "Is your savings low?", "grammar"),
        ("your plans change", "Does your plans change?", "grammar"),
        ("it opens daily and serves food", "Does it open daily and serves food?", "grammar"),
        ("you live here", "You live here?", "form"),
        ("you live here", "", "form"),
        ("you keep livestock (for example, sheep)", "Do you keep livestock?", None),
        ("you have an illness, such as asthma", "Do you have an illness?", None),
        ("you receive Carer’s Allowance (CA)", "Do you get Carer's Allowance?", None),
    ],
)
def test_the_check_names_what_changed(statement, question, fault):
    assert find_fault(question, Condition("c", statement), Person(), "") == fault


@pytest.mark.parametrize(
    ("question", "accepted"),
    [
        ("Are you exporting antique firearms?", True),
        ("Is it an antique firearm?", True),
        ("Are you buying antique firearms?", False),
        ("Are you an antique firearm?", False),
        ("Is it for antique firearms?", False),
        ("Can you export antique firearms?", False),
        ("Are you not exporting antique firearms?", False),
        ("Are you exporting firearms?", False),
    ],
)
def test_a_bare_phrase_may_take_words_from_its_result(question, accepted):
    condition = Condition("c", "Antique firearms", "it is")
    assert (find_fault(question, condition, Person(), "you need a permit to export") is None) == accepted


def test_our_own_question_names_its_own_condition():
    conditions = [Condition(str(n), statement) for n, (statement, _) in enumerate(REWRITES)]
    conditions += [Condition("owe", "you owe us any rent")]
    conditions += [Condition(text, text, "it is") for text in ("hearing loss", "severe hearing loss")]
    for person in (Person(), EMPLOYEE):
        for condition in conditions:
            assert asked_about(as_question(condition.statement, person), conditions, person) == [condition]
    assert asked_about("Do you have severe hearing loss?", conditions, Person()) == conditions[-1:]
    assert asked_about("Do you like cheese?", conditions, Person()) == []
