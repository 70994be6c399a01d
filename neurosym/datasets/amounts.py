"""Turn a numeric template of the bank into a condition with a limit, and sentences on both sides of it."""

import re
from dataclasses import replace
from fractions import Fraction
from random import Random

from neurosym.core.quantity import Limit
from neurosym.core.units import COUNT, SIZES
from neurosym.datasets.entries import Entry, Quantity, slug

# Each wording, with whether it sets the low end and whether it leaves the limit itself out.
_WORDINGS = {
    "at least {}": (True, False),
    "{} or more": (True, False),
    "more than {}": (True, True),
    "over {}": (True, True),
    "no more than {}": (False, False),
    "{} or less": (False, False),
    "less than {}": (False, True),
    "under {}": (False, True),
}
_AGE_WORDINGS = {
    "{} or over": (True, False),
    "{} or older": (True, False),
    "at least {}": (True, False),
    "over {}": (True, True),
    "{} or under": (False, False),
    "under {}": (False, True),
}
_CURRENCIES = {"£": "GBP", "$": "USD", "€": "EUR"}
_SINGULARS = {"children": "child", "people": "person", "classes": "class"}
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def instantiate(quantity: Quantity, rng: Random) -> Entry:
    """Draw a limit. Values are often on it or next to it, where reading goes wrong."""
    template, number = quantity.entry, rng.choice(quantity.limits)
    is_age = "aged {}" in template.text
    wordings = _AGE_WORDINGS if is_age else _WORDINGS
    allowed = [w for w, (low, _) in wordings.items() if quantity.sides in ("any", "min" if low else "max")]
    if "{} old" in template.text:
        allowed = [wording for wording in allowed if wording.endswith("{}")]
    wording = rng.choice(allowed)
    is_low, strict = wordings[wording]
    unit = _unit(quantity)
    if unit == COUNT:
        wording = wording.replace("less", "fewer")
    # People disagree on whether someone aged 65 is "over 65", so such a value is never stated.
    vague = is_age or "{} old" in template.text

    def stated(sentence: str, above: bool) -> str:
        step = quantity.limits.step
        gaps = [1, 1, step, 2 * step, *(max(1, number // part // step) * step for part in (2, 3))]
        if above == (is_low != strict) and not (vague and is_low == strict):
            gaps += [0, 0]
        values = [number + gap if above else number - gap for gap in gaps if gap or gaps[-1] == 0]
        ceiling = 95 if "%" in quantity.unit or is_age else 2 * quantity.limits.stop
        floor = max(1, quantity.limits.start * 3 // 4 if not quantity.unit.strip("#") else 1)
        values = [value for value in values if floor <= value <= ceiling]
        return sentence.format(_amount(quantity.unit, rng.choice(values), rng))

    high = (*(stated(sentence, True) for sentence in template.true), *quantity.above)
    low = (*(stated(sentence, False) for sentence in template.true), *quantity.below)
    name, bound = slug(template.text), Fraction(number)
    name = "age" if template.text.startswith("you are") and vague else f"{name}_age" if vague else name
    return replace(
        template,
        text=template.text.format(wording.format(_amount(quantity.unit, number))),
        true=high if is_low else low,
        false=low if is_low else high,
        near=tuple(stated(sentence, rng.random() < 0.5) for sentence in template.near),
        limit=Limit(name, unit, low=bound, low_strict=strict)
        if is_low
        else Limit(name, unit, high=bound, high_strict=strict),
    )


def _amount(unit: str, number: int, rng: Random | None = None) -> str:
    written = f"{number:,}" if "cc" not in unit else str(number)
    if rng and unit.startswith("# ") and number <= len(_NUMBER_WORDS) and rng.random() < 0.5:
        written = _NUMBER_WORDS[number - 1]
    elif rng and unit[0] in _CURRENCIES and number >= 1000 and rng.random() < 0.25:
        written = f"{number // 1000}k" if number % 1000 == 0 else str(number)
    if number == 1 and unit.startswith("# "):
        unit = "# " + _SINGULARS.get(unit[2:], unit[2:].removesuffix("s"))
    return unit.replace("#", written)


def _unit(quantity: Quantity) -> str:
    name = quantity.unit.replace("#", "").strip()
    name = {"square metres": "m2"}.get(name) or _CURRENCIES.get(name, name)
    if "aged {}" in quantity.entry.text:
        return "years"
    if name not in (*SIZES, *_CURRENCIES.values(), "", "%", "mmHg", "mph"):
        return COUNT
    period = re.search(r"\ba (week|month|year)$", quantity.entry.text)
    return f"{name}/{period[1]}" if period else name
