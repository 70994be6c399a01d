"""Word's automatic numbers and bullets, which a file stores as counters and patterns."""

import re
from dataclasses import dataclass

from neurosym.grammar.files.markers import count_as
from neurosym.grammar.files.word.package import Element, attribute, child, integer, is_on
from neurosym.grammar.files.word.styles import Styles

_SERIES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


@dataclass(frozen=True)
class Number:
    # As it is printed, such as "(a)", "2.1" or "•". Empty for a further paragraph of an item.
    label: str
    level: int
    indent: Element | None


class Numbering:
    """It counts, so ask for each paragraph once and in order."""

    def __init__(self, part: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = {integer(each, "numId"): each for each in _all(part, "num")}
        self._designs = {integer(each, "abstractNumId"): each for each in _all(part, "abstractNum")}
        # Lists of one design count on from each other, unless one restarts.
        self._counts: dict[Element, dict[int, int]] = {}
        self._started: set[tuple[Element, int]] = set()

    def next(self, paragraph: Element) -> Number | None:
        instance = self._lists.get(integer(self._styles.setting(paragraph, "numPr", "numId")))
        if instance is None or (design := self._design(instance)) is None:
            return None
        overrides = {integer(each, "ilvl"): each for each in _all(instance, "lvlOverride")}
        levels = {integer(each, "ilvl"): each for each in _all(design, "lvl")}
        levels |= {at: own for at, each in overrides.items() if (own := child(each, "lvl")) is not None}
        at = self._level(paragraph, levels)
        if (level := levels.get(at)) is None:
            return None
        pattern, indent = attribute(child(level, "lvlText")) or "", child(level, "pPr", "ind")
        if attribute(child(level, "numFmt")) == "bullet":
            return Number("•" if pattern.strip() else "", at, indent)
        counts = self._counts.setdefault(design, {})
        restart = integer(child(overrides.get(at), "startOverride"))
        if restart is not None and (instance, at) not in self._started:
            counts[at] = restart
        else:
            counts[at] = counts[at] + 1 if at in counts else _start(level)
        self._started.add((instance, at))
        for deeper in [each for each in counts if each > at]:
            after = integer(child(levels.get(deeper), "lvlRestart"))
            if after is None or at < after:
                del counts[deeper]

        def number(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            shape = attribute(child(levels.get(index), "numFmt")) or ""
            count = counts.setdefault(index, _start(levels.get(index)))
            series = "1" if is_on(child(level, "isLgl")) else _SERIES.get(shape, "1")
            return "" if shape == "none" else count_as(count, series)

        return Number(re.sub(r"%([1-9])", number, pattern[:100]).strip(), at, indent)

    def _design(self, instance: Element) -> Element | None:
        design = self._designs.get(integer(child(instance, "abstractNumId")))
        for style in self._styles.chain(attribute(child(design, "numStyleLink")) or "")[:1]:
            linked = self._lists.get(integer(child(style, "pPr", "numPr", "numId")))
            return self._designs.get(integer(child(linked, "abstractNumId")), design)
        return design

    def _level(self, paragraph: Element, levels: dict[int | None, Element]) -> int:
        if (at := integer(self._styles.setting(paragraph, "numPr", "ilvl"))) is not None:
            return at
        style = attribute(child(paragraph, "pPr", "pStyle")) or ""
        return next((at or 0 for at, each in levels.items() if attribute(child(each, "pStyle")) == style), 0)


def _all(element: Element | None, tag: str) -> list[Element]:
    return [] if element is None else element.findall("{*}" + tag)


def _start(level: Element | None) -> int:
    start = integer(child(level, "start"))
    return 1 if start is None else start
