// The commands, their keys and the help that lists them.

import { chainOf } from "deixis/details.js";
import { button, byId, html, setChildren } from "deixis/dom.js";
import { firstInSight } from "deixis/prose.js";
import { select, state } from "deixis/state.js";

const KEY_NAMES = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", Delete: "Del" };

/** Each has `keys`, a `help` line and `run`, which is given the index of the key. Earlier ones win. */
export const commands = [
  {
    keys: ["ArrowLeft", "ArrowRight"],
    help: "Previous and next mention",
    run: (key) => step(key ? 1 : -1),
  },
  {
    keys: ["p", "n"],
    help: "Previous and next mention of the chain",
    run: (key) => alongChain(key ? 1 : -1),
  },
  {
    keys: ["D", "d"],
    help: "Previous and next difference",
    when: isCompared,
    run: (key) => toDifference(key ? 1 : -1),
  },
  { keys: ["c"], help: "The same place in the next column", when: isCompared, run: nextColumn },
  {
    keys: ["K", "J"],
    help: "Previous and next document",
    when: () => !byId("documents").hidden,
    run: (key) => turn(key ? 1 : -1),
  },
  {
    keys: ["/"],
    help: "Search entities; ↓ and Enter pick one",
    run: () => byId("search").select(),
  },
  { keys: ["Escape"], help: "Select nothing", run: leave },
  { keys: ["t"], help: "Light or dark", run: switchTheme },
  { keys: ["?"], help: "This list", run: showHelp },
];

export const keyCap = (key) => html("kbd", {}, KEY_NAMES[key] ?? key);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input, select") && event.key !== "Escape";
  if (event.defaultPrevented || isTyping || document.querySelector("dialog[open]")) return;
  // AltGr, which some keyboards need for brackets, is reported as Control with Alt.
  const isChord = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (event.key.length > 1 && (event.altKey || event.shiftKey)) return;
  const key = isChord
    ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}`
    : event.key;
  const command = commands.find(({ keys, when }) => keys.includes(key) && (when?.() ?? true));
  if (!command || (key === "Enter" && event.target.matches("button"))) return;
  event.preventDefault();
  command.run(command.keys.indexOf(key));
});
byId("theme").addEventListener("click", switchTheme);
byId("keys").addEventListener("click", showHelp);

function isCompared() {
  return state.sheets[0]?.layers.length > 1;
}

function step(direction) {
  const { selected, sheets } = state;
  const mentions = sheets.flatMap((sheet) => sheet.layers[selected?.layer.index ?? 0].mentions);
  const sight = selected ? null : firstInSight();
  const isInSight = (m) => m.layer.sheet === sight?.sheet && m.start >= sight.offset;
  const next = selected
    ? mentions[mentions.indexOf(selected) + direction]
    : (mentions.find(isInSight) ?? mentions[0]);
  if (next) select(next);
}

function alongChain(direction) {
  if (!state.selected) return step(direction);
  const chain = chainOf(state.selected);
  select(chain.at((chain.indexOf(state.selected) + direction) % chain.length));
}

export function toDifference(direction) {
  const { selected, sheets } = state;
  const inOrder = (a, b) => a.start - b.start || b.end - a.end;
  const stops = sheets.flatMap((sheet) => {
    const mentions = sheet.layers.flatMap((layer) => layer.mentions.filter((m) => m.difference));
    const own = selected?.layer.sheet === sheet ? [selected] : [];
    return [...own, ...mentions]
      .sort(inOrder)
      .filter((m, index, all) => !index || inOrder(all[index - 1], m));
  });
  const at = selected ? stops.indexOf(selected) + direction : Math.min(0, direction);
  if (stops.length) select(stops.at(at % stops.length));
}

function nextColumn() {
  if (!state.selected) return step(1);
  const { layer, start, end } = state.selected;
  const { layers } = layer.sheet;
  const others = [...layers.slice(layer.index + 1), ...layers.slice(0, layer.index)];
  const distance = (m) => Math.abs(m.start - start) + Math.abs(m.end - end);
  const mentions = others.find((other) => other.mentions.length)?.mentions ?? [state.selected];
  select(mentions.reduce((best, m) => (distance(m) < distance(best) ? m : best)));
}

function turn(direction) {
  const picker = byId("documents");
  if (!picker.options[picker.selectedIndex + direction]) return;
  picker.selectedIndex += direction;
  picker.dispatchEvent(new Event("change"));
}

function leave() {
  byId("sheets").focus({ preventScroll: true });
  select(null);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function showHelp() {
  const dialog = byId("help");
  const listed = commands.filter(
    ({ help, when, isAlwaysListed }) => help && (isAlwaysListed || (when?.() ?? true)),
  );
  const rows = listed.map(({ keys, help }) => [
    html("dt", {}, keys.map(keyCap)),
    html("dd", {}, help),
  ]);
  setChildren(
    dialog,
    html("h2", {}, "Keys"),
    html("dl", {}, rows),
    button({ class: "action", onclick: () => dialog.close() }, "Close"),
  );
  dialog.showModal();
  dialog.scrollTop = 0;
}
