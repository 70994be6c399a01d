"""The training loop, on Hugging Face Accelerate.

A step's batch and dropout depend only on the seed, the stage and the step's number, so a resumed run ends
with the same weights as one that was never stopped.
"""

import json
import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from torch import Tensor, nn

from neurosym.core.errors import InputError
from neurosym.core.lessons import Schedule
from neurosym.models.devices import cpu_has_bf16
from neurosym.models.trainable import Trainable, part_of
from neurosym.models.training.checkpoints import (
    Checkpoint,
    export,
    read_checkpoint,
    read_start,
    snapshot,
    write_checkpoint,
)
from neurosym.models.training.processes import join

METRICS_FILE = "metrics.jsonl"
_LOG_EVERY = 20
_WARMUP = 0.06


@dataclass(frozen=True)
class Lessons:
    """What one entry of a recipe's data gave."""

    name: str
    weight: float
    train: Sequence[Any]
    validation: Sequence[Any]


class Trainer:
    def __init__(
        self,
        build: Callable[[], Trainable],
        objective: Callable[[Any, Schedule], nn.Module],
        seed: int,
        precision: str,
        folder: Path,
        report: Callable[[str], None],
    ) -> None:
        unused = DistributedDataParallelKwargs(find_unused_parameters=True)
        cpu = join().device.type == "cpu"
        self.accelerator = Accelerator(
            cpu=cpu, mixed_precision=_precision(precision, cpu), kwargs_handlers=[unused]
        )
        self.seed, self.folder, self._objective = seed, folder, objective
        self.report = report if self.accelerator.is_main_process else lambda _: None
        self.checkpoint = read_checkpoint(folder)
        torch.manual_seed(seed)
        self.model = build()
        self.model.adapt()
        self.model.requires_grad_(False).to(self.accelerator.device).eval()
        if self.accelerator.mixed_precision == "bf16":
            store_in_bf16(self.model.pretrained)
        self._stages: tuple[str, ...] = ()

    def precision(self) -> AbstractContextManager[None]:
        """Any use of `model` must be within this."""
        return self.accelerator.autocast()

    def start_from(self, weights: Path) -> None:
        self._restore(read_start(weights, self.model))

    def run_stage(
        self, name: str, fingerprint: str, schedule: Schedule, prepare: Callable[[], Sequence[Lessons]]
    ) -> None:
        """Train one stage, or as much of it as the checkpoint has not. `prepare` makes its lessons."""
        self._stages += (fingerprint,)
        saved = (
            self.checkpoint if self.checkpoint and len(self.checkpoint.stages) >= len(self._stages) else None
        )
        if saved and saved.stages[: len(self._stages)] != self._stages:
            raise InputError(
                f"{self.folder} holds a run whose stage {name!r} had other settings or data. "
                "Train into another folder."
            )
        if saved and (saved.stages != self._stages or saved.step == schedule.steps):
            self._restore(saved.weights)
            self.report(f"Stage {name} is done already.")
        else:
            if saved:
                self._restore(saved.start)
            start = snapshot(self.model)
            with self.precision():
                sources = prepare()
            if saved:
                self._restore(saved.weights)
                self.report(f"Resuming stage {name} after step {saved.step}.")
            self._train(name, schedule, sources, start, saved)
        trained = tuple(dict.fromkeys((*self.model.config.trained, *schedule.train)))
        self.model.config = replace(self.model.config, trained=trained)

    def finish(self, kind: str) -> None:
        if self.accelerator.is_main_process:
            export(self.model, self.folder, kind)

    def _restore(self, weights: Mapping[str, Tensor]) -> None:
        own = self.model.own_parameters()
        if any(".lora_" in key and not own[key].cpu().equal(t.float()) for key, t in weights.items()):
            self.model.forget()
        self.model.load_state_dict(weights, strict=False)

    def _train(
        self,
        name: str,
        schedule: Schedule,
        sources: Sequence[Lessons],
        start: Mapping[str, Tensor],
        saved: Checkpoint | None,
    ) -> None:
        parameters = {
            key: p for key, p in self.model.own_parameters().items() if part_of(key) in schedule.train
        }
        if not parameters:
            raise InputError(
                f"Stage {name!r} has nothing to train. To train the encoder, set adapted_layers."
            )
        for parameter in parameters.values():
            parameter.requires_grad_(True)
        objective = self._objective(self.model, schedule)
        matrices = [
            {"params": [p], "weight_decay": schedule.weight_decay * (p.ndim == 2)}
            for p in parameters.values()
        ]
        optimizer = torch.optim.AdamW(matrices)
        if saved:
            _load_moments(optimizer, parameters, saved.optimizer)
        wrapped, stepper = self.accelerator.prepare(objective, optimizer)
        adapts = any(".lora_" in key for key in parameters)
        done = saved.step if saved else 0
        self._drop_metrics_after(name, done)
        recent: dict[str, list[float]] = defaultdict(list)
        began = time.monotonic()
        for step, source, batch in self._batches(name, schedule, sources, done):
            torch.manual_seed(
                Random(f"{self.seed} {name} {step} {self.accelerator.process_index}").getrandbits(32)
            )
            self.model.train()
            # The encoder runs without dropout, so that its cached and its fresh outputs are alike.
            self.model.pretrained.eval()
            for group in optimizer.param_groups:
                group["lr"] = schedule.learning_rate * min(
                    step / math.ceil(_WARMUP * schedule.steps), 1.05 - step / schedule.steps
                )
            losses = wrapped(batch)
            loss = sum(value for key, value in losses.items() if not key.endswith("accuracy"))
            if not isinstance(loss, Tensor) or not loss.requires_grad:
                raise InputError(
                    f"In stage {name!r}, the data {source.name} trains none of {', '.join(schedule.train)}."
                )
            self.accelerator.backward(loss)
            self.accelerator.clip_grad_norm_(parameters.values(), 1.0)
            stepper.step()
            stepper.zero_grad()
            if adapts:
                self.model.forget()
            for key, value in losses.items():
                recent[f"{source.name}: {key}"].append(float(value.detach()))
            last, keeps = step == schedule.steps, step % schedule.checkpoint_every == 0
            if last or keeps or step % max(_LOG_EVERY, schedule.steps // 50) == 0:
                left = (time.monotonic() - began) / (step - done) * (schedule.steps - step)
                self.report(f"Stage {name}: step {step} of {schedule.steps}, about {left / 60:.0f} min left.")
                self._log(
                    name, step, "train", {key: sum(values) / len(values) for key, values in recent.items()}
                )
                recent.clear()
            if last:
                self._validate(name, schedule, objective, sources)
            if (last or keeps) and self.accelerator.is_main_process:
                moments = {
                    f"{key}/{kind}": t
                    for key, p in parameters.items()
                    for kind, t in optimizer.state[p].items()
                }
                write_checkpoint(
                    self.folder, Checkpoint(self._stages, step, snapshot(self.model), start, moments)
                )
        self.model.requires_grad_(False).eval()
        self.accelerator.free_memory()

    def _batches(
        self, name: str, schedule: Schedule, sources: Sequence[Lessons], done: int
    ) -> Iterator[tuple[int, Lessons, list[Any]]]:
        """Each source is gone through in shuffled passes, of which each process takes its own share."""
        rng = Random(f"{self.seed} {name}")
        drawn: Counter[int] = Counter()
        size, processes = schedule.batch_size, self.accelerator.num_processes
        for step in range(1, schedule.steps + 1):
            (n,) = rng.choices(range(len(sources)), [source.weight for source in sources])
            first = (drawn[n] * processes + self.accelerator.process_index) * size
            drawn[n] += 1
            lessons = sources[n].train
            if step > done:
                places = [divmod(i, len(lessons)) for i in range(first, first + size)]
                yield (
                    step,
                    sources[n],
                    [
                        lessons[_order(f"{self.seed} {name} {n} {epoch}", len(lessons))[i]]
                        for epoch, i in places
                    ],
                )

    @torch.no_grad()
    def _validate(
        self, name: str, schedule: Schedule, objective: nn.Module, sources: Sequence[Lessons]
    ) -> None:
        self.model.eval()
        size = 2 * schedule.batch_size
        totals: dict[str, float] = defaultdict(float)
        for source in sources:
            for first in range(0, len(source.validation), size):
                batch = source.validation[first : first + size]
                with self.precision():
                    for key, value in objective(batch).items():
                        totals[f"{source.name}: {key}"] += float(value) * len(batch) / len(source.validation)
        self._log(name, schedule.steps, "validation", totals)
        for key, value in totals.items():
            if key.endswith("accuracy"):
                self.report(f"Validation, {key} {100 * value:.1f}%.")

    def _log(self, stage: str, step: int, split: str, values: Mapping[str, float]) -> None:
        if self.accelerator.is_main_process:
            row = {
                "stage": stage,
                "step": step,
                "split": split,
                **{key: round(value, 4) for key, value in sorted(values.items())},
            }
            with (self.folder / METRICS_FILE).open("a", encoding="utf-8") as file:
                file.write(json.dumps(row) + "\n")

    def _drop_metrics_after(self, stage: str, step: int) -> None:
        """A killed run may have logged steps past its last checkpoint, or half a line."""
        path = self.folder / METRICS_FILE
        if self.accelerator.is_main_process and path.exists():
            lines = [
                line
                for line in path.read_text(encoding="utf-8").splitlines(keepends=True)
                if line.endswith("}\n")
            ]
            kept = [
                line for line in lines if (row := json.loads(line))["stage"] != stage or row["step"] <= step
            ]
            path.write_text("".join(kept), encoding="utf-8")


@lru_cache(maxsize=32)
def _order(seed: str, count: int) -> list[int]:
    return Random(seed).sample(range(count), count)


def _precision(asked: str, cpu: bool) -> str:
    """bfloat16 is several times faster on hardware that has it, and several times slower on any other."""
    if asked != "auto":
        return {"fp32": "no"}.get(asked, asked)
    native = cpu_has_bf16() if cpu else torch.cuda.is_bf16_supported()
    return "bf16" if native else "no"


def store_in_bf16(network: nn.Module) -> None:
    """Autocast would convert the frozen weights again at every step."""
    for name, module in network.named_modules():
        if isinstance(module, nn.Linear) and ".lora_" not in name:
            module.to(torch.bfloat16)


def _load_moments(
    optimizer: torch.optim.Optimizer, parameters: Mapping[str, nn.Parameter], saved: Mapping[str, Tensor]
) -> None:
    for key, tensor in saved.items():
        name, _, kind = key.rpartition("/")
        optimizer.state[parameters[name]][kind] = (
            tensor if kind == "step" else tensor.to(parameters[name].device)
        )
