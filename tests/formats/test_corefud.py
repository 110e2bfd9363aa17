import pytest

from deixis.core import DeixisWarning, Document, Token
from deixis.formats import origin, read, write

SAMPLE = """\
# newdoc id = yard
# global.Entity = eid-etype-head-other
# sent_id = 1
# speaker = Jo
# text = Mia's cat and Tom slept.
1-2|Mia's|_|_|_|_|_|_|_|_
1|Mia|Mia|PROPN|NNP|_|3|nmod|_|Entity=(e2-animal-3(e1-person-1-infstat:new
2|'s|'s|PART|POS|_|1|case|_|Entity=e1)
3|cat|cat|NOUN|NN|_|6|nsubj|_|Entity=e2)
4|and|and|CCONJ|CC|_|5|cc|_|_
5|Tom|Tom|PROPN|NNP|_|3|conj|_|Entity=(e3-person-1-identity:Tom_%28cook%29)
6|slept|sleep|VERB|VBD|_|0|root|_|SpaceAfter=No
7|.|.|PUNCT|.|_|6|punct|_|_

# newpar
# sent_id = 2
# text = Woke; a tail twitched, long
1|Woke|wake|VERB|VBD|_|0|root|_|SpaceAfter=No
1.1|they|they|PRON|PRP|_|_|_|1:nsubj|Entity=(e4--1)¦SplitAnte=e2<e4,e3<e4
1.2|_|_|_|_|_|_|_|1:obj|Entity=(e1-person-1)
2|;|;|PUNCT|:|_|1|punct|_|_
3|a|a|DET|DT|_|4|det|_|Bridge=e2<e5:part¦Entity=(e5[1/2]--2¦Gloss=one
4|tail|tail|NOUN|NN|_|5|nsubj|_|Entity=e5[1/2])
5|twitched|twitch|VERB|VBD|_|1|conj|_|SpaceAfter=No
6|,|,|PUNCT|,|_|7|punct|_|_
7|long|long|ADJ|JJ|_|4|amod|_|Entity=(e5[2/2]--2)

""".replace("|", "\t").replace("¦", "|")


@pytest.fixture
def document(file):
    return read(file("a.conllu", SAMPLE))[0]


def test_rebuilds_the_raw_text(document):
    assert document.text == "Mia's cat and Tom slept.\n\nWoke; a tail twitched, long"
    assert [segment.speaker for segment in document.segments] == ["Jo", None]
    assert [token.parent for token in document.tokens[5:10]] == [-1, 5, -1, 7, 7]
    assert origin(document).token_line(0) == 7


def test_reads_heads_types_identities_and_attributes(document):
    cat, mia, tom = document.mentions[:3]
    assert (cat.text, document.text[slice(*cat.head)], cat.entity.type) == (
        "Mia's cat",
        "cat",
        "animal",
    )
    assert mia.record.attributes == {"infstat": "new"}
    assert tom.entity.identity == "Tom_(cook)"


def test_two_zeros_at_one_place_stay_apart(document):
    they, her = (mention for mention in document.mentions if mention.kind == "hidden")
    assert they.spans == her.spans == ((30, 30),)
    assert (they.record.token_spans, her.record.token_spans) == (((8, 9),), ((9, 10),))
    assert (they.record.head_token, her.record.head_token) == (8, 9)


def test_reads_split_antecedents_bridges_and_discontinuous_mentions(document):
    assert [member.name for member in document.entities[3].members] == ["Mia's cat", "Tom"]
    (link,) = document.links
    assert (link.type, link.label, link.target.text) == ("bridging", "part", "Mia's cat")
    assert [document.text[slice(*span)] for span in link.source.spans] == ["a tail", "long"]


@pytest.mark.filterwarnings("error")
def test_a_file_is_written_back_as_it_was(document, tmp_path):
    write(document, tmp_path / "b.conllu")
    assert (tmp_path / "b.conllu").read_text("utf-8") == SAMPLE


def test_new_chains_replace_the_old_and_all_else_stays(document, written):
    new = Document.from_chains(document.text, [[(14, 17)]])
    document = document.replace(
        mention_records=new.mention_records, entity_records=new.entity_records, link_records=()
    )
    lines = written(document, "corefud").splitlines()
    assert [line.split("\t")[:9] for line in lines] == [
        line.split("\t")[:9] for line in SAMPLE.splitlines()
    ]
    misc = [line.split("\t")[9] for line in lines if "\t" in line and not line.endswith("\t_")]
    assert misc == [
        "Entity=(e0--1)",
        "SpaceAfter=No",
        "SpaceAfter=No",
        "Gloss=one",
        "SpaceAfter=No",
    ]


def test_entity_ids_are_unique_in_a_file(written):
    document = Document.from_chains("Ana", [[(0, 3)]])
    text = written([document, document], "corefud")
    assert (text.count("(e0-"), text.count("(e1-")) == (1, 1)


def test_minspan_gives_the_minimal_words_and_the_tree_gives_the_head(file):
    text = (
        "# global.Entity = GRP-etype-minspan\n1|old|_|_|_|_|3|_|_|Entity=(1-person-2,3\n"
        "2|Ann|_|_|_|_|3|_|_|_\n3|Li|_|_|_|_|0|_|_|Entity=1)\n"
    )
    (mention,) = read(file("a.conllu", text.replace("|", "\t")))[0].mention_records
    assert (mention.minimal, mention.head) == (((4, 10),), (8, 10))


def test_words_that_do_not_spell_their_multiword_token_each_get_text(file, written):
    text = "1-2|del|_|_|_|_|_|_|_|_\n1|de|_|_|_|_|0|_|_|_\n2|el|_|_|_|_|1|_|_|_\n\n".replace(
        "|", "\t"
    )
    (document,) = read(file("a.conllu", text))
    assert document.text == "de el"
    assert not origin(document).annotated
    assert (
        written(document, "corefud") == "# newdoc\n# global.Entity = eid-etype-head-other\n" + text
    )


def test_a_mention_inside_a_token_is_widened_with_a_warning(tmp_path):
    document = Document.from_chains("Ana's", [[(0, 3)]], tokens=(Token(0, 5),))
    with pytest.warns(DeixisWarning, match="boundaries inside"):
        write(document, tmp_path / "a.conllu")
    assert read(tmp_path / "a.conllu")[0].mentions[0].text == "Ana's"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("Entity=e2)", "_", 7, "'(e2' is never closed"),
        ("Entity=e1)", "Entity=e9)", 8, "'e9)' closes nothing"),
        ("Entity=e1)", "Entity=e1", 8, "cannot read"),
        ("(e2-animal-3", "(e2-animal-4", 7, "from 1 to 3"),
        ("Entity=(e5[2/2]--2)", "_", 22, "1 of its 2 parts"),
        ("[1/2]", "", 26, "follows no part 1"),
        ("Bridge=e2", "Bridge=e8", 22, "does not join two entities"),
        ("4\tand\tand", "4 and and", 10, "this row has 8"),
        ("4\tand", "x\tand", 10, "word number"),
    ],
)
def test_a_fault_is_named_by_its_line(file, refusal, old, new, line, cause):
    error = refusal(file("a.conllu", SAMPLE.replace(old, new)))
    assert error.line == line
    assert cause in error.problem
