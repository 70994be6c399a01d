"""What a yes or no says of each condition, where one question names several."""

from collections.abc import Callable, Collection

from neurosym.core.rulebook import Condition, Node
from neurosym.grammar.topics import content, lemmas

# A question names a condition when it has this share of the condition's words.
_NAMED = 0.8


def named(statement: str, leaves: Collection[Condition]) -> set[str]:
    asked = content(statement)
    words = {leaf.id: content(leaf.text) for leaf in leaves}
    found = {key for key, own in words.items() if own and len(own & asked) >= _NAMED * len(own)}
    # "Shared Parental Leave" does not also name "Parental Leave".
    return {key for key in found if not any(words[key] < words[other] for other in found)}


def answered(
    rule: Node, statement: str, said: bool, parts: Collection[str], rank: Callable[[str], tuple[float, ...]]
) -> dict[str, bool]:
    """The parts that get the answer, each with whether that is certain.

    A no to "A or B?" is a no to each. A no to "A and B?" is a no to only one, and the best by `rank` is
    taken. The rule says how the parts are joined, where the question's own words do not.
    """
    words = lemmas(statement)

    def visit(node: Node) -> dict[str, bool]:
        if isinstance(node, Condition):
            return {node.id: True} if node.id in parts else {}
        found = [own for child in node.children if (own := visit(child))]
        either = "or" in words and node.kind != "all"
        if len(found) < 2 or either != said:
            return {key: sure for own in found for key, sure in own.items()}
        return dict.fromkeys(max(found, key=lambda own: max(map(rank, own))), False)

    return visit(rule)
