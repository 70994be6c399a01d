"""Bytes to text, and the refusal of what is not text."""

import codecs
import hashlib
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES
from neurosym.grammar.files.packed import is_packed, unpack

_HEAD = 4096
# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\x03\x04": "a Word file or another zip archive",
    b"\xd0\xcf\x11\xe0": "a Word or other Office file",
    b"{\\rtf": "a Rich Text file",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_CHARSET = re.compile(rb"""<(?:meta|\?xml)\b[^<>]*?(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|"
    r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_SPACE = re.compile(r"[^\S\n\t ]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LOOKALIKES = {"\u2010": "-", "\u2011": "-", "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}


def read_text(path: Path) -> str:
    """A file's text, with "\\n" for each line end, from UTF-8, UTF-16, Windows-1252 or a declared charset.

    For a PDF or Word file it is the extract, which `parse_document` reads like any other text.
    """
    with _opened(path) as file:
        data = file.read(2 * MAX_TEXT_BYTES + _HEAD)
        if is_packed(data[:_HEAD]):
            return _unpacked(data + file.read(MAX_FILE_BYTES), path)
        encoding = _encoding(data[:_HEAD], path)
        if file.read(1):
            raise _too_large(str(path))
    if encoding == "utf-8-sig" and not data.startswith(codecs.BOM_UTF8):
        encoding = _declared(data) or encoding
    try:
        text = _mend(data.decode(encoding, "surrogateescape"))
    except UnicodeError:
        raise InputError(f"{path} is not valid {encoding} text. Save it again as UTF-8.") from None
    text = _newlines(text)
    check_text(text, str(path))
    return text


def read_lines(path: Path) -> Iterator[str]:
    """Stream the lines of a file of any size, decoded as by `read_text`."""
    with _opened(path) as file:
        encoding = _encoding(file.peek(_HEAD)[:_HEAD], path)
        try:
            with io.TextIOWrapper(file, encoding, "surrogateescape") as lines:
                for line in lines:
                    yield _mend(line).removesuffix("\n").lstrip("\ufeff")
        except UnicodeError:
            raise InputError(f"{path} is not valid {encoding} text. Save it again as UTF-8.") from None


def check_text(text: str, name: str = "") -> None:
    """Refuse text that is too large, binary or empty."""
    name = name or "The rule text"
    if len(text) > MAX_TEXT_BYTES or len(text.encode("utf-8", "replace")) > MAX_TEXT_BYTES:
        raise _too_large(name)
    if _is_binary(text):
        raise _binary(name)
    if not _INVISIBLE.sub("", text).strip():
        raise InputError(f"{name} is empty.")


def normalise(text: str) -> str:
    """The same lines, with ordinary spaces, hyphens and letters, and nothing invisible."""
    text = _SPACE.sub(" ", _INVISIBLE.sub("", _SURROGATE.sub("\ufffd", _newlines(text))))
    for odd, plain in _LOOKALIKES.items():
        text = text.replace(odd, plain)
    return unicodedata.normalize("NFC", text)


def text_hash(text: str) -> str:
    """A SHA-256 that ignores encoding, line ends, invisible characters and trailing white space."""
    lines = (line.rstrip() for line in normalise(text).rstrip().split("\n"))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedReader]:
    if "\0" in str(path):
        raise InputError(f"{str(path)!r} is not a possible file name.")
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError(f"{path} does not exist.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


def _unpacked(data: bytes, path: Path) -> str:
    try:
        text = normalise(unpack(data))
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    check_text(text, str(path))
    return text


def _encoding(head: bytes, path: Path) -> str:
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise InputError(f"{path} is {kind}, which cannot be read here. Save it as plain text.")
    encoding = next((name for bom, name in _BOMS.items() if head.startswith(bom)), "utf-8-sig")
    if encoding == "utf-8-sig":
        # English in UTF-16 without a byte order mark has a zero in every second byte.
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > max(len(head) / 4, 10 * min(even, odd)):
            encoding = "utf-16-le" if odd > even else "utf-16-be"
    if _is_binary(head.decode(encoding, "replace")):
        raise _binary(str(path))
    return encoding


def _declared(data: bytes) -> str | None:
    """The charset that a web page names. Valid UTF-8 wins, since editors convert and leave the tag."""
    match = _CHARSET.search(data[:_HEAD])
    if not match or not _UNDECODED.search(data.decode("utf-8", "surrogateescape")):
        return None
    try:
        name = codecs.lookup(match[1].decode()).name
        extends_ascii = b"<meta>".decode(name) == "<meta>"
    except (LookupError, UnicodeError):
        return None
    # Browsers read these two as Windows-1252.
    return name if extends_ascii and name not in ("ascii", "iso8859-1") else None


def _mend(text: str) -> str:
    """Read the bytes that were not UTF-8 as Windows-1252, which also serves files that mix the two."""
    return _UNDECODED.sub(lambda match: bytes([ord(match[0]) - 0xDC00]).decode("cp1252", "replace"), text)


def _newlines(text: str) -> str:
    return re.sub(r"\r{1,2}\n|[\r\v\x85\u2028\u2029]", "\n", text.lstrip("\ufeff"))


def _is_binary(text: str) -> bool:
    return "\0" in text or len(_CONTROL.findall(text)) > max(8, len(text) / 20)


def _binary(name: str) -> InputError:
    return InputError(f"{name} is binary data, not text. Save it as plain text, Markdown or HTML.")


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is over {MAX_TEXT_BYTES // 1_000_000} MB. Give only the part with the rules.")
