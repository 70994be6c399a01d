"""A beam search in which an answer can only go on as the document does."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from neurosym.core.spans import Span
from neurosym.models.spans.passages import Words

_BEAMS = 5
_ANSWER_TOKENS = 40
# An answer is given up once it is this much less probable than the best that has ended.
_FAINTEST = 0.05

# By token, its probability of coming next.
Next = Mapping[int, float]


@dataclass(frozen=True)
class _Beam:
    probability: float
    length: int
    # Each (element, first token) at which the document has the answer so far.
    places: Sequence[tuple[int, int]]


def search(
    elements: Sequence[Words],
    first: Next,
    step: Callable[[Sequence[int], Sequence[int]], Sequence[Next]],
    end: int,
) -> list[Span]:
    """Distinct answers, best first. A score is the share of the probability that went to it or overlaps it.

    `step(sources, tokens)` gives what follows each beam `sources[n]` of the step before with `tokens[n]`.
    """
    starts = [
        (n, at) for n, words in enumerate(elements) for at in range(len(words.ids)) if words.is_boundary(at)
    ]
    beams, nexts = [_Beam(1.0, 0, starts)], [first]
    found: list[Span] = []
    for _ in range(_ANSWER_TOKENS + 1):
        longer = []
        for source, (beam, following) in enumerate(zip(beams, nexts, strict=True)):
            if span := _ended(elements, beam, beam.probability * following[end]):
                found.append(span)
            longer += [
                (source, token, _Beam(beam.probability * following[token], beam.length + 1, places))
                for token, places in _continuations(elements, beam).items()
            ]
        floor = _FAINTEST * max((span.score for span in found), default=0.0)
        kept = sorted((x for x in longer if x[2].probability > floor), key=lambda x: -x[2].probability)[
            :_BEAMS
        ]
        if not kept:
            break
        beams = [beam for _, _, beam in kept]
        nexts = list(step([source for source, _, _ in kept], [token for _, token, _ in kept]))
    return _distinct(found)


def _continuations(elements: Sequence[Words], beam: _Beam) -> dict[int, list[tuple[int, int]]]:
    found = defaultdict(list)
    for n, at in beam.places:
        if at + beam.length < len(elements[n].ids):
            found[elements[n].ids[at + beam.length]].append((n, at))
    return found


def _ended(elements: Sequence[Words], beam: _Beam, probability: float) -> Span | None:
    for n, at in beam.places if beam.length and probability else ():
        words = elements[n]
        start, end = words.offsets[at][0], words.offsets[at + beam.length - 1][1]
        text = words.text[start:end]
        if words.is_boundary(at + beam.length) and any(map(str.isalnum, text)):
            return Span(n, end - len(text.lstrip(" ,.;:")), start + len(text.rstrip(" ,.;:")), probability)
    return None


def _distinct(found: Sequence[Span]) -> list[Span]:
    total = sum(span.score for span in found)
    kept: list[Span] = []
    for span in sorted(found, key=lambda span: -span.score):
        same = next((n for n, other in enumerate(kept) if other.overlaps(span)), None)
        if same is None:
            kept.append(replace(span, score=span.score / total))
        else:
            kept[same] = replace(kept[same], score=min(kept[same].score + span.score / total, 1.0))
    return sorted(kept, key=lambda span: -span.score)
