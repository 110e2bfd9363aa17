import re
from pathlib import Path


def test_the_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/dialogue.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["brother"].mention.entity.name == "Tom"
    assert names["turn"].mentions[0].entity.name == "Jo"
