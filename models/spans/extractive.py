"""Finds answers with a model trained on SQuAD 2.0, which points at an answer's first and last token."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from neurosym.core.errors import InputError
from neurosym.core.spans import Span
from neurosym.models.spans.pretrained import load_pretrained

_WINDOW_TOKENS = 384
_ANSWER_TOKENS = 30
_MOST_SPANS = 8
# How far an answer's logits may fall short of "no answer". SQuAD's unanswerable questions were written to
# deceive, so its models are too ready to refuse a question in the asker's own words.
_LENIENCE = 8.0

# A token's id, its passage, and its first and last character there.
_Token = tuple[int, int, int, int]


class ExtractiveReader:
    """It reads the question alone: such a model takes a scenario for part of the question."""

    def __init__(self, tokenizer: Any, network: Any) -> None:
        self._tokenizer, self._network = tokenizer, network
        self._window = min(_WINDOW_TOKENS, network.config.max_position_embeddings - 2)

    @classmethod
    def load(cls, name: str | Path, device: str = "cpu") -> ExtractiveReader:
        kind = transformers.AutoModelForQuestionAnswering
        tokenizer, network = load_pretrained(name, kind, "an extractive question-answering model")
        return cls(tokenizer, network.to(device))

    def __call__(self, question: str, scenario: str, passages: Sequence[str]) -> list[Span]:
        # One context token shows where the tokenizer puts a context among its special tokens.
        frame = self._tokenizer(question.strip(), "a")
        room = self._window - len(frame["input_ids"]) + 1
        if room < 2 * _ANSWER_TOKENS:
            raise InputError("The question is too long to look for its answer's words. Shorten it.")
        found = [
            span for window in _windows(self._tokens(passages), room) for span in self._read(frame, window)
        ]
        kept: list[Span] = []
        for span in sorted(found, key=lambda span: -span.score):
            worded = any(map(str.isalnum, passages[span.passage][span.start : span.end]))
            if worded and not any(span.overlaps(other) for other in kept):
                kept.append(span)
        return [_trimmed(span, passages[span.passage]) for span in kept[:_MOST_SPANS]]

    def _tokens(self, passages: Sequence[str]) -> Iterator[list[_Token]]:
        for number, passage in enumerate(passages):
            # With the space, a passage's first word is tokenised as a word.
            encoded = self._tokenizer(" " + passage, add_special_tokens=False, return_offsets_mapping=True)
            yield [
                (token, number, max(start - 1, 0), max(end - 1, 0))
                for token, (start, end) in zip(encoded["input_ids"], encoded["offset_mapping"], strict=True)
            ]

    @torch.inference_mode()
    def _read(self, frame: Any, window: Sequence[_Token]) -> list[Span]:
        at = frame.sequence_ids().index(1)
        ids, owners, starts, ends = zip(*window, strict=True)
        inputs = {
            name: torch.tensor(
                [[*row[:at], *(ids if name == "input_ids" else [row[at]] * len(ids)), *row[at + 1 :]]],
                device=self._network.device,
            )
            for name, row in frame.items()
        }
        output = self._network(**inputs)
        first, last = output.start_logits[0].float().cpu(), output.end_logits[0].float().cpu()
        inside = slice(at, at + len(ids))
        margins = first[inside, None] + last[None, inside] - first[0] - last[0]  # [first token, last token]
        owner = torch.tensor(owners)
        allowed = (owner[:, None] == owner).triu().tril(_ANSWER_TOKENS - 1) & (margins > -_LENIENCE)
        # Each span must begin and end where the model most expects, given its other end.
        margins = margins.masked_fill(~allowed, -torch.inf)
        allowed &= (margins == margins.amax(0)) & (margins == margins.amax(1, keepdim=True))
        return [
            Span(owners[i], starts[i], ends[j], float(torch.sigmoid(2 * margins[i, j] / _LENIENCE)))
            for i, j in allowed.nonzero().tolist()
        ]


def _windows(passages: Iterator[list[_Token]], room: int) -> Iterator[list[_Token]]:
    """Whole passages are packed together. A longer one is read in overlapping parts."""
    window: list[_Token] = []
    for tokens in passages:
        if window and len(window) + len(tokens) > room:
            yield window
            window = []
        window = window + tokens
        while len(window) > room:
            yield window[:room]
            window = window[room - max(room // 4, _ANSWER_TOKENS) :]
    if window:
        yield window


def _trimmed(span: Span, passage: str) -> Span:
    """Whole words, without the punctuation that ends a clause."""
    start, end = span.start, span.end
    while start > 0 and passage[start].isalnum() and passage[start - 1].isalnum():
        start -= 1
    while end < len(passage) and passage[end - 1].isalnum() and passage[end].isalnum():
        end += 1
    while end - start > 1 and passage[end - 1] in " .,;:":
        end -= 1
    while end - start > 1 and passage[start].isspace():
        start += 1
    return Span(span.passage, start, end, span.score)
