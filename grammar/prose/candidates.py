"""Builds the tree of candidate conditions for a clause and its list."""

from dataclasses import dataclass, replace

from lark import Token, Tree

from neurosym.core.document import Document
from neurosym.core.limits import MAX_SENTENCE_WORDS
from neurosym.core.outline import Candidate, Cue, Joiner, Span
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, is_clause, is_negation, starts_with_verb
from neurosym.grammar.prose.asides import protect
from neurosym.grammar.prose.compounds import bracketed_variant, described_person
from neurosym.grammar.prose.conjuncts import Conjunct, conjuncts
from neurosym.grammar.prose.demands import find_must
from neurosym.grammar.prose.fragments import NounPhrase, complete, names_person, noun_phrases, split_kinds
from neurosym.grammar.prose.lists import Entry, Quantifier, closing_link, find_quantifier, split_series
from neurosym.grammar.prose.parser import parse
from neurosym.grammar.prose.references import is_citation, is_pointer
from neurosym.grammar.prose.tagging import Clause, split_sentence
from neurosym.grammar.words import (
    Words,
    borrow,
    is_person,
    is_plural,
    lemma,
    low_at,
    phrase_at,
    spell,
    split_sentences,
    tokenize,
    trim,
    verb_forms,
)


@dataclass(frozen=True)
class Listing:
    """A list that waits for the clause that leads into it."""

    items: list[Entry]
    # The "You:" of "Both of these must be true. You:".
    stem: Words | None = None


class Reader:
    """Reads candidates out of one block."""

    def __init__(self, document: Document, block: int, antecedent: str = "") -> None:
        self.document, self.index = document, block
        # What "it" or "they" stands for, where that is not the person asking: "the vehicle", "your child".
        self.antecedent = antecedent
        self.block = document.blocks[block]

    def sentences(self) -> list[Words]:
        text = self.block.text
        sentences = split_sentences(tokenize(text))
        return [
            protect(words, text)
            if len(words) <= MAX_SENTENCE_WORDS
            else [replace(w, fixed=True) for w in words]
            for words in sentences
        ]

    def lead_in(self, sentences: list[Words], items: list[Entry]) -> tuple[int, Listing]:
        """Which sentence the list belongs to."""
        last = len(sentences) - 1
        if last > 0 and not find_quantifier(sentences[last]):
            for i in range(last - 1, -1, -1):
                if find_quantifier(sentences[i]):
                    if not is_open(sentences[last]):
                        return i, Listing(items)
                    if i == last - 1 and not split_sentence(sentences[last]).clauses:
                        return i, Listing(items, trim(sentences[last]))
        return last, Listing(items)

    def plain(
        self, words: Words, cue: Cue, joiner: Joiner = "", parts: tuple[Candidate, ...] = ()
    ) -> Candidate:
        words = trim(words)
        correlative = next(
            (i for i, w in enumerate(words[:-1]) if w.low in {"either", "both"} and not w.fixed), None
        )
        if correlative is not None and cue == "part" and not parts and words[correlative + 1].low != "of":
            words = borrow(words[:correlative]) + words[correlative + 1 :]
        if (
            len(words) > 2
            and words[0].low == ("they" if self.antecedent.startswith("your") else "it")
            and self.antecedent
        ):
            words = borrow(self.antecedent) + words[1:]
        own = [i for i, word in enumerate(words) if not word.borrowed]
        if not own:
            return Candidate(
                spell(words), Span(self.index, 0, 0, self.block.line), cue, joiner=joiner, parts=parts
            )
        start, end = words[own[0]].start, words[own[-1]].end
        text = self.block.text[start:end]
        if words[own[0]].text[0] in "'’":
            text = spell(words[own[0] : own[-1] + 1])
        span = Span(self.index, start, end, self.block.line_at(start))
        return Candidate(
            text, span, cue, spell(words[: own[0]]), spell(words[own[-1] + 1 :]), joiner, None, parts
        )

    def clause(self, words: Words, cue: Cue, listing: Listing | None = None) -> Candidate:
        """A clause, split at its conjunctions. The list, if any, goes to the side that points at it."""
        if len(words) > MAX_SENTENCE_WORDS:
            return self.plain(words, "citation")
        if listing is None and (inline := self._inline_list(words)) is not None:
            return replace(inline, cue=cue)
        sides = conjuncts(words)
        if listing is None:
            sides = [side for side in sides if trim(side.words)] or sides[:1]
        pointing = [i for i, side in enumerate(sides) if find_quantifier(side.words)]
        owner = pointing[0] if pointing else len(sides) - 1
        leaves = [self._leaf(side.words, listing if i == owner else None) for i, side in enumerate(sides)]
        tags = [tag for side in sides for tag in (side.tag, "TEXT")][1:]
        joined = self._join(parse(tags, "coordination"), sides, leaves)
        return (
            joined
            if joined.cue == "pointer" or (joined.cue == "citation" and cue != "unless")
            else replace(joined, cue=cue)
        )

    def _inline_list(self, words: Words) -> Candidate | None:
        """ "One of these applies: you rent; you work; you study"."""
        colon = next((i for i, word in enumerate(words) if word.low == ":" and not word.fixed), 0)
        quantifier = find_quantifier(words[:colon]) if colon else None
        if quantifier is None or quantifier.joiner == "open" or len(conjuncts(words[:colon])) > 1:
            return None
        items = split_series(words[colon + 1 :])
        if len(items) < 2:
            return None
        stem = quantifier.stem
        if (verb := find_verb(items[0])) and all(map(starts_with_verb, items[1:])):
            stem, items[0] = items[0][:verb], items[0][verb:]
        parts = tuple(self.fragment(item, stem, "item", None) for item in items)
        return replace(self.plain(words[:colon], "part", quantifier.joiner, parts), k=quantifier.k)

    def _join(self, node: Tree[Token] | Token, sides: list[Conjunct], leaves: list[Candidate]) -> Candidate:
        if isinstance(node, Token):
            return leaves[int(node) // 2]
        parts = tuple(self._join(child, sides, leaves) for child in node.children[::2])
        joined = [sides[(int(token) + 1) // 2] for token in node.children[1::2] if isinstance(token, Token)]
        either = joined[0].tag.startswith("OR") and not all(side.shares_negation for side in joined)
        joiner: Joiner = "or" if either else "and"
        if any(side.loose for side in joined) and not any(part.joiner for part in parts):
            joiner = "loose or" if either else "loose and"
        if all(part.cue == "pointer" for part in parts):
            return parts[0]
        own = [part.span for part in parts if part.span.block == self.index and part.span.end] or [
            parts[0].span
        ]
        span = replace(own[0], end=own[-1].end)
        text = self.block.text[span.start : span.end]
        return Candidate(text, span, "part", parts[0].before, joiner=joiner, parts=parts)

    def _leaf(self, words: Words, listing: Listing | None) -> Candidate:
        if listing is not None:
            return self._list(words, listing)
        lemmas = [lemma(word.low, "NOUN") for word in words if not word.borrowed]
        if is_citation(lemmas):
            return self.plain(words, "citation")
        if is_pointer(words):
            return self.plain(words, "pointer")
        if (variant := self._variant(words)) is not None:
            return variant
        if sides := described_person(words):
            parts = (self.clause(sides[0], "part"), self.clause(sides[1], "who"))
            return self.plain(words, "part", "and", parts)
        return self.plain(words, "part")

    def _variant(self, words: Words) -> Candidate | None:
        """ "You are over 60 (55 if you are disabled)" has one limit for each case."""
        if (found := bracketed_variant(words)) is None:
            return None
        usual, variant, case = found
        ways = (
            self.plain(usual, "part", "clauses", (self.plain(usual, "main"), self.clause(case, "unless"))),
            self.plain(variant, "part", "clauses", (self.plain(variant, "main"), self.clause(case, "if"))),
        )
        return self.plain(words, "part", "or", ways)

    def _list(self, lead: Words, listing: Listing) -> Candidate:
        lead = trim(lead)
        quantifier = find_quantifier(lead) or Quantifier("open", None, lead, False)
        stem = quantifier.stem if listing.stem is None else listing.stem
        stem = [
            word for word in stem if word.low not in {"either", "both"} and not _is_aside(word.fixed, stem)
        ]
        stem, joiner = _plain_stem(stem), quantifier.joiner
        if stem and any(is_negation(word) for word in stem[-4:]) and stem[-1].low != "because":
            joiner, stem = (
                "none",
                [borrow("must")[0] if w.low == "can" else w for w in stem if not is_negation(w)],
            )
        read = [
            Reader(self.document, item.block, self.antecedent)._item(item, stem) for item in listing.items
        ]
        parts = tuple(candidate for candidate, _ in read)
        links = [link for _, link in read[:-1]]
        whole = self.plain(lead, "part", joiner, parts)
        if joiner == "open" and "or" in links and "and" in links:
            return replace(whole, joiner="and", parts=_runs(parts, links))
        if joiner == "open":
            return replace(whole, joiner="or" if "or" in links else "and" if "and" in links else "open")
        return replace(whole, k=quantifier.k)

    def _item(self, entry: Entry, stem: Words) -> tuple[Candidate, str]:
        """An item's candidate, and the "and" or "or" that ends it."""
        sentences = self.sentences()
        link = closing_link(self.document, entry)
        if sentences:
            last = trim(sentences[-1])
            if last and last[-1].low in lx.CONJUNCTIONS and not entry.items:
                sentences[-1] = last[:-1]
        sentences = [_without_label(words) for words in sentences if trim(words)] or [[]]
        lead, listing = self.lead_in(sentences, entry.items) if entry.items else (0, None)
        parts = [self._item_sentence(sentences[0], stem, listing if lead == 0 else None)]
        for n, words in enumerate(sentences[1:], start=1):
            remark = self._item_sentence(words, [], listing if n == lead else None)
            binding = n == lead or any(phrase_at(words, i, lx.MUST) for i in range(len(words)))
            parts.append(replace(remark, cue="must" if binding else "remark"))
        if len(parts) == 1:
            return parts[0], link
        return replace(parts[0], cue="item", joiner="clauses", k=None, parts=tuple(parts)), link

    def _item_sentence(self, words: Words, stem: Words, listing: Listing | None) -> Candidate:
        words = trim(words)
        if len(words) > 2 and words[-1].low == "?":
            words = _as_statement(words[:-1])
        words = words[:-1] if len(words) > 1 and words[-1].low == "only" else words
        size = phrase_at(words, 0, lx.IF | (lx.WEAK_IF - {("after",), ("providing",)}))
        if size and not split_sentence(words).main:
            words = words[size:]
        sentence = split_sentence(words, inside=True)
        conditions = [clause for clause in sentence.clauses if clause.tag != "PURPOSE"]
        if not conditions and listing is None and (bound := self._bound_to_some(words)) is not None:
            return bound
        if not conditions or not sentence.main:
            return self.fragment(sentence.main if not sentence.clauses else words, stem, "item", listing)
        main_is_last = sentence.main[-1].end >= max(
            (c.words[-1].end if c.words else len(self.block.text)) for c in conditions
        )
        main = self.fragment(sentence.main, stem, "main", listing if main_is_last else None)
        parts = (main, *self.dependent(conditions, None if main_is_last else listing))
        return self.plain(complete(words, stem), "item", "clauses", parts)

    def _bound_to_some(self, words: Words) -> Candidate | None:
        """The item "Women who can conceive must use contraception" asks nothing of others."""
        must = find_must(words)
        if not must or not names_person(words[:must]) or words[0].low in lx.POSSESSIVES | {"the"}:
            return None
        phrase = noun_phrases(words[:must])[0]
        if not phrase.modifier and not (
            phrase.restricts and is_plural(words[must - 1].low) | is_plural(words[0].low)
        ):
            return None
        parts = (
            self.clause(borrow("you") + words[must:], "main"),
            replace(self.nouns(words[:must]), cue="if"),
        )
        return self.plain(words, "item", "clauses", parts)

    def fragment(self, words: Words, stem: Words, cue: Cue, listing: Listing | None) -> Candidate:
        if listing is not None and (find_quantifier(words) or not words) and not is_clause(words):
            quantifier = find_quantifier(words)
            if quantifier is None or not quantifier.stem:
                return self.clause(words, cue, Listing(listing.items, listing.stem or stem))
        generic = (
            not stem
            or stem[0].low == "it"
            or ([word.low for word in stem] == ["you", "are"] and stem[0].end == 0)
        )
        nominal = not is_clause(words) and low_at(words, 0) not in lx.POSSESSIVES | lx.AUXILIARIES | lx.BE
        predicate = bool(stem) and starts_with_verb(words) and bool(verb_forms(words[0].low) & {"VB", "VBZ"})
        if generic and nominal and not predicate and names_person(words):
            return replace(self.nouns(words, listing), cue=cue)
        things = bool(stem) and stem[0].low == "it" and stem[0].end == 0 and listing is None
        if things and words and lemma(noun_phrases(words)[0].core[-1].low, "NOUN") in lx.CLAIMS:
            return self.kinds(words, spell(stem), cue)
        return self.clause(complete(words, stem), cue, listing)

    def dependent(self, clauses: list[Clause], listing: Listing | None) -> list[Candidate]:
        """The "if" and "unless" clauses of a sentence. "Or if" joins the one before."""
        pointing = [
            i for i, clause in enumerate(clauses) if not clause.words or find_quantifier(clause.words)
        ]
        owner = pointing[0] if pointing else len(clauses) - 1
        found: list[Candidate] = []
        for i, clause in enumerate(clauses):
            own_list = listing if i == owner else None
            if not clause.words and own_list is None:
                continue
            cue: Cue = "unless" if clause.tag == "UNLESS" else "if"
            if (
                clause.words
                and cue == "unless"
                and not is_clause(clause.words)
                and not find_quantifier(clause.words)
            ):
                if names_person(clause.words):
                    candidate = replace(self.nouns(clause.words, own_list), cue=cue)
                else:
                    candidate = self.clause(borrow("it is") + clause.words, cue, own_list)
            else:
                candidate = self.clause(clause.words, cue, own_list)
            if clause.tag == "OR_IF" and found:
                previous = found.pop()
                parts = (replace(previous, cue="part"), replace(candidate, cue="part"))
                candidate = replace(previous, joiner="or", k=None, parts=parts)
            found.append(candidate)
        return found

    def nouns(self, words: Words, listing: Listing | None = None) -> Candidate:
        """What it takes to be one of those whom a noun phrase names."""
        phrases = noun_phrases(words)
        parts = tuple(self._noun(p, listing if p is phrases[-1] else None) for p in phrases)
        if len(parts) == 1:
            return parts[0]
        last = phrases[-1]
        shared = last.modifier and last.restricts and last.core[0].low not in lx.DETERMINERS
        if shared and not any(phrase.modifier for phrase in phrases[:-1]):
            # In "tenants and owners who are over 60", both are over 60.
            kinds = tuple(self.plain(phrase.being, "part") for phrase in phrases)
            either = self.plain(
                borrow("you are") + words[: words.index(last.core[-1]) + 1], "noun", "or", kinds
            )
            return self.plain(borrow("you are") + words, "who", "and", (either, parts[-1].parts[1]))
        return self.plain(
            borrow("you are") + words, "noun", "or", tuple(replace(p, cue="part") for p in parts)
        )

    def kinds(self, words: Words, being: str, cue: Cue) -> Candidate:
        """ "Boats and caravans", of which being either will do."""
        parts = tuple(self._kind(kind, being) for kind in split_kinds(words))
        if len(parts) == 1:
            return replace(parts[0], cue=cue)
        return self.plain(borrow(being) + words, cue, "or", parts)

    def _kind(self, words: Words, being: str) -> Candidate:
        phrase = noun_phrases(words)[0]
        if phrase.person:
            return replace(self.nouns(words), cue="part")
        # "Claims" in "claims made after 90 days" says nothing, and nor does "any claim for".
        core = [
            lemma(word.low, "NOUN") for word in phrase.core if word.low not in lx.DETERMINERS | {"or", "and"}
        ]
        rest = words[len(phrase.core) :]
        if low_at(rest, 0) in {"from", "by"} and names_person(rest[1:]) and set(core) <= lx.CLAIMS:
            return replace(self.nouns(rest[1:]), cue="part")
        if phrase.modifier and core and set(core) <= lx.CLAIMS:
            return self.clause(phrase.modifier, "part")
        return self.plain(borrow(being) + words, "part")

    def series(self, words: Words) -> Candidate:
        """A list within one line: "18 or over, resident, no earlier claim"."""
        items: list[Words] = [[]]
        for word in words:
            if word.low in {",", ";"} and not word.fixed:
                items.append([])
            else:
                items[-1].append(word)
        if len(items) == 1 or is_clause(words) or not all(items) or items[-1][0].low in lx.CONJUNCTIONS:
            return self.fragment(words, [], "item", None)
        return self.plain(
            words, "part", "open", tuple(self.fragment(item, [], "item", None) for item in items)
        )

    def _noun(self, phrase: NounPhrase, listing: Listing | None) -> Candidate:
        cue: Cue = "noun" if phrase.restricts else "phrase"
        if not phrase.modifier and listing is None:
            return self.plain(phrase.being, cue)
        modifier = self.clause(phrase.modifier, "who", listing)
        return self.plain(phrase.being, "who", "and", (self.plain(phrase.being, cue), modifier))


def is_open(words: Words) -> bool:
    """Whether a sentence breaks off, as a lead-in does."""
    return bool(words) and words[-1].low not in {".", "?", "!"}


def _as_statement(question: Words) -> Words:
    if question[0].low not in lx.AUXILIARIES or question[1].low != "you" or not question[2:]:
        return question
    return borrow("you" if question[0].low == "do" else f"you {question[0].low}") + question[2:]


def _is_aside(fixed: bool, stem: Words) -> bool:
    return fixed and any(phrase_at(stem, i, lx.ASIDES) for i in range(len(stem)))


def _plain_stem(stem: Words) -> Words:
    """ "We must be sure that you" comes down to "you", and "the person applying is" to "you are"."""
    that = next((i for i in range(len(stem) - 2, 0, -1) if stem[i].low == "that"), None)
    if that is not None and stem[that + 1].low in lx.PRONOUNS | lx.POSSESSIVES | {"the"}:
        return stem[that + 1 :]
    if [word.low for word in stem[-1:]] == ["that"] and {word.low for word in stem} & {
        "satisfied",
        "requires",
        "require",
        "required",
        "show",
        "prove",
        "sure",
        "confirm",
    }:
        return []
    verb = find_verb(stem)
    if (
        verb
        and verb > 2
        and stem[0].low == "the"
        and is_person(stem[1].low, lx.ADDRESSEES)
        and stem[2].low != "'s"
    ):
        return borrow("you") + stem[verb:]
    return stem


def _without_label(words: Words) -> Words:
    """Drop the "Residence:" of "Residence: you live here"."""
    colon = next((i for i, word in enumerate(words[:5]) if word.low in {":", "-"}), None)
    if colon and find_verb(words[:colon]) is None:
        rest = (
            [replace(word, fixed=False) for word in words[colon + 1 :]]
            if words[colon].low == "-"
            else words[colon + 1 :]
        )
        if is_clause(rest) and (words[colon].low == ":" or rest[0].low in {"you", "your"}):
            return words[colon + 1 :]
    return words


def _runs(parts: tuple[Candidate, ...], links: list[str]) -> tuple[Candidate, ...]:
    """Group "A; and B; or C" as A and (B or C)."""
    runs: list[list[Candidate]] = [[parts[0]]]
    for i, part in enumerate(parts[1:]):
        if next((link for link in links[i:] if link), "and") == "or":
            runs[-1].append(part)
        else:
            runs.append([part])
    return tuple(
        run[0] if len(run) == 1 else replace(run[0], joiner="or", k=None, parts=tuple(run)) for run in runs
    )
