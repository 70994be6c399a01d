"""Walks a document, offering each sentence and list as a candidate rule."""

from dataclasses import replace

from neurosym.core.document import Document
from neurosym.core.outline import Outline, Provision
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import is_clause, starts_with_verb
from neurosym.grammar.prose.candidates import Listing, Reader, is_open
from neurosym.grammar.prose.lists import Entry, find_quantifier, nest
from neurosym.grammar.prose.provisions import Reading, independent_clauses, read_sentence
from neurosym.grammar.prose.tagging import split_sentence
from neurosym.grammar.topics import grants, lemmas, names_criteria
from neurosym.grammar.words import Words, phrase_at, spell, trim


def outline(document: Document) -> Outline:
    walker = _Walker(document)
    for entry in nest(document):
        walker.read(entry)
    return Outline(document, tuple(walker.provisions), walker.glossary)


class _Walker:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.provisions: list[Provision] = []
        self.glossary: dict[str, str] = {}
        self._headings: list[int] = []
        self._link = ""
        # The "Boot money." of a paragraph that starts "Boot money. Anyone who ...".
        self._run_in = ""

    def read(self, entry: Entry) -> None:
        block = self.document.blocks[entry.block] if entry.block >= 0 else None
        if block is None:
            self._read_unled(entry.items)
        elif block.kind == "heading":
            while self._headings and self.document.blocks[self._headings[-1]].depth >= block.depth:
                self._headings.pop()
            self._headings.append(entry.block)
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
        lead, listing = reader.lead_in(sentences, entry.items) if entry.items and sentences else (-1, None)
        if listing is not None and (not _leads(sentences[lead]) or self._are_rules(entry.items)):
            listing = None
        run_in = (
            len(sentences) > 1
            and len(sentences[0]) <= 6
            and sentences[0][-1].low == "."
            and not is_clause(sentences[0])
        )
        run_in = (
            run_in
            and not starts_with_verb(sentences[0][:1])
            and not phrase_at(sentences[0], 0, lx.OPENERS)
            and lead != 0
        )
        self._run_in = spell(trim(sentences[0])) if run_in else ""
        for n, words in enumerate(sentences):
            if run_in and n == 0:
                continue
            if (words[-1].low == "?" and n != lead) or (listing is not None and listing.stem and n > lead):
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
        for block in entry.remarks:
            self._read_paragraph(Entry(block))

    def _read_unled(self, items: list[Entry]) -> None:
        """A list with no lead-in belongs to its heading, unless its items are rules themselves."""
        if not items:
            return
        if self._are_rules(items):
            for item in items:
                self._read_paragraph(item)
            return
        if not self._headings:
            reader = Reader(self.document, items[0].block)
            listed = reader.clause([], "must", Listing(items))
            self._add(Reading("criteria", "", replace(listed, cue="body", joiner="clauses", parts=(listed,))))
            return
        reader = Reader(self.document, self._headings[-1])
        words = [word for sentence in reader.sentences() for word in sentence]
        sentence = split_sentence(words)
        leads = any(len(clause.words) < 3 for clause in sentence.clauses) or any(
            phrase_at(words, i, lx.MUST) for i in range(max(0, len(words) - 3), len(words))
        )
        if (leads or find_quantifier(words)) and not lemmas(reader.block.text) & lx.QUESTION_WORDS:
            self._add(read_sentence(reader, words, Listing(items)))
        else:
            listed = reader.clause([], "must", Listing(items))
            self._add(
                Reading("criteria", reader.block.text, reader.plain(words, "body", "clauses", (listed,)))
            )
        if not names_criteria(reader.block.text) and not leads:
            for item in items:
                self._read_paragraph(item)

    def _are_rules(self, items: list[Entry]) -> bool:
        """Whether the items are numbered paragraphs, such as "(2) An applicant qualifies if ..."."""
        rules = 0
        for item in items:
            reader = Reader(self.document, item.block)
            for words in reader.sentences()[:1]:
                sentence = split_sentence(words)
                main = " ".join(word.low for word in sentence.main)
                decides = lemmas(main) & {"eligible", "entitle", "qualify", "ineligible", "payable"}
                modal = lemmas(main) & {"can", "may", "will"} and (grants(main) or bool(item.items))
                whole = bool(words) and words[0].text[0].isupper() and (item.items or not is_open(words))
                rules += bool(whole and sentence.clauses and (decides or modal))
        return rules > 0 and rules * (6 if self.document.blocks[items[0].block].label else 3) >= len(items)

    def _add(self, reading: Reading) -> None:
        headings = tuple(self.document.blocks[index].text for index in self._headings)
        headings += (self._run_in,) if self._run_in else ()
        section = self._headings[-1] if self._headings else -1
        body = reading.body
        if self._headings and not any(part.cue == "if" for part in body.parts):
            # A heading such as "If you are a student" is a condition on the rules under it.
            reader = Reader(self.document, section)
            words = [word for sentence in reader.sentences() for word in sentence]
            start = next(
                (
                    i
                    for i, word in enumerate(words[:3])
                    if word.low == "if" and (i == 0 or not words[0].low.isalpha())
                ),
                None,
            )
            if (
                start is not None
                and not {word.low for word in words} & {"?", ","}
                and trim(words[start + 1 :])
                and reading.form in {"duty", "purpose", "statement"}
            ):
                body = replace(body, parts=(reader.clause(trim(words[start + 1 :]), "heading"), *body.parts))
        self.provisions.append(
            Provision(reading.form, reading.head, body, headings, section, reading.link or self._link)
        )
        self._link = ""
        if reading.gloss:
            self.glossary[reading.gloss[0].lower()] = reading.gloss[1]


def _leads(words: Words) -> bool:
    return is_open(words) or find_quantifier(words) is not None or words[-1].low == "?"
