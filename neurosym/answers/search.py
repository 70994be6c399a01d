"""Finds the answer that a question asks for, with its alternatives.

Words choose a few sentences, and the span reader reads only those. Its spans are then weighed with what the
grammar knows: the kind of value asked for, and the schedules.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from neurosym.answers.places import Finder, Place
from neurosym.core.case import Case
from neurosym.core.rulebook import Rulebook
from neurosym.core.spans import Span, SpanReader
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.asked import Asked, addressed
from neurosym.grammar.answers.keywords import words
from neurosym.grammar.answers.passages import Sentence

_READ_SENTENCES = 24
_READ_TABLES = 4
# The least `_support` with which the document counts as answering the question.
_ANSWERED = 0.36
# The same, where the question names something that the document never does.
_ANSWERED_FOREIGN = 0.55
# The least fit of a value that is of the kind asked for.
_SUITED = 0.5
_WORDS_FIT = 0.3
_ITEM_END = re.compile(r",? \(?(?:if|unless|for example)\b| [-–—] |[,;]?(?: and| or)?[.:]?$")


@dataclass(frozen=True)
class Search:
    # The best first, then any rivals. There are none if the document does not answer.
    places: tuple[Place, ...]
    # The probability that this is right.
    chance: float
    # They are the items of a list, and so no alternatives.
    together: bool = False


def search(case: Case, asked: Asked, rulebook: Rulebook, reader: SpanReader | None) -> Search:
    finder = Finder(case, asked, rulebook)
    shown = finder.best_sentences(_READ_SENTENCES)
    places = finder.places(shown)
    if reader is not None:
        others = [
            p.sentence for p in sorted(places, key=lambda p: -_score(p, asked)) if p.sentence not in shown
        ]
        for sentence, span in _read(reader, case, [*shown, *dict.fromkeys(others[:_READ_TABLES])]):
            read = Place(
                sentence,
                *_balanced(sentence.text, span.start, span.end),
                cover=finder.covers.get(sentence, 0.0),
                read=span.score,
            )
            places = _with_span(places, read, asked)
    places.sort(key=lambda place: -_score(place, asked))
    least = _ANSWERED_FOREIGN if finder.is_foreign else _ANSWERED
    best = next((place for place in places if _support(place, asked) >= least), None)
    if best is None:
        return Search((), min(0.95, 1.1 - max((_support(place, asked) for place in places), default=0.0)))
    chance = min(0.97, 0.4 + 0.6 * _support(best, asked))
    if asked.listed and best.schedule is None:
        items = finder.items(best.sentence) or finder.items(finder.lead(best.sentence) or best.sentence)
        if len(items) > 1:
            return Search(
                tuple(Place(item, 0, _item_end(item.text)) for item in items), chance, together=True
            )
    return Search((best, *(place for place in places if _is_rival(place, best))), chance)


def _item_end(text: str) -> int:
    """Where an item ends, or its condition or explanation starts."""
    match = _ITEM_END.search(text)
    return match.start() if match and match.start() else len(text)


def _balanced(text: str, start: int, end: int) -> tuple[int, int]:
    """A span does not end inside brackets or quotation marks."""
    for opening, closing in ("()", "‘’", "“”"):
        if text.rfind(opening, start, end) > text.rfind(closing, start, end):
            end = max(end, text.find(closing, end) + 1)
    return start, end


def _score(place: Place, asked: Asked) -> float:
    """The reader was not trained on tables, so its silence about one says little."""
    read = max(place.read, 0.5) if place.sentence.made_up else place.read
    return 1.5 * place.cover + place.fit + (0.7 if asked.figure else 1.0) * read + place.prior


def _support(place: Place, asked: Asked) -> float:
    suits = 1.0 if place.fit >= _SUITED else 0.42 if asked.figure else 0.85 if place.read else 0.7
    return suits * (place.cover + 0.5 * max(0.0, place.read - 0.3))


def _read(reader: SpanReader, case: Case, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Span]]:
    """Each sentence is read after its heading and its lead-in, in which no answer is looked for."""
    passages: list[str] = []
    places: dict[int, Sentence] = {}
    last = Sentence("", None)
    for sentence in sentences:
        if sentence.topic not in ("", last.topic):
            passages.append(f"{sentence.topic.rpartition(' > ')[2]}:")
        if sentence.lead not in ("", last.lead, last.text):
            passages.append(sentence.lead)
        places[len(passages)] = last = sentence
        passages.append(sentence.text)
    for span in reader(addressed(case.question), case.scenario, passages) if passages else ():
        if span.passage in places:
            yield places[span.passage], span


def _with_span(places: list[Place], read: Place, asked: Asked) -> list[Place]:
    """A span adds its score to each suitable value that it touches, or else is a possible answer itself."""

    def touched(place: Place) -> bool:
        overlaps = place.sentence == read.sentence and place.start < read.end and read.start < place.end
        return overlaps and (place.fit >= _SUITED or (place.schedule is not None and place.fit > 0))

    if any(map(touched, places)):
        return [replace(p, read=max(p.read, read.read)) if touched(p) else p for p in places]
    if not asked.figure:
        return [*places, replace(read, fit=_WORDS_FIT)]
    said = words(read.sentence.text[read.start : read.end])
    return [*places, read] if ax.UNFIGURED.intersection(said) or any(map(str.isdigit, said)) else places


def _is_rival(place: Place, best: Place) -> bool:
    """Another of the reader's answers in the same section."""
    near = place.sentence.topic == best.sentence.topic and place is not best
    unwritten = place.schedule is None and best.schedule is None
    return near and unwritten and place.fit == best.fit and place.read >= max(0.4, 0.7 * best.read)
