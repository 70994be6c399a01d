"""The places in a document where an answer may stand, and how well their words suit the question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from neurosym.answers.coverage import Context, Coverage
from neurosym.core.case import Case
from neurosym.core.rulebook import Rulebook, Schedule, conditions
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.asked import Asked
from neurosym.grammar.answers.keywords import mentions, words
from neurosym.grammar.answers.passages import Sentence, sentences_of
from neurosym.grammar.answers.values import values

# Scanning for values is slow, so a sentence that has less of the question than this is not scanned.
_SCANNED = 0.3


@dataclass(frozen=True)
class Place:
    """A possible answer: some words of a sentence, which may be one of a written schedule's."""

    sentence: Sentence
    start: int
    end: int
    schedule: Schedule | None = None
    # From 0 to 1: how much of the question its context has, how well its kind suits, and the reader's score.
    cover: float = 0.0
    fit: float = 0.0
    read: float = 0.0
    # What else speaks for or against it.
    prior: float = 0.0


class Finder:
    def __init__(self, case: Case, asked: Asked, rulebook: Rulebook) -> None:
        self._asked = asked
        self._results = {result.id: result for result in rulebook.results}
        self._schedules = [
            s for s in rulebook.schedules if not case.result or s.result in (case.result, None)
        ]
        sentences = sentences_of(rulebook)
        self._neighbours = {s: sentences[max(0, at - 1) : at + 2] for at, s in enumerate(sentences)}
        self._on_line: dict[int | None, list[Sentence]] = {}
        for sentence in self._neighbours:
            self._on_line.setdefault(sentence.line, []).append(sentence)
        self._items: dict[Sentence, list[Sentence]] = {}
        latest: dict[str, Sentence] = {}
        for earlier, sentence in pairwise([Sentence("", None), *sentences]):
            if sentence.lead in latest and sentence.line != earlier.line:
                self._items.setdefault(latest[sentence.lead], []).append(sentence)
            latest[sentence.text] = sentence
        self._conditions: dict[int | None, list[str]] = {}
        for condition in conditions(*rulebook.rules):
            self._conditions.setdefault(condition.line, []).append(condition.text)
        texts = [f"{s.topic} {s.lead} {s.text}" for s in sentences]
        texts += [f"{s.topic} {s.text} {_statements(s)}" for s in self._schedules]
        self._cover = Coverage(case, asked, texts)
        self.is_foreign = self._cover.is_foreign
        self.covers = {
            s: self._cover(self._around(s)) * (0.6 if ax.ANECDOTE.search(s.text) else 1.0) for s in sentences
        }

    def best_sentences(self, count: int) -> list[Sentence]:
        """In the document's order."""

        def rank(sentence: Sentence) -> float:
            cover = self.covers[sentence]
            found = values(sentence.text) if self._asked.kinds and cover > _SCANNED else ()
            fit = max((self._asked.kinds.get(value.kind, 0.0) for value in found), default=0.0)
            return cover + 0.15 * self._cover.told(sentence.text) + 0.2 * fit

        chosen = set(sorted(self.covers, key=rank, reverse=True)[:count])
        return [sentence for sentence in self.covers if sentence in chosen]

    def places(self, sentences: Sequence[Sentence]) -> list[Place]:
        """Those of every schedule, and any others in these sentences."""
        found = [place for schedule in self._schedules for place in self._written(schedule) if place.fit]
        taken = {(place.sentence, place.start) for place in found}
        others = [place for sentence in sentences for place in self._unwritten(sentence)]
        return found + [place for place in others if (place.sentence, place.start) not in taken]

    def items(self, lead: Sentence) -> list[Sentence]:
        """The first sentence of each item in the list that a sentence leads into."""
        return self._items.get(lead, [])

    def lead(self, item: Sentence) -> Sentence | None:
        return next((lead for lead, items in self._items.items() if item in items), None)

    def _around(self, sentence: Sentence) -> Iterator[Context]:
        above, _, nearest = sentence.topic.rpartition(" > ")
        yield from ((sentence.text, 1.0), (sentence.lead, 0.9), (nearest, 0.9), (above, 0.8))
        for other in self._neighbours.get(sentence, ()):
            if other.topic == sentence.topic:
                yield other.text, 0.7 if other.line == sentence.line else 0.5

    def _written(self, schedule: Schedule) -> Iterator[Place]:
        spots = list(self._spots(schedule))
        own = " ".join([schedule.text, *(offer.source for offer in schedule.offers)])
        contexts = [(own, 1.0), (_statements(schedule), 0.9)]
        contexts += [context for sentence, _, _ in spots for context in self._around(sentence)]
        if result := self._results.get(schedule.result or ""):
            contexts.append((f"{result.id.replace('_', ' ')} {result.text} {result.topic}", 0.8))
            contexts.append((" ".join(c.statement for c in conditions(result.rule)), 0.6))
        cover, fit = (
            self._cover(contexts),
            max(self._fit(offer.text, schedule.text) for offer in schedule.offers),
        )
        prior = 0.15 * (bool(result) + bool(schedule.rules and len(schedule.offers) > 1))
        prior += self._prior(f"{own} {_statements(schedule)}", spots[0][0])
        if mentions(schedule.text, ax.CEILINGS | ax.FLOORS) and not self._asked.demand:
            prior -= 0.3
        return (Place(*spot, schedule, cover, fit, prior=prior) for spot in spots)

    def _spots(self, schedule: Schedule) -> Iterator[tuple[Sentence, int, int]]:
        """Where its answers stand. A table's are in no sentence, so one is made up for the reader."""
        placed = False
        for offer in schedule.offers:
            for sentence in self._on_line.get(offer.line, ()):
                if (at := sentence.text.find(offer.source)) >= 0:
                    start, placed = sentence.text.index(offer.text, at + len(offer.before)), True
                    yield sentence, start, start + len(offer.text)
                    break
        if not placed:
            offer = schedule.offers[0]
            lead = f"{schedule.text or schedule.topic.rpartition(' > ')[2] or 'It'} is "
            sentence = Sentence(f"{lead}{offer.text}.", offer.line, schedule.topic, made_up=True)
            yield sentence, len(lead), len(lead) + len(offer.text)

    def _unwritten(self, sentence: Sentence) -> Iterator[Place]:
        """A sentence's values. Where no figure is asked for, the whole sentence is a last resort."""
        cover, prior = self.covers[sentence], self._prior(f"{sentence.lead} {sentence.text}", sentence)
        wanted = self._asked.demand or self._cover.names(sentence.text)
        for value in values(sentence.text):
            if fit := self._asked.kinds.get(value.kind):
                text = sentence.text[value.start : value.end]
                ruled = any(text in condition for condition in self._conditions.get(sentence.line, ()))
                demanded = value.kind != "age" and (value.limiting or ruled)
                share = cover / 2 if demanded and not wanted else cover
                against = 0.4 * (demanded and not self._asked.demand)
                yield Place(sentence, value.start, value.end, None, share, fit, prior=prior - against)
        if self._asked.listed and len(self.items(sentence)) > 1:
            share = max(
                cover, self._cover([*self._around(sentence), *((s.text, 0.8) for s in self.items(sentence))])
            )
            yield Place(sentence, 0, len(sentence.text), None, share, 0.8, prior=prior)
        elif not self._asked.figure and not sentence.text.endswith((":", "?")):
            yield Place(sentence, 0, len(sentence.text.rstrip(".")), cover=cover, prior=prior - 0.2)

    def _prior(self, text: str, sentence: Sentence) -> float:
        heading = sentence.topic.partition(" > ")[2].rpartition(" > ")[2]
        # A section gives its main answer first.
        earlier = self._neighbours.get(sentence, (sentence,))[0]
        opens = earlier is sentence or earlier.topic != sentence.topic
        cover = self._cover
        return (
            0.15 * cover.told(text)
            + (0.3 + 0.2 * opens) * cover.echoes(heading)
            - 0.5 * cover.opposes(f"{text} {heading}")
        )

    def _fit(self, text: str, heading: str) -> float:
        if found := values(text):
            return self._asked.kinds.get(found[0].kind, 0.0)
        if text[:1].isdigit():
            # A bare number is whatever its heading says.
            named = values(f"2 {heading.rpartition(': ')[2].rpartition('(')[2].lower()}")
            kind = "money" if mentions(heading, ax.SUMS) else named[0].kind if named else "count"
            return self._asked.kinds.get(kind, 0.0)
        if ax.NOTHING.intersection(words(text)[:1]) and "money" in self._asked.kinds:
            return self._asked.kinds["money"]
        return 0.0 if self._asked.figure else 0.3


def _statements(schedule: Schedule) -> str:
    return " ".join(condition.statement for condition in conditions(*schedule.rules))
