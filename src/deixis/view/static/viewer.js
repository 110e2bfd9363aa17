// Starts the page that holds its own documents.

import { byId } from "deixis/dom.js";
import "deixis/entities.js";
import { offerDocuments } from "deixis/header.js";
import { readSheet } from "deixis/model.js";
import { show } from "deixis/state.js";

const sheets = JSON.parse(byId("data").textContent).sheets.map(readSheet);

// Documents that share identities are about the same things, and so open together.
const identities = sheets
  .flatMap(({ layers }) => [...new Set(layers[0].entities.map((e) => e.identity))])
  .filter(Boolean);
const isLinked = new Set(identities).size < identities.length && sheets[0].layers.length === 1;
const choices = [...(isLinked ? [sheets] : []), ...sheets.map((sheet) => [sheet])];

offerDocuments(
  choices.map((choice) => (choice.length > 1 ? "All documents" : choice[0].title)),
  (index) => show(choices[index] ?? []),
);
