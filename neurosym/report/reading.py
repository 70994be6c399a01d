"""How a document was read, before any scenario."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import IO

from neurosym.core.graph import ConditionGraph
from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition, Group, Node, Rulebook
from neurosym.core.units import COUNT, DATE
from neurosym.report.console import Page, group_name, reference

_NOTABLE_DOUBT = 0.2


def print_rulebook(rulebook: Rulebook, checks: Sequence[str] = (), file: IO[str] | None = None) -> None:
    """Write each result's tree, the passages that were not read, and what the checks found."""
    page = Page(file)
    if not rulebook.results:
        page.line("No rules were found.")
    for result in rulebook.results:
        if page.lines:
            page.line()
        page.line((f"Result: {result.text}", "bold"), reference(result.id, result.line))
        ConditionGraph.of(result.rule)  # Refuses a tree that is too large to print.
        page.tree(result.rule, lambda node: node.children if isinstance(node, Group) else (), _describe)
        for warning in result.warnings:
            page.line((f"Note: {warning}", "yellow"))
    if rulebook.unread:
        page.heading("Not turned into rules")
    for passage in rulebook.unread:
        page.item(passage.text, reference(None, passage.line))
    if checks:
        page.heading("Checks")
    for finding in checks:
        page.item((finding, "yellow"))
    page.write()


def _describe(node: Node) -> list[list[str | tuple[str, str]]]:
    if isinstance(node, Condition):
        rows: list[list[str | tuple[str, str]]] = [[node.text, reference(node.id, node.line)]]
        if node.limit is not None:
            rows.append([(f"limit: {_limit(node.limit)}", "cyan")])
        if node.opaque:
            rows.append([("could not be read: only a fact or a follow-up answer can settle it", "yellow")])
        doubt = "it is no condition"
    else:
        title = f"{node.text.rstrip(':')}:" if node.text else ""
        rows = [[title, (group_name(node.kind, node.k), "bold"), reference(node.id, node.line)]]
        doubt = f"it means {'any' if node.kind == 'all' else 'all'} of"
    if node.doubt >= _NOTABLE_DOUBT:
        rows.append([(f"unsure: {node.doubt:.0%} that {doubt}", "yellow")])
    return rows


def _limit(limit: Limit) -> str:
    def amount(number: Fraction) -> str:
        if limit.unit == DATE and 1 <= number <= date.max.toordinal():
            return date.fromordinal(int(number)).isoformat()
        decimal = Decimal(number.numerator) / number.denominator
        digits = f"{decimal:,f}" if decimal == number else str(number)
        return digits if limit.unit == COUNT else f"{digits} {limit.unit}"

    if limit.low is not None and limit.low == limit.high and not (limit.low_strict or limit.high_strict):
        return f"{limit.quantity} = {amount(limit.low)}"
    ends = [(">", limit.low, limit.low_strict), ("<", limit.high, limit.high_strict)]
    bounds = [f"{sign}{'' if strict else '='} {amount(end)}" for sign, end, strict in ends if end is not None]
    return f"{limit.quantity} {' and '.join(bounds)}"
