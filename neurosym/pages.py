"""Page numbers for whatever cites a source line of a PDF or Word file."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

Value = TypeVar("Value")
_CITED = re.compile(r"^(The (?:rule|sentence|passage)) (?:on|at) line (\d+)")


def with_pages(value: Value, pages: Mapping[int, int]) -> Value:
    """A copy of an answer, or of a part of one, with the `page` of every `line`, and in its warnings too."""
    return _paged(value, pages) if pages else value


def _paged(value: Any, pages: Mapping[int, int]) -> Any:
    if isinstance(value, tuple):
        return tuple(_paged(item, pages) for item in value)
    if not is_dataclass(value) or isinstance(value, type):
        return value
    changes = {field.name: _paged(getattr(value, field.name), pages) for field in fields(value)}
    if "page" in changes:
        changes["page"] = pages.get(changes["line"])
    if "warnings" in changes:
        changes["warnings"] = tuple(cite_page(warning, pages) for warning in changes["warnings"])
    return replace(value, **changes)


def cite_page(warning: str, pages: Mapping[int, int]) -> str:
    match = _CITED.match(warning)
    page = match and pages.get(int(match[2]))
    return f"{match[1]} on page {page}{warning[match.end() :]}" if match and page else warning
