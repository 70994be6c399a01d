"""The structure that the cue words suggest. It is the prior of the trained heads, and stands in for them."""

from neurosym.core.outline import Candidate, Choice, Outline, Provision, Structure
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import is_clause, starts_with_verb
from neurosym.grammar.prose.fragments import names_person
from neurosym.grammar.structure.placing import place
from neurosym.grammar.structure.traits import (
    has_cue,
    heading_words,
    is_denial,
    is_duty_result,
    is_order,
    is_requirement,
    under_criteria,
)
from neurosym.grammar.topics import benefits, grants, lemmas, topic
from neurosym.grammar.words import is_plural, tokenize

_OPTIONAL = Choice("optional")
_BRIEF = 3


def choose(outline: Outline) -> Structure:
    choices: dict[Candidate, Choice] = {}
    for provision in outline.provisions:
        _choose_body(provision, choices)
    kept = [p for p in outline.provisions if any(choices[part].type != "optional" for part in p.body.parts)]
    if len(outline.provisions) <= _BRIEF and not kept:
        # In a text that is little more than a list or a sentence, that is the rule.
        limits = {p: part for p in outline.provisions if (part := _only_limit(p)) is not None}
        choices |= {part: _by_joiner(part, alternatives=True) for part in limits.values()}
        kept = list(limits)
    return Structure(choices, place(outline.provisions, kept))


def _only_limit(provision: Provision) -> Candidate | None:
    """Its list, or else the phrase that says for what, where or when something is granted."""
    phrases = [part for part in provision.body.parts if part.cue == "phrase"]
    if listed := next((phrase for phrase in phrases if phrase.has_list), None):
        return listed
    if not grants(provision.head) or is_order(provision):
        return None
    marked = [phrase for phrase in phrases if tokenize(phrase.text)[0].low in lx.PREPOSITIONS]
    marked = [phrase for phrase in marked if not starts_with_verb(tokenize(phrase.text)[1:3])]
    named = [phrase for phrase in marked if not benefits(phrase.text)]
    return next((phrase for phrase in named or marked if topic(phrase.text)), None)


def _choose_body(provision: Provision, choices: dict[Candidate, Choice]) -> None:
    body = provision.body
    demands, excludes = is_requirement(provision), is_denial(provision)
    cued = any(part.cue in {"if", "noun", "who", "pointer"} for part in body.parts)
    phrases = [part for part in body.parts if part.cue == "phrase"]
    # Any one thing is enough to rule someone out, or to put a duty on them.
    triggers = excludes or is_duty_result(provision) or is_order(provision) or "way" in lemmas(provision.head)
    for part in body.parts:
        _choose(part, choices, alternatives=triggers and not (demands and provision.form != "criteria"))
        if part.cue == "phrase":
            listed_subject = "following" in lemmas(provision.head) and part.has_list
            wanted = listed_subject or (not cued and part is _telling_phrase(provision, phrases))
            choices[part] = _by_joiner(part, alternatives=True) if wanted else _OPTIONAL
        elif excludes and provision.form == "criteria" and part.has_list and part.joiner == "and":
            choices[part] = Choice("any")
        elif _sets_nothing(part, provision, demands, cued):
            choices[part] = _OPTIONAL
        elif part.cue == "who" and excludes and part.joiner == "and" and len(tokenize(part.text)) == 1:
            # In "students whose fees are paid cannot get it", "students" is whoever applies.
            choices[part.parts[0]] = _OPTIONAL
    if demands:
        # "You must A if B, unless C" is met by A, by not B, or by C.
        _guard(body, choices)
    else:
        _conjoin(body, choices)


def _sets_nothing(part: Candidate, provision: Provision, demands: bool, cued: bool) -> bool:
    match part.cue:
        case "main":
            listed = heading_words(provision) & {"inclusion", "exclusion"}
            return not listed or cued or grants(provision.head)
        case "must":
            return not demands
        case "heading":
            return not (demands or grants(provision.head) or is_duty_result(provision))
        case "noun":
            # "Veterans, spouses and children may qualify if they meet the rules below" only sums those up.
            summary = part.joiner == "or" and has_cue(provision, "pointer")
            return demands or summary or _is_addressee(part, provision)
    return False


def _is_addressee(noun: Candidate, provision: Provision) -> bool:
    """The tenant of "a tenant can buy if ..." is whoever asks, unlike those of "tenants can buy"."""
    words = [word.low for word in tokenize(noun.text)]
    return len(words) == 2 and words[0] in lx.ARTICLES and has_cue(provision, "if", "who")


def _telling_phrase(provision: Provision, phrases: list[Candidate]) -> Candidate | None:
    """The list of "it is paid for:", or what "we do not cover"."""
    needs = (
        provision.form == "conditional"
        and not has_cue(provision, "unless")
        and "need" in lemmas(provision.head)
    )
    if not phrases or not (
        grants(provision.head) or needs or (is_denial(provision) and under_criteria(provision))
    ):
        return None
    if provision.link == "only" and phrases[0].before == "you are":
        return phrases[0]
    listed = next((phrase for phrase in phrases if phrase.has_list), None)
    found = lemmas(provision.head)
    return listed if found & lx.LISTING or is_denial(provision) else None


def _choose(candidate: Candidate, choices: dict[Candidate, Choice], alternatives: bool) -> None:
    """`alternatives` says that a list with no cue is one of exclusions, of which any one is enough."""
    choices[candidate] = _by_joiner(candidate, alternatives or candidate.cue == "unless")
    required_list = choices[candidate] == Choice("all") and not alternatives
    for part in candidate.parts:
        inherits = part.cue != "item" and (len(candidate.parts) == 1 or part.cue == "who")
        _choose(part, choices, alternatives and inherits)
        if part.cue in {"remark", "phrase"}:
            choices[part] = _OPTIONAL
        elif part.joiner == "clauses":
            guarded = any(inner.cue in {"if", "unless"} for inner in part.parts)
            (_guard if guarded and required_list else _conjoin)(part, choices)


def _by_joiner(candidate: Candidate, alternatives: bool) -> Choice:
    match candidate.joiner:
        case "" | "loose and" | "loose or":
            return _OPTIONAL if candidate.cue == "pointer" else Choice("required")
        case "and" if candidate.cue == "phrase" and candidate.has_list:
            # No one thing is all those that a rule lists.
            return Choice("any")
        case "or" | "count":
            return Choice("any")
        case "none":
            return Choice("any", negated=True)
        case "open":
            return Choice("any" if alternatives or _lists_alternatives(candidate) else "all")
    return Choice("all")


def _lists_alternatives(candidate: Candidate) -> bool:
    """With no cue, "you must:" and "if you:" list requirements, and "if you get:" lists alternatives."""
    items = candidate.parts
    stem = tokenize(items[0].before)
    if not stem or (not candidate.statement and candidate.cue == "must"):
        # Nobody has to be both a veteran and a dependant.
        return len(items) > 1 and all(
            names_person(tokenize(item.text)) and item.before == "you are" for item in items
        )
    if stem[-1].low in lx.PREPOSITIONS - {"to"} | {"because", "a", "an"} or (
        stem[0].low == "it" and candidate.cue == "phrase"
    ):
        return True
    if candidate.cue == "must" or {word.low for word in stem} & {"must", "need", "should"}:
        return False
    if not is_clause(stem) or len(stem) < 2 or not candidate.statement:
        return False
    if stem[-1].low not in lx.AUXILIARIES:
        return True
    # Nobody is both "a student" and "an apprentice", though one can be "over 18" and "resident".
    firsts = [tokenize(item.text)[0] for item in items if item.text]
    kinds = [w.low in lx.ARTICLES or w.low.endswith("ing") or is_plural(w.low) for w in firsts]
    return stem[-1].low in lx.BE and 2 * sum(kinds) > len(kinds)


def _conjoin(group: Candidate, choices: dict[Candidate, Choice]) -> None:
    choices[group] = Choice("all")
    for part in group.parts:
        if part.cue == "unless":
            _negate(part, choices)


def _guard(group: Candidate, choices: dict[Candidate, Choice]) -> None:
    guards = [part for part in group.parts if part.cue in {"if", "who", "heading", "unless"}]
    choices[group] = Choice("any" if guards else "all")
    for part in guards:
        if part.cue != "unless":
            _negate(part, choices)


def _negate(candidate: Candidate, choices: dict[Candidate, Choice]) -> None:
    choice = choices[candidate]
    if choice.type != "optional":
        choices[candidate] = Choice(choice.type, not choice.negated)
