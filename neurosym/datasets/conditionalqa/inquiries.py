"""What the fusion-in-decoder model reads of a page for a question."""

import math
import re
from collections.abc import Mapping

from neurosym.core.spans import Element, Inquiry
from neurosym.datasets.conditionalqa.files import Question
from neurosym.datasets.conditionalqa.pages import split_element
from neurosym.grammar.questions import asks_for_span
from neurosym.grammar.topics import content


def _patterns(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


# Looked for in an element, and in its lead-in. The reasoning module learns what each is worth.
_WORDING = _patterns(
    r"^if\b",
    r"\bif\b",
    r"\b(unless|except|only|as long as)\b",
    r"\b(must|need|have to)\b",
    r"\b(not|cannot|no)\b|n[’']t\b",
    r"\b(eligib|qualif|entitle)",
    r"\b(can|may|might|could)\b",
    r"\b(one of|any of|either)\b",
    r"\b(all|both)\b",
    r"\b(for example|includ|such as)",
    r"\d",
    r"[£$€%]",
    r":$",
)
_ASKING = _patterns(
    r"\b(eligib|qualif|entitle)",
    r"\b(apply|claim|get|receive)\b",
    r"^(can|could|may)\b",
    r"\b(need|have to|must|required|should)\b",
    r"\bhow (much|many)\b",
    r"\b(how long|when)\b",
)


def make_inquiry(question: Question, retrieved: Mapping[int, float]) -> Inquiry:
    page = question.document
    asked, told = content(question.question), content(question.scenario)
    asking = [asks_for_span(question.question), *(bool(p.search(question.question)) for p in _ASKING)]
    elements = []
    for at, score in retrieved.items():
        text, above = page.texts[at], page.lead_in(at)
        lead = "" if above is None else page.texts[above]
        tag, words = split_element(page.contents[at])[0], content(text)
        cues = (
            *asking,
            *(bool(pattern.search(part)) for part in (text, lead) for pattern in _WORDING),
            tag == "li",
            tag == "tr",
            math.log1p(len(words)) / 2,
            score,
            score**4,
            *(2 * _share(whole, content(part)) for part in (text, lead) for whole in (asked, told)),
            2 * _share(words, asked),
            2 * _share(words, told),
        )
        parents = tuple(page.texts[parent] for parent in page.ancestors[at])
        elements.append(Element(text, parents, tuple(map(float, cues))))
    return Inquiry(question.question, question.scenario, tuple(elements))


def _share(whole: frozenset[str], other: frozenset[str]) -> float:
    return len(whole & other) / max(len(whole), 1)
