import json
from dataclasses import replace

import pytest
import torch

from neurosym import InputError, Reasoner
from neurosym.cli.main import main
from neurosym.core.case import Case, Example, Turn
from neurosym.models import loading
from neurosym.models.config import Config
from neurosym.models.emt.config import Dialogue, EmtConfig, RuleSentence
from neurosym.models.emt.encoding import encode
from neurosym.models.emt.model import Emt, EmtObjective
from neurosym.models.emt.tracker import Tracker
from neurosym.models.training.checkpoints import export
from neurosym.models.treasoner import TReasoner
from neurosym.training.dialogues import from_examples

RULES = "You can get the grant if you rent a flat and you have a car."
QUESTION = "Can I get the grant?"
RENTS = Turn("Do you rent a flat?", "Yes")
EXAMPLES = [
    Example(Case(RULES, QUESTION, history=(RENTS,)), "inquire", follow_up="Do you have a car?"),
    Example(Case(RULES, QUESTION, history=(replace(RENTS, answer="No"),)), "no"),
    Example(Case(RULES, QUESTION, history=(RENTS, Turn("Do you have a car?", "Yes"))), "yes"),
]


@pytest.fixture(scope="module")
def model(tiny_nli):
    torch.manual_seed(0)
    return Emt(EmtConfig(str(tiny_nli), pooled=True))


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_nli):
    """The folder also holds a tiny TReasoner, whose heads then stand in for the shipped ones."""
    folder = tmp_path_factory.mktemp("emt")
    (folder / "recipe.toml").write_text(
        f'format = 1\nkind = "emt"\nprecision = "fp32"\n[model]\nbackbone = "{tiny_nli.as_posix()}"\n'
        '[[stage]]\ntrain = ["encoder", "tracker"]\nsteps = 2\nbatch_size = 2\n'
        'data = [{ source = "cases", path = "cases.jsonl" }]'
    )
    row = {"rules_text": RULES, "question": QUESTION, "scenario": "I rent a flat.", "decision": "inquire"}
    (folder / "cases.jsonl").write_text(json.dumps(row | {"to_check": ["you have a car"]}))
    assert main(["train", str(folder / "recipe.toml"), "-o", str(folder)]) == 0
    export(TReasoner(Config(str(tiny_nli))), folder, "treasoner")
    return folder


def test_labels_come_from_the_follow_up_questions():
    lesson = next(from_examples(EXAMPLES))
    texts = [sentence.text for sentence in lesson.dialogue.rules]
    assert {texts[i]: state for i, state in lesson.states.items()} == {
        "you rent a flat": True,
        "you have a car": None,
    }
    assert texts[lesson.span.sentence][lesson.span.start : lesson.span.end] == "you have a car"


def test_it_learns_decisions_states_and_the_span(tiny_nli):
    torch.manual_seed(0)
    model, lessons = Emt(EmtConfig(str(tiny_nli), pooled=True)), list(from_examples(EXAMPLES))
    objective, optimizer = EmtObjective(model, None), torch.optim.Adam(model.parameters(), 1e-2)
    for _ in range(60):
        losses = objective(lessons)
        optimizer.zero_grad()
        (losses["decision"] + losses["entailment"] + losses["span"]).backward()
        optimizer.step()
    assert losses["accuracy"] == 1 and losses["entailment"] < 0.2
    assert model([lessons[0].dialogue])[0].span() == lessons[0].span


def test_the_memory_keeps_its_length_and_depends_on_the_order_of_turns():
    torch.manual_seed(0)
    tracker, keys, told = Tracker(16), torch.randn(3, 16), torch.randn(4, 16)
    values = tracker.remember(keys, told)
    assert torch.allclose(values.norm(dim=-1), torch.full((3,), 4.0))
    assert not torch.allclose(values, tracker.remember(keys, told.flip(0)), atol=1e-3)


def test_a_dialogue_is_encoded_alike_alone_and_in_a_batch(model):
    dialogues = [lesson.dialogue for lesson in from_examples(EXAMPLES)]
    assert torch.allclose(model(dialogues)[1].states, model(dialogues[1:2])[0].states, atol=1e-4)


def test_long_inputs_are_read_in_windows_to_their_end(model):
    rules = tuple(RuleSentence("you have a car " * 5, str(n)) for n in range(12))
    first, second = (
        encode(model.encoder, [Dialogue(rules, (QUESTION, "i live in wales " * 70 + end))], True)[0]
        for end in ("i have a car", "i do not")
    )
    assert len(first.keys) == 12 and len(first.told) > 2
    assert not torch.allclose(first.told[-1], second.told[-1])


@pytest.mark.parametrize(
    ("rule", "scenario", "message"), [("car " * 300, "", "too long"), ("car", "car " * 9000, "at most 32")]
)
def test_what_is_too_long_is_refused(model, rule, scenario, message):
    with pytest.raises(InputError, match=message):
        model([Dialogue((RuleSentence(rule),), (QUESTION, scenario))])


def test_a_trained_folder_answers_through_the_pipeline(trained):
    reasoner = Reasoner._around(loading.load_reasoner(trained))
    answer = reasoner.ask(RULES, QUESTION, "I am a nurse.", history=[("Do you rent a flat?", "no")])
    assert answer.decision == "no" and answer.neural is not None
    assert reasoner._model.track.cache_info().misses == 1
    key = answer.tree.children[0].id
    told = reasoner.ask(RULES, QUESTION, "I am a nurse.", facts={key: False})
    assert told.decision == "no" and told.neural is None
