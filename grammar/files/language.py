"""A warning for text that is not English.

Terse English, such as a trial's criteria, may have no function words at all. So the warning needs a
sign of another language, or a long text with no sign of English.
"""

import re
from collections.abc import Sequence

from neurosym.core.document import Block

_SAMPLE = 20_000
_ENGLISH = frozenset(
    "the of and or to if you your is are be for with not must have has at by that who than from any "
    "can may this on within over under years age aged criteria history will get".split()
)
# Common words of other languages in Latin script, without those that English or medicine also uses.
_FOREIGN = frozenset(
    """le les des du une vous votre est sont pour avec dans ou pas que qui si êtes avez au aux ans de la et
    der das und oder sie wenn ist sind nicht für mit ein eine einen von zu haben können werden im ihr
    el los las una usted es para por del más años puede tiene su en se y un
    il di che sono della è hai anni può gli não você uma em com tem pode
    het een van je bent niet voor zijn heeft als wordt kunt
    och att är eller för som inte har og ikke hvis til kan på
    nie jest lub się dla jeśli oraz że lat jos ja tai olet voit ei
    yn mae eich chi ydych neu gallwch ar os ve bir için veya bu dan yang untuk jika anda atau
    sau și dacă este pentru nebo pokud az és vagy ha""".split()
)


def language_warnings(blocks: Sequence[Block]) -> tuple[str, ...]:
    sample = " ".join(block.text[:_SAMPLE] for block in blocks[:500])[:_SAMPLE]
    letters = [letter for letter in sample if letter.isalpha()]
    found = re.findall(r"[^\W\d_]+", sample)
    # In mixed text, words in capitals are abbreviations.
    words = [word.lower() for word in found if not word.isupper() or sample.isupper()]
    english = sum(word in _ENGLISH for word in words)
    foreign = [word for word in words if word in _FOREIGN]
    accented = sum(not word.isascii() for word in words)
    if (
        sum(letter > "\u024f" for letter in letters) > len(letters) / 3
        or (len(set(foreign)) >= 3 and len(foreign) > max(english, len(words) / 10))
        or (not english and accented >= max(3, len(words) / 6))
        or (len(words) >= 80 and english < len(words) / 100)
    ):
        return (
            "The rules do not seem to be in English. Only English is understood, so do not rely on this.",
        )
    return ()
