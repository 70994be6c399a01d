"""The paper's label and condition losses (section 3.2), the circuit's likelihood, and their consistency."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as binary_loss
from torch.nn.functional import cross_entropy

from neurosym.core.lessons import CaseLesson, Lesson, MatchLesson, Schedule, StateLesson, StructureLesson
from neurosym.core.outline import Outline, Structure
from neurosym.core.rulebook import Condition
from neurosym.models import circuit, structure
from neurosym.models.goal import Slot, flatten, leaves
from neurosym.models.reasoning import DECISIONS, LABELS, Layout
from neurosym.models.treasoner import TReasoner

_IGNORED = -100
# Keeps a wrong label on a certain circuit from giving an infinite loss.
_FLOOR = 1e-3


class Objective(nn.Module):
    """Gives the named losses of a batch of lessons of one kind, and its `accuracy`, which is no loss."""

    def __init__(self, model: TReasoner, schedule: Schedule) -> None:
        super().__init__()
        self.model, self.schedule = model, schedule
        self.frozen = "entailment" not in schedule.train
        self._views: dict[int, structure.View] = {}
        self._goals: dict[CaseLesson, tuple[list[Slot], Layout]] = {}

    def forward(self, lessons: Sequence[Lesson]) -> dict[str, Tensor]:
        match lessons[0]:
            case StateLesson():
                return self._states(cast(Sequence[StateLesson], lessons))
            case MatchLesson():
                return self._relevance(cast(Sequence[MatchLesson], lessons))
            case StructureLesson():
                return self._structure(cast(Sequence[StructureLesson], lessons))
        return self._cases(cast(Sequence[CaseLesson], lessons))

    def _encode(self, pairs: Sequence[tuple[str, str]]) -> tuple[Tensor, Tensor]:
        return self.model.entailment.read(pairs) if self.frozen else self.model.entailment(pairs)

    def _states(self, lessons: Sequence[StateLesson]) -> dict[str, Tensor]:
        logits = self._encode([lesson.pair for lesson in lessons])[0]
        gold = torch.tensor(
            [(True, False, None).index(lesson.value) for lesson in lessons], device=logits.device
        )
        return {
            "state": cross_entropy(logits, gold, label_smoothing=0.02),
            "accuracy": _accuracy(logits, gold),
        }

    def _relevance(self, lessons: Sequence[MatchLesson]) -> dict[str, Tensor]:
        matches = [lesson.match for lesson in lessons]
        logits = self.model.relevance(matches, self._encode([(m.passage, m.question) for m in matches])[1])
        gold = logits.new_tensor([[lesson.relevant, bool(lesson.negated)] for lesson in lessons])
        known = logits.new_tensor([lesson.negated is not None for lesson in lessons])
        return {
            "relevance": binary_loss(logits[:, 0], gold[:, 0]),
            "polarity": binary_loss(logits[:, 1], gold[:, 1], known),
            "accuracy": ((logits[:, 0] > 0) == gold[:, 0].bool()).float().mean(),
        }

    def _view(self, outline: Outline, prior: Structure) -> structure.View:
        if id(outline) not in self._views:
            self._views[id(outline)] = self.model.view(outline, prior)
        return self._views[id(outline)]

    def _structure(self, lessons: Sequence[StructureLesson]) -> dict[str, Tensor]:
        rows: dict[str, list[tuple[Tensor, Tensor]]] = {
            name: [] for name in ("type", "negation", "role", "denial", "parent")
        }
        for lesson in lessons:
            view = self._view(lesson.outline, lesson.prior)
            logits = self.model.structure(view)
            choices = [lesson.gold.choices.get(candidate) for candidate in view.candidates]
            provisions = lesson.outline.provisions
            placements = [lesson.gold.placements.get(provision) for provision in provisions]
            used = [p if p and p.role != "optional" else None for p in placements]
            types = [structure.TYPES.index(c.type) if c else None for c in choices]
            targets: dict[str, tuple[Tensor, Sequence[int | None]]] = {
                "type": (
                    logits.types,
                    [t if t is not None and view.allowed[i, t] else None for i, t in enumerate(types)],
                ),
                "negation": (
                    _two_way(logits.negation),
                    [c.negated if c and c.type != "optional" else None for c in choices],
                ),
                "role": (logits.roles, [structure.ROLES.index(p.role) if p else None for p in placements]),
                "denial": (_two_way(logits.denial), [p.negated if p else None for p in used]),
                "parent": (logits.parents, [provisions.index(p.anchors[0]) if p else None for p in used]),
            }
            for name, (scores, gold) in targets.items():
                rows[name].append((scores, _targets(gold, scores.device)))
        losses = {name: _mean_loss(found) for name, found in rows.items()}
        decided = rows["type"] + rows["role"]
        right = torch.cat([(scores.argmax(-1) == gold)[gold != _IGNORED] for scores, gold in decided])
        return losses | {"accuracy": right.float().mean().nan_to_num()}

    def _goal(self, lesson: CaseLesson) -> tuple[list[Slot], Layout]:
        if lesson not in self._goals:
            slots = flatten(lesson.problem)
            assert slots is not None, "a goal that is too large makes no lesson"
            self._goals[lesson] = slots, self.model.lay_out(lesson.problem, slots)
        return self._goals[lesson]

    def _cases(self, lessons: Sequence[CaseLesson]) -> dict[str, Tensor]:
        goals, layouts = zip(*map(self._goal, lessons), strict=True)
        output = self.model([lesson.problem for lesson in lessons], goals, layouts, self.frozen)
        device = output.decisions.device
        gold = _targets([DECISIONS.index(lesson.decision) for lesson in lessons], device)
        labels = [
            lesson.labels.get(slots[i].node.id or "")
            for lesson, slots in zip(lessons, goals, strict=True)
            for i in leaves(slots)
        ]
        label_logits = torch.cat(output.labels)
        losses = {
            "label": cross_entropy(output.decisions, gold),
            "condition": _mean_loss(
                [(label_logits, _targets([LABELS.index(x) if x else None for x in labels], device))]
            ),
        }
        if self.schedule.circuit or self.schedule.consistency:
            solved = [
                circuit.evaluate(slots, states, self._doubts(lesson, slots))
                for lesson, slots, states in zip(lessons, goals, output.states, strict=True)
            ]
            decisions = torch.stack([chances for chances, _ in solved])  # [cases, 3]
            asked = torch.cat([chances for _, chances in solved])  # [conditions]
            neural_asked = label_logits.softmax(-1)[:, LABELS.index("to_check")]
            losses["circuit"] = self.schedule.circuit * nn.functional.nll_loss(
                (decisions + _FLOOR).log(), gold
            )
            losses["decision consistency"] = self.schedule.consistency * _divergence(
                output.decisions.softmax(-1), decisions
            )
            losses["set consistency"] = self.schedule.consistency * _divergence(
                torch.stack([neural_asked, 1 - neural_asked], -1), torch.stack([asked, 1 - asked], -1)
            )
        return losses | {"accuracy": _accuracy(output.decisions, gold)}

    def _doubts(self, lesson: CaseLesson, slots: list[Slot]) -> Tensor:
        """Where the type head is trained, they come from it, so that the decision's loss reaches it."""
        stored = torch.tensor([slot.node.doubt for slot in slots], device=self.model.entailment.device)
        if "structure" not in self.schedule.train or lesson.reading is None:
            return stored
        view = self._view(*lesson.reading)
        row = {candidate: i for i, candidate in enumerate(view.candidates)}
        traced = [
            (i, row[origin])
            for i, slot in enumerate(slots)
            if (origin := slot.node.origin) is not None and origin in row
        ]
        if not traced:
            return stored
        nodes = [slots[i].node for i, _ in traced]
        chosen = ["required" if isinstance(node, Condition) else node.kind for node in nodes]
        types = self.model.structure(view).types[[n for _, n in traced]]
        doubts = structure.doubts(
            types, _targets([structure.TYPES.index(kind) for kind in chosen], stored.device)
        )
        return stored.index_put((_targets([i for i, _ in traced], stored.device),), doubts)


def _targets(values: Sequence[int | None], device: torch.device) -> Tensor:
    return torch.tensor([_IGNORED if value is None else int(value) for value in values], device=device)


def _two_way(logits: Tensor) -> Tensor:
    return torch.stack([torch.zeros_like(logits), logits], -1)


def _mean_loss(rows: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    total = torch.stack([cross_entropy(scores, gold, reduction="sum") for scores, gold in rows]).sum()
    return total / max(1, sum(int((gold != _IGNORED).sum()) for _, gold in rows))


def _accuracy(logits: Tensor, gold: Tensor) -> Tensor:
    return (logits.argmax(-1) == gold).float().mean()


def _divergence(first: Tensor, second: Tensor) -> Tensor:
    """The mean of the two Kullback-Leibler divergences, so that each side learns from the other."""
    return ((first - second) * ((first + _FLOOR).log() - (second + _FLOOR).log())).sum(-1).mean() / 2
