from deixis.benchmarks.prediction import Predictor
from deixis.core import Document, Segment, Token

LABELLED = Document.from_chains(
    "Ana won.",
    [[(0, 3)]],
    id="answers",
    scheme="gum",
    tokens=(Token(0, 3, "NNP", 2, ("Entity=(1)",)), Token(3, 3), Token(4, 7), Token(7, 8)),
    segments=(Segment(0, 8, "Bo", comments=("# meta::summary = Ana wins",)),),
    metadata={"answer": "Ana"},
)


def test_a_model_sees_no_labels():
    echo = Predictor(lambda inputs: inputs)
    tokens, segments = (Token(0, 3), Token(4, 7), Token(7, 8)), (Segment(0, 8, "Bo"),)
    assert echo.from_text([LABELLED]) == ["Ana won."]
    assert echo.from_tokens([LABELLED]) == [Document("Ana won.", tokens=tokens, segments=segments)]
