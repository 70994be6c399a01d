"""Limits as a person reads and writes them in a .rules file: `18 <= age <= 75 years`."""

import re
from datetime import date
from fractions import Fraction

from neurosym.core.errors import InputError
from neurosym.core.interval import Interval
from neurosym.core.quantity import Limit
from neurosym.core.units import COUNT, DATE, SIZES, dimension, is_currency, scale, split_period
from neurosym.grammar.quantities.arithmetic import show
from neurosym.grammar.quantities.lexicon import CLOCK, TERMINALS
from neurosym.grammar.quantities.phrases import scan

_OPERATOR = re.compile(r"\s*(<=|>=|==|<|>|=)\s*")
_NAME = re.compile(r"[^\W\d]\w*")
_VALUE = re.compile(r"(-?\d{1,30}(?:\.\d{1,60}|/[1-9]\d{0,30})?)(?:\s+(\S+))?")
_UNITS = {"", "number", COUNT, *SIZES, *(kinds["UNIT"] for kinds in TERMINALS.values() if "UNIT" in kinds)}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}


def format_limit(limit: Limit) -> str:
    """Write a limit so that `parse_limit` gives it back."""

    def value(number: Fraction, last: bool = True) -> str:
        if limit.unit == DATE:
            return date.fromordinal(int(number)).isoformat()
        if limit.unit == CLOCK:
            time = show(Interval.point(number), CLOCK)
            # "10:30" alone could be in the evening.
            return time + {"10": "am", "11": "am", "12": "pm"}.get(time[:2], "")
        unit = limit.unit[:-1] if number == 1 and dimension(limit.unit) == "time" else limit.unit
        unit = limit.unit if limit.unit in ("seconds", "fortnights", "decades") else unit
        unit = unit or ("number" if _is_age(limit.quantity) else "")
        return f"{_exact(number)} {unit if last else ''}".rstrip()

    below = "<" if limit.high_strict else "<="
    if limit.low is None:
        if limit.high is None:
            raise InputError(f"The limit on {limit.quantity} needs a lower or an upper end.")
        return f"{limit.quantity} {below} {value(limit.high)}"
    if limit.high is None:
        return f"{limit.quantity} {'>' if limit.low_strict else '>='} {value(limit.low)}"
    if limit.interval.is_point:
        return f"{limit.quantity} = {value(limit.low)}"
    above = "<" if limit.low_strict else "<="
    return f"{value(limit.low, last=False)} {above} {limit.quantity} {below} {value(limit.high)}"


def parse_limit(text: str) -> Limit:
    """Read what `format_limit` writes. Values may also be in everyday form, as in `rent < £120 a week`."""
    parts = _OPERATOR.split(text.strip().replace("≤", "<=").replace("≥", ">=").replace("==", "="))
    if len(parts) == 3 and _NAME.fullmatch(parts[0]):
        name, sides = parts[0], [(parts[1], parts[2])]
    elif len(parts) == 5 and _NAME.fullmatch(parts[2]) and parts[1][0] == parts[3][0] != "=":
        name, sides = parts[2], [(_MIRRORED[parts[1]], parts[0]), (parts[3], parts[4])]
    else:
        raise InputError(
            f"Cannot read the limit {text!r}. Write it like 'age >= 67 years' or '18 <= age <= 75 years'."
        )
    values = [_value(side) for _, side in sides]
    unit = values[-1][1] or values[0][1]
    if unit == CLOCK and len(values) == 2 and values[1][0] <= values[0][0]:
        values[1] = (values[1][0] + 24, unit)  # past midnight
    interval = Interval()
    for (operator, _), (number, own) in zip(sides, values, strict=True):
        own = own if own or unit == DATE else unit
        if dimension(own) != dimension(unit):
            raise InputError(f"The two ends of the limit {text!r} are in units that cannot be compared.")
        interval &= Interval.compare(operator, number * scale(own)[1] / scale(unit)[1])
    if interval.is_empty:
        raise InputError(f"No value lies within the limit {text!r}. Put the smaller end first.")
    unit = "" if unit == "number" else unit or ("years" if _is_age(name) else "")
    return Limit(name, unit, interval.low, interval.high, interval.low_strict, interval.high_strict)


def _is_age(name: str) -> bool:
    """An age with no unit is in years."""
    return name == "age" or name.endswith("_age")


def _value(text: str) -> tuple[Fraction, str]:
    if match := _VALUE.fullmatch(text):
        unit = match[2] or ""
        head = split_period(unit)[0]
        if head in _UNITS or is_currency(head) or "/" in head:
            return Fraction(match[1]), unit
    found = scan(text)
    for phrase in found.phrases[:1]:
        whole = (phrase.first, phrase.stop) == (0, len(found.tokens))
        if whole and phrase.interval.is_point and phrase.interval.low is not None and not phrase.yearless:
            return phrase.interval.low, phrase.unit
    raise InputError(
        f"Cannot read {text!r} as a value. Write a number with a unit such as years, kg, %, count or "
        "GBP/month, or a date such as 1985-01-31."
    )


def _exact(number: Fraction) -> str:
    for places in range(13):
        shifted = abs(number) * 10**places
        if shifted.denominator == 1:
            whole, rest = divmod(shifted.numerator, 10**places)
            return f"{'-' if number < 0 else ''}{whole}" + (f".{rest:0{places}}" if places else "")
    return str(number)
