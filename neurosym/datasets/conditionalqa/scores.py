"""The official scores, and the precision and recall of conditions. All are between 0 and 1."""

import math
import re
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import networkx as nx

from neurosym.datasets.conditionalqa.files import Reply

Replies = Sequence[Reply]
_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Scores:
    em: float
    f1: float
    em_with_conditions: float
    f1_with_conditions: float


def score_question(gold: Replies, predicted: Replies | None) -> Scores:
    """Each score takes its own best pairing of answers. A missing prediction, None, scores nothing."""
    if predicted is None or not gold:
        return Scores(*[float(predicted is not None and not predicted)] * 4)
    padded = [*predicted, *[Reply("")] * (len(gold) - len(predicted))]
    tables = [[_score_reply(truth, guess) for guess in padded] for truth in gold]
    scale = math.exp(1 - len(padded) / len(gold)) / len(gold)
    return Scores(*(scale * _best([[pair[n] for pair in row] for row in tables]) for n in range(4)))


def mean_scores(pairs: Sequence[tuple[Replies, Replies | None]]) -> Scores | None:
    """Over (gold, predicted) pairs. None if there are none."""
    rows = [vars(score_question(gold, predicted)).values() for gold, predicted in pairs]
    return Scores(*map(fmean, zip(*rows, strict=True))) if rows else None


def condition_scores(pairs: Sequence[tuple[Replies, Replies | None]]) -> tuple[float | None, float | None]:
    """Precision and recall, counted over each question's conditions, whichever answer they belong to."""
    sets = [(_conditions(gold), _conditions(predicted or ())) for gold, predicted in pairs]
    right = sum(len(gold & ours) for gold, ours in sets)
    offered, wanted = sum(len(ours) for _, ours in sets), sum(len(gold) for gold, _ in sets)
    return right / offered if offered else None, right / wanted if wanted else None


def is_conditional(replies: Replies) -> bool:
    return bool(_conditions(replies))


def normalised(text: str) -> list[str]:
    """SQuAD's tokens."""
    return re.sub(r"\b(a|an|the)\b", " ", text.lower().translate(_PUNCTUATION)).split()


def _conditions(replies: Replies) -> set[str]:
    return {condition for reply in replies for condition in reply.conditions}


def _score_reply(gold: Reply, predicted: Reply) -> tuple[float, float, float, float]:
    truth, guess = normalised(gold.text), normalised(predicted.text)
    em, f1 = float(truth == guess), _f1(Counter(truth), Counter(guess))
    conditions = _f1(Counter(set(gold.conditions)), Counter(set(predicted.conditions)))
    return em, f1, em * conditions, f1 * conditions


def _f1(gold: Counter[str], predicted: Counter[str]) -> float:
    size = gold.total() + predicted.total()
    return 2 * (gold & predicted).total() / size if size else 1.0


def _best(table: Sequence[Sequence[float]]) -> float:
    """The official script tries every permutation, which gives the same."""
    if len(table) == 1:
        return max(table[0])
    graph: nx.Graph[int] = nx.Graph()
    for row, scores in enumerate(table):
        graph.add_weighted_edges_from((row, column, s) for column, s in enumerate(scores, len(table)) if s)
    return math.fsum(graph.edges[edge]["weight"] for edge in nx.max_weight_matching(graph))
