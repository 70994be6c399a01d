"""Where one policy of a long document ends and the next begins.

As in appendix B of the TReasoner paper, the headings above a passage say what it is a condition of.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from neurosym.core.document import Block
from neurosym.grammar.policies.sections import (
    OFFERINGS,
    Section,
    is_general,
    is_glossary,
    is_usual,
    keywords,
    name_of,
    section_tree,
)
from neurosym.grammar.topics import lemmas, names_criteria

# A section of up to this many characters, about four pages, is read as one.
WHOLE = 10_000
# More policies than this side by side make a collection. Among fewer, a lone "Eligibility" is about them all.
_FEW = 5
_OFFER = re.compile(
    r"\b(?:(?:can|may|could|will|shall)(?: also)?(?: be able to)? (?:get|claim|apply|receive|take|pay|waive)"
    r"|(?:is|are|be) (?:eligible|entitled|covered|payable|paid|granted|available|waived|exempt)"
    r"|qualif(?:y|ies)|we (?:pay|cover|waive))\b(?! (?:for )?(?:it|this|them)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Policy:
    """A part of a document that can be read alone. Numbers are indexes of blocks."""

    title: str
    blocks: tuple[int, ...]
    # The headings above its title, outermost first.
    above: tuple[int, ...] = ()
    # Sections beside those headings that belong to no one policy: "Eligibility", "General exclusions".
    shared: tuple[Section, ...] = ()
    # The other text beside them, in which a sentence may say that it is about every policy.
    preambles: tuple[range, ...] = ()
    # Whether it is a chapter, whose policies are listed as well.
    divided: bool = False


def divide(blocks: Sequence[Block]) -> list[Policy]:
    """Each block belongs to exactly one policy that is not `divided`."""
    root = section_tree(blocks)
    return list(_Divider(blocks, root).policies(root, [], Policy("", ())))


class _Divider:
    def __init__(self, blocks: Sequence[Block], root: Section) -> None:
        self._blocks = blocks
        self._opens: dict[Section, bool] = {}
        for section in reversed(list(root.walk())):
            self._opens[section] = self._could_open(section)

    def policies(self, section: Section, tail: list[Section], outer: Policy) -> Iterator[Policy]:
        """`tail` are the sections after it, at its own level, that belong to it."""
        everything = tuple(at for each in (section, *tail) for at in each.blocks)
        lead, groups = self._group(section.children) if section.size > WHOLE else ([], [])
        own = Policy(section.title, everything, outer.above, outer.shared, outer.preambles, bool(groups))
        if section.title or not groups:
            yield own
        if not groups:
            return
        shared = [*_shared(lead, groups, bool(section.title)), *filter(_governs, tail)]
        lone = [each for each in shared if each not in lead and each not in tail]
        rest = sorted([*section.opening, *(at for each in (*lead, *lone, *tail) for at in each.blocks)])
        if rest:
            yield Policy(section.title, tuple(rest), outer.above, outer.shared, outer.preambles)
        above = (*outer.above, section.start) if section.title else outer.above
        loose = [each for first, *following in groups if first.children for each in following]
        loose += [first for first, *_ in groups if not (self._opens[first] or first.children)]
        preambles = (*outer.preambles, section.opening, *(each.blocks for each in (*lead, *loose)))
        inner = Policy("", (), above, (*outer.shared, *shared), preambles)
        for first, *following in groups:
            yield from self.policies(first, [each for each in following if each not in lone], inner)

    def _group(self, sections: Sequence[Section]) -> tuple[list[Section], list[list[Section]]]:
        """The sections before the first policy, and each policy's."""
        groups: list[list[Section]] = [[]]
        # Among many policies with their own subheadings, whatever has a name is another.
        collection = sum(self._opens[section] and bool(section.children) for section in sections) > _FEW
        for section in sections:
            # In plain text a title often looks no different from the headings that follow it.
            named = (collection or len(section.blocks) == 1) and not (
                _governs(section) or is_usual(section.title)
            )
            if (self._opens[section] or named) and not (groups[1:] and self._goes_on(groups[-1], section)):
                groups.append([])
            groups[-1].append(section)
        return groups[0], groups[1:]

    def _could_open(self, section: Section) -> bool:
        if is_general(section.title) or is_glossary(section.title) or is_usual(section.title):
            return section.size > WHOLE and any(self._opens[child] for child in section.children)
        criteria = any(names_criteria(each.title) for each in list(section.walk())[1:])
        return bool(criteria or lemmas(section.title) & OFFERINGS or self._offers(section))

    def _offers(self, section: Section) -> list[str]:
        return [self._blocks[at].text for at in section.blocks[1:] if _OFFER.search(self._blocks[at].text)]

    def _goes_on(self, group: Sequence[Section], section: Section) -> bool:
        """Whether it is more of the policy before it: the first text under a title, or names that title."""
        if len(group) == 1 and len(group[0].blocks) == 1:
            return True
        name = name_of(group[0].title)
        if section.children or lemmas(section.title) & OFFERINGS or not name:
            return False
        return any(name <= set(keywords(text)) or " also " in text for text in self._offers(section)[:1])


def _governs(section: Section) -> bool:
    title = section.title
    return is_general(title) or is_glossary(title) or (is_usual(title) and names_criteria(title))


def _shared(lead: Sequence[Section], groups: Sequence[Sequence[Section]], titled: bool) -> list[Section]:
    """The sections that govern all the policies beside them."""
    few = len(groups) <= _FEW
    attached = [[section for section in group[1:] if _governs(section)] for group in groups]
    shared = [
        s for s in lead if is_general(s.title) or is_glossary(s.title) or (_governs(s) and (titled or few))
    ]
    # Where several policies are followed by their criteria, each has its own.
    once = sum(any(not is_general(section.title) for section in own) for own in attached) == 1
    for group, own in zip(groups, attached, strict=True):
        # A bare title has nothing but the sections that follow it.
        complete = len(group[0].blocks) > 1 and once and (few or group is groups[-1])
        for section in own:
            closing = is_glossary(section.title) and (
                bool(group[0].children) or (once and group is groups[-1])
            )
            if complete or closing or is_general(section.title):
                shared.append(section)
    return shared
