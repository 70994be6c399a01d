"""The amounts and dates that a scenario mentions, each with what its clause says around it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from neurosym.core.person import Person
from neurosym.core.units import DATE, dimension
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.clauses import Clause, Story
from neurosym.grammar.quantities.everyday import with_everyday
from neurosym.grammar.quantities.lexicon import CLOCK, MONEY, is_content, sense, stem
from neurosym.grammar.quantities.phrases import Phrase, scan

_OLDEST = 120
_BEFORE_AGE = lexicon.COPULAS | {
    "turned",
    "turn",
    "turns",
    "turning",
    "both",
    "only",
    "now",
    "just",
    "already",
    "yet",
}
_SPENDING = ("spent", "spend", "spends", "spending", "used", "took", "paid", "repaid")
_NO_AGES = ("window", "relative", "rough", "product")
_MARKS = ("", ".", ",", ";", "(", ")", "-", "—", "\n", "!", "?", "|")


@dataclass(frozen=True)
class Mention:
    story: Story
    phrase: Phrase

    @property
    def clause(self) -> Clause:
        return self.story.clause_at(self.phrase.first)

    @property
    def wording(self) -> str:
        found = self.story.scan
        period = " ".join(map(found.word, self.phrase.period_at))
        return f"{found.wording(self.phrase)} {period}".strip()

    @property
    def previous(self) -> str:
        return self.story.word(self.phrase.first - 1)

    @property
    def following(self) -> str:
        return self.story.word(self.phrase.stop)

    @cached_property
    def before(self) -> list[str]:
        return self.story.words(max(self.clause.first, self.phrase.first - 40), self.phrase.first)

    @cached_property
    def after(self) -> list[str]:
        stop = min(self.clause.stop, self.phrase.stop + 40)
        indices = (index for index in range(self.phrase.stop, stop) if index not in self.phrase.period_at)
        return [self.story.word(index) for index in indices if index not in self.story.inside]

    @cached_property
    def lead(self) -> list[str]:
        """The words before the mention, going back to an earlier clause if its own say nothing."""
        clause, words = self.clause, self.before
        first = max(self.story.sentence(clause).start, clause.first - 30)
        said = lexicon.CORRECTIONS | {"think", "again"}
        while clause.first > first and not any(
            is_content(word) and word not in said for word in words + self.after
        ):
            clause = self.story.clause_at(clause.first - 1)
            words = self.story.words(clause.first, clause.stop) + words
        return words

    @cached_property
    def senses(self) -> frozenset[str]:
        words = [word for word in self.lead + self.after if is_content(word)]
        return frozenset(map(sense, words + qualifiers(self.story, self.phrase) + self._pressure))

    @property
    def _pressure(self) -> list[str]:
        """A blood pressure is written as two numbers, "150/95"."""
        if not {"bp", "pressure"} & {*self.before} or "/" not in (self.previous, self.following):
            return []
        return ["systolic" if self.following == "/" else "diastolic", "blood", "pressure", "bp"]

    @cached_property
    def label(self) -> frozenset[str]:
        """The senses of the words just before the mention, as in "BMI of 32" or "Income: 18000"."""
        if self._pressure:
            return frozenset(map(sense, self._pressure))
        nearest = [
            p.stop
            for p in self.story.phrases(self.clause)
            if self.clause.first < p.stop <= self.phrase.first and p.unit != DATE and not p.ago
        ]
        words = self.story.words(nearest[-1], self.phrase.first) if nearest else self.lead
        words = [word for word in words if is_content(word) and word not in lexicon.OCCASIONS]
        return frozenset(map(sense, [*words[-3:], *self.phrase.counted]))

    @cached_property
    def money(self) -> str:
        """The word that says what kind of money this is, or an empty string."""
        own = money_word(self.lead, self.after)
        if own or not self.continues:
            return own
        earlier = self.story.clause_at(self.clause.first - 1)
        return money_word(self.story.words(max(earlier.first, earlier.stop - 40), earlier.stop), [])

    @property
    def continues(self) -> bool:
        """Whether the mention shares an earlier verb, as £6 does in "I earn £5 here and £6 there"."""
        return self.clause.first > 0 and self.before in (["and"], ["and", "a"])

    @property
    def adds(self) -> bool:
        """Whether the mention is said to come on top of an earlier one."""
        return self.continues or bool(lexicon.ADDITIONS & {*self.before, *self.after[:3]})

    @property
    def negated(self) -> bool:
        # "did not report it until 4 days later" says that it was reported then.
        words = self.before if "until" not in self.before + [self.story.word(self.phrase.first)] else []
        return any(word in lexicon.NEGATIONS for word in words[-8:] if word != "without")

    @property
    def future(self) -> bool:
        return (
            bool(lexicon.FUTURE & {*self.before})
            or "going to" in " ".join(self.before)
            or "next" in self.after[:2]
        )

    @property
    def former(self) -> bool:
        return "used to" in " ".join(self.lead) or bool(lexicon.FORMER & {*self.lead})

    @property
    def unreal(self) -> bool:
        """Whether the clause supposes, hopes, asks or quotes the rules, and does not state."""
        sentence = self.story.sentence(self.clause)
        opening = next((word for word in self.before if word.isalpha()), "")
        asked = self.story.word(sentence.stop) == "?" and opening in lexicon.AUXILIARIES | lexicon.COPULAS
        stated = {"could"} if "not" in self.lead else set()
        stated |= set() if "plan to" in " ".join(self.lead) or "plan on" in " ".join(self.lead) else {"plan"}
        # "The trip would be three weeks" is what the question is about.
        supposed = "if" in self.story.words(sentence.start, sentence.stop)
        stated |= {"would"} if "the" in self.before[:2] and not supposed else set()
        return asked or bool((lexicon.UNREAL - stated | {"may", "must", "limit", "threshold"}) & {*self.lead})

    @property
    def is_wish(self) -> bool:
        """Whether the amount is what somebody wants: "I'd like to borrow £5,000"."""
        supposed = {"if", "might", "maybe", "perhaps", "unless", "whether"} & {*self.lead}
        return bool(lexicon.WISHING & {*self.lead}) and not supposed and not self.negated

    @property
    def is_ahead(self) -> bool:
        """Whether this is a time before some event: "two weeks in advance"."""
        ahead = self.following in ("before", "beforehand", "ahead", "prior to", "early")
        return ahead or self.after[:2] == ["in", "advance"]

    @property
    def is_offset(self) -> bool:
        """Whether this is a time from some event, and not from today."""
        later = self.following in ("after", "later", "afterwards") or self.phrase.form == "relative"
        return not self.phrase.ago and (later or self.is_ahead)

    @property
    def is_change(self) -> bool:
        """Whether this is a difference or an old value: "dropped by £400", "down from £9,000", "£50 more"."""
        if self.phrase.unit == DATE or self.phrase.ago or self.previous == "to":
            return False
        before = self.before[:-1] if self.previous in ("by", "from") else self.before
        changed = bool(before) and stem(before[-1]) in lexicon.CHANGES and before[-2:-1] != ["built"]
        spent = self.following in ("of", "from") and self.previous in _SPENDING
        return changed or spent or self.following in ("more", "less", "short")

    @property
    def corrects(self) -> bool:
        first = max(self.clause.first - 4, 0)
        return bool(lexicon.CORRECTIONS & {*self.story.words(first, self.phrase.first), *self.after[:1]})

    @cached_property
    def is_age(self) -> bool:
        """Whether this is somebody's or something's age, said outright or as in "I'm 70" and "Male, 77,"."""
        phrase = self.phrase
        if phrase.age:
            return True
        size = phrase.interval.low if phrase.interval.low is not None else phrase.interval.high
        if phrase.ago or size is None or not 0 <= size <= _OLDEST or phrase.form in _NO_AGES:
            return False
        if phrase.unit == CLOCK or self.following in lexicon.STINTS:
            return False
        if {"age", "aged"} & {*self.before[-3:]} and (not phrase.unit or dimension(phrase.unit) == "time"):
            return not phrase.counted
        if phrase.counted in (("m",), ("f",), ("male",), ("female",)) or (
            phrase.unit == "metres" and self.phrase.first == 0
        ):
            return True
        if self.following.isdigit():
            return False  # three 8-hour days
        alone = self.following in _MARKS or self.following in lexicon.LINKS | {"with", "now"}
        if phrase.unit:
            return (
                phrase.unit in ("years", "months", "weeks")
                and (phrase.unit != "weeks" or lexicon.PEOPLE.get(self.clause.owner) == "child")
                and alone
                and self.previous in lexicon.COPULAS
                and self._said_of_person
            )
        if self.following in ("of", "/", ":", "out") or self.previous == "/":
            return False
        if self.previous in _BEFORE_AGE or self.previous == "of" or self.previous == "not":
            return self._said_of_person
        if self.previous in lexicon.PEOPLE or self.previous in lexicon.DESCRIPTIONS:
            return True
        if self.previous in _MARKS or self.previous in ("and", "at"):
            opening = (
                self.previous != "at"
                or bool(lexicon.LIFE_EVENTS & {*self.before[-2:]})
                or len([word for word in self.before if word.isalpha()]) == 1
            )
            listed = self.previous != "and" or self.phrase.first - 2 in self.story.inside
            return opening and listed and (alone or self.previous == "at")
        return bool(self.before) and self.corrects and self.previous in lexicon.CORRECTIONS

    @property
    def _said_of_person(self) -> bool:
        skipped = _BEFORE_AGE | lexicon.AUXILIARIES | lexicon.FILLERS | {"of", "not", "recently"}
        index = self.phrase.first - 1
        while self.story.word(index) in skipped:
            index -= 1
        word = self.story.word(index)
        if self.previous == "of":
            return word in lexicon.DESCRIPTIONS or word in ("boy", "girl", "child")
        if lexicon.THINGS.get(word) == "pet":
            return True
        return self.story.refers_to(index) is not None or word in ("who", "and", "but") or word in _MARKS

    @cached_property
    def holder(self) -> str:
        return self.story.holder(self.phrase.first, self.phrase.stop)


def qualifiers(story: Story, phrase: Phrase) -> list[str]:
    """The adjectives inside an amount, as in "5 continuous years"."""
    words = [token.word.split()[0] for token in story.scan.tokens[phrase.first : phrase.stop]]
    return [word for word in words if word in lexicon.QUALIFIERS]


def money_word(before: list[str], after: list[str]) -> str:
    """Choose the word that classes an amount: "£500 in savings" and "£500 rent", or else "earn £500"."""
    for word in after[:5]:
        if word in ("on", "for", "with", "after", "before", "to", "towards"):
            break
        if stem(word) in MONEY and word not in lexicon.WEAK_MONEY:
            return word
    earlier = [index for index in reversed(range(len(before))) if stem(before[index]) in MONEY]
    for index in sorted(earlier, key=lambda index: before[index] in lexicon.WEAK_MONEY):
        word, around, rest = before[index], before[max(index - 2, 0) : index], before[index + 1 :]
        if word not in lexicon.WEAK_MONEY or MONEY[stem(word)] != "income":
            return word
        if any(is_content(other) and other != "home" for other in rest):
            continue  # made a claim for £500
        # "I am paid" and "my pay is" are income, but "I paid" is not.
        received = {*around} & (lexicon.COPULAS | lexicon.POSSESSIVES | {"get", "gets", "got"})
        if sense(word) != "pay" or received or {*rest} & (lexicon.COPULAS | {"me", ":"}):
            return word
    if before[-2:] in (["take", "home"], ["takes", "home"], ["am", "on"]):
        return "income"
    return next((word for word in after[:5] if MONEY.get(stem(word), "income") != "income"), "")


@lru_cache(maxsize=32)
def read_scenario(scenario: str, person: Person) -> tuple[Story, tuple[Mention, ...]]:
    story = Story(with_everyday(scan(scenario)), person)
    found = []
    for phrase in story.scan.phrases:
        mention = Mention(story, phrase)
        if mention.is_age and phrase.unit not in ("years", "months", "weeks", "days"):
            mention = Mention(story, replace(phrase, unit="years", age=True, counted=()))
        found.append(mention)
    return story, tuple(found)
