// Lays out the flame graph's rows. Only the boxes that are wide enough to see are
// laid out, so the cost does not grow with the profile.
//
// The trunk is the calls that nearly all stacks share. It says little, and would
// fill the view, so runs of it fold into one bar.

export const MAX_ROWS = 200;
const MIN_SHARE = 1 / 1500;
const TRUNK_SHARE = 0.95;
/** About how many rows are in sight without scrolling. */
const ROWS_IN_SIGHT = 14;
const MIN_FOLDED = 3;

/**
 * @typedef {object} Bar A box on the canvas, whose width is 1.
 * @property {number} box
 * @property {number} left
 * @property {number} width
 * @property {number[]} [folded] The run of the trunk that it stands for, up to `box`.
 */

/**
 * The rows under a bar.
 * @param {import('./tree.js').FlameTree} tree
 * @param {Float64Array} amount By box.
 * @param {Bar} from
 * @param {number} whole The amount that has the full width.
 */
function fanOut(tree, amount, from, whole) {
  const rows = [[from]];
  while (whole > 0 && rows.length <= MAX_ROWS) {
    const bars = [];
    for (const parent of rows[rows.length - 1]) {
      let {left} = parent;
      for (const box of tree.children(parent.box, amount, whole * MIN_SHARE)) {
        bars.push({box, left, width: amount[box] / whole});
        left += amount[box] / whole;
      }
    }
    if (bars.length === 0) break;
    rows.push(bars);
  }
  return rows.slice(1);
}

/**
 * @param {Bar[]} chain Each calls the next.
 * @param {(index: number) => boolean} stays
 * @returns {Bar[][]}
 */
function foldChain(chain, stays) {
  const bars = [];
  for (let from = 0, to = 0; from < chain.length; from = ++to) {
    while (to < chain.length && !stays(to)) ++to;
    const run = chain.slice(from, to);
    if (run.length < MIN_FOLDED) bars.push(...run);
    else bars.push({...run[run.length - 1], folded: run.map(({box}) => box)});
    if (to < chain.length) bars.push(chain[to]);
  }
  return bars.map(bar => [bar]);
}

/**
 * @param {import('./tree.js').FlameTree} tree
 * @param {Float64Array} amount By box.
 * @param {number} top The zoomed box.
 * @param {boolean} foldTrunk
 */
export function layOutRows(tree, amount, top, foldTrunk) {
  const whole = amount[top];
  const trunk = tree.path(top).map(box => ({box, left: 0, width: 1}));
  const topIndex = trunk.length - 1;
  for (let box = top; whole > 0;) {
    [box] = tree.children(box, amount, whole * TRUNK_SHARE);
    if (box === undefined) break;
    trunk.push({box, left: 0, width: amount[box] / whole});
  }
  const branches = fanOut(tree, amount, trunk[trunk.length - 1], whole);
  const end = trunk.length - Math.max(2, ROWS_IN_SIGHT - 2 - branches.length);
  const match = trunk.findIndex(({box}) => tree.matched.has(box));
  const stays = (/** @type {number} */ index) =>
    !foldTrunk || index >= end || [0, topIndex - 1, topIndex, match].includes(index);

  const rows = foldChain(trunk, stays);
  const topRow = rows.findIndex(([bar]) => bar.box === top);
  // Folding hides the thin branches off the trunk, which otherwise show.
  const isFolded = rows.slice(topRow).some(([bar]) => bar.folded);
  const below = isFolded ? branches : fanOut(tree, amount, trunk[topIndex], whole);
  return {
    rows: [...isFolded ? rows : rows.slice(0, topRow + 1), ...below],
    topRow,
    isCut: below.length === MAX_ROWS,
  };
}
