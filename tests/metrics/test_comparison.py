import pytest
from msgspec.structs import replace

from deixis.core import DeixisWarning, Document, EntityRecord, InputError, MentionRecord, Token
from deixis.metrics import score_documents

TEXT = "The old ferry left and it sank near it"


def changed(document, index, **fields):
    records = list(document.mention_records)
    records[index] = replace(records[index], **fields)
    return document.replace(mention_records=tuple(records))


def test_a_response_with_other_tokens_is_matched_by_characters(annotated):
    key = annotated(TEXT, [[(0, 2), 5]])
    assert score_documents([key], [key.replace(tokens=(Token(0, 7),))]).conll == 100


def test_texts_that_differ_in_white_space_are_aligned():
    key = Document.from_chains("Bo's gone, he said.", [[(0, 2), (11, 13)]])
    response = Document.from_chains("\nBo 's gone ,  he said .", [[(1, 3), (15, 17)]])
    assert score_documents([key], [response]).conll == 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "The new ferry left and it sank near it",
            "character 4: the response has 'new ferry left'",
        ),
        ("The old ferry left and it", "the response ends where the key .* has 'sank near it'"),
    ],
)
def test_other_words_are_refused_by_place(annotated, text, message):
    with pytest.raises(InputError, match=message):
        score_documents([annotated(TEXT, [[(0, 2), 5]])], [annotated(text, [[(0, 2), 5]])])


def test_other_words_outside_key_mentions_only_warn_for_conll(annotated):
    key, response = ([annotated(t, [[2, 5]])] for t in (TEXT, TEXT.replace("left", "sailed")))
    with pytest.warns(DeixisWarning, match="'sailed and it'.*paired by position"):
        assert score_documents(key, response).conll == 100
    with pytest.raises(InputError, match="sailed"):
        score_documents(key, response, reference="corefud")


def test_documents_are_paired_by_id_and_a_missing_one_is_named(annotated):
    key = [annotated(TEXT, [[2, 5]], id="ferry"), annotated("Bo hid his hat", [[0, 2]], id="hat")]
    assert score_documents(key, key[::-1]).conll == 100
    with pytest.raises(InputError, match="the response lacks the document 'ferry'"):
        score_documents(key, key[1:])
    with pytest.raises(InputError, match="the key lacks the document 'hat'"):
        score_documents(key[:1], key)


def test_a_missing_document_without_an_id_is_found_by_its_text():
    key = [Document("One."), Document("Two."), Document("Three.")]
    with pytest.raises(InputError, match=r"'Two\.': the response lacks"):
        score_documents(key, key[::2])


@pytest.mark.parametrize(
    ("span", "head", "accepted"),
    [
        ((0, 13), (8, 13), {"exact", "head", "partial", "min"}),
        ((0, 13), (0, 3), {"exact", "partial", "min"}),
        ((4, 13), (8, 13), {"head", "partial", "min"}),
        ((8, 13), (8, 13), {"head", "partial"}),
        ((8, 18), (8, 13), {"head"}),
        ((0, 7), (4, 7), set()),
    ],
)
def test_each_rule_accepts_its_own_boundaries(annotated, span, head, accepted):
    key = changed(annotated(TEXT, [[(0, 2), 5]]), 0, head=(8, 13), minimal=((4, 13),))
    response = changed(key, 0, spans=(span,), head=head, minimal=())
    rules = ("exact", "head", "partial", "min")
    assert {
        m for m in rules if score_documents([key], [response], match=m).conll == 100
    } == accepted


def test_a_missing_head_comes_from_the_syntax_of_the_key(annotated):
    key, response = annotated(TEXT, [[(0, 2), 5]]), annotated(TEXT, [[(1, 2), 5]])
    with pytest.raises(InputError, match="marks no head in 'The old ferry'"):
        score_documents([key], [response], match="head")
    parents = (2, 2, 3, -1, 6, 6, 3, 8, 6)
    tokens = tuple(replace(t, parent=p) for t, p in zip(key.tokens, parents, strict=True))
    assert score_documents([key.replace(tokens=tokens)], [response], match="head").conll == 100


def test_hidden_mentions_at_one_anchor_are_distinct_and_can_be_dropped(annotated):
    spoken = annotated(TEXT, [[2, 5], [8]])
    hidden = tuple(MentionRecord(10 + entity, entity, ((18, 18),)) for entity in (0, 1))
    key = spoken.replace(mention_records=spoken.mention_records + hidden)
    assert score_documents([key], [key]).conll == 100
    assert score_documents([key], [spoken])["mentions"].recall == pytest.approx(60)
    assert score_documents([key], [spoken], zeros="drop").conll == 100


def test_pooling_joins_entities_by_identity_before_singletons_are_dropped(annotated):
    def corpus(*identities):
        document = annotated(TEXT, [[2]])
        return [document.replace(entity_records=(EntityRecord(0, identity=i),)) for i in identities]

    key, response = corpus("a", "a", "a", None), corpus("x", "x", "y", None)
    assert score_documents(key, response)["bcub"].f1 == 100
    pooled = score_documents(key, response, cross_document=True, singletons=False)
    assert (pooled["muc"].precision, pooled["muc"].recall) == (100, 50)
    with pytest.raises(InputError, match="no entity of the response has an identity"):
        score_documents(key, corpus(*[None] * 4), cross_document=True)


def test_split_antecedents_earn_partial_credit_and_may_be_circular(annotated):
    def with_members(*members):
        records = (*map(EntityRecord, range(3)), EntityRecord(3, members=members))
        return [annotated(TEXT, [[0], [1], [2], [5]]).replace(entity_records=records)]

    key = with_members(0, 1)
    assert score_documents(key, with_members(0, 1, 3), split_antecedents=True).conll == 100
    assert score_documents(key, with_members(0, 2), split_antecedents=True)["muc"].f1 == 50
    assert score_documents(key, with_members(), split_antecedents=True)["muc"].f1 == 0


def test_singletons_that_the_key_does_not_label_are_pointed_out(annotated):
    key = [annotated("word " * 20, [[0, 1]])]
    response = [annotated("word " * 20, [[0, 1], *([index] for index in range(2, 20))])]
    with pytest.warns(DeixisWarning, match="the response has 18 singletons and the key 0"):
        assert score_documents(key, response).conll < 50
    assert score_documents(key, response, singletons=False).conll == 100


def test_a_response_that_matches_nothing_says_so(annotated):
    with pytest.warns(DeixisWarning, match="no response mention matches"):
        assert score_documents([annotated(TEXT, [[2, 5]])], [annotated(TEXT, [[0, 1]])]).conll == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"match": "fuzzy"}, "choose from exact, head, partial, min"),
        ({"singletons": "no"}, "choose from True, False"),
        ({"singletons": False, "split_antecedents": True}, "keep singletons"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        score_documents([], [], **options)
