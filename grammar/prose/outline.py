"""Walks a document, offering each sentence and list as a candidate rule."""

import re
from dataclasses import replace

from neurosym.core.document import Document
from neurosym.core.outline import Candidate, Outline, Provision
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, starts_with_verb
from neurosym.grammar.prose.candidates import Listing, Reader, is_open
from neurosym.grammar.prose.fragments import names_person, noun_phrases
from neurosym.grammar.prose.items import (
    after_the_end,
    is_paragraphs,
    stands_alone,
    states_demands,
    supposes,
    things_stem,
    with_loose_lists,
)
from neurosym.grammar.prose.lists import Entry, find_quantifier, nest
from neurosym.grammar.prose.named_lists import with_named_lists
from neurosym.grammar.prose.provisions import Reading, independent_clauses, read_sentence
from neurosym.grammar.prose.rewording import answered
from neurosym.grammar.prose.sections import Sections
from neurosym.grammar.prose.tagging import split_sentence
from neurosym.grammar.topics import benefits, grants, lemmas, likeness, names_criteria
from neurosym.grammar.words import Words, borrow, is_plural, lemma, phrase_at, spell, tokenize, trim


def outline(document: Document) -> Outline:
    walker = _Walker(document)
    for entry in with_loose_lists(document, nest(document)):
        walker.read(entry)
    return Outline(document, tuple(with_named_lists(walker.provisions)), walker.glossary)


class _Walker:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.provisions: list[Provision] = []
        self.glossary: dict[str, str] = {}
        self._sections = Sections(document)
        self._headings = self._sections.path
        self._link = ""
        # The "Boot money." of a paragraph that starts "Boot money. Anyone who ...".
        self._run_in = ""
        # The clause of an "If you are the child:" whose items are being read.
        self._supposed: tuple[Reader, Words] | None = None

    def read(self, entry: Entry) -> None:
        block = self.document.blocks[entry.block] if entry.block >= 0 else None
        if block is None:
            self._read_unled(entry.items)
        elif block.kind == "heading":
            self._sections.enter(entry.block)
            self._read_unled(entry.items)
        elif block.kind != "row":
            self._read_paragraph(entry)
        last = entry
        while last.items and not last.conjunction:
            last = last.items[-1]
        self._link = last.conjunction

    def _read_paragraph(self, entry: Entry) -> None:
        reader = Reader(self.document, entry.block)
        sentences = reader.sentences()
        if entry.items and len(sentences) == 1 and supposes(self.document, sentences[0], entry.items):
            outer, self._supposed = self._supposed, (reader, trim(sentences[0])[1:])
            for item in entry.items:
                self._read_paragraph(item)
            self._supposed = outer
            return
        lead, listing = reader.lead_in(sentences, entry.items) if entry.items and sentences else (-1, None)
        if listing is not None and (not _leads(sentences[lead]) or is_paragraphs(self.document, entry.items)):
            listing = None
        apart: list[Entry] = []
        if listing is not None:
            labelled = names_criteria(label := spell(sentences[lead])) and not is_clause(sentences[lead])
            rest = entry.items[1:] if labelled else after_the_end(self.document, entry.items)
            apart = [item for item in rest if stands_alone(self.document, item)]
            stem = listing.stem or (things_stem(label) if labelled else None)
            listing = Listing([item for item in entry.items if item not in apart], stem)
        run_in = (
            len(sentences) > 1
            and len(sentences[0]) <= 6
            and sentences[0][-1].low == "."
            and not is_clause(sentences[0])
        )
        run_in = (
            run_in
            and not starts_with_verb(sentences[0][:1])
            and sentences[0][0].low not in lx.ADVISING
            and not phrase_at(sentences[0], 0, lx.OPENERS)
            and lead != 0
        )
        self._run_in = spell(trim(sentences[0])) if run_in else ""
        for n, words in enumerate(sentences):
            if run_in and n == 0:
                continue
            if words[-1].low == "?" and n != lead and names_criteria(spell(words)) and not self._run_in:
                self._run_in = spell(words)
            if (words[-1].low == "?" and n != lead) or (listing is not None and listing.stem and n > lead):
                continue
            if [word.low for word in words[:2]] == ["this", "term"] and self._headings:
                term = self.document.blocks[self._headings[-1]].text.lstrip("0123456789. ")
                words = borrow(f"{term} means") + words[3:]
            if listing is not None and n == lead and self._spells_out(entry, words):
                # The list says what the demand before it comes to, and takes its place.
                self.provisions.pop()
                listed = reader.clause(trim(words[2 + (words[2].low == "that") :]), "must", listing)
                self._add(Reading("criteria", "", reader.plain(words, "body", "clauses", (listed,))))
                continue
            pieces = independent_clauses(words)
            for piece in pieces:
                if trim(piece):
                    self._add(
                        read_sentence(reader, piece, listing if n == lead and piece is pieces[-1] else None)
                    )
        self._run_in = ""
        if listing is None:
            self._read_unled(entry.items)
        for item in apart:
            self._read_paragraph(item)
        for block in entry.remarks:
            self._read_paragraph(Entry(block))

    def _spells_out(self, entry: Entry, words: Words) -> bool:
        """ "You must have been affected. This means one of these:"."""
        if len(words) < 4 or words[0].low not in {"this", "that"} or words[1].low != "means":
            return False
        return any(
            p.form == "duty" and p.body.span.block == entry.block and len(list(p.body.walk())) == 2
            for p in self.provisions[-1:]
        )

    def _read_unled(self, items: list[Entry]) -> None:
        """A list with no lead-in belongs to its heading, except for items that are rules themselves."""
        rules = [item for item in items if stands_alone(self.document, item)]
        if rules and is_paragraphs(self.document, items):
            rules = items
        listed = [item for item in items if item not in rules]
        if len(items) == 1 and self._is_caption(items[0]):
            return
        if listed and not self._read_headed(listed):
            rules = items
        for item in rules:
            self._read_paragraph(item)

    def _is_caption(self, item: Entry) -> bool:
        """A folding panel's title is marked up as an item, before its table."""
        return [block.kind for block in self.document.blocks[item.block + 1 : item.block + 2]] == ["row"]

    def _read_headed(self, items: list[Entry]) -> bool:
        """Offer a list as what its heading announces, and say whether that is all that the items can be."""
        if not self._headings:
            reader = Reader(self.document, items[0].block)
            listed = reader.clause([], "must", Listing(items))
            self._add(Reading("criteria", "", replace(listed, cue="body", joiner="clauses", parts=(listed,))))
            return True
        reader, words = self._heading()
        said = lemmas(reader.block.text)
        leads = any(len(clause.words) < 3 for clause in split_sentence(words).clauses) or any(
            phrase_at(words, i, lx.MUST) for i in range(max(0, len(words) - 3), len(words))
        )
        if (leads or find_quantifier(words)) and not said & lx.QUESTION_WORDS:
            self._add(read_sentence(reader, words, Listing(items)))
        else:
            listed = reader.clause([], "must", Listing(items, things_stem(reader.block.text)))
            self._add(
                Reading("criteria", reader.block.text, reader.plain(words, "body", "clauses", (listed,)))
            )
        return leads or names_criteria(reader.block.text) or states_demands(self.document, items)

    def _heading(self) -> tuple[Reader, Words]:
        reader = Reader(self.document, self._headings[-1])
        return reader, [word for sentence in reader.sentences() for word in sentence]

    def _heading_condition(self) -> Candidate | None:
        """A heading such as "If you are a student" or "Part-time staff" says whom its rules are for."""
        if self._supposed is not None:
            return self._supposed[0].clause(self._supposed[1], "heading")
        if not self._headings:
            return None
        reader, words = self._heading()
        lows = [word.low for word in words]
        if not words or {"?", "other", "we"} & {*lows}:
            return None
        start = next(
            (i for i, low in enumerate(lows[:3]) if low == "if" and (i == 0 or not lows[0].isalpha())), None
        )
        if start is not None or (lows[0] == "you" and is_clause(words) and not grants(reader.block.text)):
            words = trim(words[0 if start is None else start + 1 :])
            settled = lemmas(spell(words)) & {"eligible", "qualify", "must"} or any(
                w.low == "if" for w in words
            )
            return reader.clause(words, "heading") if len(words) > 2 and not settled else None
        words = words[lows[0] == "for" :]
        kind = len(self._headings) > 1 and names_person(words) and find_verb(words) is None
        if kind and not benefits(reader.block.text) and not names_criteria(reader.block.text):
            phrase = noun_phrases(words)[0]
            if is_plural(phrase.core[-1].low) and (phrase.restricts or phrase.modifier):
                return replace(reader.nouns(words), cue="heading")
        return None

    def _add(self, reading: Reading) -> None:
        headings = tuple(self.document.blocks[index].text for index in self._headings)
        headings += (self._run_in,) if self._run_in else ()
        section = self._headings[-1] if self._headings else -1
        body = reading.body
        if reading.form == "conditional" and reading.head.lower() in {"", "that is"}:
            reading = replace(reading, head=answered(headings[-1]) if headings else "")
            if not reading.head and all(part.cue == "unless" for part in body.parts):
                # "But not if ..." limits what went before.
                reading = replace(reading, head="You are eligible", link="only")
        # A list that the sentence before announced has that sentence's conditions already.
        announced = reading.form == "criteria" and any(
            p.section == section and any(part.cue == "pointer" for part in p.body.walk())
            for p in self.provisions[-3:]
        )
        if reading.form != "definition" and not announced and (whom := self._heading_condition()):
            said = [part.text for part in body.parts if part.cue in {"if", "noun", "who"}]
            if all(likeness(whom.text, text) < 0.4 for text in said):
                body = replace(body, parts=(whom, *body.parts))
        self.provisions.append(
            Provision(
                reading.form, self._cited(reading.head), body, headings, section, reading.link or self._link
            )
        )
        self._link = ""
        if reading.gloss:
            self.glossary[reading.gloss[0].lower()] = reading.gloss[1]

    def _cited(self, head: str) -> str:
        """ "Paragraph 1(c) does not apply" is about the condition that has that label."""
        words = tokenize(head)
        lows = [word.low for word in words]
        cited = next((i for i, low in enumerate(lows) if lemma(low, "NOUN") in lx.CITED_THINGS), None)
        if cited is None or "apply" not in lows or not self.provisions:
            return head
        labels = re.findall(
            r"\w+(?:\.\d+)*", spell(words[cited + 1 : lows.index("apply")]).partition(" do")[0]
        )
        items = [part for p in self.provisions[-3:] for part in p.body.walk() if part.cue == "item"]
        named = [part for part in items if labels[-1:] == [self.document.blocks[part.span.block].label]]
        return f"This requirement does not apply ({named[-1].text})" if named else head


def _leads(words: Words) -> bool:
    return is_open(words) or find_quantifier(words) is not None or words[-1].low == "?"
