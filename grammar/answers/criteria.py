"""Tables that say who qualifies: lists of criteria, and limits that differ from row to row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from neurosym.core.document import Block, Document
from neurosym.core.rulebook import Condition, Group, Node, Rulebook, Schedule, all_of
from neurosym.grammar import lexicon as lx
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.conditions import band_of, read_condition
from neurosym.grammar.answers.keywords import GENERAL, keywords, mentions, words
from neurosym.grammar.answers.naming import Namer
from neurosym.grammar.answers.tables import Table, tables
from neurosym.grammar.clauses import is_clause
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.topics import names_criteria
from neurosym.grammar.words import tokenize

_CRITERIA = lx.CRITERIA_HEADINGS - {"entitlement", "entitled", "qualification", "included"} | {"must"}
_REFERS = re.compile(r"\b(?:table|limit|threshold|maximum|minimum)\b", re.IGNORECASE)
_STRICT = re.compile(r"(?<!or )(?<!no )(?<!not )\b(?:below|under|less than|over|above|more than) the\b")


def criteria_as_lists(document: Document) -> Document:
    """Each table of criteria becomes the list that prose would have made of it."""
    blocks = list(document.blocks)
    for table in reversed(list(tables(document))):
        if listed := list(_lists(table)):
            blocks[table.blocks.start : table.blocks.stop] = listed
    return replace(document, blocks=tuple(blocks))


def _lists(table: Table) -> Iterator[Block]:
    heads = [bool(mentions(cell, _CRITERIA)) for cell in table.header]
    line = table.rows[0].line
    if any(mentions(cell, ax.SUMS) for cell in table.header[1:]):
        return
    if all(heads) and any(mentions(cell, lx.DENYING) or "not" in words(cell) for cell in table.header):
        for index, head in enumerate(table.header):
            yield Block("paragraph", f"{head.rstrip(':')}:", line)
            yield from (
                Block("item", row.cells[index], row.line, 1) for row in table.rows if row.cells[index]
            )
        return
    led = find_quantifier(tokenize(table.caption)) is not None and bool(mentions(table.caption, _CRITERIA))
    headed = names_criteria(table.topic.rpartition(" > ")[2])
    # A requirement that differs by row, as one by date of service does, is a rate.
    generic = (
        not keywords(table.header[0])
        - GENERAL
        - keywords(" ".join(lx.CRITERIA_NOUNS) + " no item factor area")
    )
    if not (generic and (any(heads) or led or headed)):
        return
    if not led and not table.caption.endswith(":") and (table.caption or not headed):
        excluding = any(mentions(cell, lx.DENYING) for cell in table.header)
        yield Block("paragraph", "Exclusion criteria:" if excluding else "Eligibility criteria:", line)
    for row in table.rows:
        cells = [cell for cell in row.cells if any(map(str.isalpha, cell)) or cell is not row.cells[0]]
        if cells := list(filter(None, cells)):
            yield Block("item", _criterion(*cells[:2]), row.line, 1)


def _criterion(name: str, detail: str = "") -> str:
    if not detail or is_clause(tokenize(name)) or detail.lower() in ("yes", "required"):
        return name
    if band_of(detail) and isinstance(condition := read_condition(detail, None, name), Condition):
        return condition.statement
    shared = keywords(name) & keywords(detail)
    return detail if shared or len(detail.split()) > 3 or is_clause(tokenize(detail)) else f"{name}: {detail}"


def with_limit_tables(rulebook: Rulebook, schedules: Sequence[Schedule], namer: Namer) -> Rulebook:
    """Write out "your income is below the limit for your household" as one way for each row of its table."""
    limits = [s for s in schedules if s.rules and mentions(s.text, ax.CEILINGS | ax.FLOORS)]

    def expanded(node: Node) -> Node:
        if isinstance(node, Group):
            return replace(node, children=tuple(map(expanded, node.children)))
        if node.limit is None and _REFERS.search(node.text):
            for schedule in limits:
                if ways := _ways(node, schedule):
                    return namer.node(Group("any", ways))
        return node

    if not limits:
        return rulebook
    return replace(rulebook, results=tuple(replace(r, rule=expanded(r.rule)) for r in rulebook.results))


def _ways(condition: Condition, schedule: Schedule) -> tuple[Node, ...]:
    heading = schedule.text.rpartition(": ")[2]
    name = " ".join(word for word in heading.split() if word.lower() not in ax.CEILINGS | ax.FLOORS)
    named = keywords(name) - GENERAL - keywords(" ".join(ax.PERIODIC))
    if not named or not named & keywords(condition.statement):
        return ()
    floor, strict = bool(mentions(heading, ax.FLOORS)), bool(_STRICT.search(condition.text))
    bound = [["no more than", "less than"], ["at least", "more than"]][floor][strict]
    ways = []
    for offer in schedule.offers:
        met = read_condition(f"{bound} {offer.text}", offer.line, name)
        if not isinstance(met, Condition) or met.limit is None:
            return ()
        ways.append(
            all_of([offer.rule, replace(met, text=offer.text, before=f"{met.before} {bound}")]) or met
        )
    return tuple(ways)
