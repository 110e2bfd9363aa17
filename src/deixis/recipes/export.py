"""A recipe's graph as Graphviz, Mermaid and CUTL's CSV."""

import csv
import io
import re
from bisect import bisect_right
from collections.abc import Callable

from deixis.core import Document, Mention
from deixis.formats.recipes import cutl
from deixis.formats.recipes.flow import Flow
from deixis.formats.recipes.scheme import CHANGES
from deixis.recipes.layout import layout_of
from deixis.recipes.words import only_steps

_CUTL_RELATIONS = {relation: name for name, relation in cutl.RELATIONS.items()}
_DOT_SHAPES = {"verb": "box, style=filled", "hidden": "ellipse, style=dashed"}
_MERMAID_SHAPES = {"verb": '["{}"]', "hidden": '(["{}"])'}


def _drawing(document: Document, flow: Flow) -> tuple[list[Mention], list[tuple[int, int, str]]]:
    """The nodes, and the edges with their labels. A change passes through its verb."""
    edges: dict[tuple[int, int], str] = {}
    for link in document.links:
        event = flow.maker.get(link.target)
        if event and link.type in CHANGES:
            edges[link.source.id, event.verb.id] = ""
            edges[event.verb.id, link.target.id] = link.type
        else:
            edges[link.source.id, link.target.id] = link.type
    drawn = {end for edge in edges for end in edge}
    nodes = [m for m in document.mentions if m.id in drawn or "listed" in m.record.attributes]
    return nodes, [(*edge, label) for edge, label in edges.items()]


def _label(mention: Mention) -> str:
    words = " ".join((mention.paraphrase or mention.text).split())
    return "".join(filter(str.isprintable, words)) or "result"


def to_dot(document: Document, flow: Flow) -> str:
    """Verbs are boxes, and hidden results dashed ellipses."""
    nodes, edges = _drawing(document, flow)
    lines = ["digraph recipe {"]
    for node in nodes:
        label = _label(node).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        lines.append(
            f'  m{node.id} [label="{label}", shape={_DOT_SHAPES.get(node.kind or "", "plain")}];'
        )
    lines += [f'  m{source} -> m{target} [label="{label}"];' for source, target, label in edges]
    return "\n".join([*lines, "}\n"])


def to_mermaid(document: Document, flow: Flow) -> str:
    """Any sign in a label is written as a character code."""
    nodes, edges = _drawing(document, flow)
    lines = ["flowchart TD"]
    for node in nodes:
        label = re.sub(r"[^\w ,.'-]|_", lambda match: f"#{ord(match[0])};", _label(node))
        lines.append(f"  m{node.id}" + _MERMAID_SHAPES.get(node.kind or "", '("{}")').format(label))
    lines += [f"  m{a} -->{f'|{label}|' if label else ''} m{b}" for a, b, label in edges]
    return "\n".join(lines) + "\n"


def to_cutl(document: Document, flow: Flow, dish: Mention | None) -> str:
    """The list of ingredients, the tools and the events with no result have no rows in CUTL."""
    # A cell that began with a sign would be a formula in a spreadsheet.
    name = re.sub(r"[^\w-]+", "_", document.id or "").strip("_-") or "recipe"
    node, rows = _cutl_ids(document, flow, name), []
    for event in flow.events:
        verb, inputs = node(event.verb), dict.fromkeys(map(flow.state, event.inputs))
        rows += [(node(result), cutl.RESULT, verb) for result in event.results]
        rows += [(node(item), str(number), verb) for number, item in enumerate(inputs, 1)]
    for link in document.links:
        if link.type in _CUTL_RELATIONS and flow.step(link.source):
            rows.append((node(link.source), _CUTL_RELATIONS[link.type], node(link.target)))
    if dish:
        end = f"{name}::{cutl.FINALIZE}"
        rows += [(node(dish), "1", end), (f"{name}::{cutl.FINAL_RESULT}", cutl.RESULT, end)]
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()


def _cutl_ids(document: Document, flow: Flow, name: str) -> Callable[[Mention], str]:
    layout = layout_of(document)
    parsed = only_steps(document, layout.steps)
    tokens, sentences = (
        [part.start for part in parts] for parts in (parsed.tokens, parsed.segments)
    )

    def node(mention: Mention) -> str:
        if event := flow.maker.get(mention):
            number = event.results.index(mention) + 1 if len(event.results) > 1 else ""
            return f"{node(event.verb)}::CUTRES{number}"
        step, sentence = max(flow.step(mention), 1), bisect_right(sentences, mention.start)
        first = bisect_right(sentences, layout.steps[step - 1][0] - 1)
        token = bisect_right(tokens, mention.start) - bisect_right(tokens, sentences[sentence - 1])
        place = f"{name}::step{step:02}::sent{sentence - first:02}::{token:03}"
        return place if mention.kind == "verb" else f"{place}::CRL"

    return node
