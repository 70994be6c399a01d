"""Write made-up rules as a document, among prose that is no rule."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from neurosym.core.rulebook import Condition, Group, Node, Result, Rulebook, walk
from neurosym.datasets.english import Voice, clause, lemma, negated, speak, to_first, to_plural
from neurosym.datasets.entries import Outcome
from neurosym.datasets.shapes import Rule
from neurosym.datasets.wording import (
    MARKED,
    Form,
    Markers,
    Style,
    Wording,
    capital,
    fits_inline,
    is_flat,
    is_literal,
    literals,
    mark,
    takes,
)

_NOUNS = {
    "hr": ("employee", "worker"),
    "trials": ("participant", "patient"),
    "insurance": ("claimant", "customer"),
    "banking": ("customer", "applicant"),
    "education": ("applicant",),
    "tax": ("taxpayer",),
}
_MARKERS: tuple[Markers, ...] = ("-", "-", "*", "*", "•", "number", "legal", "legal")
_RULE_HEADINGS = ("Eligibility", "Who this applies to", "The rules", "Conditions", "Criteria")
_BAR_HEADINGS = ("Exceptions", "Exclusions", "When this does not apply", "Restrictions")
_IFS = ("if", "if", "if", "if", "provided that", "as long as", "when", "where", "only if", "so long as")

# A paragraph or a list, as its lines.
_Block = list[str]


def write(rules: Sequence[Rule], rng: Random) -> tuple[str, Rulebook]:
    """The document, and its gold reading in the document's own words."""
    noun = rng.choice(_NOUNS.get(rules[0].outcome.domain, ("applicant", "person", "claimant")))
    subject = rng.choices(("you", "they", f"the {noun}"), (65, 23, 12))[0]
    markers = rng.choice(_MARKERS)
    markdown = markers not in ("•", "legal") and rng.random() < 0.8
    writer = _Writer(Wording(Style(subject, noun, markers, markdown, rng.random() < 0.25), rng))
    marked = writer.document(rules)
    found: dict[str, tuple[str, str, int]] = {}
    for number, line in enumerate(marked.split("\n"), 1):
        for text, name, before in MARKED.findall(line):
            found.setdefault(name, (text, before, number))
    results = tuple(
        Result(
            rule.outcome.id,
            writer.claim(rule.outcome.text),
            _located(rule.node, found),
            found[rule.outcome.id][2],
            writer.topics.get(rule.outcome.id, ""),
        )
        for rule in rules
    )
    return MARKED.sub(r"\1", marked), Rulebook(results)


def thing(outcome: Outcome) -> str | None:
    """What is granted, if the outcome is of the kind "you can get X"."""
    found = re.fullmatch(
        "you (?:can get|can claim|qualify for|are entitled to|are eligible for) (.+)", outcome.text
    )
    return found[1] if found and not found[1].startswith("for ") else None


def _located(node: Node, found: dict[str, tuple[str, str, int]]) -> Node:
    if isinstance(node, Condition):
        text, before, line = found[node.id]
        return replace(node, text=text, before=before, line=line)
    node = replace(node, children=tuple(_located(child, found) for child in node.children))
    if node.id is None:
        return node
    text, _, line = found[f"define {node.id}"]
    return replace(node, text=text, line=line)


@cache
def _filler() -> list[dict[str, Any]]:
    path = files("neurosym.datasets") / "bank" / "filler.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))["section"]


class _Writer:
    def __init__(self, wording: Wording) -> None:
        self.words, self.style, self.rng = wording, wording.style, wording.rng
        self.topics: dict[str, str] = {}
        self._filler = self.rng.sample(_filler(), len(_filler()))
        self._plural = self.rng.random() < 0.5

    def document(self, rules: Sequence[Rule]) -> str:
        rng = self.rng
        sections: list[tuple[str, list[_Block]]] = []
        later: list[tuple[str, list[_Block]]] = []
        headed = len(rules) > 1 or rng.random() < 0.75
        for rule in rules:
            main, apart = self._rule(rule)
            heading = (
                _title(rule.outcome) if len(rules) > 1 or rng.random() < 0.5 else rng.choice(_RULE_HEADINGS)
            )
            self.topics[rule.outcome.id] = heading if headed else ""
            if rng.random() < 0.25:
                main.insert(rng.choice((0, len(main))), [rng.choice(self._filler[-1]["sentences"])])
            if apart and headed and rng.random() < 0.5:
                later.append((rng.choice(_BAR_HEADINGS), apart))
            else:
                main += apart
            sections.append((heading, main))
        if later:
            sections.append((later[0][0], [block for _, blocks in later for block in blocks]))
        terms = [n for rule in rules for n in walk(rule.node) if isinstance(n, Group) and n.id]
        if terms:
            sections.append(
                (rng.choice(("Definitions", "Meaning of terms")), [self._define(t) for t in terms])
            )
        for _ in range(rng.choice((0, 0, 1, 1, 2, 3, 4))):
            sections.insert(rng.choice((0, len(sections), rng.randint(0, len(sections)))), self._aside())
        return self._laid_out(sections, headed)

    def _laid_out(self, sections: list[tuple[str, list[_Block]]], headed: bool) -> str:
        rng, parts = self.rng, []
        numbered, shout = rng.random() < 0.25, rng.random() < 0.5
        hashes, gap = rng.choice(("#", "##", "##", "###")), rng.choice(("\n\n", "\n\n", "\n"))
        for number, (heading, blocks) in enumerate(sections, 1):
            if headed:
                heading = f"{number}. {heading}" if numbered else heading
                parts.append(
                    f"{hashes} {heading}" if self.style.markdown else heading.upper() if shout else heading
                )
            parts += [gap.join((first, "\n".join(rest))) if rest else first for first, *rest in blocks]
        return "\n\n".join(parts) + "\n"

    def _aside(self) -> tuple[str, list[_Block]]:
        rng, section = self.rng, self._filler.pop(0)
        blocks = [[" ".join(rng.sample(section["sentences"], rng.randint(1, 3)))]]
        if rng.random() < 0.55:
            lead, *items = rng.choice(section["lists"])
            blocks.insert(
                rng.randint(0, 1), [lead, *(self.words.marker(at, 0) + x for at, x in enumerate(items))]
            )
        return rng.choice(section["headings"]), blocks

    def claim(self, text: str) -> str:
        """A second-person result, as the main clause of a sentence in this document."""
        noun = self.style.noun
        if self.style.subject == "you":
            return text
        if self.style.subject == "they" and self._plural:
            return f"{_plural(noun)} {to_plural(text).removeprefix('they ')}"
        return speak(to_first(text), Voice(f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}", "they"))

    def _say(self, outcome: Outcome, holds: bool = True) -> str:
        text, granted = outcome.text, thing(outcome)
        if granted and self.rng.random() < 0.4:
            text = f"you {self.rng.choice(('are eligible for', 'qualify for', 'can get'))} {granted}"
        elif holds and self.rng.random() < 0.4:
            text = text.replace("you have to ", "you must ")
        parts = clause(text)
        if parts and not holds:
            text = " ".join(negated(parts))
            if self.rng.random() < 0.25:
                text = text.replace("you cannot", "you can't")
        return mark(self.claim(text), outcome.id)

    def _rule(self, rule: Rule) -> tuple[list[_Block], list[_Block]]:
        """The rule's blocks, and those that can stand in another section."""
        rng, grant, bar, outcome = self.rng, rule.grant, rule.bar, rule.outcome
        if grant is None:
            assert bar is not None
            return [self._sentence(f"{self._say(outcome)} {rng.choice(('unless', 'except where'))}", bar)], []
        as_criteria = _is_granted(outcome) and rng.random() < (0.6 if outcome.domain == "trials" else 0.08)
        if bar and as_criteria and _kind(grant) in ("all", "") and _kind(bar) in ("any", ""):
            return self._criteria(outcome, grant, bar), []
        if bar and fits_inline(bar) and fits_inline(grant) and rng.random() < 0.45:
            joint = rng.choice(("unless", "unless", "except where", "except when", "but not if"))
            text = f"{self._say(outcome)} if {self.words.inline(grant)}, {joint} {self.words.inline(bar)}."
            return [[capital(text)]], []
        main = self._grant(outcome, grant)
        if bar and rng.random() < 0.25:
            lead = rng.choice(("this does not apply if", "however, this does not apply where"))
            # After two sentences that each grant the outcome, "this" could mean the second alone.
            if len(main) == 1 and _kind(grant) != "any":
                return [*main, self._sentence(lead, bar, usual="any")], []
        return main, [self._bar(outcome, bar)] if bar else []

    def _grant(self, outcome: Outcome, node: Node) -> list[_Block]:
        rng, words, chance = self.rng, self.words, self.rng.random()
        if isinstance(node, Group) and _kind(node) == "any" and len(node.children) <= 3 and chance < 0.3:
            return self._alternatives(outcome, node.children)
        if isinstance(node, Group) and _kind(node) == "all" and chance < 0.15 and _is_granted(outcome):
            *first, last = node.children
            head = first[0] if len(first) == 1 else Group("all", tuple(first))
            extra = rng.choice(("in addition, it is required that", "a further requirement is that"))
            if self.style.shares_subject and takes(last, "bare") and fits_inline(last):
                closing = [capital(f"{self.style.subject} must also {words.inline(last, 'bare')}.")]
            else:
                closing = self._sentence(extra, last)
            return [self._sentence(f"{self._say(outcome)} only if", head), closing]
        chance = rng.random()
        if chance < 0.35 and _is_granted(outcome) and (block := self._must(outcome, node)):
            return [block]
        if 0.35 < chance < 0.5 and (block := self._relative(outcome, node, True)):
            return [block]
        if 0.5 < chance < 0.7 and fits_inline(node) and self.style.subject == "you":
            return [[capital(f"if {words.inline(node)}, {self._say(outcome)}.")]]
        return [self._sentence(f"{self._say(outcome)} {rng.choice(_IFS)}", node, usual="all")]

    def _alternatives(self, outcome: Outcome, ways: Sequence[Node]) -> list[_Block]:
        if all(map(fits_inline, ways)) and self.rng.random() < 0.5:
            return [[capital(f"{self._say(outcome)} if {', or if '.join(map(self.words.inline, ways))}.")]]
        blocks = [self._sentence(f"{self._say(outcome)} if", ways[0], usual="all")]
        for way in ways[1:]:
            lead = self.rng.choice(("alternatively, {} if", "{} too if", "failing that, {} if"))
            again = re.sub(r"^(\x02\w+ (?:can|are|must)) ", r"\1 also ", self._say(outcome))
            lead = f"{again} if" if " also " in again else lead.format(again)
            blocks.append(self._sentence(lead, way, usual="all"))
        return blocks

    def _must(self, outcome: Outcome, node: Node) -> _Block | None:
        parts = clause(outcome.text)
        if parts is None or not self.style.shares_subject or not takes(node, "bare"):
            return None
        aim = parts.rest if parts.verb == "can" else f"{lemma(parts.verb)} {parts.rest}"
        who = "you" if self.style.subject == "you" else _plural(self.style.noun)
        must = self.rng.choice(("must", "must", "need to"))
        lead = f"to {mark(self.style.turn(aim), outcome.id)}, {who} {must}"
        if fits_inline(node) and _denies_last_only(node) and self.rng.random() < 0.4:
            return [capital(f"{lead} {self.words.inline(node, 'bare')}.")]
        if not isinstance(node, Group) or _kind(node) not in ("all", "any"):
            return None
        if not all(fits_inline(child) and _denies_last_only(child) for child in node.children):
            return None
        first, *items = self.words.listing(lead, node, "bare", usual="all")
        return [capital(first), *items]

    def _relative(self, outcome: Outcome, node: Node, holds: bool) -> _Block | None:
        parts = clause(outcome.text)
        if parts is None or not (is_literal(node) or is_flat(node)) or not fits_inline(node):
            return None
        if not takes(node, "finite"):
            return None
        words = Wording(replace(self.style, subject="they"), self.rng)
        claim = to_plural(outcome.text if holds else " ".join(negated(parts))).removeprefix("they ")
        who = self.rng.choice((_plural(self.style.noun), "people", "those"))
        return [capital(f"{who} who {words.inline(node, 'finite')} {mark(claim, outcome.id)}.")]

    def _bar(self, outcome: Outcome, node: Node) -> _Block:
        rng, chance = self.rng, self.rng.random()
        if chance < 0.25 and (block := self._relative(outcome, node, False)):
            return block
        if 0.25 < chance < 0.45 and fits_inline(node) and self.style.subject == "you":
            return [capital(f"if {self.words.inline(node)}, {self._say(outcome, False)}.")]
        opening = rng.choice(("", "", "", "however, ", "even so, "))
        lead = f"{opening}{self._say(outcome, False)} {rng.choice(('if', 'if', 'where'))}"
        return self._sentence(lead, node, usual="any")

    def _criteria(self, outcome: Outcome, grant: Node, bar: Node) -> list[_Block]:
        test = self.style.turn("you meet all the inclusion criteria and no exclusion criterion")
        form: Form = "label" if self.rng.random() < 0.75 else "clause"
        return [
            [capital(f"{self._say(outcome)} if {test}.")],
            ["Inclusion criteria:", *self.words.items(grant, form)],
            ["Exclusion criteria:", *self.words.items(bar, form)],
        ]

    def _define(self, term: Group) -> _Block:
        opening = self.rng.choice(("", "", "for these purposes, ", "in this document, "))
        lead = f"{opening}{mark(self.claim(term.text), f'define {term.id}')} if"
        return self._sentence(lead, Group(term.kind, term.children, term.k), usual="all")

    def _sentence(self, lead: str, node: Node, usual: str = "") -> _Block:
        if is_literal(node) or (fits_inline(node) and self.rng.random() < 0.45):
            return [capital(f"{lead} {self.words.inline(node)}.")]
        first, *items = self.words.listing(lead, node, usual=usual)
        return [capital(first), *items]


def _kind(node: Node) -> str:
    return "" if isinstance(node, Condition) or is_literal(node) else node.kind


def _denies_last_only(node: Node) -> bool:
    """After "must", an earlier "not" would seem to cover the rest."""
    return not any(isinstance(part, Group) and part.kind == "not" for part in literals(node)[:-1])


def _is_granted(outcome: Outcome) -> bool:
    return not outcome.text.startswith(("you have to", "you need"))


def _plural(noun: str) -> str:
    return "people" if noun == "person" else f"{noun}s"


def _title(outcome: Outcome) -> str:
    if granted := thing(outcome):
        return capital(re.sub("^(the|an?) ", "", granted))
    return speak(to_first(outcome.text), Voice("Who", "they"))
