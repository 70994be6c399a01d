"""The rules that were read lately, so that a second question need not read them again."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from neurosym.core.case import Case
from neurosym.core.document import Document, Source
from neurosym.core.rulebook import Rulebook
from neurosym.grammar.files import parse_document, read_text, text_hash
from neurosym.grammar.rules_file import is_rules, parse_rules, source_warning

if TYPE_CHECKING:
    from neurosym.documents import DocumentReading
    from neurosym.models.treasoner import TReasoner

_CACHED_DOCUMENTS = 64


class Readings:
    def __init__(self, model: Callable[[], TReasoner]) -> None:
        """`model` is called only for a document."""
        self._model = model
        self._kept: OrderedDict[tuple[str, str], Rulebook | DocumentReading] = OrderedDict()

    def get(self, rules: Path | str, case: Case | None = None) -> tuple[Rulebook, bool]:
        """The reading, and whether it was a .rules file already.

        With a case, only the part of a long document that it is about is read.
        """
        name, text = (str(rules), read_text(rules)) if isinstance(rules, Path) else ("", rules)
        key = (name, text_hash(text))
        if key not in self._kept:
            source = Source(name or None, key[1])
            self._kept[key] = parse_rules(text, name) if is_rules(text, name) else self._open(text, source)
            if len(self._kept) > _CACHED_DOCUMENTS:
                self._kept.popitem(last=False)
        self._kept.move_to_end(key)
        reading = self._kept[key]
        if not isinstance(reading, Rulebook):
            return reading.whole() if case is None else reading.about(case), False
        if isinstance(rules, Path) and (changed := source_warning(reading, rules)):
            reading = replace(reading, warnings=(*reading.warnings, changed))
        return reading, True

    def _open(self, text: str, source: Source) -> DocumentReading:
        document, model = parse_document(text, source.path or ""), self._model()
        from neurosym.documents import DocumentReading
        from neurosym.grammar.answers.criteria import criteria_as_lists
        from neurosym.grammar.answers.schedules import with_schedules

        def finish(rulebook: Rulebook, part: Document) -> Rulebook:
            return replace(with_schedules(rulebook, part), source=source, pages=document.pages)

        return DocumentReading(criteria_as_lists(document), model, finish)
