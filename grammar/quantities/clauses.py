"""Cut a scenario into clauses, and say whom each one is about."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import takewhile

from neurosym.core.person import Person
from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.lexicon import PEOPLE, THINGS, is_content
from neurosym.grammar.quantities.phrases import Phrase, Scan
from neurosym.grammar.quantities.tokens import at

SELF = ""
_SUBJECTS = {
    "i": "i",
    "my": "i",
    "me": "i",
    "we": "we",
    "our": "we",
    "us": "we",
    "he": "he",
    "his": "he",
    "him": "he",
}
_SUBJECTS |= {"she": "she", "her": "she", "they": "they", "their": "they", "you": "you", "your": "you"}
_NOMINATIVE = ("i", "we", "he", "she", "they")
_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "approx", "e", "g", "vs", "p")
_ASIDES = ("because", "when", "who", "which", "while", "although", "(")
_AGE_WORDS = (
    "turned",
    "age",
    "aged",
    "years",
    "date",
    "current",
    "celebrated",
    "reached",
    "recently",
    "used",
    "yet",
)
TITLES = ("mr", "mrs", "ms", "miss")
_LONGEST_CLAUSE = 80
_VERBS = lexicon.COPULAS | lexicon.AUXILIARIES


@dataclass(frozen=True)
class Clause:
    """Its tokens are `first` up to `stop`."""

    first: int
    stop: int
    sentence: int
    # SELF, or the noun for somebody else. A clause about a thing belongs to the thing's owner.
    owner: str


class Story:
    """A scenario or a statement, with its clauses."""

    def __init__(self, found: Scan, person: Person) -> None:
        self.scan = found
        self.person = person
        self.names = person.names | {"we"} if "i" in person.names else person.names
        self.inside = {
            index
            for phrase in found.phrases
            for index in (*range(phrase.first, phrase.stop), *phrase.period_at)
        }
        self.clauses: list[Clause] = []
        self._last_sentence = 0
        self._named = self._proper_names()
        self._clause_at: list[Clause] = []
        self._sentences: list[list[Clause]] = []
        first, sentence = 0, 0
        for index in range(len(found.tokens) + 1):
            if index == len(found.tokens) or self._starts_clause(index) or index - first > _LONGEST_CLAUSE:
                if index > first:
                    self._add(first, index, sentence)
                first = index
                sentence += self._ends_sentence(index)

    def word(self, index: int) -> str:
        return self.scan.word(index)

    def clause_at(self, index: int) -> Clause:
        return self._clause_at[index]

    def sentence(self, clause: Clause) -> range:
        clauses = self._sentences[clause.sentence]
        return range(clauses[0].first, clauses[-1].stop)

    def phrases(self, clause: Clause) -> tuple[Phrase, ...]:
        start, stop = (
            bisect_left(self.scan.phrases, end, key=lambda p: p.first) for end in (clause.first, clause.stop)
        )
        return self.scan.phrases[start:stop]

    def words(self, first: int, stop: int) -> list[str]:
        """The words between two tokens, less those of amounts and dates."""
        return [self.word(index) for index in range(first, stop) if index not in self.inside]

    def text(self, first: int, stop: int) -> str:
        tokens = self.scan.tokens
        while first < stop - 1 and (
            tokens[first].word in ("and", "but") or tokens[first].word in ".,;!?()-—\n"
        ):
            first += 1
        return " ".join(self.scan.text[tokens[first].start : tokens[stop - 1].end].split())

    def passage(self, clause: Clause, reach: int = 60) -> str:
        """The clause's sentence and the one before it, with at most `reach` tokens to either side."""
        sentence = self.sentence(clause)
        first = self.sentence(self.clause_at(sentence.start - 1)).start if sentence.start else 0
        return self.text(max(first, clause.first - reach), min(sentence.stop, clause.first + 2 * reach)) + "."

    def is_name(self, index: int) -> bool:
        """Whether a word is a proper name, by its capital letter in the middle of a sentence."""
        token = at(self.scan.tokens, index)
        opening = index == 0 or self._ends_sentence(index - 1) or self.word(index - 1) == ":"
        return (
            token.kind == "WORD"
            and is_content(token.word)
            and self.scan.text[token.start].isupper()
            and not opening
        )

    def refers_to(self, index: int) -> str | None:
        """Whom a word stands for: SELF, a noun for somebody else, or None if it is no person."""
        word = self.word(index)
        base = _SUBJECTS.get(word)
        if base in ("he", "she", "they"):
            other = self._antecedent(index, base)
            if base in self.names or word == self.person.possessive:
                # "Her mother is ill. She is 90" goes on about the mother.
                return other if other and word == base and self._last_owner(index) == other else SELF
            return other or (SELF if not {"i", "he", "she"} & self.names else "person")
        if word in self.names or base in self.names or word == self.person.possessive:
            return SELF
        if base:
            return None if base == "you" else "person"
        if word in PEOPLE:
            return word
        if word in self._named:
            return self._named[word]
        possessed = self.word(index - 1) in lexicon.POSSESSIVES and "i" in self.names
        return (word if possessed else SELF) if word in lexicon.ROLES else None

    def _last_owner(self, index: int) -> str:
        """The owner of the clause before this token's, which may not have been added yet."""
        first = self.clause_at(index).first if index < len(self._clause_at) else len(self._clause_at)
        return self.clause_at(first - 1).owner if first else SELF

    def _proper_names(self) -> dict[str, str]:
        """Whom names stand for: "our daughter Emma", or the "Mrs Patel" that a scenario opens with."""
        named = {}
        for index in range(1, len(self.scan.tokens)):
            before = self.word(index - 1)
            if before in PEOPLE and self.is_name(index):
                named[self.word(index)] = SELF if before in self.names else before
            elif index < 3 and self.word(0) in TITLES and "i" not in self.names and self.is_name(index):
                named[self.word(index)] = SELF
        return named

    def _antecedent(self, index: int, pronoun: str) -> str | None:
        barred = {"he": lexicon.FEMALE, "she": lexicon.MALE}.get(pronoun, frozenset())
        nouns = (self.word(other) for other in range(index - 1, max(index - 60, -1), -1))
        return next((noun for noun in nouns if noun in PEOPLE and noun not in barred | self.names), None)

    def _ends_sentence(self, index: int) -> bool:
        if index in self.inside:
            return False
        word = self.word(index)
        return word in ("!", "?", "\n") or (word == "." and self.word(index - 1) not in _ABBREVIATIONS)

    def _starts_clause(self, index: int) -> bool:
        if index in self.inside:
            return False
        word = self.word(index)
        if word == "and" and self.word(index + 1) == "i" and self.word(index - 1) in PEOPLE:
            # "My husband and I" is one subject.
            return self.word(index - 3) not in ("", ".", ",")
        return (
            self._ends_sentence(index) or word in lexicon.LINKS or word in (",", ";", "(", ")", "—", "-", "|")
        )

    def _add(self, first: int, stop: int, sentence: int) -> None:
        continued = bool(self.clauses) and sentence == self._last_sentence
        owner = self._subject(first, stop)
        if not continued:
            self._sentences.append([])
        # The main subject goes on after an aside: "she cancelled because her mother died, and told us".
        earlier = self._sentences[-1][-12:]
        if self.word(first) in ("and", "but"):
            earlier = [c for c in earlier if self.word(c.first) not in _ASIDES and c.stop - c.first > 1]
        inherited = earlier[-1].owner if earlier else SELF
        clause = Clause(first, stop, len(self._sentences) - 1, inherited if owner is None else owner)
        self._last_sentence = sentence
        self.clauses.append(clause)
        self._sentences[-1].append(clause)
        self._clause_at += [clause] * (stop - first)

    def _subject(self, first: int, stop: int) -> str | None:
        indices = [
            index
            for index in range(first, stop)
            if index not in self.inside and self.word(index)[0].isalnum()
        ]
        if indices and self.word(indices[0]) in ("who", "whose"):
            return next(
                (
                    who
                    for back in range(first - 1, max(first - 4, -1), -1)
                    if (who := self.refers_to(back)) is not None
                ),
                "person",
            )
        owner: str | None = None
        opening = True
        for index in indices:
            word, who = self.word(index), self.refers_to(index)
            following = self.word(index + 1)
            if word in _NOMINATIVE:
                if not opening and self.word(index - 1) in ("before", "after") and index - 2 in self.inside:
                    break  # "had a fall a week before we came"
                if opening or owner is None or not any(first <= inner < index for inner in self.inside):
                    owner, opening = who, False
                break
            if who is not None and word not in _SUBJECTS and (opening or following in ("'s", "'")):
                if index - 1 in self.inside and self.scan.tokens[index - 1].kind == "NUM":
                    break  # "two sons" is what somebody has
                owner = who
                if following in ("'s", "'") and self.word(index + 2) in PEOPLE:
                    return self.word(index + 2) if who == SELF else f"{who}'s {self.word(index + 2)}"
                if following != "and":
                    break
            elif opening and word in lexicon.POSSESSIVES:
                owner = who
            elif opening and self._is_stranger(index):
                return word
            elif (
                word in _VERBS
                or word in lexicon.PREPOSITIONS
                or (is_content(word) and not self._modifies(index))
            ):
                opening = False
                if owner is not None and word in _VERBS:
                    break
        return owner

    def _modifies(self, index: int) -> bool:
        """Whether a word stands inside a noun phrase, as in "my best friend"."""
        determined = lexicon.POSSESSIVES | lexicon.DETERMINERS
        return (self.word(index - 1) in determined or index - 1 in self.inside) and self.word(
            index + 1
        ) in PEOPLE

    def _is_stranger(self, index: int) -> bool:
        """Whether a word is the name of somebody else, as in "Tom earns" or "Tom is 45"."""
        token, following = self.scan.tokens[index], self.word(index + 1)
        spelling = self.scan.text[token.start : token.end]
        known = (
            token.word in THINGS or lexicon.stem(token.word) in lexicon.MONEY or not is_content(token.word)
        )
        acts = following in ("earns", "makes", "works", "lives", "weighs", "owes", "smokes", "turned")
        return (
            spelling.istitle()
            and spelling.isalpha()
            and not known
            and acts
            and token.word not in lexicon.DESCRIPTIONS
        )

    def holder(self, first: int, stop: int) -> str:
        """Say whose age the phrase at these tokens is: SELF, or the noun for another person or a thing."""
        clause = self.clause_at(first)
        if self.word(stop - 1) not in ("old", "olds", "y / o", "yo"):
            return self._holder_before(first)
        nouns = list(takewhile(is_content, self.words(stop, min(stop + 3, clause.stop))))
        # "Our 3 year old goes to school" has a verb there.
        nouns = list(
            takewhile(lambda noun: not noun.endswith("s") or noun in PEOPLE or noun in THINGS, nouns)
        )
        known = next((noun for noun in nouns if noun in PEOPLE or noun in THINGS), None)
        opening = self.words(clause.first, first)
        if {*opening[-2:]} & lexicon.COPULAS and self.word(first - 1) not in lexicon.POSSESSIVES:
            return self._holder_before(first)  # I am a 34-year-old mother
        governed = {*opening} & {*lexicon.POSSESSIVES, "have", "has", "with"} or any(map(is_content, opening))
        if governed and (nouns or self.word(first - 1) in {"a", "an", *lexicon.POSSESSIVES}):
            return SELF if known in self.names else known or (nouns[0] if nouns else "child")
        return known if known in THINGS else self._holder_before(first)

    def thing_before(self, index: int) -> str:
        """Say what "it" stands for: the first thing in the latest clause that has one."""
        for other in range(index - 1, max(index - 60, -1), -1):
            if self.word(other) in THINGS:
                return next(
                    noun for noun in self.words(self.clause_at(other).first, other + 1) if noun in THINGS
                )
        return "it"

    def _holder_before(self, first: int) -> str:
        clause = self.clause_at(first)
        sentence = self.sentence(clause)
        predicate = False
        for index in range(first - 1, max(sentence.start, first - 60) - 1, -1):
            word, here = self.word(index), self.clause_at(index)
            if (
                index in self.inside
                or word in lexicon.POSSESSIVES
                or word in lexicon.AFTER_AGE | lexicon.CORRECTIONS
            ):
                continue
            predicate |= here is clause and (word in _VERBS or word in lexicon.FUTURE or word == "turned")
            if here is not clause and predicate and not {"who", "which"} & {*self.words(clause.first, first)}:
                # "I live with my wife and am 70" goes back to the subject.
                verb = next((i for i in range(here.first, here.stop) if self.word(i) in _VERBS), None)
                thing = next(
                    (noun for noun in self.words(here.first, verb or here.first) if noun in THINGS), None
                )
                return thing or here.owner
            if word == "it":
                return self.thing_before(index)
            complement = self._is_complement(index)
            if (who := self.refers_to(index)) is not None:
                return here.owner if complement else who
            if (
                not is_content(word)
                or word in _AGE_WORDS
                or word in lexicon.LIFE_EVENTS
                or word in lexicon.FUTURE
                or lexicon.sense(word) == "born"
            ):
                continue
            if complement:
                return here.owner
            governed = self.words(max(here.first, index - 3), index)
            if word in lexicon.DESCRIPTIONS and not {
                "with",
                "to",
                "for",
                "have",
                "has",
                "my",
                "his",
                "her",
            } & {*governed}:
                return here.owner
            if (
                here is not clause
                and word not in THINGS
                and self.word(first) == "aged"
                and here.owner == SELF
                and {*governed} & lexicon.PREPOSITIONS - {"for", "with", "of", "after"}
            ):
                return here.owner  # "She is on the Gold plan, aged 55"
            if here is clause or word in THINGS or {*governed} & (lexicon.DETERMINERS | lexicon.POSSESSIVES):
                return word
            if self.is_name(index) and self.word(index - 1) not in ("in", "from", "at"):
                return word
        return SELF

    def _is_complement(self, index: int) -> bool:
        """Whether a noun describes its clause's subject, as in "I am a single mother"."""
        for other in range(index - 1, self.clause_at(index).first - 1, -1):
            word = self.word(other)
            if word in lexicon.COPULAS and word != "'s":
                return self.refers_to(other - 1) is not None and self.word(index) not in lexicon.PRONOUNS
            if word in lexicon.PREPOSITIONS or word in lexicon.POSSESSIVES:
                break
        return False
