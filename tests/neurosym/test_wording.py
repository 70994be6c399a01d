import json

import pytest

from neurosym import Reasoner, wording
from neurosym.cli.main import main
from neurosym.core.person import Person
from neurosym.core.rulebook import Condition
from neurosym.models import loading
from neurosym.models.questions.config import Prompt
from neurosym.training import questions

SAVINGS = Condition("savings", "you have savings (such as shares) under £500")


class Scripted:
    def __init__(self, suggestion):
        self.suggestion, self.prompts = suggestion, []

    def suggest(self, prompt, draft):
        self.prompts.append(prompt)
        return self.suggestion


def use(monkeypatch, suggestion=None):
    model = Scripted(suggestion)
    monkeypatch.setattr(wording, "load_questions", lambda name, device: model)
    return model


def test_a_faithful_suggestion_is_taken_and_remembered(monkeypatch):
    model = use(monkeypatch, "Do you have savings under £500?")
    words = wording.Wording()
    for result in ("You get a grant", "You get a loan"):
        assert words.question(SAVINGS, Person(), result) == "Do you have savings under £500?"
    assert model.prompts == [Prompt(SAVINGS.text)]


def test_the_rewrite_stands_in_for_a_rejected_suggestion(monkeypatch):
    use(monkeypatch, "Do you have savings over £500?")
    asked = wording.Wording().question(SAVINGS, Person(), "")
    assert asked == "Do you have savings (such as shares) under £500?"


def test_only_a_follow_up_that_leaves_a_choice_of_words_needs_the_model(monkeypatch, tiny_nli):
    model, reasoner = use(monkeypatch), Reasoner.load(tiny_nli)
    rules = (
        "rules 1\nresult pass: You get a pass\n  all of\n    rent: You rent\n    car: You have a car (see 4)"
    )
    assert reasoner.ask(rules, facts={"rent": True}).follow_up.startswith("Do you have a car")
    assert reasoner.ask(rules, history=[("Do you rent?", "no")]).decision == "no"
    assert reasoner.ask(rules, history=[("Do you have a car?", "yes")]).follow_up == "Do you rent?"
    assert not model.prompts
    assert reasoner.ask(rules, history=[("Do you rent?", "yes")]).follow_up.startswith("Do you have a car")
    assert model.prompts


def test_a_model_that_cannot_be_loaded_gives_a_warning(tmp_path, tiny_nli):
    (tmp_path / "questions.json").write_text(json.dumps({"format": 1, "backbone": str(tmp_path / "gone")}))
    reasoner = Reasoner.load(tiny_nli)
    reasoner._wording = wording.Wording(tmp_path)
    answer = reasoner.ask("You can get the grant if you rent (see 4).", "Can I get the grant?")
    assert answer.follow_up.startswith("Do you rent")
    assert any("grammar alone" in warning and "gone" in warning for warning in answer.warnings)


def test_every_written_question_passes_the_check():
    written = [*questions.from_written("train"), *questions.from_written("validation")]
    assert len(questions.as_lessons(written)) == len(written)


def test_a_recipe_trains_a_model_that_loads(tmp_path, tiny_nli):
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_nli)
    tokenizer.add_tokens([":", "?"])
    tokenizer.save_pretrained(tmp_path / "t5")
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path / "t5")
    (tmp_path / "recipe.toml").write_text(
        'format = 1\nkind = "questions"\nprecision = "fp32"\n[model]\nbackbone = "t5"\nrank = 2\n'
        '[[stage]]\ntrain = ["generator"]\nsteps = 2\nbatch_size = 2\ndata = [{ source = "bank", count = 9 }]'
    )
    assert main(["train", str(tmp_path / "recipe.toml"), "-o", str(tmp_path / "out")]) == 0
    model = loading.load_questions(tmp_path / "out")
    assert model.suggest(Prompt("you rent"), "do you rent?") is not None
    assert model.suggest(Prompt("you rent " * 100), "") is model.suggest(Prompt("age ≥ 5"), "") is None


def test_the_draft_does_not_change_the_question():
    model, prompt = loading.load_questions(None), Prompt("you own a boat")
    drafts = ("Do you own a boat?", "Do you own a car?", "Is it so?", "Do you own a boat? Say so.")
    assert {model.suggest(prompt, draft) for draft in drafts} == {"Do you own a boat?"}


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("the caravan stands on your own land", "Does the caravan stand on your own land?"),
        ("your partner’s firm trades abroad", "Does your partner’s firm trade abroad?"),
        ("you play an instrument, such as the violin", "Do you play an instrument?"),
    ],
)
def test_the_shipped_model_words_what_the_grammar_cannot(text, question):
    assert wording.Wording().question(Condition("c", text), Person(), "") == question
