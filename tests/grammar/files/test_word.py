import zipfile

import docx
import pytest

from neurosym.core.errors import InputError
from neurosym.grammar.files import parse_document, read_text, text_hash

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
LEVELS = [("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerRoman", "(%4)")]
NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{shape}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (shape, text) in enumerate(LEVELS)
    )
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>'
)


def run(text, font=""):
    return f'<w:r><w:rPr>{font}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def para(*parts, settings=""):
    inside = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{settings}</w:pPr>{inside}</w:p>"


def item(text, level=0, number=1, settings=""):
    numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'
    return para(text, settings=numbered + settings)


def row(*cells, settings=""):
    inside = "".join(f"<w:tc>{cell if cell.startswith('<') else para(cell)}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{settings}</w:trPr>{inside}</w:tr>"


@pytest.fixture
def word(tmp_path):
    def save(*body, **parts):
        parts = {"document": f"<w:body>{''.join(body)}</w:body>", "numbering": NUMBERING, **parts}
        with zipfile.ZipFile(path := tmp_path / "rules.docx", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, xml in parts.items():
                archive.writestr(f"word/{name}.xml", f"<w:{name} {SPACES}>{xml}</w:{name}>")
        return path

    return save


def read(path):
    return parse_document(read_text(path), path.name)


def layout(document):
    return [(block.kind, block.depth, block.label, block.text) for block in document.blocks]


def texts(path):
    return [block.text for block in read(path).blocks]


def test_it_reads_as_the_same_policy_in_markdown_whatever_its_name(tmp_path):
    made = docx.Document()
    made.sections[0].header.paragraphs[0].text = "Internal use only"
    made.add_heading("Bus pass", 0)
    made.add_heading("Who can get it", 1)
    made.add_paragraph("You can get a pass if:")
    made.add_paragraph("you are 66 or over", "List Bullet")
    made.add_paragraph("you get one of these:", "List Bullet")
    made.add_paragraph("Rent Support", "List Bullet 2")
    table = made.add_table(2, 2)
    for cell, text in zip(table._cells, ["Zone", "Fare", "Inner", "£2"], strict=True):
        cell.text = text
    made.save(path := tmp_path / "download.txt")
    markdown = (
        "# Bus pass\n## Who can get it\nYou can get a pass if:\n- you are 66 or over\n"
        "- you get one of these:\n  - Rent Support\n\n| Zone | Fare |\n|---|---|\n| Inner | £2 |"
    )
    assert layout(read(path)) == layout(parse_document(markdown, "pass.md"))


def test_automatic_numbers_count_restart_and_nest(word):
    path = word(
        item("These terms apply to staff."),
        item("You qualify if:", 1),
        item("you are 18; and", 2),
        item("you are either:", 2),
        item("a carer; or", 3),
        item("a parent.", 3),
        item("You do not qualify if:", 1),
        item("you have left.", 2),
        item("Claims close in May.", 0, number=2),
    )
    assert [(block.depth, block.label) for block in read(path).blocks] == [
        *[(1, "1"), (2, "1.1"), (3, "a"), (3, "b"), (4, "i"), (4, "ii"), (2, "1.2"), (3, "a"), (1, "7")]
    ]


def test_a_clause_in_a_heading_style_is_no_heading(word):
    style = '<w:pStyle w:val="Heading{}"/>'.format
    path = word(
        item("Leave", settings=style(1)), item("You get leave if you are a parent.", 1, settings=style(2))
    )
    assert [(block.kind, block.label) for block in read(path).blocks] == [("heading", "1"), ("item", "1.1")]


def test_deleted_moved_struck_and_hidden_words_are_left_out(word):
    path = word(
        para(
            "You must be ",
            "<w:del><w:r><w:delText>60</w:delText></w:r></w:del>",
            f"<w:ins>{run('66')}</w:ins><w:moveFrom>{run(' and rich')}</w:moveFrom>",
            run(" and tall", "<w:strike/>"),
            run(" and thin", "<w:dstrike/>"),
            run(" (check this)", "<w:vanish/>"),
            run(" and bold", '<w:rStyle w:val="Gone"/>'),
            "<w:r><w:instrText>REF x</w:instrText></w:r>",
            "<w:moveTo>" + run(" or over", '<w:strike w:val="0"/>') + "</w:moveTo>",
            settings="<w:rPr><w:del/></w:rPr>",
        ),
        para(" to apply."),
        item("You live here."),
        item(f"<w:del>{run('You own a car.')}</w:del>", settings="<w:rPr><w:del/></w:rPr>"),
        item("You rent."),
        styles='<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>',
    )
    assert [(block.label, block.text) for block in read(path).blocks] == [
        ("", "You must be 66 or over to apply."),
        ("1", "You live here."),
        ("2", "You rent."),
    ]


def test_controls_boxes_and_footnotes_are_read_without_splitting_a_list(word):
    box = f"<w:txbxContent>{para('Students cannot apply.')}</w:txbxContent>"
    drawing = f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    drawing += "</mc:AlternateContent></w:r>"
    control = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
    path = word(
        control("", para("You can apply if:", drawing)),
        item(run("you earn under £500") + '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        item(run("you are ") + control("", run("18")) + control("<w:showingPlcHdr/>", run("Click here"))),
        para("Apply by post."),
        footnotes=f'<w:footnote w:id="2">{para("Tips do not count.")}</w:footnote>',
    )
    assert texts(path) == [
        *["You can apply if:", "you earn under £500", "you are 18"],
        *["Students cannot apply.", "Apply by post.", "Tips do not count."],
    ]


def test_merged_cells_are_repeated_as_in_html_and_deleted_rows_go(word):
    merged = '<w:tcPr><w:vMerge w:val="{}"/></w:tcPr>'.format
    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + para("Free")
    rows = [
        row("Age", "Zone", "Fare"),
        row(merged("restart") + para("Adult"), "Inner", "£2"),
        row("Old", "Old", "£9", settings="<w:del/>"),
        row(merged("continue") + para(), "Outer", "£3"),
        row("Child", wide),
    ]
    html = (
        "<table><tr><th>Age<th>Zone<th>Fare<tr><td rowspan=2>Adult<td>Inner<td>£2<tr><td>Outer<td>£3"
        "<tr><td>Child<td colspan=2>Free</table>"
    )
    expected = ["Age | Zone | Fare", "Adult | Inner | £2", "Adult | Outer | £3", "Child | Free | Free"]
    assert texts(word(f"<w:tbl>{''.join(rows)}</w:tbl>")) == expected
    assert [block.text for block in parse_document(html).blocks] == expected


def test_a_list_in_a_table_is_still_a_list(word):
    cell = para("You must:") + item("be 18") + item("live here")
    blocks = read(word(f"<w:tbl>{row('Eligibility', cell)}</w:tbl>")).blocks
    assert [block.kind for block in blocks] == ["heading", "paragraph", "item", "item"]


def test_pages_come_from_breaks_and_from_words_last_layout(word):
    turn = "<w:r><w:lastRenderedPageBreak/></w:r>"
    document = read(
        word(
            para("It is on one.", '<w:r><w:br w:type="page"/></w:r>'),
            para(turn, "It starts on two ", turn, "and ends on three."),
            f"<w:tbl>{row(para(turn, 'Four'), para(turn, '4'))}{row('Still', '4')}</w:tbl>",
        )
    )
    assert [document.pages[block.line] for block in document.blocks] == [1, 2, 4, 4]
    split = document.blocks[1]
    assert split.text == "It starts on two and ends on three." and document.pages[split.line_at(20)] == 3


def test_pages_are_not_guessed_where_word_never_laid_them_out(word):
    assert read(word(*[para("This sentence fills the page.")] * 200)).pages == {}


def test_a_table_of_contents_is_left_out(word):
    body = [para("Contents"), para("Leave\t2"), para("Pay\t3"), para("Leave"), para("You get 20 days.")]
    assert texts(word(*body)) == ["Leave", "You get 20 days."]


def test_the_hash_follows_the_wording(word):
    first, same, changed = (
        text_hash(read_text(word(paragraph)))
        for paragraph in (para("You are 18."), para("You ", "are 18."), para("You are 21."))
    )
    assert first == same != changed


def test_what_cannot_be_read_is_named(word, tmp_path):
    def refusal(path):
        with pytest.raises(InputError, match=path.name) as error:
            read_text(path)
        return str(error.value)

    assert "scanned" in refusal(word(para("<w:r><w:drawing><w:blip/></w:drawing></w:r>")))
    assert "no text" in refusal(word(para()))
    assert "damaged" in refusal(word("<w:p>"))
    assert "nested too deeply" in refusal(word("<w:sdt>" * 300 + "</w:sdt>" * 300))
    assert "zip bomb" in refusal(word("<w:p/>" * 4_000_001))
    path = word(para("You are 18."))
    path.write_bytes(path.read_bytes()[:-40])
    assert "damaged" in refusal(path)
    path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "old Word" in refusal(path)
    path.write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    assert "encrypted" in refusal(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    assert "not a Word document" in refusal(path)


def test_an_extract_of_a_newer_version_is_refused():
    with pytest.raises(InputError, match="newer version"):
        parse_document("%neurosym-extract 2\n1\ttext\tYou are 18.")
