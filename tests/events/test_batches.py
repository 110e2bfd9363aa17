import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from deixis.events.batches import plan_batches
from deixis.events.terms import Terms


def about(story):
    return Terms(np.arange(5) + 10 * story, np.ones(5, np.float32), np.zeros(5, np.int8))


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(1, 90_000)), max_size=30), st.integers(0, 9)
)
def test_each_new_article_is_linked_once_and_meets_its_story(articles, linked):
    linked = min(linked, len(articles))
    stories = [story for story, _ in articles]
    done = list(range(linked))
    for batch in plan_batches(list(map(about, stories)), [size for _, size in articles], linked):
        assert set(batch.anchors) <= set(done)
        own = {stories[i] for i in batch.new}
        assert {stories[i] for i in batch.anchors} <= own
        assert bool(batch.anchors) == bool(own & {stories[i] for i in done})
        assert sum(articles[i][1] for i in batch.new) <= 120_000
        done += batch.new
    assert sorted(done) == list(range(len(articles)))
