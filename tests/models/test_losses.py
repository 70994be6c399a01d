from dataclasses import replace

import pytest
import torch

from neurosym.core.case import Case, Example
from neurosym.core.lessons import Schedule
from neurosym.models import adapters
from neurosym.models.config import PARTS, Config
from neurosym.models.training.losses import Objective
from neurosym.models.treasoner import TReasoner
from neurosym.training import decisions
from neurosym.training.readings import cue_reading

RULES = "You can get it if:\n- you rent a flat\n- you have a car"
EXAMPLES = [
    Example(Case(RULES, "Can I get it?", "I rent a flat."), "inquire"),
    Example(Case(RULES, "Can I get it?", "I do not have a car."), "no"),
]


def losses_of(backbone, **settings):
    torch.manual_seed(0)
    model = TReasoner(Config(backbone=str(backbone), adapted_layers=1, **settings)).eval()
    adapters.inject(model.entailment.network, 1, 4)
    model.requires_grad_(False)
    for parameter in model.own_parameters().values():
        parameter.requires_grad_(True)
    lessons = list(decisions.from_examples(EXAMPLES, model))
    return model, Objective(model, Schedule(1, PARTS))(lessons)


def reached(model, loss):
    model.zero_grad()
    loss.backward(retain_graph=True)
    names = [name for name, p in model.named_parameters() if p.grad is not None and p.grad.abs().sum() > 0]
    marks = {"encoder": ".lora_", "types": "structure.types", "reasoner": "reasoner.layers"}
    return {part for part, mark in marks.items() if any(mark in name for name in names)}


def test_gradients_reach_the_encoder_the_type_head_and_the_reasoner(tiny_nli):
    model, losses = losses_of(tiny_nli)
    assert reached(model, losses["label"]) == {"encoder", "reasoner"}
    assert reached(model, losses["circuit"]) == {"encoder", "types"}
    assert reached(model, losses["decision consistency"]) == {"encoder", "types", "reasoner"}
    assert reached(model, losses["set consistency"]) == {"encoder", "types", "reasoner"}


@pytest.mark.parametrize("input", ["statement", "paper", "passage"])
def test_any_encoder_learns_from_each_input(tiny_encoder, input):
    model, losses = losses_of(tiny_encoder, input=input, structured=input == "statement")
    assert reached(model, losses["label"]) == {"encoder", "reasoner"}


def test_untrained_heads_keep_the_cue_words_choice_and_can_overrule_it(tiny_nli):
    model = TReasoner(Config(backbone=str(tiny_nli), trained=("structure",))).eval()
    outline, prior = cue_reading(RULES)[1]
    chosen = model.choose(outline, prior)
    assert {c: replace(choice, doubt=0.0) for c, choice in chosen.choices.items()} == prior.choices
    assert chosen.placements == prior.placements
    model.structure.types.bias.data[3] = 9.0
    listed = outline.provisions[0].body.parts[0]
    assert (prior.choices[listed].type, model.choose(outline, prior).choices[listed].type) == ("all", "any")
