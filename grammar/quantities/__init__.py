"""Amounts, dates and the limits that conditions put on them: computed, not guessed."""

from neurosym.grammar.quantities.arithmetic import Measurement
from neurosym.grammar.quantities.limits import find_limit
from neurosym.grammar.quantities.measuring import measure
from neurosym.grammar.quantities.notation import format_limit, parse_limit
from neurosym.grammar.quantities.phrases import protected_spans
from neurosym.grammar.quantities.values import measure_answer

__all__ = [
    "Measurement",
    "find_limit",
    "format_limit",
    "measure",
    "measure_answer",
    "parse_limit",
    "protected_spans",
]
