// The figures in a profile's table of contexts, and the tables of processes and threads.

import {contexts, report, titleOf} from './data.js';
import {byId, make, span} from './dom.js';
import {costOf, listedCosts, makeFigure} from './figures.js';
import {state, update, watch} from './state.js';
import {Table, figureColumn} from './table.js';
import {explain} from './terms.js';
import {formatBytes, formatCount, formatDuration} from './units.js';

/** @typedef {import('./table.js').Column} Column */

const CLASS_ORDER = ['unknown', 'cold', 'warm', 'hot', 'short', 'medium', 'long'];

/** @param {string} name Of a hotness or a longevity. */
export function classBadge(name) {
  return make('span', {class: `badge ${name}`, title: explain('class')}, name);
}

export function makeCostColumns() {
  /** @type {Column[]} */
  const columns = listedCosts.map(cost => ({
    name: cost.name,
    title: titleOf(cost.name),
    hint: explain(titleOf(cost.name)),
    key: row => costOf(cost, state.groups[row]),
    cell: row => makeFigure(cost, state.groups[row]),
  }));
  const classesOf = (/** @type {number} */ row) =>
    [contexts.hotness, contexts.longevity].map(names => names[state.groups[row][0]]);
  if (state.groupBy === 'context')
    columns.push({
      title: 'class',
      hint: explain('class'),
      key: row => classesOf(row).reduce((rank, name) =>
        rank * CLASS_ORDER.length + CLASS_ORDER.indexOf(name), 0),
      cell: row => span('classes', ...classesOf(row).map(classBadge)),
    });
  return columns;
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
    figureColumn(title, explain(title), row => processes[row].totals[key], format);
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
  const table = new Table(byId('processes'), columns, process => update({process}));
  table.show(processes.map((_, row) => row), columns[1]);
  watch(['process'], () => table.mark(row => row === state.process));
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
  new Table(byId('threads'), columns, () => {}).show(threads.map((_, row) => row), columns[1]);
}
