"""EMT's encoding: a [CLS] before each sentence, and all the sentences of a dialogue in one input."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, product

import torch
from torch import Tensor

from neurosym.core.errors import InputError
from neurosym.models.emt.config import Dialogue
from neurosym.models.entailment import EntailmentModule

MAX_WINDOWS = 32
# Windows are run a few at a time, in order of length, so that little is padding.
_BATCH = 4


@dataclass(frozen=True)
class Encoded:
    keys: Tensor  # [rule sentences, width]
    told: Tensor  # [steps, width]
    # For each rule sentence, its tokens [tokens, width] and their characters.
    tokens: list[Tensor]
    offsets: list[list[tuple[int, int]]]


@dataclass(frozen=True)
class _Plan:
    """A dialogue's sentences as token ids, those of the rule first, and the sentences of each window."""

    sentences: list[list[int]]
    offsets: list[list[tuple[int, int]]]
    windows: list[tuple[list[int], list[int]]]


def encode(encoder: EntailmentModule, dialogues: Sequence[Dialogue], pooled: bool) -> list[Encoded]:
    """A sentence that stands in several windows gets the mean of its vectors."""
    marks = encoder.tokenizer("")["input_ids"]
    plans = [_plan(encoder, dialogue, marks[0]) for dialogue in dialogues]
    inputs = []
    for n, plan in enumerate(plans):
        for told, rules in plan.windows:
            # What the user said comes first, where an NLI encoder expects the premise.
            pieces = [*(plan.sentences[i] for i in told), marks[-1:], *(plan.sentences[i] for i in rules)]
            starts = accumulate(map(len, pieces), initial=0)
            places = [
                (n, i, at) for i, at in zip([*told, None, *rules], starts, strict=False) if i is not None
            ]
            inputs.append(([token for piece in pieces for token in piece] + marks[-1:], places))
    inputs.sort(key=lambda item: len(item[0]))
    found: dict[tuple[int, int], list[Tensor]] = defaultdict(list)
    for first in range(0, len(inputs), _BATCH):
        batch = inputs[first : first + _BATCH]
        padded = encoder.tokenizer.pad(
            {"input_ids": [ids for ids, _ in batch]}, pad_to_multiple_of=8, return_tensors="pt"
        )
        for vectors, (_, places) in zip(encoder.run(padded)[1], batch, strict=True):
            for n, i, at in places:
                found[n, i].append(vectors[at : at + len(plans[n].sentences[i])])
    encoded = []
    for n, plan in enumerate(plans):
        tokens = [torch.stack(found[n, i]).mean(0) for i in range(len(plan.sentences))]
        whole = torch.stack([(own[0] + own.mean(0)) / 2 if pooled else own[0] for own in tokens])
        count = len(plan.offsets)
        encoded.append(Encoded(whole[:count], whole[count:], [t[1:] for t in tokens[:count]], plan.offsets))
    return encoded


def _plan(encoder: EntailmentModule, dialogue: Dialogue, mark: int) -> _Plan:
    """If one input cannot hold all, each run of rule sentences meets each run of what was told."""
    texts = [sentence.text for sentence in dialogue.rules]
    read = encoder.tokenizer([*texts, *dialogue.told], add_special_tokens=False, return_offsets_mapping=True)
    rules = [[mark, *ids] for ids in read["input_ids"][: len(texts)]]
    said, room = read["input_ids"][len(texts) :], encoder.max_tokens - 2
    rule_room = max(room // 2, room - sum(len(ids) + 1 for ids in said))
    longest = max(range(len(rules)), key=lambda i: len(rules[i]))
    if len(rules[longest]) > rule_room:
        raise InputError(
            f"EMT reads {encoder.max_tokens} tokens at once, and this is too long to set beside the "
            f"scenario: {texts[longest][:60]}..."
        )
    told_room = room - min(rule_room, sum(map(len, rules)))
    # A text that is too long for a window becomes several steps of the memory.
    size = told_room - 1
    told = [[mark, *ids[at : at + size]] for ids in said for at in range(0, max(1, len(ids)), size)]
    windows = list(product(_packed(told, told_room, len(rules)), _packed(rules, rule_room, 0)))
    if len(windows) > MAX_WINDOWS:
        raise InputError(
            f"This rule and scenario need {len(windows)} windows of {encoder.max_tokens} tokens, and EMT "
            f"reads at most {MAX_WINDOWS}. Shorten the scenario, or use the default model."
        )
    return _Plan(rules + told, read["offset_mapping"][: len(texts)], windows)


def _packed(sentences: Sequence[list[int]], room: int, first: int) -> list[list[int]]:
    """The sentences' numbers, counted from `first`, in runs that fit the room."""
    runs: list[list[int]] = [[]]
    used = 0
    for i, ids in enumerate(sentences, start=first):
        if used + len(ids) > room:
            runs.append([])
            used = 0
        runs[-1].append(i)
        used += len(ids)
    return runs
