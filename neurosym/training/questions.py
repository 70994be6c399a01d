"""Lessons on wording follow-up questions. Only a question that the check would accept is taught."""

import csv
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from random import Random

from neurosym.core.person import Person
from neurosym.core.rulebook import Condition
from neurosym.datasets import sharc
from neurosym.datasets.amounts import instantiate
from neurosym.datasets.english import clause, negated
from neurosym.datasets.entries import Bank, Split, load
from neurosym.grammar.follow_ups import as_question
from neurosym.grammar.question_check import find_fault
from neurosym.models.questions.config import QuestionLesson
from neurosym.training.alignment import align, from_tree
from neurosym.training.readings import cue_reading
from neurosym.wording import prompt_for

_OTHERS = (
    Person("My employee", "their"),
    Person("My mother", "her"),
    Person("My son", "his"),
    Person("Our client", "their"),
    Person("The applicant", "their"),
    Person("The patient", "her"),
    Person("He", "his"),
    Person("She", "her"),
    Person("Priya", "her"),
    Person("Mr Okafor", "his"),
)
_REFERENCES = ("(see section 4)", "(see Annex B)", "(see the guidance notes)", "(see below)")
# These change what a yes means, so the question must keep them.
_QUALIFIERS = (
    "(not counting any trial period)",
    "(or did in the last 12 months)",
    "(as defined in regulation 7)",
    "(including while abroad)",
    "on the closing date",
)
_OPENINGS = ("on the day of the claim", "at the time of applying,", "according to our records,")


@dataclass(frozen=True)
class Asked:
    condition: Condition
    question: str
    result: str = ""
    person: Person = Person()


def as_lessons(found: Iterable[Asked]) -> list[QuestionLesson]:
    lessons = []
    for asked in found:
        prompt = prompt_for(asked.condition, asked.person, asked.result)
        text = " ".join(asked.question.rstrip("?. ").split())
        question = f"{text[:1].upper()}{text[1:]}?"
        if find_fault(question, asked.condition, asked.person, prompt.context) is None:
            lessons.append(QuestionLesson(prompt, question))
    return list(dict.fromkeys(lessons))


def from_trees(path: Path, split: Split) -> Iterator[Asked]:
    """Each follow-up question, with the condition of ours that it matches and with ShARC's own spans."""
    for tree in sharc.read_trees(path):
        if sharc.is_validation(tree.rule_text) == (split == "validation"):
            yield from aligned(tree)
            for question, spans in tree.spans.items():
                yield from (Asked(Condition("", span), question) for span in spans)


def aligned(tree: sharc.Tree) -> Iterator[Asked]:
    rulebook, reading = cue_reading(tree.rule_text)
    alignment = align(*reading, from_tree(tree)) if reading else None
    for question, (candidate, _) in alignment.matched.items() if alignment else ():
        above = [result for result in rulebook.results if (result.line or 0) <= candidate.span.line]
        result = next((result.text for result in reversed(above or rulebook.results)), "")
        yield Asked(Condition("", candidate.text, candidate.before, candidate.after), question, result)


def from_written(split: Split) -> Iterator[Asked]:
    """Model-written questions for the shapes that the grammar words badly."""
    text = (files("neurosym.datasets") / "bank" / "follow_ups.tsv").read_text(encoding="utf-8")
    for row in csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        if (zlib.crc32(row["condition"].encode()) % 8 == 0) == (split == "validation"):
            before = "it is" if row["result"] else ""
            yield Asked(Condition("", row["condition"], before), row["question"], row["result"] or "")


def from_bank(count: int, seed: int, split: Split) -> Iterator[Asked]:
    rng, bank = Random(f"questions {seed} {split}"), load(split)
    for _ in range(count):
        text, roll = _draw(bank, rng), rng.random()
        if roll < 0.08 and (parts := clause(text)):
            text = " ".join(negated(parts))
        elif roll < 0.2 and text.startswith("you ") and (other := _draw(bank, rng)).startswith("you "):
            joiner, second = rng.choice(("and", "or")), as_question(other)
            yield Asked(
                Condition("", f"{text} {joiner} {other.removeprefix('you ')}"),
                f"{as_question(text)[:-1]} {joiner} {second[0].lower()}{second[1:]}",
            )
            continue
        elif roll < 0.3:
            text = f"{text} {rng.choice(_QUALIFIERS)}"
        elif roll < 0.36:
            text = f"{rng.choice(_OPENINGS)} {text}"
        person = rng.choice(_OTHERS) if rng.random() < 0.35 else Person()
        question = as_question(text, person)
        if not question.startswith("Does this apply"):
            stated = f"{text} {rng.choice(_REFERENCES)}" if rng.random() < 0.06 else text
            yield Asked(Condition("", stated), question, person=person)


def _draw(bank: Bank, rng: Random) -> str:
    numeric = rng.random() < 0.35
    return (instantiate(rng.choice(bank.quantities), rng) if numeric else rng.choice(bank.entries)).text
