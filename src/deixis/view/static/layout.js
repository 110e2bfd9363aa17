// Places the nodes of a directed graph in rows, so that edges lead down and seldom cross.

const GAP = { x: 12, y: 36 };
const BEND_WIDTH = 2;
const SWEEPS = 6;

/**
 * Gives each node `x` (its centre) and `y`, and each edge the `bends` that it passes through.
 * Nodes come in text order with a `width` and a `height`. A row is kept within `widest` if it can be.
 */
export function layOut(nodes, edges, widest) {
  for (const node of nodes) Object.assign(node, { sources: [], targets: [], above: [], below: [] });
  for (const { from, to } of edges) {
    from.targets.push(to);
    to.sources.push(from);
  }
  const rows = rank(nodes, widest);
  for (const edge of edges) thread(edge, rows);
  order(rows);
  const room = rows.reduce((most, row) => Math.max(most, widthOf(row)), widest);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of rows.toReversed())
      spread(row, room, (node) => (node.below.length ? node.below : node.above));
    for (const row of rows) spread(row, room, (node) => [...node.above, ...node.below]);
  }
  const all = rows.flat();
  const left = all.reduce((least, node) => Math.min(least, node.x - node.width / 2), Infinity);
  let y = 0;
  for (const row of rows) {
    const height = row.reduce((most, node) => Math.max(most, node.height), 0);
    for (const node of row) {
      node.height ||= height;
      Object.assign(node, {
        x: node.x - left,
        y: y + (node.above.length ? 0 : height - node.height),
      });
    }
    y += height + GAP.y;
  }
  return {
    width: all.reduce((most, node) => Math.max(most, node.x + node.width / 2), 0),
    height: y - GAP.y,
  };
}

const widthOf = (row) => row.reduce((sum, node) => sum + node.width + GAP.x, 0);

function rank(nodes, widest) {
  // A node waits for its sources. In a cycle none is ever ready, and text order decides.
  const sorted = new Set();
  for (const isForced of [false, true]) {
    for (const node of nodes) if (isForced || !node.sources.length) add(node);
  }
  function add(first) {
    const ready = [first];
    for (const node of ready) {
      if (sorted.has(node)) continue;
      sorted.add(node);
      node.row = node.sources.reduce((row, source) => Math.max(row, (source.row ?? -1) + 1), 0);
      ready.push(...node.targets.filter((target) => target.sources.every((s) => sorted.has(s))));
    }
  }
  // An ingredient comes in just above its first use, or higher if that row is full.
  const rows = new Map();
  const backwards = [...sorted].reverse();
  for (const node of [
    ...backwards.filter((n) => n.sources.length),
    ...nodes.filter((n) => !n.sources.length).reverse(),
  ]) {
    // The parts of one whole stay side by side.
    const hasSiblings = node.sources.some((source) => source.targets.length > 1);
    if (node.targets.length && !hasSiblings)
      node.row = Math.max(node.row, Math.min(...node.targets.map((t) => t.row)) - 1);
    while (
      !node.sources.length &&
      rows.has(node.row) &&
      widthOf(rows.get(node.row)) + node.width > widest
    )
      node.row--;
    rows.set(node.row, [node, ...(rows.get(node.row) ?? [])]);
  }
  const filled = [...rows].sort(([a], [b]) => a - b).map(([, row]) => row);
  filled.forEach((row, index) => row.forEach((node) => (node.row = index)));
  return filled;
}

/** An edge takes a narrow place of its own in each row that it crosses. */
function thread(edge, rows) {
  edge.bends = [];
  for (let row = edge.from.row + 1; row < edge.to.row; row++) {
    edge.bends.push({ width: BEND_WIDTH, height: 0, above: [], below: [] });
    rows[row].push(edge.bends.at(-1));
  }
  if (edge.from.row >= edge.to.row) return;
  [edge.from, ...edge.bends, edge.to].reduce((upper, lower) => {
    upper.below.push(lower);
    lower.above.push(upper);
    return lower;
  });
}

const meanX = (nodes, otherwise) =>
  nodes.length ? nodes.reduce((sum, n) => sum + n.x, 0) / nodes.length : otherwise;

function order(rows) {
  const sortBy = (side) => (row) => {
    for (const node of row) node.x = meanX(node[side], node.x ?? 0);
    row.sort((a, b) => a.x - b.x).forEach((node, index) => (node.x = index - row.length / 2));
  };
  rows.toReversed().forEach(sortBy("below"));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    rows.forEach(sortBy("above"));
    rows.toReversed().forEach(sortBy("below"));
  }
}

/** Move each node as near to its neighbours as order and room allow (pool adjacent violators). */
function spread(row, room, neighbours) {
  const pools = [];
  let edge = 0;
  for (const node of row) {
    const offset = edge + node.width / 2;
    edge += node.width + GAP.x;
    let pool = { sum: meanX(neighbours(node), node.x) - offset, members: [[node, offset]] };
    while (pools.length && shift(pools.at(-1)) > shift(pool)) {
      const before = pools.pop();
      pool = { sum: before.sum + pool.sum, members: before.members.concat(pool.members) };
    }
    pools.push(pool);
  }
  for (const pool of pools) {
    const left = Math.min(Math.max(shift(pool), -room / 2), room / 2 - edge);
    for (const [node, offset] of pool.members) node.x = left + offset;
  }
}

const shift = (pool) => pool.sum / pool.members.length;
