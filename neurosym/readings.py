"""The rules that were read lately, so that a second question need not read them again."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from neurosym.core.case import Case
from neurosym.core.document import Document, Source
from neurosym.core.rulebook import Rulebook
from neurosym.grammar.files import parse_document, read_text, text_hash
from neurosym.grammar.rules_file import is_rules, parse_rules, source_warning

if TYPE_CHECKING:
    from neurosym.documents import DocumentReading
    from neurosym.models.treasoner import TReasoner
    from neurosym.pipeline import Reasoner
    from neurosym.shelf import Shelf

R = TypeVar("R", bound="Reasoner")
# So many documents are kept whatever their size, which is all that one chunk of cases can name. Of short
# ones many more are, so that cases which go round them do not have each read again.
_KEPT_DOCUMENTS = 64
_KEPT_CHARACTERS, _LEAST_CHARACTERS = 2_000_000, 2000


@dataclass(frozen=True)
class RulesText:
    """All that reading needs of a file, so that it can be done where the file is not."""

    name: str
    text: str
    warning: str | None = None


# The text, or a finished reading and whether it was a .rules file.
Held = RulesText | tuple[Rulebook, bool]


class Readings:
    def __init__(self, model: Callable[[], TReasoner]) -> None:
        """`model` is called only for a document."""
        self._model = model
        self._kept: OrderedDict[tuple[str, str], Rulebook | _Document] = OrderedDict()
        self._size = 0
        self._held: Mapping[Path | str, Held] = {}
        self._shelf: Shelf | None = None

    def use_disk(self, model_name: str | Path | None, device: str | None) -> None:
        """Keep readings on disk too. The model must be the one so named, and not be trained further."""
        from neurosym.shelf import Shelf
        from neurosym.store import open_store

        if store := open_store():
            self._shelf = Shelf(store, self._model, model_name, device)

    def get(self, rules: Path | str, case: Case | None = None) -> tuple[Rulebook, bool]:
        """The reading, and whether it was a .rules file already.

        With a case, only the part of a long document that it is about is read.
        """
        held = self._held.get(rules) or self.fetch(rules)
        if not isinstance(held, RulesText):
            return held
        reading = self._open(held)
        if not isinstance(reading, Rulebook):
            return reading.whole if case is None else reading.parts.about(case), False
        return replace(reading, warnings=(*reading.warnings, held.warning)) if held.warning else reading, True

    def fetch(self, rules: Path | str) -> RulesText:
        """Do all the looking at files, which needs no model."""
        if isinstance(rules, str):
            return RulesText("", rules)
        found = RulesText(str(rules), read_text(rules))
        reading = self._open(found)
        return (
            replace(found, warning=source_warning(reading, rules)) if isinstance(reading, Rulebook) else found
        )

    def check(self, rules: Path) -> None:
        """Raise InputError for a file that is neither rules nor a document, without loading a model."""
        if isinstance(reading := self._open(self.fetch(rules)), _Document):
            reading.layout  # noqa: B018

    @contextmanager
    def holding(self, held: Mapping[Path | str, Held]) -> Iterator[None]:
        """Within this, these rules are not looked for on disk."""
        self._held = held
        try:
            yield
        finally:
            self._held = {}

    def _open(self, rules: RulesText) -> Rulebook | _Document:
        key = name, text = rules.name, rules.text
        if key not in self._kept:
            written = is_rules(text, name)
            self._kept[key] = (
                parse_rules(text, name) if written else _Document(rules, self._model, self._shelf)
            )
            self._size += max(len(text), _LEAST_CHARACTERS)
            while len(self._kept) > _KEPT_DOCUMENTS and self._size > _KEPT_CHARACTERS:
                (_, oldest), _ = self._kept.popitem(last=False)
                self._size -= max(len(oldest), _LEAST_CHARACTERS)
        self._kept.move_to_end(key)
        return self._kept[key]


def on_disk(reasoner: R) -> R:
    """The same reasoner, which now shares the cache of readings with other runs."""
    reasoner._readings.use_disk(reasoner._model_name, reasoner._device)
    return reasoner


class _Document:
    """Each step is left until it is needed, since importing spaCy or torch takes seconds."""

    def __init__(self, rules: RulesText, model: Callable[[], TReasoner], shelf: Shelf | None) -> None:
        self._rules, self._model, self._shelf = rules, model, shelf

    @cached_property
    def layout(self) -> Document:
        return parse_document(self._rules.text, self._rules.name)

    @cached_property
    def whole(self) -> Rulebook:
        # A file that is no document is refused before a model is fetched.
        self.layout  # noqa: B018
        if self._shelf and (stored := self._shelf.peek(self._key, "whole")):
            return self._named(stored)
        return self._keep("whole", self.parts.whole)

    @cached_property
    def parts(self) -> DocumentReading:
        document, model = self.layout, self._model()
        from neurosym.documents import DocumentReading
        from neurosym.grammar.answers.criteria import criteria_as_lists
        from neurosym.grammar.answers.schedules import with_schedules

        def finish(rulebook: Rulebook, part: Document) -> Rulebook:
            return replace(with_schedules(rulebook, part), source=self._source, pages=document.pages)

        return DocumentReading(criteria_as_lists(document), model, finish, self._keep)

    def _keep(self, part: Any, make: Callable[[], Any]) -> Any:
        if self._shelf is None:
            return make()
        return self._named(self._shelf.keep(self._key, part, partial(_nameless, make)))

    def _named(self, found: Any) -> Any:
        return replace(found, source=self._source) if isinstance(found, Rulebook) else found

    @cached_property
    def _source(self) -> Source:
        return Source(self._rules.name or None, text_hash(self._rules.text))

    @cached_property
    def _key(self) -> str:
        from neurosym.shelf import document_key

        return document_key(self._rules.text, self._rules.name)


def _nameless(make: Callable[[], Any]) -> Any:
    """An entry serves every copy of a document, so it holds no path."""
    found = make()
    return replace(found, source=None) if isinstance(found, Rulebook) else found
