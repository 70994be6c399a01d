"""The XML parts in a Word file's zip archive."""

import io
import posixpath
import re
import zipfile
import zlib
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_UNPACKED_BYTES

Element: TypeAlias = etree._Element
# A parsed element takes some hundred bytes, however short it is in the file.
_MAX_TAGS = 4_000_000
_DAMAGED = "is a damaged Word file or zip archive. Open it in Word and save it again."


@dataclass(frozen=True)
class Package:
    document: Element
    # By the last word of their relationship's type: styles, numbering, footnotes and endnotes.
    parts: dict[str, Element]


def open_package(data: bytes) -> Package:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Archive(archive).package()
    except etree.XMLSyntaxError as error:
        raise InputError("is nested too deeply to read." if "depth" in str(error) else _DAMAGED) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError):
        raise InputError(_DAMAGED) from None


def name(element: Element) -> str:
    """Without its namespace, which differs between strict and transitional files."""
    return str(element.tag).rpartition("}")[2]


def child(element: Element | None, *path: str) -> Element | None:
    for step in path:
        element = None if element is None else element.find("{*}" + step)
    return element


def attribute(element: Element | None, key: str = "val") -> str | None:
    if element is None:
        return None
    return next((str(v) for k, v in element.items() if str(k).rpartition("}")[2] == key), None)


def integer(element: Element | None, key: str = "val") -> int | None:
    value = attribute(element, key) or ""
    return int(value) if re.fullmatch(r"-?[0-9]{1,9}", value) else None


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")


class _Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {info.filename.lower().replace("\\", "/"): info for info in archive.infolist()}
        self._bytes, self._tags = 0, 0

    def package(self) -> Package:
        main = self._related("").get("officeDocument", "word/document.xml")
        document = self._part(main)
        if document is None and main.startswith("word/") and "[content_types].xml" in self._members:
            raise InputError(_DAMAGED)
        if document is None or child(document, "body") is None:
            raise InputError(
                "is a spreadsheet, an OpenDocument file or another zip archive, not a Word document. "
                "Save the rules as .docx, PDF or text."
            )
        related = self._related(main)
        parts = {
            kind: self._part(related.get(kind, f"word/{kind}.xml"))
            for kind in ("styles", "numbering", "footnotes", "endnotes")
        }
        return Package(document, {kind: part for kind, part in parts.items() if part is not None})

    def _related(self, path: str) -> dict[str, str]:
        folder, file = posixpath.split(path)
        links = self._part(posixpath.join(folder, "_rels", file + ".rels"))
        return {
            link.get("Type", "").rpartition("/")[2]: posixpath.normpath(
                posixpath.join("/", folder, link.get("Target", ""))
            ).lstrip("/")
            for link in ([] if links is None else links)
        }

    def _part(self, path: str) -> Element | None:
        if (info := self._members.get(path.lower())) is None:
            return None
        if info.flag_bits & 1:
            raise InputError("is an encrypted zip archive. Unpack it with its password first.")
        self._bytes += info.file_size
        if self._bytes <= MAX_UNPACKED_BYTES:
            with self._archive.open(info) as file:
                data = file.read(info.file_size)
            self._tags += data.count(b"<")
        if self._bytes > MAX_UNPACKED_BYTES or self._tags > _MAX_TAGS:
            raise InputError(
                f"unpacks to over {MAX_UNPACKED_BYTES // 1_000_000} MB or {_MAX_TAGS:,} tags, as a zip bomb "
                "does. Give only the part with the rules."
            )
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(data, parser)
        if root.getroottree().docinfo.internalDTD is not None:
            raise InputError(_DAMAGED)
        return root
