"""How a document was read, before any scenario."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import IO

from neurosym.core.graph import ConditionGraph
from neurosym.core.quantity import Limit
from neurosym.core.rulebook import Condition, Group, Node, Rulebook, Schedule
from neurosym.core.units import COUNT, DATE
from neurosym.pages import cite_page
from neurosym.report.console import Page, group_name, reference

_NOTABLE_DOUBT = 0.2


def print_rulebook(rulebook: Rulebook, checks: Sequence[str] = (), file: IO[str] | None = None) -> None:
    """Write each result's tree and answers, the passages that were not read, and what the checks found."""
    page, pages = Page(file), rulebook.pages
    if not rulebook.results and not rulebook.schedules:
        page.line("No rules were found.")
    for result in rulebook.results:
        if page.lines:
            page.line()
        page.line((f"Result: {result.text}", "bold"), _where(result.id, result.line, pages))
        _tree(page, result.rule, pages)
        for schedule in rulebook.schedules:
            if schedule.result == result.id:
                _schedule(page, schedule, pages)
        for warning in result.warnings:
            page.line((f"Note: {cite_page(warning, pages)}", "yellow"))
    if loose := [schedule for schedule in rulebook.schedules if schedule.result is None]:
        page.heading("Answers that depend on no result")
        for schedule in loose:
            _schedule(page, schedule, pages)
    if rulebook.unread:
        page.heading("Not turned into rules")
    for passage in rulebook.unread:
        page.item(passage.text, _where(None, passage.line, pages))
    if checks:
        page.heading("Checks")
    for finding in checks:
        page.item((finding, "yellow"))
    page.write()


def _where(name: str | None, line: int | None, pages: Mapping[int, int]) -> tuple[str, str]:
    return reference(name, line, pages.get(line or 0))


def _tree(page: Page, rule: Node, pages: Mapping[int, int], indent: str = "") -> None:
    ConditionGraph.of(rule)  # Refuses a tree that is too large to print.
    page.tree(
        rule, lambda node: node.children if isinstance(node, Group) else (), partial(_describe, pages), indent
    )


def _schedule(page: Page, schedule: Schedule, pages: Mapping[int, int]) -> None:
    several = len(schedule.offers) > 1
    if several:
        page.line(("Answers:", "bold"), schedule.text)
    for offer in schedule.offers:
        words = (offer.text, "bold"), (f'"{offer.source}"' if offer.source != offer.text else "", "dim")
        where = _where(None, offer.line, pages)
        page.line("" if several else ("Answer:", "bold"), *words, where, first="  " * several, rest="    ")
        if offer.rule is not None:
            _tree(page, offer.rule, pages, "    " if several else "  ")


def _describe(pages: Mapping[int, int], node: Node) -> list[list[str | tuple[str, str]]]:
    if isinstance(node, Condition):
        rows: list[list[str | tuple[str, str]]] = [[node.text, _where(node.id, node.line, pages)]]
        if node.limit is not None:
            rows.append([(f"limit: {_limit(node.limit)}", "cyan")])
        if node.opaque:
            rows.append([("could not be read: only a fact or a follow-up answer can settle it", "yellow")])
        doubt = "it is no condition"
    else:
        title = f"{node.text.rstrip(':')}:" if node.text else ""
        rows = [[title, (group_name(node.kind, node.k), "bold"), _where(node.id, node.line, pages)]]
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
