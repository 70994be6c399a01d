"""An answer as a person reads it: a sentence, the tree, then what is left to do."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import IO

from neurosym.core.answer import Answer, Output, SpanAnswer, TreeNode, ValuedCondition
from neurosym.report.console import Page, group_name, reference

_COLOURS = {"yes": "green", "no": "red", "inquire": "yellow", "conflict": "magenta", "irrelevant": "blue"}
_MARKS = {True: ("[true]", "green"), False: ("[false]", "red"), None: ("[open]", "yellow")}
_OPEN_MARKS = {"to_check": ("[to check]", "bold yellow"), "implied": ("[not needed]", "dim")}
_BASES = {
    "fact": "you gave",
    "history": "your answer",
    "arithmetic": "worked out",
    "scenario": "from the scenario",
    "assumption": "assumed",
    "document": "stated by the document",
    "constraint": "follows from what else is known",
}
# A longer explanation is no help on a screen. The JSON has it in full.
_MAX_SHOWN = 12
_CELL_WORDS = 3
_HEADLINE_ANSWERS = 4


def print_answer(answer: Answer, file: IO[str] | None = None) -> None:
    """Write an answer to `file`, or standard output. Its warnings are the caller's to show."""
    page = Page(file)
    spans = [each for each in answer.answers if isinstance(each, SpanAnswer)]
    if spans:
        _spans(page, answer, spans)
    elif answer.ruled_out and answer.decision != "no":
        page.line(("None of the document's answers fits this case.", "bold yellow"))
    else:
        _headline(page, answer)
    if answer.tree is not None and answer.tree.basis != "document":
        if spans or (answer.ruled_out and answer.decision != "no"):
            _result(page, answer)
        page.line()
        _tree(page, answer, answer.tree)
        _proof(page, answer, answer.tree)
    _conditions(page, "Assumed, not checked", answer.assumptions)
    _cross_check(page, answer)
    _conditions(page, "Why not", answer.why_not)
    if answer.what_if is not None:
        _conditions(page, f"It would be {answer.what_if.decision} if instead", answer.what_if.change)
        if answer.what_if.given:
            page.line("and these unknowns turned out so")
        for given in answer.what_if.given:
            page.item(*_valued(given))
    if answer.conflict:
        page.heading("These cannot all be true" if len(answer.conflict) > 1 else "This cannot be true")
        for fact in answer.conflict:
            page.item(fact)
    if answer.ruled_out:
        page.heading("Ruled out")
        _offers(page, answer, answer.ruled_out)
    if answer.decision == "inquire":
        _next_steps(page, answer, "It applies" if spans else "It is yes")
    if answer.follow_up:
        page.line()
        page.line(("Next question:", "bold"), answer.follow_up)
    page.write()


def _spans(page: Page, answer: Answer, spans: Sequence[SpanAnswer]) -> None:
    sure = [span for span in spans if not span.to_check]
    texts = list(dict.fromkeys(span.text for span in sure or spans))
    several = len(texts) > _HEADLINE_ANSWERS
    listed = f"{len(texts)} answers" if several else "; ".join(texts)
    words = ""
    if answer.decision == "no":
        words = ", but the rule is not met"
    elif sure and len(sure) < len(spans):
        words = ", and perhaps more"
    elif not sure and all(span.tree is None or span.tree.value for span in spans):
        words = ", if what is still to check holds"
    elif not sure:
        listed = f"It depends: {listed if several else ' or '.join(texts)}"
    style = f"bold {'green' if sure and not words else 'yellow'}"
    page.line((f"{listed}{words}.", style), (f"(confidence {_percent(answer.confidence)})", "dim"))
    page.line()
    _offers(page, answer, spans)


def _offers(page: Page, answer: Answer, spans: Sequence[SpanAnswer]) -> None:
    for span in spans[:_MAX_SHOWN]:
        source = f'"{span.source}"' if span.source != span.text else ""
        page.line((span.text, "bold"), (source, "dim"), reference(None, span.line, span.page), rest="  ")
        if span.tree is not None:
            page.tree(span.tree, lambda node: node.children, partial(_describe, answer), indent="  ")
    if len(spans) > _MAX_SHOWN:
        page.line((f"and {len(spans) - _MAX_SHOWN} more, which --json lists", "dim"))


def _result(page: Page, answer: Answer) -> None:
    """The result that a span's answers depend on."""
    if (result := answer.result) is None:
        return
    lead = f"It applies if this {'does not hold' if result.negated else 'holds'}:"
    if answer.decision != "inquire":
        lead = "This holds:" if (answer.decision == "yes") != result.negated else "This does not hold:"
    page.line()
    page.line(lead, (result.text or result.id, "bold"), reference(result.id, result.line, result.page))


def _headline(page: Page, answer: Answer) -> None:
    style = f"bold {_COLOURS[answer.decision]}"
    confidence = (f"(confidence {_percent(answer.confidence)})", "dim")
    count = len(answer.to_check)
    if answer.decision == "irrelevant":
        page.line(("These rules do not answer the question.", style), confidence)
    elif answer.decision == "conflict":
        page.line(("There is no answer: the facts given contradict each other or the rules.", style))
    elif answer.decision == "inquire":
        left = "1 condition is" if count == 1 else f"{count} conditions are"
        page.line(("It depends:", style), f"{left} still to check.", confidence)
    else:
        proviso = ", assuming that no exclusion applies" if answer.assumptions else ""
        page.line((f"{answer.decision.capitalize()}{proviso}.", style), confidence)
    if (result := answer.result) is not None:
        lead = "Result:"
        if answer.decision in ("yes", "no"):
            lead = "This holds:" if (answer.decision == "yes") != result.negated else "This does not hold:"
        elif answer.decision == "inquire":
            lead = f"The answer is {'no' if result.negated else 'yes'} if this holds:"
        page.line(lead, (result.text or result.id, "bold"), reference(result.id, result.line, result.page))


def _percent(chance: float) -> str:
    return "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def _tree(page: Page, answer: Answer, root: TreeNode) -> None:
    objections: dict[str | None, list[str]] = {}
    for disagreement in answer.disagreements:
        objections.setdefault(disagreement.id, []).append(disagreement.text)

    def describe(node: TreeNode) -> list[list[str | tuple[str, str]]]:
        texts = [
            *(objections.get(node.id, ()) if node.id else ()),
            *(objections.get(None, ()) if node is root else ()),
        ]
        return _describe(answer, node) + [[(f"! neural reasoner: {text}", "magenta")] for text in texts]

    page.tree(root, lambda node: node.children, describe)


def _describe(answer: Answer, node: TreeNode) -> list[list[str | tuple[str, str]]]:
    mark = _MARKS[node.value]
    where = reference(node.id, node.line, node.page) if node.text else reference(node.id, None)
    if node.kind != "condition":
        title = f"{node.text.rstrip(':')}:" if node.text else ""
        return [[mark, title, (group_name(node.kind, node.k), "bold"), where]]
    if answer.decision != "conflict":
        mark = _OPEN_MARKS.get(node.state or "", mark)
    grounds = _grounds(node)
    first: list[str | tuple[str, str]] = [mark, _wording(node), where]
    return [first, [(grounds, "dim")]] if grounds else [first]


def _wording(node: TreeNode) -> str:
    """A table's cell, such as "3 or more", means little without its heading."""
    bare = node.quantity is not None and len(node.text.split()) <= _CELL_WORDS
    return (node.statement if bare else node.text) or node.id or ""


def _grounds(node: TreeNode) -> str:
    """What a condition's state rests on, and how sure the model is."""
    chances = node.probabilities or {}
    if node.value is None and chances.get("unknown", 1.0) >= 1 and not node.evidence:
        return ""
    words = "not settled" if node.value is None else _BASES.get(node.basis or "scenario", "")
    if node.basis not in ("fact", "assumption", "constraint"):
        if node.value is None:
            true, false = _percent(chances.get("entailed", 0.0)), _percent(chances.get("contradicted", 0.0))
            words += f" ({true} true, {false} false)"
        else:
            words += f" ({_percent(chances.get(node.state or '', 0.0))})"
    evidence = f'"{node.evidence}"' if node.basis in ("scenario", None) else node.evidence
    return f"{words}: {evidence}" if node.evidence else words


def _proof(page: Page, answer: Answer, root: TreeNode) -> None:
    for step in answer.proof:
        node = root
        for index in step.path:
            node = node.children[index]
        name = f"'{group_name(node.kind, node.k)}' that starts with {next(node.conditions()).id}"
        page.heading(f"By cases, {node.id or 'the ' + name} is {_word(step.value)}")
        for case in step.cases:
            follows = f", then {_values(case.then)}, so" if case.then else ","
            page.item(f"if {_values(case.suppose)}{follows} it is {_word(step.value)}")


def _cross_check(page: Page, answer: Answer) -> None:
    if answer.neural is not None and answer.symbolic is not None:
        if answer.agree:
            page.line()
            page.line(("The neural reasoner and the solver agree.", "dim"))
        else:
            page.heading("The neural reasoner and the solver disagree")
            page.item("neural:", _output(answer.neural))
            page.item("symbolic:", _output(answer.symbolic))
    if answer.changes:
        page.heading("Changed from the first reading")
    for change in answer.changes:
        what = f"from {change.before} to {change.after}, as {change.reason}"
        page.item(f"{change.text}:", what, reference(change.id, change.line, change.page))


def _next_steps(page: Page, answer: Answer, lead: str) -> None:
    page.heading("Left to check")
    for node in answer.tree.conditions() if answer.tree else ():
        if node.state == "to_check":
            page.item(_wording(node), reference(node.id, None, node.page))
    if answer.explanations and len(answer.to_check) > 1:
        page.heading(f"{lead} if" if len(answer.explanations) == 1 else f"{lead} in any of these cases")
        for explanation in answer.explanations:
            page.item(_values(explanation, _MAX_SHOWN))
        if answer.explanations_cut:
            page.item(("and others", "dim"))


def _conditions(page: Page, title: str, conditions: Sequence[ValuedCondition]) -> None:
    if conditions:
        page.heading(title)
    for condition in conditions:
        page.item(*_valued(condition))


def _valued(condition: ValuedCondition) -> list[str | tuple[str, str]]:
    return [_MARKS[condition.value], condition.text, reference(condition.id, None)]


def _output(output: Output) -> str:
    return f"{output.decision}, about {', '.join(output.to_check)}" if output.to_check else output.decision


def _values(values: Mapping[str, bool], most: int | None = None) -> str:
    shown = [f"{key} is {_word(value)}" for key, value in values.items()][:most]
    return " and ".join(shown) + (f" and {len(values) - len(shown)} more" if len(values) > len(shown) else "")


def _word(value: bool) -> str:
    return "true" if value else "false"
