"""From what a person typed to a step. What cannot be understood raises InputError, and is never guessed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from neurosym.conversation.choice import leaves
from neurosym.conversation.consultation import Consultation
from neurosym.conversation.replies import Gist, gist, is_hedged, own_age_in, value_in
from neurosym.conversation.steps import Step, Told, said
from neurosym.conversation.wording import Prompt, words_of
from neurosym.core.answer import Answer
from neurosym.core.errors import InputError
from neurosym.core.reading import State
from neurosym.grammar.plain import is_negative

# A model must be this sure to overturn what is known, or to settle what a sentence does not name.
_SURE = 0.9


@dataclass(frozen=True)
class Position:
    """Where a conversation stands after some steps."""

    consultation: Consultation
    steps: tuple[Step, ...]
    told: Told
    answer: Answer
    prompt: Prompt | None

    @property
    def values(self) -> dict[str, bool]:
        """What is known, leaving out what is only assumed."""
        known = {key: state.value for key, state in self.told.states.items()}
        known |= {key: leaf.value for key, leaf in leaves(self.answer).items() if leaf.basis != "assumption"}
        return {key: value for key, value in known.items() if value is not None}


def understand(reply: str, position: Position) -> Step:
    prompt, with_twins = position.prompt, position.consultation.with_twins
    question = prompt.text if prompt else ""
    meant = gist(reply, question)
    if meant.stance is not None and prompt is None:
        raise InputError("No question is open.")
    if meant.torn or (meant.echoed and prompt and prompt.negative):
        raise _unclear("That could mean yes or no.", prompt)
    step = Step(question, reply)
    if prompt is not None and meant.stance is not None:
        step = _answered(step, meant, prompt)

    more = _read(meant, position, f"{question} {reply}".strip()) if meant.rest else {}
    if any(key in more and more[key].value != state.value for key, state in step.states.items()):
        raise _unclear("That could mean yes or no.", prompt)
    if step.states and is_hedged(meant.rest) and not more:
        raise _unclear("That does not sound certain.", prompt)
    states = with_twins({**more, **step.states})
    if not states and not step.skipped and not step.measured:
        raise _unclear("That does not settle anything new.", prompt)
    _keep_facts(states, position)
    # A value that leaves some limits open is not asked for again: those limits are.
    if prompt and prompt.by_value and prompt.limit and any(c.id in more for c in prompt.conditions):
        step = replace(step, measured=(prompt.limit.quantity,))
    skipped = tuple(key for key in with_twins(dict.fromkeys(step.skipped, State())) if key not in states)
    return replace(step, states=_withdrawn(_overturned(states, position), position) | states, skipped=skipped)


def correction(name: str, value: str, position: Position) -> Step:
    """A fact that replaces what it clashes with, whether that was read, said or given."""
    consultation, meant = position.consultation, gist(value, "")
    stance = None if meant.rest or meant.torn else meant.stance
    reopened = value.lower() in ("unknown", "?", "")
    given = None if reopened or stance == "unknown" else stance if stance in ("yes", "no") else value
    states = consultation.settled_by(name, given)
    if given is not None and not states:
        raise InputError(f"{value!r} could be on either side of the limits on {name}. Give it more exactly.")
    is_truth = given in ("yes", "no")
    is_node = name in consultation.names.nodes and (is_truth or given is None)
    own = dict.fromkeys([name] if is_node else consultation.names.limits(name), State())
    changed = _withdrawn(_overturned(states, position) if is_truth else own, position)
    changed |= consultation.with_twins(own)
    dropped: dict[str, str | None] = {
        other: None
        for other, earlier in position.told.facts.items()
        if (settled := consultation.settled_by(other, earlier)) and settled.keys() <= changed.keys()
    }
    skipped = tuple(changed) if given is None and not reopened else ()
    return Step("", f"{name} = {value or 'unknown'}", changed, dropped | {name: given}, skipped)


def _unclear(why: str, prompt: Prompt | None) -> InputError:
    return InputError(f"{why} Please answer {'with ' * prompt.by_value}{prompt.expects}." if prompt else why)


def _answered(step: Step, meant: Gist, prompt: Prompt) -> Step:
    if meant.stance == "unknown":
        return replace(step, skipped=tuple(condition.id for condition in prompt.conditions))
    if prompt.by_value and prompt.limit:
        # Somebody with no partner cannot give a partner's age, but can say no to each limit on it.
        return replace(step, measured=(prompt.limit.quantity,)) if meant.stance == "inapplicable" else step
    if meant.stance == "inapplicable":
        raise _unclear("This needs a yes or no.", prompt)
    value = (meant.stance == "yes") != prompt.flipped
    return replace(step, states={prompt.conditions[0].id: said(value, f"{prompt.text} {step.reply}")})


def _read(meant: Gist, position: Position, evidence: str) -> dict[str, State]:
    """The states that a value or a sentence gives."""
    text, prompt, consultation = meant.rest, position.prompt, position.consultation
    age = own_age_in(text)
    if age is not None and consultation.about_speaker and consultation.names.limits("age"):
        return _measured("age", age, position)
    if prompt is not None and prompt.limit is not None and age is None:
        text = "0" if words_of(text) in (["nothing"], ["nil"]) else text
        context = f"{prompt.text} {prompt.conditions[0].statement} {'born' * prompt.limit.is_age}"
        if (value := value_in(text, context)) is not None:
            try:
                return _measured(prompt.limit.quantity, value, position)
            except InputError:
                # "I have 2 children" is no age, but may settle something else.
                if value == text.rstrip(".!"):
                    raise
    bare = value_in(text, "") == text.rstrip(".!")
    if bare or len(words_of(text)) < 2 or text.endswith("?"):
        return {}
    return {
        key: said(bool(state.value), state.evidence or evidence, _sureness(state))
        for key, state in _credible(text, consultation.read(text), meant, position).items()
    }


def _measured(quantity: str, value: str, position: Position) -> dict[str, State]:
    states = position.consultation.settled_by(quantity, value)
    prompt = position.prompt
    asked = prompt.conditions if prompt and prompt.limit and prompt.limit.quantity == quantity else ()
    if not states or (asked and not any(condition.id in states for condition in asked)):
        raise InputError(f"{value!r} could be on either side of the limit. Please give it more exactly.")
    return {key: said(bool(state.value), state.evidence) for key, state in states.items()}


def _credible(sentence: str, read: Mapping[str, State], meant: Gist, position: Position) -> dict[str, State]:
    """An NLI model finds contradictions between a short sentence and things that it never mentions."""
    from neurosym.grammar.topics import content

    nodes, known, words = position.consultation.names.nodes, position.values, content(sentence)
    named = {
        key for key, state in read.items() if state.basis == "arithmetic" or words & content(nodes[key].text)
    }
    # A sentence that is about nothing else is about the question, as "I rent" is about owning a home.
    if not named and position.prompt is not None and meant.stance is None:
        named = {condition.id for condition in position.prompt.conditions}
    credible = {}
    for key, state in read.items():
        sure = _sureness(state) >= _SURE
        if key in known:
            # A value is taken whole, since overturning one limit withdraws the others on its quantity.
            taken = state.basis == "arithmetic" or (key in named and sure and state.value != known[key])
        else:
            taken = key in named or (sure and state.value != is_negative(nodes[key].text))
        if taken:
            credible[key] = state
    return credible


def _sureness(state: State) -> float:
    return round(state.entailed if state.value else state.contradicted, 4)


def _keep_facts(states: Mapping[str, State], position: Position) -> None:
    for name, given in position.told.facts.items():
        for key, fact in position.consultation.settled_by(name, given).items():
            if key in states and states[key].value != fact.value:
                raise InputError(f"That goes against the fact {name}, which only a correction can change.")


def _overturned(states: Mapping[str, State], position: Position) -> list[str]:
    known = position.values
    return [key for key, state in states.items() if known.get(key, state.value) != state.value]


def _withdrawn(keys: Iterable[str], position: Position) -> dict[str, State]:
    """When one limit was wrong, so was the value that the quantity's other limits rested on."""
    consultation = position.consultation
    limits = [consultation.conditions[key].limit for key in keys if key in consultation.conditions]
    return {key: State() for limit in limits if limit for key in consultation.names.limits(limit.quantity)}
