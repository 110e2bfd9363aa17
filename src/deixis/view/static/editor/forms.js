// The controls that the editor adds to the details and the conflicts, and the relation dialog.

import { button, html } from "deixis/dom.js";
import { quoted } from "deixis/editor/choosing.js";
import { send } from "deixis/editor/server.js";
import { NEAR_IDENTITIES, PROCESSES } from "deixis/graph.js";
import { isHidden } from "deixis/model.js";
import { on } from "deixis/state.js";

const RELATIONS = ["identity", ...NEAR_IDENTITIES, ...PROCESSES, "bridging", "spatial"];

const action = (label, attributes, edit) =>
  button({ class: "action", ...attributes, onclick: () => send(edit) }, label);

on("details", ({ mention, list, links }) => {
  const { name, type, identity } = mention.entity;
  const fields = {
    ...(isHidden(mention) && { paraphrase: mention.paraphrase }),
    name,
    type,
    identity,
  };
  for (const [field, value] of Object.entries(fields)) {
    const id = `edit-${field}`;
    const onchange = ({ target }) =>
      send({ do: "describe", mention: mention.id, [field]: target.value });
    const onkeydown = ({ key, target }) => key === "Escape" && (target.value = value ?? "");
    const input = html("input", {
      onkeydown,
      id,
      value: value ?? "",
      maxlength: 1000,
      autocomplete: "off",
      onchange,
    });
    list.append(html("dt", {}, html("label", { for: id }, field)), html("dd", {}, input));
  }
  for (const [index, { source, target, type }] of mention.links.entries()) {
    const edit = { do: "unrelate", source: source.id, target: target.id, type };
    links[index].append(
      action("×", { "aria-label": `Remove the relation ${type}`, title: "Remove" }, edit),
    );
  }
  for (const { id, box } of mention.regions) {
    const erase = action(
      "Erase",
      { title: "Remove the box from the picture" },
      { do: "erase", region: id },
    );
    const detach = action("Detach", {}, { do: "attach", mention: mention.id, region: id });
    list.append(
      html("dt", {}, "Box"),
      html("dd", { class: "buttons" }, box.map(Math.round).join(" "), detach, erase),
    );
  }
});

on("conflict", ({ item, pair: [first, second] }) => {
  item.append(action("Merge", {}, { do: "merge", mention: second.id, other: first.id }));
});

export function askRelation(source, target) {
  const { links } = source.layer;
  const old = source.links.find((link) => link.target === target);
  const types = new Set([...RELATIONS, ...links.map((link) => link.type)]);
  const type = html(
    "select",
    { id: "relation-type" },
    [...types].map((name) => html("option", {}, name)),
  );
  type.value = (old ?? links.at(-1))?.type ?? "bridging";
  const label = html("input", {
    id: "relation-label",
    value: old?.label ?? "",
    placeholder: "optional",
    maxlength: 1000,
    autocomplete: "off",
  });
  const relate = (event) => {
    event.preventDefault();
    dialog.close();
    send({
      do: "relate",
      source: source.id,
      target: target.id,
      type: type.value,
      label: label.value,
    });
  };
  const row = (control, term) => [
    html("dt", {}, html("label", { for: control.id }, term)),
    html("dd", {}, control),
  ];
  const dialog = html(
    "dialog",
    { "aria-label": "Relation", onclose: () => dialog.remove() },
    html("h2", {}, `${quoted(source)} → ${quoted(target)}`),
    html(
      "dl",
      { onkeydown: (event) => event.key === "Enter" && relate(event) },
      row(type, "Relation"),
      row(label, "Label"),
    ),
    html(
      "div",
      { class: "buttons" },
      button({ class: "action", onclick: relate }, "Relate"),
      button({ class: "action", onclick: () => dialog.close() }, "Cancel"),
    ),
  );
  document.body.appendChild(dialog).showModal();
}
