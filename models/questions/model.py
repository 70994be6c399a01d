"""Rephrases a condition as a question (EMT's second step of question generation, with T5 for UniLM)."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from neurosym.core.lessons import Schedule
from neurosym.models import adapters, backbone
from neurosym.models.questions.config import Prompt, QuestionConfig, QuestionLesson
from neurosym.models.trainable import Trainable

# A longer prompt gets no question from the model.
MAX_TOKENS = 128
_BEAMS = 3
_IGNORED = -100
# T5's vocabulary has only the plain marks.
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})


class QuestionModel(Trainable):
    def __init__(self, config: QuestionConfig) -> None:
        super().__init__()
        self.config = config
        self.tokenizer, self.generator = backbone.load_generator(config.backbone)

    @property
    def pretrained(self) -> nn.Module:
        network: nn.Module = self.generator
        return network

    def adapt(self) -> None:
        if self.config.adapted_layers:
            adapters.inject(self.generator, self.config.adapted_layers, self.config.rank, decoder=True)

    def encode(self, texts: Sequence[str]) -> Any:
        plain = [text.translate(_PLAIN) for text in texts]
        inputs = self.tokenizer(plain, padding=True, return_token_type_ids=False, return_tensors="pt")
        return inputs.to(self.generator.device)

    def reads(self, prompt: Prompt) -> bool:
        """Whether the prompt is short enough, and has no sign that the model could not write back."""
        ids = self.encode([_text(prompt)])["input_ids"][0]
        return len(ids) <= MAX_TOKENS and self.tokenizer.unk_token_id not in ids

    @torch.no_grad()
    def suggest(self, prompt: Prompt) -> list[str]:
        """Questions, the most probable first."""
        if not self.reads(prompt):
            return []
        inputs = self.encode([_text(prompt)])
        written = self.generator.generate(
            **inputs,
            num_beams=_BEAMS,
            num_return_sequences=_BEAMS,
            do_sample=False,
            early_stopping=True,
            max_new_tokens=inputs["input_ids"].shape[1] + 8,
        )
        return [text.strip() for text in self.tokenizer.batch_decode(written, skip_special_tokens=True)]


class QuestionObjective(nn.Module):
    def __init__(self, model: QuestionModel, schedule: Schedule) -> None:
        super().__init__()
        self.model = model

    def forward(self, lessons: Sequence[QuestionLesson]) -> dict[str, Tensor]:
        wanted = self.model.encode([lesson.question for lesson in lessons])
        padding = wanted["attention_mask"] == 0  # [lessons, tokens]
        labels = wanted["input_ids"].masked_fill(padding, _IGNORED)
        inputs = self.model.encode([_text(lesson.prompt) for lesson in lessons])
        output = self.model.generator(**inputs, labels=labels, use_cache=False)
        whole = ((output.logits.argmax(-1) == labels) | padding).all(-1)
        return {"question": output.loss, "accuracy": whole.float().mean()}


def _text(prompt: Prompt) -> str:
    context = f"Rule: {prompt.context} " if prompt.context else ""
    return f"{context}Ask whether: {prompt.statement}"
