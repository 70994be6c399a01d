"""LoRA adapters on a network's top layers."""

import re
from collections.abc import Mapping

import torch
from torch import Tensor, nn

# The adapters' output is multiplied by this.
_SCALE = 2


def _linears(network: nn.Module, decoder: bool = False) -> dict[str, int]:
    """The linear modules of the encoder, and of the decoder if asked, each with the number of its layer."""
    numbers = {
        name: re.search(r"\.(\d+)\.", name)
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear)
    }
    return {
        name: int(found[1]) for name, found in numbers.items() if found and (decoder or "decoder" not in name)
    }


def count_layers(network: nn.Module) -> int:
    return max(_linears(network).values(), default=0) + 1


def inject(network: nn.Module, layers: int, rank: int, decoder: bool = False) -> None:
    from peft import LoraConfig, inject_adapter_in_model

    first = count_layers(network) - layers
    targets = [name for name, number in _linears(network, decoder).items() if number >= first]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules=targets), network)


@torch.no_grad()
def merge(model: nn.Module, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Add saved adapters into the weights that they adapt, so that they cost nothing. Returns the rest."""
    for name, down in weights.items():
        if ".lora_A." in name:
            up = weights[name.replace(".lora_A.", ".lora_B.")]
            model.get_parameter(name.partition(".lora_A.")[0] + ".weight").addmm_(
                up.float(), down.float(), alpha=_SCALE
            )
    return {name: tensor for name, tensor in weights.items() if ".lora_" not in name}
