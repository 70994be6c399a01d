"""Open a PDF file, and say what in it cannot be read."""

import io
import logging
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdftypes import stream_value
from pdfplumber.page import Page

from neurosym.core.errors import InputError
from neurosym.core.limits import MAX_PAGES, MAX_TEXT_BYTES, MAX_UNPACKED_BYTES
from neurosym.grammar.files.extract import Entry
from neurosym.grammar.files.pdf.glyphs import UNKNOWN, Piece, drawn_bullets, gather, read_glyphs
from neurosym.grammar.files.pdf.margins import without_margins
from neurosym.grammar.files.pdf.paragraphs import page_entries
from neurosym.grammar.files.pdf.tables import ruled_rows
from neurosym.grammar.files.type_sizes import body_size

# pdfminer logs every oddity of a font, which would otherwise reach the terminal.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())
logging.getLogger("pdfplumber").addHandler(logging.NullHandler())

_DAMAGED = "is a damaged PDF file. Download it again, or open it and save a copy."
_SHORTEN = "Give only the part with the rules."
_OCR = "Run text recognition (OCR) on it, or give the file that it was made from."
# Each glyph of a page is an object in memory until the page is done.
_MAX_PAGE_BYTES = 10_000_000


@dataclass(frozen=True)
class _Sheet:
    pieces: list[Piece]
    height: float
    # The share of the page that pictures cover. Letters drawn as outlines count as a picture.
    pictured: float

    @property
    def is_garbled(self) -> bool:
        text = "".join(piece.text for piece in self.pieces)
        return len(re.findall(f"[{UNKNOWN}\x00-\x1f\ue000-\uf8ff]", text)) > max(10, 0.3 * len(text))


def pdf_entries(data: bytes) -> list[Entry]:
    _check_streams(data)
    sheets = _sheets(data)
    garbled = [number for number, sheet in enumerate(sheets, 1) if sheet.is_garbled]
    pages = [[] if sheet.is_garbled else sheet.pieces for sheet in sheets]
    # Tables are often set smaller than the text.
    body = body_size((p.size, len(p.text) // (5 if p.cells else 1)) for pieces in pages for p in pieces)
    pages = without_margins(pages, [sheet.height for sheet in sheets], body)
    scanned, recognised = [], []
    for number, (sheet, pieces) in enumerate(zip(sheets, pages, strict=True), 1):
        length = sum(len(piece.text) for piece in pieces)
        if sheet.pictured > (0.5 if length else 0.1) and length < 100 and number not in garbled:
            scanned.append(number)
        elif sheet.pictured > 0.9:
            recognised.append(number)
    if not any(pieces for number, pieces in enumerate(pages, 1) if number not in scanned):
        if scanned:
            raise InputError(f"is a scanned PDF: its pages are pictures, with no text to read. {_OCR}")
        if garbled:
            raise InputError(f"has fonts that do not say which letters they draw. {_OCR}")
        raise InputError("has no text to read.")
    warnings = [
        f"{_named(numbers)} of the PDF {cause}"
        for numbers, cause in (
            (scanned, f"could not be read, being scanned or a picture. Any rules there are missing. {_OCR}"),
            (garbled, f"could not be read, as the fonts do not say which letters they draw. {_OCR}"),
            (recognised * (len(recognised) == len(sheets) > 1), "may be scanned. Check the recognised text."),
        )
        if numbers
    ]
    return [*page_entries(pages, body), *(Entry("warning", warning) for warning in warnings)]


def _check_streams(data: bytes) -> None:
    """pdfminer unpacks without limit, and passes over a file's damaged or missing parts in silence."""
    if data.rfind(b"%%EOF") < data.rfind(b"endobj") or b"%%EOF" not in data:
        raise InputError("is a damaged PDF file: its end is missing. Download or copy it again.")
    room = MAX_UNPACKED_BYTES
    for match in re.finditer(rb">>\s*stream\r?\n", data) if b"/Encrypt" not in data else ():
        head = data[max(0, match.start() - 600) : match.start()].rpartition(b" obj")[2]
        if not re.search(rb"/Filter\s*\[?\s*/FlateDecode", head) or re.search(rb"/Image\b|/Embedded", head):
            continue
        stream = memoryview(data)[match.end() : data.find(b"endstream", match.end())]
        try:
            room -= len(zlib.decompressobj().decompress(stream, room + 1))
        except zlib.error:
            raise InputError(_DAMAGED) from None
        if room < 0:
            limit = MAX_UNPACKED_BYTES // 1_000_000
            raise InputError(f"unpacks to over {limit} MB, as a zip bomb does. {_SHORTEN}")


def _sheets(data: bytes) -> list[_Sheet]:
    sheets, length = [], 0
    try:
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            if not pdf.pages:
                raise InputError(_DAMAGED)
            if len(pdf.pages) > MAX_PAGES:
                raise InputError(f"has over {MAX_PAGES:,} pages. {_SHORTEN}")
            for page in pdf.pages:
                sheets.append(_sheet(page))
                length += sum(len(piece.text) for piece in sheets[-1].pieces)
                if length > MAX_TEXT_BYTES:
                    raise InputError(f"has over {MAX_TEXT_BYTES // 1_000_000} MB of text. {_SHORTEN}")
                page.close()
    except InputError:
        raise
    # A damaged file makes pdfminer raise errors of every built-in kind.
    except Exception as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args)):
            raise InputError("is encrypted. Open it with its password and save a copy without one.") from None
        raise InputError(_DAMAGED) from None
    return sheets


def _sheet(page: Page) -> _Sheet:
    _check_contents(page)
    page = _upright(page)
    glyphs = read_glyphs(page)
    if bullets := list(drawn_bullets(page, gather(glyphs))):
        glyphs = sorted([*bullets, *glyphs], key=lambda glyph: glyph.order)
    rows, glyphs = ruled_rows(page, glyphs)
    top = page.bbox[1]
    pieces = [replace(piece, baseline=piece.baseline - top) for piece in (*rows, *gather(glyphs))]
    area = sum(image["width"] * image["height"] for image in page.images) / (page.width * page.height)
    return _Sheet(pieces, page.height, max(area, 0.6 * (len(page.curves) > 300)))


def _check_contents(page: Page) -> None:
    size = 0
    for stream in map(stream_value, page.page_obj.contents):
        packed = len(stream.get_rawdata() or b"")
        size += len(stream.get_data())
        if packed > 60 and not stream.get_data():
            raise InputError(_DAMAGED)
    if size > _MAX_PAGE_BYTES:
        raise InputError(f"has over {_MAX_PAGE_BYTES // 1_000_000} MB of drawing on page {page.page_number}.")


def _upright(page: Page) -> Page:
    """The page turned so that most of its text is level, as for a wide table printed sideways."""
    turns = Counter(
        (0 if a > 0 else 180) if abs(a) >= abs(b) else (90 if b > 0 else 270)
        for a, b, *_ in (char["matrix"] for char in page.chars)
    )
    if not (turn := max(turns, key=turns.__getitem__, default=0)):
        return page
    source = page.page_obj
    source.rotate = source.attrs["Rotate"] = (source.rotate + turn) % 360
    return Page(page.pdf, source, page.page_number)


def _named(numbers: Sequence[int]) -> str:
    """As in "Pages 2, 5-7"."""
    known = set(numbers)
    starts, ends = ([n for n in numbers if n + step not in known] for step in (-1, 1))
    spans = (str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
    return f"Page{'s' * (len(numbers) > 1)} {', '.join(spans)}"
