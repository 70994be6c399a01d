"""Where a model runs, and at what precision. Torch is imported only once a question needs it."""

import os
import re

from neurosym.core.errors import InputError, ModelError

_NAME = re.compile(r"auto|cpu|cuda(:\d+)?")


def check_device(name: object) -> None:
    if name is not None and not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise InputError(f"The device must be auto, cpu, cuda or cuda:N, not {name!r}.")


def choose_device(name: str | None = None) -> str:
    """None and "auto" take CUDA where there is one."""
    check_device(name)
    if name == "cpu":
        return name
    import torch

    found = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if name is None or name == "auto":
        return "cuda" if found else "cpu"
    if int(name.partition(":")[2] or 0) >= found:
        has = f"has {found}, numbered from 0" if found else "has none, or torch was built without CUDA"
        raise ModelError(f"The device {name} was asked for, but this machine {has}. Use the device cpu.")
    return name


def untuned() -> bool:
    """Whether the user asked for plain transformers in float32, with every layer run on every pair."""
    return os.environ.get("NEUROSYM_UNTUNED", "") not in ("", "0")


def cpu_has_bf16() -> bool:
    """Elsewhere bfloat16 is emulated, and far slower than float32."""
    import torch

    capped = os.environ.get("ONEDNN_MAX_CPU_ISA", "").upper().startswith(("SSE", "AVX2"))
    return not capped and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
