"""Headings that the size of their type sets apart."""

from collections.abc import Iterable

from neurosym.grammar.files import wording


def stands_out(text: str, size: float, body: float) -> bool:
    """Whether it is a heading. A standfirst is large too, but is a sentence."""
    if size < 1.08 * body or len(text) > 200 or not any(map(str.isalpha, text)):
        return False
    return not (wording.ends_item(text) or (text.endswith(".") and len(text.split()) > 6))


def heading_levels(sizes: Iterable[float]) -> dict[float, int]:
    return {size: min(level, 9) for level, size in enumerate(sorted(set(sizes), reverse=True), 1)}
