"""CondNLI, from appendix A of the TReasoner paper: flat rules whose sentences are letters or NLI pairs."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from neurosym.core.case import Case, Example
from neurosym.core.context import Context, ContextLesson, Premise, Relation, Stated, paper_label
from neurosym.core.errors import InputError
from neurosym.core.rulebook import Condition, Group, Result, Rulebook, negate
from neurosym.datasets.entries import Split
from neurosym.datasets.generated import Generated, solve
from neurosym.datasets.records import read_records, text_field

# By relation, (premise, hypothesis) pairs.
NliPairs = Mapping[Relation, Sequence[tuple[str, str]]]

_RELATIONS: tuple[Relation, ...] = ("entailment", "contradiction", "neutral")
_CONDITION_LETTERS = "ABCDEFGHIJKLMNOPQRST"
_RESULT_LETTERS = "UVWXYZ"
_MAX_RESULTS = 3
_PREFIXES = {"entailment": "", "contradiction": "not ", "neutral": "maybe "}
_TRIES = 200


@dataclass(frozen=True)
class CondNli:
    generated: Generated
    # The paper's own input and labels.
    lesson: ContextLesson


@dataclass(frozen=True)
class _Slot:
    letter: str
    negated: bool
    fact: bool | None


@dataclass(frozen=True)
class _Template:
    groups: tuple[tuple[Literal["all", "any"], tuple[_Slot, ...]], ...]
    # A letter for each group's result, and one more for a question about none of them.
    results: tuple[str, ...]
    asked: int | None
    relation: Relation


def read_multinli(path: Path) -> NliPairs:
    """MultiNLI's official JSON lines. Pairs on which its annotators did not agree are left out."""
    pairs: dict[Relation, list[tuple[str, str]]] = {relation: [] for relation in _RELATIONS}
    for where, record in read_records(path):
        label = text_field(record, "gold_label", where)
        if label != "-" and label not in pairs:
            raise InputError(f'{where}: "gold_label" must be entailment, contradiction, neutral or "-".')
        premise, hypothesis = (
            _tidied(text_field(record, key, where, required=False), bool(record.get("tokenized")))
            for key in ("sentence1", "sentence2")
        )
        for relation in pairs:
            if relation == label and premise and hypothesis:
                pairs[relation].append((premise, hypothesis))
    if missing := [relation for relation, found in pairs.items() if not found]:
        raise InputError(f'{path} has no "sentence1" and "sentence2" labelled {" or ".join(missing)}.')
    return pairs


def pool(pairs: NliPairs, split: Split | None, size: int | None = None) -> NliPairs:
    """A fifth of the premises are for validation. `size` limits the pairs, to a third for each relation."""
    kept: dict[Relation, list[tuple[str, str]]] = {}
    for relation, found in pairs.items():
        own = [
            p for p in found if split in (None, "train" if zlib.crc32(p[0].encode()) % 5 else "validation")
        ]
        Random("condnli pool").shuffle(own)
        kept[relation] = own[: size and size // len(pairs)]
    return kept


def generate(
    count: int,
    seed: int,
    *,
    conditions: int = 6,
    min_conditions: int = 1,
    nli: Path | NliPairs | None = None,
    templates: int | None = None,
) -> Iterator[CondNli]:
    """Yield examples with up to `conditions` conditions in all: in letters, or with `nli` in sentences.

    With `templates` (the paper has 65), every seed draws from the same fixed set of that many. Without it,
    each example has a template of its own.
    """
    if count < 0:
        raise InputError(f"The number of examples cannot be negative, but it is {count}.")
    if not 1 <= min_conditions <= conditions:
        raise InputError(f"The number of conditions must be 1 or more, not {min_conditions} to {conditions}.")
    if templates is not None and templates < 1:
        raise InputError(f"The number of templates must be 1 or more, but it is {templates}.")
    pairs = read_multinli(nli) if isinstance(nli, Path) else nli
    sizes = range(min_conditions, conditions + 1)
    shared = Random("condnli templates")
    fixed = [_template(sizes, shared) for _ in range(templates or 0)]
    rng = Random(f"condnli {seed}")
    drawn = (rng.choice(fixed) if fixed else _template(sizes, rng) for _ in range(count))
    # Sentences have a stream of their own, so one seed gives the same templates in both forms.
    words = Random(f"condnli words {seed}")
    return (_instance(template, pairs, f"condnli-{seed}-{at}", words) for at, template in enumerate(drawn))


def _template(sizes: range, rng: Random) -> _Template:
    size = rng.choice(sizes)
    cuts = sorted(rng.sample(range(1, size), rng.randrange(min(size, _MAX_RESULTS))))
    # Letters are drawn, so that training on few conditions meets all the letters of a test on many.
    letters = rng.sample(range(max(size, len(_CONDITION_LETTERS))), size)
    groups = []
    for start, stop in zip([0, *cuts], [*cuts, size], strict=True):
        kind: Literal["all", "any"] = "all" if rng.random() < 0.5 else "any"
        # With a fixed chance, nearly every long group would hold a fact that settles it.
        settling = 0.35 / (stop - start)
        slots = []
        for at in range(start, stop):
            negated = rng.random() < 0.25
            holds = rng.choices((kind == "any", kind == "all", None), (settling, 0.6 - settling, 0.4))[0]
            slots.append(_Slot(_letter(letters[at]), negated, None if holds is None else holds != negated))
        groups.append((kind, tuple(slots)))
    asked = rng.randrange(len(groups)) if rng.random() < 0.85 else None
    relation = rng.choices(_RELATIONS, (2, 2, 1))[0] if asked is not None else "entailment"
    return _Template(tuple(groups), tuple(rng.sample(_RESULT_LETTERS, len(groups) + 1)), asked, relation)


def _letter(at: int) -> str:
    lap, place = divmod(at, len(_CONDITION_LETTERS))
    return _CONDITION_LETTERS[place] + (str(lap + 1) if lap else "")


def _instance(template: _Template, pairs: NliPairs | None, name: str, rng: Random) -> CondNli:
    used: set[str] = set()

    def fill(letter: str, relation: Relation) -> tuple[str, str]:
        if pairs is None:
            return letter, _PREFIXES[relation] + letter.lower()
        for _ in range(_TRIES if pairs.get(relation) else 0):
            premise, hypothesis = rng.choice(pairs[relation])
            if premise not in used:
                used.add(premise)
                return premise, hypothesis
        raise InputError("There are too few NLI pairs with different premises for so many conditions.")

    context, results, lines, facts = [], [], [], []
    states: dict[str, bool | None] = {}
    question = "" if template.asked is not None else fill(template.results[-1], "entailment")[1]
    for at, (kind, slots) in enumerate(template.groups):
        children, stated = [], []
        for slot in slots:
            text, fact = fill(slot.letter, "contradiction" if slot.fact is False else "entailment")
            condition = Condition(slot.letter.lower(), text, line=at + 1)
            children.append(negate(condition) if slot.negated else condition)
            stated.append(Stated(text, slot.negated))
            states[condition.id] = slot.fact
            facts += [fact] if slot.fact is not None else []
        letter = template.results[at]
        text, hypothesis = fill(letter, template.relation if at == template.asked else "entailment")
        question = hypothesis if at == template.asked else question
        context.append(Premise(tuple(stated), text, kind))
        results.append(Result(letter.lower(), text, Group(kind, tuple(children)), at + 1))
        lines.append(f"If {kind} ({(', ' if pairs is None else '; ').join(map(str, stated))}), then {text}")

    result = None if template.asked is None or template.relation == "neutral" else results[template.asked]
    negated = result is not None and template.relation == "contradiction"
    answer = solve(result, negated, states)
    relation = None if template.asked is None else template.relation
    rng.shuffle(facts)
    scenario = ", ".join(facts) if pairs is None else " ".join(map(_stopped, facts))
    asking = f"Is {question} correct?" if pairs is None else question
    case = Case("\n".join(map(_stopped, lines)), asking, scenario, id=name)
    example = Example(case, answer.decision, tuple(condition.text for condition in answer.to_check))
    lesson = ContextLesson(
        Context(tuple(context), tuple(facts), question),
        paper_label(relation, answer.decision),
        tuple(_condition_labels(template, {condition.id for condition in answer.to_check})),
        tuple(relation if at == template.asked else None for at in range(len(context))),
    )
    return CondNli(Generated(example, Rulebook(tuple(results)), result, negated, states), lesson)


def _condition_labels(template: _Template, to_check: set[str]) -> Iterator[str]:
    for at, (_, slots) in enumerate(template.groups):
        for slot in slots:
            if slot.fact is not None:
                yield "entailed" if slot.fact != slot.negated else "contradicted"
            elif at != template.asked or template.relation == "neutral":
                yield "not_mentioned"
            else:
                yield "to_check" if slot.letter.lower() in to_check else "implied"


def _stopped(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _tidied(text: str, tokenized: bool) -> str:
    text = " ".join(text.split())
    return re.sub(r" (?=[.,;:!?%)]|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=[($]) ", "", text) if tokenized else text
