"""Lessons for EMT. As in its paper, follow-up questions matched to the rule label the states and spans."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from neurosym.core.case import Example
from neurosym.core.rulebook import Condition, conditions
from neurosym.grammar.follow_ups import from_question
from neurosym.grammar.persons import find_person
from neurosym.grammar.questions import match_results, match_unread
from neurosym.grammar.topics import likeness
from neurosym.history import opposed, yes_or_no
from neurosym.models.emt.config import DECISIONS, Dialogue, DialogueLesson, RuleSentence, Span, rule_sentences
from neurosym.training.readings import cue_reading

# The least likeness at which a question is about a condition.
_MATCH = 0.4


def from_examples(examples: Iterable[Example]) -> Iterator[DialogueLesson]:
    """The cue words read each rule text, and the result that best matches the question's words is taken."""
    for example in examples:
        case = example.case
        # EMT reads no facts, so it could not find such a label.
        if example.decision not in DECISIONS or case.facts:
            continue
        rulebook = cue_reading(case.rules)[0]
        person = find_person(case.question, case.scenario, rulebook)
        results = [result for result in rulebook.results if case.result in (None, result.id)]
        matches = match_results(case.question, person, case.history, results)
        match = matches[0] if matches else match_unread(case, rulebook, person)
        rules = match and rule_sentences(match.result, match.negated)
        if match and rules:
            told = (case.question, case.scenario, *(f"{t.question} {t.answer}" for t in case.history))
            leaves = [leaf for leaf in conditions(match.result.rule) if not leaf.opaque]
            yield DialogueLesson(
                Dialogue(rules, told),
                example.decision,
                _states(example, rules, leaves),
                _span(example, rules, leaves),
            )


def _nearest(statement: str, leaves: Sequence[Condition]) -> Condition | None:
    scores = [likeness(statement, leaf.statement) for leaf in leaves]
    return leaves[scores.index(max(scores))] if scores and max(scores) >= _MATCH else None


def _states(
    example: Example, rules: Sequence[RuleSentence], leaves: Sequence[Condition]
) -> dict[int, bool | None]:
    values: dict[str, bool | None] = {}
    # Without labelled evidence, what a scenario leaves unknown is not known.
    if example.evidence is not None or not example.case.scenario:
        values |= dict.fromkeys(leaf.id for leaf in leaves)
    for turn in (*(example.evidence or ()), *example.case.history):
        statement, said = from_question(turn.question), yes_or_no(turn.answer)
        if said is not None and (leaf := _nearest(statement, leaves)):
            values[leaf.id] = said != opposed(statement, leaf.statement)
    return {i: values[s.condition] for i, s in enumerate(rules) if s.condition and s.condition in values}


def _span(example: Example, rules: Sequence[RuleSentence], leaves: Sequence[Condition]) -> Span | None:
    """From the first word that a condition shares with the follow-up question to the last."""
    asked = example.follow_up or next(iter(example.to_check or ()), "")
    leaf = _nearest(from_question(asked), leaves) if example.decision == "inquire" else None
    if leaf is None:
        return None
    number = next(i for i, sentence in enumerate(rules) if sentence.condition == leaf.id)
    words = list(re.finditer(r"\w+", rules[number].text))
    matcher = SequenceMatcher(None, [w[0].lower() for w in words], re.findall(r"\w+", asked.lower()), False)
    runs = matcher.get_matching_blocks()[:-1]
    return (
        Span(number, words[runs[0].a].start(), words[runs[-1].a + runs[-1].size - 1].end()) if runs else None
    )
