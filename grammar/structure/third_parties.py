"""Says a definition of somebody else: "your partner is an approved sponsor"."""

from collections.abc import Sequence
from dataclasses import replace

from neurosym.core.rulebook import Group, Node, Result, conditions
from neurosym.grammar import lexicon as lx
from neurosym.grammar.clauses import find_verb
from neurosym.grammar.quantities import find_limit
from neurosym.grammar.statements import canonical
from neurosym.grammar.topics import is_term, term
from neurosym.grammar.words import spell, tokenize


def of_third_parties(results: Sequence[Result]) -> list[Result]:
    """One more definition for each condition that says a defined term of another person."""
    defined = {term(r.text): r for r in results if r.text.startswith("You are ") and is_term(r.text)}
    found: dict[str, Result] = {}
    for condition in conditions(*(result.rule for result in results)) if defined else ():
        words = tokenize(canonical(condition.statement))
        verb = find_verb(words)
        if not verb or words[0].low != "your" or words[verb].low not in lx.BE:
            continue
        if (definition := defined.get(term(spell(words[verb:])))) is not None:
            subject = spell(words[:verb])
            text = f"{subject.capitalize()} is {definition.text.removeprefix('You are ')}"
            rule = _said_of(definition.rule, subject)
            found[text] = replace(definition, id=f"{definition.id} {subject}", text=text, rule=rule)
    return list(found.values())


def _said_of(node: Node, subject: str) -> Node:
    if isinstance(node, Group):
        return replace(node, children=tuple(_said_of(child, subject) for child in node.children))
    first, _, rest = node.before.partition(" ")
    if first not in {"you", "your"}:
        return node
    rest = {"are": "is", "have": "has"}.get(rest, rest)
    said = replace(
        node, before=f"{subject} {rest}".strip() if first == "you" else f"{subject}'s {rest}".strip()
    )
    return replace(said, id=canonical(said.statement), limit=find_limit(said.statement))
