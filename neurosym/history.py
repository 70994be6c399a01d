"""Matches follow-up answers to the conditions that they were about."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from neurosym import compound
from neurosym.core.case import Turn
from neurosym.core.person import Person
from neurosym.core.quantity import Limit, constraints
from neurosym.core.reading import Judge, State
from neurosym.core.rulebook import Condition, Node, conditions, walk
from neurosym.grammar import lexicon as lx
from neurosym.grammar.follow_ups import from_question
from neurosym.grammar.quantities import find_limit, measure, measure_answer
from neurosym.grammar.question_check import asked_about
from neurosym.grammar.statements import about, affirm, canonical
from neurosym.grammar.topics import content, lemmas, likeness
from neurosym.grammar.words import tokenize

# The least agreement, of words and of the model's entailment, at which a question is about a condition.
_MATCH = 0.3
_CANDIDATES = 3
# The agreement of a question that has the condition's words, and of one that we would have asked ourselves.
_EXACT, _OURS = 2.0, 3.0
# The probability of an answer that was given to several conditions, and can have been meant for only one.
_GUESSED = 0.7
# A no rules out a condition with alternatives only once the questions have named this share of its words.
_COVERED = 0.45
_LACKING = frozenset({"fail", "without", "lack", "unable", "outside", "refuse"})


@dataclass(frozen=True)
class Answered:
    states: dict[str, State]
    # What the turns that match no condition say, as sentences to be read with the scenario.
    remarks: list[str]
    # The yes or no of each such turn.
    unmatched: list[bool]


def settleable(rule: Node) -> list[Condition]:
    """The conditions, and the definitions as if they were conditions."""
    return [
        node if isinstance(node, Condition) else Condition(node.id, node.text)
        for node in walk(rule)
        if node.id
    ]


def read_history(history: Sequence[Turn], rule: Node, person: Person, as_of: date, judge: Judge) -> Answered:
    """A later answer about a condition corrects an earlier one."""
    answered = Answered({}, [], [])
    leaves = settleable(rule)
    scores = [_scores(turn, leaves, person, judge) for turn in history]
    owners = _assign(history, scores)
    covered: dict[str, set[str]] = {}
    plain = conditions(rule)
    naming = {turn.question: compound.named(from_question(turn.question), plain) for turn in history}
    mentions = Counter(key for keys in naming.values() for key in keys)
    for n, turn in enumerate(history):
        statement = from_question(turn.question)
        said = yes_or_no(turn.answer)
        evidence = shown(turn)
        if len(tokenize(turn.answer)) > 3:
            answered.remarks.append(turn.answer)
        if said is not None and (own := [key for key, score in scores[n].items() if score == _OURS]):
            state = State(float(said), float(not said), 0.0, said, "history", evidence)
            answered.states.update(dict.fromkeys(own, state))
            continue
        values = _by_arithmetic(turn, statement, said, leaves, scores[n], person, as_of, judge)
        parts = naming[turn.question] if max(scores[n].values(), default=0) < _EXACT else set()
        best = owners.get(n)
        shares = {best: True} if best and (len(parts) < 2 or best not in parts) else {}
        if parts and said is not None and not shares.keys() >= parts:
            # What other questions name too, such as "a veteran who", is not what this one turns on.
            ranks = {key: (-mentions[key], key == best) for key in (*parts, *shares)}
            shares = compound.answered(rule, statement, said, ranks, ranks.__getitem__) or shares
        for leaf in leaves:
            if said is None or leaf.id in values or not _is_about(statement, leaf, leaf.id in shares, said):
                continue
            # The "not" of "you are not working because:" is no part of "are you retired?".
            value = said != opposed(statement, leaf.text if "because" in leaf.before else leaf.statement)
            covered.setdefault(leaf.id, set()).update(content(statement))
            words = content(leaf.text)
            if (
                _offers_alternatives(leaf)
                and not value
                and len(words & covered[leaf.id]) < _COVERED * len(words)
            ):
                continue
            # Questions about different parts of one condition add up, whereas a repeated one corrects.
            earlier = answered.states.get(leaf.id)
            if (
                earlier is None
                or value == _offers_alternatives(leaf)
                or likeness(earlier.evidence, statement) > 0.7
            ):
                values[leaf.id] = value
        for key, value in values.items():
            sure = 0.8 + 0.19 * min(1.0, scores[n].get(key, 1.0)) if shares.get(key, True) else _GUESSED
            answered.states[key] = State(
                sure * value, sure * (not value), 1 - sure, value, "history", evidence
            )
        if not values and said is not None:
            answered.unmatched.append(said)
            text = about(statement, person)
            answered.remarks.append(
                text
                if said
                else f"It is not true that {text[0].lower() if text[:2] != 'I ' else 'I'}{text[1:]}"
            )
    return answered


def shown(turn: Turn) -> str:
    return f"{turn.question.strip()} {turn.answer.strip()}"


def _offers_alternatives(leaf: Condition) -> bool:
    words = lemmas(leaf.text)
    return (bool(words & {"or", "include"}) and leaf.limit is None) or (leaf.opaque and words >= {",", "and"})


def yes_or_no(answer: str) -> bool | None:
    lows = [word.low for word in tokenize(answer) if word.low[0].isalnum()]
    if not lows or (
        lemmas(answer) & {"know", "sure", "unsure", "maybe", "idea", "unknown"} and lows != ["sure"]
    ):
        return None
    if lows[0] in lx.YES_ANSWERS | lx.NO_ANSWERS:
        return lows[0] in lx.YES_ANSWERS
    short = all(low in lx.PRONOUNS | lx.AUXILIARIES | {"not", "yet", "at", "all", "really"} for low in lows)
    return "not" not in lows if short else None


def _scores(turn: Turn, leaves: Sequence[Condition], person: Person, judge: Judge) -> dict[str, float]:
    statement = from_question(turn.question)
    named = [leaf for leaf in leaves if leaf.id == turn.question.strip().lower()]
    if ours := named or asked_about(turn.question, leaves, person):
        return {leaf.id: _OURS for leaf in ours}
    exact = [leaf for leaf in leaves if canonical(statement) == canonical(leaf.statement)]
    if exact:
        return {leaf.id: _EXACT for leaf in exact}
    words = {
        leaf.id: (likeness(statement, leaf.statement) + likeness(statement, leaf.text)) / 2 for leaf in leaves
    }
    near = sorted(leaves, key=lambda leaf: -words[leaf.id])[:_CANDIDATES]
    if words and max(words.values()) > 0.85:
        return {leaf.id: words[leaf.id] for leaf in near}
    plain = affirm(about(statement, person))[0]
    others = [affirm(about(leaf.statement, person))[0] for leaf in near]
    judged = judge([pair for other in others for pair in ((plain, other), (other, plain))])
    scores = {}
    for leaf, forward, backward in zip(near, judged[::2], judged[1::2], strict=True):
        entailed = (max(forward[0], backward[0]) + min(forward[0], backward[0])) / 2
        # "Do you live in Wales?" shares words with "you live in England", and is not about it.
        rival = min(forward[1], backward[1]) if not _opposed_words(plain, leaf.statement) else 0.0
        scores[leaf.id] = max(words[leaf.id] * (1 - 0.6 * rival), 0.4 * words[leaf.id] + 0.8 * entailed)
    return scores


def _assign(history: Sequence[Turn], scores: list[dict[str, float]]) -> dict[int, str]:
    """Give each turn its best condition. Different questions share one only if each is plainly about it."""
    owners: dict[int, str] = {}
    for score, n, key in sorted(
        ((s, n, key) for n, row in enumerate(scores) for key, s in row.items()), key=lambda x: -x[0]
    ):
        taken = any(
            owner == key and history[m].question != history[n].question for m, owner in owners.items()
        )
        if score >= _MATCH and n not in owners and (not taken or score > 0.8):
            owners[n] = key
    return owners


def _is_about(statement: str, leaf: Condition, best: bool, said: bool) -> bool:
    if best:
        asked = find_limit(statement) if leaf.limit else None
        return (
            asked is None
            or leaf.limit is None
            or _same_bounds(asked, leaf.limit)
            or opposed(statement, leaf.statement)
        )
    # A no to "A?" is a no to "A and B".
    asked_words = content(statement)
    part = (
        len(asked_words) > 1
        and asked_words < content(leaf.statement)
        and not opposed(statement, leaf.statement)
    )
    return not said and part and "or" not in lemmas(leaf.statement)


def _same_bounds(first: Limit, second: Limit) -> bool:
    """People ask "over 65?" for "65 or over", so strictness is let pass."""
    return (first.low, first.high) == (second.low, second.high)


def opposed(first: str, second: str) -> bool:
    return (affirm(first)[1] != affirm(second)[1]) != _opposed_words(first, second)


def _opposed_words(first: str, second: str) -> bool:
    a, b = lemmas(first), lemmas(second)
    prefixed = any(
        prefix + word in other - own
        for own, other in ((a, b), (b, a))
        for word in own - other
        for prefix in ("un", "in", "non-", "dis", "il")
        if len(word) > 3
    )
    return prefixed or bool(a & _LACKING) != bool(b & _LACKING)


def _by_arithmetic(
    turn: Turn,
    statement: str,
    said: bool | None,
    leaves: Sequence[Condition],
    scores: dict[str, float],
    person: Person,
    as_of: date,
    judge: Judge,
) -> dict[str, bool]:
    """ "How old are you? 70" and "Are you over 70? Yes" both settle "over 65"."""
    asked = find_limit(statement)
    best = max(scores.values(), default=0.0)
    values = {}
    for leaf in leaves:
        if leaf.limit is None:
            continue
        by_name = bool(content(leaf.limit.quantity.replace("_", " ")) & content(statement))
        by_name = by_name or (
            leaf.limit.quantity == "age"
            and bool(lemmas(statement) & {"old", "born", "birth"})
            and "you" in lemmas(statement)
        )
        same = asked is not None and asked.quantity == leaf.limit.quantity
        found = None
        if by_name or same or scores.get(leaf.id, 0.0) >= max(best, _MATCH):
            found = measure_answer(leaf.limit, turn.answer, as_of).value
        if found is None and said is not None and asked is not None and not _same_bounds(asked, leaf.limit):
            found = _implied(asked, said, leaf) if same else None
            if found is None and said and not same:
                found = measure(
                    about(leaf.statement, person),
                    leaf.limit,
                    about(statement, person),
                    person=person,
                    as_of=as_of,
                    entails=lambda pairs: [p[0] for p in judge(pairs)],
                ).value
        if found is not None:
            values[leaf.id] = found
    return values


def _implied(asked: Limit, said: bool, leaf: Condition) -> bool | None:
    clauses = constraints([Condition("", "", limit=asked), leaf])
    return next(
        (clause[leaf.id] for clause in clauses if clause.get("") == (not said) and leaf.id in clause), None
    )
