"""Read a value that is given for a named quantity, as a fact or as the answer to a follow-up question."""

from datetime import date

from neurosym.core.errors import InputError
from neurosym.core.interval import Interval
from neurosym.core.quantity import Limit
from neurosym.core.units import COUNT, DATE, dimension, is_signed, split_period
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.arithmetic import (
    Amount,
    Measurement,
    across_working_days,
    compare,
    date_before,
    show,
    time_since,
)
from neurosym.grammar.quantities.clock import on_dial
from neurosym.grammar.quantities.lexicon import CLOCK
from neurosym.grammar.quantities.phrases import Phrase, Scan, scan

_OLDEST = 130


class WrongUnit(InputError):
    """The value can be read, but is not of the limit's dimension."""


def read_value(text: str, limit: Limit, as_of: date) -> Amount:
    """Read a text that is nothing but a value, into the limit's dimension. Raise InputError if it is not."""
    negative = text.strip().startswith("-")
    found = scan(text.strip().removeprefix("-").rstrip("."))
    if len(found.phrases) == 1:
        phrase = found.phrases[0]
        spare = len(found.tokens) - (phrase.stop - phrase.first) - len(phrase.counted) - len(phrase.period_at)
        if not spare and (limit.unit.startswith(COUNT) or not phrase.counted):
            if not negative:
                return _amount(found, phrase, limit, as_of)
            if (
                not is_signed(limit.unit)
                or {DATE, CLOCK} & {limit.unit, phrase.unit}
                or not phrase.interval.is_point
            ):
                raise InputError(f"{limit.quantity} cannot be negative, but {text!r} was given.")
            amount = _amount(found, phrase, limit, as_of)
            return Amount(amount.interval.times(-1), amount.unit, text.strip())
    raise InputError(
        f"Cannot read {text!r} as a value for {limit.quantity}. Give one like {_example(limit)!r}."
    )


def measure_answer(limit: Limit, answer: str, as_of: date) -> Measurement:
    """Settle a limit from a follow-up answer such as "70" or "I get £300 a week".

    `defer` is true when the answer has no number, as with a plain yes or no.
    """
    found = scan(answer)
    if not found.phrases:
        return Measurement(defer=True)
    outcomes = []
    for phrase in found.phrases:
        before = [token.word for token in found.tokens[: phrase.first]]
        clause = before[
            max((i + 1 for i, word in enumerate(before) if word in (",", ".", "but")), default=0) :
        ]
        if clause[:1] == ["no"]:
            clause = clause[1:]
        others = {lexicon.PEOPLE[word] for word in clause if word in lexicon.PEOPLE}
        others -= {lexicon.PEOPLE.get(word) for word in limit.quantity.split("_")}
        unreal = (lexicon.NEGATIONS | lexicon.UNREAL | lexicon.FUTURE | {"used"}) & {*clause}
        if others or unreal or before == ["-"] or (phrase.counted and not limit.unit.startswith(COUNT)):
            continue
        try:
            outcomes.append(compare(_amount(found, phrase, limit, as_of), limit, calendar_slack=True))
        except InputError:
            continue
    if len({value for value, _ in outcomes}) != 1:
        return Measurement(evidence="; ".join(evidence for _, evidence in outcomes))
    value, evidence = outcomes[0]
    return Measurement(value, 0.0 if value is None else 1.0, evidence)


def _amount(found: Scan, phrase: Phrase, limit: Limit, as_of: date) -> Amount:
    text = found.wording(phrase)
    if phrase.unit == DATE and phrase.vague:
        raise InputError(f"The date {text!r} can be read in two ways. Write it as YYYY-MM-DD.")
    if phrase.yearless:
        raise InputError(f"The date {text!r} needs a year.")
    if CLOCK in (limit.unit, phrase.unit):
        if limit.unit != phrase.unit:
            raise WrongUnit(
                f"{text!r} is in the wrong unit for {limit.quantity}. Give a value like {_example(limit)!r}."
            )
        return on_dial(Amount(phrase.interval, CLOCK, text), limit)
    given = _with_unit(Amount(phrase.interval, phrase.unit, text), limit)
    amount: Amount | None = given
    if given.unit == DATE and dimension(limit.unit) == "time" and not limit.quantity.startswith("time_until"):
        amount = time_since(given, limit, as_of)
        if amount is None:
            raise InputError(f"The date {text!r} for {limit.quantity} is after {as_of.isoformat()}.")
    elif limit.unit == DATE and phrase.ago:
        amount = date_before(given, as_of)
    elif dimension(given.unit) != dimension(limit.unit):
        amount = across_working_days(given, limit.unit)
    if amount is None:
        raise WrongUnit(
            f"{text!r} is in the wrong unit for {limit.quantity}. Give a value like {_example(limit)!r}."
        )
    least = amount.interval.low or 0
    if limit.is_age and amount.unit == "years" and least > _OLDEST:
        raise InputError(f"{text!r} is too great an age for {limit.quantity}.")
    if amount.unit == COUNT and amount.interval.is_point and least % 1:
        raise InputError(f"{limit.quantity} is a count, so it cannot be {text!r}.")
    return amount


def _with_unit(amount: Amount, limit: Limit) -> Amount:
    """Supply the limit's own unit and period where the value leaves them out."""
    interval, unit = amount.interval, amount.unit
    if unit == DATE and amount.steps.isdigit() and limit.unit not in (DATE, "years"):
        interval, unit = Interval.point(int(amount.steps)), ""  # 1900 is no year where money is wanted
    if DATE in (unit, limit.unit):
        return amount
    (head, period), (own_head, own_period) = split_period(unit), split_period(limit.unit)
    if not head or (not own_head and "/" in head):
        head = own_head
    period = period or own_period
    unit = f"{head}/{period}" if period else head
    return amount if unit == amount.unit else Amount(interval, unit, show(interval, unit))


def _example(limit: Limit) -> str:
    return show(Interval.point(limit.low or limit.high or 0), limit.unit)
