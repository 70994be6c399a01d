"""Lines to blocks. Every format comes through here, so a list typed by hand reads alike in all of them."""

from dataclasses import dataclass, field, replace

from neurosym.core.document import Block
from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_DEPTH
from neurosym.grammar.files import wording
from neurosym.grammar.files.bare_items import mark_bare_items
from neurosym.grammar.files.headings import Headings
from neurosym.grammar.files.lines import Line, without_rules
from neurosym.grammar.files.markers import Marker, find_marker
from neurosym.grammar.files.nesting import OpenLists
from neurosym.grammar.files.unwrap import Unit, unwrap


def lay_out(lines: list[Line]) -> list[Block]:
    lines = without_rules(lines)
    if not lines:
        return []
    sample = "".join(line.text[:200] for line in lines[:500])
    capitals = sum(map(str.isupper, sample)) > 5 * sum(map(str.islower, sample))
    units = _join_connectives(unwrap(lines, capitals))
    mark_bare_items(units)
    layout = _Layout(Headings(capitals, marked_up=any(line.level for line in lines)))
    for unit, following in zip(units, [*units[1:], None], strict=True):
        layout.add(unit, following)
    return layout.blocks


def _join_connectives(units: list[Unit]) -> list[Unit]:
    """An "or" on a line of its own between two items ends the first of them."""
    kept: list[Unit] = []
    for unit, following in zip(units, [*units[1:], None], strict=True):
        if kept and following and not unit.marker and unit.text.lower() in wording.CONNECTIVES:
            before, after = kept[-1].marker, following.marker
            if before and after and before.style == after.style and len(kept[-1].lines) < 100:
                kept[-1].lines += unit.lines
                kept[-1].finish()
                continue
        kept.append(unit)
    return kept


@dataclass
class _Layout:
    headings: Headings
    blocks: list[Block] = field(default_factory=list)
    lists: OpenLists = field(default_factory=OpenLists)
    # The number of marked-up lists around the typed ones.
    base: int = 0
    # The markers of the latest "12. (1)", so that the "(2)" after it is labelled "12(2)".
    provision: tuple[Marker, Marker] | None = None

    def add(self, unit: Unit, following: Unit | None) -> None:
        line, marker = unit.first, unit.marker
        if line.depth != self.base or line.item is not None or line.cells:
            self.lists, self.base = OpenLists(), line.depth
        previous = self.blocks[-1].text if self.blocks else ""
        led = wording.awaits_list(previous)
        expected = led or wording.names_list(previous) or bool(marker and self.lists.has(marker.style))
        if line.cells:
            self.blocks.append(Block("row", " | ".join(line.cells), line.number, cells=line.cells))
        elif style := self.headings.style(unit, following, expected):
            self.lists = OpenLists()
            level = self.headings.level(unit, style)
            label = marker.label if marker else ""
            self._append(
                Block("heading", unit.text or line.text, line.number, level, label, breaks=unit.breaks)
            )
        elif line.item is not None:
            label = (marker and marker.label) or line.item
            self._append(Block("item", unit.text, line.number, line.depth, label, breaks=unit.breaks))
        elif marker:
            self._item(unit, marker, following, led)
        else:
            depth = self.base + self.lists.paragraph(line.indent)
            self._append(Block("paragraph", unit.text, line.number, depth, breaks=unit.breaks))

    def _item(self, unit: Unit, marker: Marker, following: Unit | None, led: bool) -> None:
        line, text, breaks, indent = unit.first, unit.text, unit.breaks, unit.first.indent
        marker = self.lists.resolve(marker, following.marker if following else None, indent, led)
        section = None
        if self.provision and (marker.style, marker.ordinal - 1) == ("(1)", self.provision[1].ordinal):
            section = self.provision[0]
        while (inner := find_marker(text)) and inner.label and not inner.weak:
            if not marker.label:
                # "- (a) ..." is one item.
                marker = replace(marker, label=inner.label)
            elif inner.ordinal != 1 and inner.style != "(1)":
                break
            elif inner.style == "(1)" and not section:
                section, marker = marker, inner
            else:
                # "(c) (i) ..." opens a list under an item with no words of its own.
                self._place(Block("item", "", line.number), marker, indent, led, section)
                section, marker, led = None, inner, True
            text, breaks = text[inner.end :], tuple(max(offset - inner.end, 0) for offset in breaks)
        if text or marker.label:
            self._place(Block("item", text, line.number, breaks=breaks), marker, indent, led, section)

    def _place(self, block: Block, marker: Marker, indent: int, led: bool, section: Marker | None) -> None:
        if section:
            self.provision = section, marker
        elif self.provision and marker.style == self.provision[0].style:
            self.provision = None
        depth = self.base + self.lists.item(marker, indent, led, section)
        label = f"{section.label}({marker.label})" if section else marker.label
        self._append(replace(block, depth=depth, label=label))

    def _append(self, block: Block) -> None:
        if block.depth > MAX_DEPTH:
            raise InputError(f"is nested more than {MAX_DEPTH} deep at line {block.line}.")
        self.blocks.append(block)
