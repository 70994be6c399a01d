"""Lessons on reading a document: its structure, and which of its results a question asks for."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random

from neurosym.core.case import Case, Example
from neurosym.core.lessons import MatchLesson, StructureLesson
from neurosym.core.matching import Match
from neurosym.core.outline import Outline, Structure
from neurosym.core.rulebook import Group, Result, Rulebook, conditions, walk
from neurosym.datasets.generated import Generated
from neurosym.datasets.sharc import Tree
from neurosym.grammar.files import parse_document, read_text
from neurosym.grammar.persons import find_person
from neurosym.grammar.plain import is_negative
from neurosym.grammar.prose.outline import outline
from neurosym.grammar.questions import match_results, match_unread
from neurosym.grammar.rules_file import is_rules, parse_rules
from neurosym.grammar.structure.assembly import assemble
from neurosym.grammar.structure.cues import choose
from neurosym.grammar.topics import content, topic
from neurosym.training.alignment import align, from_rule, from_tree, labels


@lru_cache(maxsize=8192)
def cue_reading(rules: Path | str) -> tuple[Rulebook, tuple[Outline, Structure] | None]:
    """The cue words' Rulebook and, unless it is a .rules file, what it was made from."""
    name, text = (str(rules), read_text(rules)) if isinstance(rules, Path) else ("", rules)
    if is_rules(text, name):
        return parse_rules(text, name), None
    candidates = outline(parse_document(text, name))
    prior = choose(candidates)
    return assemble(candidates, prior), (candidates, prior)


def structure_from_trees(trees: Iterable[Tree]) -> Iterator[StructureLesson]:
    for tree in trees:
        _, reading = cue_reading(tree.rule_text)
        if reading and (alignment := align(*reading, from_tree(tree))):
            yield StructureLesson(*reading, labels(*reading, [alignment], complete=False))


def structure_from_generated(cases: Iterable[Generated]) -> Iterator[StructureLesson]:
    for generated in cases:
        _, reading = cue_reading(generated.example.case.rules)
        rules = [result.rule for result in generated.rulebook.results]
        rules += [node for node in walk(*rules) if isinstance(node, Group) and node.id and node not in rules]
        alignments = [found for rule in rules if reading and (found := align(*reading, from_rule(rule)))]
        if reading and alignments:
            complete = len(alignments) == len(rules) and all(alignment.exact for alignment in alignments)
            yield StructureLesson(*reading, labels(*reading, alignments, complete))


def _matches(case: Case) -> list[Match]:
    rulebook, _ = cue_reading(case.rules)
    person = find_person(case.question, case.scenario, rulebook)
    if not rulebook.results:
        return [match for match in [match_unread(case, rulebook, person)] if match]
    return match_results(case.question, person, case.history, rulebook.results)


def relevance_from_examples(examples: Iterable[Example]) -> Iterator[MatchLesson]:
    """They say only whether some result answers the question, so the best by its words stands for all."""
    for example in examples:
        for match in _matches(example.case)[:1]:
            yield MatchLesson(match, example.decision != "irrelevant")


def relevance_from_trees(trees: Sequence[Tree], seed: int) -> Iterator[MatchLesson]:
    """Each rule text with its own question, and with one from a rule text that shares no words with it."""
    rng = Random(seed)
    for tree in trees:
        _, reading = cue_reading(tree.rule_text)
        alignment = align(*reading, from_tree(tree)) if reading else None
        matched = {candidate for candidate, _ in alignment.matched.values()} if alignment else set()
        for match in _matches(Case(tree.rule_text, tree.question))[:1]:
            same = any(condition.origin in matched for condition in conditions(match.result.rule))
            # Where the result had to be given a name, a turned sign says that its rule was misread.
            named = not match.result.text.startswith(("You are eligible", "You qualify"))
            known = alignment and alignment.exact and same and (named or alignment.negated == match.negated)
            yield MatchLesson(match, True, alignment.negated if alignment and known else None)
        for other in rng.sample(trees, min(2, len(trees))):
            matches = _matches(Case(tree.rule_text, other.question))[:1]
            unrelated = len(content(tree.rule_text) & content(other.rule_text)) <= 3
            yield from (MatchLesson(match, False) for match in matches if unrelated and topic(other.question))


def relevance_from_generated(cases: Iterable[Generated]) -> Iterator[MatchLesson]:
    for generated in cases:
        matches = _matches(generated.example.case)
        gold = generated.result
        own = max(matches, key=lambda match: _shared(match.result, gold), default=None) if gold else None
        if gold and (own is None or _shared(own.result, gold) < 0.5):
            continue
        if own is not None and gold is not None:
            turned = is_negative(own.result.text) != is_negative(gold.text)
            yield MatchLesson(own, True, generated.negated != turned)
        rivals = [match for match in matches if gold is None or not _shared(match.result, gold)]
        yield from (MatchLesson(match, False) for match in rivals[:1])


def _shared(first: Result, second: Result) -> float:
    """How far two results' conditions stand on the same lines."""
    a, b = ({condition.line for condition in conditions(result.rule)} for result in (first, second))
    return len(a & b) / len(a | b)
