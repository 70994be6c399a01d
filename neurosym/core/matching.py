"""What the words alone say about whether a result answers a question."""

from dataclasses import dataclass

from neurosym.core.rulebook import Result


@dataclass(frozen=True)
class Match:
    result: Result
    # The result and the question as an encoder should read them.
    passage: str
    question: str
    # The cue words' ranking, whether it is enough, and whether the question asks the result's opposite.
    score: float
    relevant: bool
    negated: bool
    # The measures behind the score, each from 0 to 1, for the trained head.
    features: tuple[float, ...]
    # The question names nothing that the result does not, so no model is needed to say that it is relevant.
    plain: bool = False
    # It asks whether something is granted, as "Can I get it?" does and "Must I pay?" does not.
    wants: bool = False


MATCH_FEATURES = 14
