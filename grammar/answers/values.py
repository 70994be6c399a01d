"""The amounts, times and form names in a text, each with the words that belong to it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from neurosym.core.units import COUNT, DATE, dimension, is_currency, split_period
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.quantities.lexicon import CLOCK
from neurosym.grammar.quantities.phrases import Phrase, scan

Kind = Literal["money", "share", "duration", "deadline", "date", "age", "count", "measure", "form"]

_FORM = re.compile(r"\b[Ff]orm (?=[\w-]*\d)[A-Z\d][\w-]*|\b[A-Z]+-?\d[\w-]* form\b")
_PENCE = re.compile(r"(?:p|c| pence| cents)\b")
_PER = re.compile(r" (?:per|each(?= (?:week|month|year))|a(?= (?:mile|season|term|visit|session|head)))"
                  r" (?:calendar |academic |tax |school |working )?[a-z]+\b")  # fmt: skip
_OF = re.compile(r" of (?:(?:your|the|their|normal|full|basic|average|weekly|gross|annual) )*[a-z]+\b")
_DUE = re.compile(r"(?:by|on|from) (?!or )", re.IGNORECASE)
_GRANTED = re.compile(r"(?:up to|a maximum of|(?:a )?limit of)\b", re.IGNORECASE)
_DEADLINE = re.compile(r"(?:within|no later than)\b", re.IGNORECASE)
_EXTRA = re.compile(ax.EXTRA.pattern + r"\ $", ax.EXTRA.flags)


@dataclass(frozen=True)
class Value:
    start: int
    end: int
    kind: Kind
    # A threshold, such as "less than £10,000", which is asked of a person and not given to them.
    limiting: bool = False


@lru_cache(maxsize=20_000)
def values(text: str) -> tuple[Value, ...]:
    """
    >>> text = "It is worth £85 per child, if you claim by 31 March."
    >>> [(text[value.start : value.end], value.kind) for value in values(text)]
    [('£85 per child', 'money'), ('31 March', 'date')]
    """
    scanned = scan(text)
    found = [Value(*match.span(), "form") for match in _FORM.finditer(text)]
    for phrase in scanned.phrases:
        start, end = scanned.span(phrase)
        kind = _kind(phrase)
        if pence := _PENCE.match(text, end):
            kind, end = "money", pence.end()
        elif phrase.counted and (
            noun := re.compile(rf"[\w -]*?\b{re.escape(phrase.counted[-1])}\b").match(text, end)
        ):
            end = noun.end()
        if kind is None or any(start < other.end and other.start < end for other in found):
            continue
        if rest := (_OF if kind == "share" else _PER).match(text, end):
            end = rest.end()
        limiting = phrase.form.endswith(("bound", "both", "window")) and not _GRANTED.match(text, start)
        if kind == "duration" and _DEADLINE.match(text, start):
            kind, limiting = "deadline", False
        elif kind == "date":
            limiting = False
            start = due.end() if (due := _DUE.match(text, start)) else start
        elif extra := _EXTRA.search(text, max(0, start - 15), start):
            start = extra.start()
        found.append(Value(start, end, kind, limiting))
    return tuple(sorted(found, key=lambda value: value.start))


def _kind(phrase: Phrase) -> Kind | None:
    head, period = split_period(phrase.unit)
    if phrase.form == "relative" or phrase.ago:
        return None
    if phrase.age or (not head and phrase.form != "point"):
        return "age"
    # An amount of something unknown for each year is in a currency that the lexicon lacks.
    if is_currency(head) or (head == COUNT and period and (phrase.interval.low or 0) >= 1000):
        return "money"
    if dimension(head) in ("time", "working_days"):
        return "duration"
    named: dict[str, Kind | None] = {"": None, CLOCK: None, "%": "share", DATE: "date", COUNT: "count"}
    return named.get(head, "measure")
