"""Files as people save them, read into a Document."""

from neurosym.grammar.files.decoding import read_lines, read_text, text_hash
from neurosym.grammar.files.formats import parse_document

__all__ = ["parse_document", "read_lines", "read_text", "text_hash"]
