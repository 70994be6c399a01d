"""The validation split of a training file, and whole pages in place of its partial ones."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from neurosym.datasets.conditionalqa.files import Question
from neurosym.datasets.conditionalqa.pages import Page, is_heading, split_element
from neurosym.grammar.topics import content

_PAGE_WORDS = 1800


def is_validation(url: str) -> bool:
    """Whether a page is in the fixed fifth that is kept for validation."""
    return int.from_bytes(hashlib.sha256(url.encode()).digest()[-8:]) % 5 == 0


def take_split(questions: Sequence[Question], validation: bool) -> list[Question]:
    """One side of the split. Its pages that are partial or missing are filled, from that side alone."""
    side = [question for question in questions if is_validation(question.url) == validation]
    by_url = defaultdict(list)
    for question in side:
        by_url[question.url].append(question)
    own = {url: _own_sections(asked) for url, asked in by_url.items()}
    words = {
        url: content(" ".join(split_element(e)[1] for section in own[url] for e in section)) for url in own
    }
    pages = {}
    for url, (first, *_) in by_url.items():
        if first.page and not first.page.partial:
            pages[url] = first.page
            continue
        likeness = {
            o: len(words[url] & words[o]) / (len(words[url] | words[o]) or 1) for o in own if o != url
        }
        others = sorted(likeness, key=lambda other: -likeness[other])
        pages[url] = _filled(url, own[url], [section for other in others for section in own[other]])
    return [replace(question, page=pages[question.url]) for question in side]


def _own_sections(asked: Sequence[Question]) -> list[list[str]]:
    """A page's sections, after one with no heading for the evidence that they lack."""
    contents = asked[0].page.contents if asked[0].page else ()
    loose: list[str] = []
    for question in asked:
        at = len(loose)
        for element in (*question.evidence, *(c for a in question.answers or () for c in a.conditions)):
            if element in loose:
                at = loose.index(element) + 1
            elif element not in contents:
                loose.insert(at, element)
                at += 1
    sections = [loose]
    for element in contents:
        if is_heading(element):
            sections.append([])
        sections[-1].append(element)
    return [section for section in sections if section]


def _filled(url: str, own: Sequence[list[str]], distractors: Sequence[list[str]]) -> Page:
    sections = list(own)
    size = sum(len(element.split()) for section in own for element in section)
    for section in distractors:
        if size >= _PAGE_WORDS:
            break
        sections.append(section)
        size += sum(len(element.split()) for element in section)
    Random(url).shuffle(sections)
    # A section with no heading would otherwise fall under another's.
    sections.sort(key=lambda section: is_heading(section[0]))
    return Page(url, "", tuple(element for section in sections for element in section))
