// What the reader has chosen. The views change it and follow it, and so need not
// know each other.

import {NO_NODE, allContexts, contexts, costs, files, frames, functions, nodes, report}
  from './data.js';

export const additiveCosts = report.costs.filter(cost => cost.total !== null);

export const state = {
  /** What widths and areas stand for. It need not have been measured. */
  cost: [costs[report.sort], costs.bytes, ...additiveCosts]
    .find(cost => cost.total !== null) || costs.bytes,
  /**
   * By function, whether it matches the search.
   * @type {Uint8Array | null}
   */
  matches: null,
  /**
   * By context, whether it is in the zoomed box.
   * @type {Uint8Array | null}
   */
  zoomed: null,
  /** The contexts that pass both of those. */
  visible: allContexts,
  /**
   * The context in the pane.
   * @type {number | null}
   */
  context: null,
  /**
   * Which of its frames is open, if not its site.
   * @type {number | null}
   */
  depth: null,
  process: 0,
  /** Two of the report's moments. If they are the same, that one is chosen. */
  range: [Math.max(0, report.moments.length - 1), Math.max(0, report.moments.length - 1)],
};

/** @typedef {Partial<typeof state>} Change */

/** @type {{keys: (keyof Change)[], react: () => void}[]} */
const watchers = [];

/**
 * Calls `react` now, and after every change to one of `keys`.
 * @param {(keyof Change)[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
  watchers.push({keys, react});
  react();
}

function findVisible() {
  const {matches, zoomed} = state;
  const inBox = zoomed ? allContexts.filter(context => zoomed[context]) : allContexts;
  if (!matches) return inBox;
  const hit = new Uint8Array(nodes.caller.length);
  nodes.caller.forEach((caller, node) => {
    hit[node] = matches[frames.function[nodes.frame[node]]] ||
      (caller === NO_NODE ? 0 : hit[caller]);
  });
  return inBox.filter(context => hit[contexts.leaf[context]]);
}

/** @param {Change} change */
export function update(change) {
  Object.assign(state, change);
  if ('matches' in change || 'zoomed' in change)
    state.visible = change.visible = findVisible();
  for (const {keys, react} of watchers)
    if (keys.some(key => key in change)) react();
}

/**
 * @param {number} context
 * @param {number | null} [depth]
 */
export function selectContext(context, depth = null) {
  update({context, depth});
}

/**
 * Looks in the names of functions, files and modules.
 * @param {string} query
 */
export function search(query) {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return update({matches: null});
  const has = (/** @type {string} */ name) => name.toLowerCase().includes(wanted);
  const matches = Uint8Array.from(functions.name, (name, id) =>
    Number(has(name) || has(functions.fullName[id]) || has(functions.module[id])));
  const inFile = files.map(file => has(file.path));
  frames.file.forEach((file, frame) => {
    if (inFile[file]) matches[frames.function[frame]] = 1;
  });
  update({matches});
}
