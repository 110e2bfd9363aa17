// Offsets are code points, as in Python, while a JavaScript string counts UTF-16 units.

const ASTRAL = /[\u{10000}-\u{10ffff}]/gu;

export const codePoints = (string) => [...string].length;

/** How many items at the start of a sorted list pass the test. */
export function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class CodePoints {
  constructor(string) {
    this.string = string;
    this.astral = Array.from(string.matchAll(ASTRAL), (match, before) => match.index - before);
    this.length = string.length - this.astral.length;
  }

  slice(start, end) {
    const units = (offset) => offset + countWhile(this.astral, (position) => position < offset);
    return this.string.slice(units(Math.max(0, start)), units(end));
  }
}
