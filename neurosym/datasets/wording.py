"""Put conditions and groups into words, as clauses and as lists.

Each condition's words are wrapped in marks, so that they can be found once the document is laid out.
"""

import re
from dataclasses import dataclass
from random import Random
from typing import Literal

from neurosym.core.rulebook import Condition, Group, Node
from neurosym.datasets import english
from neurosym.datasets.english import Clause, Voice, clause, listed, negated, speak, to_first, to_plural

MARKED = re.compile("\x02([^\x1f]*)\x1f([^\x1f]*)\x1f([^\x03]*)\x03")
# clause: "you are a carer". finite: "are a carer". bare: "be a carer". label: "carer".
Form = Literal["clause", "finite", "bare", "label"]
Markers = Literal["-", "*", "•", "number", "legal"]

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_NUMBERS = {2: "two", 3: "three"}


def mark(text: str, name: str, before: str = "") -> str:
    return f"\x02{text}\x1f{name}\x1f{before}\x03"


def capital(text: str) -> str:
    start = text.startswith("\x02")
    return text[:start] + english.capital(text[start:])


def is_literal(node: Node) -> bool:
    """Whether one clause says it: a condition, a negated condition or a defined term."""
    if isinstance(node, Condition) or node.id is not None:
        return True
    return node.kind == "not" and isinstance(node.children[0], Condition)


def is_flat(node: Node) -> bool:
    return isinstance(node, Group) and node.kind in ("all", "any") and all(map(is_literal, node.children))


def fits_inline(node: Node) -> bool:
    """Whether one sentence can say it with no doubt about the scope of "and" and "or"."""
    if is_literal(node):
        return True
    if not isinstance(node, Group) or len(node.children) > 3:
        return False
    *others, last = node.children
    ends_in_choice = isinstance(last, Group) and last.kind == "any" and is_flat(last) and fits_inline(last)
    return is_flat(node) or (node.kind == "all" and all(map(is_literal, others)) and ends_in_choice)


def literals(node: Node) -> list[Node]:
    if isinstance(node, Condition) or is_literal(node):
        return [node]
    return [literal for child in node.children for literal in literals(child)]


def takes(node: Node, form: Form) -> bool:
    """Whether every clause under the node can do without its subject, as `form` needs."""
    for literal in literals(node):
        parts = clause(_positive(literal).text)
        if parts is None or parts.subject != "you":
            return False
        if form == "bare" and (parts.verb == "can" or english.is_past(parts.verb) or parts.rest[:3] == "to "):
            return False
    return True


def _positive(literal: Node) -> Node:
    return literal.children[0] if isinstance(literal, Group) and literal.kind == "not" else literal


@dataclass(frozen=True)
class Style:
    """The habits of one document."""

    # "you", "they", or a noun such as "the applicant".
    subject: str
    noun: str
    markers: Markers
    markdown: bool
    capital_items: bool

    def turn(self, text: str) -> str:
        """From the second person to this document's."""
        if self.subject in ("you", "they"):
            return text if self.subject == "you" else to_plural(text)
        return speak(to_first(text), Voice(self.subject, "they"))

    @property
    def shares_subject(self) -> bool:
        return self.subject in ("you", "they")


@dataclass(frozen=True)
class Wording:
    style: Style
    rng: Random

    def literal(self, node: Node, form: Form = "clause") -> str:
        inner = _positive(node)
        name, denied = inner.id or "", inner is not node
        text = self.style.turn(inner.text)
        if form == "label" and not denied and (label := _label(inner.text, name)):
            return label
        if form in ("clause", "label"):
            return self._denial(inner) if denied else mark(text, name)
        parts = _split(text)
        if form == "finite" and denied:
            return self._denial(inner).partition(" ")[2]
        opening = "not " if denied else ""
        if form == "bare" and parts.verb == "are":
            return f"{opening}be {mark(parts.rest, name, f'{parts.subject} are')}"
        return opening + mark(f"{parts.verb} {parts.rest}".strip(), name, parts.subject)

    def _denial(self, node: Node) -> str:
        text = self.style.turn(" ".join(negated(_split(node.text))))
        head, word, core = text.partition(" cannot " if " cannot " in text else " not ")
        before = f"{head} can" if word == " cannot " else head.removesuffix(" do")
        return head + word + mark(core, node.id or "", before)

    def inline(self, node: Node, form: Form = "clause") -> str:
        """Word a node for which `fits_inline` holds."""
        if isinstance(node, Condition) or is_literal(node):
            return self.literal(node, form)
        conjunction = "and" if node.kind == "all" else "or"
        if not is_flat(node):
            *others, choice = node.children
            first = ", ".join(self.literal(other, form) for other in others)
            return f"{first}{self.rng.choice((',', ''))} and {self._either(choice, form)}"
        if shared := self._shared_verb(node, form, conjunction):
            return shared
        opening = ""
        # A "not" before the last place could be read as covering what follows it.
        denies_early = any(_positive(child) is not child for child in node.children[:-1])
        if not denies_early and self._can_share(node, form) and self.rng.random() < 0.55:
            opening, form = f"{self.style.subject} ", "finite"
        parts = [self.literal(child, form) for child in node.children]
        if denies_early or any(re.search(" (or|and) ", _positive(child).text) for child in node.children):
            return opening + f", {conjunction} ".join(parts)
        if len(parts) == 2 and node.kind == "any" and self.rng.random() < 0.15:
            opening += "either "
        return opening + listed(parts, conjunction)

    def _can_share(self, node: Node, form: Form) -> bool:
        return form == "clause" and self.style.shares_subject and takes(node, "finite")

    def _either(self, node: Node, form: Form) -> str:
        assert isinstance(node, Group)
        return "either " + listed([self.literal(child, form) for child in node.children], "or")

    def shared_verb(self, node: Group) -> tuple[str, list[str]] | None:
        """The verb and objects of a group like "you get A, B or C"."""
        if not self.style.shares_subject or not all(isinstance(child, Condition) for child in node.children):
            return None
        if not takes(node, "finite"):
            return None
        parts = [_split(self.style.turn(child.text)) for child in node.children]
        if len({(p.verb, p.has_auxiliary) for p in parts}) > 1 or any(
            p.rest[:3] in ("", "to ") for p in parts
        ):
            return None
        before = f"{parts[0].subject} {parts[0].verb}"
        return parts[0].verb, [
            mark(p.rest, c.id or "", before) for p, c in zip(parts, node.children, strict=True)
        ]

    def _shared_verb(self, node: Group, form: Form, conjunction: str) -> str | None:
        shared = self.shared_verb(node)
        if not shared or self.rng.random() < 0.25 or any(re.search(" (or|and) ", item) for item in shared[1]):
            return None
        verb, objects = shared
        opening = {"bare": english.lemma(verb), "finite": verb}.get(form, f"{self.style.subject} {verb}")
        return f"{opening} {listed(objects, conjunction)}"

    def listing(
        self, lead: str, node: Node, form: Form = "clause", usual: str = "", depth: int = 0
    ) -> list[str]:
        """Finish the sentence that `lead` begins, such as "you qualify if", with a list.

        A list needs no cue word if its kind is the `usual` one after this lead.
        """
        assert isinstance(node, Group)
        rng, subject = self.rng, self.style.subject
        if node.kind == "not":
            inner = node.children[0]
            assert isinstance(inner, Group)
            cue = rng.choice(("none of the following apply", "none of these is true"))
            return [f"{lead} {cue}:".strip(), *self._items(inner, "clause", "", depth)]
        opening = lead
        shared = self.shared_verb(node) if form == "clause" and rng.random() < 0.7 else None
        shallow = all(map(fits_inline, node.children)) and node.kind != "at_least"
        if lead and shallow and not shared and self._can_share(node, form) and rng.random() < 0.35:
            opening, form = f"{lead} {subject}", "finite"
        ways = ["cue"] * 3 if form == "clause" or node.kind == "at_least" else []
        ways += ["trailing"] * 2 if node.kind != "at_least" and (lead or shared) else []
        ways += ["none"] * 2 if node.kind == usual and not shared else []
        way = rng.choice(ways)
        if shared:
            opening = f"{lead} {subject} {shared[0]}"
        if way == "cue":
            opening += " " + self._cue(node, whole=not shared and form == "clause")
        elif way == "trailing" and len(node.children) == 2 and rng.random() < 0.3:
            opening += " either" if node.kind == "any" else ""
        joiner = "" if way != "trailing" else "and" if node.kind == "all" else "or"
        return [f"{opening.strip()}:", *self._items(node, form, joiner, depth, shared[1] if shared else None)]

    def _cue(self, node: Group, whole: bool) -> str:
        rng, pair = self.rng, len(node.children) == 2
        if node.kind == "all":
            amount = "both" if pair else rng.choice(("all", "all", "each"))
        elif node.kind == "any":
            amount = rng.choice(("any", "one", "at least one", "one or more", "either" if pair else "any"))
        else:
            number = rng.choice((str(node.k), _NUMBERS[node.k or 2]))
            amount = rng.choice((f"at least {number}", f"at least {number}", f"{number} or more"))
        if not whole:
            return f"{amount} of {rng.choice(('the following', 'these'))}"
        singular = amount in ("each", "one", "at least one", "either")
        applies, be = ("applies", "is") if singular else ("apply", "are")
        return rng.choice(
            (
                f"{amount} of the following {applies}",
                f"{amount} of these {applies}",
                f"{amount} of the following {be} true",
                f"{amount} of these conditions {be} met",
                self.style.turn(f"you meet {amount} of the following criteria"),
            )
        )

    def items(self, node: Node, form: Form) -> list[str]:
        """The node's children, or the node itself if one clause says it, as a list with no lead-in."""
        group = node if isinstance(node, Group) and not is_literal(node) else Group("all", (node,))
        return self._items(group, form, "", 0)

    def _items(
        self, node: Group, form: Form, joiner: str, depth: int, texts: list[str] | None = None
    ) -> list[str]:
        rng, lines = self.rng, []
        stop = rng.choice((";", ";", ",", "")) if joiner else ";" if self.style.markers == "legal" else ""
        every = rng.random() < 0.4
        for at, child in enumerate(node.children):
            if texts:
                item = [texts[at]]
            elif is_literal(child):
                item = [self.literal(child, form)]
            elif fits_inline(child) and (
                form in ("finite", "bare") or (is_flat(child) and rng.random() < 0.45)
            ):
                item = [self.inline(child, "clause" if form == "label" else form)]
            else:
                item = self.listing("", child, depth=depth + 1)
            remaining = len(node.children) - at - 1
            # Outside legal drafting, a word after a sub-list would seem to belong to the sub-list.
            if joiner and len(item) > 1 and remaining and self.style.markers != "legal":
                item.append(self.marker(at, depth, blank=True) + joiner)
            elif remaining:
                ending = f"{stop} {joiner}" if joiner and (every or remaining == 1) else stop
                item[-1] = item[-1].rstrip(";,") + ending
            elif stop and not depth:
                item[-1] += "."
            first = capital(item[0]) if self.style.capital_items or form == "label" else item[0]
            lines += [self.marker(at, depth) + first, *item[1:]]
        return lines

    def marker(self, at: int, depth: int, blank: bool = False) -> str:
        markers = self.style.markers
        if markers == "legal":
            label = f"({('abcdefghij', _ROMAN, 'ABCDEFGHIJ')[depth % 3][at]})"
        elif markers == "number":
            label = "-" if depth else f"{at + 1}."
        else:
            label = markers
        indent = " " * depth * (2 if len(markers) == 1 else 4)
        return f"\n{indent}" if blank and not depth else indent if blank else f"{indent}{label} "


def _split(text: str) -> Clause:
    parts = clause(text)
    assert parts is not None, text
    return parts


def _label(text: str, name: str) -> str | None:
    """A criterion as protocols write it: "History of stroke"."""
    found = re.fullmatch(r"(you (?:are|have)(?: an?)?) (?!to |been |had |already )(.+)", text)
    return mark(found[2], name, found[1]) if found and not re.search(r"\byour?\b", found[2]) else None
