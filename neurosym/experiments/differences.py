"""The cases on which the sides differ, for programs and for people."""

import io
from typing import Any

from neurosym.experiments.answering import Answered
from neurosym.experiments.outcomes import SIDES
from neurosym.experiments.statistics import FORMAT
from neurosym.report.console import Page
from neurosym.report.terminal import print_answer


def as_record(number: int, answered: Answered) -> dict[str, Any]:
    """`number` is the case's place among those compared, from 1."""
    example, case = answered.example, answered.example.case
    assert answered.answer is not None
    return {
        "format": FORMAT,
        "number": number,
        "id": case.id,
        "rules_text" if isinstance(case.rules, str) else "rules": str(case.rules),
        "question": case.question,
        "scenario": case.scenario,
        "history": [{"question": turn.question, "answer": turn.answer} for turn in case.history],
        "gold": {"decision": example.decision, "to_check": example.to_check},
        "right": [side for side in SIDES if answered.outcome.is_right(side)],
        "answer": answered.answer.to_dict(),
    }


def as_text(number: int, answered: Answered) -> str:
    example, case, outcome = answered.example, answered.example.case, answered.outcome
    assert answered.answer is not None
    text = io.StringIO()
    page = Page(text)
    page.line(f"=== Case {number if case.id is None else case.id}")
    for title, words in (
        ("Rules:", str(case.rules)),
        ("Question:", case.question),
        ("Scenario:", case.scenario),
        *(("Follow-up:", f"{turn.question} {turn.answer}") for turn in case.history),
        ("Gold:", "; ".join([example.decision, *(example.to_check or ())])),
        *(
            (f"{s}:", f"{outcome.guesses[s].label} ({'right' if outcome.is_right(s) else 'wrong'})")
            for s in SIDES
        ),
    ):
        if words:
            page.line(words, first=title.ljust(11))
    page.line()
    page.write()
    print_answer(answered.answer, text)
    return text.getvalue()
