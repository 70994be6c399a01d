import pytest

from neurosym.core.errors import InputError
from neurosym.grammar.files import parse_document, read_lines, read_text, text_hash

TEXT = "You qualify if:\n• you earn under £300 – that’s weekly\n• you run a café\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_way_of_saving_gives_one_text(tmp_path, encoding, newline):
    path = tmp_path / "rules.txt"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(path) == TEXT
    assert list(read_lines(path)) == TEXT.splitlines()


def test_a_file_that_mixes_encodings_keeps_both_parts(tmp_path):
    path = tmp_path / "rules.txt"
    path.write_bytes("café ".encode() + "£5".encode("cp1252"))
    assert read_text(path) == "café £5"


@pytest.mark.parametrize("encoding", ["iso-8859-15", "utf-8"])
def test_a_declared_charset_is_used_unless_the_file_is_utf8(tmp_path, encoding):
    path = tmp_path / "page.html"
    path.write_bytes('<meta charset="iso-8859-15"><p>under €500</p>'.encode(encoding))
    assert "under €500" in read_text(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n\t", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (bytes(5000), "binary"),
        (b"text " * 2000 + b"\0", "binary"),
        (b"%PDF-1.7\n", "PDF"),
        (b"PK\x03\x04rest", "Word"),
        (b"{\\rtf1 text}", "Rich Text"),
        ("rules".encode("utf-16")[:-1], "not valid utf-16"),
        (b"a" * 5_000_001, "over 5 MB"),
        (b"a" * 11_000_000, "over 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_refused_by_name(tmp_path, data, message):
    path = tmp_path / "rules.txt"
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"rules.txt.*{message}"):
        read_text(path)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_text(tmp_path / "nowhere.md")
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \u200b\n", "is empty"),
        ("£" * 2_500_001, "over 5 MB"),
        ("a\0b", "binary"),
        ("<html><nav>Home</nav></html>", "no text"),
        ("- a\n" * 200_001, "over 200,000 lines"),
    ],
    ids=lambda value: value[:12],
)
def test_a_string_gets_the_same_checks(text, message):
    with pytest.raises(InputError, match=message):
        parse_document(text)


def test_the_hash_follows_the_words_and_not_the_saving():
    saved = "\ufeff" + TEXT.replace("\n", " \r\n").replace("under ", "under\xa0").replace("é", "e\u0301")
    assert text_hash(saved) == text_hash(TEXT.rstrip())
    assert text_hash(TEXT.replace("300", "301")) != text_hash(TEXT)
