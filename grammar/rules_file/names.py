"""The names of a .rules file: each defined once, known, and free of cycles."""

from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from neurosym.grammar.rules_file.syntax import Entry, descend


def definitions(entries: list[Entry]) -> dict[str, Entry]:
    """The line that gives each name its text, with every name after the names that it uses."""
    named: dict[str, Entry] = {}
    for _, entry in descend(entries):
        if entry.kind in ("result", "define") or (entry.kind == "named" and entry.texts is not None):
            if first := named.get(entry.name):
                raise entry.place.error(
                    f"'{entry.name}' is defined twice, first in line {first.place.line}. "
                    "To use it again, write the name alone."
                )
            named[entry.name] = entry
    uses = {name: _uses(entry.conditions, named) for name, entry in named.items()}
    # Nothing can refer to an answer, so its names need only be known.
    _uses(entries, named)
    try:
        return {name: named[name] for name in TopologicalSorter(uses).static_order()}
    except CycleError as error:
        cycle = error.args[1][::-1]
        place = uses[cycle[-2]][cycle[-1]].place
        raise place.error(f"These names are defined by each other: {' -> '.join(cycle)}.") from None


def _uses(entries: list[Entry], named: dict[str, Entry]) -> dict[str, Entry]:
    uses = {}
    for _, inner in descend(entries):
        if inner.kind != "named":
            continue
        if inner.name not in named:
            close = get_close_matches(inner.name.lower(), named, 1)
            advice = (
                f"Did you mean '{close[0]}'?" if close else f"Give it text, as in '{inner.name}: You ...'."
            )
            raise inner.place.error(f"'{inner.name}' is not defined. {advice}")
        uses[inner.name] = inner
    return uses
