"""The readers that find an answer's words in passages."""

from pathlib import Path

from neurosym.core.spans import SpanReader

DEFAULT_READER = "deepset/tinyroberta-squad2"


def load_span_reader(name: str | Path | None = None) -> SpanReader:
    """`name` is an extractive question-answering model's hub name or folder."""
    from neurosym.models.spans.extractive import ExtractiveReader

    return ExtractiveReader.load(name or DEFAULT_READER)
