import pytest

from deixis.core import DeixisWarning, Document
from deixis.formats import iter_documents, origin, read, write

STANDARD = """\
#begin document (tale); part 002
tale   2  0  Mia     NNP   (S(NP*  -  -  -  Jo_Lee  *  (4|(7
tale   2  1  's      POS   *)      -  -  -  Jo_Lee  *  7)
tale   2  2  cat     NN    *)      -  -  -  Jo_Lee  *  4)

# a remark
tale   2  0  It      PRP   *       -  -  -  -       *  (4)
tale   2  1  purred  VBD   *       -  -  -  -       *  -

#end document
"""
EMPTY_CELLS = (
    "#begin document (t); part 0\nt\t0\t0\tMia\t_\t_\t(1)\nt\t0\t1\tran\t_\t_\t\n\n#end document\n"
)


def test_reads_words_tags_speakers_and_chains(file, chains):
    (document,) = read(file("a.conll", STANDARD))
    assert (document.id, document.text) == ("tale_2", "Mia 's cat It purred")
    assert [token.tag for token in document.tokens] == ["NNP", "POS", "NN", "PRP", "VBD"]
    assert [segment.speaker for segment in document.segments] == ["Jo_Lee", None]
    assert chains(document) == [["Mia 's cat", "It"], ["Mia 's"]]
    assert [entity.id for entity in document.entities] == [4, 7]


def test_reads_three_columns_with_joined_brackets_and_an_empty_word(file, chains):
    text = "# begin document \n0\tHer\t(1(2)\n1\t\t_\n2\tdog\t1)\n# end document"
    (document,) = read(file("a.conll", text))
    assert (document.id, chains(document)) == (None, [["Her _ dog"], ["Her"]])


@pytest.mark.parametrize("text", [STANDARD, EMPTY_CELLS])
@pytest.mark.parametrize("ending", ["\r\n", "\r", " \n", "\t\n"])
def test_line_ends_and_trailing_space_do_not_matter(file, text, ending):
    clean, (changed,) = read(file("a", text))[0], read(file("b", text.replace("\n", ending)))
    assert (changed.id, changed.text) == (clean.id, clean.text)
    assert changed.mention_records == clean.mention_records


@pytest.mark.parametrize("text", [STANDARD, EMPTY_CELLS])
def test_a_file_is_written_back_as_it_was(file, written, text):
    assert written(read(file("a.conll", text)), "conll") == text


def test_new_chains_replace_the_old_and_the_other_columns_stay(file, written):
    (document,) = read(file("a.conll", STANDARD))
    new = Document.from_chains(document.text, [[(0, 3)]])
    document = document.replace(
        mention_records=new.mention_records, entity_records=new.entity_records
    )
    expected = (
        STANDARD.replace("(4|(7", "(0)").replace("(4)", "-").replace("7)", "-").replace("4)", "-")
    )
    assert written(document, "conll") == expected


def test_a_long_label_is_an_identity_and_is_written_back(file, written):
    text = EMPTY_CELLS.replace("(1)", "(k3Jd82hfLq0zX71mPa)")
    (document,) = read(file("a.conll", text))
    assert document.entities[0].identity == "k3Jd82hfLq0zX71mPa"
    assert written(document, "conll") == text


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("*  4)", "*  -", 2, "'(4' is never closed"),
        ("(4|(7", "(4", 3, "'7)' closes nothing"),
        ("(4)", "(4x)", 7, "'(4x)'"),
        ("(4)", "x", 7, "'x'"),
        ("(4)", "4", 7, "'4'"),
        ("#end document\n", "", 1, "never ends"),
        ("# a remark", "#begin document (b)", 6, "begins inside another"),
        ("#begin document (tale); part 002\n", "", 1, "outside any document"),
        ("tale   2  1  purred  VBD   *       -  -  -  -       *", "purred", 8, "2 columns"),
        ("tale   2  0  It      PRP   *       -  -  -  -       *", "It", 7, "2 columns"),
    ],
)
def test_a_fault_is_named_by_file_and_line(file, refusal, old, new, line, cause):
    path = file("a.conll", STANDARD.replace(old, new))
    error = refusal(path)
    assert str(error).startswith(f"{path}:{line}: ")
    assert cause in error.problem


def test_lenient_reading_leaves_out_an_unclosed_mention_with_a_warning(file, chains):
    with pytest.warns(DeixisWarning, match=r"a\.conll:2: '\(4' is never closed"):
        (document,) = read(file("a.conll", STANDARD.replace("*  4)", "*  -")), strict=False)
    assert chains(document) == [["Mia 's"], ["It"]]


def test_documents_and_tokens_know_their_lines(file):
    _, second = iter_documents(file("a.conll", STANDARD * 2))
    assert (origin(second).line, origin(second).token_line(3)) == (11, 17)


def test_crossing_mentions_of_one_entity_are_not_turned_into_nested_ones(tmp_path, chains):
    document = Document.from_chains("a b c d", [[(0, 5), (2, 7)]])
    with pytest.warns(DeixisWarning, match="crossing mentions"):
        write(document, tmp_path / "a.conll")
    assert chains(read(tmp_path / "a.conll")[0]) == [["a b c"]]
