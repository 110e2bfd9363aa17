// The line above the text: which document is shown, and what it holds.

import { button, byId, counted, html, setChildren } from "deixis/dom.js";
import { keyCap, toDifference } from "deixis/keys.js";
import { DIFFERENCES } from "deixis/marks.js";
import { on, state } from "deixis/state.js";

const legend = html("div", { id: "legend" });

/** Offer a choice of documents, and open the first or the one that the address names. */
export function offerDocuments(titles, open) {
  const picker = byId("documents");
  setChildren(
    picker,
    titles.map((title) => html("option", {}, title)),
  );
  picker.hidden = titles.length < 2;
  const named = Number(location.hash.slice(1)) - 1;
  picker.selectedIndex = picker.options[named] ? named : 0;
  picker.addEventListener("change", () => {
    // A notebook's frame has no address of its own.
    if (window === top) history.replaceState(null, "", `#${picker.selectedIndex + 1}`);
    open(picker.selectedIndex);
  });
  open(Math.max(0, picker.selectedIndex));
}

function summarise() {
  const { sheets, groups } = state;
  const mentions = sheets.flatMap((sheet) => sheet.layers.flatMap((layer) => layer.mentions));
  const columns = sheets[0]?.layers.length ?? 1;
  const parts = [
    counted(mentions.length, "mention"),
    counted(groups.filter((group) => group.isChain).length, "chain"),
    sheets.length > 1 &&
      `${groups.filter((group) => group.documents > 1).length.toLocaleString("en")} across documents`,
  ];
  byId("summary").textContent =
    columns > 1 ? `${columns} annotations` : parts.filter(Boolean).join(" · ");
  if (columns > 1) explainDifferences(mentions);
}

function explainDifferences(mentions) {
  const items = Object.entries(DIFFERENCES).map(([difference, { sign, meaning }]) => {
    const places = new Set(
      mentions.filter((m) => m.difference === difference).map((m) => `${m.spans}`),
    );
    return html(
      "span",
      {},
      html("b", { "data-difference": difference }, sign),
      `${places.size.toLocaleString("en")} ${meaning}`,
    );
  });
  const next = button(
    { class: "action", onclick: () => toDifference(1) },
    "Next difference",
    keyCap("d"),
  );
  setChildren(
    legend,
    mentions.some((m) => m.difference) ? [items, next] : "The annotations agree.",
  );
  byId("bars").append(legend);
}

on("show", summarise);
on("change", summarise);
