"""Decisions, truth values, numbers and dates as spreadsheets spell them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from dateutil.parser import parserinfo

from neurosym.audit.columns import FactColumn, fold
from neurosym.core.errors import InputError
from neurosym.grammar.files.decoding import normalise

# Spreadsheets write TRUE and FALSE in their own language.
_TRUTH = dict.fromkeys("yes y true t ✓ ✔ ☑ wahr vrai verdadero vero waar".split(), True) | dict.fromkeys(
    "no n false f ✗ ✘ falsch faux falso onwaar".split(), False
)
_BITS = {"1": True, "1.0": True, "0": False, "0.0": False}
_UNKNOWN = frozenset(("", "?", "-", "–", "—", "unknown", "not known", "n/a", "na", "null", "nan"))
_DECISIONS = {
    word: decision
    for decision, words in {
        "yes": "approved approve accepted accept granted grant awarded allowed eligible qualified "
        "passed pass",
        "no": "denied deny rejected reject refused refuse declined decline disallowed ineligible failed fail "
        "not_approved not_eligible",
        "inquire": "inquire enquire pending deferred undecided on_hold in_review under_review more_info "
        "more_information_needed more_info_needed needs_info",
        "irrelevant": "irrelevant",
        "conflict": "conflict",
    }.items()
    for word in words.split()
}

_NUMBER = re.compile(r"\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*")
_SCIENTIFIC = re.compile(r"-?\d+(?:[.,]\d+)?e[-+]?\d{1,2}", re.IGNORECASE)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# Groups of two are the Indian way: 1,20,000.
_SPELLINGS = {
    "point": re.compile(r"(\d+|[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3}|(?:[, '’]\d{3})+))(?:\.(\d+))?"),
    "comma": re.compile(r"(\d+|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?"),
}

_AROUND_DATE = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
    r"|,?[ t]\d\d?:\d\d[\d:.]*(?: ?[ap]m)? ?(?:z|utc|[-+][\d:]+)?$"
)
_DAY, _YEAR, _GAP = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{4}|\d\d)", "[-/., ]"
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<year>\d{{4}}){_GAP}(?P<month>\d\d?|[a-z]+){_GAP}{_DAY}",
        rf"{_DAY}{_GAP}*(?:of )?(?P<month>[a-z]+){_GAP}*{_YEAR}",
        rf"(?P<month>[a-z]+){_GAP}*{_DAY}{_GAP}+{_YEAR}",
        rf"(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?{_YEAR}",
    )
]
_COMPACT_DATE = re.compile(r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)")
_MONTHS = parserinfo()
_OLDEST = 110


@dataclass(frozen=True)
class Conventions:
    """How a file writes what can be read in two ways. None means that such a cell is an error."""

    date_order: str | None = None
    decimal: str | None = None


def read_decision(cell: Any) -> str:
    word = fold(_text(cell))
    if (truth := (_TRUTH | _BITS).get(word)) is not None:
        return "yes" if truth else "no"
    if word not in _DECISIONS:
        raise InputError(
            f"{cell!r} is not a decision. Write yes, no or inquire, or approved, denied or pending."
        )
    return _DECISIONS[word]


def read_fact(cell: Any, column: FactColumn, conventions: Conventions, as_of: date) -> Any:
    """The cell as a value that `--fact` would take. What is not recognised is left for that to refuse."""
    if isinstance(cell, list | tuple | dict):
        raise InputError("Give one value: true, false, a number or text.")
    text = _text(cell)
    word = text.lower()
    if word in _UNKNOWN:
        return None
    if (truth := _TRUTH.get(word.rstrip("."))) is not None:
        return truth
    if not column.limits:
        return _BITS.get(word, text)
    if column.takes_dates and (day := read_date(text, conventions, as_of, column)):
        return day.isoformat()
    if not isinstance(cell, str):
        return f"{Decimal(text):f} {column.unit}" if column.unit else cell
    text = _plain_numbers(text, conventions.decimal)
    return f"{text} {column.unit}" if column.unit and _NUMBER.fullmatch(text.removeprefix("-")) else text


def decimal_marks(cell: Any) -> Iterator[str]:
    """The decimal mark of each number in a cell that can be read in one way only."""
    if isinstance(cell, str):
        for number in _NUMBER.findall(_text(cell)):
            if len(readings := _readings(number)) == 1:
                yield from readings


def read_date(
    cell: Any, conventions: Conventions, as_of: date, column: FactColumn | None = None
) -> date | None:
    """None if the cell is not written as a whole date. `column` is None where it can be nothing else."""
    text = _text(cell)
    bare = _AROUND_DATE.sub("", text.lower())
    patterns = [*_DATES, _COMPACT_DATE] if column is None or column.is_date else _DATES
    parts = next((match.groupdict() for pattern in patterns if (match := pattern.fullmatch(bare))), None)
    if parts is None:
        return None
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        order = conventions.date_order or ("dmy" if first > 12 else "mdy" if second > 12 else None)
        if order is None and first != second:
            raise InputError(
                f"The date {text!r} can be read in two ways. "
                "Give --date-order dmy or mdy, or write YYYY-MM-DD."
            )
        day, month = (second, first) if order == "mdy" else (first, second)
    else:
        day = int(parts["day"])
        month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.month(parts["month"]) or -1
        if month < 0:
            return None
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = _full_year(year, text, as_of, column is not None and column.is_birth_date)
    try:
        return date(year, month, day)
    except ValueError:
        raise InputError(f"There is no such date as {text!r}.") from None


def _full_year(short: int, text: str, as_of: date, birth: bool) -> int:
    latest = as_of.year - (as_of.year - short) % 100
    if not birth:
        return latest if as_of.year - latest < 70 else latest + 100
    if as_of.year - latest + 100 <= _OLDEST:
        raise InputError(f"The year of {text!r} may be {latest - 100} or {latest}. Write all four digits.")
    return latest


def _text(cell: Any) -> str:
    text = " ".join(normalise(str(cell)).split())
    # The two ways of making a spreadsheet keep a cell as text.
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


def _readings(number: str) -> dict[str, str]:
    """The number with a decimal point and no grouping, under each decimal mark that it fits."""
    matches = {mark: spelling.fullmatch(number) for mark, spelling in _SPELLINGS.items()}
    return {
        mark: re.sub(r"\D", "", match[1]) + (f".{match[2]}" if match[2] else "")
        for mark, match in matches.items()
        if match
    }


def _plain_numbers(text: str, decimal: str | None) -> str:
    text = text.replace("−", "-").removeprefix("+")
    text = re.sub(r"^\((.*\d.*)\)$", r"-\1", re.sub(r"^([£$€]) ?-", r"-\1", text))
    if _SCIENTIFIC.fullmatch(text):
        return f"{Decimal(text.replace(',', '.')):f}"

    def plain(match: re.Match[str]) -> str:
        readings = _readings(match[0])
        if not _EITHER.fullmatch(match[0]):
            return next(iter(readings.values()), match[0])
        # Nobody writes pounds or dollars to three places after a comma.
        mark = decimal or ("point" if "," in match[0] and text.lstrip("-")[:1] in "£$" else None)
        if mark is None:
            raise InputError(
                f"{match[0]!r} may be {' or '.join(readings.values())}. "
                "Give --decimal point or --decimal comma."
            )
        return readings[mark]

    return _NUMBER.sub(plain, text)
