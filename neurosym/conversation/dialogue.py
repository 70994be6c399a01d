"""The conversation itself."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from neurosym.arguments import make_case
from neurosym.cli.outputs import check_output, write_whole
from neurosym.conversation.choice import choose
from neurosym.conversation.consultation import Consultation, digest
from neurosym.conversation.saved import Saved, read_saved, to_text
from neurosym.conversation.steps import Step, add_up
from neurosym.conversation.understanding import Position, correction, understand
from neurosym.conversation.why import explain
from neurosym.conversation.wording import word
from neurosym.core.answer import Answer
from neurosym.core.case import Case, FactValue, Turn
from neurosym.core.errors import InputError, NeurosymError
from neurosym.core.limits import MAX_SCENARIO_CHARACTERS
from neurosym.grammar.files.decoding import normalise
from neurosym.pipeline import Reasoner


class Conversation:
    """Asks one question at a time until the answer is settled. It takes the arguments of `Reasoner.ask`.

    >>> talk = Conversation("rules 1\\nresult pass: You get a pass\\n  aged: You are 66 or over")
    >>> talk.next_question
    'Are you 66 or over?'
    >>> talk.reply("70")
    >>> talk.answer.decision, talk.next_question
    ('yes', None)
    """

    _position: Position
    _pending: Turn | None

    def __init__(
        self,
        rules: os.PathLike[str] | str,
        question: str = "",
        scenario: str = "",
        *,
        facts: Mapping[str, FactValue] | None = None,
        result: str | None = None,
        as_of: date | None = None,
        assume_no_exclusions: bool = False,
        reasoner: Reasoner | None = None,
    ) -> None:
        # The day is fixed now, so that an age means the same when the conversation is resumed.
        day = as_of or date.today()
        case = make_case(rules, question, scenario, (), facts, result, day, assume_no_exclusions)
        self._start(case, reasoner or Reasoner.load(), ())

    @classmethod
    def resume(
        cls,
        path: os.PathLike[str] | str,
        *,
        rules: os.PathLike[str] | str | None = None,
        reasoner: Reasoner | None = None,
    ) -> Conversation:
        """Go on from a saved file. `rules` is needed only if they have moved."""
        path = Path(path)
        saved = read_saved(path)
        case = saved.case if rules is None else replace(saved.case, rules=make_case(rules).rules)
        name = f"The rules in {case.rules}" if isinstance(case.rules, Path) else "The rules"
        if isinstance(case.rules, Path) and not os.path.exists(case.rules):
            raise InputError(f"{name}, which {path} is about, are not there. Say where they are now.")
        if digest(case.rules) != saved.digest:
            raise InputError(
                f"{name} have changed since {path} was saved, so its replies may no longer fit. "
                "Resume it with the earlier rules, or start a new conversation."
            )
        self = cls.__new__(cls)
        self._start(case, reasoner or Reasoner.load(saved.model, saved.span_model), saved.steps)
        self._written[os.path.realpath(path)] = path.read_bytes()
        if saved.pending is not None and saved.pending.question == (self.next_question or ""):
            # If it is unclear or cannot be read, the question is simply asked again.
            with suppress(NeurosymError):
                self.reply(saved.pending.answer)
        return self

    @property
    def answer(self) -> Answer:
        """The answer on what is known so far."""
        return self._position.answer

    @property
    def next_question(self) -> str | None:
        """None when the answer is settled, or rests only on what the person does not know."""
        return self._position.prompt.text if self._position.prompt else None

    def reply(self, text: str) -> None:
        """Take yes, no, "don't know", a value or a sentence. An unclear reply raises InputError."""
        text = _tidy(text)
        # A sentence takes a while to read. If that is interrupted, it is saved and read on resuming.
        self._pending = Turn(self.next_question or "", text)
        try:
            self._take(understand(text, self._position))
        except NeurosymError:
            self._pending = None
            raise

    def correct(self, name: str, value: FactValue) -> None:
        """Set a condition, definition or quantity, whatever was read, said or given. None asks it afresh."""
        if not isinstance(name, str) or not isinstance(value, FactValue):
            raise InputError("A correction is a name, with a truth value, a number, a date, text or None.")
        text = {True: "yes", False: "no"}[value] if isinstance(value, bool) else _shown(value)
        self._take(correction(name, _tidy(text), self._position))

    def undo(self) -> None:
        """Take back the last reply or correction."""
        if not self._position.steps:
            raise InputError("There is nothing to undo.")
        self._position, self._pending = self._after(self._position.steps[:-1]), None

    def why(self) -> str:
        """Why the next question is asked or, when there is none, why the answer is what it is."""
        return explain(self._position)

    def save(self, path: os.PathLike[str] | str) -> None:
        """Write a file for `resume`. It replaces only a file that this conversation wrote or came from."""
        path, consultation = Path(path), self._consultation
        check_output(path, [])
        key = os.path.realpath(path)
        saved = Saved(
            consultation.case,
            consultation.digest,
            *consultation.models,
            self._position.steps,
            self._pending,
        )
        text = to_text(saved, path)
        try:
            taken = path.exists() and (not path.is_file() or not self._may_replace(path, text.encode()))
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from None
        if taken:
            why = "was changed by something else" if key in self._written else "already exists"
            raise InputError(f"{path} {why}, so it was not overwritten. Choose another name.")
        write_whole(path, text)
        self._written[key] = text.encode()

    def _may_replace(self, path: Path, new: bytes) -> bool:
        own = (b"", new, self._written.get(os.path.realpath(path), b""))
        return path.stat().st_size in map(len, own) and path.read_bytes() in own

    def _start(self, case: Case, reasoner: Reasoner, steps: tuple[Step, ...]) -> None:
        self._consultation = Consultation(reasoner, case)
        named = {key for step in steps for key in (*step.states, *step.skipped)}
        if missing := sorted(named - self._consultation.names.nodes.keys()):
            raise InputError(
                f"The saved conversation speaks of {missing[0]!r}, which the rules as they are read now do "
                "not have. Resume it with the model and the version that saved it, or start a new one."
            )
        self._position = self._after(steps)
        self._pending = None
        # By real path, the bytes that this conversation knows to be its own.
        self._written: dict[str, bytes] = {}

    def _take(self, step: Step) -> None:
        # Nothing changes until all is worked out, so an error or Ctrl-C leaves no half of a turn.
        self._position, self._pending = self._after((*self._position.steps, step)), None

    def _after(self, steps: tuple[Step, ...]) -> Position:
        consultation = self._consultation
        told = add_up(consultation.case.facts, steps)
        answer = consultation.answer(told)
        chosen = choose(answer, consultation.conditions, told)
        return Position(
            consultation, steps, told, answer, word(chosen, consultation.phrase) if chosen else None
        )


def _tidy(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"A reply must be text, not {type(text).__name__}.")
    if len(text) > MAX_SCENARIO_CHARACTERS:
        raise InputError(
            f"The reply has {len(text):,} characters, and the limit is {MAX_SCENARIO_CHARACTERS:,}."
        )
    return " ".join(normalise(text).split())


def _shown(value: FactValue) -> str:
    return "unknown" if value is None else value.isoformat()[:10] if isinstance(value, date) else str(value)
