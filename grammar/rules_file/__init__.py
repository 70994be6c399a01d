"""The .rules format: a reading that a person can check, correct and keep."""

from neurosym.grammar.rules_file.errors import RulesError
from neurosym.grammar.rules_file.parser import as_group, is_rules, parse_rules
from neurosym.grammar.rules_file.provenance import is_edited, source_warning
from neurosym.grammar.rules_file.writer import write_rules

__all__ = ["RulesError", "as_group", "is_edited", "is_rules", "parse_rules", "source_warning", "write_rules"]
