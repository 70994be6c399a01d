"""Other ways of saying "is eligible", "pays" and "refuses", put in the words that the grammar knows."""

import re
from collections.abc import Iterator

_SCHEME = r"(?:the |this |our |its )?(?:\w+ )?(?:scope|scheme|programme|program|policy|offer|cover|remit)"
_OBJECT = r"((?:you|them|him|her|someone|it|(?:a|an|the|your) \w+) )?"
_RIGHT = r"(?:entitlement|eligibility|cover|coverage)"
_ENDS = r"(?:will )?(?:ends?|ceases?|stops?|lapses?)"
_CHECK = r"^(?:please )?(?:make sure|check|confirm|ensure)"
# Patterns are over lower-case words with single spaces between them.
_IDIOMS = {
    r"ruled out": "excluded",
    rf"rule(s)? {_OBJECT}out": r"exclude\1 \2",
    r"turned (?:down|away)": "refused",
    rf"turn(s)? {_OBJECT}(?:down|away)": r"refuse\1 \2",
    r"say no(?: to)?": "refuse",
    r"(?<=we )(?:have to|must)(?= (?:refuse|reject|decline|turn|say no|exclude))": "will",
    r"(?:will )?(?:miss|misses|lose|loses) out(?: on)?|need not apply": "are not eligible",
    rf"(is|are) (?:out of luck|(?:out of|outside|beyond) {_SCHEME}(?: of)?)": r"\1 not eligible",
    rf"(?:falls?|lies?) outside {_SCHEME}(?: of)?": "is not eligible",
    r"(do|does|will) not count$": r"\1 not qualify",
    r"(?<=not be )(?:considered|entertained|supported)|(?<=not )(?:considered|supported)$": "accepted",
    r"(?<=not )(?:consider|entertain|take on)": "accept",
    r"(?<=not be )liable for|(?<=no )liability for": "paying for",
    r"(is|are|be) (?:withheld|lost|withdrawn|suspended|stopped)$": r"\1 not available",
    rf"^((?:your |the )?{_RIGHT}) {_ENDS}$": "You are not eligible",
    r"^(?:but )?not$|^(?:the|one) (?:only |one |sole )?exception (?:is|applies)$": "You are not eligible",
    r"^(?:the|one) (?:only |one |sole )?exceptions? (?:is|are)(?: for)?": "It is not available to",
    r"(is|are) not (?:meant |intended |designed |suitable )?for": r"\1 not available for",
    r"(?:is|are) (?:an? )?(?:automatic |absolute )?(?:bar|disqualifying|disqualifier)$": "excludes you",
    r"(?:meet|bear|foot)(s)? the (?:\w+ )?(?:costs?|bill)(?: of| for)?": r"pay\1 for",
    r"(is|are) (?:aimed at|targeted at|(?:designed|intended|meant) for|guaranteed to)": r"\1 open to",
    r"(?:goes|go) to(?= \w+s (?:that|which|who))": "is open to",
    r"(?:welcomes?|invites?|considers?) applications from": "accept applications from",
    r"^the same (?:goes for|applies to|is true of|is true for)": "It is also available to",
    r"(?:has|have) no application": "does not apply",
    r"in respect of": "for",
    r"for nothing": "free",
    r"(?<=^you are )in$": "eligible",
    r"^(?:successful|eligible|suitable) (?:candidates|applicants) will(?= be| have|$)": "You must",
    r"(?:removes?|ends?|cancels?|forfeits?|voids?|invalidates?) (?:this|that|the|your|any|all) "
    r"(?:right|entitlement|eligibility|claim|cover|offer|warranty|guarantee)": "excludes you",
    r"^all you need is$": "You need",
    r"^all you (?:have|need) to do is": "You must",
    r"^(this|it) goes to": r"\1 is available to",
    r"is a must$": "is required",
    rf"{_CHECK} that$": "The requirements are",
    rf"{_CHECK} (?:that )?you$": "You must",
}
_ANY = re.compile("|".join(rf"\b(?:{pattern})(?!\w)" for pattern in _IDIOMS))
_EACH = [(re.compile(rf"\b(?:{pattern})(?!\w)"), plain) for pattern, plain in _IDIOMS.items()]


def idioms(lows: str) -> Iterator[tuple[int, int, str]]:
    """Where each idiom starts and ends, last first, with the plain words for it."""
    for found in reversed(list(_ANY.finditer(lows))):
        for pattern, plain in _EACH:
            if match := pattern.match(lows, found.start()):
                yield match.start(), match.end(), match.expand(plain)
                break


def plainly(lows: str) -> str:
    """
    >>> plainly("what rules you out")
    'what excludes you'
    """
    for start, end, plain in idioms(lows):
        lows = f"{lows[:start]}{plain.lower()} {lows[end:]}"
    return " ".join(lows.split())
