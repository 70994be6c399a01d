"""A conversation as it is shown in a terminal."""

from dataclasses import replace

from neurosym.conversation.choice import leaves, still_open
from neurosym.conversation.understanding import Position
from neurosym.conversation.why import grounds
from neurosym.core.answer import TreeNode
from neurosym.core.reading import State
from neurosym.report.console import Page
from neurosym.report.terminal import print_answer

_MARKS = {
    "true": "green",
    "false": "red",
    "to check": "yellow",
    "don't know": "magenta",
    "not needed": "dim",
}
# A longer list would push the question's context off the screen, so only changes are shown.
_MAX_ROWS = 15
HELP = (
    ("yes, no", "answer the question"),
    ("don't know", "leave it open; it is not asked again"),
    ("70, £300 a week", "give the number, or a date as YYYY-MM-DD"),
    ("n/a", "there is no such number; ask yes or no instead"),
    ("a sentence", "say anything about the case, or put an earlier reply right"),
    ("why", "why this is asked, or why the answer is what it is"),
    ("list", "every condition, with its number, name and state"),
    ("tree", "the rule as a tree, with the evidence"),
    ("set 3 no", "correct a condition, by number or name, or a quantity: set age 45"),
    ("set 3 unknown", "forget what was read or said, and ask afresh"),
    ("undo", "take back the last reply or correction"),
    ("save FILE", "keep the conversation in this file from now on"),
    ("quit", "stop; Ctrl-C and Ctrl-D lose nothing either"),
)


class Screen:
    """Gives each condition a number, which it keeps, and remembers the states last shown."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._shown: dict[str, str] = {}
        self._leaves: dict[str, TreeNode] = {}

    def opening(self, position: Position) -> None:
        page, result = Page(), position.answer.result
        if question := position.consultation.case.question:
            page.line((question, "bold"))
        if result is not None:
            page.line(("Checking:", "dim"), result.text or result.id)
        if position.steps:
            page.heading("So far")
        for step in position.steps:
            page.item(step.question, (step.reply, "bold"))
        page.write()

    def states(self, position: Position, *, in_full: bool = False) -> None:
        """Each condition's state. What has changed is marked, with what it rests on."""
        # The conditions of an answer that has been ruled out leave the answer, but stay in the list.
        gone = {key: _as_told(leaf, position) for key, leaf in self._leaves.items()}
        shown = self._leaves = gone | leaves(position.answer)
        waiting = set(still_open(position.answer))
        now = {key: _state(leaf, key in waiting, key in position.told.skipped) for key, leaf in shown.items()}
        for key in now:
            self.numbers.setdefault(key, len(self.numbers) + 1)
        first = not self._shown
        changed = [key for key in now if now[key] != self._shown.get(key, "to check")]
        self._shown = now
        if not now:
            return
        rows = list(now)
        if len(now) > _MAX_ROWS and not in_full:
            rows = sorted(changed, key=lambda key: now[key] == "not needed")[:_MAX_ROWS]
        page, against = Page(), _exclusions(position)
        page.line()
        for key in sorted(rows, key=self.numbers.__getitem__):
            leaf, state = shown[key], now[key]
            notes = ["exclusion"] * (key in against) + [key] * in_full
            if leaf.value is not None and (in_full or (key in changed and not _just_answered(key, position))):
                notes.append(grounds(leaf))
            fresh = key in changed and not first
            lead = f"{'*' if fresh else ' '}{self.numbers[key]:>{len(str(len(self.numbers))) + 1}} "
            style = "dim" if state == "not needed" else "bold" if fresh else ""
            mark = f"[{state}]"
            page.line(
                (leaf.statement or leaf.text or key, style),
                (f"({'; '.join(notes)})" if notes else "", "dim"),
                first=f"{lead}{mark:<13}",
            )
            row = next(line for line in reversed(page.lines) if line.plain.startswith(lead + mark))
            row.stylize(f"not dim {_MARKS[state]}", len(lead), len(lead) + len(mark))
        if len(rows) < len(now):
            counts = [f"{n} {state}" for state in _MARKS if (n := list(now.values()).count(state))]
            page.line((f"Of {len(now)} conditions: {', '.join(counts)}. Type list to see them all.", "dim"))
        page.write()

    def question(self, position: Position) -> None:
        page = Page()
        page.line()
        if position.prompt is not None:
            page.line((position.prompt.text, "bold cyan"), (f"({position.prompt.expects})", "dim"))
        page.write()

    def tree(self, position: Position) -> None:
        print()
        print_answer(replace(position.answer, follow_up=None))

    def ending(self, position: Position) -> None:
        """The answer without its tree, since the states are on the screen already."""
        answer, left = position.answer, still_open(position.answer)
        if answer.what_if is not None and len(answer.what_if.given) > _MAX_ROWS:
            answer = replace(answer, what_if=None)
        print()
        print_answer(replace(answer, tree=None, follow_up=None, explanations=()))
        if left:
            example = f"set {self.numbers[left[0]]} yes"
            print()
            self.say(
                f"Only what you do not know is left. When you find out, type, for example: {example}", "bold"
            )

    def say(self, text: str, style: str = "") -> None:
        page = Page()
        for line in text.split("\n"):
            if line.startswith("- "):
                page.item((line[2:], style))
            else:
                page.line((line, style))
        page.write()

    def help(self) -> None:
        page = Page()
        for typed, effect in HELP:
            page.line(effect, first=f"  {typed:<17}")
        page.write()


def _state(leaf: TreeNode, waited_on: bool, skipped: bool) -> str:
    if leaf.value is not None:
        return "true" if leaf.value else "false"
    return "not needed" if not waited_on else "don't know" if skipped else "to check"


def _as_told(leaf: TreeNode, position: Position) -> TreeNode:
    state = position.told.states.get(leaf.id or "", State())
    return replace(leaf, value=state.value, basis=state.basis, evidence=state.evidence)


def _just_answered(key: str, position: Position) -> bool:
    """Whether its evidence would only repeat the question and the reply that are on the screen."""
    last = position.steps[-1] if position.steps else None
    return last is not None and key in last.states and last.states[key].evidence.endswith(f"? {last.reply}")


def _exclusions(position: Position) -> set[str]:
    """The conditions that only ever count against the result."""
    answer = position.answer
    signs: dict[str, set[bool]] = {}
    negated = answer.result is not None and answer.result.negated
    stack = [(answer.tree, negated)] if answer.tree else []
    while stack:
        node, against = stack.pop()
        if node.kind == "condition":
            signs.setdefault(node.id or "", set()).add(against)
        stack += [(child, against != (node.kind == "not")) for child in node.children]
    return {key for key, found in signs.items() if found == {True}}
