"""The bank of model-written conditions, quantities and results. docs/data.md describes its format."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import ceil
from typing import Literal

from neurosym.core.errors import InputError
from neurosym.core.quantity import Limit

Split = Literal["train", "validation"]
GENERAL = "general"
VALIDATION_SHARE = 0.15
# A word in more conditions than this, like "vehicle", is too common to suggest that two of them overlap.
_TELLING = 4
_STEM = 5
# Whoever says "my son" has children, whatever the sentence is about.
_GIVEAWAYS = {
    "children": r"my (\w+ )?(grand)?(son|daughter|child|children|kids|baby|toddler)|the kids",
    "partner": r"my (\w+ )?(wife|husband|spouse|partner|girlfriend|boyfriend|ex)|married",
    "pet": r"my (\w+ )?(dog|cat|puppy|kitten)s?",
    "car": r"my (\w+ )?(car|van)|a car",
    "work": r"my (\w+ )?(job|boss|employer|wages?|salary|shift|workplace|firm)|I work|for a living",
    "tenure": r"my (\w+ )?(landlord|rent|mortgage|tenancy)",
    "study": r"my (\w+ )?(course|tutor|degree|studies)",
}


@dataclass(frozen=True)
class Entry:
    """A condition in the second person, with first-person sentences that bear on it."""

    text: str
    domain: str
    true: tuple[str, ...]
    false: tuple[str, ...]
    near: tuple[str, ...]
    # What its sentences decide, and what they take for granted.
    topics: frozenset[str] = frozenset()
    assumes: frozenset[str] = frozenset()
    # Whether it can stop being true, and whether a person can choose to make it true.
    passing: bool = False
    chosen: bool = False
    limit: Limit | None = None

    @property
    def id(self) -> str:
        return slug(self.text)

    def sentences(self, value: bool | None) -> tuple[str, ...]:
        return self.near if value is None else self.true if value else self.false


@dataclass(frozen=True)
class Quantity:
    """A numeric condition. In `entry`, `{}` stands for a limit or a value, and `true` states values."""

    entry: Entry
    # How an amount is written, with `#` for the number.
    unit: str
    limits: range
    sides: str
    # Remarks without a number that put the value below, or above, every limit.
    below: tuple[str, ...]
    above: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    """A result in the second person, with first-person questions about it."""

    text: str
    domain: str
    asks: tuple[str, ...]
    asks_opposite: tuple[str, ...]
    asks_detail: tuple[str, ...]
    unanswered: tuple[str, ...]

    @property
    def id(self) -> str:
        return slug(self.text)


@dataclass(frozen=True)
class Bank:
    entries: tuple[Entry, ...]
    quantities: tuple[Quantity, ...]
    outcomes: tuple[Outcome, ...]


@dataclass(frozen=True)
class _Record:
    mark: str
    text: str
    domain: str
    tags: tuple[str, ...]
    lines: dict[str, tuple[str, ...]]


def slug(text: str) -> str:
    return "_".join(word for word in re.findall("[a-z0-9]+", text.lower()) if word not in ("you", "the"))


@cache
def load(split: Split | None = None) -> Bank:
    """The whole bank, or one side of a fixed split that takes the same share of each domain."""
    if split not in (None, "train", "validation"):
        raise InputError(f"There is no split called {split!r}. Use 'train' or 'validation'.")
    folder = files("neurosym.datasets") / "bank"
    paths = sorted((path for path in folder.iterdir() if path.name.endswith(".txt")), key=lambda p: p.name)
    records = [record for path in paths for record in _records(path.read_text(encoding="utf-8"))]

    def chosen(marks: str) -> list[_Record]:
        return _side([record for record in records if record.mark in marks], split)

    return Bank(
        tuple(map(_entry, chosen("=~>"))),
        tuple(map(_quantity, chosen("%"))),
        tuple(Outcome(r.text, r.domain, *(r.lines[mark] for mark in "+-$?")) for r in chosen("*")),
    )


def independent(first: Entry, second: Entry) -> bool:
    """Whether the sentences of each can be trusted to leave the other unknown."""
    return first.text != second.text and not (_bears_on(first, second) or _bears_on(second, first))


def _bears_on(first: Entry, second: Entry) -> bool:
    if first.topics & (second.topics | second.assumes):
        return True
    said = _stems(" ".join((first.text, *first.true, *first.false, *first.near)))
    return any(_stem_counts()[stem] <= _TELLING for stem in said & _stems(second.text))


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in re.findall("[a-z]{4,}", text.lower())}


@cache
def _stem_counts() -> Counter[str]:
    bank = load()
    entries = [*bank.entries, *(quantity.entry for quantity in bank.quantities)]
    return Counter(stem for entry in entries for stem in _stems(entry.text))


def _records(text: str) -> Iterator[_Record]:
    domain, shared = GENERAL, []
    lines: dict[str, tuple[str, ...]] = {}
    for line in filter(None, text.splitlines()):
        mark, _, rest = line.partition(" ")
        if mark.startswith("["):
            domain, shared = mark.strip("[]"), rest.split()
        elif mark in "=~>%*":
            head, _, tags = rest.partition(" # ")
            lines = {}
            yield _Record(mark, head, domain, (*shared, *tags.split()), lines)
        else:
            lines[mark] = tuple(rest.split(" | "))


def _side(records: Sequence[_Record], split: Split | None) -> list[_Record]:
    domains = defaultdict(list)
    for record in records:
        domains[record.domain].append(record.text)
    held_out = set()
    for texts in domains.values():
        texts.sort(key=lambda text: hashlib.sha256(text.encode()).digest())
        held_out.update(texts[: ceil(len(texts) * VALIDATION_SHARE)])
    return [r for r in records if split is None or (r.text in held_out) == (split == "validation")]


def _entry(record: _Record) -> Entry:
    said = " | ".join(sentence for line in record.lines.values() for sentence in line)
    given_away = {topic for topic, words in _GIVEAWAYS.items() if re.search(rf"\b({words})\b", said)}
    return Entry(
        record.text,
        record.domain,
        true=record.lines["+"],
        false=record.lines.get("-", ()),
        near=record.lines.get("?", ()),
        topics=frozenset(tag for tag in record.tags if not tag.startswith("+")),
        assumes=frozenset(tag[1:] for tag in record.tags if tag.startswith("+")) | given_away,
        passing=record.mark in "~>",
        chosen=record.mark == ">",
    )


def _quantity(record: _Record) -> Quantity:
    unit, scale = record.lines[":"]
    low, high, step, sides = scale.split()
    limits = range(int(low), int(high) + 1, int(step))
    return Quantity(_entry(record), unit, limits, sides, record.lines.get("v", ()), record.lines.get("^", ()))
