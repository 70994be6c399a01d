import pytest

from neurosym.grammar.files import parse_document


def outline(text, name):
    return [f"{b.kind[0]}{b.depth}{b.label} {b.text}" for b in parse_document(text, name).blocks]


def lines_of(text, name, *words):
    blocks = parse_document(text, name).blocks
    return [next(b.line_at(b.text.index(word)) for b in blocks if word in b.text) for word in words]


@pytest.mark.parametrize("name", ["page.md", ""])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: Leave\ntags: [a]\n---\nYou get it.", ["h1 Leave", "p0 You get it."]),
        ("---\ntitle: Leave\n---\n# Own title\nYou get it.", ["h1 Own title", "p0 You get it."]),
        ("---\nYou get it.\n\n---\nAsk us.", ["p0 You get it.", "p0 Ask us."]),
        ("## 5.1 Scope\nAll *staff* are `in`.", ["h25.1 Scope", "p0 All staff are in."]),
        ('See [the form]({% page "a b" %}) ![logo](x.png){% include x %}.', ["p0 See the form ."]),
        ("See [the form][f].\n\n[f]: form.html\n\n# End", ["p0 See the form.", "h1 End"]),
        ("You are ~~60~~ 67.<!-- was\n\n65 -->", ["p0 You are 67."]),
        (
            "**Who gets it**\nYou do.\n\n**You must:**\n- apply",
            ["h1 Who gets it", "p0 You do.", "p0 You must:", "i1 apply"],
        ),
        (
            "<div>\n<h4>Scope</h4>\nIf:\n- [a](x), **or**\n- b\n</div>",
            ["h4 Scope", "p0 If:", "i1 a, or", "i1 b"],
        ),
        ("# T\nIf:\n<ul>\n<li>one</li>\n\n<li>two</li>\n</ul>", ["h1 T", "p0 If:", "i1 one", "i1 two"]),
        ("# T\nIf income <limit and age >18 &amp; ok.", ["h1 T", "p0 If income <limit and age >18 & ok."]),
        ("# T\n> If:\n> - one\n> - two", ["h1 T", "p0 If:", "i1 one", "i1 two"]),
        ("# T\nAge:\n> 18 years", ["h1 T", "p0 Age:", "i1 > 18 years"]),
        ("# T\n```\nIf:\n  - one\n```", ["h1 T", "p0 If:", "i1 one"]),
        ("| A | B |\n|---|---|\n| **1** | |", ["r0 A | B", "r0 1 | "]),
    ],
)
def test_markdown(name, text, expected):
    assert outline(text, name) == expected


def test_markdown_keeps_source_lines():
    text = "---\na: b\n---\n<!-- x\ny -->\nYou get **the\ngrant** if:\n\n- alpha\n\n|h|i|\n|-|-|\n|beta|c|"
    assert lines_of(text, "page.md", "You", "grant", "alpha", "beta") == [6, 7, 9, 13]


@pytest.mark.parametrize("name", ["page.html", ""])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<p>If:</p><li>one</li><li>two</li>", ["p0 If:", "i1 one", "i1 two"]),
        (
            "<p>If:<ul><li>one<ul><li>deep</ul><li>two</ul><p>End.",
            ["p0 If:", "i1 one", "i2 deep", "i1 two", "p0 End."],
        ),
        ("<ul><li>one</li><ul><li>deep</li></ul></ul>", ["i1 one", "i2 deep"]),
        ("<ul><li><p>One.</p><p>More.</p></li></ul>", ["i1 One.", "p1 More."]),
        ('<ol type="a" start="2"><li>one</li><li>two</li></ol>', ["i1b one", "i1c two"]),
        ("<ul><li>(a) one</li><li>(b) two</li></ul>", ["i1a one", "i1b two"]),
        ("<p>If:<br>one<br>two</p>", ["p0 If:", "i1 one", "i1 two"]),
        ("<p>If:<br>\n- one<br>\n- two</p>", ["p0 If:", "i1 one", "i1 two"]),
        ("<p>If: • one • two</p>", ["p0 If:", "i1 one", "i1 two"]),
        ("<p>If:</p><p>&bull;&nbsp;one</p><p>&bull;&nbsp;two</p>", ["p0 If:", "i1 one", "i1 two"]),
        ("<p>You live in the<br>north.</p>", ["p0 You live in the north."]),
        ("<p><b>Who gets it</b></p><p><b>You do.</b></p>", ["h1 Who gets it", "p0 You do."]),
        ("<p>Age <del>60</del><s>65</s> <ins>67</ins>, BMI < 30.</p>", ["p0 Age 67, BMI < 30."]),
        ("<p>Under £500<sup>1</sup>.</p>", ["p0 Under £500^1."]),
        ("<table><tr><th>A<th>B<tr><td><p>1</p><td>2</table>", ["r0 A | B", "r0 1 | 2"]),
        ("<p>Rates.</p><tr>A | B</tr>", ["p0 Rates.", "r0 A | B"]),
        ("<table><tr><td><h2>T</h2><p>Text.</p></td></tr></table>", ["h2 T", "p0 Text."]),
        ("<h2><button>Who</button></h2><div class=accordion-body hidden>You.</div>", ["h2 Who", "p0 You."]),
        ("<h1>T</h1><p>Offers!</p><main><p>Rule.</p></main><p>More!</p>", ["h1 T", "p0 Rule."]),
    ],
)
def test_html(name, text, expected):
    assert outline(text, name) == expected


@pytest.mark.parametrize(
    "unseen",
    [
        "<nav><ul><li>Home</li></ul></nav>",
        "<header><p>Site</p></header>",
        "<footer>Legal</footer>",
        "<script>if (a<b) write('<p>x</p>')</script>",
        "<p hidden>Old</p>",
        '<div style="display: none"><p>Old</p></div>',
        '<div role="navigation">Home</div>',
        '<div class="cookie-banner">Accept</div>',
        "<!-- <p>Old</p> -->",
    ],
)
def test_what_a_reader_of_the_page_would_skip_is_left_out(unseen):
    assert outline(f"<html><body>{unseen}<p>The rule.</p></body></html>", "page.html") == ["p0 The rule."]


def test_html_keeps_source_lines():
    text = '<script>\n\n</script><nav>\n</nav>\n\n<p\nclass="a">alpha <a\nhref="x">beta</a\n>'
    text += "\n<!--\n-->gamma</p>"
    assert lines_of(text, "page.html", "alpha", "beta", "gamma") == [7, 8, 11]


def test_an_accordions_button_is_a_heading_and_other_buttons_go():
    page = (
        '<h1>Rates</h1><div><button aria-controls="a">Ages 30 to 34</button><div id="a"><p>You pay £5.</p>'
        '</div></div><button aria-controls="b">Show more</button><button>Print</button>'
    )
    blocks = parse_document(page).blocks
    assert [(b.kind, b.text) for b in blocks[1:]] == [
        ("heading", "Ages 30 to 34"),
        ("paragraph", "You pay £5."),
    ]


def test_a_list_under_column_headings_is_one_cell():
    page = "<table><tr><th>Era<th>Service<tr><td>Peace<td><ul><li>181 days<li>a discharge, or<li>an injury"
    assert parse_document(page).blocks[1].cells == ("Peace", "181 days; a discharge, or an injury")
