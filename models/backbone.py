"""Fetches and loads a pretrained network."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from neurosym.core.errors import ModelError

DEFAULT_BACKBONE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
# Pickled weights (.bin) are never fetched or loaded.
_FILES = ["*.json", "model*.safetensors", "*.model", "vocab.txt", "merges.txt"]
_HUB_SECONDS = 8


def locate(name: str | Path) -> Path:
    """The folder of a model, downloaded if need be. Once it is in the cache, the network is not touched."""
    path = Path(name).expanduser()
    if path.exists():
        if not (path / "config.json").is_file():
            raise ModelError(f"{name} is not a model folder: it has no config.json.")
        return _checked(path, name)
    if isinstance(name, Path) or name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise ModelError(f"The model folder {name} does not exist.")
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(name, "config.json")
        if isinstance(cached, str) and _is_complete(Path(cached).parent):
            return Path(cached).parent
        hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json"), timeout=_HUB_SECONDS)
        print(f"Downloading the model {name}. This happens once.", file=sys.stderr)
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        return _checked(
            Path(hub.snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"])), name
        )
    except ModelError:
        raise
    except Exception as error:  # The hub's client raises its own errors and those of its HTTP library.
        raise ModelError(
            f"The model {name} is not a folder, is not in the cache, and could not be downloaded from the "
            f"Hugging Face hub ({type(error).__name__}). Check the name and the connection, or give a folder."
        ) from error


def _is_complete(folder: Path) -> bool:
    names = {path.name for path in folder.iterdir()}
    # The oldest BERT models have a vocabulary and no settings for their tokenizer.
    tokenizer = "vocab.txt" in names or (
        "tokenizer_config.json" in names and bool(names & {"tokenizer.json", "spm.model", "vocab.json"})
    )
    return tokenizer and any(name.endswith(".safetensors") for name in names)


def _checked(folder: Path, name: str | Path) -> Path:
    if not any(folder.glob("*.safetensors")):
        raise ModelError(f"The model {name} has no safetensors weights. Pickled weights are not loaded.")
    return folder


def load(name: str | Path, need_nli: bool) -> tuple[Any, Any, list[int] | None]:
    """The tokenizer, the network, and an NLI model's indices of entailed, contradicted and unknown.

    Any other encoder is refused if `need_nli`.
    """
    with _loading(name) as folder:
        import transformers

        config = transformers.AutoConfig.from_pretrained(folder)
        order = _label_order(config.id2label or {})
        if order is None and need_nli:
            labels = ", ".join(map(str, list((config.id2label or {}).values())[:5]))
            raise ModelError(
                f"The model {name} has the labels {labels}. "
                "An NLI model, with the labels entailment, neutral and contradiction, is needed."
            )
        kind: Any = transformers.AutoModelForSequenceClassification if order else transformers.AutoModel
        if order is None and config.is_encoder_decoder:
            kind = transformers.AutoModelForTextEncoding
        return *_pretrained(kind, folder), order


def load_generator(name: str | Path) -> tuple[Any, Any]:
    """The tokenizer and the network of a sequence-to-sequence model."""
    with _loading(name) as folder:
        import transformers

        return _pretrained(transformers.AutoModelForSeq2SeqLM, folder)


@contextmanager
def _loading(name: str | Path) -> Iterator[Path]:
    folder = locate(name)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield folder
    except ModelError:
        raise
    except Exception as error:  # A damaged folder can fail in any of several libraries.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise ModelError(f"The model {name} could not be loaded: {cause}") from error


def _pretrained(kind: Any, folder: Path) -> tuple[Any, Any]:
    import torch
    import transformers

    network = kind.from_pretrained(folder, dtype=torch.float32, use_safetensors=True)
    return transformers.AutoTokenizer.from_pretrained(folder), network.eval()


def _label_order(labels: dict[Any, str]) -> list[int] | None:
    found = [
        [int(i) for i, label in labels.items() if label.lower().startswith(start)]
        for start in ("entail", "contra", "neutral")
    ]
    return [indices[0] for indices in found] if len(labels) == 3 and all(found) else None
