"""Says why a question is asked, or why the answer is what it is."""

from collections.abc import Iterator

from neurosym.conversation.choice import as_graph, leaves, still_open
from neurosym.conversation.steps import add_up
from neurosym.conversation.understanding import Position, understand
from neurosym.conversation.wording import Prompt
from neurosym.core.abduction import DEFAULT_BUDGET
from neurosym.core.answer import Answer, SpanAnswer, TreeNode
from neurosym.reasons import optional
from neurosym.solvers.counterfactuals import sufficient

_SOURCES = {"fact": "given", "history": "you said", "scenario": "from the scenario", "assumption": "assumed"}


def explain(position: Position) -> str:
    return "\n".join(_why_asked(position, position.prompt) if position.prompt else _why_so(position))


def grounds(leaf: TreeNode) -> str:
    """What a condition's value rests on."""
    if leaf.basis == "constraint":
        return "follows from what else is known"
    source = _SOURCES.get(leaf.basis or "", "worked out")
    return f"{source}: {leaf.evidence}" if leaf.evidence else source


def _why_asked(position: Position, prompt: Prompt) -> Iterator[str]:
    answer = position.answer
    for_result = any(left.id == own.id for left in answer.to_check for own in prompt.conditions)
    subject = f'"{answer.result.text}"' if answer.result and for_result else "Which answer applies"
    if prompt.by_value:
        yield f"{subject} depends on these, and one value settles them all:"
    else:
        yield f"{subject} depends on this:"
    shown = leaves(answer)
    for condition in prompt.conditions:
        yield f"- {_quoted(shown[condition.id])}"
    if prompt.conditions[0].opaque:
        yield "That passage could not be read, so only you can say whether it is met."
    for reply in () if prompt.by_value else ("yes", "no"):
        steps = (*position.steps, understand(reply, position))
        outcome = position.consultation.answer(add_up(position.consultation.case.facts, steps))
        yield f"If you say {reply}, {_outcome(outcome)}."


def _outcome(answer: Answer) -> str:
    if left := len(still_open(answer)):
        return f"{left} {'condition is' if left == 1 else 'conditions are'} left to check"
    return f"the answer is {_settled(answer)}"


def _settled(answer: Answer) -> str:
    spans = [span.text for span in answer.answers if isinstance(span, SpanAnswer)]
    return " and ".join(spans) or ("none of those in the rules" if answer.ruled_out else answer.decision)


def _why_so(position: Position) -> Iterator[str]:
    answer, shown = position.answer, leaves(position.answer)
    if answer.decision == "conflict":
        yield "These cannot all be true:"
        yield from (f"- {fact}" for fact in answer.conflict)
    elif left := still_open(answer):
        yield "The answer depends on what you do not know:"
        yield from (f"- {_quoted(shown[key])}" for key in left)
    elif answer.decision == "irrelevant":
        yield "No result in these rules answers the question."
    else:
        own = [span.tree for span in answer.answers if isinstance(span, SpanAnswer) and span.tree]
        keys = [*_deciding(position), *(leaf.id or "" for tree in own for leaf in tree.conditions())]
        known = [shown[key] for key in dict.fromkeys(keys) if key in shown and shown[key].value is not None]
        yield f"The answer is {_settled(answer)}{', because:' if known else ', whatever the case.'}"
        for leaf in known:
            yield f"- {_quoted(leaf)} is {str(leaf.value).lower()} ({grounds(leaf)})"


def _deciding(position: Position) -> list[str]:
    """A minimal set of known conditions that forces the decision."""
    answer = position.answer
    if answer.tree is None:
        return []
    graph = as_graph(answer.tree, position.consultation.conditions, answer.constraints)
    with optional("finding the reasons", DEFAULT_BUDGET, []) as budget:
        return list(sufficient(graph, graph.values, answer.decision == "yes", budget))
    return list(graph.values)


def _quoted(leaf: TreeNode) -> str:
    return f'"{leaf.statement or leaf.text}"' + (f" (line {leaf.line})" if leaf.line else "")
