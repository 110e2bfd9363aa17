// A picture with its boxes, each numbered like the chain that it shows, and the relations in it.

import { button, clip, html } from "deixis/dom.js";
import { wording } from "deixis/model.js";
import { badge, choose, paint, state } from "deixis/state.js";

/** The picture of each frame and the region of each box, for the editor. */
export const pictureOf = new WeakMap();
export const regionOf = new WeakMap();

const area = ({ box: [x0, y0, x1, y1] }) => (x1 - x0) * (y1 - y0);

export function drawPictures(layer) {
  const isCompared = layer.sheet.layers.length > 1;
  if (layer.index && !layer.regions.length) return [];
  return layer.sheet.pictures.map((picture) => {
    const regions = layer.regions.filter((region) => region.image === picture.id);
    const ratio = (picture.width || 4) / (picture.height || 3);
    const frame = html(
      "div",
      { class: "frame", style: { aspectRatio: ratio, maxWidth: `${Math.round(66 * ratio)}vh` } },
      picture.url && html("img", { src: picture.url, alt: picture.name, draggable: "false" }),
      // Small boxes lie on top, where they can be pointed at.
      regions.toSorted((a, b) => area(b) - area(a)).map((region) => drawBox(region, picture)),
    );
    pictureOf.set(frame, picture);
    const caption = `${isCompared ? `${layer.letter} · ` : ""}${picture.name}${picture.url ? "" : " (not embedded)"}`;
    const isInside = (mention) => mention.regions.some((region) => region.image === picture.id);
    const links = layer.links.filter(({ source, target }) => isInside(source) && isInside(target));
    return html(
      "figure",
      { class: "picture" },
      frame,
      html("figcaption", {}, caption),
      links.length > 0 &&
        html("ul", { class: "relations", "aria-label": "Relations" }, links.map(drawRelation)),
    );
  });
}

export function boxStyle([x0, y0, x1, y1], { width, height }) {
  const share = (part, whole) => `${(100 * part) / whole}%`;
  return {
    left: share(x0, width),
    top: share(y0, height),
    width: share(x1 - x0, width),
    height: share(y1 - y0, height),
  };
}

function drawBox(region, picture) {
  const isRunnerUp = !region.mentions.length && region.nearly.length > 0;
  const mentions = isRunnerUp ? region.nearly : region.mentions;
  const groups = [...new Set(mentions.map((mention) => mention.entity.group))];
  const name = (isRunnerUp ? "runner-up" : groups[0]?.name) ?? region.label ?? "No mention";
  const onclick = () => {
    // Each click goes on to the box's next mention.
    const next = mentions[(mentions.indexOf(state.selected) + 1) % mentions.length];
    if (next) choose(next, { focus: false });
  };
  const tag = html(
    "span",
    { class: "tag" },
    html("b", {}, groups.map((g) => g.number).join(", ")),
    html("span", {}, clip(name, 30)),
  );
  const attributes = {
    class: isRunnerUp ? "box runner-up" : "box",
    "data-region": region.id,
    "aria-label": `Box: ${name}`,
    onclick,
  };
  const box = button({ ...attributes, style: boxStyle(region.box, picture) }, tag);
  regionOf.set(box, region);
  return paint(box, ...groups);
}

const drawRelation = ({ source, target, type, label }) =>
  html("li", {}, chip(source), html("span", { class: "relation" }, label ?? type), chip(target));

/** A button that stands for a mention elsewhere on the page. */
export function chip(mention) {
  const { group } = mention.entity;
  const onclick = () => choose(mention);
  return paint(
    button({ class: "chip", onclick }, group.number && badge(group), clip(wording(mention), 36)),
    group,
  );
}
