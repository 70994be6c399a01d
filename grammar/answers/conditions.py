"""The conditions that a clause, or the label of a row, column or rate, sets on an answer.

They have no ids yet: `schedules` names them once the document's other conditions are known.
"""

import re
from dataclasses import replace

from neurosym.core.document import Block, Document
from neurosym.core.limits import MAX_SENTENCE_WORDS
from neurosym.core.outline import Candidate
from neurosym.core.rulebook import Condition, Group, Node, all_of, negate
from neurosym.grammar import lexicon as lx
from neurosym.grammar.answers import lexicon as ax
from neurosym.grammar.answers.keywords import mentions, words
from neurosym.grammar.clauses import is_clause, starts_with_verb
from neurosym.grammar.prose.candidates import Reader
from neurosym.grammar.prose.fragments import complete, names_person, noun_phrases
from neurosym.grammar.quantities import find_limit
from neurosym.grammar.quantities.lexicon import is_content
from neurosym.grammar.quantities.phrases import Phrase, scan
from neurosym.grammar.words import is_plural, tokenize, trim

_CUE = re.compile(rf"(?:({ax.IF})|for)\ ", re.IGNORECASE | re.VERBOSE)
_AFTER = re.compile(r"(?:after|from|with) (?=\w+ (?:full |complete |continuous )?(?:year|month|week))", re.I)
_UNIT = re.compile(r"(.*?)(?: ?\((?:in )?([^()]+)\)|,? in ([a-z]+s))$")
_CURRENCIES = {"£": "pounds", "$": "dollars", "€": "euros"}
_COUNTED = re.compile(r"(?:number|no\.) of (.+)", re.IGNORECASE)


def band_of(text: str) -> Phrase | None:
    """The figure or range that is all of a label, apart from a remark in brackets or what it counts."""
    found = scan(re.sub(r" \([^()]*\)$", "", text))
    if len(found.phrases) != 1:
        return None
    phrase = found.phrases[0]
    outside = [token.word for token in (*found.tokens[: phrase.first], *found.tokens[phrase.stop :])]
    return phrase if {word for word in outside if is_content(word)} <= {*phrase.counted} else None


def read_condition(text: str, line: int | None, heading: str = "") -> Node | None:
    """`heading` says what a label is a value of, as a column's heading does.

    >>> read_condition("Up to £16,000", 4, "Household income").statement
    'your household income is Up to £16,000'
    """
    text = text.strip(" ,;:.*")
    cue = _CUE.match(text)
    text = text[cue.end() :] if cue else text
    if not any(map(str.isalnum, text)):
        return None
    if len(text.split()) > MAX_SENTENCE_WORDS:
        return Condition("", text, line=line, opaque=True)
    reader = Reader(Document((Block("paragraph", text, line or 0),)), 0)
    found = trim([word for sentence in reader.sentences() for word in sentence])
    if cue and cue[1]:
        node = _node(reader.clause(complete(found, []), "if"), line)
        return negate(node) if cue[1].lower() == "unless" else node
    if after := _AFTER.match(text):
        rest = text[after.end() :]
        return _leaf(rest, "you have at least", "" if re.search(r" of |['’]", rest) else "of service", line)
    if band := band_of(text):
        return _band(text, band, heading, line)
    if is_clause(found) and found[0].low in lx.PRONOUNS | lx.DETERMINERS:
        return _node(reader.clause(found, "if"), line)
    if not any(phrase.form != "point" for phrase in scan(text).phrases):
        return _label(text, heading, line)
    cuts = [word for word in found if word.low in (",", "and") and not word.fixed]
    if cuts:
        return all_of(read_condition(part, line) for part in (text[: cuts[0].start], text[cuts[0].end :]))
    if noun_phrases(found)[0].modifier:
        return _node(reader.nouns(found), line)
    return _node(reader.plain(complete(found, []), "if"), line)


def _node(candidate: Candidate, line: int | None) -> Node:
    if candidate.joiner not in ("and", "or"):
        return _leaf(candidate.text, candidate.before, candidate.after, line)
    # The "staff" of "staff with 5 years' service" is whoever asks.
    parts = [part for part in candidate.parts if part.cue != "phrase"] or candidate.parts
    nodes = tuple(_node(part, line) for part in parts)
    return nodes[0] if len(nodes) == 1 else Group("all" if candidate.joiner == "and" else "any", nodes)


def _leaf(text: str, before: str, after: str, line: int | None) -> Condition:
    condition = Condition("", text, before, after, line)
    return replace(condition, limit=find_limit(condition.statement))


def _label(text: str, heading: str, line: int | None) -> Condition:
    found = tokenize(text)
    if heading:
        before = _subject(heading)
    elif names_person(found) or {word.low for word in found} & ax.STATUSES:
        before = "you are"
    else:
        before = "you" if len(found) > 1 and starts_with_verb(found) else "it is for"
    return Condition("", text, before, line=line)


def _band(text: str, band: Phrase, heading: str, line: int | None) -> Condition:
    before, after = _frame(heading, band)
    if band.form != "point":
        return _leaf(text, before, after, line)
    if not heading and not band.counted:
        # With nothing to say what it measures, "12 months" is only a name.
        return _label(text, heading, line)
    bound = "at least" if band.unit and mentions(heading, ax.STEPPED) else "exactly"
    limit = find_limit(f"{before} {bound} {text} {after}")
    return Condition("", text, before, after, line, limit)


def _frame(heading: str, band: Phrase) -> tuple[str, str]:
    """The words before and after a band that make it a statement."""
    name, unit = heading, ""
    if match := _UNIT.match(heading):
        name, unit = match[1], match[2] or match[3]
        unit = " ".join(_CURRENCIES.get(word, word) for word in unit.split())
        unit = unit if not band.unit or words(unit)[:1] in (["a"], ["per"]) else ""
    if band.counted or not name:
        return "you have" if band.unit and not band.age else "you are", unit
    counted = _COUNTED.match(name)
    first = words(name)[:1]
    if counted or (first and is_plural(first[0]) and first[0] not in ("savings", "earnings", "wages")):
        things = _lowered(counted[1] if counted else name)
        things = things.partition(" ")[2] if band.unit else things
        return ("you work", things.replace(" worked", "")) if "worked" in things else ("you have", things)
    return _subject(name), unit


def _subject(heading: str) -> str:
    """ "Household income" becomes "your household income is"."""
    name = _lowered(re.sub(r"^if |[:.…?]+$", "", heading, flags=re.IGNORECASE))
    lows = words(name)
    if not lows or lows[0] in lx.QUESTION_WORDS:
        return "it is"
    if lows[-1] in lx.AUXILIARIES | lx.PREPOSITIONS or lows[0] in lx.PRONOUNS:
        return name
    own = bool(mentions(name, ax.PERSONAL)) and not ("of" in lows and lows[0] == "age")
    article = "" if lows[0] in lx.DETERMINERS else "your " if own else "the "
    return f"{article}{name} {'are' if is_plural(lows[-1]) and 'of' not in lows else 'is'}"


def _lowered(text: str) -> str:
    return " ".join(word.lower() if word[1:].islower() else word for word in text.split())
