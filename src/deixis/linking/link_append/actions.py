"""Actions as text: writing those that gold chains call for, and obeying those a model wrote."""

import re
from collections.abc import Mapping, Sequence

from deixis.core import Span
from deixis.linking.link_append.sentences import Word
from deixis.linking.link_append.state import FOCUS, FOCUS_END, State

SHIFT = "None [+E+]"
_CONTEXT = 3
_CHAIN = re.compile(r"\[([0-9]{1,9})")


def obey(output: str, shown: Sequence[Word], state: State) -> int:
    """Carry out each action that names words which were shown; return how many others there are."""
    if output.lstrip().startswith("None ["):
        return 0
    forms, faults = [word.form for word in shown], 0
    for action in filter(str.strip, output.split(";;")):
        source, _, target = (side.split() for side in action.partition("->"))
        mention = _find(source, forms, shown)
        chain = _CHAIN.fullmatch(target[0]) if target else None
        if mention and chain and "##" not in target and 1 <= int(chain[1]) <= state.count:
            state.join(mention, int(chain[1]))
        elif mention and (antecedent := _find(target, forms, shown)) and antecedent != mention:
            state.link(mention, antecedent)
        else:
            faults += 1
    return faults


def oracle(shown: Sequence[Word], state: State, entities: Mapping[Span, int]) -> str:
    """Write the actions that tie each mention in focus to the nearest earlier one in sight.

    Args:
        shown: The words of the input, up to the end of the focus.
        state: The chains before this sentence.
        entities: The entity of each gold mention in sight.
    """
    forms = [word.form for word in shown]
    firsts = {word.span[0]: i for i, word in enumerate(shown) if word.span}
    lasts = {word.span[1]: i for i, word in enumerate(shown) if word.span}

    def name(mention: Span) -> str:
        first, stop = firsts[mention[0]], lasts[mention[1]] + 1
        # Where three words would lead to a later place, more are given.
        for end in range(stop + _CONTEXT, len(forms) + _CONTEXT + 1):
            if _last_place(forms[first:end], forms) == first:
                break
        return " ".join([*forms[first:stop], "##", *forms[stop:end]])

    focus, actions = forms.index(FOCUS), []
    latest: dict[int, Span] = {}
    for mention in sorted(entities, key=lambda span: (span[0], -span[1])):
        if mention[0] in firsts and mention[1] in lasts:
            antecedent = latest.get(entities[mention])
            if antecedent and firsts[mention[0]] > focus:
                chain = state.chains.get(antecedent)
                actions.append(
                    f"{name(mention)} -> {f'[{chain}' if chain else name(antecedent)} ;;"
                )
            latest[entities[mention]] = mention
    return " ".join(actions) or SHIFT


def _find(words: list[str], forms: list[str], shown: Sequence[Word]) -> Span | None:
    """The last place that has a mention's words and context, as in the published decoder."""
    size = words.index("##") if "##" in words else len(words)
    wanted = words[:size] + words[size + 1 :]
    if FOCUS_END in wanted:
        wanted = wanted[: wanted.index(FOCUS_END) + 1]
    place = _last_place(wanted, forms) if 0 < size <= len(wanted) else None
    spans = [] if place is None else [w.span for w in shown[place : place + size] if w.span]
    return (spans[0][0], spans[-1][1]) if spans else None


def _last_place(wanted: list[str], forms: list[str]) -> int | None:
    places = range(len(forms) - len(wanted), -1, -1)
    matches = (i for i in places if forms[i] == wanted[0] and forms[i : i + len(wanted)] == wanted)
    return next(matches, None)
