"""Rephrases a condition as a question (EMT's second step of question generation, with T5 for UniLM)."""

import re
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
_IGNORED = -100
# T5's vocabulary has only the plain marks.
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})
_MARKS = re.compile("['\"‘’“”]")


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
    def suggest(self, prompt: Prompt, draft: str) -> str | None:
        """The question that greedy decoding gives.

        `draft` does not change its words. One pass finds how much of it the model would write itself.
        """
        if not self.reads(prompt):
            return None
        inputs, drafted = self.encode([_text(prompt)]), self.encode([draft])["input_ids"]
        chosen = self.generator(**inputs, labels=drafted, use_cache=False).logits.argmax(-1)  # [1, tokens]
        if not chosen.equal(drafted):
            agreed = int((chosen != drafted).int().argmax())
            start = drafted.new_tensor([[self.generator.config.decoder_start_token_id]])
            chosen = self.generator.generate(
                **inputs,
                decoder_input_ids=torch.cat([start, drafted[:, :agreed]], 1),
                num_beams=1,
                do_sample=False,
                max_length=inputs["input_ids"].shape[1] + drafted.shape[1],
            )
        return _with_marks(self.tokenizer.decode(chosen[0], skip_special_tokens=True).strip(), draft)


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


def _with_marks(question: str, draft: str) -> str:
    """Put the document's own quotation marks and apostrophes back, where they are all still there."""
    marks = _MARKS.findall(draft)
    if "".join(marks).translate(_PLAIN) != "".join(_MARKS.findall(question)):
        return question
    return _MARKS.sub(lambda _: marks.pop(0), question)


def _text(prompt: Prompt) -> str:
    context = f"Rule: {prompt.context} " if prompt.context else ""
    return f"{context}Ask whether: {prompt.statement}"
