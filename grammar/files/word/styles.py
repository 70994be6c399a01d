"""Formatting that a paragraph or a run inherits from its style."""

import re

from neurosym.grammar.files.word.package import Element, attribute, child, integer, is_on, name


class Styles:
    def __init__(self, part: Element | None) -> None:
        styles = [] if part is None else part.findall("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in styles}
        self._defaults = child(part, "docDefaults", "rPrDefault")
        self._normal = next(
            (
                attribute(style, "styleId")
                for style in styles
                if attribute(style, "type") == "paragraph" and attribute(style, "default") in ("1", "true")
            ),
            None,
        )
        self._chains: dict[str | None, list[Element]] = {}

    def chain(self, style_id: str | None) -> list[Element]:
        """A style and those that it is based on, nearest first."""
        if style_id not in self._chains:
            chain: list[Element] = []
            style = self._styles.get(style_id)
            while style is not None and style not in chain and len(chain) < 50:
                chain.append(style)
                style = self._styles.get(attribute(child(style, "basedOn")))
            self._chains[style_id] = chain
        return self._chains[style_id]

    def of(self, paragraph: Element) -> list[Element]:
        return self.chain(attribute(child(paragraph, "pPr", "pStyle")) or self._normal)

    def called(self, paragraph: Element) -> str:
        names = [attribute(child(style, "name")) for style in self.of(paragraph)[:1]]
        return ("".join(filter(None, names)) or attribute(child(paragraph, "pPr", "pStyle")) or "").lower()

    def setting(self, paragraph: Element, *path: str) -> Element | None:
        return _first([paragraph, *self.of(paragraph)], "pPr", *path)

    def font(self, run: Element, paragraph: Element) -> dict[str, Element]:
        """A run's properties by their names."""
        own = self.chain(attribute(child(run, "rPr", "rStyle"))) if child(run, "rPr") is not None else []
        found: dict[str, Element] = {}
        for holder in (run, *own, *self.of(paragraph), self._defaults):
            if (properties := child(holder, "rPr")) is not None:
                for each in properties:
                    found.setdefault(name(each), each)
        return found

    def level(self, paragraph: Element) -> int:
        """A heading's level from 1, or 0 for body text. The title is level 1 too."""
        style = self.called(paragraph)
        if match := re.fullmatch(r"heading ?([1-9])", style):
            return int(match[1])
        outline = integer(self.setting(paragraph, "outlineLvl"))
        return outline + 1 if outline is not None and 0 <= outline < 9 else int(style == "title")


def is_unseen(font: dict[str, Element]) -> bool:
    return any(is_on(font.get(key)) for key in ("strike", "dstrike", "vanish"))


def _first(holders: list[Element], *path: str) -> Element | None:
    return next((found for holder in holders if (found := child(holder, *path)) is not None), None)
