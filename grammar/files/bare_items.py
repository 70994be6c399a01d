"""Lists typed without markers, one item to a line after a lead-in."""

from neurosym.grammar.files import wording
from neurosym.grammar.files.markers import Marker
from neurosym.grammar.files.unwrap import Unit


def mark_bare_items(units: list[Unit]) -> None:
    """Give each such item a marker of no width, whose style is that of its own list alone."""
    # Each open list's lead-in and items.
    lists: list[tuple[Unit, list[Unit]]] = []
    for unit, following in zip(units, [*units[1:], None], strict=True):
        line = unit.first
        if unit.marker or line.level or line.cells or line.underline or line.item is not None:
            lists.clear()
        while lists and not _belongs(unit, following, *lists[-1]):
            lists.pop()
        if lists:
            unit.marker = Marker(f"bare {len(lists)}", 0)
            lists[-1][1].append(unit)
        if not line.cells and (wording.leads_in(unit.text) or (wording.names_list(unit.text) and not lists)):
            lists.append((unit, []))


def _belongs(unit: Unit, following: Unit | None, lead: Unit, items: list[Unit]) -> bool:
    line, text = unit.first, unit.text
    if line.depth != lead.first.depth or not text or wording.names_list(text.rstrip(":")):
        return False
    indented = line.indent > lead.first.indent + 1
    if items and items[0].first.indent > lead.first.indent + 1:
        return indented
    if indented or line.indent < lead.first.indent:
        return indented and not (items and line.gap)
    if line.bold or (wording.leads_in(text) and not text[0].islower()):
        return False
    if not items:
        return _opens(unit, following, lead)
    first, last = items[0].text, items[-1].text
    if wording.ends_item(last):
        return True
    if line.gap and len(items) > 1 and not items[1].first.gap:
        return False
    if lead.marker and first[0].isupper() and text[0].islower():
        return False
    if wording.ends_sentence(first):
        is_title = wording.asks(text) and wording.reads_as_title(text)
        return text[0].islower() or not (line.gap or is_title)
    if wording.ends_sentence(last):
        return False
    if text[0].islower():
        return True
    if wording.ends_sentence(text):
        return not line.gap and not first[0].islower() and not _is_rule(text)
    # What is left may be the next section's title.
    before_prose = following is not None and _is_prose(following.text)
    stands_out = first[0].islower() or wording.asks(text) or (line.gap and not items[0].first.gap)
    return not (
        before_prose and wording.reads_as_title(text) and (stands_out or text.isupper() != first.isupper())
    )


def _opens(unit: Unit, following: Unit | None, lead: Unit) -> bool:
    text = unit.text
    run = following is not None and not following.first.gap and not following.marker
    if following and following.marker and not lead.marker and not wording.ends_item(text):
        return False
    if not wording.ends_sentence(text):
        return not (wording.asks(text) and wording.reads_as_title(text))
    if not wording.leads_in(lead.text) or lead.marker:
        return text[0].islower()
    return run or text[0].islower() or not unit.first.gap


def _is_prose(text: str) -> bool:
    return wording.ends_sentence(text) or (wording.leads_in(text) and not wording.names_list(text[:-1]))


def _is_rule(text: str) -> bool:
    return not {"if", "unless", "cannot", "must", "will"}.isdisjoint(text.lower().split())
