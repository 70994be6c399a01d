"""Ties a document's results together: definitions, repeated conditions and ids."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from neurosym.core.quantity import separate
from neurosym.core.rulebook import Condition, Group, Node, Result, conditions, negate
from neurosym.grammar.clauses import is_clause
from neurosym.grammar.plain import is_negative
from neurosym.grammar.rules_file import as_group
from neurosym.grammar.structure.names import name_all
from neurosym.grammar.topics import is_term, lemmas, term, terms
from neurosym.grammar.words import tokenize

# Definitions within definitions are followed this far, which bounds the size of a tree.
_MAX_REFERENCE_DEPTH = 4


def link(results: Sequence[Result], glossed: set[str]) -> tuple[Result, ...]:
    """`glossed` are definitions that were written into their conditions, and so are no results."""
    cited = {term(c.statement) for c in conditions(*(r.rule for r in results))} if glossed else set()
    if len(glossed) < len(results):
        results = [result for result in results if result.id not in glossed or term(result.text) in cited]
    linker = _Linker(results)
    return tuple(replace(result, id=linker.ids[result.id], rule=linker.rule(result)) for result in results)


def _denies(text: str) -> bool:
    return bool(lemmas(text) & {"not", "never"})


class _Linker:
    def __init__(self, results: Sequence[Result]) -> None:
        leaves = separate(conditions(*(result.rule for result in results)))
        self.first = {condition.id: condition for condition in leaves}
        self.terms: dict[frozenset[str], Result] = {}
        for result in results:
            name = result.text.partition(" (")[0]
            if is_term(name) and is_clause(tokenize(name)):
                self.terms.setdefault(term(name), result)
        uses = Counter(result.text for result in results)
        keys = {r.id: r.text if uses[r.text] == 1 and r.text not in self.first else r.id for r in results}
        # A condition that refers to a result leaves the name to it.
        own = [key for key, condition in self.first.items() if term(condition.statement) not in self.terms]
        named = name_all([*self.first, *keys.values()]) | name_all([*own, *keys.values()])
        self.ids = {key: named[key] for key in self.first} | {key: named[text] for key, text in keys.items()}
        self.done: dict[str, Node] = {}
        self.groups: dict[str, Group] = {}
        self.open: list[str] = []

    def rule(self, result: Result) -> Node:
        if result.id not in self.done:
            self.open.append(result.id)
            self.done[result.id] = self._node(result.rule)
            self.open.pop()
        return self.done[result.id]

    def _node(self, node: Node) -> Node:
        if isinstance(node, Group):
            children = [self._node(child) for child in node.children]
            if node.kind == "not":
                return negate(children[0])
            if node.kind != "at_least":
                children = list({child.id or id(child): child for child in children}.values())
            return children[0] if len(children) == 1 else replace(node, children=tuple(children))
        if (definition := self._definition(node)) is not None:
            group = self._named_group(definition)
            return negate(group) if _denies(node.statement) != _denies(definition.text) else group
        positive = node.id.removeprefix("not ")
        if positive != node.id and positive in self.first:
            return negate(replace(self.first[positive], id=self.ids[positive]))
        return replace(self.first[node.id], id=self.ids[node.id])

    def _named_group(self, result: Result) -> Group:
        if result.id not in self.groups:
            self.groups[result.id] = as_group(replace(result, id=self.ids[result.id], rule=self.rule(result)))
        return self.groups[result.id]

    def _definition(self, condition: Condition) -> Result | None:
        if condition.limit is not None or len(self.open) > _MAX_REFERENCE_DEPTH:
            return None
        result = next((self.terms[name] for name in terms(condition.statement) if name in self.terms), None)
        if result is None or result.id in self.open:
            return None
        opposed = is_negative(result.text) != is_negative(condition.statement)
        return result if opposed == (_denies(condition.statement) != _denies(result.text)) else None
