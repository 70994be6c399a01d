"""What a limit's statement asks for, in the terms that mentions are matched in."""

from dataclasses import dataclass
from functools import cached_property

from neurosym.core.interval import Interval
from neurosym.core.person import Person
from neurosym.core.quantity import Limit
from neurosym.core.units import DATE, dimension, is_currency
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.arithmetic import show
from neurosym.grammar.quantities.clauses import SELF, Story
from neurosym.grammar.quantities.lexicon import PEOPLE, is_content, sense
from neurosym.grammar.quantities.limits import Statement, read_statement
from neurosym.grammar.quantities.mentions import money_word, qualifiers
from neurosym.grammar.quantities.phrases import Phrase, scan

_HELPERS = ("do", "does", "did", "must", "should")
_ANCHORS = ("of", "after", "from", "before", "prior to", "following")


@dataclass(frozen=True)
class Target:
    limit: Limit
    statement: Statement
    story: Story

    @cached_property
    def before(self) -> list[str]:
        return self.story.words(0, self.statement.phrase.first)

    @cached_property
    def after(self) -> list[str]:
        return self.story.words(self.statement.phrase.stop, len(self.story.scan.tokens))

    @cached_property
    def words(self) -> list[str]:
        """The content words outside the limit, in order."""
        return [word for word in self.before + self.after if is_content(word)]

    @cached_property
    def keys(self) -> frozenset[str]:
        """The senses of the words that say what is measured."""
        words = [self.story.word(index) for index in self.statement.about if index not in self.story.inside]
        if self._is_from_appointment:
            words = [word for word in words if word in self.before]
        words += qualifiers(self.story, self.statement.phrase)
        telling = [word for word in words if word not in lexicon.OCCASIONS and word not in lexicon.LIGHT]
        return frozenset(sense(word) for word in telling or words if is_content(word))

    @property
    def _is_from_appointment(self) -> bool:
        described = all(map(is_content, self.after[2:-1])) and bool(self.anchor)
        return described and self.words[-1] in lexicon.APPOINTMENTS and any(map(is_content, self.before))

    @cached_property
    def names(self) -> frozenset[str]:
        """Proper names, such as a country, that the scenario must agree with."""
        about = self.statement.about
        return frozenset(sense(self.story.word(index)) for index in about if self.story.is_name(index))

    @cached_property
    def window(self) -> Phrase | None:
        """The time that a count or a total is taken over, as in "two falls in the past year"."""
        windows = (phrase for phrase in self.story.scan.phrases if phrase.form == "window")
        return next((phrase for phrase in windows if phrase.first != self.statement.phrase.first), None)

    @cached_property
    def owner(self) -> str:
        return self.story.clause_at(self.statement.phrase.first).owner

    @cached_property
    def money(self) -> str:
        return money_word(self.before, self.after) if is_currency(self.limit.unit) else ""

    @property
    def is_age(self) -> bool:
        return self.statement.phrase.age and dimension(self.limit.unit) == "time"

    @property
    def is_birth(self) -> bool:
        return self.limit.unit == DATE and "born" in self.keys

    @property
    def is_running(self) -> bool:
        """Whether the quantity is a time that runs up to today, as in "has been open for 90 days"."""
        perfect = {"have", "has"} & {*self.before} and self.before[-1] == "for"
        return bool(perfect or lexicon.ACCRUING & {*map(lexicon.stem, self.words)})

    @property
    def is_remaining(self) -> bool:
        """Whether the quantity is a time still to run, as in "6 months left on the lease"."""
        valid = self.before[-2:] == ["valid", "for"] and "been" not in self.before and self.anchor is None
        left = {"left", "remaining", "unexpired", "validity"} & {*self.after[:2]}
        return dimension(self.limit.unit) == "time" and not self.is_recency and bool(valid or left)

    @property
    def is_ahead(self) -> bool:
        """Whether the quantity is a time before an event, as notice is."""
        return self.after[:1] in (["before"], ["prior to"]) or "notice" in self.after

    @property
    def is_sought(self) -> bool:
        """Whether the quantity is what the person asks for, so that a wish or a plan gives it."""
        return bool(lexicon.SOUGHT & self.keys) and not {"have", "has", "had", "was", "were"} & {*self.before}

    @property
    def denies(self) -> bool:
        """Whether the quantity is itself a lack, as in "has not smoked for at least 6 months"."""
        return any(self.story.word(index) in lexicon.NEGATIONS for index in self.statement.about)

    @cached_property
    def anchor(self) -> frozenset[str] | None:
        """For a time between two events, the senses of the event that it is counted from."""
        if (
            dimension(self.limit.unit) not in ("time", "working_days")
            or self.is_age
            or self.statement.phrase.ago
        ):
            return None
        within = self.story.word(self.statement.phrase.first) == "within"
        link = self.after[0] if self.after else ""
        if link in _ANCHORS and (within or link != "of"):
            return frozenset(sense(word) for word in self.after[1:] if is_content(word))
        return frozenset() if within or "notice" in self.after else None

    @property
    def is_recency(self) -> bool:
        """Whether the quantity is a time before today, which a screening or an application stands for."""
        occasion = bool(self.anchor) and all(
            word in lexicon.OCCASIONS or not is_content(word) for word in self.after[1:]
        )
        occasion |= self._is_from_appointment
        return self.statement.phrase.ago or (occasion and "tell" not in self.keys)

    @property
    def witness(self) -> bool | None:
        """The value that a single mention proves, where any of several may meet the limit."""
        recent = self.is_recency and self.statement.phrase.interval.low is None
        return self.statement.negation is None if self.statement.any_one or recent else None

    def saying(self, wording: str) -> str:
        """Give the statement with other words in place of its limit: "My savings are £4,000"."""
        statement, tokens = self.statement, self.story.scan.tokens
        phrase = statement.phrase
        if self.story.word(phrase.first).startswith("exceed"):
            wording = f"is {wording}"
        elif self.before[1:3] in (["have", "a"], ["has", "a"], ["have", "an"], ["has", "an"]):
            noun = is_content(self.before[-1]) and not self.before[-1].endswith(("ing", "ed"))
            wording = f"of {wording}" if noun and not self.is_recency and self.limit.unit != DATE else wording
        dropped = {*range(phrase.first, phrase.stop), *phrase.period_at}
        if self.before[-1:] == ["for"] and wording.startswith("since"):
            dropped.add(phrase.first - 1)
        if statement.negation and self.story.word(statement.negation - 1) in _HELPERS:
            dropped.add(statement.negation - 1)
        words = []
        for index, token in enumerate(tokens):
            spelling = self.story.scan.text[token.start : token.end]
            spelling = spelling if spelling.lower() == token.word or token.kind != "WORD" else token.word
            if index == phrase.first:
                words.append(wording)
            elif index == statement.negation:
                words += ["a"] if token.word == "no" else []
            elif index in dropped:
                continue
            elif index >= phrase.stop and self.is_recency and not phrase.ago:
                break
            elif index == phrase.stop and token.word == "of" and self.anchor:
                words.append("after")
            else:
                words.append(spelling)
        text = " ".join(words)
        for mark in ("'s", "'", ",", "."):
            text = text.replace(f" {mark}", mark)
        return text[:1].upper() + text[1:].rstrip(".") + "."


def read_target(text: str, limit: Limit, person: Person) -> Target | None:
    """Where the words state no limit, as in an edited .rules file, the quantity's name stands in for them."""
    statement = read_statement(text, person.names)
    if statement is None or dimension(statement.limit.unit) != dimension(limit.unit):
        end = limit.low if limit.low is not None else limit.high
        figure = show(Interval.point(end or 0), limit.unit)
        words = limit.quantity.replace("_", " ")
        text = (
            f"{person.possessive} {words} is {'on or after' if limit.unit == DATE else 'at least'} {figure}"
        )
        statement = read_statement(text.strip(), person.names)
    return Target(limit, statement, Story(scan(statement.scan.text), person)) if statement else None


def same_person(one: str, other: str) -> bool:
    """Whether two nouns can stand for one person: a son is a child, but is not a daughter."""
    if SELF in (one, other):
        return one == other
    sexes = [
        {word.removesuffix("s") for word in (one, other)} & sex for sex in (lexicon.MALE, lexicon.FEMALE)
    ]
    kind = PEOPLE.get(one, one)
    return kind == PEOPLE.get(other, other) and not all(sexes) and (kind != "person" or one == other)
