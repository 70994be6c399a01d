"""The readings of several policies as one Rulebook, with one name space."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from neurosym.core.quantity import separate
from neurosym.core.rulebook import Condition, Node, Result, Rulebook, conditions, walk


def merge(rulebooks: Sequence[Rulebook]) -> Rulebook:
    """An id stays as it is unless an earlier policy has it for something else."""
    meanings: dict[str, object] = {}
    results: dict[str, Result] = {}
    for rulebook in rulebooks:
        own = {node.id: _meaning(node) for node in walk(*rulebook.rules) if node.id}
        own |= {result.id: (result.line, result.text, _meaning(result.rule)) for result in rulebook.results}
        names = {}
        for key, meaning in own.items():
            clash = meanings.get(key, meaning) != meaning
            names[key] = f"{key}_{hashlib.sha256(repr(meaning).encode()).hexdigest()[:5]}" if clash else key
            meanings[names[key]] = meaning
        for result in rulebook.results:
            renamed = replace(result, id=names[result.id], rule=_rebuilt(result.rule, names, {}))
            results.setdefault(renamed.id, renamed)
    leaves = {leaf.id: leaf for leaf in separate(conditions(*(result.rule for result in results.values())))}
    unread = dict.fromkeys(passage for rulebook in rulebooks for passage in rulebook.unread)
    return Rulebook(
        tuple(replace(result, rule=_rebuilt(result.rule, {}, leaves)) for result in results.values()),
        tuple(sorted(unread, key=lambda passage: passage.line or 0)),
        warnings=tuple(dict.fromkeys(warning for rulebook in rulebooks for warning in rulebook.warnings)),
    )


def _meaning(node: Node) -> object:
    if isinstance(node, Condition):
        return node.statement.lower(), node.opaque
    return node.kind, node.k, node.line, tuple(map(_meaning, node.children))


def _rebuilt(node: Node, names: dict[str, str], leaves: dict[str, Condition]) -> Node:
    if isinstance(node, Condition):
        return leaves.get(node.id) or replace(node, id=names[node.id])
    children = tuple(_rebuilt(child, names, leaves) for child in node.children)
    return replace(node, id=node.id and names.get(node.id, node.id), children=children)
