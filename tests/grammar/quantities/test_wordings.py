"""Times of day, products, deadlines and everyday wordings, read with a model that agrees to nothing."""

import tomllib
from datetime import date
from pathlib import Path

import pytest

from neurosym import InputError
from neurosym.core.person import Person
from neurosym.grammar.quantities import find_limit, format_limit, measure, measure_answer, parse_limit
from neurosym.grammar.quantities.values import read_value

TODAY = date(2025, 6, 15)
TABLE = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))
VALUES = {"yes": True, "no": False, "unknown": None}


def run(statement, scenario):
    return measure(
        statement,
        find_limit(statement),
        scenario,
        person=Person(),
        as_of=TODAY,
        entails=lambda pairs: [0.0] * len(pairs),
    )


@pytest.mark.parametrize(
    ("statement", "scenario", "value"),
    [(statement, *case) for statement, cases in TABLE.items() for case in cases.items()],
)
def test_the_wording_settles_the_limit_or_leaves_it_open(statement, scenario, value):
    assert run(statement, scenario).value is VALUES[value]


def test_a_product_is_shown():
    found = run("I work at least 20 hours a week", "I work three 8-hour days a week.")
    assert "= 24 hours a week ≥ 20 hours a week" in found.evidence


@pytest.mark.parametrize(
    ("statement", "written"),
    [
        ("the shift starts at 8pm or later", "shift_starts_time >= 20:00"),
        ("you check out by 10.30 a.m.", "check_out_time <= 10:30am"),
        ("you order before midnight", "order_time < 00:00"),
        ("you order before noon", "order_time < 12:00pm"),
        ("you travel between 10pm and 6am", "22:00 <= travel_time <= 06:00"),
        ("you travel between midnight and 6am", "00:00 <= travel_time <= 06:00"),
        ("you work at least 3 hours between 11pm and 6am", "hours_worked_between_11pm_6am >= 3 hours"),
        ("7 years have passed since the conviction", "time_since_conviction >= 7 years"),
        ("it has been less than a year since you moved", "time_since_moved < 1 year"),
    ],
)
def test_the_limit_is_written_and_read_back(statement, written):
    assert format_limit(find_limit(statement)) == written
    assert parse_limit(written) == find_limit(statement)


@pytest.mark.parametrize(
    "statement", ["you cancel by 5pm the day before", "you apply by noon on Friday", "you start after 8:30"]
)
def test_a_time_that_does_not_stand_alone_is_no_limit(statement):
    assert find_limit(statement) is None


@pytest.mark.parametrize(("answer", "value"), [("9pm", True), ("07:15", False), ("2am", None), ("9", None)])
def test_an_answer_gives_a_time_of_day(answer, value):
    assert measure_answer(find_limit("you start at 8pm or later"), answer, TODAY).value is value


@pytest.mark.parametrize(("statement", "value"), [("you start after 8pm", "9"), ("you are over 60", "9pm")])
def test_a_time_of_day_is_no_other_quantity(statement, value):
    with pytest.raises(InputError, match="wrong unit"):
        read_value(value, find_limit(statement), TODAY)
