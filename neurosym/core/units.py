"""The units that quantities are measured in, and which of them can be compared.

A unit is a name from `SIZES`, a currency code, "date", "count", "" for a plain number, or a compound such as
"mg/dl" that compares only with itself. Any but a date may end in a period, as in "GBP/month".
"""

from fractions import Fraction
from functools import lru_cache

DATE = "date"  # Its values are day numbers, as from `date.toordinal`.
COUNT = "count"

_YEAR = Fraction(1461, 4)
_POUND = Fraction("0.45359237")
_INCH = Fraction("0.0254")
_DIMENSIONS: dict[str, dict[str, Fraction | int]] = {
    "time": {
        "seconds": Fraction(1, 86400),
        "minutes": Fraction(1, 1440),
        "hours": Fraction(1, 24),
        "days": 1,
        "weeks": 7,
        "fortnights": 14,
        "months": _YEAR / 12,
        "years": _YEAR,
        "decades": _YEAR * 10,
    },
    "mass": {
        "mcg": Fraction(1, 10**9),
        "mg": Fraction(1, 10**6),
        "g": Fraction(1, 1000),
        "kg": 1,
        "tonnes": 1000,
        "oz": _POUND / 16,
        "lb": _POUND,
        "stone": _POUND * 14,
    },
    "length": {
        "mm": Fraction(1, 1000),
        "cm": Fraction(1, 100),
        "metres": 1,
        "km": 1000,
        "inches": _INCH,
        "feet": _INCH * 12,
        "yards": _INCH * 36,
        "miles": _INCH * 63360,
    },
    "area": {"m2": 1, "ft2": (_INCH * 12) ** 2, "acres": (_INCH * 12) ** 2 * 43560, "hectares": 10_000},
    "concentration": {"mg/l": 1, "mg/dl": 10, "g/l": 1000, "g/dl": 10_000},
    "volume": {"ml": 1, "cc": 1, "litres": 1000},
}
SIZES = {
    unit: (dimension, Fraction(size))
    for dimension, units in _DIMENSIONS.items()
    for unit, size in units.items()
}
# An amount a day or an hour says nothing certain about a week, since nobody need work every day.
TIMES_A_YEAR = {"week": 52, "fortnight": 26, "month": 12, "quarter": 4, "year": 1}
PERIODS = frozenset({*TIMES_A_YEAR, "day", "night", "hour"})


def split_period(unit: str) -> tuple[str, str]:
    """Split "GBP/month" into ("GBP", "month"). The period is empty if there is none."""
    head, slash, period = unit.rpartition("/")
    return (head, period) if slash and period in PERIODS else (unit, "")


@lru_cache(maxsize=1024)
def scale(unit: str) -> tuple[str, Fraction]:
    """Give a unit's dimension and size. Two units can be compared when their dimensions are equal.

    >>> scale("GBP/month")
    ('GBP/year', Fraction(12, 1))
    """
    head, period = split_period(unit)
    dimension, size = SIZES.get(head, (head, Fraction(1)))
    if period in TIMES_A_YEAR:
        return f"{dimension}/year", size * TIMES_A_YEAR[period]
    return (f"{dimension}/{period}" if period else dimension), size


def dimension(unit: str) -> str:
    return scale(unit)[0]


def is_currency(unit: str) -> bool:
    head = split_period(unit)[0]
    return head in ("crowns", "francs", "pesos", "rupees") or (
        len(head) == 3 and head.isalpha() and head.isupper()
    )


def is_signed(unit: str) -> bool:
    """Whether a value in this unit can be below zero."""
    head = split_period(unit)[0]
    return head not in SIZES and head not in (COUNT, "working_days")
