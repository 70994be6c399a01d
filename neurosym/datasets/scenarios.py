"""Tell a set of facts as a scenario, in one person's voice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from neurosym.datasets import english
from neurosym.datasets.english import Voice, capital, clause, listed, mentions_speaker, speak, to_first
from neurosym.datasets.entries import Entry
from neurosym.datasets.people import Speaker, draw_other, transferable

# bank: a sentence of the bank. plain: the condition's own words. list: "no X, Y or Z". form: "X: yes".
# other: said of another person. hedge: in doubt, or only planned. past: "used to". absent: not mentioned.
Manner = Literal["bank", "plain", "list", "form", "other", "hedge", "past", "absent"]

_DOUBTS = (
    "I'm not sure whether",
    "I don't know if",
    "it's possible that",
    "I need to check whether",
    "it's unclear whether",
    "maybe",
    "I was asked whether",
    "I wonder if",
)
_CHATTER = (
    "I hope someone can help",
    "I find these forms confusing",
    "I saw a leaflet about this",
    "I'd like to get this sorted soon",
    "it has been a stressful few weeks",
    "I tried ringing but the line was busy",
    "a friend suggested asking",
    "I've read the guidance twice",
    "thanks in advance",
    "sorry if this is a silly question",
    "I like gardening",
    "I don't understand the rules",
)
_OPENERS = ("this is about me", "I have a query", "I got in touch today", "I need some advice")
_FORM_VALUES = {
    True: ("yes", "Yes", "Y"),
    False: ("no", "No", "N"),
    None: ("not known", "TBC", "unsure", "not recorded", "?"),
}
_NEGATION = re.compile(r"\b(no|not|never|nobody|nothing|none|neither|nor|without|only)\b|n't")
_LONGEST_JOIN = 11


@dataclass(frozen=True)
class Fact:
    """What a scenario is to say about one condition, and how."""

    entry: Entry
    value: bool | None
    manner: Manner
    # For the manner "bank": the sentence, if it is not to be drawn.
    sentence: str = ""


@dataclass(frozen=True)
class _Piece:
    text: str
    # own: a first-person sentence that can be joined to the next. alone: one that cannot, because a doubt
    # or a negation would spread. fixed: needs no change of person.
    kind: Literal["own", "alone", "fixed", "other"] = "own"
    other: tuple[str, str] = ("", "")


def manners(entry: Entry, value: bool | None) -> dict[Manner, int]:
    """The ways in which a condition can be given this value, with their weights."""
    parts = clause(entry.text)
    weights: dict[Manner, int] = {"bank": 12 if value is not None else 4} if entry.sentences(value) else {}
    if value is None:
        weights |= {"hedge": 4, "absent": 1}
        if transferable(entry):
            weights["other"] = 6
        if entry.passing and parts and parts.subject == "you" and parts.verb != "can":
            weights["past"] = 3
    elif not entry.limit and (value or can_deny(entry)):
        weights["plain"] = 2
        if list_head(entry):
            weights["list"] = 3
    if not entry.limit and not re.search(r".\byou\b", entry.text):
        weights["form"] = 1 if value is None else 2
    return weights


def draw_fact(entry: Entry, value: bool | None, rng: Random, without: Sequence[Manner] = ()) -> Fact:
    weights = {manner: weight for manner, weight in manners(entry, value).items() if manner not in without}
    if not weights:
        return Fact(entry, value, "bank")
    return Fact(entry, value, rng.choices(list(weights), list(weights.values()))[0])


def can_deny(entry: Entry) -> bool:
    """Whether "not" can be put into the condition with no doubt about what it covers."""
    parts = clause(entry.text)
    if parts is None or entry.limit or parts.subject.split()[0] in ("one", "an", "there"):
        return False
    return not re.search(r"\b(because|someone|somewhere)\b", entry.text)


def list_head(entry: Entry) -> str | None:
    """The verb that this condition can share with others, as in "I have X and Y"."""
    parts = clause(entry.text)
    if parts is None or entry.limit or parts.subject != "you" or len(parts.rest.split()) > 5:
        return None
    if re.search(r"\b(or|and|to|you|your|the)\b", parts.rest):
        return None
    if parts.verb == "are":
        return None if parts.rest.split()[0].endswith("ing") else "are"
    return parts.verb if parts.verb in ("have", "get", "take", "hold") and not parts.has_auxiliary else None


def tell(facts: Sequence[Fact], speaker: Speaker, rng: Random, chatter: float = 0.15) -> str:
    """Write a scenario that gives each fact's condition that fact's value."""
    context = [fact.entry for fact in facts]
    pieces = list(_lists([fact for fact in facts if fact.manner == "list"], rng))
    pieces += [_piece(f, speaker.voice, context, rng) for f in facts if f.manner not in ("list", "absent")]
    if rng.random() < chatter and not speaker.terse:
        pieces.append(_Piece(rng.choice(_CHATTER), "alone"))
    rng.shuffle(pieces)
    if any(piece.kind == "other" for piece in pieces):
        # A form's line has no subject, so after another person's sentence it would seem to be theirs.
        pieces.sort(key=lambda piece: piece.kind != "fixed")
    return " ".join(_sentences(pieces, speaker, rng))


def _piece(fact: Fact, voice: Voice, context: Sequence[Entry], rng: Random) -> _Piece:
    entry = fact.entry
    if fact.manner == "bank":
        return _Piece(fact.sentence or rng.choice(entry.sentences(fact.value)))
    if fact.manner == "other":
        return _Piece(rng.choice(transferable(entry)), "other", draw_other(voice, entry, context, rng))
    if fact.manner == "form":
        separator = rng.choice((": ", ": ", " - ", "? "))
        answer = rng.choice([a for a in _FORM_VALUES[fact.value] if a not in separator])
        return _Piece(f"{_label(entry)}{separator}{answer}", "fixed")
    if fact.manner == "hedge":
        return _Piece(_hedge(entry, rng), "alone")
    parts = clause(entry.text)
    if fact.manner == "past" and parts:
        opening = rng.choice(("I used to", "I used to", "years ago I used to", "at one time I used to"))
        return _Piece(f"{opening} {to_first(parts.bare)}", "alone")
    text = " ".join(english.negated(parts)) if parts and not fact.value else entry.text
    return _Piece(_contracted(to_first(text), rng))


def _contracted(text: str, rng: Random) -> str:
    if rng.random() < 0.6:
        for full, short in (("I am", "I'm"), ("do not", "don't"), ("have not", "haven't")):
            text = text.replace(f"{full} ", f"{short} ")
    return text


def _hedge(entry: Entry, rng: Random) -> str:
    parts = clause(entry.text)
    options = [f"{rng.choice(_DOUBTS)} {to_first(entry.text)}"]
    if parts and parts.subject == "you" and not english.is_past(parts.verb) and parts.verb != "can":
        bare = to_first(parts.bare)
        options.append(f"I {rng.choice(('might', 'may', 'might possibly'))} {bare}")
        if entry.chosen:
            verb = "becoming" if parts.verb == "are" else english.gerund(parts.verb)
            if not parts.rest.partition(" ")[0].endswith("ing"):
                plan = rng.choice(("I'm thinking of", "I'm considering", "I've been thinking about"))
                options += [f"{plan} {verb} {to_first(parts.rest)}".strip()] * 2
        if parts.verb in ("get", "receive") and parts.rest.removeprefix("the ")[0].isupper():
            options += [f"I've {rng.choice(('applied for', 'asked about'))} {parts.rest}"] * 3
    return rng.choice(options)


def _label(entry: Entry) -> str:
    parts = clause(entry.text)
    label = entry.text
    if parts and parts.subject == "you":
        if parts.verb in ("are", "were", "have") and not parts.rest.startswith("to "):
            label = parts.rest.removeprefix("been ")
        else:
            label = speak(f"I {parts.verb}", Voice("he", "he")).removeprefix("he ") + f" {parts.rest}"
    label = re.sub(r"\byour ", "", label.replace("yourself", "self"))
    return re.sub(r"^(an?|the) ", "", label).strip()


def _lists(facts: Sequence[Fact], rng: Random) -> Iterator[_Piece]:
    for head in dict.fromkeys(list_head(fact.entry) for fact in facts):
        mine = [fact for fact in facts if list_head(fact.entry) == head]
        yes, no = ([f.entry.text.split(" ", 2)[2] for f in mine if f.value is v] for v in (True, False))
        opening = "I'm" if head == "are" else f"I {head}"
        bare = [re.sub("^an? ", "", item) for item in no]
        if not no:
            text = f"{opening} {listed(yes, 'and')}"
        elif yes:
            denial = f"no {listed(bare, 'or')}" if head == "have" else f"not {listed(no, 'or')}"
            text = f"{opening} {listed(yes, 'and')} but {denial}"
        elif len(no) == 2 and rng.random() < 0.3:
            text = f"{opening} neither {no[0]} nor {no[1]}"
        elif head == "have" and rng.random() < 0.75:
            text = f"I have no {listed(bare, 'and' if len(no) > 2 and rng.random() < 0.4 else 'or')}"
        else:
            opening = "I'm not" if head == "are" else f"I don't {head}"
            text = f"{opening} {listed(no, 'or')}"
        yield _Piece(text, "alone")


def _sentences(pieces: list[_Piece], speaker: Speaker, rng: Random) -> Iterator[str]:
    voice = speaker.voice
    named = voice.first_person
    if not named and pieces:
        speaks = any(piece.kind == "other" or mentions_speaker(piece.text) for piece in pieces)
        if speaker.terse:
            named = True
            yield capital(
                rng.choice(("Notes on {}:", "Re {}:", "{}:", "Spoke to {} today.")).format(voice.name)
            )
        elif not speaks:
            pieces = [_Piece(rng.choice(_OPENERS), "alone"), *pieces]
    # Notes with no subject may use either person's verbs: "Rent a flat" or "Rents a flat".
    third_person_notes = rng.random() < 0.5
    at = 0
    while at < len(pieces):
        run = [pieces[at]]
        while _joins(run, pieces[at + len(run) : at + len(run) + 1]) and rng.random() < 0.4:
            run.append(pieces[at + len(run)])
        at += len(run)
        now = voice if not named or (not speaker.terse and rng.random() < 0.15) else voice.unnamed
        if run[0].kind == "other":
            text = _about_other(run[0], now, named, rng)
            named = voice.first_person
        elif run[0].kind == "fixed":
            text = run[0].text
        elif speaker.terse:
            text = rng.choice((", ", "; ")).join(_note(p.text, now, third_person_notes, rng) for p in run)
        else:
            text = _joined([piece.text for piece in run], now, rng)
            named = named or any(mentions_speaker(piece.text) for piece in run)
        yield capital(text) + ("" if text.endswith("?") else ".")
        if run[0].kind == "other" and speaker.terse:
            # A note with no subject would now seem to be about the other person.
            speaker = Speaker(voice)


def _joins(run: list[_Piece], following: list[_Piece]) -> bool:
    simple = [
        p.kind == "own" and len(p.text.split()) <= _LONGEST_JOIN and "," not in p.text
        for p in run + following
    ]
    return bool(following) and len(run) < 3 and all(simple)


def _joined(texts: list[str], voice: Voice, rng: Random) -> str:
    said = []
    shares_subject = all(t.startswith(("I ", "I'm ")) and " and " not in t for t in texts) and not any(
        _NEGATION.search(text) for text in texts[:-1]
    )
    for at, text in enumerate(texts):
        if at and shares_subject:
            said.append(speak(text.replace("I'm ", "I am ", 1), voice.unnamed).partition(" ")[2])
        else:
            said.append(speak(text, voice))
        if mentions_speaker(text):
            voice = voice.unnamed
    if len(said) == 2 and not shares_subject:
        return rng.choice((", and ", " and ", "; ", ", but ")).join(said)
    return listed(said, "and")


def _note(text: str, voice: Voice, third_person: bool, rng: Random) -> str:
    """Leave out what a note-taker would: the subject, "is", "has" and a leading possessive."""
    if text.startswith(("my ", "the ")):
        return speak(text.partition(" ")[2], voice)
    if not text.startswith(("I ", "I'")):
        return speak(text, voice)
    head, _, rest = text.partition(" ")
    if head == "I'm" or text.startswith("I am "):
        rest = speak(rest.removeprefix("am "), voice)
        return re.sub("^an? ", "", rest) if rng.random() < 0.6 else rest
    if text.startswith(("I have no ", "I've never ")):
        return speak(rest.removeprefix("have "), voice)
    if voice.first_person and third_person and not mentions_speaker(rest):
        voice = Voice("he", "he")
    if voice.first_person and head != "I":
        return speak(f"have {rest}" if head == "I've" else text, voice)
    return speak(text, voice).partition(" ")[2]


def _about_other(piece: _Piece, voice: Voice, named: bool, rng: Random) -> str:
    relation, pronoun = piece.other
    # Someone who writes about another person may also speak of themselves.
    if named and not voice.first_person and relation in ("cousin", "friend") and rng.random() < 0.5:
        return speak(piece.text, Voice())
    return speak(piece.text, Voice(speak(f"my {relation}", voice), pronoun))
