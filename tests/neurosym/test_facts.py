from datetime import date

import pytest

from neurosym.core.errors import InputError
from neurosym.core.rulebook import Condition, Group, Result, Rulebook
from neurosym.facts import FactNames, resolve_facts
from neurosym.grammar.quantities import parse_limit

TODAY = date(2025, 6, 15)
LIMITS = {
    "adult": "age >= 18 years",
    "aged": "age > 65 years",
    "old_scheme": "birth_date < 1951-04-06",
    "low_pay": "earnings <= 24000 GBP/year",
    "savings": "savings < 2000 GBP",
    "new": "service < 6 months",
    "long": "service >= 2 years",
}
RULE = Group(
    "all",
    (
        Group("any", (Condition("carer", "you are a carer"),), id="in_need"),
        *(Condition(name, name, limit=parse_limit(limit)) for name, limit in LIMITS.items()),
    ),
)
RULEBOOK = Rulebook((Result("grant", "you get the grant", RULE),))


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("carer", "Y", {"carer": True}),
        ("in_need", False, {"in_need": False}),
        ("age", 65, {"adult": True, "aged": False, "old_scheme": False}),
        ("age", "74", {"adult": True, "aged": True}),
        ("age", "1951-04-05", {"adult": True, "aged": True, "old_scheme": True}),
        ("birth_date", date(2007, 6, 16), {"adult": False, "aged": False, "old_scheme": False}),
        ("earnings", "£1,900 a month", {"low_pay": True}),
        ("income", 24000.01, {"low_pay": False}),
        ("service", "18 months", {"new": False, "long": False}),
        ("savings", "no", {"savings": False}),
        ("savings", 1999, {"savings": True}),
        ("savings", "-50", {"savings": True}),
    ],
)
def test_a_fact_settles_its_conditions(name, value, expected):
    (fact,) = resolve_facts(RULEBOOK, {name: value}, TODAY)
    assert (fact.name, fact.values) == (name, expected)


def test_unknown_gives_no_fact():
    assert resolve_facts(RULEBOOK, {"carer": None, "age": "unknown"}, TODAY) == []


def test_a_name_given_twice_gives_two_facts():
    assert [fact.values["adult"] for fact in resolve_facts(RULEBOOK, {"age": (13, 40)}, TODAY)] == [
        False,
        True,
    ]


def test_evidence_shows_the_arithmetic():
    ((_, evidence),) = FactNames(RULEBOOK).resolve("earnings", "£1,900 a month", TODAY)
    assert evidence == {"low_pay": "£1,900 a month = £22,800 a year ≤ £24,000 a year"}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("carrer", True, "Did you mean carer"),
        ("grant", True, "is a result"),
        ("carer", "maybe", "yes, no or unknown"),
        ("adult", 70, "use age"),
        ("age", True, "is a quantity"),
        ("age", -3, "negative"),
        ("age", 700, "too great"),
        ("age", float("nan"), "finite"),
        ("age", "NaN", "Cannot read"),
        ("age", [70], "must be a number"),
        ("age", "£70", "wrong unit"),
        ("age", "2030-01-01", "is after"),
        ("birth_date", "01/02/2024", "two ways"),
        ("birth_date", 70, "must be a date"),
        ("earnings", "$900 a month", "wrong unit"),
        ("service", 18, "with its unit"),
    ],
)
def test_a_bad_fact_is_refused(name, value, message):
    with pytest.raises(InputError, match=message):
        resolve_facts(RULEBOOK, {name: value}, TODAY)


def test_a_fact_is_shown_with_its_name():
    facts = resolve_facts(RULEBOOK, {"age": 13, "adult": True}, TODAY)
    assert [fact.shown for fact in facts] == ["age=13", "adult=yes"]
