// The selected words: read from the browser in code points, and moved by keyboard.

import { byId } from "deixis/dom.js";
import { startOf } from "deixis/marks.js";
import { firstInSight, paragraphAt, scrollTo } from "deixis/prose.js";
import { state } from "deixis/state.js";
import { codePoints } from "deixis/text.js";

const WORD = /[\p{L}\p{M}\p{N}]+|\S/gu;
const REACH = 400;

function* textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (startOf.has(walker.currentNode)) yield walker.currentNode;
}

/** `{start, end}`, or null if no words of the text are selected. */
export function selectedWords() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const root = range.commonAncestorContainer;
  if (!byId("sheets").contains(root)) return null;
  const nodes = [...(startOf.has(root) ? [root] : textNodes(root))].filter((node) =>
    range.intersectsNode(node),
  );
  if (!nodes.length) return null;
  const offset = (node, units) => startOf.get(node) + codePoints(node.data.slice(0, units));
  const [first, last] = [nodes[0], nodes.at(-1)];
  const start = offset(first, first === range.startContainer ? range.startOffset : 0);
  const end = offset(last, last === range.endContainer ? range.endOffset : last.length);
  return start < end ? { start, end } : null;
}

/** Select the next or the previous word or, with `keepsStart`, one word more or fewer. */
export function moveWords(direction, keepsStart) {
  const [sheet] = state.sheets;
  const current = selectedWords();
  const anchor = state.selected?.start ?? firstInSight()?.offset ?? 0;
  const { start, end } = current ?? { start: anchor, end: anchor };
  const after = wordsIn(sheet, end, end + REACH);
  if (current && keepsStart) {
    const last = direction > 0 ? after[0] : wordsIn(sheet, start, end).at(-2);
    if (last) selectWords(sheet, start, last.end);
  } else {
    const word =
      direction > 0 ? after[0] : wordsIn(sheet, Math.max(0, start - REACH), start).at(-1);
    if (word) selectWords(sheet, word.start, word.end);
  }
}

function wordsIn({ text, blocks }, start, end) {
  const string = text.slice(start, end);
  const near = blocks.filter((block) => block.start < end && start < block.end);
  return Array.from(string.matchAll(WORD), (match) => {
    const at = start + codePoints(string.slice(0, match.index));
    return { start: at, end: at + codePoints(match[0]) };
  }).filter((word) => near.some((block) => block.start <= word.start && word.end <= block.end));
}

function selectWords(sheet, start, end) {
  const position = (offset, inside) => {
    const nodes = [...textNodes(paragraphAt(sheet.layers[0], inside))];
    const node = nodes.findLast((candidate) => startOf.get(candidate) <= inside);
    return [node, [...node.data].slice(0, offset - startOf.get(node)).join("").length];
  };
  getSelection().setBaseAndExtent(...position(start, start), ...position(end, end - 1));
  scrollTo(getSelection().getRangeAt(0));
}
