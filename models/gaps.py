"""The head that corrects the reasoning module's decision where the follow-up turns do not fit the tree."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from neurosym.core.gap import GAP_FEATURES, Gap

_WIDTH = 32
# The reasoning module is all but certain of its logic, which says little when its tree is in doubt.
_SMOOTHING = 0.3


class GapHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(GAP_FEATURES + 3, _WIDTH), nn.GELU(), nn.Dropout(0.3))
        self.correct = nn.Linear(_WIDTH, 3)
        for parameter in self.correct.parameters():
            nn.init.zeros_(parameter)

    def forward(self, gaps: Sequence[Gap | None], decisions: Tensor) -> Tensor:
        """Decision logits [cases, 3]. Those of a case without a gap are left as they are."""
        rows = [i for i, gap in enumerate(gaps) if gap]
        if not rows:
            return decisions
        chances = decisions[rows].softmax(-1)
        features = decisions.new_tensor([gap.features for gap in gaps if gap])
        corrections = self.correct(self.hidden(torch.cat([features, chances], -1))).float()
        index = torch.tensor(rows, device=decisions.device)
        return decisions.index_put((index,), (chances + _SMOOTHING).log() + corrections)
