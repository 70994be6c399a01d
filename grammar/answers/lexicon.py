"""The words that ask for an answer, name one, or tie one to its conditions."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


# Nouns for what is paid, for what is received, and for a sum that can go either way.
PAYING = _words("cost fee charge price premium fare toll levy tax duty owe fine penalty excess rent bill")
GETTING = _words(
    """get receive give grant award worth entitle entitlement benefit allowance compensation rebate refund
    reimburse bursary payout value bonus discount"""
)
SUMS = PAYING | GETTING | _words("amount sum rate pay paid payment money salary wage deposit")
CEILINGS = _words("limit maximum max most cap capped ceiling threshold")
FLOORS = _words("minimum min least")
TIMES = _words("time leave notice holiday vacation service experience duration length period term")
DEADLINES = _words("deadline date due day month")
PERIODIC = _words("hourly daily weekly fortnightly monthly quarterly yearly annual annually per")
# A heading or label with one of these says what an amount is, not who gets it.
MEASURES = SUMS | CEILINGS | FLOORS | TIMES | DEADLINES | _words("number total dose form percentage points")
# A heading of only these, and of general words, leaves the subject to the document's title.
PLAIN_HEADINGS = MEASURES | _words(
    "level band table scale last work detail term claim valid own happen involve"
)
# These are a person's own. Anything else that a table is banded by belongs to a thing.
PERSONAL = _words(
    "age income earnings salary pay savings capital service household family score hours experience birth"
)
# A row of "5 years" under one of these lasts until the next row.
STEPPED = _words("service experience from minimum after employment")
STATUSES = _words("single married couple widowed disabled unemployed retired junior full-time part-time")
SANCTIONS = _words("repay penalty fined forfeit prosecuted suspended")
NOTHING = _words("free nil none nothing zero exempt")

# Words that give an amount or a time with no figure.
UNFIGURED = NOTHING | _words("no full half all same unlimited indefinitely permanently immediately depends")

SYNONYMS = [
    _words("leave holiday vacation"),
    _words("cost fee charge price fare"),
    _words("deadline due"),
    _words("last valid"),
    _words("limit maximum max most cap"),
    _words("year yearly annual annually"),
    _words("month monthly"),
    _words("week weekly"),
    _words("buy sell sold purchase"),
    _words("decision decide"),
    _words("complain complaint unhappy"),
    _words("baggage luggage bag"),
    _words("couple married"),
    _words("interest apr"),
]

_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|can|could|will|would|shall|should|must|may|might|have|has)"
QUESTION = _pattern(
    rf"""(?: (?:^|[.,;:!?]\s+|\b(?:and|so|but|know|me|us)\s+)
             (?:(?:by|for|in|to|at|on|from|until|within|up\ to|after|before|about|roughly)\s+)?
             (?P<opening> how|what|which|whom?|whose|when|where )
           | \b(?P<inside> how(?=\ (?:much|many|long)\b[^,]*$) | (?:what|when|where|whom)(?=\?*$)
             | (?:how|what|where)(?=(?:\ \w+)?\ {_AUXILIARY}\ (?:I|we|he|she|they)\b)
             | what(?=\ (?:is|are|will|would|can)\b(?![^?]*\b{_AUXILIARY}\ (?:I|we|he|she|they)\b))
           ) )\b"""
)
# "Do I qualify, however much I earn?" and "When I retire, can I claim?" ask for a yes or a no.
YES_OR_NO = _pattern(
    rf"""(?:^|[.!]\s+|,\s+){_AUXILIARY}(?:n['’]t)?\s
    (?!(?:you|I)\ (?:please\ )?(?:tell|know|say|ask))[^.!?]*$"""
)
AND_ALSO = _pattern(r"(?:\band|\bif\ so,?|\?)\s+$")
NO_QUESTION = _pattern(
    rf"""(?:when|where)\s+(?!(?:{_AUXILIARY}|to|exactly|and)\b)\w | what\s+(?:if|about)\b
    | (?:who|which)\b[^?]*[.,]\s[^?]*\?"""
)
# Every item of a list answers these.
FOR_LIST = _pattern(
    r"""(?:what|which)\ (?:(?:are|kinds?\ of|types?\ of|sorts?\ of)\ (?:the\ )?)?
        (?:(?!is\b|does\b|happens\b)\w+\ )?
        (?:(?!is\b|does\b|happens\b|was\b|has\b)\w+[^su\W]s|evidence|documentation|information|paperwork|proof)\b
    | what\ \w+\ \w+\ (?:need|have)\ to\ (?:send|bring|provide|include|keep|show|submit)
    | what\ (?:must|should|do)\ \w+\ (?:send|bring|provide|include|keep|show|submit|need\W*$)"""
)
# The condition tree is the answer to these.
FOR_CRITERIA = _pattern(
    r"""who\s+(?:(?:is|are)\s+(?:\w+\s+)?(?:eligible|entitled|exempt|covered|excluded)|qualifies
        |(?:can|may)(?:not|'t)?\s+(?:get|claim|apply|receive|join|take\ part|qualify)|gets)\b
        | (?:what|which)\s+(?:are\s+the\s+)?(?:\w+\s+)?(?:requirements|criteria|conditions)\b
        | (?:how|what)\s+(?:do|can|must)\s+\w+\s+(?:\w+\s+){0,3}(?:qualify|be\ eligible)\b"""
)

# Cues that open a clause, and those that open a phrase saying whom an amount is for.
IF = r"(?:if|when|where|unless|provided(?:\ that)?|(?:as|so)\ long\ as|once)"
FOR = r"(?:for|after|in|with|on|by|to|at|from|during)"
GIVING = (
    r"(?:(?:will|can|may|shall|must|would|only)\ )*(?:gets?|receives?|pays?|accrues?|earns?|costs?|claim"
    r"|(?:is|are|be)\ (?:paid|charged|entitled|given|allowed|granted|awarded|offered)|qualif(?:y|ies)\ for)"
)
OTHERWISE = _pattern(r"\b(?:otherwise|(?:every|any)(?:one|body|thing)\ else|(?:all|any|in)\ other|others)\b")
INSTEAD = _pattern(r"\b(?:ris(?:es|ing)|increas(?:es|ed|ing)|reduc(?:es|ed|ing)|falls|goes\ up|instead)\b")
EXTRA = _pattern(r"(?:an?\ )?(?:extra|additional|further)\b")
# History and examples give figures that are nobody's entitlement.
ANECDOTE = _pattern(
    r"""\b(?:last\ (?:year|winter|summer|spring|autumn|month)|for\ (?:example|instance)|^example
        |in\ the\ first\ year|since\ (?:19|20)\d\d|^in\ (?:19|20)\d\d|budget|established|founded)\b"""
)
