// Draws one block of text with its mentions as nested marks.

import { clip, html } from "deixis/dom.js";
import { isHidden, wording } from "deixis/model.js";
import { paint, state } from "deixis/state.js";

export const DIFFERENCES = {
  span: { sign: "±", meaning: "not a mention in every annotation" },
  link: { sign: "≠", meaning: "linked differently" },
};
/** The mention of each mark, and the offset at which each text node starts. */
export const mentionOf = new WeakMap();
export const startOf = new WeakMap();

const MOST_PADDING = 3;

export function drawMarks(paragraph, layer, index) {
  const block = layer.sheet.blocks[index];
  const pieces = layer.inBlock[index]
    .flatMap((mention) => piecesOf(mention, block))
    .sort(lastFirst);
  paragraph.replaceChildren();
  nest(paragraph, layer.sheet.text, block, pieces, true);
}

export function textNode(text, start, end) {
  const node = document.createTextNode(text.slice(start, end));
  startOf.set(node, start);
  return node;
}

/** A mention has several pieces if it is discontinuous, leaves its block or crosses another. */
function piecesOf(mention, block) {
  const clamp = (offset) => Math.min(block.end, Math.max(block.start, offset));
  return mention.spans
    .map(([start, end]) => ({
      mention,
      start: clamp(start),
      end: clamp(end),
      isCut: clamp(end) < mention.end,
    }))
    .filter((piece) => piece.start < piece.end || isHidden(mention));
}

// Pieces are taken from the end of the list. A hidden one goes before a word that starts with it.
const lastFirst = (a, b) =>
  b.start - a.start ||
  isHidden(a.mention) - isHidden(b.mention) ||
  a.end - b.end ||
  b.mention.order - a.mention.order;

/** Returns how many levels of marks it drew. */
function nest(parent, text, { start, end }, pieces, takesAll = false) {
  let [done, height] = [start, 0];
  while (pieces.length && (takesAll || pieces.at(-1).start < end)) {
    const piece = pieces.pop();
    if (piece.end > end) {
      pieces.push({ ...piece, start: end });
      pieces.sort(lastFirst);
      Object.assign(piece, { end, isCut: true });
    }
    if (done < piece.start) parent.append(textNode(text, done, piece.start));
    const element = parent.appendChild(mark(piece));
    const inner = nest(element, text, piece, pieces);
    if (inner) element.style.setProperty("--inner", Math.min(inner, MOST_PADDING));
    [done, height] = [piece.end, Math.max(height, inner + 1)];
  }
  if (done < end) parent.append(textNode(text, done, end));
  return height;
}

function mark({ mention, isCut }) {
  const { group } = mention.entity;
  const difference = DIFFERENCES[mention.difference];
  const hasConflict = mention.layer.conflicts.some((pair) => pair.includes(mention));
  const label = `${group.number ?? ""}${difference?.sign ?? ""}${hasConflict ? "!" : ""}`;
  // Labels are drawn by the style sheet, so that they are neither selected nor copied with the text.
  const element = html("mark", {
    title: [clip(group.name, 80), difference?.meaning].filter(Boolean).join(": "),
    "data-id": mention.id,
    "data-kind": mention.kind,
    "data-label": isCut ? `${label}…` : label || null,
    "data-hidden": isHidden(mention) && clip(wording(mention), 32),
    "data-difference": mention.difference,
    "aria-current": mention === state.selected,
  });
  mentionOf.set(element, mention);
  return paint(element, group);
}
