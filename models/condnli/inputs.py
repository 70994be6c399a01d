"""The two ways to give each condition of a context a state, a relation to the question and an embedding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, normalize

from neurosym.core.context import Context
from neurosym.core.reading import Pair
from neurosym.models.entailment import EntailmentModule

# An encoder's logits and embeddings for some pairs.
Encode = Callable[[Sequence[Pair]], tuple[Tensor, Tensor]]
# Entailment, contradiction, neutral, and none.
_RELATIONS = 4
_HIDDEN = 128
# The order of the states under a "not".
_TURNED = [1, 0, 2]


@dataclass(frozen=True)
class Encoded:
    """One row for each condition of each context."""

    states: Tensor  # [conditions, 3], logits
    relations: Tensor  # [conditions, 4], logits: how the condition's result bears on the question
    embeddings: Tensor  # [conditions, width]


class PaperInput(nn.Module):
    """Equation 1. The facts are part of the question, as the scenario is in appendix B."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.width = encoder_width
        self.states = nn.Linear(encoder_width, 3)
        # A "not" before the condition turns its state round. One linear head cannot learn that exclusive
        # or, so a second one reads the "not". It starts from there being none.
        self.negation = nn.Linear(encoder_width, 1)
        nn.init.zeros_(self.negation.weight)
        nn.init.constant_(self.negation.bias, -1.0)
        self.relations = nn.Linear(encoder_width, _RELATIONS)

    def forward(self, contexts: Sequence[Context], encode: Encode) -> Encoded:
        embeddings = encode([pair for context in contexts for pair in equation_1(context)])[1]
        own, negated = self.states(embeddings).float().log_softmax(-1), self.negation(embeddings).float()
        states = torch.logaddexp(own + logsigmoid(-negated), own[:, _TURNED] + logsigmoid(negated))
        return Encoded(states, self.relations(embeddings).float(), embeddings)


def equation_1(context: Context) -> list[Pair]:
    question = f"question: {context.question} facts: {', '.join(context.facts)}"
    return [
        (f"condition: {stated} type: {premise.type} result: {premise.result}", question)
        for premise in context.premises
        for stated in premise.conditions
    ]


@dataclass(frozen=True)
class _Link:
    """A condition with the fact about it, or a result with the question about it."""

    pair: Pair
    # The cosine of the two, and its lead over that of the next best condition or result.
    likeness: tuple[float, float]


class Retriever(EntailmentModule):
    """A sentence encoder, which finds the condition nearest each fact and the result nearest the question."""

    def __init__(self, name: str) -> None:
        super().__init__(name, need_nli=False)
        self._vectors: dict[str, Tensor] = {}
        self._links: dict[Context, list[tuple[_Link | None, _Link | None]]] = {}

    @torch.no_grad()
    def link(self, contexts: Sequence[Context]) -> list[tuple[_Link | None, _Link | None]]:
        """For each condition, its own link and its result's."""
        fresh = [context for context in contexts if context not in self._links]
        texts = [text for context in fresh for part in _sentences(context) for text in part]
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            for text, (_, tokens) in zip(new, self.tokens(new), strict=True):
                self._vectors[text] = normalize(tokens.sum(0), dim=0).cpu()
        for context in fresh:
            conditions, facts, results, question = _sentences(context)
            own, asked = self._nearest(conditions, facts), self._nearest(results, question)
            self._links[context] = [
                (own.get(n), asked.get(at)) for n, (at, _) in enumerate(context.conditions)
            ]
        return [links for context in contexts for links in self._links[context]]

    def _nearest(self, premises: Sequence[str], hypotheses: Sequence[str]) -> dict[int, _Link]:
        vectors = torch.stack([self._vectors[text] for text in premises])  # [premises, width]
        links: dict[int, _Link] = {}
        for text in hypotheses:
            cosines = (vectors * self._vectors[text]).sum(-1).tolist()
            best, second = sorted([*cosines, 0.0] if len(cosines) == 1 else cosines, reverse=True)[:2]
            at = cosines.index(max(cosines))
            if at not in links or links[at].likeness[0] < best:
                links[at] = _Link((premises[at], text), (best, best - second))
        return links


def _sentences(context: Context) -> tuple[Sequence[str], ...]:
    conditions = [stated.text for _, stated in context.conditions]
    return conditions, context.facts, [premise.result for premise in context.premises], [context.question]


class PairInput(nn.Module):
    """Equation 1 taken apart into the NLI pairs that it holds, which a frozen NLI model can judge."""

    def __init__(self) -> None:
        super().__init__()
        self.width = _HIDDEN
        self.states, self.relations = (
            nn.Sequential(nn.Linear(6, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, classes))
            for classes in (3, _RELATIONS)
        )
        self.merge = nn.Sequential(nn.Linear(_RELATIONS + 1, _HIDDEN), nn.GELU())

    def forward(self, contexts: Sequence[Context], encode: Encode, retriever: Retriever) -> Encoded:
        own, asked = (_features(links, encode) for links in zip(*retriever.link(contexts), strict=True))
        negated, is_all = own.new_tensor(
            [[s.negated, c.premises[at].type == "all"] for c in contexts for at, s in c.conditions]
        ).split(1, -1)
        states, relations = self.states(own).float(), self.relations(asked).float()
        states = torch.where(negated.bool(), states[:, _TURNED], states)
        return Encoded(states, relations, self.merge(torch.cat([relations.softmax(-1), is_all], -1)).float())


def _features(links: Sequence[_Link | None], encode: Encode) -> Tensor:
    """[links, 6], each of about unit size. A missing link is all zeros."""
    found = [link for link in links if link]
    logits = encode([link.pair for link in found])[0]
    rest = logits.new_tensor([[1.0, *(4 * x for x in link.likeness)] for link in found]).reshape(-1, 3)
    features = logits.new_zeros(len(links), 6)
    features[[link is not None for link in links]] = torch.cat([logits / 2, rest], -1)
    return features
