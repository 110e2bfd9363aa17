// Talks to the server. An edit appears on the page only once the server has saved it.

import { readLayer, readSheet } from "deixis/model.js";
import { emit, regroup, select, show, state } from "deixis/state.js";

export const saved = { number: 0, status: {}, waiting: 0 };
let queue = Promise.resolve();

export function open(index) {
  enqueue(async () => {
    const { sheet, status } = await request(`documents/${index + 1}`);
    Object.assign(saved, { number: index + 1, status });
    show([readSheet(sheet)]);
  }, "Not opened");
}

/** `edit` may be a function, which is called when the edits before it are done. */
export function send(edit) {
  enqueue(async () => {
    const body = JSON.stringify({
      revision: saved.status.revision,
      edit: typeof edit === "function" ? edit() : edit,
    });
    const headers = { "content-type": "application/json" };
    const { layer, selected, status } = await request(`documents/${saved.number}/edits`, {
      method: "POST",
      headers,
      body,
    });
    const [sheet] = state.sheets;
    const focused = document.activeElement;
    saved.status = status;
    sheet.layers = [readLayer(layer, sheet)];
    const { byId, mentions } = sheet.layers[0];
    // If the selected mention is gone, the next one takes its place.
    state.selected =
      byId.get(selected ?? state.selected?.id) ?? mentions[state.selected?.order] ?? null;
    regroup("change");
    // The element that had the keyboard may have been drawn afresh.
    const again = focused.matches(".box")
      ? `.box[data-region="${focused.dataset.region}"]`
      : focused.id && `#${focused.id}`;
    select(state.selected, {
      focus: !again || again === "#sheets" || !document.querySelector(again),
    });
    if (again && again !== "#sheets") document.querySelector(again)?.focus({ preventScroll: true });
    emit("saved", edit);
  }, "Not changed");
}

function enqueue(task, failure) {
  saved.waiting++;
  emit("busy");
  queue = queue
    .then(task)
    .catch((error) => emit("problem", `${failure}: ${error.message}.`))
    .finally(() => {
      saved.waiting--;
      emit("busy");
    });
}

async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("the server does not answer; start deixis annotate again, and repeat this");
  });
  const answer = await response.json().catch(() => ({ detail: response.statusText }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

addEventListener("beforeunload", (event) => saved.waiting && event.preventDefault());
