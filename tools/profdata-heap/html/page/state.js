// What the reader has chosen. The views change it and follow it, and so need not
// know each other. They all show the contexts that pass one filter, which is the
// search, the finding and the zoom together, and they all mark one selection.

import {allContexts, costs, report} from './data.js';
import {weightOf} from './figures.js';
import {groupContexts} from './groups.js';
import {findMatches} from './search.js';
import {FlameTree, ROOT_BOX} from './tree.js';

export const additiveCosts =
  report.costs.filter(cost => cost.total !== null && cost.base?.total !== null);

const firstCost = [costs[report.sort], costs.bytes, ...additiveCosts]
  .find(cost => additiveCosts.includes(cost)) || costs.bytes;

/** What the page opens with. The address holds those that differ. */
export const firstChoices = {
  /** What widths and areas stand for. It need not have been measured. */
  cost: firstCost,
  query: '',
  /** @type {number | null} */
  finding: null,
  /**
   * The flame graph's box that is zoomed into, as FlameTree.anchorOf has it.
   * @type {number | null}
   */
  zoom: null,
  libraries: false,
  foldTrunk: true,
  onlyChanges: false,
  groupBy: report.groupBy === 'site' ? 'line' : report.groupBy,
  /** The column that sorts the contexts, or empty for that of the cost. */
  sort: firstCost.name === report.sort ? '' : report.sort,
  ascending: false,
  /**
   * The context that was clicked.
   * @type {number | null}
   */
  context: null,
  /**
   * Or else a context of the group that was.
   * @type {number | null}
   */
  group: null,
  process: 0,
  /**
   * Two of the report's moments. If they are the same, that one is chosen.
   * @type {number[] | null}
   */
  range: null,
};

/** The choices, and what follows from them. */
export const state = {
  ...firstChoices,
  /** @type {import('./search.js').Matches | null} */
  matches: null,
  tree: new FlameTree(false, null),
  /** The zoomed box. */
  top: ROOT_BOX,
  /** The contexts that the search and the finding leave. */
  passing: allContexts,
  /** Those of them that are in the zoomed box. */
  visible: allContexts,
  /**
   * The visible contexts, by row of the table.
   * @type {number[][]}
   */
  groups: [],
  /**
   * The contexts that the pane describes.
   * @type {number[]}
   */
  selected: [],
};

/** @typedef {typeof state} State */
/** @typedef {keyof State} Key */

/** @type {{keys: Key[], react: () => void}[]} */
const watchers = [];

/**
 * Calls `react` now, and after every change to one of `keys`.
 * @param {Key[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
  watchers.push({keys, react});
  react();
}

function findPassing() {
  const {finding, matches} = state;
  const some = finding === null ? allContexts : report.findings[finding].contexts;
  return matches ? some.filter(context => matches.contexts[context]) : some;
}

/** What the selection stands for. With nothing chosen, it is the leading row. */
export function subjectOfSelection() {
  const kinds = /** @type {const} */ (['context', 'group', 'zoom', 'finding']);
  return kinds.find(kind => state[kind] !== null) ||
    (state.groupBy === 'context' ? 'context' : 'group');
}

function findSelected() {
  const {context, group, groups} = state;
  if (context !== null) return [context];
  if (group !== null) return groups.find(members => members.includes(group)) || [];
  if (state.zoom !== null || state.finding !== null) return state.visible;
  const cost = costs[state.sort] || state.cost;
  const weights = groups.map(members => weightOf(cost, members));
  return groups[weights.indexOf(weights.reduce((a, b) => Math.max(a, b), 0))] || [];
}

/** @param {Partial<State>} change */
export function update(change) {
  Object.assign(state, change);
  const changed = new Set(Object.keys(change));
  /**
   * @template {Key} Derived
   * @param {Derived} key
   * @param {Key[]} inputs
   * @param {() => State[Derived]} compute
   */
  const derive = (key, inputs, compute) => {
    if (!inputs.some(input => changed.has(input))) return;
    state[key] = compute();
    changed.add(key);
  };
  derive('matches', ['query'], () => findMatches(state.query));
  derive('tree', ['matches', 'libraries'],
    () => new FlameTree(state.libraries, state.matches && state.matches.frames));
  derive('top', ['tree', 'zoom'], () => state.tree.boxAt(state.zoom));
  derive('passing', ['matches', 'finding'], findPassing);
  derive('visible', ['passing', 'top'], () => state.tree.within(state.top, state.passing));
  derive('groups', ['visible', 'groupBy'], () => groupContexts(state.groupBy, state.visible));
  // A selection lasts until the filter hides it.
  for (const key of /** @type {const} */ (['context', 'group'])) {
    const chosen = state[key];
    if (chosen !== null && !state.visible.includes(chosen))
      derive(key, ['visible', key], () => null);
  }
  derive('selected', ['groups', 'context', 'group', 'cost', 'sort'], findSelected);
  for (const {keys, react} of watchers)
    if (keys.some(key => changed.has(key))) react();
}

/** @param {number} context */
export function selectContext(context) {
  update({context, group: null});
}
