"""Reads a turn's mentions, and what grammar says of them: owners, vocatives and lists."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import pairwise, takewhile

from deixis.core import Document, Span
from deixis.dialogue.claims import find_claims
from deixis.dialogue.equating import equate_neighbours, mark_questions_and_answers
from deixis.dialogue.phrases import Words, describe
from deixis.dialogue.referent import Reference
from deixis.dialogue.words import ADDRESS_TERMS, ENDEARMENTS, GREETINGS, PAUSES, ROLES
from deixis.text.english import PRONOUNS, WEEKDAYS
from deixis.text.lemmas import is_noun

_BE = frozenset({"is", "'s", "am", "'m", "are", "'re", "was", "were", "be"})
_SUPPOSING = frozenset({"if", "whether", "unless", "wish", "suppose", "imagine", "pretend"})
_QUOTES = frozenset({'"', "“", "”", "``", "''"})
_NAMES = ("name", "nickname")
_FINITE = ("VBD", "VBP", "VBZ", "MD")
_LONGEST_GAP, _LONGEST_CLAUSE = 4, 8


def read_references(
    turn: Document, given: Iterable[Span], is_present: Callable[[str], bool]
) -> list[Reference]:
    """Return the mentions of a turn that the linker has read, in text order.

    Args:
        turn: With tags, and with the linker's mentions and chains.
        given: Spans that are known to mean a person. Each takes over the mention with its head.
        is_present: Whether a name is that of someone in the conversation.
    """
    words = Words(turn)
    _find_days(words)
    by_head = _gather(turn, words, given)
    _find_pet_names(by_head.values(), words, is_present)
    _find_clauses(by_head, words)
    _describe_all(by_head, words)
    references = [by_head[head] for head in sorted(by_head)]
    _place(references, turn, words)
    groups = _coordinate(references, words)
    listed = {part for group in groups for part in group.parts}
    for reference in references:
        reference.is_vocative = reference not in listed and _is_vocative(reference, words)
    phrases = [
        r
        for r in references
        if (r.grammar != "possessive" or r.owned_noun in _NAMES) and r.noun not in _NAMES
    ]
    equate_neighbours(phrases, listed, words, is_present)
    mark_questions_and_answers(phrases, words, is_present)
    spans = {group.span for group in groups}
    wholes = [r for r in phrases if r.span not in spans and r not in listed] + groups
    find_claims(sorted(wholes, key=lambda reference: reference.last), words)
    kept = [r for r in references if r.span not in spans or r in listed] + groups
    return sorted(kept, key=lambda reference: (reference.span[0], -reference.span[1]))


def _find_days(words: Words) -> None:
    """In "I'll call my mom Friday", the day says when, and is not her name."""
    for index, word in enumerate(words.lower):
        if word in WEEKDAYS and words.lower[index - 1] in ROLES:
            words.tags[index] = "RB"


def _gather(turn: Document, words: Words, given: Iterable[Span]) -> dict[int, Reference]:
    if not turn.tokens:
        return {}
    entities = {entity.id: entity for entity in turn.entity_records}
    by_head = {}
    for mention in turn.mention_records:
        span, entity = mention.spans[0], entities[mention.entity]
        head = mention.head or span
        word = words.at(head[0])
        found = Reference(span, head, mention.kind, words.at(span[0]), word, word, entity.id)
        found.link, found.type, found.member_chains = (
            mention.score or 0,
            entity.type,
            entity.members,
        )
        by_head[word] = found
    for word, reference in list(by_head.items()):
        # The linker may find "my sister Jo" and not "Jo".
        last, end = word, words.at(reference.span[1] - 1)
        while (last < end or words.lower[word] in ROLES) and words.tags[last + 1] == "NNP":
            last += 1
        is_missed = last > word and by_head.keys().isdisjoint(range(word + 1, last + 1))
        if is_missed and reference.is_being and words.tags[word] == "NN":
            by_head[last] = name = _added(last, words)
            name.span, name.first, name.type = words.span(word + 1, last), word + 1, reference.type
    for start, end in given:
        first, last = words.at(start), words.at(end - 1)
        last -= last > first and words.tags[last] == "POS"
        word = next((index for index in range(last, first - 1, -1) if index in by_head), last)
        reference = by_head.setdefault(word, _added(word, words))
        reference.span = min(start, reference.span[0]), max(end, reference.span[1])
        reference.first, reference.given = min(first, reference.first), (start, end)
        reference.type = reference.type if reference.is_being else "person"
    for index, word_typed in enumerate(words.lower):
        if word_typed in ("i", "me", "my", "your") and words.tags[index].startswith("PRP"):
            by_head.setdefault(index, _added(index, words))
    return by_head


def _added(index: int, words: Words) -> Reference:
    """A mention of one word, which the linker did not find."""
    span, is_name = words.span(index, index), words.tags[index].startswith("NNP")
    kind = "name" if is_name else "pronoun" if words.lower[index] in PRONOUNS else "noun"
    return Reference(span, span, kind, index, index, index)  # type: ignore[arg-type]


def _find_pet_names(
    references: Iterable[Reference], words: Words, is_present: Callable[[str], bool]
) -> None:
    """The tagger takes "Phoebs" for a plural or a cry. "Roses" is no name, even beside Rose."""
    for reference in references:
        index = reference.word
        if words.tags[index] not in ("NNS", "NNPS", "UH"):
            continue
        before, word, after = (words.lower[index + step] for step in (-1, 0, 1))
        is_called = (before in PAUSES or before in GREETINGS) and after in PAUSES
        is_capitalised = before not in PAUSES and words.text[reference.head[0]].isupper()
        if (is_called or is_capitalised) and is_present(word) and not is_noun(word):
            words.tags[index], reference.type, reference.kind = "NNP", "person", "name"


def _find_clauses(by_head: dict[int, Reference], words: Words) -> None:
    """A noun's mention takes in the verb of its own clause, but not in "my sister Jo left"."""
    for reference in by_head.values():
        noun, (_, end) = by_head.get(reference.first - 1), reference.span
        if noun and noun.span[1] > end:
            verb = words.at(end - 1) + 1
            reference.opens_clause = words.tags[verb + (words.tags[verb] == "RB")] in _FINITE


def _describe_all(by_head: dict[int, Reference], words: Words) -> None:
    possessors = {reference: describe(reference, words) for reference in by_head.values()}
    by_end = {reference.last: reference for reference in by_head.values()}
    for reference, end in possessors.items():
        if end is not None and end >= 0 and (owner := by_end.get(end, reference)) is not reference:
            reference.owner, owner.grammar = owner, "possessive"
            owner.owned_noun = reference.noun
            reference.first = min(reference.first, owner.first)
    by_start = {reference.first: reference for reference in by_head.values()}
    for reference in by_head.values():
        if words.lower[reference.last + 1] == "of" and reference.last + 2 in by_start:
            _attach(reference, by_start[reference.last + 2], words)


def _attach(relative: Reference, owner: Reference, words: Words) -> None:
    """As in "a friend of mine" and "the mother of Tom"."""
    is_relative = relative.noun in ROLES and relative.determiner in ("definite", "indefinite")
    if is_relative and owner.is_being and not (owner.owner or relative.name):
        relative.owner, owner.grammar, owner.owned_noun = owner, "possessive", relative.noun
        relative.last = owner.last + (words.tags[owner.last + 1] == "POS")


def _place(references: list[Reference], turn: Document, words: Words) -> None:
    """Note each mention's sentence, and its part in it."""
    starts = [segment.start for segment in turn.segments]
    quotes = [index for index, word in enumerate(words.lower) if word in _QUOTES]
    for reference in references:
        sentence = max(0, bisect_right(starts, reference.head[0]) - 1)
        reference.sentence, reference.sentences_left = sentence, len(starts) - 1 - sentence
        opening, closing = words.at(starts[sentence]), words.at(turn.segments[sentence].end - 1)
        before = words.lower[max(opening, reference.first - 3) : reference.first]
        reference.is_question = "?" in words.lower[closing]
        is_denied = "no" in words.lower[max(0, reference.first - 1) : reference.first + 1]
        is_denied |= not {"not", "n't", "like"}.isdisjoint(before)
        clause = words.lower[max(opening, reference.first - _LONGEST_CLAUSE) : reference.first]
        is_supposed = not _SUPPOSING.isdisjoint(takewhile(lambda w: w != ",", reversed(clause)))
        reference.is_claimed = not (reference.is_question or is_denied or is_supposed)
        # In "How is your sister?", she is the subject.
        is_inverted = len(before) < 2 or words.tags[reference.first - 2][:1] in ("W", ",", "C", "U")
        is_after_copula = not _BE.isdisjoint(before[-2:-1] if is_inverted else before[-2:])
        reference.is_predicate = is_after_copula and reference.kind != "pronoun"
        reference.is_alone = reference.first == opening and reference.last >= closing - 1
        reference.is_quoted = bisect_right(quotes, reference.word) % 2 == 1
        if reference.grammar == "object" and words.tags[reference.last + 1][:2] in ("VB", "MD"):
            reference.grammar = "subject"


def _coordinate(references: list[Reference], words: Words) -> list[Reference]:
    """Find each "Tom, Mia and I" among people, as a mention with parts."""
    people = [r for r in references if r.is_being and r.grammar != "possessive" and r.form != "it"]
    by_span = {reference.span: reference for reference in references}
    groups, run = [], people[:1]
    for earlier, later in pairwise(people):
        gap = words.lower[earlier.last + 1 : min(later.first, earlier.last + _LONGEST_GAP)]
        # In "I saw Tom and he left", "and" joins clauses.
        is_clause = later.grammar == "subject" and words.tags[run[0].first - 1][:2] in (
            "VB",
            "IN",
            "TO",
        )
        if (
            gap in (["and"], ["&"], [",", "and"])
            and not is_clause
            and (len(run) > 1 or len(gap) < 2)
        ):
            first, last = run[0].first, later.last
            span = words.span(first, last)
            group = Reference(span, later.head, "noun", first, last, last, type="person")
            group.form, group.plural, group.parts = "group", True, (*run, later)
            group.chain = by_span[span].chain if span in by_span else None
            groups.append(group)
        run = [*run, later] if gap == [","] and earlier.form == "name" else [later]
    return groups


def _is_vocative(reference: Reference, words: Words) -> bool:
    is_term = reference.noun in ADDRESS_TERMS and reference.determiner == "none"
    if not (is_term or (reference.form == "name" and reference.is_being and not reference.noun)):
        return False
    before, after = words.lower[reference.first - 1], reference.last + 1
    is_thanked = words.lower[reference.first - 2 : reference.first] == ["thank", "you"]
    is_dear = reference.is_being and reference.noun in ENDEARMENTS
    if not (before in PAUSES or before in GREETINGS or is_thanked or is_dear):
        return False
    # Typed chat leaves out the comma: "ben can you come".
    asks = words.tags[after][:2] in ("MD", "VB", "WR", "WP") and words.lower[after + 1] == "you"
    asks &= words.tags[after] != "VBZ" and words.lower[after][-2:] != "ed"
    asks &= words.tags[after] != "VBD" or words.lower[after] in ("did", "were")
    if words.lower[after] in (*PAUSES, "you", "i") or before == "@" or asks:
        reference.type = reference.type if reference.is_being else "person"
        return True
    return False
