import re
from pathlib import Path


def test_the_example_runs(identity):
    page = (Path(__file__).parents[2] / "docs/events.md").read_text("utf-8")
    names = {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names)
    first, second, other, added = names["more"]
    assert identity(first, "arrested") == identity(second, "detained") == identity(added, "arrest")
    assert identity(first, "arrested") != identity(other, "arrested")
