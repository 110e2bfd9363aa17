// Starts the editable page: the viewer, with a toolbar and a line for questions and problems.

import { button, byId, html, setChildren } from "deixis/dom.js";
import { asking, stopAsking } from "deixis/editor/choosing.js";
import { open, saved } from "deixis/editor/server.js";
import { tools } from "deixis/editor/tools.js";
import "deixis/entities.js";
import { offerDocuments } from "deixis/header.js";
import { commands, keyCap } from "deixis/keys.js";
import { on } from "deixis/state.js";

const { titles } = JSON.parse(byId("data").textContent);
const saving = html("span", { id: "saving" });
const message = html("div", { id: "message", role: "alert", hidden: true });
let problem = null;

commands.push(...tools.flat().map((tool) => ({ ...tool, isAlwaysListed: true })));
commands.unshift({ keys: ["Escape"], when: () => problem !== null, run: () => report(null) });

const labelled = tools.map((group) => group.filter((tool) => tool.label));
for (const tool of labelled.flat()) {
  // A press on a button would otherwise drop the selected words.
  const onmousedown = (event) => event.preventDefault();
  tool.button = button(
    { class: "action", title: tool.help, onmousedown, onclick: () => tool.run(0) },
    tool.label,
    keyCap(tool.keys[0]),
  );
}
const groups = labelled.map((group) =>
  html(
    "span",
    { class: "buttons" },
    group.map((tool) => tool.button),
  ),
);
byId("bars").append(
  html("div", { id: "tools", role: "group", "aria-label": "Edits" }, groups),
  message,
);
byId("title").after(saving);
byId("details").after(
  html(
    "p",
    { id: "hint" },
    "Click a mention to change it, or select words to add one. Press ? for the keys.",
  ),
);

function report(text) {
  problem = text;
  update();
}

function update() {
  for (const { button, when, isOffered } of labelled.flat()) {
    button.disabled = !when();
    button.hidden = !(isOffered?.() ?? true);
  }
  saving.textContent = saved.waiting ? "Saving…" : problem ? "Not changed" : "✓ Saved";
  document.body.classList.toggle("attaching", asking.wantsBox);
  const text = problem ?? asking.question;
  message.hidden = !text;
  message.classList.toggle("problem", problem !== null);
  if (message.firstChild?.textContent === text) return;
  const onclick = () => (problem ? report(null) : stopAsking());
  setChildren(
    message,
    html("span", {}, text),
    button({ class: "action", onclick }, problem ? "Close" : "Cancel", keyCap("Escape")),
  );
}

on("problem", report);
for (const event of ["show", "saved", "asking"]) on(event, () => report(null));
for (const event of ["select", "busy"]) on(event, update);
document.addEventListener("selectionchange", update);
offerDocuments(titles, open);
