import json
from datetime import date
from pathlib import Path

import pytest

from neurosym.cases import BadCase, read_cases, read_examples
from neurosym.core.case import Case, Turn
from neurosym.core.errors import InputError

ROW = {
    "id": "a1",
    "rules": "docs/grant.md",
    "question": "Can I get it?",
    "scenario": "I earn £90.",
    "history": [{"question": "Do you live here?", "answer": True}],
    "facts": {"care_home": False, "age": 70},
    "result": "grant",
    "as_of": "2025-04-06",
    "assume_no_exclusions": True,
    "tags": ["ignored"],
}


def saved(tmp_path, *lines, encoding="utf-8"):
    path = tmp_path / "cases.jsonl"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_field_in_any_encoding(tmp_path, encoding):
    path = saved(tmp_path, "", json.dumps(ROW, ensure_ascii=False), "  ", encoding=encoding)
    assert list(read_cases(path)) == [
        Case(
            tmp_path / "docs/grant.md",
            "Can I get it?",
            "I earn £90.",
            (Turn("Do you live here?", "yes"),),
            {"care_home": False, "age": 70},
            "grant",
            date(2025, 4, 6),
            True,
            "a1",
        )
    ]


def test_default_rules_serve_only_the_rows_that_name_none(tmp_path):
    path = saved(tmp_path, '{"rules_text": "A\u2028B"}', '{"rules": null, "scenario": null}')
    assert [case.rules for case in read_cases(path, Path("own.md"))] == ["A\u2028B", Path("own.md")]


def test_a_fact_given_twice_keeps_both_values(tmp_path):
    (case,) = read_cases(saved(tmp_path, '{"rules": "r", "facts": {"a": true, "a": false, "b": 1, "b": 1}}'))
    assert case.facts == {"a": (True, False), "b": 1}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ('"question": "Q"', "no rules"),
        ('"rules": "r", "rules_text": "T"', "not both"),
        ('"rules": 5', "'rules' must be text"),
        ('"rules": "r", "rules": "s"', "given twice"),
        ('"rules": "r", "history": ["yes"]', "'history' must be"),
        ('"rules": "r", "history": [{"question": "Q"}]', "'history' must be"),
        ('"rules": "r", "facts": ["a"]', "'facts' must be"),
        ('"rules": "r", "facts": {"a": [1]}', "fact 'a'"),
        ('"rules": "r", "facts": {"a": NaN}', "fact 'a'"),
        ('"rules": "r", "as_of": "01/02/2024"', "year-month-day"),
        ('"rules": "r", "assume_no_exclusions": "no"', "true or false"),
    ],
)
def test_a_bad_row_keeps_its_id_and_the_next_is_read(tmp_path, fields, message):
    bad, good = read_cases(saved(tmp_path, "", f'{{"id": 7, {fields}}}', '{"rules": "r"}'))
    assert (type(bad), bad.id, type(good)) == (BadCase, 7, Case)
    assert bad.error.startswith("Line 2") and message in bad.error


@pytest.mark.parametrize("line", ["{oops", "[1]", '{"id": [1], "rules": "r"}', "[" * 5000, "9" * 5000])
def test_a_row_that_is_no_case_has_no_id(tmp_path, line):
    (bad,) = read_cases(saved(tmp_path, line))
    assert (type(bad), bad.id) == (BadCase, None)


@pytest.mark.parametrize(("text", "message"), [("\n", "is empty"), ('[{"id": 1}]', "not JSON Lines")])
def test_a_file_that_holds_no_lines_of_cases_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        list(read_cases(saved(tmp_path, text)))


def test_labels_that_are_missing_differ_from_empty_ones(tmp_path):
    labels = {"decision": "Inquire", "to_check": [], "evidence": [{"question": "Q", "answer": "no"}]}
    full, bare = read_examples(
        saved(tmp_path, json.dumps(ROW | labels), json.dumps(ROW | {"decision": "no"}))
    )
    assert (full.decision, full.to_check, full.evidence) == ("inquire", (), (Turn("Q", "no"),))
    assert (bare.decision, bare.to_check, bare.evidence) == ("no", None, None)


@pytest.mark.parametrize("labels", [{}, {"decision": "maybe"}, {"decision": "no", "to_check": [1]}])
def test_a_bad_label_stops_the_reading(tmp_path, labels):
    with pytest.raises(InputError, match="cases.jsonl, line 1"):
        read_examples(saved(tmp_path, json.dumps(ROW | labels)))
