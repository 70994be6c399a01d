"""Cut text into the terminals of quantities.lark. Any other word is a WORD."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from neurosym.grammar.quantities import lexicon
from neurosym.grammar.quantities.lexicon import MULTIPLIERS, NUMBERS, TERMINALS

_PIECE = re.compile(
    rf"""(?P<NUMERIC_DATE>\d{{4}}-\d\d?-\d\d?(?!\d) | \d\d?[/.-]\d\d?[/.-]\d{{4}}(?!\d)
        | \d\d?/\d\d?/\d\d(?!\d))
    | (?P<CLOCK>(?P<hour>[01]?\d|2[0-4])(?:[:.](?P<minute>[0-5]\d))?(?:\ ?o'?clock)?
        (?:\ ?(?P<half>[ap])(?:m\b|\.m\b(?:\.(?=\ (?-i:[a-z])))?)
          | \ (?:in\ the|this)\ (?P<part>morning|afternoon|evening)\b
          | (?<=clock) | (?<=:\d\d)(?![\d:])))
    | (?P<code>\d\d?(?:[:.]\d\d)?\ ?[ap]m\b | \d+:\d+ | \d+(?:\.\d+){{2,}} | \d+(?:-\d+){{2,}}
        | \d{{16,}} | 401\(?k\)? | u\.s\.(?:c\b)?)
    | (?P<ORDINAL>\d*(?:1st|2nd|3rd|\dth)\b)
    | (?P<NUM>(?:\d{{1,3}}(?:,\d{{3}}){{1,5}}(?!\d)|\d+)(?:\.\d{{1,12}})? | (?<![\w.])\.\d{{1,12}})
    | (?P<UNIT>(?:{"|".join(sorted(lexicon.COMPOUNDS))})/(?!day|week|month|year)[^\W\d]+[23²³]?
        (?:/(?:1\.73\ ?m[2²]|[^\W\d]+[23]?))* | [x×]\ ?10\^?[39⁹³]/[^\W\d]+)
    | (?P<word>[^\W\d_]+?(?=n't\b) | n't\b | (?<=\w)'(?:s|m|re|ve|d|ll)\b | x(?=\d) | [^\W\d_][^\W_½]*)
    | (?P<mark>[<>]/?= | =[<>] | \n | \S)""",
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN = str.maketrans("’‘–−‑×μ⩾⩽＞＜", "''---xµ≥≤><")
_SPELLED_OUT = {
    "n't": ("not",),
    "'m": ("am",),
    "'re": ("are",),
    "'ve": ("have",),
    "'d": ("had",),
    "'ll": ("will",),
    "wo": ("will",),
    "im": ("i", "am"),
    "ive": ("i", "have"),
    "u.s.": ("usa",),
    **{slip: (word,) for slip, word in lexicon.MISSPELLINGS.items()},
    **{verb + "nt": (verb, "not") for verb in ("do", "does", "did", "is", "was", "have", "has", "are", "ca")},
}
_PREFIXES = ("over", "under", "mid")
_LONGEST = {first: len(wording) for wording in sorted(TERMINALS, key=len) for first in wording[:1]}


@dataclass(frozen=True)
class Token:
    kind: str
    # In lower case, with contractions spelled out.
    word: str
    start: int
    end: int
    # A terminal's value in the lexicon.
    value: str = ""
    number: Fraction = Fraction(0)


_NOTHING = Token("WORD", "", 0, 0)


def at(tokens: list[Token] | tuple[Token, ...], index: int) -> Token:
    """The token at `index`, or an empty one beyond either end."""
    return tokens[index] if 0 <= index < len(tokens) else _NOTHING


def tokenize(text: str) -> tuple[Token, ...]:
    pieces = _pieces(text)
    tokens: list[Token] = []
    index = 0
    while index < len(pieces):
        token, length = _number(pieces, index) or _wording(pieces, index) or (pieces[index], 1)
        tokens.append(token)
        index += length
    return tuple(_in_context(tokens))


def _pieces(text: str) -> list[Token]:
    pieces: list[Token] = []
    text = text.translate(_PLAIN)
    for match in _PIECE.finditer(text):
        kind, word, (start, end) = match.lastgroup or "", match[0].lower(), match.span()
        if kind == "NUM":
            pieces.append(Token(kind, word, start, end, number=Fraction(word.replace(",", ""))))
        elif kind == "ORDINAL":
            pieces.append(Token(kind, word, start, end, number=Fraction(word[:-2])))
        elif kind == "UNIT":
            unit = word.replace(" ", "").replace("^", "").translate(str.maketrans("²³⁹µ", "239u"))
            pieces.append(Token(kind, word, start, end, unit))
        elif kind == "CLOCK":
            pieces.append(Token(kind, word, start, end, _hours(match)))
        elif kind == "NUMERIC_DATE":
            pieces.append(Token(kind, word, start, end))
        elif word == "-" and text[end : end + 1].isalpha() and text[start - 1 : start].isalnum():
            continue  # 54-year-old
        elif (
            word == "-"
            and text[start - 1 : start].isalpha()
            and at(pieces, len(pieces) - 1).word in _PREFIXES
        ):
            continue  # under-18s
        else:
            pieces.extend(Token("WORD", part, start, end) for part in _SPELLED_OUT.get(word, (word,)))
    return [replace(piece, word="can") if piece.word == "ca" else piece for piece in pieces]


def _hours(match: re.Match[str]) -> str:
    """Give each reading of a time of day, in hours since midnight: "8:30" has two, and "08:30" one."""
    hour, minutes = int(match["hour"]), Fraction(int(match["minute"] or 0), 60)
    half = (match["half"] or "").lower() or {"": "", "morning": "a"}.get((match["part"] or "").lower(), "p")
    if hour > 12 or (not half and match["hour"].startswith("0")):
        hours = [hour]
    else:
        hours = [hour % 12 + shift for shift in {"a": (0,), "p": (12,), "": (0, 12)}[half]]
    return " ".join(str((hour + minutes) % 24 or 24 * (len(hours) == 1)) for hour in hours)


def _number(pieces: list[Token], first: int) -> tuple[Token, int] | None:
    """Read digits or number words, with any multipliers: "1.2 million", "two hundred and fifty"."""
    head = pieces[first]
    index = first + 1
    rest = [piece.word for piece in pieces[index : index + 4]]
    if head.word in ("a", "three") and rest[1:] == ["of", "an", "hour"] and rest[0].startswith("quarter"):
        quarters = Fraction(NUMBERS.get(head.word, 1), 4)
        return Token(
            "NUM", f"{head.word} {rest[0]} of an", head.start, pieces[index + 2].end, number=quarters
        ), 4
    if head.kind == "NUM":
        part = head.number
    elif head.word in NUMBERS:
        part = Fraction(NUMBERS[head.word])
    elif head.word == "a" and at(pieces, index).word in MULTIPLIERS:
        part = Fraction(1)
    elif head.word == "a" and [p.word for p in pieces[index : index + 2]] == ["couple", "of"]:
        return Token("NUM", "a couple of", head.start, pieces[index + 1].end, number=Fraction(2)), 3
    else:
        return None
    total = Fraction(0)
    money = "CURRENCY" in TERMINALS.get((at(pieces, first - 1).word,), {})
    while True:
        last, word, following = pieces[index - 1].word, at(pieces, index).word, at(pieces, index + 1).word
        if word in MULTIPLIERS or (word == "m" and money):
            factor = MULTIPLIERS.get(word, 10**6)
            total, part = (total + part * factor, Fraction(0)) if factor >= 1000 else (total, part * factor)
        elif word in NUMBERS and (
            last in MULTIPLIERS or last == "and" or NUMBERS.get(last, 0) >= 20 > NUMBERS[word] + 10
        ):
            part += NUMBERS[word]
        elif word == "½":
            part += Fraction(1, 2)
        elif [p.word for p in pieces[index : index + 3]] == ["and", "a", "half"]:
            part += Fraction(1, 2)
            index += 2
        elif (
            word == "(" and at(pieces, index + 1).number == total + part and at(pieces, index + 2).word == ")"
        ):
            index += 2  # thirty (30) days
        elif not (word == "and" and last in ("hundred", "thousand") and following in NUMBERS):
            break
        index += 1
    word = " ".join(piece.word for piece in pieces[first:index])
    return Token("NUM", word, head.start, pieces[index - 1].end, number=total + part), index - first


def _wording(pieces: list[Token], first: int) -> tuple[Token, int] | None:
    for length in range(min(_LONGEST.get(pieces[first].word, 0), len(pieces) - first), 0, -1):
        words = tuple(piece.word for piece in pieces[first : first + length])
        for kind, value in TERMINALS.get(words, {}).items():
            if _fits(kind, words, pieces, first + length):
                return Token(
                    kind, " ".join(words), pieces[first].start, pieces[first + length - 1].end, value
                ), length
    return None


def _fits(kind: str, words: tuple[str, ...], pieces: list[Token], stop: int) -> bool:
    following = at(pieces, stop)
    kinds = TERMINALS.get((following.word,), {})
    amount_follows = following.kind == "NUM" or following.word in NUMBERS or "CURRENCY" in kinds
    if kind == "CMP" and "POST" in TERMINALS[words]:
        return amount_follows or following.word in ("a", "an", "half", "age", "the")
    if kind == "POST":
        # In "16 and under 18" or "70 and under the doctor", the second word starts something new.
        if words[0] == "and" and following.word in lexicon.DETERMINERS:
            return False
        return not amount_follows and following.word not in ("than", "age")
    return True


def _in_context(tokens: list[Token]) -> list[Token]:
    """Settle the tokens whose kind depends on their neighbours."""
    settled: list[Token] = []
    weighing = any(lexicon.sense(token.word) == "weigh" or token.value == "stone" for token in tokens)
    for index, token in enumerate(tokens):
        before, after = at(settled, len(settled) - 1), at(tokens, index + 1)
        if token.kind == "NUM":
            token = _numeral(token, settled, tokens, index)
        elif token.word == "s" and before.kind in ("NUM", "DECADE") and before.end == token.start:
            settled[-1] = replace(before, end=token.end)
            continue
        elif (
            token.word in lexicon.UNIT_ADJECTIVES and before.kind in ("NUM", "POST") and after.kind == "UNIT"
        ):
            tokens[index + 1] = replace(after, start=token.start, word=f"{token.word} {after.word}")
            continue
        elif token.word == "over" and lexicon.stem(before.word) == "turn":
            token = (
                replace(settled.pop(), word="turnover", end=token.end) if _is_money(tokens, index) else token
            )
        elif token.word == "birthday" and before.kind == "ORDINAL":
            settled.pop()
            start = (
                settled.pop().start
                if at(settled, len(settled) - 1).word in lexicon.POSSESSIVES
                else before.start
            )
            settled.append(Token("AGE", "birthday", start, start))
            token = replace(before, kind="NUM", end=token.end)
        elif token.word in ("pounds", "pound") and weighing:
            token = replace(token, kind="UNIT", value="lb")
        elif token.kind == "ORDINAL" and token.word.endswith("st") and weighing and token.number > 1:
            settled.append(replace(token, kind="NUM"))
            token = Token("UNIT", "st", token.end, token.end, "stone")
        elif token.word in ("once", "twice") and (
            before.kind == "CMP" or after.kind in ("A", "PER", "POST", "PERIODIC")
        ):
            token = replace(token, kind="NUM", value="times", number=Fraction(1 + (token.word == "twice")))
        settled.append(token)
    return settled


def _is_money(tokens: list[Token], index: int) -> bool:
    return any(token.kind == "CURRENCY" for token in tokens[index + 1 : index + 4])


def _numeral(token: Token, settled: list[Token], tokens: list[Token], index: int) -> Token:
    """Tell an amount from a year, a decade of life, and a label such as "type 2"."""
    before, earlier, after = (
        at(settled, len(settled) - 1),
        at(settled, len(settled) - 2),
        at(tokens, index + 1),
    )
    measured = before.kind == "CURRENCY" or after.kind in ("UNIT", "CURRENCY", "OLD")
    if measured:
        return token
    if (
        after.word == "s"
        and (before.kind == "STAGE" or before.word in lexicon.POSSESSIVES)
        and token.number < 100
    ):
        return replace(token, kind="DECADE", value=token.word)
    if len(token.word) == 4 and token.word.isdigit() and 1850 <= token.number <= 2100:
        rated = after.kind in ("PER", "PERIODIC") or (
            after.kind == "A" and at(tokens, index + 2).kind == "UNIT"
        )
        label = earlier if before.word in (":", "of") or before.word in lexicon.COPULAS else before
        compared = before.kind == "CMP" and not before.word.endswith(("later than", "earlier than"))
        valued = lexicon.MONEY.get(lexicon.stem(label.word)) in ("income", "savings", "rent", "debt")
        return token if rated or compared or valued else replace(token, kind="YEAR")
    labelled = before.word in lexicon.LABELS and after.kind != "POST" and earlier.kind not in ("NUM", "PER")
    coded = (
        before.word == "-"
        and before.end == token.start
        and earlier.end == before.start
        and earlier.kind == "WORD"
    )
    if labelled or coded or after.word in lexicon.CITATIONS:
        return replace(token, kind="WORD")
    if (
        before.word == "-"
        and before.end == token.start
        and earlier.kind in ("CMP", "WORD", "BETWEEN", "AND", "OF")
    ):
        return replace(token, number=-token.number, start=settled.pop().start)
    return token
