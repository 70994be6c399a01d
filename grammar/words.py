"""Words and sentences, by spaCy's tokenizer, and what a dictionary says that each word can be.

No statistical tagger is used, so one install gives one behaviour.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import lemminflect
import spacy
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex

from neurosym.grammar import lexicon as lx

_SAME_LENGTH = str.maketrans("’‘“”–", "''\"\"-")
_CLOSERS = frozenset({")", "]", '"', "'"})
# spaCy's tokenizer is quadratic in the length of an unbroken run of punctuation.
_LONGEST_WORD = 200


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    # In lower case, with contractions spelt out.
    low: str
    start: int = 0
    end: int = 0
    # Inside brackets, an aside or a limit such as "67 or over", where no word is a cue.
    fixed: bool = False
    # Taken from elsewhere to make a fragment whole.
    borrowed: bool = False


Words = list[Word]


@cache
def _tokenizer() -> Tokenizer:
    nlp = spacy.blank("en")
    tokenizer = nlp.tokenizer
    assert isinstance(tokenizer, Tokenizer)
    # Hyphenated words and "and/or" stay whole.
    tokenizer.infix_finditer = compile_infix_regex([r"(?<=[a-zA-Z])[,;:](?=[a-zA-Z])", r"\.\.+|—|…"]).finditer
    tokenizer.rules = {
        text: tokens
        for text, tokens in tokenizer.rules.items()
        if text.lower() not in {"id", "wed", "shell", "hell", "ill", "its", "8)", "):", ":)", ";)", "(:"}
    }
    for contraction in (
        "can't",
        "won't",
        "don't",
        "doesn't",
        "isn't",
        "aren't",
        "haven't",
        "hasn't",
        "didn't",
    ):
        capitals = contraction.upper()
        tokenizer.add_special_case(capitals, [{ORTH: capitals[:-3]}, {ORTH: "N'T"}])
    for first, second in (("CAN", "NOT"), ("YOU", "'RE"), ("YOU", "'VE"), ("YOU", "'LL"), ("THEY", "'RE")):
        tokenizer.add_special_case(first + second, [{ORTH: first}, {ORTH: second}])
    return tokenizer


def tokenize(text: str) -> Words:
    return list(_short_tokens(text) if len(text) < 500 else _tokens(text))


def _tokens(text: str) -> Words:
    plain = " ".join(
        "x" * len(run) if len(run) > _LONGEST_WORD else run for run in text.translate(_SAME_LENGTH).split(" ")
    )
    words: Words = []
    for token in _tokenizer()(plain):
        if token.is_space:
            continue
        low, end = token.lower_, token.idx + len(token)
        if low in lx.CONTRACTIONS and (low[0] in "'n" or plain[end : end + 1].lower() == "n"):
            low = lx.CONTRACTIONS[low]
        elif low == "nt":
            low = "not"
        elif low == "'s" and words and words[-1].low in lx.PRONOUNS | {"who", "that", "what"}:
            low = "has" if plain[end:].startswith((" been", " got", " had")) else "is"
        elif low in {"—", "--"}:
            low = "-"
        words.append(Word(text[token.idx : end], low, token.idx, end))
    return words


# Heads and conditions are looked at many times over.
_short_tokens = lru_cache(maxsize=5_000)(_tokens)


def split_sentences(words: Words) -> list[Words]:
    sentences: list[Words] = [[]]
    depth, ended = 0, False
    for i, word in enumerate(words):
        if ended and not (word.low in _CLOSERS and word.start == words[i - 1].end):
            if not word.text[0].islower() or words[i - 1].low in {".", "?", "!"}:
                sentences.append([])
            ended = False
        sentences[-1].append(word)
        if word.low == "(" and any(later.low == ")" for later in words[i : i + 80]):
            depth += 1
        depth = max(0, depth - (word.low == ")"))
        if depth == 0 and word.low in {".", "?", "!"}:
            following = words[i + 1].text[0] if i + 1 < len(words) else ""
            ended = words[i - 1].low + "." not in lx.ABBREVIATIONS or following.isupper()
        elif depth == 0 and len(word.low) == 2 and word.low[1] == "." and i + 1 < len(words):
            ended = words[i + 1].low in lx.PRONOUNS | lx.DETERMINERS | {"at", "one", "if", "to"}
    return [sentence for sentence in sentences if sentence]


def borrow(words: Iterable[Word] | str) -> Words:
    if isinstance(words, str):
        return [Word(text, text.lower(), borrowed=True) for text in words.split()]
    return [replace(word, borrowed=True) for word in words]


def spell(words: Iterable[Word]) -> str:
    """Join words into text, with contractions spelt out."""
    text = ""
    previous: Word | None = None
    for word in words:
        contracted = word.text.lower().translate(_SAME_LENGTH) != word.low
        attached = previous is not None and previous.end == word.start != 0 and not contracted
        if previous is not None and not attached and word.low not in {",", ".", ";", "'s", ")"}:
            text += " "
        text += word.low if contracted else word.text
        previous = word
    return text


def trim(words: Words) -> Words:
    """Drop the punctuation at both ends."""
    start, end = 0, len(words)
    while start < end and words[start].low in {",", ";", ":", "-", ".", ")"}:
        start += 1
    while end > start and words[end - 1].low in {",", ";", ":", "-", "--", ".", "(", "!", "...", "…"}:
        end -= 1
    return words[start:end]


def low_at(words: Sequence[Word], index: int) -> str:
    """Empty past either end."""
    return words[index].low if 0 <= index < len(words) else ""


def phrase_at(words: Sequence[Word], index: int, phrases: lx.Phrases) -> int:
    """The length of the longest of `phrases` that starts at `index`, or 0."""
    if index >= len(words) or words[index].low not in _first_words(phrases):
        return 0
    lows = tuple(word.low for word in words[index : index + 5])
    return next((size for size in range(len(lows), 0, -1) if lows[:size] in phrases), 0)


@cache
def _first_words(phrases: lx.Phrases) -> frozenset[str]:
    return frozenset(phrase[0] for phrase in phrases)


@lru_cache(maxsize=50_000)
def _entries(low: str) -> dict[str, tuple[str, ...]]:
    return lemminflect.getAllLemmas(low) if low.isalpha() else {}


def classes(low: str) -> frozenset[str]:
    """The parts of speech that a word can have: NOUN, VERB, ADJ, ADV or AUX."""
    return frozenset(_entries(low))


def lemma(low: str, prefer: str = "VERB") -> str:
    entries = _entries(low)
    for kind in (prefer, "VERB", "NOUN", "ADJ"):
        if kind in entries:
            return entries[kind][0]
    return low[:-1] if len(low) > 3 and low.endswith("s") and not low.endswith("ss") else low


@lru_cache(maxsize=50_000)
def verb_forms(low: str) -> frozenset[str]:
    """The Penn tags, such as VBZ, that a word can have as a verb."""
    if low in lx.PREPOSITIONS or low in lx.DETERMINERS or low in lx.ADVERBS:
        return frozenset()
    tags = {
        tag
        for base in _entries(low).get("VERB", ())
        for tag, forms in lemminflect.getAllInflections(base, upos="VERB").items()
        if low in forms
    }
    return frozenset(tags | {"VBN"} if "VBD" in tags and low not in {"was", "were", "did"} else tags)


def inflect(base: str, tag: str) -> str:
    known = lemminflect.getAllInflections(base, upos="VERB")
    # The dictionary lists a participle only where it differs from the past tense.
    forms = known.get(tag) or known.get("VBD" if tag == "VBN" else tag)
    return forms[0] if forms else base


def is_plural(low: str) -> bool:
    return low in {"people", "staff", "those", "personnel", "savings", "earnings", "criteria"} or (
        lemma(low, "NOUN") != low and ("NOUN" in classes(low) or not classes(low))
    )


def is_person(low: str, kinds: frozenset[str] = lx.PEOPLE) -> bool:
    low = low.removeprefix("non-").removeprefix("ex-") if kinds is lx.PEOPLE else low
    return low in kinds or (is_plural(low) and lemma(low, "NOUN") in kinds)


def is_number(low: str) -> bool:
    return low in lx.NUMBERS or low[:1].isdigit() or low.startswith(tuple("£$€<>≤≥"))
