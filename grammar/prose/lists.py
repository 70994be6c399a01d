"""Lists: their nesting, and the words of a lead-in that say how many items must hold."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from neurosym.core.document import Document
from neurosym.core.outline import Joiner
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_negation
from neurosym.grammar.words import Words, is_plural, lemma, trim


@dataclass
class Entry:
    """A block with the items under it."""

    block: int
    items: list[Entry] = field(default_factory=list)
    # Further paragraphs of an item.
    remarks: list[int] = field(default_factory=list)
    # An "or" or "and" that stands on a line of its own after it.
    conjunction: str = ""

    def blocks(self) -> Iterator[int]:
        yield self.block
        for item in self.items:
            yield from item.blocks()


def nest(document: Document) -> list[Entry]:
    """The headings and paragraphs, each with its list. A list that opens the document has the block -1."""
    entries: list[Entry] = []
    open_items: list[tuple[int, Entry]] = []
    for index, block in enumerate(document.blocks):
        lone = block.text.lower().strip(" .,;:-()")
        if lone in {"or", "and"} and entries:
            (open_items[-1][1] if open_items else entries[-1]).conjunction = lone
        elif block.kind == "item" and (open_items or not _is_lead_in(document, index)):
            while open_items and open_items[-1][0] >= block.depth:
                open_items.pop()
            if not entries:
                entries.append(Entry(-1))
            item = Entry(index)
            (open_items[-1][1] if open_items else entries[-1]).items.append(item)
            open_items.append((block.depth, item))
        elif block.kind == "paragraph" and block.depth and open_items:
            owner = next(
                (item for depth, item in reversed(open_items) if depth <= block.depth), open_items[0][1]
            )
            owner.remarks.append(index)
        else:
            entries.append(Entry(index))
            open_items = []
    return entries


def _is_lead_in(document: Document, index: int) -> bool:
    """An indented line such as "We do not pay for", before lettered items, can pass for an item itself."""
    block, following = document.blocks[index], document.blocks[index + 1 : index + 2]
    dangling = block.text.lower().rstrip(":").rpartition(" ")[2] in lx.PREPOSITIONS | {"if", "must", "unless"}
    return dangling and not block.label and any(b.label and b.depth == block.depth for b in following)


def closing_link(document: Document, entry: Entry) -> str:
    """The "and" or "or" that ends an item."""
    while entry.items and not entry.conjunction:
        entry = entry.items[-1]
    last = document.blocks[entry.block].text.lower().rstrip(" .,;:").rpartition(" ")[2]
    return entry.conjunction or lx.CONJUNCTIONS.get(last.rpartition(";")[2], "")


def split_series(words: Words) -> list[Words]:
    """The items of a list within a sentence, between its semicolons, or else its commas and last "or"."""
    free = [i for i, word in enumerate(words) if not word.fixed]
    cuts = [i for i in free if words[i].low == ";"] or [i for i in free if words[i].low == ","]
    last = [i for i in free if words[i].low in lx.CONJUNCTIONS and i > max(cuts, default=0)]
    if last and (not cuts or (words[cuts[-1]].low == "," and last[0] != cuts[-1] + 1)):
        cuts.append(last[-1])
    items = [words[start + 1 : end] for start, end in pairwise([-1, *cuts, len(words)])]
    items = [trim(item[1:] if item and item[0].low in lx.CONJUNCTIONS else item) for item in items]
    return [item for item in items if item]


@dataclass(frozen=True)
class Quantifier:
    joiner: Joiner
    k: int | None
    # The words that each item completes.
    stem: Words
    # Whether it speaks of criteria, as against things such as benefits.
    of_criteria: bool


def find_quantifier(words: Words) -> Quantifier | None:
    """Read "at least two of the following" and its like."""
    words = trim(words)
    lows = [word.low for word in words]
    if not lows:
        return None
    for i, low in enumerate(lows):
        k = lx.NUMBERS.get(low) or (int(low) if low.isdecimal() and len(low) < 4 else None)
        if k is None and low not in lx.ALL_WORDS | lx.ANY_WORDS | lx.NONE_WORDS:
            continue
        rest = lows[i + 1 :]
        bound = rest[:2] == ["or", "more"] or lows[i - 1 : i] in (["least"], ["any"])
        rest = [
            low
            for low in (rest[2:] if rest[:2] == ["or", "more"] else rest)
            if low not in {")", "required", "needed"}
        ]
        if not (
            _points_at_list(rest, k)
            or (bound and not rest and i < 6 and find_verb(words) is None and not lx.RELATIVES & {*lows})
        ):
            continue
        start = i
        while start and lows[start - 1] in {
            "at",
            "least",
            "any",
            "all",
            "minimum",
            "of",
            "a",
            "the",
            "these",
            "following",
            "just",
            "only",
        }:
            start -= 1
        start += lows[start] == "of"
        joiner: Joiner = "none" if low in lx.NONE_WORDS else "or" if low in lx.ANY_WORDS or k == 1 else "and"
        if k is not None and k > 1 and lows[i - 1 : i] not in (["all"], ["these"], ["following"], ["the"]):
            joiner = "count"
        return _with_stem(joiner, k if joiner == "count" else None, words[:start], lows[i:])
    for i, low in enumerate(lows):
        if low in lx.LIST_WORDS and (
            low != "below" or i + 1 == len(lows) or lemma(lows[i - 1], "NOUN") in lx.CRITERIA_NOUNS
        ):
            if low == "following" and lows[i - 1 : i] != ["the"] and i:
                continue
            if low == "listed" and lows[i + 1 : i + 2] in (["on"], ["with"], ["as"], ["building"]):
                continue
            start = i - (lows[i - 1] in {"the", "as"} and i > 0)
            return _with_stem("open", None, words[:start], lows[max(0, i - 2) :])
    return None


def _points_at_list(rest: list[str], count: int | None) -> bool:
    if not rest:
        return count is None
    if rest[0] == "of":
        return len(rest) == 1 or any(_is_list_word(low) for low in rest[1:5])
    if count is not None:
        return lemma(rest[0], "NOUN") in lx.CRITERIA_NOUNS and (count == 1 or is_plural(rest[0]))
    return rest[0] in {"apply", "applies"} or any(_is_list_word(low) for low in rest[:2])


def _is_list_word(low: str) -> bool:
    return low in lx.LIST_WORDS or low == "them" or lemma(low, "NOUN") in lx.CRITERIA_NOUNS


def _with_stem(joiner: Joiner, k: int | None, before: Words, phrase: list[str]) -> Quantifier:
    meets = any(lemma(word.low) in lx.MEETING_VERBS - {"hold", "pass", "apply"} for word in before[-5:])
    criteria = meets or any(
        lemma(low, "NOUN") in lx.CRITERIA_NOUNS - {"condition", "reason"} for low in phrase
    )
    if find_verb(before) is None and not any(word.low in lx.AUXILIARIES | lx.BE for word in before):
        return Quantifier(joiner, k, [], True)
    if not criteria:
        return Quantifier(joiner, k, before, False)
    negative = any(is_negation(word) for word in before[-4:])
    return Quantifier("none" if negative else joiner, k, [], True)
