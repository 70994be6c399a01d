"""Finds the choice among an Outline's candidates that comes nearest to a gold rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from neurosym.core.outline import Candidate, Choice, Outline, Placement, Provision, Structure
from neurosym.core.rulebook import Condition, Group, Node
from neurosym.datasets.sharc import Branch, Tree
from neurosym.grammar.follow_ups import from_question
from neurosym.grammar.topics import content
from neurosym.history import opposed

# The least F1 of content words at which a candidate is a gold condition.
_MATCH = 0.4
_SAMPLES = 40
Values = Mapping[str, bool]


@dataclass(frozen=True)
class Gold:
    """A rule known by its behaviour: for some values of its conditions, whether it holds."""

    # Each condition's wording, by its name in the samples.
    conditions: Mapping[str, str]
    samples: Sequence[tuple[Values, bool]]


@dataclass(frozen=True)
class Alignment:
    # Only the matched conditions, and the groups and provisions above them.
    structure: Structure
    # By name, the candidate of each gold condition, and whether it says the opposite.
    matched: Mapping[str, tuple[Candidate, bool]]
    # Whether the gold rule is the opposite of the result, and whether all the samples then come out right.
    negated: bool
    exact: bool

    def decide(self, values: Values) -> bool | None:
        known = {
            candidate: values[name] != flip
            for name, (candidate, flip) in self.matched.items()
            if name in values
        }
        value = _holds(self.structure, known)
        return None if value is None else value != self.negated


def from_tree(tree: Tree) -> Gold:
    def paths(node: Branch | bool, values: dict[str, bool]) -> Iterator[tuple[Values, bool]]:
        if isinstance(node, bool):
            yield values, node
        else:
            yield from paths(node.yes, {**values, node.ask: True})
            yield from paths(node.no, {**values, node.ask: False})

    samples = list(paths(tree.root, {}))
    return Gold({ask: from_question(ask) for values, _ in samples for ask in values}, samples)


def from_rule(rule: Node) -> Gold:
    """A definition that the rule refers to counts as one condition."""
    wording: dict[str, str] = {}

    def holds(node: Node, values: dict[str, bool], rng: Random, chance: float) -> bool:
        if isinstance(node, Condition) or (node.id and node is not rule):
            wording[node.id or ""] = node.statement if isinstance(node, Condition) else node.text
            return values.setdefault(node.id or "", rng.random() < chance)
        met = [holds(child, values, rng, chance) for child in node.children]
        return not met[0] if node.kind == "not" else sum(met) >= _threshold(node)

    rng, samples = Random(0), []
    for n in range(_SAMPLES):
        values: dict[str, bool] = {}
        samples.append((values, holds(rule, values, rng, (0.25, 0.5, 0.75)[n % 3])))
    return Gold(wording, samples)


def _threshold(group: Group) -> int:
    return {"all": len(group.children), "any": 1}.get(group.kind, group.k or 1)


def align(outline: Outline, prior: Structure, gold: Gold) -> Alignment | None:
    matched = _match(outline, prior, gold)
    if not matched:
        return None
    chosen = {candidate for candidate, _ in matched.values()}
    choices: dict[Candidate, Choice] = {}
    provisions = [p for p in outline.provisions if _keep(p.body, chosen, prior, choices)]
    anchors = next(
        (prior.placements[p].anchors for p in provisions if prior.placements[p].anchors), (provisions[0],)
    )
    placements = {}
    for provision in provisions:
        cued = prior.placements[provision]
        placements[provision] = Placement(
            "way" if cued.role == "optional" else cued.role, anchors[:1], cued.negated
        )
    base = Structure(choices, placements)
    best: tuple[float, Alignment] | None = None
    edits = list(_edits(base))[:14]
    for some in (c for size in range(3) for c in combinations(edits, size)):
        structure = Structure(dict(choices), dict(placements))
        for _, key, change in some:
            structure = _edited(structure, key, change)
        for negated in (False, True):
            alignment = Alignment(structure, matched, negated, False)
            wrong = sum(alignment.decide(values) != holds for values, holds in gold.samples)
            cost = 10 * wrong + sum(price for price, _, _ in some) + 0.1 * negated
            if best is None or cost < best[0]:
                best = cost, replace(alignment, exact=not wrong)
        if best is not None and best[0] < 1:
            break
    return best[1] if best else None


def _match(outline: Outline, prior: Structure, gold: Gold) -> dict[str, tuple[Candidate, bool]]:
    scored = []
    for provision in outline.provisions:
        used = prior.placements[provision].role != "optional"
        for candidate in provision.body.walk():
            if (
                not candidate.text
                or candidate.joiner == "clauses"
                or any(part.cue == "item" for part in candidate.parts)
            ):
                continue
            bonus = 0.08 * (prior.choices[candidate].type == "required") + 0.05 * used
            for name, wording in gold.conditions.items():
                score = max(
                    _f1(content(wording), content(text)) for text in (candidate.text, candidate.statement)
                )
                if score >= _MATCH:
                    scored.append((score + bonus, name, candidate))
    matched: dict[str, tuple[Candidate, bool]] = {}
    for _, name, candidate in sorted(scored, key=lambda item: -item[0]):
        overlaps = any(
            candidate in other.walk() or other in candidate.walk() for other, _ in matched.values()
        )
        if name not in matched and not overlaps:
            matched[name] = candidate, opposed(gold.conditions[name], candidate.statement)
    return matched


def _f1(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / max(1, len(first) + len(second))


def _keep(
    candidate: Candidate, chosen: set[Candidate], prior: Structure, choices: dict[Candidate, Choice]
) -> bool:
    cued = prior.choices[candidate]
    if candidate in chosen:
        choices[candidate] = Choice("required", cued.negated)
    elif sum(_keep(part, chosen, prior, choices) for part in candidate.parts):
        split = "any" if candidate.joiner.endswith("or") or candidate.joiner == "open" else "all"
        choices[candidate] = (
            cued if cued.type in ("all", "any") else Choice("any" if split == "any" else "all", cued.negated)
        )
    return candidate in choices


def _edits(structure: Structure) -> Iterator[tuple[float, Candidate | Provision, str]]:
    """What the search may change, with its price. The cue words are seldom wrong about a "not"."""
    for candidate, choice in structure.choices.items():
        if (
            choice.type != "required"
            and candidate.k is None
            and sum(part in structure.choices for part in candidate.parts) > 1
        ):
            yield 1.0, candidate, "type"
    for provision in list(structure.placements)[1:]:
        yield 1.0, provision, "type"
        yield 1.5, provision, "negation"
    for candidate in structure.choices:
        if candidate.cue in ("if", "unless", "phrase", "who", "noun", "main", "must"):
            yield 2.0, candidate, "negation"


def _edited(structure: Structure, key: Candidate | Provision, change: str) -> Structure:
    if isinstance(key, Candidate):
        choice = structure.choices[key]
        choice = (
            replace(choice, negated=not choice.negated)
            if change == "negation"
            else replace(choice, type="any" if choice.type == "all" else "all")
        )
        return replace(structure, choices={**structure.choices, key: choice})
    placement = structure.placements[key]
    if change == "negation":
        placement = replace(
            placement, role="way" if placement.negated else "requirement", negated=not placement.negated
        )
    else:
        placement = replace(placement, role="requirement" if placement.role == "way" else "way")
    return replace(structure, placements={**structure.placements, key: placement})


def _at_least(k: int, values: Sequence[bool | None], negated: bool = False) -> bool | None:
    if values.count(True) >= k:
        return not negated
    return None if values.count(True) + values.count(None) >= k else negated


def _value(candidate: Candidate, structure: Structure, known: Mapping[Candidate, bool]) -> bool | None:
    choice = structure.choices[candidate]
    if choice.type == "required":
        return _at_least(1, [known.get(candidate)], choice.negated)
    values = [_value(part, structure, known) for part in candidate.parts if part in structure.choices]
    return _at_least(
        min(candidate.k or 1, len(values)) if choice.type == "any" else len(values), values, choice.negated
    )


def _holds(structure: Structure, known: Mapping[Candidate, bool]) -> bool | None:
    parts: dict[str, list[bool | None]] = {"way": [], "requirement": []}
    last = "requirement"
    for provision, placement in structure.placements.items():
        value = _at_least(1, [_value(provision.body, structure, known)], placement.negated)
        if placement.role != "exception":
            last = placement.role
            parts[last].append(value)
        elif last == "requirement" and parts[last]:
            parts[last][-1] = _at_least(1, [parts[last][-1], value])
        else:
            parts["requirement"].append(_at_least(1, [value], negated=True))
    values = parts["requirement"] + ([_at_least(1, parts["way"])] if parts["way"] else [])
    return _at_least(len(values), values)


def labels(outline: Outline, prior: Structure, alignments: Sequence[Alignment], complete: bool) -> Structure:
    """The labels that alignments give.

    Unless the gold rules are `complete`, what the cue words kept and the gold never asks about gets no
    label: ShARC's trees skip list items, and a model would learn to drop requirements.
    """
    choices: dict[Candidate, Choice] = {}
    placements: dict[Provision, Placement] = {}
    for alignment in alignments:
        for candidate, choice in alignment.structure.choices.items():
            # With one part left, or samples that still come out wrong, the search says nothing of a type.
            kept = sum(part in alignment.structure.choices for part in candidate.parts)
            if (
                choice.type == "required"
                or (alignment.exact and kept > 1)
                or prior.choices[candidate].type in ("optional", "required")
                or len(candidate.parts) == 1
            ):
                choices[candidate] = choice
        placements.update(alignment.structure.placements)
    touched = {candidate for alignment in alignments for candidate in alignment.structure.choices}
    for provision in outline.provisions:
        cued = prior.placements[provision]
        if provision not in placements and cued.role == "optional":
            placements[provision] = cued
        elif (
            provision not in placements
            and complete
            and not any(part.cue == "pointer" for part in provision.body.walk())
        ):
            placements[provision] = Placement("optional")
        for group in provision.body.walk():
            if group in touched and choices.get(group, Choice("all")).type != "required":
                choices |= {
                    part: Choice("optional")
                    for part in group.parts
                    if part not in touched and prior.choices[part].type == "optional"
                }
    return Structure(choices, placements)
