"""Reads a turn's mentions, and what grammar says of them: owners, vocatives and appositions."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import pairwise

from deixis.core import Document, Span
from deixis.dialogue.phrases import Words, describe, is_own_elder
from deixis.dialogue.referent import Reference
from deixis.dialogue.words import ADDRESS_TERMS, ENDEARMENTS, GREETINGS
from deixis.text.english import PRONOUNS
from deixis.text.lemmas import is_noun

_COPULA = re.compile(r"(?:is|'s|am|'m|are|'re|was|were)(?: (?:still|now|also|actually|just|such))?")
_NAMING = re.compile(r"name (?:is|'s|was)|(?:who |that )?(?:is|'s|am|'m|was) (?:called|named)")
_HAVING = re.compile(r"(?:just |also )?(?:has|have|(?:'s |'ve )?got|owns?|bought|adopted)")
_BE = frozenset({"is", "'s", "am", "'m", "are", "'re", "was", "were", "be"})
_PAUSES = frozenset({"", ",", ".", "!", "?", "?!", "...", "…", "-", "--", "—", ":", ";"})
_QUOTES = frozenset({'"', "“", "”", "``", "''"})
_LONGEST_GAP = 4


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
    by_head = _gather(turn, words, given)
    _find_pet_names(by_head.values(), words, is_present)
    _describe_all(by_head, words)
    references = [by_head[head] for head in sorted(by_head)]
    _place(references, turn, words)
    groups = _coordinate(references, words)
    listed = {part for group in groups for part in group.parts}
    for reference in references:
        reference.is_vocative = reference not in listed and _is_vocative(reference, words)
    phrases = [
        r for r in references if r.grammar != "possessive" or words.lower[r.last + 1] == "name"
    ]
    for earlier, later in pairwise(r for r in phrases if r.noun != "name" and r not in listed):
        if (
            later.first - earlier.last <= _LONGEST_GAP
            and later.form in ("name", "noun")
            and words.tags[later.last + 1] != "POS"
        ):
            gap = " ".join(words.lower[earlier.last + 1 : later.first])
            _equate(earlier, later, gap, words, is_present)
            if _HAVING.fullmatch(gap) and later.determiner == "indefinite" and later.is_claimed:
                later.owner = earlier
    spans = {group.span for group in groups}
    kept = [r for r in references if r.span not in spans or r in listed] + groups
    return sorted(kept, key=lambda reference: (reference.span[0], -reference.span[1]))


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
        while last < end and words.tags[last + 1] == "NNP":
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
        is_called = (before in _PAUSES or before in GREETINGS) and after in _PAUSES
        is_capitalised = before not in _PAUSES and words.text[reference.head[0]].isupper()
        if (is_called or is_capitalised) and is_present(word) and not is_noun(word):
            words.tags[index], reference.type, reference.kind = "NNP", "person", "name"


def _describe_all(by_head: dict[int, Reference], words: Words) -> None:
    possessors = {reference: describe(reference, words) for reference in by_head.values()}
    by_end = {reference.last: reference for reference in by_head.values()}
    for reference, end in possessors.items():
        if end is not None and end >= 0 and (owner := by_end.get(end, reference)) is not reference:
            reference.owner, owner.grammar = owner, "possessive"
            owner.owned_noun = reference.noun
            reference.first = min(reference.first, owner.first)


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
        reference.is_claimed = not (reference.is_question or is_denied)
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
    if not (before in _PAUSES or before in GREETINGS or is_thanked or is_dear):
        return False
    # Typed chat leaves out the comma: "ben can you come".
    asks = words.tags[after][:2] in ("MD", "VB", "WR", "WP") and words.lower[after + 1] == "you"
    asks &= words.tags[after] != "VBZ" and words.lower[after][-2:] != "ed"
    asks &= words.tags[after] != "VBD" or words.lower[after] in ("did", "were")
    if words.lower[after] in (*_PAUSES, "you", "i") or before == "@" or asks:
        reference.type = reference.type if reference.is_being else "person"
        return True
    return False


def _equate(
    earlier: Reference, later: Reference, gap: str, words: Words, is_present: Callable[[str], bool]
) -> None:
    """Tie two neighbours that grammar makes one, and let the first know what the second says."""
    if later.name and (_is_named(earlier, gap, words) or _is_dubbed(earlier, gap, words)):
        is_same = True
    elif _COPULA.fullmatch(gap):
        is_same = later.is_claimed and earlier.is_being and earlier.plural == later.plural
        is_same &= later.is_being and earlier.gender * later.gender >= 0 and earlier.form != "it"
    elif earlier.form == "noun" and later.form == "name":
        # "How is your sister, Ana?" speaks to Ana; "Meet my sister, Noor" does not.
        is_yours = earlier.owner is not None and earlier.owner.form == "you"
        is_addressed = later.is_vocative and (is_yours or is_present(later.name or ""))
        is_same = later.first <= earlier.word or not gap
        is_same |= gap == "," and later.is_vocative and earlier.is_being and not is_addressed
        is_same &= not (earlier.is_vocative or earlier.plural or is_own_elder(earlier))
    else:
        is_closed = words.lower[later.last + 1] in _PAUSES and later.determiner != "none"
        is_same = earlier.form == "name" and gap == "," and is_closed and later.is_being
        is_same &= earlier.is_being and not is_present(earlier.name or "")
    if not is_same:
        return
    later.same_as, later.is_vocative, earlier.is_vocative = earlier, False, False
    later.type = earlier.type
    if earlier.form in ("he", "noun") and not _is_dubbed(earlier, gap, words):
        earlier.said_to_be = later
    if earlier.form in ("name", "noun"):
        earlier.name, earlier.gender = earlier.name or later.name, earlier.gender or later.gender
        if later.owner and not earlier.owner and not earlier.noun:
            earlier.noun, earlier.role, earlier.owner = later.noun, later.role, later.owner


def _is_named(named: Reference, gap: str, words: Words) -> bool:
    """As in "a man called Tom", but not "my brother called Tom yesterday"."""
    if gap not in ("called", "named"):
        return _NAMING.fullmatch(gap) is not None
    is_participle = words.tags[named.last + 1] == "VBN" or named.determiner == "indefinite"
    return named.form == "noun" and is_participle


def _is_dubbed(named: Reference, gap: str, words: Words) -> bool:
    """As in "call me Rach" and "we call her Rach"."""
    return not gap and named.kind == "pronoun" and words.lower[named.first - 1] in ("call", "calls")
