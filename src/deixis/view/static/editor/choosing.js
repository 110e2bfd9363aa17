// Edits that need a second mention or a box: the editor waits until the user has chosen one.

import { clip } from "deixis/dom.js";
import { commands } from "deixis/keys.js";
import { wording } from "deixis/model.js";
import { emit, on, select, state } from "deixis/state.js";

/** What is being asked: `first` is the mention that the edit started from. */
export const asking = { first: null, question: null, wantsBox: false };

export const quoted = (mention) => `“${clip(wording(mention), 40)}”`;

export function ask(question, answer, wantsBox = false) {
  const first = state.selected;
  Object.assign(asking, { first, question, wantsBox });
  state.chooser = (other) => {
    if (wantsBox) return;
    stopAsking();
    answer(first, other);
  };
  emit("asking");
}

export function stopAsking() {
  const { first } = asking;
  if (!first) return;
  Object.assign(asking, { first: null, question: null, wantsBox: false });
  state.chooser = null;
  // An edit that was under way may have replaced every mention since.
  select(state.sheets[0].layers[0].byId.get(first.id) ?? null);
  emit("asking");
}

on("show", () => {
  Object.assign(asking, { first: null, question: null, wantsBox: false });
  state.chooser = null;
});

commands.unshift(
  { keys: ["Escape"], when: () => asking.first !== null, run: stopAsking },
  {
    keys: ["Enter"],
    when: () => asking.first !== null && state.selected !== null,
    run: () => state.chooser(state.selected),
  },
);
