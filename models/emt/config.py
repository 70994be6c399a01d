"""EMT's settings and its inputs. Nothing here needs torch."""

from dataclasses import dataclass
from typing import Any

from neurosym.core.case import Decision
from neurosym.core.reading import Evidence, Problem
from neurosym.core.rulebook import Condition, Result
from neurosym.models.goal import flatten
from neurosym.models.settings import parse_settings

KIND = "emt"
DECISIONS: tuple[Decision, ...] = ("yes", "no", "inquire", "irrelevant")


@dataclass(frozen=True)
class EmtConfig:
    backbone: str = "cross-encoder/nli-deberta-v3-xsmall"
    # How many of the encoder's top layers get LoRA adapters, and their rank.
    adapted_layers: int = 6
    rank: int = 16
    # Whether the mean of a sentence's tokens is added to its [CLS] vector, which alone is the paper's.
    pooled: bool = False
    # The paper's λ1 and λ2.
    entailment_weight: float = 1.0
    span_weight: float = 1.0
    # See `Thresholds` and `NeuralReading.weight`.
    entailed_threshold: float = 0.7
    contradicted_threshold: float = 0.9
    neural_weight: float = 0.5
    trained: tuple[str, ...] = ()


def parse_config(values: dict[str, Any]) -> EmtConfig:
    config = parse_settings(EmtConfig, values)
    if not config.rank or max(config.entailed_threshold, config.contradicted_threshold) > 1:
        raise ValueError("rank cannot be 0, and a threshold cannot be above 1")
    return config


@dataclass(frozen=True)
class RuleSentence:
    text: str
    # The id of the condition that it states, if it states one.
    condition: str | None = None


@dataclass(frozen=True)
class Dialogue:
    rules: tuple[RuleSentence, ...]
    # The question, the scenario and each follow-up turn.
    told: tuple[str, ...]


@dataclass(frozen=True)
class Span:
    """Characters of one rule sentence."""

    sentence: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class DialogueLesson:
    dialogue: Dialogue
    decision: Decision
    # By rule sentence, the states that are labelled. None is the label "unknown".
    states: dict[int, bool | None]
    # What the follow-up question asks about, where that is known.
    span: Span | None


def rule_sentences(result: Result, negated: bool) -> tuple[RuleSentence, ...] | None:
    """The result, then each group and condition of its rule in order. None if the rule is too large."""
    slots = flatten(Problem(result, False, Evidence({}, {})))
    if slots is None:
        return None
    sentences = [RuleSentence(f"{result.text} {'unless' if negated else 'if'}")]
    for slot in slots:
        node, sign = slot.node, "not: " if slot.negated else ""
        if not isinstance(node, Condition):
            needed = f"at least {node.k}" if node.kind == "at_least" else node.kind
            sentences.append(RuleSentence(f"{sign}{needed} of these {len(slot.children)}"))
        elif node.opaque:
            sentences.append(RuleSentence(f"{sign}an unread passage applies"))
        else:
            sentences.append(RuleSentence(sign + node.statement, node.id))
    return tuple(sentences)
