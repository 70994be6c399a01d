"""Lays an inquiry out as the passages that the encoder reads one by one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from neurosym.core.spans import Inquiry, Span

# More than this of one text goes on in another passage, where the decoder still sees it.
_TEXT_TOKENS = 256


@dataclass(frozen=True)
class Words:
    """An element's tokens, and the characters of each."""

    text: str
    ids: list[int]
    offsets: list[tuple[int, int]]

    def is_boundary(self, token: int) -> bool:
        """Whether an answer may start at this token, or end before it: not within a word or a number."""
        if token in (0, len(self.ids)):
            return True
        at = self.offsets[token - 1][1]
        if self.offsets[token][0] < at:
            return False
        pairs = [self.text[max(at - 1, 0) : at + 1]]
        digits = [self.text[max(n - 1, 0) : n + 2 : 2] for n in (at - 1, at) if self.text[n : n + 1] in ".,"]
        return not any(len(p) == 2 and p.isalnum() for p in pairs) and not any(
            len(p) == 2 and p.isdigit() for p in digits
        )

    def covering(self, span: Span) -> list[int]:
        found = zip(self.ids, self.offsets, strict=True)
        return [token for token, (start, end) in found if start < span.end and span.start < end]


@dataclass(frozen=True)
class Passages:
    elements: list[Words]
    ids: list[list[int]]
    # For each token of the passages laid end to end, its element, or -1.
    owners: list[int]


def lay_out(inquiry: Inquiry, tokenizer: Any, passage_tokens: int) -> Passages:
    """Each passage holds elements, each after those of its parents that it lacks, and then the question.

    This is equation 1 without "type:", as in appendix B, worded as Flan-T5 was taught to expect.
    """

    def ids(text: str) -> list[int]:
        found: list[int] = tokenizer(text, add_special_tokens=False)["input_ids"]
        return found

    elements = [_words(element.text, tokenizer) for element in inquiry.elements]
    told, *told_later = _pieces(ids(f"Situation: {inquiry.scenario}")) if inquiry.scenario.strip() else [[]]
    opening, asking = ids("Answer based on context:"), ids(f"Question: {inquiry.question}")
    # Passages of like length, so that the last is not a stub.
    total = sum(len(words.ids) for words in elements)
    room = total / -(-total // passage_tokens) if total else 0
    bodies: list[list[tuple[int, int]]] = []
    seen: set[str] = set()
    filled = 0
    for number, (element, words) in enumerate(zip(inquiry.elements, elements, strict=True)):
        for piece in _pieces(words.ids):
            if not bodies or filled >= room:
                bodies.append([])
                seen, filled = set(), 0
            # A parent that is too long to repeat is read only as an element of its own.
            above = [ids(_closed(parent, ":")) for parent in element.parents if parent not in seen]
            bodies[-1] += [(t, -1) for parent in above if len(parent) <= _TEXT_TOKENS for t in parent]
            bodies[-1] += [(token, number) for token in piece]
            bodies[-1] += [(t, -1) for t in ids(";") * (_closed(element.text, ";") != element.text)][-1:]
            seen |= {*element.parents, element.text}
            filled += len(piece)
    rows = [
        [*((t, -1) for t in opening), *body, *((t, -1) for t in (*told, *asking, tokenizer.eos_token_id))]
        for body in bodies
    ]
    rows += [[(t, -1) for t in (*piece, *asking, tokenizer.eos_token_id)] for piece in told_later]
    return Passages(elements, [[t for t, _ in row] for row in rows], [n for row in rows for _, n in row])


def _words(text: str, tokenizer: Any) -> Words:
    encoded = tokenizer(
        text, add_special_tokens=False, return_offsets_mapping=True, split_special_tokens=True
    )
    return Words(text, encoded["input_ids"], encoded["offset_mapping"])


def _pieces(ids: Sequence[int]) -> list[list[int]]:
    return [list(ids[at : at + _TEXT_TOKENS]) for at in range(0, len(ids), _TEXT_TOKENS)]


def _closed(text: str, mark: str) -> str:
    """T5 has no token for a new line, so only punctuation shows where an element ends."""
    return text if text.endswith((".", ":", ";", "?", "!")) else text + mark
