"""Ids, made from a condition's own words so that edits elsewhere leave them alone."""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Iterable

from neurosym.grammar import lexicon as lx
from neurosym.grammar.words import is_person, tokenize

_SILENT = (
    lx.BE
    | lx.AUXILIARIES
    | lx.ARTICLES
    | lx.PRONOUNS
    | lx.POSSESSIVES
    | {"of", "to", "that", "for", "and", "at", "'s", "than", "us", "need"}
)
_ID_WORDS = 6


def name_all(keys: Iterable[str]) -> dict[str, str]:
    """A short id for each statement. Where two would share one, both get a hash of their words."""
    slugs = {key: _slug(key) for key in keys}
    uses = Counter(slugs.values())
    return {
        key: slug if uses[slug] == 1 else f"{slug}_{hashlib.sha256(key.encode()).hexdigest()[:5]}"
        for key, slug in slugs.items()
    }


def _slug(statement: str) -> str:
    words = [word.low for word in tokenize(statement)]
    kept = [
        low
        for i, low in enumerate(words)
        if low not in _SILENT and not (i < 2 and is_person(low, lx.ADDRESSEES))
    ]
    plain = [unicodedata.normalize("NFKD", low.replace("-", "_")) for low in kept]
    parts = [
        "".join(c for c in low if c.isascii() and (c.isalnum() or c == "_")).strip("_")[:24] for low in plain
    ]
    parts = [part for part in parts if part]
    # Alternatives often share their first words, so the last ones are kept too.
    parts = parts if len(parts) <= _ID_WORDS else parts[:3] + parts[-3:]
    slug = "_".join(parts) or "condition"
    return (
        slug
        if slug[0].isalpha() and slug not in {"not", "all", "any", "result", "define", "rules"}
        else f"is_{slug}"
    )
