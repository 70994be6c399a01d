"""Reads a table's cells as answers, under the conditions that their rows and columns set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import mode

from neurosym.core.document import Block, Document
from neurosym.core.rulebook import Node, Offer, Schedule, all_of
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.conditions import band_of, read_condition
from neurosym.grammar.answers.keywords import mentions, words
from neurosym.grammar.answers.passages import topics
from neurosym.grammar.answers.sections import are_cases, joined
from neurosym.grammar.answers.values import values

_BLANKS = frozenset({"", "-", "–", "—", "n/a"})
_FROM, _TO = frozenset({"from", "minimum", "min", "over"}), frozenset({"to", "maximum", "max"})
_CAPTION_WORDS = 25
# The bands of one quantity can need a clause for each pair.
MAX_ROWS = 500


@dataclass(frozen=True)
class Table:
    """Every row has as many cells as the header, which is blank where the table has none."""

    header: tuple[str, ...]
    rows: tuple[Block, ...]
    # The indexes of its blocks.
    blocks: range
    # The paragraph or item just before it.
    caption: str
    topic: str

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]


def tables(document: Document) -> Iterator[Table]:
    blocks, headings = document.blocks, list(topics(document))
    for is_row, run in groupby(range(len(blocks)), lambda index: blocks[index].kind == "row"):
        indexes = list(run)
        if not is_row:
            continue
        width = max(len(blocks[index].cells) for index in indexes)
        rows = [replace(blocks[i], cells=(*blocks[i].cells, *[""] * width)[:width]) for i in indexes]
        before = blocks[indexes[0] - 1] if indexes[0] else None
        caption = before.text if before and before.kind != "heading" else ""
        # A title that runs across the table is its caption.
        if len(rows) > 2 and len({*rows[0].cells} - {""}) == 1 and rows[0].cells[0]:
            caption = rows.pop(0).cells[0]
        header = rows.pop(0).cells if len(rows) > 1 and _is_header(rows[0], rows[1]) else ("",) * width
        # A table that runs over several pages repeats its header.
        rows = [row for row in rows if row.cells != header]
        if width > 1 and rows:
            span = range(indexes[0], indexes[-1] + 1)
            yield Table(header, tuple(rows), span, caption, headings[indexes[0]])


def _is_header(row: Block, following: Block) -> bool:
    """A header's figures, if it has any, are not of the kinds under them."""
    pairs = list(zip(row.cells, following.cells, strict=True))
    return not row.cells[0] or not any(
        _kind(a) and _kind(a) == _kind(b) and not _is_band(a) for a, b in pairs[1:]
    )


def _kind(cell: str) -> str:
    if found := values(cell):
        return found[0].kind
    return "money" if {*words(cell)[:1]} & ax.NOTHING else "number" if cell[:1].isdigit() else ""


def _is_band(cell: str) -> bool:
    band = band_of(cell)
    return band is not None and band.form != "point"


def _mostly(tests: Sequence[bool]) -> bool:
    return 2 * sum(tests) > len(tests)


def read_tables(found: Sequence[Table]) -> list[Schedule]:
    """Like tables in a row, each under a label such as "Ages 30 to 34", are one table with a further key."""
    schedules: list[Schedule] = []
    for _, group in groupby(found, lambda table: (table.header, table.topic.rpartition(" > ")[0])):
        alike = [table for table in group if len(table.rows) <= MAX_ROWS]
        labels = [table.topic.rpartition(" > ")[2] for table in alike]
        labels = labels if len(set(labels)) > 1 else [table.caption for table in alike]
        parts = [_read(replace(table, caption="")) for table in alike] if are_cases(labels) else []
        if len({tuple(schedule.text for schedule in part) for part in parts}) == 1:
            schedules += [joined(column, labels) for column in zip(*parts, strict=True)]
        else:
            schedules += [schedule for table in alike for schedule in _read(table)]
    return schedules


def _read(table: Table) -> list[Schedule]:
    table = _joined_ends(table)
    keys = _keys(table)
    columns = [index for index in range(len(table.header)) if index not in keys]
    caption = table.caption if len(table.caption.split()) <= _CAPTION_WORDS else ""

    def schedule(name: str, offers: list[Offer]) -> list[Schedule]:
        text = " ".join(filter(None, (caption and name and f"{caption.rstrip('.:')}:", name or caption)))
        kept = tuple(offer for offer in offers if offer.text.lower() not in _BLANKS)
        return [Schedule(kept, text, table.topic)] if kept else []

    corner = table.header[keys[0]]
    labels = [table.header[column] for column in columns]
    two_way = len(columns) > 1 and all(labels) and not _are_measures(labels)
    two_way = two_way and len({mode(map(_kind, table.column(column))) for column in columns}) == 1
    line = table.rows[0].line
    across = {c: read_condition(table.header[c], line) if two_way else None for c in columns}
    if keys == [0] and (two_way or len(columns) == 1) and _names_measures(table, columns[0]):
        return [
            each
            for row in table.rows
            for each in schedule(row.cells[0], [_offer(row, c, across[c]) for c in columns])
        ]
    rules = [
        all_of(read_condition(cells[k], row.line, table.header[k] or corner) for k in keys)
        for row, cells in zip(table.rows, _filled(table, keys), strict=True)
    ]
    pairs = list(zip(table.rows, rules, strict=True))
    if two_way:
        return schedule(
            "", [_offer(row, c, all_of([rule, across[c]])) for row, rule in pairs for c in columns]
        )
    return [
        each
        for column in columns
        for each in schedule(table.header[column], [_offer(row, column, rule) for row, rule in pairs])
    ]


def _offer(row: Block, column: int, rule: Node | None) -> Offer:
    label = row.cells[0] if column else ""
    return Offer(row.cells[column], f"{label} |" if label else "", line=row.line, rule=rule)


def _filled(table: Table, keys: list[int]) -> Iterator[list[str]]:
    """Each row's cells. An empty first cell means the same as above, where a later one tells rows apart."""
    above = ""
    for row in table.rows:
        above = row.cells[0] or (above if len(keys) > 1 else "")
        yield [above, *row.cells[1:]]


def _keys(table: Table) -> list[int]:
    """The columns that say which row applies."""
    width = len(table.header)
    banded = [_mostly([_is_band(cell) for cell in table.column(index)]) for index in range(width)]
    worded = [_mostly([not _kind(cell) for cell in table.column(index)]) for index in range(width)]
    first = table.column(0)
    distinct = all(first) and len(set(first)) == len(first)
    if width == 2 and not banded[0] and all(_kind(cell) in ("money", "share") for cell in first):
        return [1] if worded[1] or banded[1] else [0]
    if width > 2 and distinct and not banded[0] and banded[1] and not all(banded[1:]):
        # In "Band | Income | Rate" the income decides, and the band is an answer.
        return [1]
    keys = [0]
    while keys[-1] + 2 < width and len(
        {tuple(cells[k] for k in keys) for cells in _filled(table, [0, 1])}
    ) < len(first):
        keys.append(keys[-1] + 1)
    return keys


def _joined_ends(table: Table) -> Table:
    """Make one column of "Income from" and "Income to"."""
    for at in range(len(table.header) - 2):
        low, high = table.header[at : at + 2]
        if not ({*words(low)} & _FROM and {*words(high)} & _TO and band_of(table.rows[0].cells[at + 1])):
            continue
        name = " ".join(word for word in low.split() if word.lower() not in _FROM)
        rows = [
            replace(row, cells=(*row.cells[:at], _range(*row.cells[at : at + 2]), *row.cells[at + 2 :]))
            for row in table.rows
        ]
        return replace(table, header=(*table.header[:at], name, *table.header[at + 2 :]), rows=tuple(rows))
    return table


def _range(low: str, high: str) -> str:
    if not band_of(high):
        return f"{low} or more"
    return f"{low} to {high}" if band_of(low) else f"up to {high}"


def _are_measures(labels: Sequence[str]) -> bool:
    """Whether labels name different things, as "Fee" and "Deposit" do, unlike "Old fee" and "New fee"."""
    named = [mentions(label.replace("-time", ""), ax.MEASURES | ax.PERIODIC) for label in labels]
    return len(set(named)) > 1 and _mostly([bool(found) for found in named])


def _names_measures(table: Table, column: int) -> bool:
    """Whether each row is a different thing, and not the same thing for a different case."""
    labels = table.column(0)
    if any(map(band_of, labels)):
        return False
    lone = len(labels) == 1 and bool(mentions(labels[0], ax.MEASURES))
    kinds = {_kind(cell) for cell in table.column(column)} - {""}
    return lone or len(kinds - {"share"}) > 1 or _are_measures(labels)
