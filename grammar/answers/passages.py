"""A document as sentences, each with what it stands under."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from neurosym.core.document import Block, Document
from neurosym.core.rulebook import Offer, Rulebook, conditions

# A paragraph that opens with so few words and no verb, as in "Boot money.", has a heading of its own.
_RUN_IN_WORDS = 6


@dataclass(frozen=True)
class Sentence:
    text: str
    line: int | None
    # The headings above it, as in `Result.topic`.
    topic: str = ""
    # For a list item, the sentence that leads into its list.
    lead: str = ""
    # It stands for a table or a .rules file's answer, which have no sentence.
    made_up: bool = False

    def offer(self, start: int, end: int) -> Offer:
        before, after = self.text[:start].strip(), self.text[end:].strip().rstrip(".")
        return Offer(self.text[start:end], before, after, self.line)


def sentences_of(rulebook: Rulebook) -> tuple[Sentence, ...]:
    """Those of the document, or what a .rules file keeps of them."""
    if rulebook.document is not None:
        return sentences(rulebook.document)
    found = []
    for result in rulebook.results:
        found.append(Sentence(result.text, result.line, result.topic))
        found += [Sentence(c.text, c.line, result.topic, c.before) for c in conditions(result.rule)]
    for schedule in rulebook.schedules:
        worded = [
            offer for offer in schedule.offers if offer.source != offer.text and "|" not in offer.before
        ]
        found += [Sentence(offer.source, offer.line, schedule.topic, schedule.text) for offer in worded]
    return (*found, *(Sentence(passage.text, passage.line) for passage in rulebook.unread))


def topics(document: Document) -> Iterator[str]:
    """For each block, the headings above it. The title stays, however high the headings after it are."""
    title = [block.text for block in document.blocks[:1] if block.kind == "heading"]
    headings: list[Block] = []
    for block in document.blocks:
        if block.kind == "heading":
            headings = [*(heading for heading in headings if heading.depth < block.depth), block]
        yield " > ".join(dict.fromkeys([*title, *(heading.text for heading in headings)]))


@lru_cache(maxsize=8)
def sentences(document: Document) -> tuple[Sentence, ...]:
    from neurosym.grammar.clauses import is_clause, starts_with_verb
    from neurosym.grammar.words import spell, split_sentences, tokenize

    found: list[Sentence] = []
    leads: dict[int, str] = {}
    for block, topic in zip(document.blocks, topics(document), strict=True):
        if block.kind in ("heading", "row"):
            leads = {}
            continue
        leads = {depth: lead for depth, lead in leads.items() if depth < block.depth}
        lead = leads[max(leads)] if leads else ""
        split = split_sentences(tokenize(block.text))
        if len(split) > 1 and len(first := split[0]) <= _RUN_IN_WORDS and first[-1].low == ".":
            named = not (
                is_clause(first) or starts_with_verb(first[:1]) or any(map(str.isdigit, spell(first)))
            )
            if named and block.kind == "paragraph":
                topic, split = f"{topic} > {block.text[: first[-1].start]}", split[1:]
        for words in split:
            start, end = words[0].start, words[-1].end
            found.append(Sentence(block.text[start:end], block.line_at(start), topic, lead))
            leads[block.depth] = found[-1].text
    return tuple(found)
