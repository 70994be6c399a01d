import pytest

from neurosym.core.case import Case
from neurosym.core.person import Person
from neurosym.core.reading import Thresholds
from neurosym.evidence import gather

UNKNOWN, ENTAILED = (0.0, 0.0, 1.0), (1.0, 0.0, 0.0)


@pytest.fixture
def value(read_by_cues):
    def read(rule, scenario, judge):
        (result,) = read_by_cues(rule).results
        case = Case(rule, "Can I get it?", scenario)
        found = gather(case, result, Person(), (), lambda pairs: list(map(judge, pairs)), Thresholds())
        return found.states[result.rule.id].value

    return read


def test_a_condition_that_entails_what_is_denied_is_false(value):
    def judge(pair):
        return ENTAILED if pair == ("I served on active duty.", "I served in the army.") else UNKNOWN

    rule = "You can get it if you served on active duty."
    assert value(rule, "I never served in the army.", judge) is False
    assert value(rule, "I served in the army.", judge) is None


def test_a_condition_on_the_child_is_said_of_the_scenarios_he(value):
    rule = "Your child can join if your child is under 12 years old."
    assert value(rule, "He is 30 months old.", lambda pair: UNKNOWN) is True
    assert value(rule, "He is 14.", lambda pair: UNKNOWN) is False
