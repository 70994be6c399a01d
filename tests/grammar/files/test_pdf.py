import zlib

import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    BaseDocTemplate,
    Frame,
    PageBreak,
    PageTemplate,
    Paragraph,
    Table,
)

from neurosym import Reasoner
from neurosym.core.errors import InputError
from neurosym.grammar.files import parse_document, read_text

STYLES = getSampleStyleSheet()
LONG = (
    "The Harrowmere Housing Office pays this grant to residents whom the Regional Welfare Board has assessed "
    "under the Winter Support Order, and it reviews each award at the end of the year in which it was made."
)
ITEMS = [
    f"you have lived in district {number} of Harrowmere since the boundary review" for number in range(70)
]
RATES = [["Band", "Who it is for", "Rate"], *([f"B{n}", f"Homes of {n} rooms", f"£{n}0"] for n in range(60))]


def text(words):
    return Paragraph(words, STYLES["BodyText"])


def heading(words, level=1):
    return Paragraph(words, STYLES[f"Heading{level}"])


def bullet(words, mark="•", depth=1):
    style = STYLES["BodyText"].clone("item", leftIndent=20 * depth, bulletIndent=20 * depth - 18)
    return Paragraph(words, style, bulletText=mark)


def margins(canvas, document):
    canvas.setFont("Helvetica", 10)
    canvas.drawString(72, 800, "Harrowmere Council: you must keep this guide")
    canvas.drawString(280, 35, f"Page {document.page}")


@pytest.fixture
def flowed(tmp_path):
    def save(*story, columns=1, decorate=lambda *_: None, **options):
        width = 460 / columns
        frames = [Frame(66 + at * width, 60, width, 710, rightPadding=12) for at in range(columns)]
        template = PageTemplate(frames=frames, onPage=decorate)
        BaseDocTemplate(str(path := tmp_path / "rules.pdf"), pageTemplates=[template], **options).build(
            list(story)
        )
        return path

    return save


@pytest.fixture
def drawn(tmp_path):
    """Each page is a function that draws, or its lines from the top down."""

    def save(*pages):
        canvas = Canvas(str(path := tmp_path / "rules.pdf"))
        for page in pages:
            page(canvas) if callable(page) else write(canvas, page)
            canvas.showPage()
        canvas.save()
        return path

    return save


def write(canvas, lines, x=72, y=700, size=10):
    canvas.setFont("Courier", size)
    for at, line in enumerate(lines):
        canvas.drawString(x, y - 1.2 * size * at, line)


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (40, 60), 200)), 0, 0, 595, 842)


def read(path):
    return parse_document(read_text(path), path.name)


def layout(document):
    return [(block.kind, block.depth, block.label, block.text) for block in document.blocks]


def texts(path):
    return [block.text for block in read(path).blocks]


@pytest.mark.parametrize("columns", [1, 2])
def test_it_reads_as_the_same_policy_in_markdown(flowed, columns):
    path = flowed(
        *[heading("Winter grant"), text(LONG), heading("Who can get it", 2), text("You can get it if:")],
        *map(bullet, ITEMS),
        *[
            bullet("you are either:"),
            bullet("a carer; or", "(a)", 2),
            bullet("a parent.", "(b)", 2),
            text(LONG),
        ],
        columns=columns,
        decorate=margins,
    )
    listed = "".join(f"- {item}\n" for item in ITEMS)
    markdown = (
        f"# Winter grant\n\n{LONG}\n\n## Who can get it\n\nYou can get it if:\n{listed}"
        f"- you are either:\n  (a) a carer; or\n  (b) a parent.\n\n{LONG}"
    )
    document = read(path.rename(path.with_suffix(".html")))
    assert layout(document) == layout(parse_document(markdown, "grant.md"))
    assert [document.pages[document.blocks[at].line] for at in (0, 60)] == [1, 2]


def test_a_paragraph_runs_on_across_pages(flowed):
    sentence = ", and ".join([LONG.rstrip(".")] * 40) + "."
    document = read(flowed(text(sentence), decorate=margins))
    (block,) = document.blocks
    assert block.text == sentence and document.pages[block.line_at(len(sentence) - 1)] == 2


@pytest.mark.parametrize("style", [[("GRID", (0, 0), (-1, -1), 0.5, "black")], []])
def test_a_table_crosses_pages_with_one_head(flowed, style):
    path = flowed(
        text("The rates are below."), Table(RATES, style=style, repeatRows=1), text(LONG), decorate=margins
    )
    assert [list(block.cells) for block in read(path).blocks] == [[], *RATES, []]


@pytest.mark.parametrize("style", [[("GRID", (0, 0), (-1, -1), 0.5, "black")], []])
def test_wrapped_cells_stay_whole(flowed, style):
    rows = [["Plan", "Terms"], ["Basic cover", LONG], ["Full cover for all who live in the same home", LONG]]
    table = Table(
        [list(map(text, row)) for row in rows],
        [120, 300],
        style=[*style, ("VALIGN", (0, 0), (-1, -1), "TOP")],
    )
    assert [list(block.cells) for block in read(flowed(table)).blocks] == rows


def test_a_merged_cell_is_repeated(flowed):
    style = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("SPAN", (0, 0), (0, 1))]
    table = Table([["Adult", "Inner", "£2"], ["", "Outer", "£3"]], style=style)
    assert texts(flowed(table)) == ["Adult | Inner | £2", "Adult | Outer | £3"]


def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(drawn):
    lines = [
        "You can claim if you have been in employ-",
        "ment for a year, unless you are now self-",
        "employed, or you work on a full- or part-",
        "time basis for the firm as a sub-contract-",
        "or.",
    ]
    assert texts(drawn(lines)) == [
        "You can claim if you have been in employment for a year, unless you are now self-employed, or you "
        "work on a full- or part-time basis for the firm as a sub-contractor."
    ]


def test_struck_words_go_and_underlined_ones_stay(flowed):
    path = flowed(
        text("You must be <strike>60</strike> <u>66</u> or over<strike> and rich</strike>. You must also:"),
        bullet("live here"),
        bullet("<strike>own a car</strike>"),
        bullet("rent"),
    )
    assert texts(path) == ["You must be 66 or over. You must also:", "live here", "rent"]


def test_a_strike_out_comment_strikes_too(drawn):
    def page(canvas):
        from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName

        write(canvas, ["You must be 60 66 or over."])
        box = {"Subtype": PDFName("StrikeOut"), "Rect": PDFArray([144, 698, 156, 708])}
        canvas._addAnnotation(PDFDictionary(box))

    assert texts(drawn(page)) == ["You must be 66 or over."]


def test_watermarks_and_shadows_are_left_out_and_a_sideways_page_is_read(drawn):
    def marked(canvas):
        write(canvas, ["You must be 66."])
        write(canvas, ["You must be 66."], x=72.3)
        canvas.rotate(45)
        write(canvas, ["DRAFT"], 400, 100, 60)

    def sideways(canvas):
        canvas.rotate(90)
        write(canvas, ["You must live here."], 72, -150)

    assert texts(drawn(marked, sideways)) == ["You must be 66.", "You must live here."]


def test_a_footnote_does_not_split_a_list_or_lengthen_an_amount(drawn):
    def first(canvas):
        write(canvas, ["You can apply if:", "- you earn under £500"])
        write(canvas, ["1"], 198, 692, 6)
        write(canvas, ["1 Tips do not count."], y=90, size=8)

    assert texts(drawn(first, ["- you are 18"])) == [
        *["You can apply if:", "you earn under £500^1", "you are 18", "Tips do not count."]
    ]


def test_rules_that_stand_alike_on_several_pages_are_no_headers(flowed):
    pages = [
        [heading(f"Part {n}"), text("You must be 18."), text(f"The fee is £{n}."), PageBreak()]
        for n in (1, 2, 3)
    ]
    assert len(texts(flowed(*(each for page in pages for each in page)))) == 9


def test_two_columns_drawn_line_by_line_are_not_interleaved(drawn):
    left = [
        "You can get the grant if you",
        "have lived in the town for a",
        "year and you are a tenant of",
        "the council.",
    ]
    right = [
        "You cannot get the grant when",
        "you have savings that are over",
        "the limit that the council has",
        "set.",
    ]

    def page(canvas):
        for at, pair in enumerate(zip(left, right, strict=True)):
            for x, line in zip((72, 300), pair, strict=True):
                write(canvas, [line], x, 700 - 12 * at)

    assert texts(drawn(page)) == [" ".join(left), " ".join(right)]


def test_scanned_pages_are_named(drawn):
    with pytest.raises(InputError, match="rules.pdf is a scanned PDF"):
        read_text(drawn(scan, scan))
    document = read(drawn(["You must be 66."], scan, scan, [], ["You must rent."]))
    assert len(document.blocks) == 2
    assert document.warnings[0].startswith("Pages 2-3 of the PDF could not be read, being scanned")


def test_a_password_is_asked_for_only_where_it_is_needed_to_open_the_file(flowed):
    from reportlab.lib.pdfencrypt import StandardEncryption

    with pytest.raises(InputError, match="is encrypted"):
        read_text(flowed(text(LONG), encrypt="secret"))
    assert texts(flowed(text(LONG), encrypt=StandardEncryption("", "owner", canPrint=0))) == [LONG]


def with_stream(data):
    return b"%PDF-1.4\n1 0 obj\n<</Filter /FlateDecode>>\nstream\n" + data + b"\nendstream\nendobj\n%%EOF"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: b"%PDF-1.4\nnothing\n%%EOF", "damaged"),
        (lambda data: with_stream(b"x\x9c" + b"\xff" * 20), "damaged"),
        (lambda data: data.replace(b">>\nstream\n", b">>\nstream\nAAAAA"), "damaged"),
        (lambda data: with_stream(zlib.compress(bytes(101_000_000), 1)), "zip bomb"),
    ],
)
def test_a_spoilt_file_is_refused(flowed, spoil, cause):
    path = flowed(text(LONG))
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(InputError, match=cause):
        read_text(path)


def test_answers_and_saved_readings_give_pages(flowed, tiny_nli):
    path = flowed(
        text("You can get a pass if:"), bullet("you are blind"), PageBreak(), bullet("you live here")
    )
    saved = Reasoner.load(tiny_nli).read(path)
    answer = Reasoner.load().ask(saved)
    assert answer.result.page == 1
    assert [node["page"] for node in answer.to_dict()["tree"]["children"]] == [1, 2]
