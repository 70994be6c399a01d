"""The three-valued and-or evaluation, over probabilities, so that gradients pass through it.

On hard inputs with no shared conditions or constraints, it equals the solver.
"""

import torch
from torch import Tensor

from neurosym.core.rulebook import Group
from neurosym.models.goal import Slot, leaves


def evaluate(slots: list[Slot], states: Tensor, doubts: Tensor) -> tuple[Tensor, Tensor]:
    """P(yes, no, inquire) [3], and P(to check) [conditions].

    `states` [conditions, 3] holds entailed, contradicted and unknown. `doubts` [slots] holds, for a group,
    the probability of the other type and, for a condition, that of being optional.
    """
    rows = leaves(slots)
    # For each slot, the probabilities [2] that it is known to hold and known to fail, after its own `not`.
    known: dict[int, Tensor] = dict(zip(rows, states[:, :2], strict=True))
    # For each slot, the probability that its siblings leave their parent's value up to it.
    gates: dict[int, Tensor] = {0: states.new_ones(())}
    for i in reversed(range(len(slots))):
        slot = slots[i]
        if slot.children:
            children = torch.stack([known[child] for child in slot.children])  # [children, 2]
            droppable = states.new_tensor(
                [not slots[c].children and len(slot.children) > 1 for c in slot.children]
            )
            known[i], open_to = _group(slot, children, doubts[slot.children] * droppable, doubts[i])
            gates.update(zip(slot.children, open_to, strict=True))
        if slot.negated:
            known[i] = known[i].flip(0)
    for i, slot in enumerate(slots[1:], start=1):
        gates[i] = gates[i] * gates[slot.parent]
    decisions = torch.cat([known[0], 1 - known[0].sum(0, keepdim=True)]).clamp(0, 1)
    return decisions, (states[:, 2] * torch.stack([gates[i] for i in rows])).clamp(0, 1)


def _group(slot: Slot, children: Tensor, optional: Tensor, doubt: Tensor) -> tuple[Tensor, Tensor]:
    assert isinstance(slot.node, Group)
    holds, fails = children.unbind(-1)
    if slot.node.kind == "at_least":
        return _at_least(slot.node.k or 1, holds, fails)
    kept = 1 - optional
    every, every_gates = _all(optional + kept * holds, kept * fails)
    # `any` is `all` with holding and failing exchanged.
    some, some_gates = _all(optional + kept * fails, kept * holds)
    is_all = 1 - doubt if slot.node.kind == "all" else doubt
    return is_all * every + (1 - is_all) * some.flip(0), kept * (
        is_all * every_gates + (1 - is_all) * some_gates
    )


def _all(holds: Tensor, fails: Tensor) -> tuple[Tensor, Tensor]:
    others = 1 - torch.eye(len(holds), device=holds.device)  # [children, children]
    return torch.stack([holds.prod(), 1 - (1 - fails).prod()]), (1 - fails * others).prod(-1)


def _at_least(k: int, holds: Tensor, fails: Tensor) -> tuple[Tensor, Tensor]:
    count = len(holds)
    # Row i leaves child i out, and the last row leaves none out.
    masks = 1 - torch.eye(count + 1, count, device=holds.device)
    met, lost = _reaches(k, holds * masks), _reaches(count - k + 1, fails * masks)
    return torch.stack([met[-1], lost[-1]]), (1 - met - lost)[:-1]


def _reaches(k: int, chances: Tensor) -> Tensor:
    """For each row of independent events, the probability that at least k happen."""
    exactly = torch.eye(1, k, device=chances.device).expand(len(chances), k)  # [rows, k]
    for chance in chances.T[:, :, None]:
        exactly = exactly * (1 - chance) + torch.nn.functional.pad(exactly[:, :-1], (1, 0)) * chance
    return 1 - exactly.sum(-1)
