"""The candidate rules of a document, and a choice among them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from neurosym.core.document import Document

# What introduces a candidate. Saved heads number these, so new ones go at the end.
Cue = Literal[
    "body",  # all the clauses of a sentence or item
    "main",  # a sentence's or item's main clause
    "must",
    "if",
    "unless",
    "who",  # a relative clause or another modifier of a noun
    "noun",  # whom or what a sentence is about
    "item",
    "part",  # one side of an "and" or "or"
    "phrase",  # a prepositional phrase or an object in a main clause
    "remark",  # a further sentence in an item
    "pointer",  # "you meet the requirements below"
    "citation",  # "see protocol"
    "heading",  # "If you are a student", above the sentence
]
# What stands between a candidate's parts. "loose" marks a word that may join nouns, not conditions;
# "open" is a list with no cue.
Joiner = Literal["", "and", "or", "loose and", "loose or", "count", "none", "open", "clauses"]
Form = Literal["conditional", "purpose", "duty", "criteria", "definition", "statement"]
# The logical types of the TReasoner paper, section 3.1. "required" takes a candidate whole, as a condition.
LogicalType = Literal["optional", "required", "all", "any"]
Role = Literal["optional", "way", "requirement", "exception"]


@dataclass(frozen=True)
class Span:
    block: int
    start: int
    end: int
    line: int


@dataclass(frozen=True, eq=False)
class Candidate:
    """Text that may be one condition, a group of its parts, or nothing."""

    text: str
    span: Span
    cue: Cue
    before: str = ""
    after: str = ""
    joiner: Joiner = ""
    k: int | None = None
    parts: tuple[Candidate, ...] = ()

    @property
    def statement(self) -> str:
        return " ".join(part for part in (self.before, self.text, self.after) if part)

    @property
    def has_list(self) -> bool:
        return any(part.cue == "item" for part in self.walk())

    def walk(self) -> Iterator[Candidate]:
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(frozen=True, eq=False)
class Provision:
    """A sentence, with its list, that may be a rule."""

    form: Form
    # What follows if the body holds. Empty where the sentence leaves that to its context.
    head: str
    body: Candidate
    # The headings above it, outermost first, and the block of the innermost.
    headings: tuple[str, ...] = ()
    section: int = -1
    # The word that ties it to what went before: "or", "and", "also", "still", "only" or "example".
    link: str = ""


@dataclass(frozen=True)
class Outline:
    """It offers more candidates than are right."""

    document: Document
    provisions: tuple[Provision, ...]
    # Terms that stand for a list of things, such as "close relative", with what they mean.
    glossary: Mapping[str, str]


@dataclass(frozen=True)
class Choice:
    type: LogicalType
    negated: bool = False
    doubt: float = 0.0


@dataclass(frozen=True)
class Placement:
    """A result holds by any one of its ways, and needs all of its requirements.

    An exception takes back the provision before it.
    """

    role: Role
    # The provisions whose heads name the results that this one belongs to; often itself.
    anchors: tuple[Provision, ...] = ()
    negated: bool = False


@dataclass(frozen=True)
class Structure:
    choices: Mapping[Candidate, Choice]
    placements: Mapping[Provision, Placement]
