"""What the training loop needs of a model, and the loading of what it wrote."""

from pathlib import Path
from typing import Any, Self

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from neurosym.core.errors import ModelError
from neurosym.models import adapters


class Trainable(nn.Module):
    """A pretrained network with heads of our own.

    A parameter belongs to the part that its name starts with, up to the first dot or underscore.
    """

    # See `Settings`.
    config: Any

    @property
    def pretrained(self) -> nn.Module:
        """It runs without dropout, and only its adapters are trained and stored."""
        raise NotImplementedError

    def adapt(self) -> None:
        """Give the pretrained network its adapters, for training."""
        if self.config.adapted_layers:
            adapters.inject(self.pretrained, self.config.adapted_layers, self.config.rank)

    def forget(self) -> None:
        """Called when the adapters have changed, to drop any cached outputs."""

    def own_parameters(self) -> dict[str, nn.Parameter]:
        borrowed = {id(p) for name, p in self.pretrained.named_parameters() if ".lora_" not in name}
        return {name: p for name, p in self.named_parameters() if id(p) not in borrowed}

    def load_weights(self, path: Path) -> Self:
        """For answering: the adapters are merged into the pretrained network."""
        try:
            weights = adapters.merge(self, load_file(path))
            unused = self.load_state_dict(weights, strict=False).unexpected_keys
            missing = [
                name
                for name in self.own_parameters()
                if name not in weights and part_of(name) in self.config.trained
            ]
            if unused or missing:
                raise KeyError((unused or missing)[0])
        except (SafetensorError, OSError, RuntimeError, AttributeError, KeyError) as error:
            cause = str(error).strip().splitlines()[0]
            raise ModelError(f"{path} is damaged or does not fit its settings: {cause}") from error
        return self.eval()


def part_of(parameter: str) -> str:
    return parameter.partition(".")[0].partition("_")[0]
