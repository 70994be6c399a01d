from types import SimpleNamespace

import pytest
import torch
import transformers

from neurosym import InputError, ModelError
from neurosym.core.spans import Element, Inquiry, Span
from neurosym.models.spans import load_span_reader
from neurosym.models.spans.extractive import ExtractiveReader
from neurosym.models.spans.fusion import FusionReader, _Steps
from neurosym.models.spans.passages import Words, lay_out
from neurosym.models.spans.search import search

END = 0


class PointsAt:
    """Stands for a network whose answer is each use of one token."""

    config = SimpleNamespace(max_position_embeddings=130)
    device = "cpu"

    def __init__(self, token):
        self.token = token

    def __call__(self, input_ids, **_):
        assert input_ids.shape[1] <= 128
        logits = torch.where(input_ids == self.token, 9.0, -20.0)
        logits[0, 0] = 0
        return SimpleNamespace(start_logits=logits, end_logits=logits)


@pytest.fixture(scope="module")
def tokenizer(tiny_nli):
    return transformers.AutoTokenizer.from_pretrained(tiny_nli)


@pytest.fixture(scope="module")
def fusion(tiny_t5):
    return load_span_reader(tiny_t5)


def texts(passages, spans):
    return [passages[span.passage][span.start : span.end] for span in spans]


def test_an_answer_is_found_at_the_end_of_a_passage_longer_than_a_window(tokenizer):
    reader = ExtractiveReader(tokenizer, PointsAt(tokenizer.convert_tokens_to_ids("7")))
    passages = ["you can", "", "you are not " * 200 + "get 750."]
    (span,) = reader("do i get", "", passages)
    assert (span.passage, texts(passages, [span])) == (2, ["750"])
    assert reader("do i get", "", passages[:2]) == reader("do i get", "", []) == []
    with pytest.raises(InputError, match="too long"):
        reader("do i get " * 40, "", passages)


def test_the_default_reader_finds_a_date_and_knows_when_there_is_none(default):
    passages = ["You get £200 if you live alone.", "You must apply by 31 March 2025."]
    assert (
        texts(passages, default._span_reader("By when do you have to apply?", "", passages))[0]
        == "31 March 2025"
    )
    assert not default._span_reader("Who won the cup?", "", passages)


def test_a_model_with_no_answering_head_is_refused(tiny_nli):
    with pytest.raises(ModelError, match="not an extractive question-answering model"):
        load_span_reader(tiny_nli)


def test_the_whole_reader_goes_to_the_device(tiny_t5):
    assert {p.device.type for p in load_span_reader(tiny_t5, "meta").model.parameters()} == {"meta"}


def test_the_shipped_weights_answer_on_request():
    passages = ["You must apply by 31 March 2025.", "The fee is £20."]
    spans = load_span_reader("conditionalqa")("How much is the fee?", "I want to apply.", passages)
    assert texts(passages, spans)[0] == "£20"


def words(text):
    parts = text.split()
    starts = [sum(len(part) + 1 for part in parts[:n]) for n in range(len(parts))]
    return Words(
        text, [ord(p[0]) for p in parts], [(at, at + len(p)) for at, p in zip(starts, parts, strict=True)]
    )


def test_the_search_goes_on_only_as_the_document_does():
    # The decoder would most like "a d", which the document does not have.
    after = {"a": {"d": 0.6, "b": 0.3, "": 0.1}, "b": {"": 1}, "c": {"d": 0.2, "": 0.8}, "d": {"": 1}}

    def chances(given):
        return {ord(token) if token else END: given.get(token, 0.0) for token in ("", *"abcd")}

    passages = ["a b", "c d"]
    spans = search(
        [words(text) for text in passages],
        chances({"a": 0.8, "c": 0.2}),
        lambda _, tokens: [chances(after[chr(token)]) for token in tokens],
        END,
    )
    assert texts(passages, spans) == ["a b", "c"]
    assert [span.score for span in spans] == pytest.approx([0.32 / 0.52, 0.2 / 0.52])


def test_an_answer_cannot_stop_within_a_word_or_a_number():
    text = "£1,220 weekly, or"
    cuts = [0, 1, 2, 3, 6, 11, 13, 14, 17]
    own = Words(text, list(range(8)), list(zip(cuts, cuts[1:], strict=False)))
    assert [text[: cuts[n]] for n in range(1, 9) if own.is_boundary(n)] == [
        "£", "£1,220", "£1,220 weekly", "£1,220 weekly,", text
    ]  # fmt: skip
    assert own.covering(Span(0, 0, 6, 1.0)) == [0, 1, 2, 3]


def test_nothing_long_is_cut(fusion):
    elements = (Element("you can " * 400, ("get",)), Element("live", ("get",)))
    passages = lay_out(Inquiry("do i", "have " * 700, elements), fusion.model.tokenizer, 100)
    have = fusion.model.tokenizer.convert_tokens_to_ids("have")
    assert (passages.owners.count(0), passages.owners.count(1)) == (800, 1)
    assert sum({row.count(have) for row in passages.ids}) == 700
    assert max(map(len, passages.ids)) < 600


def test_each_condition_can_be_encoded_alone_with_its_parents(fusion):
    elements = (Element("you live", ("get",)), Element("you have", ("get",)))
    passages = lay_out(Inquiry("do i", "", elements), fusion.model.tokenizer, 1)
    assert [row.count(fusion.model.tokenizer.convert_tokens_to_ids("get")) for row in passages.ids] == [1, 1]


def test_stepping_with_a_cache_equals_teacher_forcing(fusion):
    model = fusion.model.float()
    encoded = model.encode(Inquiry("do i", "", (Element("you can get a car"), Element("you live in"))))
    first, second = (element.ids[:2] for element in encoded.passages.elements)
    steps = _Steps(model, encoded)
    steps.advance([0], [steps.start])
    steps.advance([0, 0], [first[1], second[1]])
    stepped = steps.advance([1, 0], [7, 8])
    forced = model.decode([encoded] * 2, [[second[1], 7], [first[1], 8]])[:, -1]
    assert torch.allclose(stepped, forced, atol=1e-4)


def test_multi_means_that_no_words_answer(fusion):
    assert isinstance(fusion, FusionReader)
    passages = ["you can get 20", "you live in a car"]
    with torch.no_grad():
        fusion.model.multi.bias.fill_(99)
        assert not fusion("can i", "", passages)
        fusion.model.multi.bias.fill_(-99)
    spans = fusion("can i", "", passages)
    assert spans and all(f" {text} " in f" {' '.join(passages)} " for text in texts(passages, spans))
    assert not fusion("can i", "", ["", " "])
