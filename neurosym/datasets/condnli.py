"""CondNLI, from appendix A of the TReasoner paper: flat rules whose sentences are letters or NLI pairs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from neurosym.core.case import Case, Example
from neurosym.core.errors import InputError
from neurosym.core.rulebook import Condition, Group, Result, Rulebook, negate
from neurosym.datasets.generated import Generated, solve
from neurosym.datasets.records import read_records, text_field

Relation = Literal["entailment", "contradiction", "neutral"]
Label = Literal["entailed", "contradicted", "neutral", "irrelevant"]
# By relation, (premise, hypothesis) pairs.
NliPairs = Mapping[Relation, Sequence[tuple[str, str]]]

_RELATIONS: tuple[Relation, ...] = ("entailment", "contradiction", "neutral")
_CONDITION_LETTERS = "ABCDEFGHIJKLMNOPQRST"
_RESULT_LETTERS = "UVWXYZ"
_MAX_RESULTS = 3
_PREFIXES = {"entailment": "", "contradiction": "not ", "neutral": "maybe "}
_TRIES = 200


@dataclass(frozen=True)
class Premise:
    """One part of the paper's context: conditions, a result and a logical type."""

    conditions: tuple[str, ...]
    result: str
    type: Literal["all", "any"]


@dataclass(frozen=True)
class CondNli:
    generated: Generated
    context: tuple[Premise, ...]
    facts: tuple[str, ...]
    question: str
    label: Label
    # The conditions that the label waits on, as they stand in `context`.
    unsatisfied: tuple[str, ...]
    # The place in `context` of the premise that the question is about. A neutral question has one too.
    relevant: int | None


@dataclass(frozen=True)
class _Slot:
    letter: str
    negated: bool
    fact: bool | None


@dataclass(frozen=True)
class _Template:
    groups: tuple[tuple[Literal["all", "any"], tuple[_Slot, ...]], ...]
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
    fixed = _distinct_templates(templates, sizes) if templates else []
    rng = Random(f"condnli {seed}")
    drawn = (rng.choice(fixed) if fixed else _template(sizes, rng) for _ in range(count))
    # Sentences have a stream of their own, so one seed gives the same templates in both forms.
    words = Random(f"condnli words {seed}")
    return (_instance(template, pairs, f"condnli-{seed}-{at}", words) for at, template in enumerate(drawn))


def _distinct_templates(count: int, sizes: range) -> list[_Template]:
    rng = Random("condnli templates")
    found: dict[_Template, None] = {}
    for _ in range(count * _TRIES):
        found[_template(sizes, rng)] = None
        if len(found) == count:
            return list(found)
    raise InputError(f"There are fewer than {count} templates with so few conditions.")


def _template(sizes: range, rng: Random) -> _Template:
    size = rng.choice(sizes)
    cuts = sorted(rng.sample(range(1, size), rng.randrange(min(size, _MAX_RESULTS))))
    groups = []
    for start, stop in zip([0, *cuts], [*cuts, size], strict=True):
        kind: Literal["all", "any"] = "all" if rng.random() < 0.5 else "any"
        # With a fixed chance, nearly every long group would hold a fact that settles it.
        settling = 0.35 / (stop - start)
        slots = []
        for at in range(start, stop):
            negated = rng.random() < 0.25
            holds = rng.choices((kind == "any", kind == "all", None), (settling, 0.6 - settling, 0.4))[0]
            slots.append(_Slot(_letter(at), negated, None if holds is None else holds != negated))
        groups.append((kind, tuple(slots)))
    asked = rng.randrange(len(groups)) if rng.random() < 0.85 else None
    relation = rng.choices(_RELATIONS, (2, 2, 1))[0] if asked is not None else "entailment"
    return _Template(tuple(groups), asked, relation)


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
    shown: dict[str, str] = {}
    question = (
        "" if template.asked is not None else fill(_RESULT_LETTERS[len(template.groups)], "entailment")[1]
    )
    for at, (kind, slots) in enumerate(template.groups):
        children = []
        for slot in slots:
            text, fact = fill(slot.letter, "contradiction" if slot.fact is False else "entailment")
            condition = Condition(slot.letter.lower(), text, line=at + 1)
            children.append(negate(condition) if slot.negated else condition)
            states[condition.id], shown[condition.id] = slot.fact, f"not {text}" if slot.negated else text
            facts += [fact] if slot.fact is not None else []
        letter = _RESULT_LETTERS[at]
        text, hypothesis = fill(letter, template.relation if at == template.asked else "entailment")
        question = hypothesis if at == template.asked else question
        context.append(Premise(tuple(shown[slot.letter.lower()] for slot in slots), text, kind))
        results.append(Result(letter.lower(), text, Group(kind, tuple(children)), at + 1))
        lines.append(
            f"If {kind} ({(', ' if pairs is None else '; ').join(context[-1].conditions)}), then {text}"
        )

    result = None if template.asked is None or template.relation == "neutral" else results[template.asked]
    negated = result is not None and template.relation == "contradiction"
    answer = solve(result, negated, states)
    label: Label = "irrelevant" if template.asked is None else "neutral"
    if result:
        # An open answer is the one that follows if the result holds: "entailed, if B".
        says_yes = answer.decision == "yes" or (answer.decision == "inquire" and not negated)
        label = "entailed" if says_yes else "contradicted"
    rng.shuffle(facts)
    scenario = ", ".join(facts) if pairs is None else " ".join(map(_stopped, facts))
    asking = f"Is {question} correct?" if pairs is None else question
    case = Case("\n".join(map(_stopped, lines)), asking, scenario, id=name)
    example = Example(case, answer.decision, tuple(condition.text for condition in answer.to_check))
    unsatisfied = tuple(shown[condition.id] for condition in answer.to_check)
    generated = Generated(example, Rulebook(tuple(results)), result, negated, states)
    return CondNli(generated, tuple(context), tuple(facts), question, label, unsatisfied, template.asked)


def _stopped(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _tidied(text: str, tokenized: bool) -> str:
    text = " ".join(text.split())
    return re.sub(r" (?=[.,;:!?%)]|n't\b|'(?:s|m|d|re|ve|ll)\b)|(?<=[($]) ", "", text) if tokenized else text
