"""The paper's reasoning module: a Transformer over a summary vector and a flat set of conditions."""

from collections.abc import Sequence
from typing import get_args

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from neurosym.core.spans import ELEMENT_CUES, Inquiry, Label, Role
from neurosym.models.spans.config import HEADS

LABELS: tuple[Label, ...] = get_args(Label)
ROLES: tuple[Role, ...] = get_args(Role)
# About the length of an element's cues, so that both are learnt at one rate.
_EMBEDDING_NORM = 4.0


class FlatReasoner(nn.Module):
    def __init__(self, encoder_width: int, width: int, layers: int) -> None:
        super().__init__()
        self.cues = nn.Linear(ELEMENT_CUES, width)
        self.embed = nn.Linear(encoder_width, width, bias=False)
        self.summary = nn.Parameter(torch.zeros(1, 1, width))
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, HEADS, 2 * width, activation="gelu", batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(width)
        self.label = nn.Linear(width, len(LABELS))
        self.role = nn.Linear(width, len(ROLES))
        nn.init.zeros_(self.embed.weight)
        nn.init.zeros_(self.label.weight)
        # Few questions are unanswerable.
        self.label.bias.data = torch.tensor([0.0, 0.0, -2.5])

    def forward(
        self, inquiries: Sequence[Inquiry], conditions: Sequence[Tensor] = (), yes_no: Sequence[Tensor] = ()
    ) -> tuple[Tensor, list[Tensor]]:
        """Label logits [inquiries, 3], and for each inquiry its role logits [elements, 3].

        For each inquiry, `conditions` is [elements, encoder width], and `yes_no` is T5's own logits [2]. The
        label only corrects those: a few thousand questions could not teach it what T5 knows.
        """
        device = self.summary.device
        counts = [len(inquiry.elements) for inquiry in inquiries]
        cues = [torch.tensor([element.cues for element in inquiry.elements]) for inquiry in inquiries]
        # At this width bfloat16 is the slower.
        with torch.autocast(device.type, enabled=False):
            x = self.cues(pad_sequence(cues, batch_first=True).to(device))
            if conditions:
                read = pad_sequence(list(conditions), batch_first=True).float()
                x = x + self.embed(_EMBEDDING_NORM * nn.functional.normalize(read, dim=2))
            x = torch.cat([self.summary.expand(len(x), -1, -1), x], 1)  # [inquiries, 1 + elements, width]
            padding = (torch.arange(x.shape[1]) > torch.tensor(counts)[:, None]).to(device)
            for layer in self.layers:
                x = layer(x, src_key_padding_mask=padding)
            x = self.norm(x)
            labels, roles = self.label(x[:, 0]), self.role(x[:, 1:])
        if yes_no:
            labels = labels + nn.functional.pad(torch.stack(list(yes_no)).log_softmax(1), (0, 1))
        return labels, [own[:count] for own, count in zip(roles, counts, strict=True)]
