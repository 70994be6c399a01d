"""The rules of an audit, each read once, with the hashes that tie a record to them."""

import hashlib
import os
from dataclasses import replace
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path

from neurosym.core.case import Case, FactValue
from neurosym.core.errors import InputError
from neurosym.core.graph import Fact
from neurosym.core.rulebook import Rulebook
from neurosym.facts import FactNames
from neurosym.fingerprints import file_hash, files_hash, weights_files
from neurosym.grammar.rules_file import write_rules
from neurosym.pipeline import Reasoner
from neurosym.readings import on_disk

_KEPT_RULES = 1024
_KEPT_VALUES = 4096


class Policy:
    """One set of rules."""

    def __init__(self, rules: Path | str, rulebook: Rulebook, written: bool) -> None:
        self.rulebook, self.written = rulebook, written
        self.names = FactNames(rulebook)
        self.hashes = {
            "document": file_hash(rules) if isinstance(rules, Path) else _text_hash(rules),
            # The source is left out because it holds the path, as it was typed.
            "reading": _text_hash(write_rules(replace(rulebook, source=None))),
        }
        # Typed, since True and 1 are equal as keys and are different facts.
        self.resolve = lru_cache(_KEPT_VALUES, typed=True)(self._resolve)

    def needs_model(self, case: Case) -> bool:
        named = case.result is not None or len(self.rulebook.results) == 1
        return not (self.written and named) or bool(case.scenario.strip() or case.history)

    def _resolve(self, name: str, value: FactValue, as_of: date | None) -> list[tuple[Fact, dict[str, str]]]:
        return list(self.names.resolve(name, value, as_of))


class Library(Reasoner):
    """A Reasoner that does not look at a rules file again, so that an edit cannot reach half of a run."""

    def __init__(self, model: str | None = None, device: str | None = None) -> None:
        super().__init__(model, device=device)
        on_disk(self)
        self.policy = lru_cache(_KEPT_RULES)(self._policy)

    @cached_property
    def weights_hash(self) -> str:
        return files_hash(weights_files(self._model_name))

    def _policy(self, rules: Path | str) -> Policy:
        if isinstance(rules, Path) and os.path.exists(rules) and not (rules.is_file() or rules.is_dir()):
            raise InputError(
                f"{rules} is not an ordinary file, so it cannot be hashed. Save the rules in one."
            )
        return Policy(rules, *super()._read(rules))

    def _read(self, rules: Path | str) -> tuple[Rulebook, bool]:
        policy = self.policy(rules)
        return policy.rulebook, policy.written

    def _read_for(self, case: Case) -> tuple[Rulebook, bool]:
        """Even a long document is read whole, so that all its cases are judged by one reading."""
        return self._read(case.rules)


def _text_hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
