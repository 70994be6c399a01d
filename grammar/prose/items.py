"""What the items of a list are: conditions, things, or rules of their own."""

from itertools import pairwise

from neurosym.core.document import Document
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause
from neurosym.grammar.idioms import plainly
from neurosym.grammar.plain import is_negative
from neurosym.grammar.prose.candidates import Reader, is_open
from neurosym.grammar.prose.lists import Entry, closing_link, find_quantifier
from neurosym.grammar.prose.tagging import Sentence, split_sentence
from neurosym.grammar.topics import grants, is_demand, lemmas
from neurosym.grammar.words import Words, borrow, spell, trim

_DECIDING = frozenset({"eligible", "entitle", "qualify", "ineligible", "payable"})


def _opening(document: Document, item: Entry) -> tuple[Words, Sentence]:
    words = next(iter(Reader(document, item.block).sentences()), [])
    return words, split_sentence(words)


def is_paragraphs(document: Document, items: list[Entry]) -> bool:
    """Whether the items are numbered paragraphs, such as "(2) An applicant qualifies if ..."."""
    rules = 0
    for item in items:
        words, sentence = _opening(document, item)
        main = spell(sentence.main)
        said = lemmas(plainly(main.lower()))
        modal = said & {"can", "may", "will", "shall"} and (grants(main) or bool(item.items))
        cites = "apply" in said and said & lx.CITED_THINGS
        whole = bool(words) and words[0].text[0].isupper() and (item.items or not is_open(words))
        conditional = sentence.clauses or (item.items and "who" in said)
        excludes = said & {"exclude"} and not item.items
        rules += bool(whole and (cites or (conditional and (said & _DECIDING or modal) and not excludes)))
    return rules > 0 and rules * (6 if document.blocks[items[0].block].label else 3) >= len(items)


def stands_alone(document: Document, item: Entry) -> bool:
    """Whether an item says itself what follows from it, as "Leased systems are not eligible" does."""
    words, sentence = _opening(document, item)
    main = sentence.main
    if not is_clause(main) or not words[0].text[0].isupper():
        return False
    said = lemmas(spell(main[: (find_verb(main) or 0) + 5]))
    if sentence.clauses and words[0].low == "if":
        return True
    if (main[0].low == "you" and not sentence.clauses) or said & {"must", "should", "need"}:
        return is_paragraphs(document, [item])
    refuses = said & (_DECIDING | {"cover", "accept", "exclude"}) or (
        main[0].low == "we" and said & lx.COVERING
    )
    plural = main[0].low not in {"the", "your", "they", "he", "she"} and not said & {"who", "that"}
    return is_paragraphs(document, [item]) or bool(refuses and plural and is_negative(spell(main)))


def after_the_end(document: Document, items: list[Entry]) -> list[Entry]:
    """The items that follow "A, or", "B, or", "C" at the same level, but are no part of that list."""
    links = [closing_link(document, item) for item in items]
    last = max((i for i, link in enumerate(links) if link), default=len(items))
    return items[last + 2 :]


def with_loose_lists(document: Document, entries: list[Entry]) -> list[Entry]:
    """Joins the lists that layout does not show.

    A list of questions belongs to the "If you answered yes to any of these" that follows it, and the
    paragraph after "This must be true:" is its one item.
    """
    taken: set[int] = set()
    for first, second in pairwise(entries):
        if second.items or first.block < 0 or document.blocks[second.block].kind != "paragraph":
            continue
        asks = first.items and all("?" in document.blocks[item.block].text for item in first.items)
        lead = document.blocks[first.block].text
        if asks and lemmas(document.blocks[second.block].text) >= {"answer", "yes"}:
            second.items, first.items = first.items, []
        elif not first.items and lead.endswith(":") and "must be true" in lead:
            first.items = [second]
            taken.add(second.block)
    return [entry for entry in entries if entry.block not in taken]


def supposes(document: Document, lead: Words, items: list[Entry]) -> bool:
    """Whether "If you are the child:" stands over rules of their own, as a heading would."""
    if len(lead) < 5 or lead[0].low != "if" or split_sentence(lead).main or find_quantifier(lead):
        return False
    whole = trim(lead)[-1].low not in lx.AUXILIARIES | lx.PREPOSITIONS | lx.PRONOUNS | {"and", "or"}
    openings = [_opening(document, item) for item in items]
    return whole and all(is_clause(s.main) and words[0].text[0].isupper() for words, s in openings)


def states_demands(document: Document, items: list[Entry]) -> bool:
    """Whether most items are demands by their own wording, whatever their heading says."""
    return 2 * sum(is_demand(document.blocks[item.block].text) for item in items) > len(items)


def things_stem(heading: str) -> Words | None:
    """Under "What we do not cover", the items are what a claim is for."""
    said = lemmas(heading)
    return borrow("it is for") if "what" in said and said & (lx.COVERING | {"help"}) else None
