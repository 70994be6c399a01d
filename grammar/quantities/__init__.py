"""Amounts, dates and the limits that conditions put on them: computed, not guessed."""

from neurosym.grammar.quantities.limits import find_limit
from neurosym.grammar.quantities.notation import format_limit, parse_limit
from neurosym.grammar.quantities.phrases import protected_spans

__all__ = ["find_limit", "format_limit", "parse_limit", "protected_spans"]
