// The tables of contexts, of processes and of threads.

import {NO_NODE, contexts, describeCost, formatOf, nameOf, nodes, placeOf, report, siteName}
  from './data.js';
import {byId, make, makeName, span} from './dom.js';
import {selectContext, state, update, watch} from './state.js';
import {Table, figureColumn} from './table.js';
import {formatBytes, formatCount, formatDuration} from './units.js';

/** @typedef {import('./table.js').Column} Column */

const CLASS_ORDER = ['unknown', 'cold', 'warm', 'hot', 'short', 'medium', 'long'];
const CALLERS_LISTED = 4;

/** @param {string} name Of a hotness or a longevity. */
export function classBadge(name) {
  return span(`badge ${name}`, name);
}

/** @param {number} context */
export function siteCell(context) {
  const site = contexts.site[context];
  if (site === NO_NODE) return siteName(context);
  const callers = [];
  for (let node = nodes.caller[site]; node !== NO_NODE && callers.length < CALLERS_LISTED;
    node = nodes.caller[node])
    if (nodes.users[node]) callers.push(` ‹ ${nameOf(node)}`);
  return make('div', {class: 'site'},
    makeName(nameOf(site)),
    make('div', {class: 'faint'}, placeOf(site), ...callers));
}

/**
 * Most programs have none of these costs, or only a few pages of them.
 * @type {Record<string, number>}
 */
const LEAST_LISTED = {lost: 1, mapped: 1, pinned: 1 << 20};

export function listContexts() {
  const measured = report.costs.filter(cost => cost.name === report.sort ||
    cost.values.some(value => value !== null && value >= (LEAST_LISTED[cost.name] || 0)));
  const figures = new Map(measured.map(cost => [cost.name, figureColumn(
    cost.name === 'leaked' && !report.exited ? 'live' : cost.name, describeCost(cost),
    context => cost.values[context], formatOf(cost))]));
  /** @type {Column[]} */
  const columns = [
    {title: 'site', isText: true, key: siteName, cell: siteCell},
    ...figures.values(),
    {
      title: 'class',
      key: context => CLASS_ORDER.indexOf(contexts.hotness[context]) * CLASS_ORDER.length +
        CLASS_ORDER.indexOf(contexts.longevity[context]),
      cell: context => span('classes',
        classBadge(contexts.hotness[context]), classBadge(contexts.longevity[context])),
    },
  ];
  const table = new Table(byId('contexts'), columns, figures.get(report.sort) || columns[0],
    selectContext);
  watch(['cost'], () => {
    const column = figures.get(state.cost.name);
    if (column && table.rows.length > 0) table.sort(column, false);
  });
  watch(['visible'], () => table.show(state.visible));
  watch(['context'], () => table.mark(state.context));
}

export function listProcesses() {
  const {processes} = report;
  if (processes.length < 2) return;
  /**
   * @param {string} title
   * @param {keyof import('./data.js').Totals} key
   * @param {import('./units.js').Format} format
   */
  const total = (title, key, format) =>
    figureColumn(title, '', row => processes[row].totals[key], format);
  const name = (/** @type {number} */ row) => processes[row].name;
  /** @type {Column[]} */
  const columns = [
    {title: 'process', isText: true, key: name, cell: name},
    total('peak', 'peak_bytes', formatBytes),
    total('bytes', 'bytes', formatBytes),
    total('allocations', 'allocations', formatCount),
    total('accesses', 'accesses', formatCount),
    total('temporary', 'temporary', formatCount),
    total('live at end', 'leaked_bytes', formatBytes),
    figureColumn('duration', '', row => processes[row].duration, formatDuration),
  ];
  byId('processes').hidden = false;
  const table = new Table(byId('processes'), columns, columns[1], process => update({process}));
  table.show(processes.map((_, row) => row));
  watch(['process'], () => table.mark(state.process));
}

export function listThreads() {
  const {threads} = report;
  if (threads.length < 2) return;
  const name = (/** @type {number} */ row) => threads[row].name;
  /** @type {Column[]} */
  const columns = [
    {title: 'name', isText: true, key: name, cell: name},
    figureColumn('bytes', 'bytes allocated', row => threads[row].bytes, formatBytes),
    figureColumn('allocations', '', row => threads[row].allocations, formatCount),
    figureColumn('live', 'bytes live at the end', row => threads[row].live, formatBytes),
  ];
  byId('threads').hidden = false;
  new Table(byId('threads'), columns, columns[1], () => {}).show(threads.map((_, row) => row));
}
