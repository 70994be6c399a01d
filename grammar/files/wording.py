"""What the first and last words of a line say about the layout."""

import re

CONNECTIVES = frozenset({"and", "or", "and/or", "but", "plus"})
# No sentence, item or title ends with one of these.
_DANGLING = frozenset(
    "a an the of than least your their our its my his per no at from between into whose within".split()
)
_UNFINISHED = _DANGLING | CONNECTIVES | frozenset("to in on by for with as is are be have has not".split())
_LEADING = frozenset("if when unless where that must you they who either both following include".split())
_LIST_TITLES = frozenset("criteria requirements conditions exclusions inclusions inclusion exclusion".split())
_REFERENCES = frozenset(
    "paragraph paragraphs subparagraph sub-paragraph section sections subsection regulation regulations "
    "clause clauses article rule schedule item page".split()
)
_QUESTION_WORDS = frozenset("who who's who’s what what's what’s when where why how which if".split())
_CLAUSE_WORDS = frozenset(
    "if unless provided must shall may can cannot can't can’t will is are have has get gets qualify "
    "qualifies you i we they".split()
)
_CLOSERS = "\"'”’)]"


def last_word(text: str) -> str:
    return "".join(text.rsplit(None, 1)[-1:]).lower()


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?")) and last_word(text) not in ("e.g.", "i.e.")


def ends_item(text: str) -> bool:
    """Whether it ends as a list's items do when another follows."""
    return text.endswith((";", ",")) or last_word(text) in CONNECTIVES


def leads_in(text: str) -> bool:
    return text.endswith((":", ":-", " -", "–", "—", "--"))


def names_list(text: str) -> bool:
    """Whether it is a title such as "Inclusion criteria", which needs no colon to introduce a list."""
    return last_word(text) in _LIST_TITLES and len(text.split()) <= 4 and not is_clause(text)


def dangles(text: str) -> bool:
    # "Hepatitis A" and "Smoker: No" are complete.
    word = "".join(text.rsplit(None, 1)[-1:])
    return word in _DANGLING or (text.isupper() and word.lower() in _DANGLING - {"a", "no"})


def is_unfinished(text: str) -> bool:
    return text.endswith(",") or last_word(text) in _UNFINISHED


def awaits_list(text: str) -> bool:
    return leads_in(text) or last_word(text) in _LEADING


def awaits_number(text: str) -> bool:
    """Whether it breaks off inside a cross-reference, as in "under paragraph"."""
    words = text.lower().rsplit(None, 2)[-2:]
    return len(words) == 2 and words[1] in _REFERENCES and words[0] not in ("this", "that", "the", "a")


def opens_proviso(text: str) -> bool:
    return text.lower().startswith(("unless ", "except ", "provided ", "but ", "as long as ", "and you "))


def asks(text: str) -> bool:
    return text.endswith("?") or "".join(text.split(None, 1)[:1]).lower() in _QUESTION_WORDS


def is_clause(text: str) -> bool:
    return not _CLAUSE_WORDS.isdisjoint(text.lower().split())


def is_title_case(text: str) -> bool:
    words = re.findall(r"\b[^\W\d]{4,}", text)
    return len(words) > 1 and all(word[0].isupper() for word in words) and not text.isupper()


def could_be_title(text: str) -> bool:
    if len(text) > 100 or len(text.split()) > 12 or not re.search(r"[^\W\d]{2}", text):
        return False
    if ends_item(text) or leads_in(text) or dangles(text):
        return False
    return text.endswith("?") or not ends_sentence(text)


def reads_as_title(text: str) -> bool:
    """Whether the words alone make a title, with no help from capitals, bold type or underlining."""
    if not could_be_title(text) or text[0].islower() or re.search(r"[<>≤≥=]|: *\d", text):
        return False
    if asks(text):
        return not re.search(r",|\bif$", text.lower())
    return not (is_clause(text) or is_unfinished(text) or awaits_list(text))
