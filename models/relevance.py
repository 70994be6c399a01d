"""The head that says whether a result answers a question, and with which polarity."""

from collections.abc import Sequence

from torch import Tensor, nn

from neurosym.core.matching import MATCH_FEATURES, Match


class RelevanceHead(nn.Module):
    """Starts from the cue words' verdict, and learns when the encoder knows better."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.cues = nn.Linear(MATCH_FEATURES + 1, 1)
        self.words = nn.Sequential(nn.Dropout(0.1), nn.Linear(encoder_width, 2))
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def forward(self, matches: Sequence[Match], embeddings: Tensor) -> Tensor:
        """Logits [matches, 2]: that the result is relevant, and that the question asks its opposite."""
        features = embeddings.new_tensor([[*match.features, match.relevant] for match in matches])
        prior = embeddings.new_tensor(
            [[2.0 * match.relevant - 1, 8.0 * match.negated - 4] for match in matches]
        )
        lexical = nn.functional.pad(self.cues(4 * features).float(), (0, 1))
        return prior + lexical + self.words(embeddings).float()
