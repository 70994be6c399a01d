from datetime import date

import pytest

from neurosym.core.case import Turn
from neurosym.core.person import Person
from neurosym.grammar.rules_file import parse_rules
from neurosym.history import read_history

RULES = "You can get it if:\n- you rent your home\n- you are over 65\n- you are not a student"


def unsure(pairs):
    return [(0.0, 0.0, 1.0)] * len(pairs)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([("Do you rent your home?", "Yes.")], {"rent_home": True}),
        ([("Is your home rented?", "no")], {"rent_home": False}),
        ([("Are you a student?", "No")], {"not_student": True}),
        ([("Do you rent your home?", "I don't know")], {}),
        ([("Do you rent your home?", "yes"), ("Do you rent your home?", "no")], {"rent_home": False}),
        ([("How old are you?", "70")], {"over_65": True}),
        ([("Are you over 70?", "yes")], {"over_65": True}),
        ([("Are you over 70?", "no")], {}),
        ([("Are you over 50?", "no")], {"over_65": False}),
        ([("Do you keep bees?", "yes")], {}),
    ],
)
def test_an_answer_settles_the_condition_that_it_is_about(read_by_cues, turns, expected):
    assert values(read_by_cues(RULES).results[0].rule, turns) == expected


def values(rule, turns):
    answered = read_history([Turn(*turn) for turn in turns], rule, Person(), date(2025, 1, 1), unsure)
    return {key: state.value for key, state in answered.states.items()}


VETERANS = """rules 1
result allowance: You get the allowance
  all of
    veteran: you are a veteran
    any of
      brace: you wear a brace
      cream: you use skin cream
"""


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([("Do you wear a brace or use skin cream?", "no")], {"brace": False, "cream": False}),
        ([("Are you a veteran and do you wear a brace?", "yes")], {"veteran": True, "brace": True}),
        (
            [
                ("Are you a veteran who wears a brace?", "no"),
                ("Are you a veteran who uses skin cream?", "yes"),
            ],
            {"veteran": True, "brace": False, "cream": True},
        ),
    ],
)
def test_one_question_may_name_several_conditions(turns, expected):
    assert values(parse_rules(VETERANS, "").results[0].rule, turns) == expected
