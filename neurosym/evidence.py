"""Reads each condition's state: from a follow-up answer, else by arithmetic, else by entailment."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from neurosym.core.case import Case
from neurosym.core.person import Person
from neurosym.core.quantity import Limit
from neurosym.core.reading import Evidence, Judge, Pair, State, Thresholds
from neurosym.core.rulebook import Group, Result, walk
from neurosym.core.units import DATE
from neurosym.grammar.persons import said_of_child
from neurosym.grammar.quantities import measure
from neurosym.grammar.scenarios import denied, sentences, windows, with_own_nouns
from neurosym.grammar.statements import about, affirm
from neurosym.grammar.topics import content, term, topic
from neurosym.history import read_history, settleable

_SURE_DENIAL, _LEANING = 0.85, 0.2
_MOST_DENIALS = 24


@dataclass(frozen=True)
class _Query:
    id: str
    hypothesis: str
    # The hypothesis is the condition's opposite.
    flipped: bool
    sentences: list[str]


def gather(
    case: Case, result: Result, person: Person, settled: Collection[str], judge: Judge, thresholds: Thresholds
) -> Evidence:
    """`settled` are the ids that the user's facts decide, which need no reading."""
    as_of = case.as_of or date.today()
    nodes = [node for node in walk(result.rule) if node.id]
    leaves = settleable(result.rule)
    answered = read_history(case.history, result.rule, person, as_of, judge)
    scenario = "\n".join([case.scenario, *answered.remarks]).strip()
    states = dict(answered.states)
    queries, deniable = [], []
    for node, leaf in zip(nodes, leaves, strict=True):
        if not scenario or leaf.id in states or leaf.id in settled or leaf.opaque:
            continue
        # A definition is settled outright only by a scenario that uses its term.
        if isinstance(node, Group) and not term(leaf.text) <= content(scenario):
            continue
        statement, whom = said_of_child(leaf.statement, result.text, scenario, person)
        statement = about(statement, whom)
        hypothesis = statement if leaf.limit else with_own_nouns(statement, scenario)
        query = _Query(leaf.id, *affirm(hypothesis), sentences(scenario, statement, whom))
        if leaf.limit is None or _asserts_event(leaf.limit):
            deniable.append(query)
        if leaf.limit is not None:
            found = measure(
                statement,
                leaf.limit,
                scenario,
                person=whom,
                as_of=as_of,
                entails=lambda pairs: [p[0] for p in judge(pairs)],
            )
            if found.value is not None:
                sure = found.probability
                states[leaf.id] = State(
                    sure * found.value,
                    sure * (not found.value),
                    1 - sure,
                    found.value,
                    "arithmetic",
                    found.evidence,
                )
            # "Never smoked" settles a limit on smoking, but only a date settles a limit on one.
            if not found.defer or leaf.limit.unit == DATE:
                continue
        queries.append(query)
    read, pairs = _entail(queries, judge, thresholds)
    states = read | states
    ruled_out = _rule_out([q for q in deniable if states.get(q.id, State()).value is None], states, judge)
    pairs = {key: pair for key, pair in pairs.items() if key not in ruled_out}
    return Evidence(states | ruled_out, pairs, tuple(answered.unmatched))


def _asserts_event(limit: Limit) -> bool:
    """Whether it fails for one who never did the thing. "You earn under £200" holds for such a person."""
    return limit.low is not None or limit.unit == DATE or limit.quantity.startswith("time_")


def _rule_out(queries: Sequence[_Query], states: Mapping[str, State], judge: Judge) -> dict[str, State]:
    """A condition fails if it entails what the scenario denies.

    The model sees that "I served on active duty" entails "I served in the military" far more surely than that
    "I never served in the military" contradicts it.
    """
    asked = [
        (query, sentence, thing)
        for query in queries
        for sentence in query.sentences
        for thing in denied(sentence)
        if topic(thing) & topic(query.hypothesis)
        or "never" in sentence
        or _leans_false(states.get(query.id, State()), query.flipped)
    ][:_MOST_DENIALS]
    judged = judge([(query.hypothesis, thing) for query, _, thing in asked]) if asked else []
    found = {}
    for (query, sentence, _), (sure, _, _) in zip(asked, judged, strict=True):
        if sure >= _SURE_DENIAL:
            value = query.flipped
            found[query.id] = State(sure * value, sure * (not value), 1 - sure, value, "scenario", sentence)
    return found


def _leans_false(state: State, flipped: bool) -> bool:
    return (state.entailed if flipped else state.contradicted) > _LEANING


def _entail(
    queries: Sequence[_Query], judge: Judge, thresholds: Thresholds
) -> tuple[dict[str, State], dict[str, tuple[Pair, bool]]]:
    asked = {
        query.id: [(window, query.hypothesis) for window in windows(query.sentences)] for query in queries
    }
    flat = [pair for pairs in asked.values() for pair in pairs]
    judged = dict(zip(flat, judge(flat), strict=True))
    states, deciding = {}, {}
    for query in queries:
        pairs = asked[query.id]
        if not pairs:
            continue
        if len(pairs) > 1:
            # Among many windows some unrelated one would pass for a contradiction.
            words = content(query.hypothesis)
            pairs = [
                p
                for p in pairs
                if judged[p][0] > judged[p][1] or words & content(p[0]) or judged[p][1] > 0.98
            ] or [max(pairs, key=lambda p: judged[p][2])]
        pair = min(pairs, key=lambda p: judged[p][2])
        entailed, contradicted, unknown = judged[pair]
        value = thresholds.value(entailed, contradicted)
        if value is None and contradicted > 0.5 and _is_denied(query):
            value = False
        if value is None and entailed > max(_LEANING, 3 * contradicted) and _is_stated(query):
            value = True
        if value is not None and any(judged[other][int(value)] >= 0.9 for other in pairs):
            entailed, contradicted, unknown, value = 0.25, 0.25, 0.5, None
        evidence = "" if value is None else _relied_on(query, pair[0], value, judge)
        if query.flipped:
            entailed, contradicted, value = contradicted, entailed, None if value is None else not value
        states[query.id] = State(entailed, contradicted, unknown, value, "scenario", evidence)
        deciding[query.id] = (pair, query.flipped)
    return states, deciding


def _is_stated(query: _Query) -> bool:
    """Whether one sentence, which denies none of it, has every word of the condition."""
    words = content(query.hypothesis)
    return bool(topic(query.hypothesis)) and any(
        words <= content(sentence) and not any(topic(thing) & words for thing in denied(sentence))
        for sentence in query.sentences
    )


def _is_denied(query: _Query) -> bool:
    """Whether the scenario denies something in the condition's own words, and little else."""
    words = topic(query.hypothesis)
    things = [topic(thing) for sentence in query.sentences for thing in denied(sentence)]
    return any(2 * len(thing & words) > min(len(thing), len(words)) for thing in things)


def _relied_on(query: _Query, window: str, value: bool, judge: Judge) -> str:
    """The one sentence of a window that settles the condition, or the whole if no one does."""
    inside = [sentence for sentence in query.sentences if sentence in window]
    words = content(query.hypothesis)
    naming = [sentence for sentence in inside if len(words & content(sentence)) * 2 >= len(words)]
    if len(inside) < 2 or len(naming) == 1:
        return naming[0] if naming else window
    likeliest, *others = sorted(inside, key=lambda sentence: -len(words & content(sentence)))
    for tried in ([likeliest], others):
        chances = [judged[0 if value else 1] for judged in judge([(s, query.hypothesis) for s in tried])]
        if max(chances) > 0.5:
            return tried[chances.index(max(chances))]
    return window
