import json
from dataclasses import replace

import pytest

from neurosym import InputError, Reasoner
from neurosym.core.spans import ELEMENT_CUES, Decoded, Span
from neurosym.datasets.conditionalqa.conventions import (
    Reading,
    choose_thresholds,
    own_replies,
    pipeline_replies,
)
from neurosym.datasets.conditionalqa.files import Question, Reply, as_example, read_questions
from neurosym.datasets.conditionalqa.lessons import answer_lesson
from neurosym.datasets.conditionalqa.pages import Page
from neurosym.datasets.conditionalqa.retrieval import retrieve
from neurosym.datasets.conditionalqa.splits import is_validation, take_split
from neurosym.grammar.files import parse_document
from neurosym.models.spans.config import FusionConfig

PAGE = Page(
    "grant",
    "Grants & loans",
    (
        "<h1>Eligibility</h1>",
        "<p>You can get the grant if both apply:</p>",
        "<li>you are 67 or over</li>",
        "<li>your NS&I savings are < £10,000</li>",
        "<h2>Fees</h2>",
        "<p>The fee depends on your stay:</p>",
        "<li>up to 3 years - £610</li>",
        "<li>more than 3 years - £1,220</li>",
        "<h1>Appeals</h1>",
        "<tr>Court | Deadline</tr>",
        "<tr>High Court | 21 days</tr>",
    ),
)
FEE = Question(
    "q",
    "grant",
    "What is the fee?",
    "",
    PAGE,
    (Reply("£610", PAGE.contents[6:7]), Reply("£1,220", PAGE.contents[7:8])),
    PAGE.contents[5:8],
)


def test_each_element_knows_its_headings_and_lead_in():
    assert [PAGE.ancestors[at] for at in (3, 6, 8, 10)] == [(0, 1), (0, 4, 5), (), (8, 9)]


def test_a_line_of_the_pipelines_reading_names_its_element():
    blocks = parse_document(PAGE.html, "").blocks
    found = {PAGE.at_line(block.line): block.text for block in blocks}
    assert found.pop(None) == PAGE.title
    assert all(found[at] == PAGE.texts[at] for at in range(9))
    assert "21 days" in found[10]


def test_the_pipelines_open_conditions_become_exact_elements(tiny_nli):
    answer = Reasoner.load(tiny_nli).ask(PAGE.html, "Can I get the grant?", facts={"age": 70})
    assert pipeline_replies(PAGE, answer) == (Reply("yes", PAGE.contents[3:4]),)


def test_retrieval_keeps_a_list_with_its_lead_in():
    assert retrieve(PAGE, "What fee do I pay?", "", 5) == {5: 1, 6: 1, 7: 1}
    assert list(retrieve(PAGE, "What fee do I pay?", "", 5, first={10})) == [9, 10]
    assert retrieve(Page("empty", "", ()), "What fee?", "", 5) == {}


def test_a_lesson_finds_the_answers_words_and_each_elements_role():
    lesson = answer_lesson(FEE, 5)
    elements = lesson.inquiry.elements
    assert [elements[s.passage].text[s.start : s.end] for s in lesson.answers] == ["£610", "£1,220"]
    assert (lesson.labels, lesson.roles) == ((), ("settled", "to_check", "to_check"))
    assert {len(element.cues) for element in elements} == {ELEMENT_CUES}
    assert answer_lesson(replace(FEE, answers=(Reply("no"), Reply("yes"))), 5).labels == ("yes", "no")
    assert answer_lesson(replace(FEE, answers=()), 5).labels == ("irrelevant",)
    assert answer_lesson(replace(FEE, answers=(Reply("£61"),)), 5) is None


def test_each_of_several_answers_gets_its_own_conditions():
    spans = (Span(1, 16, 20, 0.5), Span(2, 20, 26, 0.4), Span(0, 4, 7, 0.1))
    reading = Reading(FEE, (5, 6, 7), Decoded(spans, {}, (0.1, 0.6, 0.4)))
    assert own_replies(reading, FusionConfig(span_condition_threshold=1)) == (Reply("£610"), Reply("£1,220"))
    assert own_replies(reading, choose_thresholds([reading], FusionConfig())) == FEE.answers


def test_only_a_yes_gets_the_likeliest_conditions():
    def replies(label, threshold):
        reading = Reading(FEE, (1, 2, 3), Decoded((), {label: 1.0}, (0.1, 0.3, 0.25)))
        return own_replies(reading, FusionConfig(condition_threshold=threshold))

    assert replies("yes", 0.3) == (Reply("yes", PAGE.contents[2:4]),)
    assert replies("yes", 0.4) == (Reply("yes"),)
    assert replies("no", 0.3) == (Reply("no"),)
    assert replies("irrelevant", 0.3) == ()


def test_partial_pages_are_filled_from_their_own_side_of_the_split():
    def question(n):
        page = Page(f"u{n}", "", (f"<h2>Part {n}</h2>", f"<p>Text {n}.</p>"), partial=n != 0)
        return Question(n, page.url, "Can I?", "", page, (Reply("yes"),), (f"<p>Evidence {n}.</p>",))

    questions = [question(n) for n in range(30)]
    for side in (False, True):
        own = [q for q in questions if is_validation(q.url) == side]
        elements = {element for q in own for element in (*q.page.contents, *q.evidence)}
        for before, after in zip(own, take_split(questions, side), strict=True):
            assert set(after.page.contents) == (
                elements if before.page.partial else set(before.page.contents)
            )


def test_labels_become_an_ordinary_case():
    assert (as_example(FEE).decision, as_example(FEE).to_check) == ("inquire", PAGE.texts[6:8])
    labels = [(), (Reply("no"),), (Reply("£610"),)]
    assert [as_example(replace(FEE, answers=a)).decision for a in labels] == ["irrelevant", "no", "yes"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"answers": None}, "takes unlabelled"),
        ({"answers": ["yes"]}, "must be a list of"),
        ({"answers": [["yes", "A"]]}, "list of HTML elements"),
        ({"question": " "}, '"question" is missing'),
        ({"id": "a"}, "used twice"),
    ],
)
def test_a_faulty_question_is_named(tmp_path, change, message):
    good = {"id": "a", "url": "u", "question": "Can I?", "answers": []}
    (tmp_path / "q.json").write_text(json.dumps([good, {**good, "id": "b", **change}]))
    (tmp_path / "d.json").write_text(json.dumps([{"url": "u", "contents": []}]))
    with pytest.raises(InputError, match=f"entry 2.*{message}"):
        read_questions(tmp_path / "q.json", tmp_path / "d.json", labelled=True)
