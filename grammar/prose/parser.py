"""Runs prose.lark over tagged pieces of a sentence."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from lark import Lark, Token, Tree
from lark.lexer import Lexer


class _Tags(Lexer):
    """Each token's value is its position, by which callers find its words."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tags: str) -> Iterator[Token]:  # type: ignore[override]
        for position, tag in enumerate(tags.split()):
            yield Token(tag, str(position))


@cache
def _parser() -> Lark:
    return Lark.open(
        "prose.lark", rel_to=__file__, parser="lalr", lexer=_Tags, start=["sentence", "coordination"]
    )


def parse(tags: Sequence[str], start: str) -> Tree[Token] | Token:
    return _parser().parse(" ".join(tags), start=start)
