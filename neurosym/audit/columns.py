"""What each column holds: a part of the case, a fact, or nothing that we know."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from neurosym.core.errors import InputError
from neurosym.core.quantity import Limit
from neurosym.core.units import DATE, dimension
from neurosym.facts import FactNames
from neurosym.grammar.files.decoding import normalise

# Marks the names inside a JSON row's `facts`, which are never anything but facts.
NESTED = "facts."
_CLAIMS = (
    "unsatisfied unsatisfied_conditions claimed claimed_unsatisfied claimed_unsatisfied_conditions to_check"
)
_CORE = ("id", "decision", "scenario")
_ROLES = {name: name for name in (*_CORE, "question", "rules", "as_of")} | dict.fromkeys(
    _CLAIMS.split(), "unsatisfied"
)
# A spreadsheet's "Result" or "History" means something else, so there these count only when mapped.
_JSON_ROLES = ("result", "history", "rules_text", "assume_no_exclusions", "facts")
_HINT = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]")
_FORM_HINT = re.compile(r"y(es)? ?(/|or) ?no?|true ?/ ?false|[dmy]+([-/. ][dmy]+){2}", re.IGNORECASE)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """One spelling for "Care home?", "care-home" and "CARE_HOME"."""
    return re.sub(r"[\s_-]+", "_", normalise(name).casefold().strip(" \t\n?:*."))


@dataclass(frozen=True)
class FactColumn:
    name: str
    # Empty unless it is a quantity.
    limits: tuple[Limit, ...] = ()
    # From a heading such as "Income (£ a month)", for the cells that hold a bare number.
    unit: str = ""

    @property
    def is_date(self) -> bool:
        return self.is_birth_date or (bool(self.limits) and all(each.unit == DATE for each in self.limits))

    @property
    def is_birth_date(self) -> bool:
        return self.name.endswith("birth_date")

    @property
    def takes_dates(self) -> bool:
        """A length of time may be given as the day on which it began."""
        return any(limit.unit == DATE or dimension(limit.unit) == "time" for limit in self.limits)


@dataclass(frozen=True)
class Columns:
    # From folded headings to the names that the user gave them.
    mapped: Mapping[str, str] = field(default_factory=dict)
    # The rules' own names, folded. A condition called `question` keeps its column.
    taken: frozenset[str] = frozenset()
    json: bool = False

    @classmethod
    def of(cls, mapped: Iterable[tuple[str, str]], names: Iterable[FactNames] = ()) -> "Columns":
        taken = frozenset(fold(name) for each in names for name in (*each.nodes, *each.quantities))
        return cls({fold(heading): name for heading, name in mapped}, taken)

    def for_json(self) -> "Columns":
        return replace(self, json=True)

    def name(self, heading: str) -> str:
        """The heading, or what it is mapped to. Empty for a column to leave out."""
        heading = heading.removeprefix(NESTED)
        return self.mapped.get(fold(heading), heading)

    def role(self, heading: str) -> str | None:
        name, chosen = fold(self.name(heading)), fold(heading) in self.mapped
        if heading.startswith(NESTED) or (name in self.taken and name not in _CORE):
            return None
        # The column that the user named for a role displaces one that merely has its name.
        if not chosen and _ROLES.get(name, name) in {_ROLES.get(fold(n)) for n in self.mapped.values()}:
            return None
        return name if name in _JSON_ROLES and (self.json or chosen) else _ROLES.get(name)

    def roles(self, headings: Sequence[str]) -> dict[str, int]:
        """The position of each role's column."""
        found = [(role, i) for i, heading in enumerate(headings) if (role := self.role(heading))]
        _refuse_twins(headings, found)
        return dict(found)

    def facts(self, headings: Sequence[str], names: FactNames) -> dict[int, FactColumn]:
        """The columns that give facts under one set of rules, by position."""
        known = {fold(text): key for key, node in names.nodes.items() if (text := node.text)}
        known |= {fold(key): key for key in (*names.quantities, *names.nodes)}
        given = {i: self.name(heading) for i, heading in enumerate(headings) if not self.role(heading)}
        found = {i: column for i, name in given.items() if (column := _match(name, known, names))}
        # "Salary" stands for `income` only where no column is called that.
        outright = {
            column.name for i, column in found.items() if fold(given[i]).startswith(fold(column.name))
        }
        found = {
            i: column
            for i, column in found.items()
            if column.name not in outright or fold(given[i]).startswith(fold(column.name))
        }
        _refuse_twins(headings, [(column.name, i) for i, column in found.items()])
        return found


def _match(heading: str, known: Mapping[str, str], names: FactNames) -> FactColumn | None:
    name = known.get(fold(heading)) or names.canonical(fold(heading))
    limits = tuple(names.limits(name).values())
    if name in names.nodes or limits:
        return FactColumn(name, limits)
    parts = _HINT.fullmatch(heading)
    if not parts or not (column := _match(parts[1], known, names)):
        return None
    if _FORM_HINT.fullmatch(parts[2]):
        return column
    try:
        list(names.resolve(column.name, f"1 {parts[2]}", None))
    except InputError:
        # "Age (partner)" is not the age.
        return None
    return replace(column, unit=parts[2])


def _refuse_twins(headings: Sequence[str], named: Iterable[tuple[str, int]]) -> None:
    first: dict[str, int] = {}
    for name, position in named:
        if first.setdefault(name, position) != position:
            raise InputError(
                f"The columns {headings[first[name]]!r} and {headings[position]!r} both give {name}. "
                'Rename one, or leave it out with --column "HEADING=".'
            )
