// What is known of the selected mention: its entity, its relations and its chain in context.

import { announce, button, byId, clip, counted, fillPaged, html, setChildren } from "deixis/dom.js";
import { DIFFERENCES } from "deixis/marks.js";
import { blockAt, isHidden, wording } from "deixis/model.js";
import { chip } from "deixis/picture.js";
import { badge, choose, emit, on, paint } from "deixis/state.js";

const PAGE = 30;
const [BEFORE, AFTER] = [18, 60];

const panel = byId("details");

on("select", ({ mention }) => {
  panel.hidden = !mention;
  if (!mention) return panel.replaceChildren();
  const { entity, layer } = mention;
  const { group } = entity;
  const chain = chainOf(mention);
  const place = `mention ${(chain.indexOf(mention) + 1).toLocaleString("en")} of ${chain.length.toLocaleString("en")}`;
  const difference = DIFFERENCES[mention.difference];
  const members = entity.members.filter((member) => member.mentions.length);
  const facts = {
    Words: `“${clip(wording(mention), 120)}”, ${place}`,
    Kind: [mention.kind, entity.type].filter(Boolean).join(" · "),
    Speaker: layer.sheet.blocks[blockAt(layer.sheet, mention.start)]?.speaker,
    Identity: entity.identity,
    Score: mention.score?.toFixed(2),
    Boxes: mention.regions.length && counted(mention.regions.length, "box", "boxes"),
    Members: members.length && members.map((member) => chip(member.mentions[0])),
    Differs: difference && `${difference.sign} ${difference.meaning}`,
  };
  if (difference)
    for (const other of layer.sheet.layers) facts[`In ${other.letter}`] = reading(mention, other);
  const heading = paint(html("h2", {}, badge(group), clip(entity.name || "∅", 90)), group);
  const terms = Object.entries(facts).map(
    ([term, value]) => value && [html("dt", {}, term), html("dd", {}, value)],
  );
  const links = mention.links.map((link) => drawLink(link, mention));
  const list = html("dl", {}, terms);
  setChildren(
    panel,
    heading,
    list,
    links.length && html("ul", { class: "relations" }, links),
    chain.length > 1 && concordance(chain, mention),
  );
  announce(
    `${clip(wording(mention), 120)}: ${clip(entity.name, 90)}, ${place}. ${difference?.meaning ?? ""}`,
  );
  emit("details", { mention, list, links });
});

/** The mentions of a group in one column, through every document shown. */
export const chainOf = ({ entity, layer }) =>
  entity.group.mentions.filter((m) => m.layer.index === layer.index);

/** What another annotation makes of the same words. */
function reading(mention, layer) {
  const twin = layer.mentions.find((m) => m.start === mention.start && m.end === mention.end);
  if (!twin) return "no such mention";
  const { mentions } = twin.entity;
  const before = mentions[mentions.indexOf(twin) - 1];
  return before
    ? ["follows ", chip(before)]
    : mentions.length > 1
      ? "starts its chain"
      : "stands alone";
}

function drawLink({ source, target, type, label }, mention) {
  const relation = html("span", { class: "relation" }, label ? `${type}: ${label}` : type);
  return html(
    "li",
    {},
    source === mention ? [relation, "→", chip(target)] : [chip(source), "→", relation],
  );
}

function concordance(chain, selected) {
  const from = Math.max(0, chain.indexOf(selected) - PAGE / 2);
  const shown = chain.slice(from);
  const list = html("ul", { class: "concordance", "aria-label": "The chain in context" });
  fillPaged(
    list,
    shown,
    (mention, index) => {
      const { sheet } = mention.layer;
      const opensDocument =
        selected.entity.group.documents > 1 && shown[index - 1]?.layer.sheet !== sheet;
      const before = sheet.text.slice(mention.start - BEFORE, mention.start);
      const line = button(
        { "aria-current": mention === selected, onclick: () => choose(mention) },
        mention.start > BEFORE ? before.replace(/^\S*\s/, "… ") : before,
        html(
          "b",
          {},
          isHidden(mention) ? ` (${clip(wording(mention), AFTER)})` : clip(wording(mention), AFTER),
        ),
        sheet.text.slice(mention.end, mention.end + AFTER),
      );
      return html("li", {}, opensDocument && html("h3", {}, sheet.title), line);
    },
    PAGE,
  );
  return list;
}
