"""Turn the facts that a user gives, by name, into the values of conditions."""

import math
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from difflib import get_close_matches

from neurosym.core.case import FactValue
from neurosym.core.errors import InputError
from neurosym.core.graph import Fact
from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition, Rulebook, walk
from neurosym.core.units import DATE, dimension, split_period
from neurosym.grammar.quantities.arithmetic import Amount, compare, date_before
from neurosym.grammar.quantities.lexicon import ALIASES
from neurosym.grammar.quantities.phrases import scan
from neurosym.grammar.quantities.values import WrongUnit, read_value

Facts = Mapping[str, FactValue | tuple[FactValue, ...]]

_TRUTH = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_UNKNOWN = ("unknown", "", "?")


def resolve_facts(rulebook: Rulebook, facts: Facts, as_of: date | None = None) -> list[Fact]:
    """Give one Fact for each known value. A name is a condition, a definition or a quantity.

    A tuple is one name given several times. Raises InputError for a name or a value that cannot be used.
    """
    names = FactNames(rulebook)
    return [fact for name, given in facts.items() for fact, _ in names.resolve(name, given, as_of)]


class FactNames:
    """The conditions, definitions and quantities that a fact about one rulebook can name."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.results = {result.id for result in rulebook.results}
        self.nodes = {node.id: node for node in walk(*rulebook.rules) if node.id}
        self.quantities: dict[str, dict[str, Limit]] = {}
        for key, node in self.nodes.items():
            if isinstance(node, Condition) and node.limit:
                self.quantities.setdefault(node.limit.quantity, {})[key] = node.limit

    def resolve(
        self, name: str, given: FactValue | tuple[FactValue, ...], as_of: date | None
    ) -> Iterator[tuple[Fact, dict[str, str]]]:
        """Each known value as a Fact, with the arithmetic for the conditions that it settles."""
        limits = self.limits(name)
        if name not in self.nodes and not limits:
            raise InputError(self._unknown(name))
        for value in given if isinstance(given, tuple) else (given,):
            if value is None or (isinstance(value, str) and value.strip().lower() in _UNKNOWN):
                continue
            truth = value if isinstance(value, bool) else _TRUTH.get(str(value).strip().lower())
            if truth is None and limits:
                yield _measured(name, _text(name, value), limits, as_of or date.today())
            elif truth is not None and name in self.nodes:
                yield Fact(name, f"{name}={'yes' if truth else 'no'}", {name: truth}), {}
            elif limits:
                raise InputError(
                    f"{name} is a quantity, so give its value. "
                    f"For yes or no, name a condition: {', '.join(limits)}."
                )
            else:
                node = self.nodes[name]
                hint = (
                    f" To give a value, use {node.limit.quantity}."
                    if isinstance(node, Condition) and node.limit
                    else ""
                )
                raise InputError(f"The fact {name} must be yes, no or unknown, not {value!r}.{hint}")

    def canonical(self, name: str) -> str:
        """The quantity that a name stands for, as `salary` does for `income` in rules that have no salary."""
        others = (name, *ALIASES.get(name, ()))
        return next((other for other in others if other in self.quantities or other == "birth_date"), name)

    def limits(self, name: str) -> dict[str, Limit]:
        """Find the limits that a value for `name` bears on. An age and a birth date bear on each other."""
        name = self.canonical(name)
        limits = self.quantities.get(name, {})
        for one, other in (("age", "birth_date"), ("birth_date", "age")):
            if f"_{name}".endswith(f"_{one}"):
                limits = limits | self.quantities.get(name.removesuffix(one) + other, {})
        return limits

    def nearest(self, name: str) -> list[str]:
        """Up to three names that a mistyped one may have meant."""
        names = list(self.nodes | self.quantities)
        words = set(name.lower().split("_"))
        close = get_close_matches(name.lower(), names)
        return close or [other for other in names if words & {*other.split("_")}][:3]

    def _unknown(self, name: str) -> str:
        if name in self.results:
            return f"{name} is a result, which is worked out from its conditions. Give facts about those."
        hint = (
            f"Did you mean {' or '.join(nearest)}?"
            if (nearest := self.nearest(str(name)))
            else f"The names include {', '.join(list(self.nodes | self.quantities)[:10])}."
        )
        return f"The rules have no condition or quantity named {name!r}. {hint}"


def _text(name: str, value: object) -> str:
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    if isinstance(value, int | float):
        if abs(value) >= 10**15 or math.isnan(value):
            raise InputError(f"The value of {name} must be a finite number of at most 15 digits.")
        return format(round(Decimal(str(value)), 12).normalize(), "f")
    if isinstance(value, str):
        return value.strip()
    raise InputError(f"The value of {name} must be a number, a date or text, not {value!r}.")


def _measured(name: str, text: str, limits: dict[str, Limit], as_of: date) -> tuple[Fact, dict[str, str]]:
    by_unit = {limit.unit: limit for limit in limits.values()}
    _refuse_unclear_unit(name, text, [unit for unit in by_unit if unit != DATE])
    amounts: dict[str, Amount] = {}
    errors = []
    for unit, limit in by_unit.items():
        try:
            amounts[unit] = _read(name, text, limit, as_of)
        except WrongUnit as error:
            errors.append(error)
    if not amounts:
        raise errors[0]
    values, evidence = {}, {}
    for condition, limit in limits.items():
        if limit.unit in amounts:
            value, arithmetic = compare(amounts[limit.unit], limit)
            if value is not None:
                values[condition], evidence[condition] = value, arithmetic
    return Fact(name, f"{name}={text}", values), evidence


def _read(name: str, text: str, limit: Limit, as_of: date) -> Amount:
    dated = any(phrase.unit == DATE for phrase in scan(text).phrases)
    if limit.quantity.endswith("birth_date") and name.endswith("age") and not dated:
        return date_before(read_value(text, Limit(name, "years"), as_of), as_of, completed=True)
    if limit.is_age and not dated and ALIASES.get(name, [name])[0].endswith("birth_date"):
        raise InputError(f"{name} must be a date such as 1980-01-31, not {text!r}.")
    return read_value(text, limit, as_of)


def _refuse_unclear_unit(name: str, text: str, units: list[str]) -> None:
    """A value may leave out its unit or its period only if all the limits agree on it."""
    if len(units) < 2:
        return
    for phrase in scan(text.removeprefix("-")).phrases:
        head, period = split_period(phrase.unit)
        if phrase.unit == DATE and not (text.isdigit() and "years" not in units):
            continue
        head = "" if head == DATE else head
        open_units = {
            (own_head if not head else "", own_period if not period else "")
            for own_head, own_period in map(split_period, units)
            if not head or dimension(own_head) == dimension(head)
        }
        if len(open_units) > 1:
            raise InputError(
                f"Give {name} with its unit: the rules measure it in {' and in '.join(sorted(units))}."
            )


def without_unread(facts: Mapping[str, FactValue]) -> dict[str, FactValue]:
    """An unread passage gets its name from the question, so a fact about one cannot be checked before."""
    return {name: value for name, value in facts.items() if not str(name).startswith("unread_")}
