"""Take away ShARC's shortcuts: the patterns that give its labels away but are false of real users."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from neurosym.core.case import Case, Example, Turn
from neurosym.core.errors import InputError
from neurosym.datasets.overlap import content_words, overlap
from neurosym.grammar.lexicon import GENERAL

# About the share of irrelevant questions in ShARC's dev set.
IRRELEVANT_SHARE = 0.07
_OPPOSITE = {"Yes": "No", "No": "Yes"}
_TRIES = 200
_ALIKE = 0.6


def add_irrelevant(examples: Sequence[Example], share: float, seed: int) -> list[Example]:
    """The examples, then `share` times as many again that ask a question from an unrelated rule text.

    A new example keeps the rule text of an old one, and two in three also keep its scenario and history, so
    that neither gives the label away.
    """
    if not 0 <= share < float("inf"):
        raise InputError(f"The share of irrelevant questions must be 0 or more, but it is {share}.")
    rng, made = Random(f"irrelevant {seed}"), []
    cases = [example.case for example in examples if example.decision != "irrelevant"]
    for number in range(round(share * len(examples))):
        pairs = ((rng.choice(cases), rng.choice(cases)) for _ in range(_TRIES if cases else 0))
        pair = next(((host, donor) for host, donor in pairs if _unrelated(donor.question, host)), None)
        if pair is None:
            raise InputError("Irrelevant questions need examples from rule texts on different subjects.")
        host, donor = pair
        context = rng.choices((host, donor, Case(host.rules)), (4, 1, 1))[0]
        history = host.history if context is host else ()
        case = Case(host.rules, donor.question, context.scenario, history, id=f"irrelevant-{seed}-{number}")
        made.append(Example(case, "irrelevant", to_check=()))
    return [*examples, *made]


def remove_shortcuts(examples: Sequence[Example], seed: int) -> list[Example]:
    """The same examples and labels, with histories and scenarios that no longer hint at the labels.

    A bare irrelevant question borrows a scenario and a history. A turn is dropped only when the evidence
    repeats it, or when another example shows that the opposite answer gives the same decision. An added
    turn is one that the decision no longer depends on, or one from an unrelated rule text.
    """
    rng = Random(f"shortcuts {seed}")
    relevant = [example for example in examples if example.decision != "irrelevant"]
    by_rules: dict[str, list[Example]] = defaultdict(list)
    for example in relevant:
        by_rules[str(example.case.rules)].append(example)
    all_turns = [turn for example in relevant for turn in example.case.history]
    changed = []
    for example in examples:
        case, neighbours = example.case, by_rules[str(example.case.rules)]
        if example.decision == "irrelevant" and relevant and not (case.scenario or case.history):
            donor = rng.choice(neighbours or relevant).case
            case = replace(case, scenario=donor.scenario, history=donor.history)
            example = replace(example, case=case, evidence=None)
        family = [other for other in neighbours if other.case.question == case.question]
        history = _thinned(example, family, rng)
        for _ in range(rng.choices((0, 1, 2), (4, 4, 2))[0]):
            if asked := _spare_question(example, history, family, all_turns, rng):
                history.append(Turn(asked, rng.choice(("Yes", "No"))))
        rng.shuffle(history)
        changed.append(replace(example, case=replace(case, history=tuple(history))))
    return changed


def _unrelated(question: str, case: Case) -> bool:
    words = content_words(question)
    # "Am I eligible?" is a fair question to ask of any rule text.
    return bool(words - content_words(" ".join(sorted(GENERAL)))) and not words & content_words(
        f"{case.rules} {case.question}"
    )


def _known(example: Example) -> set[Turn]:
    return {*example.case.history, *(example.evidence or ())}


def _thinned(example: Example, family: Sequence[Example], rng: Random) -> list[Turn]:
    history, evidence = list(example.case.history), set(example.evidence or ())
    # Without evidence, what an example's scenario adds to its history is not known.
    proofs = [
        _known(other)
        for other in family
        if other.decision == example.decision != "inquire"
        and (other.evidence is not None or not other.case.scenario)
    ]
    for turn in rng.sample(history, len(history)):
        rest = {other for other in history if other != turn} | evidence
        flipped = rest | {Turn(turn.question, _OPPOSITE.get(turn.answer, turn.answer))}
        spare = turn in evidence or (
            rest and turn not in flipped and any(proof <= flipped for proof in proofs)
        )
        if spare and rng.random() < 0.5:
            history.remove(turn)
    return history


def _spare_question(
    example: Example,
    history: Sequence[Turn],
    family: Sequence[Example],
    all_turns: Sequence[Turn],
    rng: Random,
) -> str | None:
    """A question whose answer cannot change the example's label."""
    taken = [turn.question for turn in (*history, *example.case.history, *(example.evidence or ()))]
    if example.decision in ("yes", "no") and (example.evidence is not None or not example.case.scenario):
        own = _fresh((turn.question for other in family for turn in other.case.history), taken)
        if own and rng.random() < 0.5:
            return rng.choice(own)
    foreign = [rng.choice(all_turns).question for _ in range(10 if all_turns else 0)]
    return next((asked for asked in _fresh(foreign, taken) if _unrelated(asked, example.case)), None)


def _fresh(questions: Iterable[str], taken: Sequence[str]) -> list[str]:
    return [
        asked
        for asked in dict.fromkeys(questions)
        if asked not in taken and all(overlap(asked, other) < _ALIKE for other in taken)
    ]
