"""More ShARC utterances from the same scenarios, by walking the follow-up trees.

ShARC's scenarios each answer some questions of a tree. Such a scenario can stand at any node whose path
agrees with it, with the path's other questions as the history. The official files were made that way, and a
small sample of them has few utterances that the scenario settles.
"""

from collections.abc import Iterator, Mapping, Sequence

from neurosym.core.case import Case, Example, Turn
from neurosym.datasets.sharc import Branch, Tree


def recombine(examples: Sequence[Example], trees: Sequence[Tree]) -> list[Example]:
    """Each scenario that has evidence, at every node of its tree that it can reach."""
    by_text = {(tree.rule_text, tree.question): tree for tree in trees}
    made: dict[object, Example] = {}
    for example in examples:
        case, tree = example.case, by_text.get((str(example.case.rules), example.case.question))
        if tree is None or not example.evidence:
            continue
        known = {turn.question: turn.answer for turn in example.evidence}
        for history, used, node in _walk(tree.root, known, (), 0):
            if used:
                key = (case.rules, case.question, case.scenario, history)
                new = Case(*key, id=f"{case.id}-{len(made)}")
                made.setdefault(key, _labelled(new, node, example.evidence))
    return list(made.values())


def _walk(
    node: Branch | bool, known: Mapping[str, str], history: tuple[Turn, ...], used: int
) -> Iterator[tuple[tuple[Turn, ...], int, Branch | bool]]:
    """Each history, how many of the known answers its path takes, and where it stops."""
    if isinstance(node, Branch) and node.ask in known:
        yield from _walk(node.yes if known[node.ask] == "Yes" else node.no, known, history, used + 1)
        return
    yield history, used, node
    if isinstance(node, Branch):
        for answer, following in (("Yes", node.yes), ("No", node.no)):
            yield from _walk(following, known, (*history, Turn(node.ask, answer)), used)


def _labelled(case: Case, node: Branch | bool, evidence: tuple[Turn, ...]) -> Example:
    if isinstance(node, Branch):
        return Example(case, "inquire", (node.ask,), evidence, node.ask)
    return Example(case, "yes" if node else "no", (), evidence)
