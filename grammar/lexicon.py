"""The words that carry the logic of English rules."""

Phrases = frozenset[tuple[str, ...]]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> Phrases:
    return frozenset(tuple(phrase.split()) for phrase in text.split("|"))


# Grammar words.

CONTRACTIONS = {
    "n't": "not", "ca": "can", "wo": "will", "sha": "shall", "'re": "are", "'m": "am", "'ve": "have",
    "'ll": "will", "'d": "would",
}  # fmt: skip
BE = _words("be am is are was were been being")
HAVE = _words("have has had")
DO = _words("do does did")
MODALS = _words("can could may might must shall should will would")
AUXILIARIES = (BE - {"be", "been", "being"}) | HAVE | DO | MODALS
PRONOUNS = _words("i you he she it we they there someone anyone everyone nobody somebody anybody")
POSSESSIVES = _words("my your his her its our their")
ARTICLES = _words("a an the")
DETERMINERS = ARTICLES | POSSESSIVES | _words("this these that those any each every all no some another such")
RELATIVES = _words("who whose which that whom")
PREPOSITIONS = _words(
    """about above across after against as at before below between by during for from in inside into of off
    on outside over per since through throughout to towards under until upon via with within without"""
)
ADVERBS = _words(
    """also already always still ever never not only just now then either both currently usually normally
    previously recently otherwise first generally automatically instead therefore however yet each"""
)
CONJUNCTIONS = {"and": "and", "but": "and", "plus": "and", "&": "and", "or": "or", "and/or": "or"}
NEGATIONS = _words("not never no neither nor none nobody nothing")
QUESTION_WORDS = _words("what when where which who whom whose why how")
NUMBERS = {
    "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
    "ten": 10, "eleven": 11, "twelve": 12,
}  # fmt: skip
COMPARATIVES = _words("over under above below at aged less more fewer older younger between up no exactly")
# Two words that are one thing.
PAIRS = _phrases(
    """his her|he she|him her|wear tear|terms conditions|health safety|bed breakfast|room board|willing able
    |able willing|read write|signed dated|name address"""
)
BOUNDS = _words(
    """above over more older better worse longer shorter greater higher later below less lower younger
    earlier equivalent"""
)
ABBREVIATIONS = _words("no. nos. para. sec. art. reg. approx. incl. etc. vs. dept. max. min. hrs. yrs. cf.")

# Verbs that are read as verbs even though they are nouns too.
COMMON_VERBS = _words(
    """accept act affect agree apply arise arrive attend become begin belong book break bring buy care
    carry cause change claim come commit complete consent contain continue cost cover demonstrate die do
    drive earn end wear borrow owe hire lease wish employ supply trade transport farm fish drink
    exercise exceed exhibit expect experience fail fall feel file finish follow get give go happen have
    help hold include intend involve join keep know lack last leave let live look lose maintain make
    meet miss move need notify occur offer operate own park participate pass pay plan possess prove
    provide qualify reach receive register remain rent report represent require reside retire return run
    satisfy say see sell send serve share show sign sit smoke speak spend start stay stop study submit
    suffer support take result relate depend fly eat graduate cycle walk withdraw teach tell think train
    travel understand use visit volunteer want weigh work lie grow employ"""
)
# Where a long subject hides the verb, it is likely to be one of these.
RESULT_VERBS = _words(
    "qualify receive get pay keep earn go cover travel eat fly need require count attract incur become remain"
)
STATIVE_VERBS = _words(
    """be have hold live reside earn own meet satisfy work study receive get exceed possess come last weigh
    intend rent care attend belong occupy demonstrate pass fall cost total serve speak"""
)
# These can be a duty as well as a state.
CHORES = _words("attend pass serve come")

# Cues.

IF = _phrases(
    """if|provided that|providing that|as long as|so long as|for as long as|on condition that
    |on the condition that|in the event that|assuming that|subject to the following
    |if satisfied that|on being satisfied that|upon being satisfied that"""
)
# These introduce a condition only where a clause or a list follows.
WEAK_IF = _phrases(
    "when|whenever|where|once|provided|providing|in which|on which|in cases where|while|assuming|after"
)
UNLESS = _phrases(
    """unless|except if|except where|except when|except that|except for|except|but not if
    |but not when|but not where|save where|with the exception of|excluding|apart from
    |but not for|though not if|except in the case of"""
)
# After these, "if" means "whether" or sets no condition.
NOT_BEFORE_IF = _words("even as out check see ask know decide determine wonder matter confirm sure learn")
ASIDES = _phrases(
    """even if|even when|even though|even where|whether|regardless|irrespective|no matter
    |for example|e.g.|eg|i.e.|ie|for instance|such as|including|in other words|whichever"""
)
# These run to the end of their sentence, and set no condition.
AFTERTHOUGHTS = _words("so because since which meaning")
IDLE = _phrases(
    """male or female|men or women|men and women|male and female|males and females
    |males or females|of either sex|of any sex|of any gender|if any|if anything|if applicable
    |where applicable|in some cases"""
)
OPENERS = _phrases(
    """however|also|in addition|additionally|alternatively|but|and|or|note|please note
    |note that|please note that|important|finally|furthermore|moreover|in general|generally
    |usually|normally|otherwise|even so|failing that|that said|for these purposes|yes|sorry
    |keep in mind that|bear in mind that|unfortunately|sadly|plus|nevertheless|remember|exception
    |exceptions|in most cases|in all cases|as a rule|good news|the catch is that|the one catch is that
    |the only catch is that|on top of that|then"""
)
# These open a phrase that runs to the next comma and sets no condition.
PREAMBLES = _words(
    """despite notwithstanding subject under regardless according even although because since in at on with
    as for after upon following whatever however besides"""
)
# Between two commas, these open words that can be left out.
INTERJECTIONS = _phrases(
    """as we|as it|since we|because we|whether|regardless|whatever|failing that|and only if|of course
    |sadly|however|though"""
)
MUST = _phrases(
    """must|shall|should|need to|needs to|have to|has to|are required to|is required to
    |be required to|are expected to|is expected to"""
)
DISCRETION = _phrases(
    """may|might|normally|usually|generally|discretion|discretionary|typically|ordinarily
    |could|in some cases|in most cases|exceptional circumstances"""
)

# Lists.

ALL_WORDS = _words("all both each every")
ANY_WORDS = _words("any either")
NONE_WORDS = _words("none neither")
LIST_WORDS = _words("following these below follows listed")
# What a list is a list of, when its items are conditions in their own right.
CRITERIA_NOUNS = _words(
    """section criterion criteria requirement condition rule test part thing statement circumstance
    situation case list description qualification route way option reason ground category group step box
    question
    eligibility inclusion exclusion"""
)
MEETING_VERBS = _words("meet satisfy fulfil fulfill apply pass comply true hold tick")
CITING_VERBS = _words("see refer consult")
CITED_THINGS = _words(
    """protocol-defined protocol-specified article protocol schedule annex appendix section subsection
    paragraph regulation clause table guidance part chapter rule"""
)
REFERRING = (
    CITED_THINGS
    | MEETING_VERBS
    | _words("see define describe set out count class treat consider deem regard meaning purpose exist")
)

# People.

# Whoever the rule is addressed to: being one is no condition.
ADDRESSEES = _words(
    """learner rider traveller shopper applicant claimant candidate participant patient subject person
    people individual employee staff worker colleague customer member policyholder insured borrower
    client user anyone someone everyone those somebody anybody recipient household guest donor holder
    cardholder taxpayer buyer passenger personnel"""
)
PEOPLE = ADDRESSEES | _words(
    """infant crew student veteran resident tenant parent carer caregiver child adult pensioner senior
    citizen driver owner homeowner landlord spouse partner family woman man apprentice trainee volunteer
    contractor farmer teacher nurse graduate undergraduate postgraduate servicemember dependent
    dependant manager director officer employer business company charity organisation organization
    national immigrant refugee visitor retiree widow widower survivor mother father freelancer intern
    pupil learner traveller trader smoker minor angler hirer donor artist athlete cyclist motorist rider
    seller shopper subscriber leaseholder occupier renter jobseeker adopter guardian researcher scholar
    player doctor leaver consultant temp professional producer provider prisoner fisherman landowner
    rancher homebuyer lender inmate alien youth teenager toddler baby reservist cadet soldier operator
    practitioner pilot faculty associate executive supervisor proprietor nonprofit beneficiary
    caretaker sibling entrant author inventor lodger lessee licensee academic lecturer midwife clinician
    physician
    juror official serviceman servicewoman"""
)
# One is these of somebody or something.
RELATIONAL = _words(
    """spouse partner child parent dependent dependant widow widower survivor guardian citizen national
    resident member employee officer director owner tenant customer mother father sibling veteran student
    graduate manager holder beneficiary carer caregiver"""
)
# These name no single person.
BODIES = _words("company employer business landlord family household subject those people staff")
RELATIONS = {
    "his": _words("dad father husband brother son uncle grandfather grandad grandpa grandson nephew man mr"),
    "her": _words(
        "mum mom mother wife sister daughter aunt grandmother gran grandma granddaughter niece woman mrs ms"
    ),
    "their": _words("friend neighbour neighbor cousin partner relative flatmate"),
}

# Results.

# A head with one of these grants or denies something.
GRANTING = _words(
    """invite allocate eligible eligibility qualify entitle entitled entitlement get receive claim
    ineligible exempt cover covered award grant approve accept admit enrol enroll recruit included
    exclude join participate available open payable offer allow permit reimburse refund benefit
    disqualify bar liable due issue charge give lend free compensate confer attract accrue fund restrict
    reserve owe authorise authorize guarantee"""
)
# What those who decide are told to do with a case.
RULINGS = _words(
    """accept approve admit enrol enroll issue grant award allow authorise authorize refuse reject decline
    deny exclude defer refer offer prescribe recruit"""
)
# These say how a result is changed or worked out, and not who gets it.
ADJUSTING = _words("subtract deduct reduce affect depend vary calculate")
# With a "no", these say that something is no condition.
MATTERING = _words("difference bearing matter affect problem barrier obstacle")
# These say when a result runs.
RUNNING = _words("end expire last start begin run")
# A condition of only these words sets none: "if you qualify", "if you prefer".
FOREGONE = _words(
    """qualify eligible entitle successful approve accept succeed application claim request prefer wish want
    like choose do so"""
)
# "This guide is for ..." says who should read it.
WRITINGS = _words("note guide guidance page leaflet booklet factsheet")
# "Our officers" are not whoever asks.
OFFICIALS = _words("crew officer official team adviser advisor surveyor agent counselor inspector")
# What is filled in and sent.
PAPERWORK = _words("form document documentation copy photocopy envelope signature photo photograph")
# These say no without a "not".
DENYING = _words(
    """closed banned ineligible exclude exclusion disqualify disqualification bar barred refuse reject deny
    decline prohibit forbid unable unavailable exempt exemption waive waiver excuse avoid lose forfeit
    void invalid ban restriction refusal rejection denial contraindication disqualifier ineligibility"""
)
# These do not tell one result from another.
GENERAL = (
    GRANTING
    | DENYING
    | _words(
        """group include able apply application pay payment take part give make use need require obtain go
        become consider meet right scheme programme program policy support help money amount much many
        long time new put criterion criteria requirement condition rule inclusion study trial enter sign
        following follow case general key main basic other more still also please possible way person
        want like know tell tick successful succeed decision valid provide charge owe stand chance ok
        okay good suitable summary overview introduction population section article extract register
        enrolment enrollment screen entry out up down about do anything something type kind access
        purpose scope procedure definition basics detail note term limit limitation faq question
        frequently ask important additional sorry yours"""
    )
)
# What can be granted or owed. A phrase that ends in one of these names a result.
CHARGES = _words("fee charge tax levy toll duty fine penalty surcharge vat fare")
BENEFITS = CHARGES | _words(
    """allowance benefit bonus bursary card care certificate citizenship compensation concession cover
    coverage credit discount entitlement exemption extension fund funding grant holiday insurance leave
    licence license loan meal membership mortgage pass pay payment pension permit premium rebate reduction
    refund reimbursement relief replacement sabbatical scholarship stipend subsidy supplement tariff
    transport upgrade visa voucher waiver withdrawal assistance award claim scheme program programme rate
    status aid support"""
)
# "We do not" before one of these excludes what follows.
COVERING = _words(
    """cover insure pay reimburse refund fund lend accept apply available payable valid use offer claim
    charge"""
)
# What one can be asked to have or to get.
PROOFS = _words("approval consent permission receipt check assessment test proof evidence referral agreement")
PERMITS = _words("permit licence license certificate permission visa document authorisation authorization")
# Every claim is one of these.
CLAIMS = _words("claim loss damage cost expense application request liability")
PERIODS = _words("year month week day hour")
# These lift a duty.
RELEASING = _words("exempt exemption waive waiver excuse")
# A heading of only these words is one side of a result's conditions, and no result of its own.
ASPECTS = _words(
    """age residence residency income saving capital nationality immigration status property employment
    work credit history health medical vehicle course education academic financial finance experience
    location home household service affordability character identity personal circumstance minimum"""
)
# "We will tell you if ..." says what happens, and decides nothing.
TELLING = _words(
    """tell notify contact see review send write explain inform show sorry recommend suggest
    happy glad try aim discuss"""
)
# A head with one of these lists what it applies to.
LISTING = _words("eligible qualify entitle cover exempt open available for to payable on like example need")
CRITERIA_HEADINGS = _words(
    """included eligibility eligible ineligible ineligibility criteria criterion requirement qualify
    qualification inclusion exclusion exclude condition entitlement entitled prerequisite restriction
    exception exempt exemption contraindication disqualifier disqualification"""
)
# Sections about what to do, rather than who qualifies.
PROCEDURE_HEADINGS = _words(
    """how contact complaint complain appeal privacy data information about after next step process
    procedure submit request document documentation resource question faq touch talk visit background
    objective design purpose history feedback responsibility obligation report change renew renewal
    administration applying using paying claiming handling during example story news related feedback
    tip prepare bring happen expect arrive collect contacting packaging timeline"""
)
# "If you are unhappy, please write to us" is advice, not a rule.
ADVISING = _words(
    """please contact call email write ask visit phone ring talk speak read see find learn check download
    click delete let look go fill"""
)
STEPS = ADVISING - {"speak", "read"} | _words(
    """choose apply get send select gather submit log sign return bring print upload attach post what
    how when can"""
)
DEFINING = _phrases(
    """means|mean|is defined as|are defined as|refers to|refer to|include|includes|is someone
    |is anyone|is a person|is any person|is one|is an employee|are those|are people
    |is an individual|are employees|counts as"""
)

YES_ANSWERS = _words("yes y yeah yep true correct yup sure indeed")
NO_ANSWERS = _words("no n nope false never noe none nah")

# Scenarios.

# A clause with one of these asserts nothing.
HEDGES = _phrases(
    """might|may|maybe|perhaps|possibly|probably|not sure|unsure|not certain|do not know
    |no idea|thinking of|thinking about|considering|hope to|hoping to|plan to|planning to
    |intend to|would like to|want to|wondering|suspected|going to be|not known|unknown
    |unclear|not available|not recorded|not confirmed|i think|wish i|if i|someday|one day"""
)
FORMERLY = _phrases("used to|formerly|was once|were once|once was|once had")
# A condition with one of these is itself about plans or the past.
INTENTIONS = _words(
    "intend plan want wish hope think expect likely may might will would willing seek believe"
)
EVER = _words(
    "ever previously previous prior history former formerly past before was were had did been never"
)
# A condition with one of these can turn on what is said of someone else.
KIN = _words(
    """child kid baby partner spouse married marry relative family household parent dependant dependent
    look carer someone somebody anyone person couple civil widow widowed alone guardian member adult
    sponsor single friend"""
)
