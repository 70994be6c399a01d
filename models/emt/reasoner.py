"""EMT in the pipeline: it gives the states and the neural decision, and TReasoner's heads read the rules."""

from dataclasses import replace
from functools import lru_cache

import torch

from neurosym.core.reading import NeuralReading, Problem, State, Thresholds
from neurosym.models.config import Config
from neurosym.models.emt.config import DECISIONS, Dialogue, rule_sentences
from neurosym.models.emt.model import Emt
from neurosym.models.emt.tracker import Tracked
from neurosym.models.goal import Slot
from neurosym.models.treasoner import TReasoner

_CACHED_DIALOGUES = 64


class EmtReasoner(TReasoner):
    def __init__(self, config: Config, emt: Emt) -> None:
        # TReasoner's calibration was fitted to its own confidence.
        super().__init__(replace(config, calibration=()))
        self.emt = emt
        self.track = lru_cache(_CACHED_DIALOGUES)(self._track)

    @torch.no_grad()
    def _track(self, dialogue: Dialogue) -> Tracked:
        tracked: Tracked = self.emt([dialogue])[0]
        return tracked

    def reason(self, problem: Problem, slots: list[Slot]) -> tuple[dict[str, State], NeuralReading | None]:
        """Facts, matched follow-up answers and arithmetic stand. Every other state is the tracker's."""
        rules, config = rule_sentences(problem.result, problem.negated), self.emt.config
        if rules is None:
            return dict(problem.evidence.states), None
        tracked = self.track(Dialogue(rules, problem.told))
        thresholds = Thresholds(config.entailed_threshold, config.contradicted_threshold)
        read: dict[str, State] = {}
        for sentence, (yes, no, unknown) in zip(rules, tracked.states.softmax(-1).tolist(), strict=True):
            if sentence.condition is not None:
                state = State(yes, no, unknown, thresholds.value(yes, no), "scenario")
                read.setdefault(sentence.condition, state)
        settled = {
            key: state
            for key, state in problem.evidence.states.items()
            if state.value is not None and key not in problem.evidence.pairs
        }
        # With only a question, the tracker has nothing to read a state from.
        states = (read if any(text.strip() for text in problem.told[1:]) else {}) | settled
        # Its decision must not overrule what it has not been told.
        if any(_is_untold(state, problem) for state in settled.values()):
            return states, None
        # Relevance has been decided already.
        decisions = dict(zip(DECISIONS, tracked.decision[:-1].softmax(-1).tolist(), strict=False))
        to_check = {key: state.unknown for key, state in read.items()}
        if (first := rules[tracked.span().sentence].condition) is not None:
            to_check = {first: 1.0} | {key: chance for key, chance in to_check.items() if key != first}
        return states, NeuralReading(decisions, to_check, config.neural_weight)


def _is_untold(state: State, problem: Problem) -> bool:
    """Whether it rests on what the tracker did not read: a fact, or a later turn of a conversation."""
    if state.basis == "history":
        return not any(state.evidence in text for text in problem.told)
    return state.basis != "arithmetic"
