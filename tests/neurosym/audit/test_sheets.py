import zipfile
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pytest

from neurosym.audit.cells import Conventions, read_fact
from neurosym.audit.columns import FactColumn
from neurosym.core.errors import InputError
from neurosym.core.quantity import Limit

TODAY = date(2025, 6, 15)
MONEY = FactColumn("income", (Limit("income", "GBP/year"),))
BORN = FactColumn("birth_date", (Limit("age", "years"),))
CLEAN = "id,decision,resident,income,car\na,yes,yes,32000.25,no\nb,yes,no,,\nc,inquire,,32000.75,yes\n"


def outcome(done):
    return [(row["id"], row["finding"], row["deciding_clause"]) for row in done.rows]


def workbook(*rows, formats=()):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet("Cases")
    for row in rows:
        sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save("cases.xlsx")
    return Path("cases.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffsep=;\r\nDecision;March\r\n;;\r\nID;Decision;Resident?;INCOME;Car (Y/N);\r\n"
        "a;Approved;Y;32.000,25;N;\r\n;;;;;\r\nb;APPROVED;FALSCH;n/a\r\nc;Pending;;32 000,75;TRUE;\r\n\r\n",
        "car\tid\tYou live in Saltby\tincome\tdecision\n0\ta\t1\t£32,000.25\tY\n\tb\t0\t\tgranted\n"
        "car\tid\tYou live in Saltby\tincome\tdecision\n1\tc\t?\t3.200075E+04\ton hold",
        'id, decision, resident, salary, car\n"a" , yes, yes, "32,000.25", no\n'
        "b,yes,no\nc,inquire,,32000.75,yes",
        '{"ID": "a", "decision": true, "facts": {"resident": true, "income": 32000.25}, "car": "N"}\n\n'
        '{"id": "b", "decision": "yes", "resident": false, "car": null}\n'
        '{"id": "c", "decision": "inquire", "facts": {"income": "£32,000.75", "car": true}}',
    ],
)
def test_however_it_was_saved_it_gives_the_same_findings(audit, text):
    clean, saved = outcome(audit(CLEAN)), audit(text)
    assert outcome(saved) == clean and "warning" not in saved.err


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings(audit, encoding):
    Path("in.csv").write_bytes("id,decision,income\nZoë,no,£40000\n".encode(encoding))
    assert outcome(audit(Path("in.csv")))[0][:2] == ("Zoë", "supported")


def test_a_workbook_gives_its_values_as_they_are_shown(audit):
    Path("p.rules").write_text(
        "rules 1\nresult r: R\n  adult: You are 18 or over\n  hurt: Hurt {limit harm >= 40 %}\n  car: A car"
    )
    rows = [
        ["Decisions"],
        [],
        ["id", "decision", "DOB", "harm", "car"],
        [7.0, True, datetime(1990, 2, 1), 0.4, 1],
    ]
    rows += [[8, "no", None, "=1/2", False], [9, "no", None, "#DIV/0!"], [10, "pending", None, None, True]]
    done = audit(workbook(*rows, formats=[("D4", "0%"), ("D7", "0%")]), rules="p.rules")
    assert done.findings == ["supported", "error", "error", "supported"]
    assert done.facts[0] == {"birth_date": "1990-02-01", "harm": "40%", "car": True}
    assert (done.records[0]["id"], done.records[0]["row"]) == (7, 4)
    assert "no saved value" in done.rows[1]["note"] and "#DIV/0!" in done.rows[2]["note"]
    assert "Its sheets are: Sheet, Cases" in audit(Path("cases.xlsx"), "--sheet", "x").err


@pytest.mark.parametrize(
    "cell",
    "13/02/1990|2/13/1990|13.2.90|1990/2/13|13-Feb-90|13th of February 1990|Tue, Feb 13, 1990|19900213"
    "|1990-02-13T23:10:00Z|2/13/1990 12:00:00 AM|'1990-02-13".split("|"),
)
def test_spellings_of_a_date(cell):
    assert read_fact(cell, BORN, Conventions(), TODAY) == "1990-02-13"


@pytest.mark.parametrize(
    ("cell", "message"), [("01/02/1990", "two ways"), ("1-Feb-20", "1920 or 2020"), ("31/02/1990", "no such")]
)
def test_a_doubtful_date_is_named(cell, message):
    with pytest.raises(InputError, match=message):
        read_fact(cell, BORN, Conventions(), TODAY)


def test_other_rows_do_not_settle_the_order_of_a_date_but_the_flag_does(audit):
    text = "id,decision,date of birth,as of\na,no,25/03/2010,\nb,no,01/07/2007,1 March 2025"
    done = audit(text)
    assert done.findings[1] == "error" and "'01/07/2007'" in done.err and "--date-order" in done.err
    assert audit(text, "--date-order", "dmy").findings[1] == "supported"
    assert "There is no such date" in audit(text, "--date-order", "mdy").rows[0]["note"]


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("1.234", "comma", "1234"),
        ("1,234", "comma", "1.234"),
        ("1,234 a month", "point", "1234 a month"),
        ("£1,234", None, "£1234"),
        ("1'234.50", None, "1234.50"),
        ("1,20,000", None, "120000"),
        ("0,125", None, "0.125"),
        ("(£500)", None, "-£500"),
        ("1,23,4", "point", "1,23,4"),
    ],
)
def test_spellings_of_a_number(cell, decimal, value):
    assert read_fact(cell, MONEY, Conventions(decimal=decimal), TODAY) == value


def test_a_number_that_reads_two_ways_needs_other_numbers_or_the_flag(audit):
    text = "id;decision;income\na;no;40.000\n"
    assert "may be 40.000 or 40000" in audit(text).rows[0]["note"]
    assert audit(text, "--decimal", "comma").findings == ["supported"]
    assert audit(text + "b;no;12,5").findings[0] == "supported"
    assert audit('id,decision,income\na,no,"40,000"\nb,no,"12,34"').findings[0] == "error"


def test_what_matches_nothing_is_named_and_can_be_mapped(audit):
    text = "Ref,Outcome,decision,residnt,Age (partner),Income (£ a month),Officer\n"
    text += "1,no,x,n,12,2900,Jo\n1,no,x,,,1,"
    mapped = ["--column", "ref=id", "--column", "Outcome=decision"]
    done = audit(text, *mapped)
    assert done.facts[0] == {"income": "2900 £ a month"} and done.findings == ["supported", "unsupported"]
    for words in ("'residnt' matches nothing", "If it is resident", "'Age (partner)'", "'1' is repeated"):
        assert words in done.err
    assert done.rows[1]["note"] == "Row 2 has the same id."
    done = audit(text, *mapped, "--column", "residnt=Resident", "--column", "Officer=")
    assert done.facts[0]["resident"] is False and "Officer" not in done.err


def test_a_row_of_totals_is_named_and_left_out(audit):
    done = audit("id,decision,income\nTotal,no,40000\nTotal:,,40000")
    assert (done.status, done.findings) == (0, ["supported"]) and "left out: 3." in done.err


def test_a_stray_quote_or_comma_costs_only_its_own_row(audit):
    done = audit('id,decision,age\na,no,"12\nb,no,12\n"c\nc",no,"12"\nd,no,1,2\ne,no,"12')
    assert done.findings == ["error", "supported", "supported", "error", "error"]
    assert [record["row"] for record in done.records] == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (" \n", (), "is empty"),
        ("id,outcome,age\n1,no,3", (), "Row 1 has: id, outcome, age"),
        ("id,decision,age\n", (), "no cases"),
        ("id,decision,notes\n1,no,x", (), "no 'scenario'"),
        ("id,decision,age,Age\n1,no,3,4", (), "'age' and 'Age' both give age"),
        ("id,decision,age\n1,no,3", ("--column", "years=age"), "no such column"),
        ("id,decision,age,x\n1,no,3,y", ("--column", "x=cars"), "If it is car"),
        ("id,decision,age\n1,no,3", ("--result", "x"), "no result 'x'"),
        ("id,decision,age\n1,no,3", ("--model", "./none"), "does not exist"),
        ('[{"id": 1}]', (), "not JSON Lines"),
        ("PK\x03\x04junk", (), "damaged workbook"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_nothing_is_written(audit, text, arguments, message):
    done = audit(text, *arguments)
    assert done.status == 2 and message in done.err and not Path("out").exists()


def test_a_workbook_that_unpacks_too_far_is_refused(audit, monkeypatch):
    monkeypatch.setattr("neurosym.audit.workbook.MAX_SHARED_BYTES", 1000)
    assert "Save it as CSV" in audit(workbook(["id", "decision"])).err
    with zipfile.ZipFile("a.ods", "w") as archive:
        archive.writestr("content.xml", "")
    assert "not an XLSX workbook" in audit(Path("a.ods")).err
