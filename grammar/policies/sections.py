"""A document as a tree of sections, and what their headings say about them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from neurosym.core.document import Block
from neurosym.grammar import lexicon as lx
from neurosym.grammar.plain import is_negative
from neurosym.grammar.topics import lemmas, names_criteria, stem, topic


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# What policies are, and what they give.
OFFERINGS = frozenset(
    """policy scheme programme program plan grant allowance benefit payment leave cover insurance bursary
    scholarship fund voucher pass permit licence license visa rebate relief discount credit pension loan bonus
    award supplement assistance tax levy study trial protocol act regulation compensation service""".split()
)
_GLOSSARIES = frozenset({"definition", "glossary", "interpretation", "meaning"})
_NUMBERING = re.compile(
    r"(?:section|part|chapter|article|clause|schedule|annex|appendix)\s+(\d[\w.]*?|[A-Z]{1,4})\b[\s.:–—-]*",
    re.I,
)
# Sections that any policy may have.
_USUAL = """summary overview introduction scope aim term note detail amount rate value fee cost level duration
    notice review approval date word definition glossary interpretation meaning reason refusal applicant
    additional further special important standard common useful link miscellaneous final
    annex appendix section part chapter"""
_FUNCTION_WORDS = lx.BE | lx.AUXILIARIES | lx.PRONOUNS | lx.DETERMINERS | lx.PREPOSITIONS | lx.QUESTION_WORDS


@dataclass(eq=False)
class Section:
    """A heading with all that stands under it. The whole document is a section with no heading."""

    title: str
    start: int
    end: int = 0
    # In characters.
    size: int = 0
    children: list[Section] = field(default_factory=list)

    @property
    def blocks(self) -> range:
        return range(self.start, self.end)

    @property
    def opening(self) -> range:
        """Its heading, and the text before its first subheading."""
        return range(self.start, self.children[0].start if self.children else self.end)

    def walk(self) -> Iterator[Section]:
        yield self
        for child in self.children:
            yield from child.walk()


def section_tree(blocks: Sequence[Block]) -> Section:
    root = Section("", 0, len(blocks))
    path = [(0, root)]
    for at, block in enumerate(blocks):
        if block.kind == "heading":
            while len(path) > 1 and path[-1][0] >= block.depth:
                path.pop()[1].end = at
            section = Section(block.text, at, len(blocks))
            path[-1][1].children.append(section)
            path.append((block.depth, section))
        for _, section in path:
            section.size += len(block.text)
    return root


def keywords(text: str) -> list[str]:
    """Stems without function words. It is several times faster than the tokenizer, for whole documents."""
    return [key for word in re.findall(r"[^\W_]+", text.lower()) if (key := _keyword(word))]


@lru_cache(maxsize=100_000)
def _keyword(word: str) -> str:
    return "" if word in _FUNCTION_WORDS or word in {"and", "or", "if", "s", "t"} else stem(word)


def number_of(heading: Block) -> str:
    """The "5" of "Section 5: Fees"."""
    match = _NUMBERING.match(heading.text)
    return (heading.label or (match[1] if match else "")).lower()


def name_of(title: str) -> frozenset[str]:
    """The words by which other passages would name the policy with this title."""
    bare = _NUMBERING.sub("", title.partition(" (")[0], 1)
    return frozenset(keywords(bare)) - _stems("policy rule")


def is_usual(title: str) -> bool:
    """Whether it is a heading within a policy, such as "How to apply", rather than the title of one."""
    first = "".join(title.lower().split()[:1]).partition("'")[0].partition("’")[0]
    if title.endswith(("?", ":", "…")) or first in lx.QUESTION_WORDS | {"if", "you"} or is_exclusion(title):
        return True
    named = topic(_NUMBERING.sub("", title, 1)) - _usual_stems()
    return not named


@lru_cache(maxsize=1)
def _usual_stems() -> frozenset[str]:
    return _stems(" ".join([_USUAL, *lx.CRITERIA_HEADINGS, *lx.PROCEDURE_HEADINGS]))


def is_exclusion(title: str) -> bool:
    return names_criteria(title) and (
        is_negative(title) or bool(lemmas(title) & {"exception", "restriction"})
    )


def is_glossary(title: str) -> bool:
    return bool(lemmas(title) & _GLOSSARIES) or lemmas(title) >= {"term", "use"}


def is_general(title: str) -> bool:
    """ "General exclusions", or "Rules for all schemes"."""
    words = lemmas(title)
    if words & {"all", "every"} and words & (OFFERINGS | {"section", "claim", "application"}):
        return True
    named = topic(_NUMBERING.sub("", title, 1)) - _usual_stems()
    ruling = names_criteria(title) or words & {"rule", "provision", "term"}
    return bool(words & {"general", "common", "standard"} and ruling) and not named
