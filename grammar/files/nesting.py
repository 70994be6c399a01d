"""Which item stands under which, by indentation or else by the style of its marker."""

from dataclasses import dataclass, field

from neurosym.grammar.files.markers import SUB_BULLETS, Marker


@dataclass(frozen=True)
class _List:
    marker: Marker
    indent: int
    # For "12. (1)", which is one level: the marker of 12.
    section: Marker | None = None


@dataclass
class OpenLists:
    """The lists that a further item could continue, outermost first, each with its latest marker."""

    lists: list[_List] = field(default_factory=list)

    def has(self, style: str) -> bool:
        return any(style in (each.marker.style, each.section and each.section.style) for each in self.lists)

    def paragraph(self, indent: int) -> int:
        """Close the lists that a paragraph is not indented under, and give its depth."""
        while self.lists and indent <= self.lists[-1].indent + 1:
            self.lists.pop()
        return len(self.lists)

    def resolve(self, marker: Marker, following: Marker | None, indent: int, led: bool) -> Marker:
        """Decide whether (i), (v) or (x) is a numeral or a letter."""
        if not marker.is_roman or len(marker.label) > 1 or self._continued(marker, indent) is not None:
            return marker
        letter = marker.as_letter()
        at = self._continued(letter, indent)
        if at is None:
            return marker
        nested = led or indent > self.lists[at].indent + 1
        return marker if nested or (following and following.label.lower() == "ii") else letter

    def item(self, marker: Marker, indent: int, led: bool, section: Marker | None = None) -> int:
        """Place an item and give its depth. `led` says that the block before it is a lead-in."""
        at = self._continued(marker, indent) if section else None
        del self.lists[self._place(section or marker, indent, led) if at is None else at :]
        self.lists.append(_List(marker, indent, section))
        return len(self.lists)

    def _continued(self, marker: Marker, indent: int) -> int | None:
        """The list whose numbering this marker continues. That outweighs careless indentation."""
        places = [
            at
            for at, each in enumerate(self.lists)
            for last in (each.marker, each.section)
            if last and marker.label and (last.style, last.ordinal + 1) == (marker.style, marker.ordinal)
        ]
        return min(reversed(places), key=lambda at: abs(self.lists[at].indent - indent), default=None)

    def _place(self, marker: Marker, indent: int, led: bool) -> int:
        if (at := self._continued(marker, indent)) is not None:
            return at
        size = len(self.lists)
        while size and self.lists[size - 1].indent > indent + 1:
            size -= 1
        if not size or indent > self.lists[size - 1].indent + 1:
            # Under a hanging number, the first sub-item may stand left of its parent's siblings.
            return len(self.lists) if led and marker.ordinal == 1 and not self.has(marker.style) else size
        innermost = self.lists[size - 1].marker
        led = led and size == len(self.lists)
        if led and marker.ordinal == 1:
            return size
        for at in reversed(range(size)):
            each = self.lists[at]
            if each.indent < indent - 1:
                break
            if marker.style in (each.marker.style, each.section and each.section.style):
                return at
        return size if led or innermost.label or marker.style in SUB_BULLETS else size - 1
