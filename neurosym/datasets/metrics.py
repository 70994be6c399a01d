"""ShARC's official scores, and the scores for cases in this project's format. All are between 0 and 1."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp, log
from typing import Any

import networkx as nx

from neurosym.core.case import Decision, Example
from neurosym.core.errors import InputError
from neurosym.datasets.overlap import overlap
from neurosym.datasets.sharc import prediction

MATCH = 0.6
_ORDERS = 4


@dataclass(frozen=True)
class Predicted:
    # None for a case that failed, which counts as wrong.
    decision: Decision | None
    # The wording of each condition to check.
    to_check: tuple[str, ...] = ()
    follow_up: str | None = None


@dataclass(frozen=True)
class SharcScores:
    micro: float
    # The mean recall of the classes that occur in the gold answers.
    macro: float
    # BLEU-1 to BLEU-4, over the `bleu_count` utterances where both answers are follow-up questions.
    bleu: tuple[float, ...]
    bleu_count: int
    count: int


@dataclass(frozen=True)
class CaseScores:
    """A score is None when there was nothing to measure it on."""

    accuracy: float
    # Of the `answered` cases that were given a yes or a no, the share that were right.
    answer_precision: float | None
    answered: int
    condition_precision: float | None
    condition_recall: float | None
    condition_f1: float | None
    count: int


def score_sharc(examples: Sequence[Example], predictions: Sequence[Predicted]) -> SharcScores:
    """Score predictions as the official script scores the file that they would be written to."""
    return score_sharc_answers(
        [prediction(None, example.decision, example.follow_up)["answer"] for example in examples],
        [prediction(None, p.decision, p.follow_up)["answer"] if p.decision else None for p in predictions],
    )


def score_sharc_answers(gold: Sequence[str], predicted: Sequence[str | None]) -> SharcScores:
    """Score answer texts. Anything but exactly yes, no or irrelevant is a follow-up, even "Yes."."""
    _check_lengths(gold, predicted)
    totals: Counter[str] = Counter()
    hits: Counter[str] = Counter()
    follow_ups = []
    for truth, guess in zip(gold, predicted, strict=True):
        kind = _class(truth)
        totals[kind] += 1
        if guess is not None and _class(guess) == kind:
            hits[kind] += 1
            if kind == "follow-up":
                follow_ups.append((_tokens(truth), _tokens(guess)))
    return SharcScores(
        micro=hits.total() / len(gold),
        macro=sum(hits[kind] / total for kind, total in totals.items()) / len(totals),
        bleu=tuple(bleu(follow_ups, order) for order in range(1, _ORDERS + 1)),
        bleu_count=len(follow_ups),
        count=len(gold),
    )


def bleu(pairs: Sequence[tuple[Sequence[str], Sequence[str]]], order: int) -> float:
    """Corpus BLEU of (reference, candidate) token lists, with add-one smoothing on every order."""
    reference_length, length = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    if not length:
        return 0.0
    log_precision = 0.0
    for size in range(1, order + 1):
        matches = sum((_grams(reference, size) & _grams(ours, size)).total() for reference, ours in pairs)
        possible = sum(max(0, len(ours) - size + 1) for _, ours in pairs)
        log_precision += log((matches + 1) / (possible + 1)) / order
    return exp(log_precision + min(0.0, 1 - reference_length / length))


def score_cases(examples: Sequence[Example], predictions: Sequence[Predicted]) -> CaseScores:
    """Conditions are counted over all the cases whose `to_check` is labelled."""
    _check_lengths(examples, predictions)
    pairs = list(zip(examples, predictions, strict=True))
    answers = [guess.decision == truth.decision for truth, guess in pairs if guess.decision in ("yes", "no")]
    sets = [(truth.to_check, guess.to_check) for truth, guess in pairs if truth.to_check is not None]
    matched = sum(count_matches(gold, ours) for gold, ours in sets)
    wanted, offered = sum(len(gold) for gold, _ in sets), sum(len(ours) for _, ours in sets)
    return CaseScores(
        accuracy=sum(guess.decision == truth.decision for truth, guess in pairs) / len(pairs),
        answer_precision=_ratio(sum(answers), len(answers)),
        answered=len(answers),
        condition_precision=_ratio(matched, offered),
        condition_recall=_ratio(matched, wanted),
        condition_f1=_ratio(2 * matched, wanted + offered),
        count=len(pairs),
    )


def count_matches(gold: Sequence[str], predicted: Sequence[str]) -> int:
    """The most pairs that overlap by `MATCH` or more, with no condition in two pairs."""
    graph: nx.Graph[int] = nx.Graph()
    for row, truth in enumerate(gold):
        for column, guess in enumerate(predicted, len(gold)):
            if overlap(truth, guess) >= MATCH:
                graph.add_edge(row, column)
    return len(nx.max_weight_matching(graph, maxcardinality=True))


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def _check_lengths(gold: Sequence[object], predicted: Sequence[object]) -> None:
    if not gold:
        raise InputError("There are no labelled cases to score.")
    if len(gold) != len(predicted):
        raise InputError(f"There are {len(gold)} labelled cases but {len(predicted)} predictions.")


def _class(answer: str) -> str:
    word = answer.strip().lower()
    return word if word in ("yes", "no", "irrelevant") else "follow-up"


def _grams(tokens: Sequence[str], size: int) -> Counter[tuple[str, ...]]:
    return Counter(tuple(tokens[at : at + size]) for at in range(len(tokens) - size + 1))


def _tokens(text: str) -> list[str]:
    return [token.text.lower() for token in _tokenizer()(text) if not token.is_space]


@cache
def _tokenizer() -> Callable[[str], Any]:
    import spacy

    return spacy.blank("en").tokenizer
