"""Finds the conditions that follow a main clause's verb, with only a preposition to mark them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from neurosym.core.outline import Candidate
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb, starts_with_verb, verb_group_end
from neurosym.grammar.plain import is_negative
from neurosym.grammar.prose.candidates import Listing, Reader
from neurosym.grammar.prose.fragments import names_person, noun_phrases
from neurosym.grammar.prose.lists import find_quantifier
from neurosym.grammar.prose.subjects import restricts
from neurosym.grammar.topics import benefits, lemmas
from neurosym.grammar.words import (
    Words,
    borrow,
    classes,
    inflect,
    is_number,
    is_person,
    is_plural,
    lemma,
    low_at,
    phrase_at,
    spell,
    trim,
    verb_forms,
)

_TO = frozenset({"to", "for", "by", "from"})
_PHRASE_OPENERS = frozenset(
    {"for", "to", "in", "on", "with", "by", "from", "through", "within", "after", "during", "until"}
)
_BESTOWING = lx.COVERING | {"grant", "award", "issue", "approve", "allow", "make", "give"}
_BESIDES = frozenset({("besides",), ("as", "well", "as"), ("in", "addition", "to")})
_MEANS_OF_CONTACT = frozenset({"cash", "cheques", "checks", "calls", "photocopies", "faxes"})
# The object of one of these is the result itself.
_SEEKING = frozenset({"eligible", "entitled", "qualify", "qualifies", "apply", "ineligible", "liable", "up"})


@dataclass(frozen=True)
class _Site:
    """A stretch of words that may be a condition."""

    reader: Reader
    # The clause up to here, and the words from here on.
    head: Words
    words: Words
    listing: Listing | None
    # Whether the sentence has no other condition, so that what it denies must be the condition.
    bare: bool

    @property
    def before(self) -> str:
        return low_at(self.head, len(self.head) - 1)

    @property
    def has_limit(self) -> bool:
        return any(word.fixed and is_number(word.low) for word in self.words[:5])


def adjunct_conditions(
    reader: Reader, main: Words, start: int, listing: Listing | None, bare: bool
) -> tuple[Words, list[Candidate]]:
    """The clause without the conditions that stand from `start` on, and those conditions."""
    for i in range(max(1, start), len(main)):
        if (read := _reading(_Site(reader, main[:i], main[i:], listing, bare))) is None:
            continue
        named = read is _beneficiary
        cut = i - (named and main[i - 1].low in lx.PREPOSITIONS)
        sides = _alternatives(main[cut:]) if listing is None else [main[cut:]]
        ways = [_conditions(_Site(reader, main[:cut], side, listing, bare)) for side in sides]
        head = main[:i] + borrow("you" if named else "")
        if len(ways) == 1 or not all(ways):
            return head, ways[0]
        parts = tuple(
            replace(way[0], cue="part") if len(way) == 1 else reader.plain(side, "part", "and", tuple(way))
            for side, way in zip(sides, ways, strict=True)
        )
        return head, [reader.plain(main[cut:], "who", "or", parts)]
    return main, []


def _alternatives(words: Words) -> list[Words]:
    """ "To students, or to anyone who rents" repeats its preposition."""
    sides: list[Words] = [[]]
    words = [word for word in words if word.low != "also"]
    for i, word in enumerate(words):
        repeats = low_at(words, i + 1) == words[0].low and words[0].low in lx.PREPOSITIONS
        if word.low in {"and", "or"} and not word.fixed and repeats and not _is_infinitive(words[i + 1 :]):
            sides.append([])
        else:
            sides[-1].append(word)
    return [trim(side) for side in sides if trim(side)]


def _is_infinitive(words: Words) -> bool:
    return low_at(words, 0) == "to" and starts_with_verb(words[1:]) and not names_person(words[1:])


def _conditions(whole: _Site) -> list[Candidate]:
    """Each runs up to the next, unless a clause within it takes the rest."""
    head, words = whole.head, whole.words
    starts: list[tuple[int, Callable[[_Site], Candidate | None]]] = []
    for i in range(len(words)):
        if starts and (words[i].low not in _PHRASE_OPENERS or words[i - 1].low in lx.CONJUNCTIONS):
            opens = words[i].low in lx.RELATIVES | {"or"} or verb_forms(words[i].low) & {"VBN", "VBG"}
            if opens and not words[i].fixed:
                break
            continue
        named = bool(starts) and words[i].low == "for"
        for j in (i, i + 1)[: 1 + named]:
            site = replace(whole, head=head + words[:j], words=words[j:], bare=whole.bare and not starts)
            if (read := _reading(site)) is not None:
                starts.append((j, read))
                break
    found = []
    for n, (i, read) in enumerate(starts):
        end, following = starts[n + 1] if n + 1 < len(starts) else (len(words), None)
        own = trim(words[i : end - (following is _beneficiary)])
        found.append(
            read(
                replace(whole, head=head + words[:i], words=own, listing=None if following else whole.listing)
            )
        )
    return [candidate for candidate in found if candidate is not None]


def _reading(site: _Site) -> Callable[[_Site], Candidate | None] | None:
    readings = (_beneficiary, _milestone, _deadline, _proviso, _excluded, _measured, _described)
    return next((read for read in readings if site.words and read(site) is not None), None)


def _beneficiary(site: _Site) -> Candidate | None:
    """ "It is open to staff who ...", "We cannot help anyone who ..."."""
    before, phrase = site.before, trim(site.words[: _aside_start(site.words)])
    marked = before in _TO or (before in {"on", "upon"} and "confer" in lemmas(spell(site.head[-2:])))
    if (
        not phrase
        or phrase[0].fixed
        or not (marked or (verb_forms(before) and before not in lx.BE | lx.AUXILIARIES))
    ):
        return None
    if not names_person(phrase) or (starts_with_verb(phrase) and not is_plural(phrase[0].low)):
        return None
    cared_for = before == "for" and lemma(low_at(site.head, len(site.head) - 2)) == "care"
    first = noun_phrases(phrase)[0]
    if (
        cared_for
        or phrase[0].low in lx.POSSESSIVES - {"our"} | lx.PREPOSITIONS
        or any(word.low in lx.PRONOUNS - {"anyone", "someone", "everyone"} for word in first.core)
        or len(first.core) > 5
    ):
        return None
    relative = low_at(phrase, len(first.core)) in {"who", "whose"}
    rest = [word.low for word in phrase[len(first.core) :]]
    if not first.restricts and rest[:1] in (["from"], ["until"], ["by"]) and any(map(is_number, rest[:2])):
        # "To all learners from 8am" only says when.
        return None
    kind = any(is_plural(word.low) for word in first.core) or (
        first.restricts and phrase[0].low in {"a", "an"} and is_negative(spell(site.head))
    )
    helped = lemma(before) in lx.GRANTING | {"help", "assist"} and first.restricts
    if not (relative or (marked and first.modifier) or ((marked or helped) and kind)):
        return None
    if (
        site.listing is not None
        and find_quantifier(phrase)
        and not any(w.low in lx.RELATIVES for w in phrase)
    ):
        listing = Listing(site.listing.items, borrow("you are"))
        return site.reader.clause(borrow("any of these"), "who", listing)
    return site.reader.nouns(phrase, site.listing)


def _milestone(site: _Site) -> Candidate | None:
    """ "After 5 years of service", "on reaching 21"."""
    if site.words[0].low not in {"after", "on", "upon", "following"} or len(site.words) < 3:
        return None
    words = site.words[1:]
    doing = verb_forms(words[0].low) == {"VBG"}
    lows = [word.low for word in words]
    timed = next((i for i, low in enumerate(lows[:6]) if lemma(low, "NOUN") in lx.PERIODS), None)
    if doing and (any(map(is_number, lows[:5])) or lemma(lows[0]) in {"complete", "pass"}):
        done = borrow("you have")
        for i, word in enumerate(words):
            opens = verb_forms(word.low) == {"VBG"} and (i == 0 or lows[i - 1] in lx.CONJUNCTIONS)
            done += borrow(inflect(lemma(word.low), "VBN")) if opens else [word]
        return site.reader.clause(done, "who")
    if (
        timed is None
        or site.words[0].low != "after"
        or low_at(words, timed + 1) not in {"of", "'", "'s", "with", "in"}
    ):
        return None
    return site.reader.clause(borrow("you have completed") + words[lows[0] == "every" :], "who")


def _deadline(site: _Site) -> Candidate | None:
    """ "Items can be returned within 28 days", but not "we will pay within 28 days"."""
    verb = find_verb(site.head)
    said = lemmas(spell(site.head))
    if site.words[0].low != "within" or not site.has_limit or not verb or "we" in said:
        return None
    if not said & {"can", "may", "only", "accept"} or lemma(site.before) in {"take", "use"}:
        return None
    end = next((i for i, word in enumerate(site.words) if word.low == "with"), len(site.words))
    return site.reader.clause(borrow("it is") + site.words[:end], "who")


def _proviso(site: _Site) -> Candidate | None:
    """ "Subject to a credit check", "not without a permit", "in the event of a death"."""
    lows = [word.low for word in site.words[:4]]
    for size, supplied in ((4, ["in", "the", "event", "of"]), (3, ["in", "case", "of"])):
        if lows[:size] == supplied and site.words[size:]:
            return site.reader.clause(borrow("there is") + site.words[size:], "who")
    asked = {lemma(word.low, "NOUN") for word in site.words[:7]}
    if lows[:2] == ["subject", "to"] and asked & lx.PROOFS:
        return site.reader.clause(borrow("you have") + site.words[2:], "who")
    denied = is_negative(spell(site.head))
    if lows[0] == "without" and denied and site.bare and lows[1:] and not site.words[0].fixed:
        return site.reader.clause(borrow("you have") + site.words[1:], "unless")
    if (
        lows[0] == "with"
        and asked & lx.PROOFS
        and not denied
        and lemmas(spell(site.head)) & {"can", "may", "only"}
    ):
        return site.reader.clause(borrow("you have") + site.words[1:], "who")
    return None


def _excluded(site: _Site) -> Candidate | None:
    """What "we do not cover", or a refund "is not available on"."""
    opener, words = site.words[0].low, site.words[: _aside_start(site.words)]
    governs = site.before if lemma(site.before) in lx.COVERING else ""
    marked = opener in {"for", "on", "to"} and not _is_infinitive(words)
    if not governs and marked and any(lemma(word.low) in _BESTOWING for word in site.head[-4:]):
        governs = site.before
    if (
        not governs
        or not site.bare
        or site.listing is not None
        or opener in lx.PREPOSITIONS - {"for", "on", "to"} | lx.RELATIVES
    ):
        return None
    said = spell(site.head)
    things = trim(words[marked:])
    if not things or not is_negative(said) or names_person(things) or _is_infinitive(words):
        return None
    if (not marked and lemma(governs) not in {"cover", "insure", "reimburse", "accept", "fund"}) or (
        site.head[0].low in {"you", "nobody", "they"} and not lemmas(said) & {"cover", "use", "claim", "pay"}
    ):
        return None
    if things[0].low in lx.PRONOUNS | {"this", "that", "these", "up"} or find_quantifier(things):
        return None
    if {word.low for word in things} & _MEANS_OF_CONTACT:
        return None
    if things[0].low in {"the", "your"} and benefits(spell(things[:4])):
        return None
    return site.reader.kinds(things, f"it is {opener if opener == 'on' else 'for'}", "who")


def _measured(site: _Site) -> Candidate | None:
    """ "For marks higher than 40", "on orders of $100 or more"."""
    if site.words[0].low not in {"for", "on", "to"} or site.before in _SEEKING or _is_infinitive(site.words):
        return None
    words = site.words[1:]
    if len(words) < 3 or words[0].fixed or words[0].low in lx.POSSESSIVES | lx.PREPOSITIONS | lx.PRONOUNS:
        return None
    phrase = noun_phrases(words)[0]
    rest = words[len(phrase.core) :]
    if phrase.person or not phrase.modifier or len(phrase.core) > 4 or "up" in {w.low for w in rest[:3]}:
        return None
    bounded = any(word.low in lx.BOUNDS | lx.COMPARATIVES | {"than"} for word in rest if word.fixed)
    direct = restricts(rest[0]) or low_at(rest, 0) == "of"
    return site.reader.clause(phrase.modifier, "who") if bounded and direct else None


def _described(site: _Site) -> Candidate | None:
    """ "You pay it on a vehicle that is registered here", "It covers machines bought after 2021"."""
    noun, low = site.before, site.words[0].low
    if low in {"that", "which"} and len(site.words) == 1 and site.listing and is_plural(noun):
        return site.reader.clause([], "who", Listing(site.listing.items, borrow(f"the {noun}")))
    if (
        len(site.words) < 3
        or "NOUN" not in classes(noun)
        or noun in lx.AUXILIARIES | lx.BE
        or site.head[-1].fixed
    ):
        return None
    if low in {"that", "which"} and starts_with_verb(site.words[1:]):
        # What "will help you" describes the result, and is asked of nobody.
        if site.words[1].low in lx.MODALS or "you" in {word.low for word in site.words[2:4]}:
            return None
        return site.reader.clause(borrow(f"the {noun}") + site.words[1:], "who", site.listing)
    if low == "whose":
        return site.reader.clause(borrow("the") + site.words[1:], "who", site.listing)
    participle = "VBN" in verb_forms(low) and "VB" not in verb_forms(low)
    if participle and is_plural(noun) and (site.has_limit or site.words[1].low in {"at", "in", "by", "from"}):
        return site.reader.clause(borrow(f"the {lemma(noun, 'NOUN')} was") + site.words, "who")
    return None


def _aside_start(words: Words) -> int:
    return next((i for i in range(1, len(words)) if phrase_at(words, i, lx.ASIDES)), len(words))


def fronted_condition(reader: Reader, main: Words, phrase: Words) -> list[Candidate]:
    """ "After a year of service, ...", "For staff who work nights, ..."."""
    size = phrase_at(phrase, 0, _BESIDES)
    if size and verb_forms(low_at(phrase, size)) == {"VBG"}:
        verb = lemma(phrase[size].low)
        return [reader.clause(borrow(f"you must {verb}") + phrase[size + 1 :], "must")]
    if low_at(phrase, 0) == "as" and names_person(phrase[1:]) and noun_phrases(phrase[1:])[0].restricts:
        return [reader.nouns(phrase[1:])]
    head, found = adjunct_conditions(reader, main + phrase, len(main), None, bare=False)
    return found if len(head) <= len(main) + 2 else []


def listed_things(reader: Reader, main: Words, verb: int | None, listing: Listing) -> Candidate:
    """The list after "The following staff are eligible:" or "We do not cover:"."""
    people = verb is not None and find_quantifier(main[:verb]) and any(is_person(w.low) for w in main[:verb])
    stem = f"it is {main[-1].low}" if main and main[-1].low in lx.PREPOSITIONS - {"as", "to"} else "it is"
    return reader.clause([], "phrase", Listing(listing.items, borrow("you are" if people else stem)))


def limiting_phrases(reader: Reader, main: Words, verb: int | None) -> list[Candidate]:
    """Stretches of a main clause that may limit it, though nothing says so."""
    if verb is None:
        return []
    end = verb_group_end(main, verb)
    found = []
    if main[0].low not in lx.PRONOUNS | {"this"} and not names_person(main[:verb]):
        found.append(reader.clause(borrow("it is") + main[:verb], "phrase"))
    starts = [
        i
        for i in range(end, len(main) - 1)
        if i == end or (main[i].low in _PHRASE_OPENERS and not main[i].fixed)
    ]
    found += [reader.clause(borrow("it is") + main[i:], "phrase") for i in starts[:3]]
    return [replace(candidate, cue="phrase") for candidate in found]
