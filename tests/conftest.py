import string

import pytest


@pytest.fixture(scope="session", autouse=True)
def _no_cache():
    """The user's cache is left alone, and no test's result depends on an earlier test's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEUROSYM_CACHE", "off")
        yield


def save_tiny(folder, kind="nli"):
    """A two-layer encoder with random weights, which reads text letter by letter."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    letters = string.ascii_lowercase + string.digits
    words = "i you my the a am are is not have get can live in do condition question".split()
    tokens = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *letters, *(f"##{c}" for c in letters), *words]
    vocabulary = {token: i for i, token in enumerate(dict.fromkeys(tokens))}
    backend = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    backend.normalizer = normalizers.Lowercase()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B [SEP]", special_tokens=[("[CLS]", 1), ("[SEP]", 2)]
    )
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="[PAD]", unk_token="[UNK]"
    ).save_pretrained(folder)
    size = {
        "vocab_size": len(vocabulary),
        "hidden_size": 16,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    torch.manual_seed(0)
    if kind == "nli":
        config = transformers.DebertaV2Config(
            **size,
            pooler_hidden_size=16,
            relative_attention=True,
            position_buckets=256,
            share_att_key=True,
            pos_att_type=["p2c", "c2p"],
            position_biased_input=False,
            initializer_range=0.3,
            id2label={0: "CONTRADICTION", 1: "neutral", 2: "entailment"},
        )
        network = transformers.DebertaV2ForSequenceClassification(config)
    elif kind == "t5":
        network = transformers.T5Model(
            transformers.T5Config(
                vocab_size=len(vocabulary), d_model=16, d_kv=8, d_ff=32, num_layers=2, num_heads=2
            )
        )
    else:
        network = transformers.BertModel(transformers.BertConfig(**size))
    network.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_nli(tmp_path_factory):
    return save_tiny(tmp_path_factory.mktemp("nli"))


@pytest.fixture(scope="session", params=["bert", "t5"])
def tiny_encoder(tmp_path_factory, request):
    """An encoder that has no NLI head."""
    return save_tiny(tmp_path_factory.mktemp(request.param), request.param)


@pytest.fixture(scope="session")
def default():
    """The real default model, for the few end-to-end tests."""
    from neurosym import Reasoner

    return Reasoner.load()


@pytest.fixture(scope="session")
def read_by_cues():
    from neurosym.training.readings import cue_reading

    return lambda text: cue_reading(text)[0]
