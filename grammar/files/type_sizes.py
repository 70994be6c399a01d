"""Headings that the size of their type sets apart."""

from collections.abc import Iterable

from neurosym.grammar.files import wording


def body_size(amounts: Iterable[tuple[float, int]]) -> float:
    """The size of most of the text, given sizes with their numbers of characters."""
    totals: dict[float, int] = {}
    for size, characters in amounts:
        totals[size] = totals.get(size, 0) + characters
    return max(totals, key=totals.__getitem__, default=10)


def stands_out(text: str, size: float, body: float) -> bool:
    """Whether it is a heading. A standfirst is large too, but is a sentence."""
    if size < 1.08 * body or len(text) > 200 or not any(map(str.isalpha, text)):
        return False
    return not (wording.ends_item(text) or (text.endswith(".") and len(text.split()) > 6))


def heading_levels(sizes: Iterable[float]) -> dict[float, int]:
    return {size: min(level, 9) for level, size in enumerate(sorted(set(sizes), reverse=True), 1)}
