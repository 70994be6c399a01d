"""The passages that govern a policy from elsewhere in its document."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from neurosym.core.document import Block, Document
from neurosym.grammar.policies.dividing import Policy
from neurosym.grammar.policies.sections import (
    OFFERINGS,
    is_exclusion,
    is_general,
    is_glossary,
    keywords,
    name_of,
    number_of,
    section_tree,
)
from neurosym.grammar.topics import grants, names_criteria, stem, topic

_KINDS = "|".join([*(f"{word}s?" for word in sorted(OFFERINGS)), "policies", "help", "support", "claims?"])
_RULING = re.compile(
    r"\b(?:not|cannot|never|no|none|neither|nobody|only|must|unless|excluded?|ineligible|barred|also)\b|n['’]t\b",
    re.IGNORECASE,
)
_EVERY = re.compile(
    rf"\b(?:any|all|every|none|no|neither|either)(?: of)?(?: \w+){{0,2}} (?:{_KINDS})\b"
    r"(?=\s*(?:$|[,.:;]|(?:in|under|is|are|will|can|may|must|from|to|listed|described|above|below)\b))",
    re.IGNORECASE,
)
_THROUGHOUT = re.compile(
    r"\b(?:in|under|of|throughout|by) th(?:is|ese) (?:\w+ )?"
    r"(?:handbook|document|guide|manual|booklet|book|code|compendium|directory|catalogue)\b",
    re.IGNORECASE,
)
_DEFINES = re.compile(
    r"(?:(?:in|for the purposes? of|throughout) th\w+ [\w ]{1,30}, )?(?:the term )?"
    r"(?:(?P<term>[^.,:;]{2,60}?),? (?:means|is defined as|refers to)\b"
    r"|[^.,:;]{1,40}? (?:counts? as|(?:is|are)(?: (?:treated|regarded|classed) as)?|has|have|meets?) "
    r"(?P<kind>[^.,:;]{2,60}?) (?:if|when)\b)",
    re.IGNORECASE,
)
# In a glossary, these are definitions too.
_ENTRY = re.compile(
    r"(?P<kind>[^.,:;]{2,80}?) (?:if|when)\b|(?P<term>[^.,:;|]{2,60}?)(?::| [–—|-] | (?:is|are|includes?)\b)"
)
_CITES = re.compile(
    r"\b(?i:section|clause|paragraph|regulation|article|rule|annex|appendix) (\d+(?:\.\d+)*+|[A-Z]\b)"
    r"(?!\S* of (?:the|that|title) )"
)
# Definitions use other definitions.
_ROUNDS = 4


@dataclass(frozen=True)
class Excerpt:
    """A policy with what it borrows, as a document of its own."""

    document: Document
    # The source lines of the rules that apply to every policy.
    general: frozenset[int]


@dataclass(frozen=True, eq=False)
class _Passage:
    """A paragraph with its list or table, or a numbered paragraph with its subdivisions."""

    blocks: range
    heading: int | None
    text: str


class Lender:
    """An index of a document's passages, by the policies, terms and numbers that they speak of."""

    def __init__(self, document: Document, policies: Sequence[Policy]) -> None:
        self._document, blocks = document, document.blocks
        self._owners = {at: policy for policy in policies if not policy.divided for at in policy.blocks}
        self._sections = {s.start: s for s in section_tree(blocks).walk() if s.title}
        self._passages = list(_passages(blocks))
        self._starting = {passage.blocks.start: passage for passage in self._passages}
        self._named = self._naming(policies)
        self._naming_any = {passage for found in self._named.values() for passage in found}
        self._throughout = [p for p in self._passages if _THROUGHOUT.search(p.text) and self._binds_all(p)]
        self._terms = [(term, p) for p in self._passages if (term := self._term(p))]
        self._numbered: dict[str, list[range]] = defaultdict(list)
        for at, section in self._sections.items():
            self._numbered[number_of(blocks[at])].append(section.blocks)
        for passage in self._passages:
            if (label := blocks[passage.blocks.start].label)[:1].isdigit():
                self._numbered[label.partition("(")[0]].append(passage.blocks)

    def excerpt(self, policy: Policy, headings: Iterable[int] = ()) -> Excerpt:
        """`headings` are those above the policy that are to be kept."""
        blocks = self._document.blocks
        own = set(policy.blocks)
        naming = self._named.get(name_of(policy.title), [])
        shared = [s for s in policy.shared if not is_glossary(s.title)]
        beside = [p for p in self._within(s.blocks for s in shared) if p not in self._naming_any]
        general = [
            p for p in beside if any(p.blocks.start in s.blocks and is_general(s.title) for s in shared)
        ]
        general += [p for p in (*beside, *self._within(policy.preambles)) if self._binds_all(p)]
        general += self._with_sequels(self._throughout)
        lent = {at for p in (*self._with_sequels(naming), *beside, *general) for at in _headed(p)} - own
        for _ in range(_ROUNDS):
            if len(own) == len(blocks) or not (more := self._referred(policy, own | lent)):
                break
            lent |= more
        # What is borrowed reads as further sections of the policy.
        level = min((blocks[at].depth for at in own if blocks[at].kind == "heading"), default=0) + 1
        borrowed = [
            replace(blocks[at], depth=level) if blocks[at].kind == "heading" else blocks[at]
            for at in sorted(lent)
        ]
        kept = [blocks[at] for at in (*headings, *policy.blocks)]
        lines = frozenset(blocks[at].line for passage in general for at in passage.blocks)
        return Excerpt(replace(self._document, blocks=(*kept, *borrowed)), lines)

    def _within(self, spans: Iterable[range]) -> list[_Passage]:
        return [self._starting[at] for span in spans for at in span if at in self._starting]

    def _title(self, passage: _Passage) -> str:
        return "" if passage.heading is None else self._document.blocks[passage.heading].text

    def _binds_all(self, passage: _Passage) -> bool:
        """ "You cannot get any of these payments if ...", or "these apply to every scheme"."""
        ruling = _RULING.search(passage.text) or is_general(self._title(passage))
        return bool(ruling and _EVERY.search(re.split(r"\b(?:if|unless|when)\b", passage.text)[0]))

    def _with_sequels(self, passages: Iterable[_Passage]) -> Iterator[_Passage]:
        """Each with a "this does not apply if" after it, or with the rest of its general section."""
        for passage in passages:
            yield passage
            while (after := self._starting.get(passage.blocks.stop)) and (
                is_general(self._title(after)) or re.match(r"(?:this|these|but|however)\b", after.text, re.I)
            ):
                yield (passage := after)

    def _naming(self, policies: Sequence[Policy]) -> dict[frozenset[str], list[_Passage]]:
        """For each policy's name, the rules outside it that are about it."""
        names = {name_of(policy.title) for policy in policies}
        offerings = set(map(stem, OFFERINGS))
        # One word, such as "overtime", names a policy only in text that belongs to no other.
        spans = {
            span for policy in policies for span in (*policy.preambles, *(s.blocks for s in policy.shared))
        }
        loose = {at for span in spans for at in span}
        holding = defaultdict(set)
        subjects = {}
        for passage in self._passages:
            title = self._title(passage)
            # A condition may mention another scheme without being a rule of it.
            heads = [_head(s) for s in re.split(r"(?<=[.;]) ", passage.text) if _RULING.search(s)]
            if names_criteria(title) or is_exclusion(title):
                heads.append(title)
            subjects[passage] = [set(keywords(head)) for head in heads]
            for word in set().union(*subjects[passage]):
                holding[word].add(passage)
        named = defaultdict(list)
        for name in (name for name in names if len(name) > 1 or name - offerings):
            for passage in min((holding[word] for word in name), key=len):
                host = name_of(self._owners[passage.blocks.start].title)
                # "Leave" is not meant where "parental leave" is named.
                meant = (
                    name <= s and not any(name < other <= s for other in names) for s in subjects[passage]
                )
                if not name <= host and (len(name) > 1 or passage.blocks.start in loose) and any(meant):
                    named[name].append(passage)
        return named

    def _term(self, passage: _Passage) -> frozenset[str]:
        """The words of the term that it defines, if any."""
        shared = self._owners[passage.blocks.start].shared
        titles = [self._title(passage), *(s.title for s in shared if passage.blocks.start in s.blocks)]
        match = _DEFINES.match(passage.text)
        if not match and any(map(is_glossary, titles)):
            match = _ENTRY.match(passage.text)
        if not match or (match["kind"] and (grants(match["kind"]) or not topic(match["kind"]))):
            return frozenset()
        words = frozenset(keywords(match["term"] or match["kind"]))
        return words - {stem("person"), stem("applicant")} or words

    def _referred(self, policy: Policy, held: set[int]) -> set[int]:
        """The definitions and the numbered provisions that these blocks use and do not hold."""
        texts = [block.text for at in held if (block := self._document.blocks[at]).kind != "heading"]
        used = [set(keywords(text)) for text in texts]
        words = set().union(*used)
        defined = {term for term, passage in self._terms if passage.blocks.start in held}
        found: set[int] = set()
        for term, passage in self._terms:
            needed = term <= words and term not in defined and any(term <= each for each in used)
            if needed and self._lends(passage, term, policy):
                defined.add(term)
                found.update(at for each in self._with_sequels([passage]) for at in _headed(each))
        for number in {match[1].lower() for text in texts for match in _CITES.finditer(text)}:
            # A number that several policies use is the citing policy's own.
            spans = self._numbered.get(number, [])
            if len({self._owners[span.start] for span in spans}) == 1:
                found.update(at for passage in self._within(spans) for at in _headed(passage))
        return found - held

    def _lends(self, passage: _Passage, term: frozenset[str], policy: Policy) -> bool:
        """A definition within another policy is that policy's own, unless that policy never uses it."""
        start = passage.blocks.start
        if any(start in span for span in (*(s.blocks for s in policy.shared), *policy.preambles)):
            return True
        others = (
            self._document.blocks[at].text for at in self._owners[start].blocks if at not in passage.blocks
        )
        return bool(_THROUGHOUT.search(passage.text)) or not any(term <= set(keywords(t)) for t in others)


def _passages(blocks: Sequence[Block]) -> Iterator[_Passage]:
    heading, at = None, 0
    while at < len(blocks):
        first, end = blocks[at], at + 1
        if first.kind == "heading":
            heading, at = at, end
            continue
        depth = first.depth if first.kind == "item" else 0
        while end < len(blocks) and _is_under(blocks[end], first, depth):
            end += 1
        yield _Passage(range(at, end), heading, first.text)
        at = end


def _is_under(block: Block, first: Block, depth: int) -> bool:
    if block.kind == "paragraph":
        return block.depth >= max(depth, 1) or block.text[:1].islower()
    if block.kind == "item":
        # Numbered paragraphs that merely follow a sentence are passages of their own.
        return block.depth > depth and not (first.text.endswith(".") and block.label and not depth)
    return block.kind == "row" and first.kind != "row"


def _headed(passage: _Passage) -> list[int]:
    return [*([] if passage.heading is None else [passage.heading]), *passage.blocks]


def _head(sentence: str) -> str:
    """A sentence without its conditions."""
    if re.match(r"(?:if|unless|when|where)\b", sentence, re.IGNORECASE):
        return sentence.rpartition(",")[2]
    if re.match(r"(?:to|for) ", sentence, re.IGNORECASE):
        return re.split(r",| you | must ", sentence)[0]
    main = re.sub(r"\b(?:who|whose)\b.*?(?=\b(?:can|cannot|may|will|do|does|are not|is not)\b)", "", sentence)
    head, *purpose = re.split(r"\bmust\b", re.split(r"\b(?:if|unless|when|where|while|because)\b", main)[0])
    return " ".join([head, *(rest.partition(" to ")[2] for rest in purpose)])
