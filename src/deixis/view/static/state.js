// What is shown, selected and lit, and the events by which the parts of the page hear of it:
// "show" (other sheets), "change" (the same sheets, edited), "select", and "details" (drawn).

import { html } from "deixis/dom.js";
import { gather } from "deixis/model.js";

// Far apart on the colour wheel for the first chains, which are the largest.
const HUES = [250, 40, 150, 325, 85, 200, 5, 290, 120, 62, 225, 175];

export const state = {
  sheets: [],
  groups: [],
  selected: null,
  /** While the editor waits for a second mention, it takes the choice in place of `select`. */
  chooser: null,
};
const bus = new EventTarget();
let numbers = new Map();
let lit = [];

export const on = (name, listener) => bus.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

export function show(sheets) {
  numbers = new Map();
  Object.assign(state, { sheets, selected: null });
  regroup("show");
  select(null);
}

export function regroup(event) {
  lit = [];
  state.groups = gather(state.sheets, numbers);
  emit(event);
}

/** `reveal` scrolls to the mention, and `focus` moves the keyboard there. */
export function select(mention, { reveal = true, focus = true } = {}) {
  state.selected = mention;
  light([]);
  emit("select", { mention, reveal, focus });
}

export function choose(mention, options) {
  if (state.chooser) state.chooser(mention);
  else select(mention, options);
}

/** Light up these groups or, if there are none, the selected mention's. */
export function light(groups) {
  const wanted = groups.length || !state.selected ? groups : [state.selected.entity.group];
  if (wanted.length === lit.length && wanted.every((group, index) => group === lit[index])) return;
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  lit = wanted;
  for (const { index } of lit) {
    for (const element of document.querySelectorAll(`[data-groups~="${index}"]`)) {
      element.classList.add("lit");
    }
  }
}

/** Give an element the colour of the first group, and make it light up with any of them. */
export function paint(element, ...groups) {
  element.dataset.groups = groups.map((group) => group.index).join(" ");
  const number = groups[0]?.number;
  element.classList.add(number ? "coloured" : "plain");
  if (number) element.style.setProperty("--hue", HUES[(number - 1) % HUES.length]);
  element.classList.toggle(
    "lit",
    groups.some((group) => lit.includes(group)),
  );
  return element;
}

export const badge = (group) => html("span", { class: "badge" }, `${group.number ?? "·"}`);

function lightUnder({ target }) {
  const indices = target.closest?.("[data-groups]")?.dataset.groups.split(" ") ?? [];
  light(indices.map((index) => state.groups[index]).filter(Boolean));
}
document.addEventListener("pointerover", lightUnder);
document.addEventListener("focusin", lightUnder);
document.documentElement.addEventListener("pointerleave", () => light([]));
