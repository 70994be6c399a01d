"""From a document to a Rulebook. A long one is read in depth only where the question leads."""

from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from neurosym.core.case import Case
from neurosym.core.document import Document
from neurosym.core.errors import InputError
from neurosym.core.outline import Outline, Provision, Structure
from neurosym.core.person import Person
from neurosym.core.rulebook import Result, Rulebook
from neurosym.facts import resolve_facts, without_unread
from neurosym.grammar.policies.borrowing import Excerpt, Lender
from neurosym.grammar.policies.dividing import Policy, divide
from neurosym.grammar.policies.general import bind_general
from neurosym.grammar.policies.merging import merge
from neurosym.grammar.policies.search import Search
from neurosym.grammar.policies.sections import keywords
from neurosym.grammar.prose.outline import outline
from neurosym.grammar.questions import match_results
from neurosym.grammar.structure.assembly import assemble
from neurosym.grammar.structure.cues import choose
from neurosym.models.treasoner import TReasoner

# The heads encode each provision and compare it with every other. A policy with more than the first number
# is given to them in windows of the second.
_AT_ONCE, _WINDOW = 120, 16
# Within one long policy, they read the windows of this many of the results that fit the question best.
_SHORTLIST = 4
# A second policy that scores this share of the first is worth a warning.
_CLOSE = 0.85
_KEPT_READINGS = 64

Finish = Callable[[Rulebook, Document], Rulebook]
# Given a name for a part of the work and a function that does it, gives that or an earlier run's result.
Keep = Callable[[Any, Callable[[], Any]], Any]


class DocumentReading:
    """What has been read of a document so far. `finish` completes each Rulebook, given its text."""

    def __init__(
        self, document: Document, model: TReasoner, finish: Finish, keep: Keep = lambda _, make: make()
    ) -> None:
        self._document, self._model, self._finish, self._keep = document, model, finish, keep
        self._policies = divide(document.blocks)
        self._leaves = [policy for policy in self._policies if not policy.divided]
        self._readers: dict[tuple[Policy, tuple[int, ...]], _Reader] = {}
        self._rulebooks: OrderedDict[tuple[_Reader, frozenset[int]], Rulebook] = OrderedDict()

    def whole(self) -> Rulebook:
        return self._whole

    def about(self, case: Case) -> Rulebook:
        """The policy that the question is about, with the passages elsewhere that govern it."""
        if case.result is not None or not case.question.strip():
            return self._whole
        policy, doubt = self._find(case)
        reader = self._reader(policy, self._named_chapters(policy, case.question))
        rulebook = self._rulebook(reader, reader.windows_for(case))
        if (len(self._leaves) > 1 or reader.size > 1) and not _knows_facts(rulebook, case):
            return self._whole
        return replace(rulebook, warnings=(*rulebook.warnings, doubt)) if doubt else rulebook

    @cached_property
    def _whole(self) -> Rulebook:
        readers = [self._reader(policy) for policy in self._leaves]
        if len(readers) == 1:
            return self._rulebook(readers[0], frozenset(range(readers[0].size)))
        return self._keep(
            "merged",
            lambda: self._finished(merge([reader.whole() for reader in readers]), self._document),
        )

    @cached_property
    def _search(self) -> Search:
        return Search(self._document.blocks, self._policies)

    @cached_property
    def _lender(self) -> Lender:
        return Lender(self._document, self._policies)

    def _find(self, case: Case) -> tuple[Policy, str]:
        """The policy, and a warning if another fits nearly as well."""
        if len(self._leaves) == 1:
            return self._leaves[0], ""
        told = " ".join([case.scenario, *(turn.question for turn in case.history)])
        (best, policy), *others = self._search.rank(case.question, told)
        own = set(policy.blocks)
        rivals = [
            p for score, p in others[:5] if score >= _CLOSE * best and own.isdisjoint(p.blocks) and p.title
        ]
        if not rivals:
            return policy, ""
        return policy, (
            f'The answer is from "{policy.title or "the opening text"}", but the question may be about '
            f'another part of the document, such as "{rivals[0].title}". Name the policy in the question.'
        )

    def _named_chapters(self, policy: Policy, question: str) -> tuple[int, ...]:
        """The headings above a policy that hold words of the question which the policy itself lacks."""
        blocks = self._document.blocks
        own = (keywords(blocks[at].text) for at in policy.blocks if policy.above)
        unmet = set(keywords(question)).difference(*own)
        return tuple(at for at in policy.above if unmet.intersection(keywords(blocks[at].text)))

    def _reader(self, policy: Policy, headings: tuple[int, ...] = ()) -> "_Reader":
        if (policy, headings) not in self._readers:
            name = self._policies.index(policy), headings
            self._readers[policy, headings] = _Reader(
                self._lender.excerpt(policy, headings),
                self._model,
                lambda part, make: self._keep([name, part], make),
            )
        return self._readers[policy, headings]

    def _rulebook(self, reader: "_Reader", windows: frozenset[int]) -> Rulebook:
        key = reader, windows
        rulebook = self._rulebooks.pop(key, None) or reader.keep(
            sorted(windows), lambda: self._finished(reader.rulebook(windows), reader.document)
        )
        self._rulebooks[key] = rulebook
        if len(self._rulebooks) > _KEPT_READINGS:
            self._rulebooks.popitem(last=False)
        return rulebook

    def _finished(self, rulebook: Rulebook, document: Document) -> Rulebook:
        if not rulebook.results:
            where = "the document" if len(document.blocks) >= len(self._document.blocks) else "that part"
            rulebook = replace(rulebook, warnings=(*rulebook.warnings, f"No rule was found in {where}."))
        return self._finish(rulebook, document)


def _knows_facts(rulebook: Rulebook, case: Case) -> bool:
    """A fact may have a name that only the reading of the whole document gives."""
    try:
        resolve_facts(rulebook, without_unread(case.facts), case.as_of)
    except InputError:
        return False
    return True


class _Reader:
    """One policy. The cue words read all of it, and the heads a window at a time."""

    def __init__(self, excerpt: Excerpt, model: TReasoner, keep: Keep) -> None:
        self.document, self._general, self._model, self.keep = excerpt.document, excerpt.general, model, keep
        self._learned: dict[int, Structure] = {}

    @property
    def size(self) -> int:
        """The number of windows."""
        return len(self._lines)

    def whole(self) -> Rulebook:
        return self.rulebook(range(len(self.windows)))

    def rulebook(self, windows: Collection[int]) -> Rulebook:
        choices, placements = dict(self._cued.choices), dict(self._cued.placements)
        for number in windows:
            learned = self._learn(number)
            for provision in self.windows[number]:
                placements[provision] = learned.placements[provision]
                choices |= {part: learned.choices[part] for part in provision.body.walk()}
        return assemble(
            self._outline, bind_general(self._outline, Structure(choices, placements), self._general)
        )

    def windows_for(self, case: Case) -> frozenset[int]:
        """Those that hold a provision of one of the results that fit the question best."""
        if self.size <= 1:
            return frozenset(range(self.size))
        matches = match_results(case.question, Person(), case.history, self._skimmed)
        lines = {match.result.line for match in matches[:_SHORTLIST]}
        return frozenset(number for number, own in enumerate(self._lines) if lines.intersection(own))

    @cached_property
    def _skimmed(self) -> tuple[Result, ...]:
        return self.keep("skimmed", lambda: self.rulebook(()).results)

    @cached_property
    def _lines(self) -> tuple[tuple[int, ...], ...]:
        """For each window, the lines of the results that its provisions belong to."""
        return self.keep(
            "lines",
            lambda: tuple(tuple(self._anchor(p).body.span.line for p in window) for window in self.windows),
        )

    @cached_property
    def _outline(self) -> Outline:
        return outline(self.document)

    @cached_property
    def _cued(self) -> Structure:
        return choose(self._outline)

    @cached_property
    def _order(self) -> dict[Provision, int]:
        return {provision: at for at, provision in enumerate(self._outline.provisions)}

    @cached_property
    def windows(self) -> list[list[Provision]]:
        return list(self._windows())

    def _anchor(self, provision: Provision) -> Provision:
        return (self._cued.placements[provision].anchors or (provision,))[0]

    def _windows(self) -> Iterator[list[Provision]]:
        """Whole sections, as far as they fit."""
        window: list[Provision] = []
        size = _AT_ONCE if len(self._outline.provisions) <= _AT_ONCE else _WINDOW
        for _, group in groupby(self._outline.provisions, lambda provision: provision.section):
            section = list(group)
            if window and len(window) + len(section) > size:
                yield window
                window = []
            window += section
            while len(window) > size:
                yield window[:size]
                window = window[size:]
        if window:
            yield window

    def _learn(self, number: int) -> Structure:
        if number not in self._learned:
            # A provision is shown with the head of its result, however far away that stands.
            shown = {*self.windows[number], *map(self._anchor, self.windows[number])}
            provisions = tuple(sorted(shown, key=self._order.__getitem__))
            self._learned[number] = self._model.choose(
                replace(self._outline, provisions=provisions), self._cued
            )
        return self._learned[number]
