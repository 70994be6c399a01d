from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurosym.core.errors import InputError
from neurosym.core.quantity import Limit
from neurosym.grammar.quantities import find_limit, format_limit, parse_limit, protected_spans

LIMITS = {
    "you are aged 67 or over": "age >= 67 years",
    "aged 16+": "age >= 16 years",
    "Age ≥ 18": "age >= 18 years",
    "Age 18 to 75 years, inclusive": "18 <= age <= 75 years",
    "Men and women aged 18-65": "18 <= age <= 65 years",
    "you are at least sixteen but under 66": "16 <= age < 66 years",
    "you are not under the age of 18": "age >= 18 years",
    "you have reached the age of 66": "age >= 66 years",
    "your partner is over 60": "partner_age > 60 years",
    "your child is under 16": "child_age < 16 years",
    "you have a child under 5": "youngest_child_age < 5 years",
    "you have no children under 18": "youngest_child_age >= 18 years",
    "the device was less than 3 years old when it was stolen": "device_age < 3 years",
    "your course lasts longer than 6 months": "course > 6 months",
    "your savings must not exceed £6,000": "savings <= 6000 GBP",
    "you don't earn more than £200 a week": "earnings <= 200 GBP/week",
    "Annual household income £16,001 to £25,000": "16001 <= household_income <= 25000 GBP/year",
    "turnover of £1.35 million or less": "turnover <= 1350000 GBP",
    "the applicant has lived in Norvane for at least 5 years": "time_lived_norvane >= 5 years",
    "you have given 8 weeks' notice": "given_notice >= 8 weeks",
    "you have 10 qualifying years": "qualifying_years >= 10 years",
    "you work 20 or more hours a week": "hours_worked >= 20 hours/week",
    "has not smoked for at least 6 months": "time_not_smoked >= 6 months",
    "a hospital admission in the past year": "time_since_hospital_admission <= 1 year",
    "no stroke within the last 6 months": "time_since_stroke > 6 months",
    "it was built before 1 January 1985": "built < 1985-01-01",
    "you enlisted after September 1980": "enlisted > 1980-09-30",
    "you were born between 6 April 1950 and 5 April 1953": "1950-04-06 <= birth_date <= 1953-04-05",
    "you have two or more children": "children >= 2 count",
    "you smoke more than 10 cigarettes a day": "smoke_cigarettes > 10 count/day",
    "BMI between 18.5 and 30 kg/m2": "18.5 <= bmi <= 30 kg/m2",
    "T-score below -2.5": "t_score < -2.5",
    "you weigh less than 12 stone 4": "weight < 172 lb",
    "it has more than a 40% market share": "market_share > 40 %",
}


@pytest.mark.parametrize(("statement", "written"), LIMITS.items())
def test_a_statement_gives_its_limit(statement, written):
    assert format_limit(find_limit(statement)) == written
    assert parse_limit(written) == find_limit(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "Diagnosed with type 2 diabetes",
        "meets the requirement in regulation 13",
        "you earn about £200 a week",
        "you are over 18 and earn less than £200 a week",
        "you are over 65 or disabled",
        "you are not between 18 and 65",
        "you have at least one of the following",
        "you applied before 01/02/2024",
        "you pay by 31 March",
        "",
    ],
)
def test_what_is_not_exactly_one_limit_gives_none(statement):
    assert find_limit(statement) is None


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("you are over 65", "you are a man over 65"),
        ("you are a man over 65", "you are a man under 66"),
        ("you are under 18", "you were under 18 when you arrived"),
        ("you have a child under 5", "you have a child over 12"),
        ("you have lived in the UK for 5 years", "you have lived outside the UK for 5 years"),
        ("you have worked for at least 5 years", "you have worked for at least 2 continuous years"),
        ("your income is under £900", "your partner's income is under £900"),
    ],
)
def test_different_quantities_have_different_names(one, other):
    assert find_limit(one).quantity != find_limit(other).quantity


@pytest.mark.parametrize(
    "phrase",
    [
        "67 or over",
        "on or after 1 July 2023",
        "between 18 and 65",
        "1 year and 120 days",
        "£35,000 a year or less",
        "September 8, 1980",
        "two or more",
    ],
)
def test_a_phrase_is_protected_and_the_next_conjunction_is_not(phrase):
    text = f"it is {phrase} and you live here, or you work here"
    assert [text[start:end] for start, end in protected_spans(text)] == [phrase]


@st.composite
def limits(draw):
    unit = draw(st.sampled_from(["years", "hours/week", "GBP/month", "%", "", "count", "mg/dl", "date"]))
    days = st.dates(date(1000, 1, 1)).map(lambda day: Fraction(day.toordinal()))
    numbers = days if unit == "date" else st.fractions(-(10**6), 10**6, max_denominator=1000)
    low, high = sorted(draw(st.lists(numbers, min_size=2, max_size=2, unique=True)))
    low, high = draw(st.sampled_from([(low, high), (low, None), (None, high), (low, low)]))
    strict = [low != high and end is not None and draw(st.booleans()) for end in (low, high)]
    return Limit(draw(st.sampled_from(["age", "net_income"])), unit, low, high, *strict)


@settings(deadline=None)
@given(limits())
def test_parsing_undoes_formatting(limit):
    assert parse_limit(format_limit(limit)) == limit


def test_a_limit_may_be_written_in_everyday_form():
    assert parse_limit("rent ≤ £120 a week") == Limit("rent", "GBP/week", high=Fraction(120))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "age",
        "age >= old",
        "age >= 5 yeers",
        "9 < age < 3",
        "1 kg < x < 3 days",
        "x < 2024-02-30",
        "x < 1/0",
    ],
)
def test_a_bad_limit_is_refused(text):
    with pytest.raises(InputError):
        parse_limit(text)
