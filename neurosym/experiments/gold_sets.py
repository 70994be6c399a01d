"""What the TReasoner paper's tables 6 and 7 need of ShARC: whole unsatisfied sets, and counts of conditions.

An utterance's label names only the next question. Its follow-up tree shows all that are still open.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from neurosym.core.case import Example
from neurosym.core.errors import InputError
from neurosym.datasets.sharc import Branch, Tree, read_examples, read_trees


def complete_labels(
    examples: Sequence[Example], file: Path, trees_file: Path | None
) -> tuple[list[Example], dict[str, int]]:
    """The examples with their gold sets, if there are trees, and each rule text's number of conditions.

    Those are counted in the examples' own `file`, since taking away shortcuts adds foreign questions.
    """
    trees = read_trees(trees_file) if trees_file else []
    labelled = with_gold_sets(examples, trees) if trees_file else list(examples)
    return labelled, count_conditions(read_examples(file), trees)


def with_gold_sets(examples: Sequence[Example], trees: Sequence[Tree]) -> list[Example]:
    """The set is the labelled follow-up, and each question that can still change the tree's answer.

    An utterance that has no tree gets no set, and so stays out of the condition F1.
    """
    roots = {(_key(tree.rule_text), _key(tree.question)): tree.root for tree in trees}
    found = [roots.get((_key(str(e.case.rules)), _key(e.case.question))) for e in examples]
    if all(root is None for root in found):
        raise InputError("None of the follow-up trees has the rule text and question of an utterance.")
    return [replace(e, to_check=_gold_set(e, root)) for e, root in zip(examples, found, strict=True)]


def count_conditions(examples: Sequence[Example], trees: Sequence[Tree]) -> dict[str, int]:
    """By rule text, the number of different follow-up questions on it, as the paper counts."""
    asked: dict[str, set[str]] = defaultdict(set)
    for tree in trees:
        asked[_key(tree.rule_text)].update(map(_key, _questions(tree.root)))
    for example in examples:
        questions = [turn.question for turn in (*example.case.history, *(example.evidence or ()))]
        asked[_key(str(example.case.rules))].update(map(_key, filter(None, [*questions, example.follow_up])))
    return {str(example.case.rules): len(asked[_key(str(example.case.rules))]) for example in examples}


def _gold_set(example: Example, root: Branch | bool | None) -> tuple[str, ...] | None:
    if root is None and example.decision != "irrelevant":
        return None
    if root is None or example.decision != "inquire":
        return ()
    turns = (*(example.evidence or ()), *example.case.history)
    known = {_key(turn.question): turn.answer == "Yes" for turn in turns if turn.answer in ("Yes", "No")}
    asked = [*filter(None, [example.follow_up]), *_questions(_pruned(root, known))]
    return tuple({_key(question): question for question in asked}.values())


def _pruned(node: Branch | bool, known: Mapping[str, bool]) -> Branch | bool:
    """Without the questions that are answered, or whose answers lead to the same."""
    if not isinstance(node, Branch):
        return node
    key = _key(node.ask)
    if key in known:
        return _pruned(node.yes if known[key] else node.no, known)
    yes, no = _pruned(node.yes, {**known, key: True}), _pruned(node.no, {**known, key: False})
    return yes if yes == no else Branch(node.ask, yes, no)


def _questions(node: Branch | bool) -> Iterator[str]:
    if isinstance(node, Branch):
        yield node.ask
        yield from _questions(node.yes)
        yield from _questions(node.no)


def _key(text: str) -> str:
    return " ".join(text.lower().split()).rstrip("?. ")
