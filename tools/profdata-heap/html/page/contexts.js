// The table of contexts, or of their groups.

import {NO_NODE, contexts, costs, nameOf, nodes} from './data.js';
import {byId, make, makeName, offer} from './dom.js';
import {groupings} from './groups.js';
import {additiveCosts, selectContext, state, update, watch} from './state.js';
import {Table, figureColumn} from './table.js';
import {explain} from './terms.js';
import {formatCount} from './units.js';

/** @typedef {import('./table.js').Column} Column Its rows index state.groups. */

const CALLERS_LISTED = 4;

/**
 * @param {number} context
 * @param {string} groupBy
 */
export function siteCell(context, groupBy = 'context') {
  const [name, place] = groupings[groupBy].label(context);
  const site = contexts.site[context];
  const callers = [];
  if (groupBy === 'context' && site !== NO_NODE)
    for (let node = nodes.caller[site]; node !== NO_NODE && callers.length < CALLERS_LISTED;
      node = nodes.caller[node])
      if (nodes.users[node]) callers.push(` ‹ ${nameOf(node)}`);
  return make('div', {class: 'site'},
    makeName(name), make('div', {class: 'faint'}, place, ...callers));
}

/** @param {Column[]} figures */
function makeContextTable(figures) {
  const {groupBy} = state;
  const first = (/** @type {number} */ row) => state.groups[row][0];
  const title = groupBy === 'context' ? 'site' : groupBy;
  /** @type {Column[]} */
  const columns = [{
    title, hint: explain(title), isText: true,
    key: row => groupings[groupBy].label(first(row)).join(' '),
    cell: row => siteCell(first(row), groupBy),
  }, ...figures];
  if (groupBy !== 'context')
    columns.push(figureColumn('contexts', explain('context'),
      row => state.groups[row].length, formatCount));
  byId('context-table').replaceChildren();
  return new Table(byId('context-table'), columns,
    row => (groupBy === 'context'
      ? selectContext(first(row)) : update({context: null, group: first(row)})),
    ({name, title: sort}, ascending) => update(name && additiveCosts.includes(costs[name])
      ? {cost: costs[name], sort: '', ascending} : {sort, ascending}));
}

function offerGroupings() {
  const names = Object.keys(groupings);
  const menu = offer(byId('group-by'), names, index => {
    // A group of another kind is not what the reader selected.
    update({groupBy: names[index], group: null});
  });
  watch(['groupBy'], () => {
    menu.selectedIndex = names.indexOf(state.groupBy);
  });
}

/**
 * @param {() => Column[]} makeFigureColumns
 * @param {() => string} leadingColumn The title of the one that sorts by default.
 */
export function listContexts(makeFigureColumns, leadingColumn) {
  offerGroupings();
  /** @type {Table} */
  let table;
  watch(['groupBy'], () => {
    table = makeContextTable(makeFigureColumns());
  });
  watch(['groups', 'cost', 'sort', 'ascending'], () => {
    const named = (/** @type {string} */ name) => table.columns.find(({title}) => title === name);
    table.show(state.groups.map((_, row) => row),
      named(state.sort) || named(leadingColumn()) || table.columns[0], state.ascending);
  });
  watch(['selected'], () => {
    const selected = new Set(state.selected);
    table.mark(row => state.groups[row].some(context => selected.has(context)));
  });
  watch(['groups', 'context', 'group'], () => {
    if (state.context !== null || state.group !== null) table.revealMarked();
  });
}
