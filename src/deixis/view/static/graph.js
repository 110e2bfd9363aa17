// The graph of a procedure: a card for each state of the food, and an arrow for each relation.

import { button, clip, html, svg } from "deixis/dom.js";
import { layOut } from "deixis/layout.js";
import { isHidden, wording } from "deixis/model.js";
import { badge, choose, paint } from "deixis/state.js";

export const PROCESSES = ["transformation", "change-of-location", "aggregation", "separation"];
export const NEAR_IDENTITIES = ["meronymy", "metonymy"];

const MOST_NODES = 1000;
const SMALLEST_SCALE = 0.75;
const WIDEST_ROW = 430;
const CARD = { widest: 164, padding: 22, badge: 22, line: 16, frame: 12, lines: 2 };
const ruler = document.createElement("canvas").getContext("2d");

export function drawGraph(layer) {
  if (!layer.links.some((link) => PROCESSES.includes(link.type))) return null;
  const { nodes, edges } = collect(layer);
  if (nodes.length > MOST_NODES) {
    return html("p", { class: "empty" }, `A graph of more than ${MOST_NODES} states is not drawn.`);
  }
  nodes.forEach(measure);
  const { width, height } = layOut(nodes, edges, WIDEST_ROW);
  const size = { width: `${width}px`, height: `${height}px` };
  const canvas = html(
    "div",
    { class: "canvas", style: size },
    svg("svg", { "aria-hidden": true }, edges.map(drawEdge)),
    nodes.map(drawNode),
  );
  const caption = `${layer.sheet.layers.length > 1 ? `${layer.letter} · ` : ""}What becomes of what`;
  const figure = html("figure", { class: "graph" }, html("figcaption", {}, caption), canvas);
  // A wide graph shrinks while it stays legible, and then scrolls.
  const fit = ([{ contentRect }]) => {
    canvas.style.zoom = Math.min(1, Math.max(SMALLEST_SCALE, contentRect.width / (width + 4)));
  };
  new ResizeObserver(fit).observe(figure.firstChild);
  return figure;
}

/** Mentions of one entity are one state, and so one node. */
function collect(layer) {
  const verbs = new Map(layer.mentions.filter((m) => m.kind === "verb").map((m) => [m.end, m]));
  const [nodes, edges] = [new Map(), new Map()];
  const nodeOf = ({ entity }) => {
    if (!nodes.has(entity)) {
      const result = entity.mentions.find((m) => isHidden(m) && verbs.has(m.start));
      const named =
        entity.mentions.find((m) => !isHidden(m) && m.kind !== "pronoun") ?? entity.mentions[0];
      const verb = result && verbs.get(result.start);
      nodes.set(entity, {
        mention: result ?? named,
        name: wording(named),
        verb,
        notes: new Set(),
        inputs: [],
      });
    }
    return nodes.get(entity);
  };
  for (const { source, target, type } of layer.links) {
    if (source.entity === target.entity || ![...PROCESSES, ...NEAR_IDENTITIES].includes(type))
      continue;
    const [from, to] = [nodeOf(source), nodeOf(target)];
    to.notes.add(type);
    to.inputs.push(from.name);
    edges.set(`${source.entity.id} ${target.entity.id}`, { from, to, type });
  }
  return {
    nodes: [...nodes.values()].sort((a, b) => a.mention.order - b.mention.order),
    edges: [...edges.values()],
  };
}

function measure(node) {
  const widthOf = (text, font) => {
    ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
    return Math.ceil(ruler.measureText(text).width);
  };
  node.action = node.verb ? clip(wording(node.verb), 20) : "";
  node.note = [...node.notes].join(", ");
  const name = widthOf(node.name, "12px") + (node.mention.entity.group.number ? CARD.badge : 0);
  const head =
    widthOf(node.action, "700 12px") + widthOf(node.note, "10.5px") + (node.action ? 8 : 0);
  node.width = Math.max(head, Math.min(name, CARD.widest)) + CARD.padding;
  const lines = Math.min(CARD.lines, Math.ceil(name / (node.width - CARD.padding)));
  node.height = CARD.frame + CARD.line * (lines + Boolean(node.action || node.note));
}

function drawNode({ mention, name, verb, action, note, inputs, x, y, width, height }) {
  const { group } = mention.entity;
  const style = {
    left: `${x - width / 2}px`,
    top: `${y}px`,
    width: `${width}px`,
    height: `${height}px`,
  };
  const title = inputs.length ? `${name}: ${note} of ${inputs.join(", ")}` : name;
  const node = button(
    {
      class: verb ? "node result" : "node",
      title,
      style,
      onclick: () => choose(mention, { focus: false }),
    },
    (action || note) &&
      html("span", { class: "head" }, action && html("b", {}, action), html("span", {}, note)),
    html("span", { class: "name" }, group.number && badge(group), clip(name, 120)),
  );
  return paint(node, group, ...(verb ? [verb.entity.group] : []));
}

function drawEdge({ from, to, bends, type }) {
  // Arrows meet a card side by side, in the order in which they arrive.
  const last = bends.at(-1) ?? from;
  const place = to.above.toSorted((a, b) => a.x - b.x).indexOf(last) - (to.above.length - 1) / 2;
  const end = {
    x: to.x + place * Math.min(14, (to.width - 20) / (to.above.length || 1)),
    y: to.y - 6,
    height: 5,
  };
  let [x, y] = [from.x, from.y + from.height];
  let path = `M${x} ${y}`;
  for (const stop of [...bends, end]) {
    const middle = (y + stop.y) / 2;
    path += `C${x} ${middle} ${stop.x} ${middle} ${stop.x} ${stop.y}v${stop.height}`;
    [x, y] = [stop.x, stop.y + stop.height];
  }
  const edge = svg(
    "g",
    { class: "edge", "data-type": type },
    svg("path", { d: path }),
    svg("path", { class: "arrow", d: `M${x - 3} ${y - 5}l3 5l3 -5z` }),
  );
  return paint(edge, from.mention.entity.group, to.mention.entity.group);
}
