"""The reasoning module (TReasoner, section 3.2): a Transformer over a summary vector and the conditions.

It is told each node's parent, negation and k, and nothing that the solver concluded.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from neurosym.core.reading import Basis, Problem, State
from neurosym.core.rulebook import Group
from neurosym.models.features import one_hot
from neurosym.models.goal import Slot, leaves

DECISIONS = ("yes", "no", "inquire")
LABELS = ("entailed", "contradicted", "not_mentioned", "implied", "to_check")
_KINDS = ("summary", "condition", "all", "any", "at_least", "yes turn", "no turn")
_BASES: tuple[Basis, ...] = ("fact", "history", "arithmetic", "scenario", "assumption")
_COUNTS = 8
_FEATURES = len(_KINDS) + len(_BASES) + 3 * _COUNTS + 7
_SELF, _CHILD, _PARENT, _SIBLING, _ANCESTOR, _DESCENDANT, _OTHER = range(7)
_HEADS = 4


@dataclass(frozen=True)
class Layout:
    """The tokens of one case: the summary, each slot, then each follow-up turn that matched no condition."""

    features: Tensor  # [tokens, features]
    relations: Tensor  # [tokens, tokens]
    conditions: Tensor  # [conditions], their tokens
    opposed: Tensor  # [conditions]


def lay_out(problem: Problem, slots: list[Slot], structured: bool = True) -> Layout:
    """Without `structured`, as in the paper, the conditions are a flat set."""
    turns = problem.evidence.unmatched[-_COUNTS:]
    rows = [one_hot("summary", _KINDS)]
    rows += [
        _describe(slot, problem.evidence.states.get(slot.node.id or "", State()), structured)
        for slot in slots
    ]
    rows += [one_hot("yes turn" if said else "no turn", _KINDS) for said in turns]
    size = len(rows)
    relations = [[_SELF if i == j else _OTHER for j in range(size)] for i in range(size)]
    for i, slot in enumerate(slots if structured else [], start=1):
        for sibling in slots[slot.parent].children if slot.parent >= 0 else []:
            relations[i][sibling + 1] = _SIBLING if sibling + 1 != i else _SELF
        above, pair = slot.parent + 1, (_PARENT, _CHILD)
        while True:
            relations[i][above], relations[above][i] = pair
            if above == 0:
                break
            above, pair = slots[above - 1].parent + 1, (_ANCESTOR, _DESCENDANT)
    features = torch.tensor([row + [0.0] * (_FEATURES - len(row)) for row in rows])
    own = leaves(slots)
    return Layout(
        features,
        torch.tensor(relations),
        torch.tensor(own) + 1,
        torch.tensor([slots[i].opposed and structured for i in own]),
    )


def _describe(slot: Slot, state: State, structured: bool) -> list[float]:
    """Types and values are given as they bear on the answer: under a `not`, an `any` acts as an `all`."""
    count, k, kind = len(slot.children), 0, "condition"
    opposed = slot.opposed and structured
    if count and not structured:
        return []
    if isinstance(slot.node, Group) and count:
        k = {"all": count, "any": 1}.get(slot.node.kind, slot.node.k or 1)
        k = count - k + 1 if opposed else k
        kind = "all" if k == count else "any" if k == 1 else "at_least"
    counts = [
        x
        for n in (k, count - k + 1)
        for x in one_hot(min(n, _COUNTS) if kind == "at_least" else 0, range(1, _COUNTS + 1))
    ]
    value = (
        [0.0] * 3
        if count
        else one_hot(state.value if state.value is None else state.value != opposed, (True, False, None))
    )
    return [
        *one_hot(kind, _KINDS),
        *one_hot(state.basis, _BASES),
        *counts,
        *one_hot(min(count, _COUNTS), range(1, _COUNTS + 1)),
        *value,
        float(opposed),
        slot.node.doubt,
        k / max(count, 1),
        min(slot.depth, 5) / 5 * structured,
    ]


class ReasoningModule(nn.Module):
    def __init__(self, encoder_width: int, width: int, layers: int) -> None:
        super().__init__()
        self.describe = nn.Linear(_FEATURES, width)
        self.state = nn.Linear(3, width, bias=False)
        self.embedding = nn.Sequential(nn.Dropout(0.3), nn.Linear(encoder_width, width, bias=False))
        nn.init.zeros_(self.embedding[1].weight)  # type: ignore[arg-type]
        # Each head starts by looking at one relation, since the logic follows the tree.
        start = torch.zeros(layers, _OTHER + 1, _HEADS)
        for head, relation in enumerate((_CHILD, _CHILD, _PARENT, _ANCESTOR)):
            start[:, relation, head] = 6.0
            start[:, _SELF, head] = 3.0
        self.relation_bias = nn.Parameter(start)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.decide = nn.Linear(width, len(DECISIONS))
        self.label = nn.Linear(width, len(LABELS))

    def forward(
        self, layouts: Sequence[Layout], states: Sequence[Tensor], embeddings: Sequence[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Decision logits [cases, 3], and for each case its label logits [conditions, 5].

        For each case, `states` is [conditions, 3] and `embeddings` is [conditions, encoder width].
        """
        device = self.relation_bias.device
        counts = [len(layout.conditions) for layout in layouts]
        case = torch.repeat_interleave(torch.tensor(counts)).to(device)
        token = torch.cat([layout.conditions for layout in layouts]).to(device)
        opposed = torch.cat([layout.opposed for layout in layouts]).to(device)[:, None]
        own = torch.cat(list(states))
        read = self.state(torch.where(opposed, own[:, [1, 0, 2]], own)) + self.embedding(
            torch.cat(list(embeddings))
        )
        x = self.describe(pad_sequence([layout.features for layout in layouts], batch_first=True).to(device))
        x = x.index_put((case, token), read.to(x.dtype), accumulate=True)  # [cases, tokens, width]
        relations = torch.full((len(layouts), x.shape[1], x.shape[1]), -1, device=device)
        for n, layout in enumerate(layouts):
            relations[n, :, : len(layout.relations)] = _OTHER
            relations[n, : len(layout.relations), : len(layout.relations)] = layout.relations
        for layer, bias in zip(self.layers, self.relation_bias, strict=True):
            mask = nn.functional.embedding(relations.clamp(min=0), bias).masked_fill(
                relations[..., None] < 0, -1e4
            )
            x = layer(x, mask.permute(0, 3, 1, 2))
        x = self.norm(x)
        labels = self.label(x[case, token]).float()
        # A label is the condition's own, before any `not` above it.
        labels = torch.where(opposed, labels[:, [1, 0, 2, 3, 4]], labels)
        return self.decide(x[:, 0]).float(), list(labels.split(counts))


class _Layer(nn.Module):
    """A pre-norm Transformer layer with a learned bias on its attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.think = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.project(x).unflatten(-1, (3, _HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
        x = x + self.merge(attended.transpose(1, 2).flatten(2))
        return x + self.think(x)
