from fractions import Fraction
from itertools import product
from math import floor

from hypothesis import given, settings
from hypothesis import strategies as st

from neurosym.core.quantity import Limit, constraints, separate
from neurosym.core.rulebook import Condition


def conditions_on(*limits):
    return [Condition(f"c{index}", "text", limit=limit) for index, limit in enumerate(limits)]


def holds(limit, value):
    above = limit.low is None or value > limit.low or (value == limit.low and not limit.low_strict)
    below = limit.high is None or value < limit.high or (value == limit.high and not limit.high_strict)
    return above and below


def allowed(conditions):
    clauses = constraints(conditions)
    names = [condition.id for condition in conditions]
    return {
        row
        for row in product([False, True], repeat=len(names))
        if all(any(row[names.index(name)] == value for name, value in clause.items()) for clause in clauses)
    }


def limits(quantity, units):
    end = st.none() | st.integers(0, 6).map(Fraction)
    limit = st.builds(
        Limit, st.just(quantity), st.sampled_from(units), end, end, st.booleans(), st.booleans()
    )
    return st.lists(limit, min_size=1, max_size=7)


@settings(deadline=None, max_examples=300)
@given(limits("score", [""]))
def test_clauses_allow_exactly_what_some_number_gives(some):
    values = [Fraction(half, 2) for half in range(-2, 15)]
    assert allowed(conditions_on(*some)) == {tuple(holds(limit, value) for limit in some) for value in values}


@settings(deadline=None)
@given(limits("children", ["count"]))
def test_counts_are_whole_and_never_negative(some):
    assert allowed(conditions_on(*some)) == {tuple(holds(limit, n) for limit in some) for n in range(9)}


@settings(deadline=None)
@given(limits("age", ["years", "months"]))
def test_ages_are_completed_years_or_months(some):
    rows = {
        tuple(holds(limit, floor(months / 12) if limit.unit == "years" else months) for limit in some)
        for months in range(100)
    }
    assert allowed(conditions_on(*some)) == rows


def test_periods_are_compared():
    monthly = Limit("income", "GBP/month", high=Fraction(2000))
    yearly = Limit("income", "GBP/year", low=Fraction(24000), low_strict=True)
    assert allowed(conditions_on(monthly, yearly)) == {(True, False), (False, True)}


def test_one_sided_limits_need_one_clause_each():
    many = conditions_on(*(Limit("savings", "GBP", low=Fraction(n)) for n in range(2000)))
    assert len(constraints(many)) == 1999


def test_units_that_cannot_be_compared_are_kept_apart():
    some = conditions_on(
        *(Limit("income", unit, low=Fraction(5)) for unit in ("GBP/year", "USD/year", "GBP/week"))
    )
    assert [c.limit.quantity for c in separate(some)] == ["income", "income_usd_year", "income"]
    assert all("c1" not in clause for clause in constraints(some))
