from deixis.benchmarks.evaluation import evaluate


def test_a_stream_is_nearly_as_good_as_whole_documents(data):
    result = evaluate("stream", data)
    assert result["score"] > result["whole_documents"] - 3


def test_oracle_actions_rebuild_the_links(data):
    assert evaluate("oracle", data, split="dev")["score"] >= 99


def test_the_characters_of_a_novel_stay_whole_and_apart(data):
    result = evaluate("books", data)
    assert result["score"] >= 90
    assert result["shared_chains"] == 0
