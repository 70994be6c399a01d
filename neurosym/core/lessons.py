"""Labelled inputs for each part of the model, and the settings of one stage of training."""

from collections.abc import Mapping
from dataclasses import dataclass

from neurosym.core.abduction import Verdict
from neurosym.core.matching import Match
from neurosym.core.outline import Outline, Structure
from neurosym.core.reading import Pair, Problem


@dataclass(frozen=True, eq=False)
class StateLesson:
    pair: Pair
    value: bool | None


@dataclass(frozen=True, eq=False)
class MatchLesson:
    match: Match
    relevant: bool
    # None if not known.
    negated: bool | None = None


@dataclass(frozen=True, eq=False)
class StructureLesson:
    outline: Outline
    prior: Structure
    # What it leaves out is not labelled, and adds nothing to the loss.
    gold: Structure


@dataclass(frozen=True, eq=False)
class CaseLesson:
    problem: Problem
    decision: Verdict
    # By condition id, one of the paper's five labels, where known.
    labels: Mapping[str, str]
    # The Outline and the cue words' choice, where the goal was read from a document.
    reading: tuple[Outline, Structure] | None = None


Lesson = StateLesson | MatchLesson | StructureLesson | CaseLesson


@dataclass(frozen=True)
class Schedule:
    steps: int
    # The parts whose weights change.
    train: tuple[str, ...]
    batch_size: int = 16
    learning_rate: float = 1e-3
    weight_decay: float = 0.01
    # The weights of the gold decision's likelihood through the circuit, and of the two consistency terms.
    circuit: float = 1.0
    consistency: float = 1.0
    checkpoint_every: int = 100
