"""Reads the official files of questions and of documents, and gives the official prediction format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neurosym.core.case import Case, Decision, Example
from neurosym.core.errors import InputError
from neurosym.datasets.conditionalqa.pages import Page, split_element
from neurosym.datasets.records import read_records, text_field


@dataclass(frozen=True)
class Reply:
    """One answer, and the elements that it holds under."""

    text: str
    conditions: tuple[str, ...] = ()

    @property
    def is_label(self) -> bool:
        return self.text in ("yes", "no")


@dataclass(frozen=True)
class Question:
    id: str | int
    url: str
    question: str
    scenario: str
    # None if the file's documents do not include it.
    page: Page | None
    # None if not labelled, and empty if the page does not answer it.
    answers: tuple[Reply, ...] | None = None
    evidence: tuple[str, ...] = ()

    @property
    def document(self) -> Page:
        if self.page is None:
            raise InputError(f"The file of documents has none with the url {self.url}.")
        return self.page


@dataclass(frozen=True, kw_only=True)
class Labelled(Example):
    """A question as an ordinary labelled case, which keeps the data set's own labels."""

    source: Question


def read_questions(path: Path, documents: Path, labelled: bool = False) -> list[Question]:
    """Labels are read only if `labelled`, and must then be there."""
    pages = _read_pages(documents)
    questions: dict[str | int, Question] = {}
    for where, record in read_records(path):
        name = record["id"] if type(record.get("id")) is int else text_field(record, "id", where)
        if name in questions:
            raise InputError(f"{where}: the id {name!r} is used twice.")
        url = text_field(record, "url", where)
        questions[name] = Question(
            name,
            url,
            text_field(record, "question", where),
            text_field(record, "scenario", where, required=False),
            pages.get(url),
            _answers(record.get("answers"), where) if labelled else None,
            _texts(record.get("evidences") or [], f'{where}, "evidences"') if labelled else (),
        )
    if not any(question.page for question in questions.values()):
        raise InputError(f"No question of {path} is about a document of {documents}.")
    return list(questions.values())


def as_case(question: Question) -> Case:
    """One whose page is missing has no rules, and fails alone when it is answered."""
    return Case(
        question.page.html if question.page else "", question.question, question.scenario, id=question.id
    )


def as_example(question: Question) -> Labelled:
    """An answer with conditions is `inquire`, and words without any are `yes`: their result holds."""
    answers = question.answers or ()
    conditions = dict.fromkeys(split_element(c)[1] for answer in answers for c in answer.conditions)
    decision: Decision = "irrelevant"
    if answers:
        decision = "inquire" if conditions else "no" if answers[0].text == "no" else "yes"
    return Labelled(as_case(question), decision, tuple(conditions), source=question)


def prediction(question: Question, replies: Sequence[Reply]) -> dict[str, Any]:
    return {"id": question.id, "answers": [[reply.text, list(reply.conditions)] for reply in replies]}


def _read_pages(path: Path) -> dict[str, Page]:
    pages = {}
    for where, record in read_records(path):
        url = text_field(record, "url", where)
        contents = _texts(record.get("contents"), f'{where}, "contents"')
        title = text_field(record, "title", where, required=False)
        pages[url] = Page(url, title, contents, record.get("partial") is True)
    return pages


def _answers(value: Any, where: str) -> tuple[Reply, ...]:
    if value is None:
        raise InputError(
            f'{where}: "answers" is missing. Only `neurosym predict` takes unlabelled questions.'
        )
    if not isinstance(value, list) or not all(
        isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str) for pair in value
    ):
        raise InputError(f'{where}: "answers" must be a list of [text, [condition, ...]].')
    return tuple(Reply(text, _texts(found, f"{where}, the conditions of {text!r}")) for text, found in value)


def _texts(value: Any, where: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(text, str) for text in value):
        raise InputError(f"{where}: expected a list of HTML elements, as text.")
    return tuple(value)
