"""Loads the pretrained network under a span reader."""

from pathlib import Path
from typing import Any

import torch
import transformers

from neurosym.core.errors import ModelError
from neurosym.models.backbone import locate


def load_pretrained(name: str | Path, kind: Any, needed: str) -> tuple[Any, Any]:
    """The tokenizer and the network. `kind` is a transformers auto class, and `needed` says it in words."""
    folder = locate(name)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        network, loading = kind.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    except Exception as error:  # A damaged folder can fail in any of several libraries.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise ModelError(f"The model {name} could not be loaded as {needed}: {cause}") from error
    # transformers would fill a missing head with random numbers.
    if loading["missing_keys"]:
        raise ModelError(f"The model {name} is not {needed}: it lacks {min(loading['missing_keys'])}.")
    return tokenizer, network.eval()
