"""Turns what the models concluded into answers of the kind that the data set's annotators gave.

They answered yes or no wherever the question allowed it, and marked few of the conditions that a scenario
leaves open. So the data set's own weights choose the answers, and which open conditions are worth giving.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from neurosym.core.answer import Answer, Candidate, SpanAnswer
from neurosym.core.spans import Decoded
from neurosym.datasets.conditionalqa.files import Question, Reply
from neurosym.datasets.conditionalqa.inquiries import make_inquiry
from neurosym.datasets.conditionalqa.pages import Page
from neurosym.datasets.conditionalqa.retrieval import retrieve
from neurosym.datasets.conditionalqa.scores import is_conditional, score_question

if TYPE_CHECKING:
    from neurosym.models.spans.config import FusionConfig
    from neurosym.models.spans.fusion import FusionModel

# Conditions come in sets, so those nearly as probable as the likeliest are given with it.
_NEARLY = 0.75


@dataclass(frozen=True)
class Reading:
    """What the data set's own weights made of a question."""

    question: Question
    # The places in the page of the elements that were read.
    places: tuple[int, ...]
    decoded: Decoded


def read_question(question: Question, model: FusionModel) -> Reading:
    retrieved = retrieve(
        question.document, question.question, question.scenario, model.config.retrieved_words
    )
    return Reading(question, tuple(retrieved), model.read(make_inquiry(question, retrieved)))


def own_replies(reading: Reading, config: FusionConfig) -> tuple[Reply, ...]:
    """A yes may have the likeliest conditions, and each of several answers those that stand beside it.

    The annotators seldom gave any to a no or to a lone span, so those get none.
    """
    decoded, page = reading.decoded, reading.question.document
    chances = dict(zip(reading.places, decoded.to_check, strict=True))
    if not decoded.spans:
        label = max(decoded.labels, key=decoded.labels.__getitem__)
        best = max(chances.values(), default=0.0)
        conditional = label == "yes" and best >= config.condition_threshold
        kept = [at for at, chance in chances.items() if conditional and chance >= _NEARLY * best]
        return () if label == "irrelevant" else (_reply(page, label, kept),)
    floor = config.further_answer_threshold * decoded.spans[0].score
    spans = [decoded.spans[0], *(span for span in decoded.spans[1:] if span.score >= floor)]
    kept = [at for at, chance in chances.items() if spans[1:] and chance >= config.span_condition_threshold]
    replies = []
    for span in spans:
        at = reading.places[span.passage]
        near = {c for c in kept if c in (at, page.lead_in(at)) or page.lead_in(c) == at}
        replies.append(_reply(page, page.texts[at][span.start : span.end], near))
    return tuple(replies)


def choose_thresholds(readings: Sequence[Reading], config: FusionConfig) -> FusionConfig:
    """Those that give the best F1 with conditions on these labelled questions.

    That score alone would have no condition ever given, since a needless one zeroes a right answer. So the
    questions with conditional answers count twice.
    """

    @cache
    def worth(gold: tuple[Reply, ...], replies: tuple[Reply, ...]) -> float:
        return (1 + is_conditional(gold)) * score_question(gold, replies).f1_with_conditions

    def total(tried: FusionConfig) -> float:
        return sum(worth(r.question.answers or (), own_replies(r, tried)) for r in readings)

    # Few elements are conditions, so their probabilities are small.
    chances = [1.0, 0.7, 0.5, 0.4, 0.3, 0.25, *(n / 100 for n in (*range(20, 6, -2), 6, 5, 4, 3, 2))]
    shares = [n / 20 for n in range(20, 0, -1)]
    # No question is touched by both this threshold and the other two.
    config = max((replace(config, condition_threshold=chance) for chance in chances), key=total)
    return max(
        (
            replace(config, span_condition_threshold=chance, further_answer_threshold=share)
            for chance in chances
            for share in shares
        ),
        key=total,
    )


def pipeline_replies(page: Page, answer: Answer) -> tuple[Reply, ...]:
    """What `ask` gives: each answer that is still possible, with all that it waits on."""
    return tuple(
        _reply(page, candidate.text, _open_places(page, answer, candidate))
        for candidate in answer.answers or answer.ruled_out
    )


def _open_places(page: Page, answer: Answer, candidate: Candidate) -> set[int]:
    trees = [answer.tree, candidate.tree if isinstance(candidate, SpanAnswer) else None]
    lines = [c.line for tree in trees if tree for c in tree.conditions() if c.id in candidate.to_check]
    return {at for line in lines if (at := page.at_line(line)) is not None}


def _reply(page: Page, text: str, places: Collection[int]) -> Reply:
    return Reply(text, tuple(dict.fromkeys(page.contents[at] for at in sorted(places))))
