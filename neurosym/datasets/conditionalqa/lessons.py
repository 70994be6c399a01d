"""What the fusion-in-decoder model should make of a labelled question."""

import re
from collections.abc import Iterable

from neurosym.core.spans import Label, Role, Span, SpanLesson
from neurosym.datasets.conditionalqa.files import Question, Reply
from neurosym.datasets.conditionalqa.inquiries import make_inquiry
from neurosym.datasets.conditionalqa.retrieval import retrieve


def answer_lesson(question: Question, words: int) -> SpanLesson | None:
    """The evidence is read first, then what retrieval would give. None if no answer is in those."""
    page, replies = question.document, question.answers or ()
    places = range(len(page.contents))
    marked = {at for at, role in enumerate(_roles(question, places)) if role != "not_mentioned"}
    retrieved = retrieve(page, question.question, question.scenario, words, first=marked)
    both: tuple[Label, ...] = ("yes", "no")
    labels = tuple(label for label in both if Reply(label) in {Reply(reply.text) for reply in replies})
    spans = () if labels else tuple(span for reply in replies if (span := _find(reply, question, retrieved)))
    if not retrieved or (replies and not spans and not labels):
        return None
    inquiry = make_inquiry(question, retrieved)
    return SpanLesson(inquiry, spans, labels if replies else ("irrelevant",), _roles(question, retrieved))


def condition_lesson(question: Question, words: int) -> SpanLesson | None:
    """The roles alone, of the elements that retrieval gives."""
    retrieved = retrieve(question.document, question.question, question.scenario, words)
    if not retrieved:
        return None
    return SpanLesson(make_inquiry(question, retrieved), (), (), _roles(question, retrieved))


def _roles(question: Question, places: Iterable[int]) -> tuple[Role, ...]:
    roles: dict[str, Role] = dict.fromkeys(question.evidence, "settled")
    roles |= {condition: "to_check" for reply in question.answers or () for condition in reply.conditions}
    return tuple(roles.get(question.document.contents[at], "not_mentioned") for at in places)


def _find(reply: Reply, question: Question, places: Iterable[int]) -> Span | None:
    """The data set gives an answer in lower case and without its place."""
    page = question.document
    pattern = re.compile(rf"(?<!\w){re.escape(' '.join(reply.text.split()))}(?!\w)", re.IGNORECASE)
    for source in (reply.conditions, question.evidence):
        for number, at in enumerate(places):
            if page.contents[at] in source and (found := pattern.search(page.texts[at])) and found[0]:
                return Span(number, found.start(), found.end(), 1.0)
    return None
