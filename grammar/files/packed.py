"""PDF and Word files, told by their content."""

import hashlib
from collections import OrderedDict

from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_FILE_BYTES
from neurosym.grammar.files.extract import Entry, write_extract

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Every question hashes its document's text, and a long PDF takes seconds to extract.
_recent: OrderedDict[bytes, str] = OrderedDict()
_KEPT = 16


def is_packed(head: bytes) -> bool:
    # Mail and web servers sometimes leave a few lines before a PDF's header.
    start = head.find(b"%PDF-", 0, 1024)
    return head.startswith((_ZIP, _COMPOUND)) or start == 0 or (start > 0 and b" 0 obj" in head)


def unpack(data: bytes) -> str:
    """The file's extract. An error's message follows the file's name."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"is over {MAX_FILE_BYTES // 1_000_000} MB. Give only the part with the rules.")
    key = hashlib.sha256(data).digest()
    text = _recent.pop(key, None) or write_extract(_entries(data))
    _recent[key] = text
    if len(_recent) > _KEPT:
        _recent.popitem(last=False)
    return text


def _entries(data: bytes) -> list[Entry]:
    if data.startswith(_COMPOUND):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError("is encrypted. Open it with its password and save a copy without one.")
        raise InputError("is an old Word (.doc) or other Office file. Save it as .docx or PDF.")
    if data.startswith(_ZIP):
        from neurosym.grammar.files.word.body import word_entries

        return word_entries(data)
    from neurosym.grammar.files.pdf.reader import pdf_entries

    return pdf_entries(data[data.find(b"%PDF-") :])
