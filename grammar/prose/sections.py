"""The headings that each part of a document stands under."""

from neurosym.core.document import Document
from neurosym.grammar.topics import subject_of


class Sections:
    """Plain text has one level of heading, so a title or a part shows only by what follows it."""

    def __init__(self, document: Document) -> None:
        self._blocks = document.blocks
        # The blocks of the open headings, outermost first.
        self.path: list[int] = []

    def enter(self, heading: int) -> None:
        while self.path and not self._holds(self.path[-1], heading):
            self.path.pop()
        self.path.append(heading)

    def _holds(self, outer: int, inner: int) -> bool:
        above, below = self._blocks[outer], self._blocks[inner]
        if above.depth < below.depth or inner == outer + 1:
            return True
        if above.depth > below.depth or not subject_of(above.text):
            return outer == 0 and self._is_bare(outer)
        if outer == 0:
            return self._is_bare(outer) or not subject_of(below.text)
        return self._is_bare(outer) and not subject_of(below.text)

    def _is_bare(self, heading: int) -> bool:
        """Whether a heading has no text of its own before the next of its level."""
        following = self._blocks[heading + 1 : heading + 2]
        return any(b.kind == "heading" and b.depth <= self._blocks[heading].depth for b in following)
