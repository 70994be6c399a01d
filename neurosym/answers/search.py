"""Finds the answer that a question asks for, with its alternatives.

Words choose a few sentences, and the span reader reads only those. Its spans are then weighed with what the
grammar knows: the kind of value asked for, and the schedules.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from neurosym.answers.coverage import Context, Coverage
from neurosym.core.case import Case
from neurosym.core.rulebook import Offer, Result, Rulebook, Schedule, conditions
from neurosym.core.spans import Span, SpanReader
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.asked import Asked, addressed
from neurosym.grammar.answers.keywords import keywords
from neurosym.grammar.answers.passages import Sentence, sentences_of
from neurosym.grammar.answers.values import values

_READ_SENTENCES = 24
# The least `_Found.support` with which the document counts as answering the question.
_ANSWERED = 0.5
_ANECDOTAL = 0.6


@dataclass(frozen=True)
class _Found:
    """A possible answer: a written schedule, or some words of a sentence."""

    sentence: Sentence
    start: int
    end: int
    schedule: Schedule | None = None
    # From 0 to 1: how much of the question its context has, how well its kind suits, and the reader's score.
    cover: float = 0.0
    fit: float = 0.0
    read: float = 0.0
    # What speaks for or against it, whatever the question.
    prior: float = 0.0

    @property
    def score(self) -> float:
        return 1.5 * self.cover + self.fit + self.read + self.prior

    def support(self, asked: Asked) -> float:
        suits = 1.0 if self.fit >= 0.5 else 0.6 if asked.figure else 0.85 if self.read else 0.7
        return suits * (self.cover + 0.5 * max(0.0, self.read - 0.3))


@dataclass(frozen=True)
class Search:
    """`schedule` is None if the document does not answer. `chance` is the probability that this is right."""

    schedule: Schedule | None
    chance: float
    # For an answer that no written schedule holds, where it and its alternatives stand.
    places: tuple[tuple[Sentence, int, int], ...] = ()


def search(case: Case, asked: Asked, rulebook: Rulebook, reader: SpanReader | None) -> Search:
    results = {result.id: result for result in rulebook.results}
    sentences = sentences_of(rulebook)
    schedules = [s for s in rulebook.schedules if case.result is None or s.result in (case.result, None)]
    texts = [f"{s.topic} {s.lead} {s.text}" for s in sentences] + [_wording(s) for s in schedules]
    cover = Coverage(case.question, case.scenario, texts)
    neighbours = {s: sentences[max(0, i - 1) : i + 2] for i, s in enumerate(sentences)}

    def around(sentence: Sentence) -> Iterator[Context]:
        yield from _headings(sentence.topic)
        yield from ((sentence.text, 1.0), (sentence.lead, 0.9))
        for other in neighbours.get(sentence, ()):
            yield (
                other.text,
                (0.7 if other.block == sentence.block else 0.5) * (other.topic == sentence.topic),
            )

    covers = {s: cover(around(s)) * (_ANECDOTAL if ax.ANECDOTE.search(s.text) else 1) for s in neighbours}
    ranks = {
        s: covers[s] + 0.15 * cover.told(s.text) + 0.2 * _best_fit(s.text, asked, covers[s]) for s in covers
    }
    chosen = set(sorted(ranks, key=lambda sentence: -ranks[sentence])[:_READ_SENTENCES])
    found: list[_Found] = []
    by_line: dict[int | None, list[Sentence]] = {}
    for sentence in neighbours:
        by_line.setdefault(sentence.line, []).append(sentence)
    for schedule in schedules:
        contexts = list(_contexts(schedule, results.get(schedule.result or "")))
        places = list(_places(schedule, by_line))
        share = cover([*contexts, *(context for place in places for context in around(place[0]))])
        prior = 0.15 * bool(schedule.result) + 0.15 * bool(schedule.rules and len(schedule.offers) > 1)
        prior += 0.15 * cover.told(" ".join(text for text, _ in contexts))
        fit = max(_fit(offer.text, asked) for offer in schedule.offers)
        found += [_Found(*place, schedule, share, fit, prior=prior) for place in places]
    for sentence in (sentence for sentence in neighbours if sentence in chosen):
        found += _unwritten(sentence, covers[sentence], asked, found, cover)
    if reader is not None:
        extra = sorted((f for f in found if f.sentence not in chosen), key=lambda f: -f.score)[:4]
        shown = [s for s in neighbours if s in chosen] + list(dict.fromkeys(f.sentence for f in extra))
        for sentence, span in _read(reader, case, shown):
            found = _with_span(
                found,
                _Found(sentence, span.start, span.end, None, covers.get(sentence, 0.0), 0.0, span.score),
                asked,
            )
    found = sorted((f for f in found if f.fit or f.read or not asked.figure), key=lambda f: -f.score)
    best = next((f for f in found if f.support(asked) >= _ANSWERED), None)
    if best is None:
        return Search(None, min(0.95, 1.1 - max((f.support(asked) for f in found), default=0.0)))
    chance = min(0.97, 0.4 + 0.6 * best.support(asked))
    if best.schedule is not None:
        return Search(best.schedule, chance)
    rivals = [f for f in found if _is_rival(f, best)]
    text = best.sentence.text
    offer = Offer(
        text[best.start : best.end], text[: best.start].strip(), text[best.end :].strip(), best.sentence.line
    )
    schedule = Schedule((offer,), best.sentence.lead.rstrip(":"), best.sentence.topic)
    return Search(schedule, chance, tuple((f.sentence, f.start, f.end) for f in (best, *rivals)))


def _wording(schedule: Schedule) -> str:
    return " ".join([schedule.topic, schedule.text, *(c.statement for c in conditions(*schedule.rules))])


def _headings(topic: str) -> Iterator[Context]:
    *above, nearest = topic.split(" > ")
    yield from ((nearest, 0.9), (" ".join(above), 0.8))


def _contexts(schedule: Schedule, result: Result | None) -> Iterator[Context]:
    yield from _headings(schedule.topic)
    yield schedule.text, 1.0
    yield " ".join(offer.source for offer in schedule.offers), 1.0
    yield " ".join(c.statement for c in conditions(*schedule.rules)), 0.9
    if result is not None:
        yield f"{result.id.replace('_', ' ')} {result.text} {result.topic}", 0.8
        yield " ".join(c.statement for c in conditions(result.rule)), 0.6


def _places(
    schedule: Schedule, by_line: dict[int | None, list[Sentence]]
) -> Iterator[tuple[Sentence, int, int]]:
    """Where its answers stand. A table's are in no sentence, so one is made up for the reader."""
    placed = False
    for offer in schedule.offers:
        for sentence in by_line.get(offer.line, ()):
            if (offer.before or offer.after or sentence.text == offer.text) and (
                at := sentence.text.find(offer.source)
            ) >= 0:
                start, placed = sentence.text.index(offer.text, at + len(offer.before)), True
                yield sentence, start, start + len(offer.text)
                break
    if not placed:
        offer = schedule.offers[0]
        name = schedule.text or schedule.topic.rpartition(" > ")[2] or "It"
        text = offer.source if offer.after else f"{name} is {offer.text}."
        start = text.rindex(offer.text)
        yield Sentence(text, offer.line, schedule.topic), start, start + len(offer.text)


def _fit(text: str, asked: Asked) -> float:
    kinds = [value.kind for value in values(text)[:1]]
    if not kinds and keywords(text) & ax.NOTHING:
        kinds = ["money"]
    if not kinds and text[:1].isdigit():
        kinds = ["count"]
    # Any words may answer a question that asks for no figure.
    return asked.kinds.get(kinds[0], 0.0) if kinds else 0.0 if asked.figure else 0.3


def _best_fit(text: str, asked: Asked, cover: float) -> float:
    """Scanning for values is slow, so a sentence that has nothing of the question is not scanned."""
    scanned = values(text) if asked.kinds and cover > 0.3 else ()
    return max((asked.kinds.get(value.kind, 0.0) for value in scanned), default=0.0)


def _unwritten(
    sentence: Sentence, share: float, asked: Asked, written: Sequence[_Found], cover: Coverage
) -> Iterator[_Found]:
    """A sentence's other values. Where no figure is asked for, the whole sentence is a last resort."""
    prior = 0.15 * cover.told(sentence.text)
    taken = {each.start for each in written if each.sentence == sentence}
    for value in values(sentence.text):
        if value.start not in taken and (fit := asked.kinds.get(value.kind)):
            demanded = value.limiting and value.kind != "age"
            cut = 0.5 if demanded and not (asked.demand or cover.names(sentence.text)) else 1.0
            yield _Found(
                sentence, value.start, value.end, None, share * cut, fit, prior=prior - 0.3 * demanded
            )
    if not asked.figure and not sentence.text.endswith((":", "?")):
        yield _Found(sentence, 0, len(sentence.text.rstrip(".")), None, share, prior=prior - 0.2)


def _read(reader: SpanReader, case: Case, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Span]]:
    """Each sentence is read after its heading and its lead-in, in which no answer is looked for."""
    passages: list[str] = []
    places: dict[int, Sentence] = {}
    last = Sentence("", None)
    for sentence in sentences:
        if sentence.topic != last.topic:
            passages.append(f"{sentence.topic.rpartition(' > ')[2]}:")
        if sentence.lead not in ("", last.lead, last.text):
            passages.append(sentence.lead)
        places[len(passages)] = last = sentence
        passages.append(sentence.text)
    for span in reader(addressed(case.question), case.scenario, passages) if passages else ():
        if span.passage in places:
            yield places[span.passage], span


def _with_span(found: list[_Found], read: _Found, asked: Asked) -> list[_Found]:
    """A span adds its score to each value that it touches, or else is a possible answer itself."""

    def touches(each: _Found) -> bool:
        return (
            bool(each.fit)
            and each.sentence == read.sentence
            and each.start < read.end
            and read.start < each.end
        )

    if any(touches(each) and (each.schedule or each.fit >= 0.5) for each in found):
        return [replace(each, read=max(each.read, read.read)) if touches(each) else each for each in found]
    return [*found, replace(read, fit=0.0 if asked.figure else 0.3)]


def _is_rival(found: _Found, best: _Found) -> bool:
    """Another of the reader's answers in the same section. It counts only if it has conditions of its own."""
    near = found.sentence.topic == best.sentence.topic and found.sentence != best.sentence
    return (
        near and found.schedule is None and found.fit == best.fit and found.read >= max(0.5, 0.8 * best.read)
    )
