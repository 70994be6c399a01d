"""Each expected block reads "kind and depth [label] text"."""

import textwrap

import pytest

from neurosym.core.errors import InputError
from neurosym.grammar.files import parse_document

TYPED = pytest.mark.parametrize("name", ["rules.txt", "rules.md", ""])
LEAD = "You can get the grant if:"
ITEMS = ["you live here", "you are 67 or over; or", "you get Rent Support"]
LIST = [f"p0 {LEAD}", *(f"i1 {item}" for item in ITEMS)]


def outline(text, name=""):
    return [
        f"{b.kind[0]}{b.depth} {f'[{b.label}] ' if b.label else ''}{b.text}"
        for b in parse_document(text, name).blocks
    ]


def shape(text, name=""):
    return " ".join(f"{b.kind[0]}{b.depth}{b.label}" for b in parse_document(text, name).blocks)


@TYPED
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    "bullet",
    [
        "- ",
        "* ",
        "• ",
        "•\t",
        "•",
        "– ",
        "o ",
        "o\t",
        "▪ ",
        "§ ",
        "\uf0b7\t",
        "    - ",
        "\t• ",
        "-\xa0",
        "•\n",
    ]
    + ["", "  ", "\t", "- [ ] "],
)
def test_every_bullet_gives_one_list(name, gap, bullet):
    assert outline(gap.join([LEAD, *(bullet + item for item in ITEMS)]), name) == LIST


@TYPED
@pytest.mark.parametrize("style", ["{}. ", "({}) ", "{}) ", "{}.\t"])
@pytest.mark.parametrize("labels", ["1 2 3", "a b c", "A B C", "i ii iii"])
def test_numbers_and_letters_become_labels(name, style, labels):
    pairs = list(zip(labels.split(), ITEMS, strict=True))
    text = "\n".join([LEAD, *(style.format(label) + item for label, item in pairs)])
    assert outline(text, name) == [LIST[0], *(f"i1 [{label}] {item}" for label, item in pairs)]


LAW = """\
12. (1) An applicant qualifies if the applicant -
        (a) has lived here; and
        (b) either -
              (i)  works; or
              (ii) is married; and
        (c) applies.

    (2) Despite paragraph (1), a prisoner does not qualify.

13. An applicant works if the applicant -
        (a) is employed.
"""


@TYPED
@pytest.mark.parametrize(
    "text", [LAW, "\n".join(map(str.strip, LAW.split("\n"))), LAW.replace(". (1)", ".—(1)")]
)
def test_legal_numbering_nests_with_or_without_indentation(name, text):
    assert shape(text, name) == "i112(1) i2a i2b i3i i3ii i2c i112(2) i113 i2a"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(g) one;\n(h) two;\n(i) three;\n(j) four.", "i1g i1h i1i i1j"),
        ("(g) one;\n(h) two;\n(i) three.", "i1g i1h i1i"),
        ("(h) either:\n(i) one; or\n(ii) two;\n(i) three.", "i1h i2i i2ii i1i"),
        ("If:\n•\tone of\no\tfirst\n§\tdeep\no\tsecond\n•\tother", "p0 i1 i2 i3 i2 i1"),
        ("If:\n* either:\n** first, or\n** second\n* other", "p0 i1 i2 i2 i1"),
        ("If:\n- one\n* two\n- three", "p0 i1 i1 i1"),
        ("If:\n1. one of:\n   (a) first\n   (b) second\n      - deep\n2. other", "p0 i11 i2a i2b i3 i12"),
        ("If:\n(a) one of:\n   - first\n   - second\n(b) other", "p0 i1a i2 i2 i1b"),
        ("If:\n  9. one\n 10. two", "p0 i19 i110"),
        ("If:\n(a) (i) one, or\n(ii) two\n(b) other", "p0 i1a i2i i2ii i1b"),
        ("If:\n- one\n\n  More on one.\n- two\n\nAfterwards.", "p0 i1 p1 i1 p0"),
        ("If:\n- you get one of:\n    Rent Support\n    Top-Up\n- you apply", "p0 i1 i2 i2 i1"),
        ("If:\nyou live here\nyou are old\nYou cannot get it if you are barred.", "p0 i1 i1 p0"),
        ("If:\nyou live here\nyou are old\n\nHow to apply\n\nWrite to us.", "p0 i1 i1 h1 p0"),
        ("Inclusion criteria\nAged 18 or over\nDiabetes\nExclusion criteria\nSmoker", "h1 i1 i1 h1 i1"),
        ("Inclusion criteria\n1. Adult\n\nExclusion criteria\n1. Smoker\n\nAsk us.", "h1 i11 h1 i11 p0"),
        ("Inclusion:\n1. Adult\n\n2. Type 2 diabetes\n\nAsk the nurse.", "p0 i11 i12 p0"),
        ("Note:\n\nThe office is closed on Mondays.\n\nWrite to us.", "p0 p0 p0"),
        ("You get A if you are old.\nYou get B if you are young.\nAsk us.", "p0 p0 p0"),
        ("J. Smith decides each claim.\n\n7.5 mg is the limit.\n\n§ 12 applies.", "p0 p0 p0"),
        ("7. OVERTIME\nStaff get it.\n\n8. MEALS\n\nStaff get them.", "h17 p0 h18 p0"),
        ("C1. What is covered\n\nTheft is.\n\nC2. What is not covered\n\nLoss is not.", "h1C1 p0 h1C2 p0"),
        ("5. Study population\n5.1 Inclusion criteria\n1. Adult\n2. Diabetic", "h15 h25.1 i11 i12"),
        ("Grant\n=====\n\nWho gets it\n-----------\nYou do.\n\n-----\n\nAsk us.", "h1 h2 p0 p0"),
        ("Winter Warmth Grant\n\nIt helps.\n\nWho can get it\n\nYou can.", "h1 p0 h2 p0"),
        ("You must:\n- be 18\n- live here\nunless you own a car.", "p0 i1 i1 p0"),
        ("You must:\nBe 18.\nLive in Wales.\nHow to apply\nCall us.", "p0 i1 i1 h1 p0"),
        ("Inclusion:\n\nAge over 18\n\nHIV NEGATIVE\n\nExclusion:\n\nPregnancy", "p0 i1 i1 p0 i1"),
        ("You qualify if you earn\n£300 or less.", "p0"),
        ("To qualify you must\n- live here\n- be old", "p0 i1 i1"),
        ("Amounts are below.\nDevice\tPayment\nPhone\t£450", "p0 r0 r0"),
    ],
)
@TYPED
def test_structure(name, text, expected):
    assert shape(text, name) == expected


@TYPED
def test_a_connective_on_its_own_line_ends_the_item_before(name):
    assert outline("If:\n- one\nOR\n- two", name) == ["p0 If:", "i1 one OR", "i1 two"]


PAGE = [
    ("", "The grant is run by Harrowmere Borough Council for its residents. It is paid once a year - in "
     "December - and never taken back. Claims under paragraph (2) are paid in 2025. Nobody is paid twice."),
    ("", "You can get the Winter Warmth Grant for your home if all of the following apply to you:"),
    ("(a) ", "you have lived in Harrowmere or in Oxbeck for at least 5 years before the day you claim; and"),
    ("(b) ", "you get Pension Top-Up, Rent Support or Daily Living Allowance from the Council."),
]  # fmt: skip


@TYPED
@pytest.mark.parametrize("hanging", [True, False])
def test_wrapping_at_any_width_changes_nothing(name, hanging):
    expected = outline("\n\n".join(marker + text for marker, text in PAGE), name)
    for width in range(40, 101):
        wrapped = [
            textwrap.fill(marker + text, width, subsequent_indent=" " * len(marker) * hanging)
            for marker, text in PAGE
        ]
        assert outline("\n\n".join(wrapped), name) == expected, width


@TYPED
def test_each_word_knows_its_source_line(name):
    block = parse_document("\n\nIf:\n- you live in the\n  north of the\n  county", name).blocks[1]
    assert [block.line_at(block.text.index(word)) for word in ("you", "north", "county")] == [4, 5, 6]


def test_a_document_in_capitals_is_not_all_headings():
    text = (
        "WINTER GRANT\n\nYOU CAN GET THE GRANT IF YOU ARE OLD AND LIVE IN THE\nNORTH\n\n"
        "YOU MUST:\n(A) LIVE HERE\n(B) RENT\n\nYOU CANNOT GET IT IF YOU ARE BARRED\n\nASK US."
    )
    assert shape(text) == "h1 p0 p0 i1A i1B p0 p0"


def test_invisible_characters_go_and_curly_quotes_stay():
    assert outline("\x1b[32mYou\xa0qual\u200bify if you’re “reg\xadistered”.") == [
        "p0 You qualify if you’re “registered”."
    ]


@pytest.mark.parametrize(
    "nest",
    [
        lambda depth: "".join(f"{'  ' * n}- item\n" for n in range(depth)),
        lambda depth: "# Title\n" + "".join(f"{'  ' * n}- item\n" for n in range(depth)),
        lambda depth: "<ul><li>item" * depth,
    ],
)
def test_nesting_is_read_to_100_and_refused_beyond(nest):
    assert parse_document(nest(100)).blocks[-1].depth == 100
    for depth in (101, 1000):
        with pytest.raises(InputError, match="nested more than"):
            parse_document(nest(depth))


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Vous pouvez obtenir la prime si vous avez plus de 67 ans.", True),
        ("Sie erhalten den Zuschuss, wenn Sie über 67 sind und in der Stadt wohnen.", True),
        ("Puede recibir la ayuda si tiene más de 67 años.", True),
        ("Вы можете получить пособие, если вам больше 67 лет.", True),
        ("如果您年满67岁，可以领取补助。", True),
        (
            "Inclusion:\n- ECOG 0-1\n- ANC ≥ 1.5\n- de novo AML\n- β-blocker naïve\n- ALT, LA, ET normal",
            False,
        ),
        ("You qualify if you live in Los Angeles, Las Vegas or El Paso.", False),
    ],
)
def test_only_other_languages_get_a_warning(text, foreign):
    assert any("English" in warning for warning in parse_document(text).warnings) == foreign


def test_a_number_ending_in_zero_heads_its_paragraphs():
    text = "2.0 Eligibility\n\n2.1 You must be 18.\n\n3.0 Temporary Housing\n\n3.1 You can get a flat."
    assert [block.kind for block in parse_document(text).blocks] == ["heading", "item", "heading", "item"]
