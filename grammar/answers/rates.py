"""Reads the answers that sentences and lists give, as in "£50 if you are single, or £80 for a couple"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from neurosym.core.rulebook import Group, Node, Offer, Schedule, all_of, negate
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.conditions import read_condition
from neurosym.grammar.answers.keywords import GENERAL, keywords
from neurosym.grammar.answers.passages import Sentence
from neurosym.grammar.answers.values import Value, values
from neurosym.grammar.prose.fragments import names_person
from neurosym.grammar.quantities.phrases import protected_spans
from neurosym.grammar.words import tokenize


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


_LABEL_WORDS = 10
_OPENS = _pattern(rf"\b(?:{ax.IF}|after|who|whose|with|for)\b")
_CLOSES = _pattern(rf"[,;:(]\s|\s[-–—]\s|\(|\b(?:or|and|but)\s$|\b{ax.GIVING}\b|\b(?:is|are)\s$")
_IF_VERB = _pattern(rf"\b(?:{ax.IF}|who|whose)\b(?:\s[\w'’-]+){{0,4}}\s$")
_SEPARATOR = _pattern(r"[,;]\s(?:(?:or|and|but|while|whereas)\s)?|\s(?:or|and|but)\s|\s\(")
_LEADING = _pattern(
    rf"""((?:{ax.IF}|for|after)\ .+?)
    (?: ,\s(?!(?:or|and)\b)[^,]* | [,:] | \s(?:then|(?:you|we|they|it)(?:['’]ll)?\ {ax.GIVING})\b.* )$"""
)
_TRAILING = _pattern(
    rf"(?<!even\ )\b({ax.IF}\ .+?)(?:[,;]\s(?:but|or|and)\ [^,;]*\b{ax.IF}\ .*|;.*|,?\s(?:and|or))?$"
)
_ALTERNATIVE = _pattern(rf"[,;]\s(?:or|but|and)\s(?={ax.IF}\b)|;\s")
_CLAUSE = _pattern(r"\b(?:you|they|we|that|which)\b")
_FOR = _pattern(rf"[\w'’\s]{{0,25}}?\b(?:(after\ .+)|{ax.FOR}\ (.+))$")
_LABEL_BEFORE = _pattern(r"(.+?)\s?(?::|\s[-–—=])$")
_LABEL_AFTER = _pattern(r"(?:\(|[-–—:]\s)([^()]+)\)?$")
_SUBJECT = _pattern(rf"(.+?)\ {ax.GIVING}\b")
_FIRST_SUBJECT = _pattern(rf"((?:[\w-]+\ ){{0,3}}?[\w-]+)(?:\ (?:is|are|{ax.GIVING})\b.*)?$")
_LATER_SUBJECT = _pattern(r"((?:[\w-]+\ ){0,3}?[\w-]+)(?:\ (?:at|is|are))?$")
_FOR_IS = _pattern(r".*?\bfor\ (.+?)\ (?:is|are)$")
_DEPENDS = _pattern(
    r"\b(?:depends?|depending|based)\ on\ ((?:your|the)\ [\w ]+?)(?:\ and\b|[:.,]|$)|\bby\ ([\w ]+):?$"
)


@dataclass(frozen=True)
class _Rate:
    """A value, in the part of its sentence that speaks of it."""

    sentence: Sentence
    value: Value
    start: int
    end: int

    @property
    def before(self) -> str:
        return self.sentence.text[self.start : self.value.start].strip()

    @property
    def after(self) -> str:
        return self.sentence.text[self.value.end : self.end].strip(" .,;")

    @property
    def is_extra(self) -> bool:
        return bool(ax.EXTRA.match(self.sentence.text, self.value.start))


def offer_at(sentence: Sentence, start: int, end: int) -> Offer:
    """Some words of a sentence as an answer, under the sentence's own "if" and that of its lead-in."""
    offer = sentence.offer(start, end)
    # In "if you rent, ask A; if you own, ask B", the first "if" is not about B.
    before = _ALTERNATIVE.split(offer.before)[-1]
    clauses = [*_clauses(before, offer.after.strip(" ,;")), *_clauses(sentence.lead, "")]
    return replace(offer, rule=all_of(read_condition(clause, sentence.line) for clause in clauses))


def read_rates(sentences: Sequence[Sentence]) -> list[Schedule]:
    """Alternatives come as one schedule. Any other value that is given, and not demanded, has its own."""
    schedules: list[Schedule] = []
    last: _Rate | None = None
    for run in _runs(sentences):
        first = run[0].sentence
        lead = first.lead.rstrip(":")
        if offers := _alternatives(run):
            schedules.append(Schedule(offers, lead, first.topic))
            last = run[-1]
            continue
        for rate in run:
            offer = offer_at(rate.sentence, rate.value.start, rate.value.end)
            if (
                last
                and rate.is_extra
                and (last.value.kind, last.sentence.topic) == (rate.value.kind, first.topic)
            ):
                schedules[-1] = replace(schedules[-1], offers=(*schedules[-1].offers, offer))
            else:
                schedules.append(Schedule((offer,), lead, first.topic))
            last = rate
    return schedules


def _runs(sentences: Sequence[Sentence]) -> Iterator[list[_Rate]]:
    """Values of one kind in one sentence, or one in each of some neighbouring sentences or items."""
    running: dict[str, list[_Rate]] = {}
    for sentence in sentences:
        given = [] if ax.ANECDOTE.search(sentence.text) else _given(sentence.text)
        following: dict[str, list[_Rate]] = {}
        for kind in dict.fromkeys(value.kind for value in given):
            rates = _parts(sentence, [value for value in given if value.kind == kind])
            family = "money" if kind == "share" and "money" in running else kind
            joins = family in running and _continues(running[family][-1], rates[0])
            following[family] = [*(running.pop(family) if joins else []), *rates]
        yield from running.values()
        running = following
    yield from running.values()


def _given(text: str) -> list[Value]:
    """The values that stand in no condition."""
    found = []
    for value in values(text):
        if value.limiting or value.kind == "age":
            continue
        before = text[: value.start]
        opened = max((match.end() for match in _OPENS.finditer(before)), default=None)
        # "It lasts for 6 weeks" has no condition, and "if your rent is £90" is still inside one.
        lasting = value.kind == "duration" and before.endswith("for ") and not _OPENS.search(before[:-4])
        if opened is None or lasting or (_CLOSES.search(before, opened) and not _IF_VERB.search(before)):
            found.append(value)
    return found


def _parts(sentence: Sentence, found: list[Value]) -> list[_Rate]:
    text = sentence.text
    fixed = protected_spans(text) if len(found) > 1 else []
    led = bool(_label_before(text[: found[0].start].strip()) or _LEADING.match(text, 0, found[0].start - 1))
    rates, start = [], 0
    for value, following in pairwise(found):
        cuts = [
            match
            for match in _SEPARATOR.finditer(text, value.end, following.start)
            if not any(low < match.end() and match.start() < high for low, high in fixed)
        ]
        trails = _TRAILING.search(text, value.end, following.start) and cuts and cuts[0].start() > value.end
        cut = cuts[0 if led and not trails else -1].span() if cuts else (value.end, following.start)
        rates.append(_Rate(sentence, value, start, cut[0]))
        start = cut[1]
    return [*rates, _Rate(sentence, found[-1], start, len(text))]


def _continues(earlier: _Rate, rate: _Rate) -> bool:
    a, b = earlier.sentence, rate.sentence
    if (a.topic, a.lead) != (b.topic, b.lead) or rate.is_extra:
        return False
    if ax.OTHERWISE.search(b.text) or (ax.INSTEAD.search(b.text) and _own(rate)):
        return True
    if not (_own(earlier) and _own(rate)):
        return False
    listed = bool(b.lead) or all(
        _LABEL_BEFORE.match(each.before) or not each.before for each in (earlier, rate)
    )
    return listed or len(_subject_words(rate) - _subject_words(earlier)) == 0


def _subject_words(rate: _Rate) -> frozenset[str]:
    value = rate.sentence.text[rate.value.start : rate.value.end]
    return keywords(f"{rate.before} {rate.after}") - keywords(" ".join([value, *_own(rate)])) - GENERAL


def _alternatives(run: list[_Rate]) -> tuple[Offer, ...]:
    own = _gapped(run) or [_own(rate) for rate in run]
    if len({rate.sentence.text[rate.value.start : rate.value.end] for rate in run}) < 2:
        return ()
    if own.count([]) > 1 or len({tuple(each) for each in own}) < len(run):
        return ()
    # In "if you rent, you get £50 if single or £80 if not", the first clause governs both.
    shared = [own[0].pop(0)] if len(own[0]) > 1 and run[0].sentence is run[-1].sentence else []
    named = _DEPENDS.search(run[0].sentence.lead or run[0].before)
    heading = (named[1] or named[2]) if named else ""
    rules = [
        all_of(read_condition(text, rate.sentence.line, heading) for text in texts)
        for rate, texts in zip(run, own, strict=True)
    ]
    others = tuple(rule for rule, rate in zip(rules, run, strict=True) if rule and not rate.is_extra)
    default: Node | None = None
    if others:
        default = negate(others[0] if len(others) == 1 else Group("any", others))
    common = [
        read_condition(text, run[0].sentence.line) for text in (*shared, *_clauses(run[0].sentence.lead, ""))
    ]
    return tuple(
        Offer(
            rate.sentence.text[rate.value.start : rate.value.end],
            rate.before,
            rate.sentence.text[rate.value.end : rate.end].strip().rstrip("."),
            rate.sentence.line,
            all_of([*common, rule or (None if rate.is_extra else default)]),
        )
        for rate, rule in zip(run, rules, strict=True)
    )


def _gapped(run: list[_Rate]) -> list[list[str]]:
    """The subjects of "cars are paid at 45p, vans at 50p and bicycles at 20p", whose verb is said once."""
    first = _FIRST_SUBJECT.match(run[0].before)
    others = [_LATER_SUBJECT.match(rate.before) for rate in run[1:]]
    if not others or run[0].sentence is not run[-1].sentence or any(map(_own, run[1:])):
        return []
    labels = [[match[1]] for match in (first, *others) if match and keywords(match[1]) - GENERAL]
    return labels if len(labels) == len(run) and not ax.INSTEAD.search(run[0].sentence.text) else []


def _own(rate: _Rate) -> list[str]:
    """The clauses or the label that say when a rate applies."""
    before, after = rate.before, re.sub(r",?\s(?:or|and)$", "", rate.after)
    if clauses := _clauses(before, after):
        return clauses
    if ax.OTHERWISE.search(f"{before} {after}"):
        return []
    if label := _label_before(before):
        return [label]
    after = after.removesuffix(")") if "(" not in after else after
    match = _LABEL_AFTER.match(after) or _FOR.match(after)
    label = match[match.lastindex or 0] if match else ""
    return [label] if 0 < len(label.split()) <= _LABEL_WORDS else []


def _clauses(before: str, after: str) -> list[str]:
    leading, trailing = _LEADING.match(before), _TRAILING.search(after)
    # In "the cover that you had when you left", the "when" is about something else.
    if (
        trailing
        and trailing[1].lower().startswith(("when", "where"))
        and _CLAUSE.search(after, 0, trailing.start())
    ):
        trailing = None
    return [match[1] for match in (leading, trailing) if match]


def _label_before(before: str) -> str:
    if match := _LABEL_BEFORE.match(before):
        label = match[1].rpartition(": ")[2]
        return "" if re.search(rf"\b(?:is|are|{ax.GIVING})$", label, re.VERBOSE) else label
    if match := _FOR_IS.match(before):
        return match[1]
    match = _SUBJECT.match(before)
    subject = tokenize(match[1]) if match else []
    named = subject and (names_person(subject) or {word.low.rstrip("s") for word in subject} & ax.STATUSES)
    return match[1] if match and named and (len(subject) > 1 or keywords(match[1]) - GENERAL) else ""
