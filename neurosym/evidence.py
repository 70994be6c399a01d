"""Reads each condition's state: from a follow-up answer, else by arithmetic, else by entailment."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from neurosym.core.case import Case
from neurosym.core.person import Person
from neurosym.core.reading import Evidence, Judge, Pair, State, Thresholds
from neurosym.core.rulebook import Group, Result, walk
from neurosym.core.units import DATE
from neurosym.grammar.quantities import measure
from neurosym.grammar.scenarios import sentences, windows
from neurosym.grammar.statements import about, affirm
from neurosym.grammar.topics import content, term
from neurosym.history import read_history, settleable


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
    queries = []
    for node, leaf in zip(nodes, leaves, strict=True):
        if not scenario or leaf.id in states or leaf.id in settled or leaf.opaque:
            continue
        # A definition is settled outright only by a scenario that uses its term.
        if isinstance(node, Group) and not term(leaf.text) <= content(scenario):
            continue
        statement = about(leaf.statement, person)
        if leaf.limit is not None:
            found = measure(
                statement,
                leaf.limit,
                scenario,
                person=person,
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
        queries.append(_Query(leaf.id, *affirm(statement), sentences(scenario, statement, person)))
    read, pairs = _entail(queries, judge, thresholds)
    return Evidence(read | states, pairs, tuple(answered.unmatched))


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
        if value is not None and any(judged[other][int(value)] >= 0.9 for other in pairs):
            entailed, contradicted, unknown, value = 0.25, 0.25, 0.5, None
        evidence = "" if value is None else _relied_on(query, pair[0], value, judge)
        if query.flipped:
            entailed, contradicted, value = contradicted, entailed, None if value is None else not value
        states[query.id] = State(entailed, contradicted, unknown, value, "scenario", evidence)
        deciding[query.id] = (pair, query.flipped)
    return states, deciding


def _relied_on(query: _Query, window: str, value: bool, judge: Judge) -> str:
    """The one sentence of a window that settles the condition, or the whole if no one does."""
    inside = [sentence for sentence in query.sentences if sentence in window]
    words = content(query.hypothesis)
    naming = [sentence for sentence in inside if len(words & content(sentence)) * 2 >= len(words)]
    if len(inside) < 2 or len(naming) == 1:
        return naming[0] if naming else window
    chances = [
        judged[0 if value else 1] for judged in judge([(sentence, query.hypothesis) for sentence in inside])
    ]
    return inside[chances.index(max(chances))] if max(chances) > 0.5 else window
