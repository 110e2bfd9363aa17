// The list of entities, with its search, and the conflicts above it.

import { button, byId, clip, counted, fillPaged, html, setChildren, svg } from "deixis/dom.js";
import { wording } from "deixis/model.js";
import { chip } from "deixis/picture.js";
import { badge, choose, emit, on, paint, state } from "deixis/state.js";

const PAGE = 60;
const STRIP_BINS = 80;

const [list, search] = [byId("entities"), byId("search")];
let starts = new Map();
let total = 0;

on("show", () => {
  search.value = "";
  [starts, total] = [new Map(), 0];
  for (const sheet of state.sheets) {
    starts.set(sheet, total);
    total += sheet.text.length + 1;
  }
  update();
  list.scrollTop = 0;
});
on("change", update);
search.addEventListener("input", () => {
  drawList();
  list.scrollTop = 0;
});

byId("side").addEventListener("keydown", (event) => {
  const stops = [search, ...list.querySelectorAll("button")];
  const at = stops.indexOf(event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (at >= 0 && step) stops[at + step]?.focus();
  else if (at === 0 && event.key === "Enter") stops[1]?.click();
  else return;
  event.preventDefault();
});

function update() {
  const { scrollTop } = list;
  drawList();
  list.scrollTop = scrollTop;
  const conflicts = state.sheets.flatMap((sheet) =>
    sheet.layers.flatMap((layer) => layer.conflicts),
  );
  const items = html("ul");
  fillPaged(items, conflicts, drawConflict, PAGE);
  byId("conflicts").hidden = !conflicts.length;
  setChildren(byId("conflicts"), html("h2", {}, "! Same box, different chains"), items);
}

function drawConflict(pair) {
  const { letter, sheet } = pair[0].layer;
  const item = html(
    "li",
    {},
    sheet.layers.length > 1 && html("span", { class: "letter" }, letter),
    pair.map(chip),
  );
  emit("conflict", { item, pair });
  return item;
}

const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

function drawList() {
  const terms = folded(search.value).split(/\s+/).filter(Boolean);
  const holds = (text) => terms.every((term) => text.includes(term));
  const label = (group) =>
    (group.label ??= folded([group.number, group.name, group.type, group.identity].join(" ")));
  const words = (group) =>
    (group.words ??=
      label(group) + folded(` ${[...new Set(group.mentions.map(wording))].join(" ")}`));
  const found = terms.length ? state.groups.filter((group) => holds(words(group))) : state.groups;
  // Those that have the words in their name come before those that have them in some mention.
  const sorted = terms.length ? found.toSorted((a, b) => holds(label(b)) - holds(label(a))) : found;
  fillPaged(list, sorted, drawEntity, PAGE);
  if (!found.length)
    list.append(
      html(
        "li",
        { class: "empty" },
        terms.length ? "No entity matches." : "There are no mentions.",
      ),
    );
}

function drawEntity(group, index) {
  const { mentions, documents, identity, type } = group;
  const { layers } = mentions[0].layer.sheet;
  const count = layers.map((layer) =>
    mentions.filter((m) => m.layer.index === layer.index).length.toLocaleString("en"),
  );
  const about = [
    documents > 1 && counted(documents, "document"),
    state.sheets.length === 1 && identity && `≡ ${identity}`,
  ];
  const row = button(
    // The arrow keys reach the rest, so Tab passes over the list in one step.
    { class: "entity", tabindex: index ? -1 : 0, onclick: () => choose(mentions[0]) },
    badge(group),
    html(
      "span",
      { class: "name" },
      clip(group.name || "∅", 90),
      type && html("span", { class: "type" }, type),
    ),
    html("span", { class: "count", title: "Mentions" }, count.join(" · ")),
    about.some(Boolean) && html("span", { class: "about" }, about.filter(Boolean).join(" · ")),
    group.isChain && strip(mentions),
  );
  return html("li", {}, paint(row, group));
}

/** Where in the text the mentions fall. */
function strip(mentions) {
  const bins = new Set(
    mentions.map((m) => Math.floor((STRIP_BINS * (starts.get(m.layer.sheet) + m.start)) / total)),
  );
  const box = {
    class: "strip",
    viewBox: `0 0 ${STRIP_BINS} 1`,
    preserveAspectRatio: "none",
    "aria-hidden": true,
  };
  return svg("svg", box, svg("path", { d: [...bins].map((bin) => `M${bin} 0h1v1h-1z`).join("") }));
}
