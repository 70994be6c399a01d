"""Finds the follow-up turns that show a reading of a short passage to be incomplete."""

from collections.abc import Iterable, Mapping, Sequence

from neurosym.core.case import Case, Turn
from neurosym.core.document import Block, Document
from neurosym.core.gap import Gap, Stray
from neurosym.core.graph import ConditionGraph
from neurosym.core.reading import State
from neurosym.core.rulebook import Condition, Result, negate
from neurosym.grammar import lexicon as lx
from neurosym.grammar.plain import asks_opposite
from neurosym.grammar.structure.names import name_all
from neurosym.grammar.topics import content, lemmas, likeness
from neurosym.grammar.words import split_sentences, tokenize
from neurosym.history import shown, yes_or_no

# The head has learnt from short passages only. In a longer text, a turn may well be about another rule.
_MOST_WORDS = 200
# A question is about the passage when this share of its words stands there.
_ON_TOPIC = 0.4
_ABOVE = frozenset({"more", "over", "exceed", "longer", "above", "greater"})
_CEILING = frozenset({"maximum", "up", "within", "less", "under", "exceed", "limit"})
_EXCEPTING = frozenset({"unless", "until", "except"})


def short_passage(document: Document | None) -> tuple[Block, ...]:
    blocks = document.blocks if document else ()
    return blocks if sum(len(block.text.split()) for block in blocks[:_MOST_WORDS]) < _MOST_WORDS else ()


def find_gap(
    case: Case, result: Result, negated: bool, states: Mapping[str, State], passage: Sequence[Block]
) -> Gap | None:
    words = _words(block.text for block in passage)
    latest = {turn.question: turn for turn in case.history}
    turns = sorted(
        (
            t
            for t in latest.values()
            if yes_or_no(t.answer) is not None and _share(t.question, words) >= _ON_TOPIC
        ),
        key=lambda turn: turn.question,
    )
    if not turns:
        return None
    graph = ConditionGraph.of(negate(result.rule) if negated else result.rule)
    # Only our own question about a passage that could not be read is sure to be about all of it.
    used = {
        state.evidence
        for key, state in states.items()
        if key not in graph.conditions or not graph.conditions[key].opaque or state.unknown == 0
    }
    spare = [turn for turn in turns if shown(turn) not in used]
    if not spare:
        return None
    places = [_place(turn.question, passage) for turn in spare]
    names = name_all(turn.question for turn in spare)
    strays = tuple(
        Stray(
            Condition(f"asked_{names[turn.question]}", text, line=line),
            bool(yes_or_no(turn.answer)),
            shown(turn),
        )
        for turn, (_, text, line) in zip(spare, places, strict=True)
    )
    against = [
        _counts_against(case.question, turn.question, sentence)
        for turn, (sentence, _, _) in zip(spare, places, strict=True)
    ]
    features = [
        *_of_strays(strays, against),
        *_of_goal(graph, states, turns, spare),
        *_of_passage(case, passage, turns),
    ]
    return Gap(strays, tuple(map(float, features)))


def _words(texts: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(content, texts))


def _share(text: str, words: frozenset[str]) -> float:
    return len(content(text) & words) / max(1, len(content(text)))


def _few(count: float) -> float:
    return min(count, 4) / 4


def _place(question: str, passage: Sequence[Block]) -> tuple[str, str, int]:
    """The sentence that a question is about, the stretch of it with the same words, and its line."""
    asked = content(question)
    block, words = max(
        ((block, words) for block in passage for words in split_sentences(tokenize(block.text))),
        key=lambda found: len(asked & _words(word.text for word in found[1])),
    )
    shared = [word for word in words if content(word.text) & asked] or words
    return (
        block.text[words[0].start : words[-1].end],
        block.text[shared[0].start : shared[-1].end],
        block.line_at(shared[0].start),
    )


def _counts_against(question: str, follow_up: str, sentence: str) -> bool:
    """Whether the words suggest that a yes to the follow-up makes for a no to the question."""
    if lemmas(follow_up) & _ABOVE and lemmas(sentence) & _CEILING:
        return True
    return asks_opposite(question, sentence) != bool(lemmas(sentence) & _EXCEPTING)


def _of_strays(strays: Sequence[Stray], against: Sequence[bool]) -> list[float]:
    helping = sum(stray.said != turned for stray, turned in zip(strays, against, strict=True))
    yeses = sum(stray.said for stray in strays)
    counts = yeses, len(strays) - yeses, helping, len(strays) - helping
    return [*map(_few, counts), *map(bool, counts)]


def _of_goal(
    graph: ConditionGraph, states: Mapping[str, State], turns: Sequence[Turn], spare: Sequence[Turn]
) -> list[float]:
    signs = graph.polarities(graph.root)
    leaves = [(leaf, states.get(key, State()), True in signs[key]) for key, leaf in graph.conditions.items()]
    open_ = [leaf for leaf, state, _ in leaves if state.value is None]
    settled = [
        sum(
            state.value is not None
            and not leaf.opaque
            and (state.basis == "history") == answered
            and (state.value == positive) == helps
            for leaf, state, positive in leaves
        )
        for answered in (True, False)
        for helps in (True, False)
    ]
    near = [max(likeness(turn.question, leaf.statement) for turn in spare) for leaf in open_]
    root, turned = graph.vertices[graph.root], False
    while root.kind == "not":
        root, turned = graph.vertices[root.children[0]], not turned
    return [
        *map(_few, (*settled, len(leaves) / 2, len(open_), sum(score < 0.25 for score in near))),
        *map(bool, settled[:2]),
        max(near, default=0.0),
        any(leaf.opaque for leaf, _, _ in leaves),
        sum(not positive for _, _, positive in leaves) / len(leaves),
        root.kind == ("any" if turned else "all"),
        root.kind == ("all" if turned else "any"),
        _share(" ".join(leaf.text for leaf, _, _ in leaves), _words(turn.question for turn in turns)),
    ]


def _of_passage(case: Case, passage: Sequence[Block], turns: Sequence[Turn]) -> list[float]:
    text = " ".join(block.text for block in passage)
    lows = [word.low for word in tokenize(text)]
    asked, told = _words(turn.question for turn in turns), content(case.scenario)
    items = [block.text for block in passage if block.kind == "item"]
    yeses = sum(bool(yes_or_no(turn.answer)) for turn in turns)
    fresh = told & content(text) - asked - content(case.question)
    counts = (
        yeses,
        len(turns) - yeses,
        len(items),
        sum(_share(item, asked) < _ON_TOPIC for item in items),
        sum(_share(item, asked | told) < _ON_TOPIC for item in items),
        len(fresh),
        *(lows.count(word) for word in ("or", "and", "must", "if")),
        sum(low in lx.NEGATIONS for low in lows),
        len(lows) / 50,
    )
    return [
        *map(_few, counts),
        yeses == 0,
        yeses == len(turns),
        _share(text, asked | content(case.question)),
        bool(fresh) and bool(lemmas(case.scenario) & lx.NEGATIONS),
        bool({"include", "including", "either"} & set(lows)),
    ]
