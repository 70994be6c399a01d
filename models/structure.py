"""The heads that choose among an Outline's candidates: types, negation, and each provision's place.

Their logits are corrections to the cue words' choice, and start at zero.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import torch
from torch import Tensor, nn

from neurosym.core.outline import (
    Candidate,
    Choice,
    Cue,
    Form,
    Joiner,
    LogicalType,
    Outline,
    Placement,
    Provision,
    Role,
    Structure,
)
from neurosym.models.entailment import EntailmentModule
from neurosym.models.features import one_hot

TYPES: tuple[LogicalType, ...] = get_args(LogicalType)
ROLES: tuple[Role, ...] = get_args(Role)
_PRIOR = 3.0
_WIDTH = 48
_PROJECTED = 16
_LINKS = ("or", "and", "also", "still", "only", "example")
# Saved heads have room for cues that are added later.
_FEATURES = 128
_PAIR_FEATURES = 6
# Overruling the cue words takes this probability, and less doubt than this is none.
_OVERRULE, _LEAST_DOUBT = 0.7, 0.05


@dataclass(frozen=True)
class View:
    """An Outline as tensors. Row i is `candidates[i]`; `bodies` are the rows of the provisions."""

    outline: Outline
    prior: Structure
    candidates: tuple[Candidate, ...]
    bodies: Tensor  # [provisions]
    features: Tensor  # [candidates, features]
    embeddings: Tensor  # [candidates, 2, encoder width]: of its own words, and of those that lead into it
    allowed: Tensor  # [candidates, types]
    pairs: Tensor  # [provisions, provisions, pair features]


@dataclass(frozen=True)
class Logits:
    types: Tensor  # [candidates, types]
    negation: Tensor  # [candidates]
    roles: Tensor  # [provisions, roles]
    denial: Tensor  # [provisions]
    parents: Tensor  # [provisions, provisions]


def view(outline: Outline, prior: Structure, encoder: EntailmentModule, layer: int) -> View:
    provisions = outline.provisions
    any_rule = any(placement.role != "optional" for placement in prior.placements.values())
    rows: list[tuple[Candidate, Candidate | None, int]] = []

    def visit(candidate: Candidate, parent: Candidate | None, n: int) -> None:
        rows.append((candidate, parent, n))
        for part in candidate.parts:
            visit(part, candidate, n)

    for n, provision in enumerate(provisions):
        visit(provision.body, None, n)
    features = [
        [
            *_describe(c, parent, provisions[n], prior),
            float(any_rule),
            float(n == 0),
            float(n == len(provisions) - 1),
            1 / len(provisions),
        ]
        for c, parent, n in rows
    ]
    allowed = [_allowed(candidate, prior.choices[candidate]) for candidate, _, _ in rows]
    return View(
        outline,
        prior,
        tuple(c for c, _, _ in rows),
        torch.tensor([i for i, (_, parent, _) in enumerate(rows) if parent is None]),
        nn.functional.pad(torch.tensor(features), (0, _FEATURES - len(features[0]))),
        _embed(outline, [c for c, _, _ in rows], encoder, layer),
        torch.tensor(allowed),
        torch.tensor(
            [
                [_relate(i, j, provisions, prior) for j in range(len(provisions))]
                for i in range(len(provisions))
            ]
        ),
    )


def _allowed(candidate: Candidate, cued: Choice) -> list[bool]:
    """The heads settle what the words leave open. They cannot drop a list item or turn a plain "and"."""
    listed = any(part.cue == "item" for part in candidate.parts)
    whole = (
        bool(candidate.text) and not listed and candidate.joiner not in {"clauses", "count", "none", "open"}
    )
    stated = {"and": "all", "loose and": "all", "or": "any", "loose or": "any", "count": "any", "none": "any"}
    options = {
        "optional": not listed and candidate.cue not in {"item", "body", "unless", "citation"},
        "required": whole and candidate.joiner in {"", "loose and", "loose or"},
        "all": bool(candidate.parts) and stated.get(candidate.joiner, "all") == "all",
        "any": bool(candidate.parts) and stated.get(candidate.joiner, "any") == "any",
    }
    return [options[kind] or kind == cued.type for kind in TYPES]


def _describe(
    candidate: Candidate, parent: Candidate | None, provision: Provision, prior: Structure
) -> list[float]:
    choice, placement = prior.choices[candidate], prior.placements[provision]
    siblings = parent.parts if parent else (candidate,)
    words = len(candidate.text.split())
    return [
        *one_hot(candidate.cue, get_args(Cue), 20),
        *one_hot(parent and parent.cue, get_args(Cue), 20),
        *one_hot(candidate.joiner, get_args(Joiner), 12),
        *one_hot(parent and parent.joiner, get_args(Joiner), 12),
        *one_hot(provision.form, get_args(Form), 8),
        *one_hot(provision.link, _LINKS, 8),
        *one_hot(choice.type, TYPES),
        *one_hot(parent and prior.choices[parent].type, TYPES),
        *one_hot(placement.role, ROLES),
        *one_hot(min(siblings.index(candidate), 3), range(4)),
        *one_hot(min(len(candidate.parts), 4), range(5)),
        float(choice.negated),
        float(placement.negated),
        float(candidate is siblings[-1]),
        min(words, 30) / 30,
        float(words < 3),
        float(any(prior.choices[other].type != "optional" for other in provision.body.parts)),
        float(candidate.has_list),
        float(any(c.isdigit() for c in candidate.text)),
    ]


def _relate(i: int, j: int, provisions: Sequence[Provision], prior: Structure) -> list[float]:
    """The first feature is the cue words' choice of provision j as the parent of provision i."""
    own, other = prior.placements[provisions[i]], prior.placements[provisions[j]]
    chosen = provisions[j] is (own.anchors or (provisions[i],))[0]
    return [
        float(x)
        for x in (
            chosen,
            i == j,
            provisions[j] in other.anchors,
            provisions[i].section == provisions[j].section,
            j < i,
            1 / (1 + abs(i - j)),
        )
    ]


@torch.no_grad()
def _embed(
    outline: Outline, candidates: Sequence[Candidate], encoder: EntailmentModule, layer: int
) -> Tensor:
    """Each block is encoded once, as in the paper's appendix C. A candidate is the mean of its tokens."""
    blocks = sorted({candidate.span.block for candidate in candidates})
    encoded = dict(
        zip(blocks, encoder.tokens([outline.document.blocks[b].text for b in blocks], layer), strict=True)
    )
    rows = []
    for candidate in candidates:
        starts, vectors = encoded[candidate.span.block]
        before = vectors[starts < candidate.span.start - 1][-4:]
        inside = vectors[(starts >= candidate.span.start - 1) & (starts < candidate.span.end)]
        rows.append(torch.stack([part.sum(0) / max(len(part), 1) for part in (inside, before)]))
    return nn.functional.layer_norm(torch.stack(rows), (encoder.width,)).half().cpu()


class StructureHeads(nn.Module):
    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(0.5), nn.Linear(encoder_width, _PROJECTED), nn.Tanh())
        self.hidden = nn.Sequential(nn.Linear(_FEATURES + 2 * _PROJECTED, _WIDTH), nn.GELU(), nn.Dropout(0.1))
        self.types = nn.Linear(_WIDTH, len(TYPES) + 1)
        self.roles = nn.Linear(_WIDTH, len(ROLES) + 1)
        self.parents = nn.Linear(_WIDTH, _PAIR_FEATURES)
        for head in (self.types, self.roles, self.parents):
            nn.init.zeros_(head.weight)
            nn.init.zeros_(head.bias)

    def forward(self, view: View) -> Logits:
        device = self.types.weight.device
        words = self.project(view.embeddings.to(device).float() / 4).flatten(1)
        hidden = self.hidden(torch.cat([view.features.to(device), words], -1))  # [candidates, width]
        choices = [view.prior.choices[candidate] for candidate in view.candidates]
        placements = [view.prior.placements[provision] for provision in view.outline.provisions]
        types = self.types(hidden).float()
        types = types + _PRIOR * types.new_tensor(
            [[*one_hot(c.type, TYPES), 2 * c.negated - 1] for c in choices]
        )
        bodies = hidden[view.bodies]
        roles = self.roles(bodies).float()
        roles = roles + _PRIOR * roles.new_tensor(
            [[*one_hot(p.role, ROLES), 2 * p.negated - 1] for p in placements]
        )
        pairs = view.pairs.to(device)
        parents = (pairs * self.parents(bodies).float()[:, None]).sum(-1) + 2 * _PRIOR * pairs[..., 0]
        return Logits(
            types[:, :-1].masked_fill(~view.allowed.to(device), -1e4),
            types[:, -1],
            roles[:, :-1],
            roles[:, -1],
            parents,
        )


def doubts(types: Tensor, chosen: Tensor) -> Tensor:
    """For a condition the probability of `optional`, and for a group that of the other type [candidates]."""
    rival = torch.tensor([0, 0, 3, 2], device=types.device)[chosen]
    return (types.gather(1, rival[:, None]) - types.gather(1, chosen[:, None]))[:, 0].sigmoid()


def decode(view: View, logits: Logits) -> Structure:
    """The most probable choices that make a forest: a provision's parent must be the head of a result."""
    prior = view.prior
    chosen = _overrule(logits.types, [TYPES.index(prior.choices[c].type) for c in view.candidates])
    negated = _overrule_flag(logits.negation, [prior.choices[c].negated for c in view.candidates])
    choices = {}
    for candidate, index, flag, doubt in zip(
        view.candidates,
        chosen,
        negated,
        doubts(logits.types, torch.tensor(chosen, device=logits.types.device)).tolist(),
        strict=True,
    ):
        doubtful = doubt >= _LEAST_DOUBT and candidate.joiner != "clauses" and index > 0
        choices[candidate] = Choice(TYPES[index], flag, round(min(doubt, 0.5), 2) if doubtful else 0.0)
    provisions = view.outline.provisions
    placed = [prior.placements[provision] for provision in provisions]
    roles = _overrule(logits.roles, [ROLES.index(placement.role) for placement in placed])
    denials = _overrule_flag(logits.denial, [placement.negated for placement in placed])
    cued = view.pairs[..., 0].argmax(-1).tolist()
    parents = _overrule(logits.parents, cued)
    heads = {j for i, j in enumerate(parents) if roles[i] and parents[j] == j}
    placements = {}
    for i, provision in enumerate(provisions):
        parent = (
            parents[i]
            if parents[i] in heads
            else max(heads, key=lambda j: float(logits.parents[i, j]), default=i)
        )
        anchors = (
            placed[i].anchors if parent == cued[i] and len(placed[i].anchors) > 1 else (provisions[parent],)
        )
        placements[provision] = Placement(ROLES[roles[i]], anchors if roles[i] else (), denials[i])
    return Structure(choices, placements)


def _overrule(logits: Tensor, cued: list[int]) -> list[int]:
    chances = logits.softmax(-1)
    best = chances.argmax(-1).tolist()
    return [
        new if row[new] >= _OVERRULE * (row[new] + row[old]) else old
        for row, new, old in zip(chances.tolist(), best, cued, strict=True)
    ]


def _overrule_flag(logits: Tensor, cued: list[bool]) -> list[bool]:
    return [
        bool(i)
        for i in _overrule(torch.stack([torch.zeros_like(logits), logits], -1), [int(flag) for flag in cued])
    ]
