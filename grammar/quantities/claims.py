"""What a mention says of a quantity, once it is taken to be about it."""

from dataclasses import dataclass

from neurosym.grammar.quantities.arithmetic import Amount
from neurosym.grammar.quantities.mentions import Mention

# The entailment probability that a probe must reach, by how far the words alone go.
ALL_WORDS, SOME_WORDS, NO_WORDS = 0.3, 0.75, 0.9


@dataclass(frozen=True)
class Claim:
    mention: Mention
    amount: Amount
    # A sentence that the scenario must entail, and how surely. Empty where the words are decisive.
    probe: str = ""
    threshold: float = 0.0
    # The probe is about the rest of the statement, so an amount that misses the limit needs none.
    probe_only_to_meet: bool = False
    # The amount is only a part or a bound, such as one earner's share of a household's income.
    partial: bool = False
    probability: float = 0.97
