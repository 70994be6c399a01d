"""Puts a list in at the condition that names it: "two major signs", "a qualifying benefit"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from neurosym.core.outline import Candidate, Provision
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb
from neurosym.grammar.prose.fragments import names_person
from neurosym.grammar.topics import content, lemmas
from neurosym.grammar.words import Words, is_plural, lemma, low_at, spell, tokenize, trim

_LONGEST_NAME = 4
_ONE = frozenset({"a", "an", "any"})
# Words of a label that a condition need not repeat.
_UNSAID = content("include list mean")


@dataclass(frozen=True)
class _Named:
    provision: Provision
    items: tuple[Candidate, ...]


def with_named_lists(provisions: Sequence[Provision]) -> list[Provision]:
    """The provisions with each named list in the place of its name, and no longer on its own."""
    lists = {name: named for p in provisions if (found := _named(p)) for name, named in [found]}
    if not lists:
        return list(provisions)
    filler = _Filler(lists)
    own = {named.provision for named in lists.values()}
    filled = {p: p if p in own else replace(p, body=filler.fill(p.body)) for p in provisions}
    return [new for old, new in filled.items() if old not in filler.used]


def _named(provision: Provision) -> tuple[frozenset[str], _Named] | None:
    group = next((part for part in provision.body.walk() if part.parts and part.parts[0].cue == "item"), None)
    label = provision.head.removeprefix("It is ")
    words = tokenize(label)
    name = content(label) - _UNSAID
    plain = provision.form in {"criteria", "definition"} or low_at(words, len(words) - 1) in {
        "are",
        "include",
    }
    if group is None or not plain or not 1 < len(name) <= _LONGEST_NAME or group.joiner in {"count", "none"}:
        return None
    if lemmas(label) & {"inclusion", "exclusion", "eligibility", "who"} or not any(
        is_plural(word.low) or word.low in {"criteria", "list"} or provision.form == "definition"
        for word in words
    ):
        return None
    return name, _Named(provision, group.parts)


class _Filler:
    def __init__(self, lists: dict[frozenset[str], _Named]) -> None:
        self._lists = lists
        self.used: set[Provision] = set()

    def fill(self, candidate: Candidate) -> Candidate:
        if candidate.parts and not candidate.joiner.startswith("loose"):
            return replace(candidate, parts=tuple(map(self.fill, candidate.parts)))
        if candidate.cue in {"main", "phrase", "remark"}:
            return candidate
        words = tokenize(candidate.statement)
        words = words[: next((i for i, word in enumerate(words) if word.low == "("), len(words))]
        start = next((i for i in range(len(words)) if self._count(words[i:])), None)
        if start is None:
            return candidate
        stem = [word for word in words[:start] if word.low not in {"at", "least", "either"}]
        ways = [[self._count(side) for side in _split(way, "and")] for way in _split(words[start:], "or")]
        if not all(count for way in ways for count in way):
            return candidate
        group = replace(candidate, cue="part", parts=())
        parts = tuple(
            replace(
                group, joiner="and", parts=tuple(self._list(group, stem, *count) for count in way if count)
            )
            for way in ways
        )
        return replace(
            candidate, cue="must" if candidate.cue == "pointer" else candidate.cue, joiner="or", parts=parts
        )

    def _count(self, words: Words) -> tuple[int, _Named] | None:
        """How many of which list the words ask for, if they do so from their start."""
        lows = [word.low for word in trim(words) if word.low not in {"at", "least"}]
        if not lows:
            return None
        k = lx.NUMBERS.get(lows[0]) or (int(lows[0]) if lows[0].isdecimal() and len(lows[0]) < 3 else None)
        if k is None and lows[0] not in _ONE | {"all"}:
            return None
        for end in range(min(len(lows), _LONGEST_NAME + 6), 1, -1):
            named = self._lists.get(content(" ".join(lows[1:end])) - _UNSAID - {"more"})
            if named is not None:
                return len(named.items) if lows[0] == "all" else k or 1, named
        return None

    def _list(self, group: Candidate, stem: Words, k: int, named: _Named) -> Candidate:
        self.used.add(named.provision)
        verb = find_verb(stem)
        demands = {lemma(word.low) for word in stem} & (lx.MEETING_VERBS | {"require", "need"})
        personal = verb and (stem[0].low in lx.PRONOUNS or names_person(stem[:verb]))
        lead = spell(stem) if personal and not demands else ""
        items = tuple(_copy(item, lead) for item in named.items)
        return replace(group, joiner="count" if k > 1 else "or", k=k if k > 1 else None, parts=items)


def _split(words: Words, conjunction: str) -> list[Words]:
    sides: list[Words] = [[]]
    for i, word in enumerate(words):
        if lx.CONJUNCTIONS.get(word.low) == conjunction and low_at(words, i + 1) != "more":
            sides.append([])
        else:
            sides[-1].append(word)
    return sides


def _copy(item: Candidate, lead: str) -> Candidate:
    """Each use of a list has candidates of its own, and the condition's words lead into its items."""
    supplied = item.before in {"you have", "you are", "it is"}
    parts = tuple(_copy(part, lead) for part in item.parts)
    return replace(item, before=lead if lead and supplied else item.before, parts=parts)
