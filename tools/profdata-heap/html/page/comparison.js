// The page that compares two profiles. Its contexts are the matches between them.

import {changeOf, deltaOf, formatDelta, formatGrowth, makeChangeTable, makeDelta, mayBeChance}
  from './changes.js';
import {listContexts} from './contexts.js';
import {setUpControls, showHeading} from './controls.js';
import {allContexts, contexts, describeCost, formatOf, report} from './data.js';
import {byId, make, span} from './dom.js';
import {makeFigure, weightOf} from './figures.js';
import {FlameGraph} from './flame.js';
import {showPane} from './pane.js';
import {state} from './state.js';
import {countOf, formatCount} from './units.js';

const comparison = /** @type {import('./data.js').Comparison} */ (report.comparison);

function showComparisonHeading() {
  const notes = [...comparison.notes];
  if (report.costs.some(({variance}) => variance?.total))
    notes.push('A change that sampling could account for is grey, and marked with ≈.');
  if (allContexts.length < report.numContexts)
    notes.push(`Apart from the totals, this page has the ${formatCount(allContexts.length)} ` +
      'contexts that changed most.');
  showHeading('Heap changes in',
    [`${comparison.base} → ${comparison.new}`, countOf(report.numContexts, 'context')], notes);
}

/** @param {number[]} some */
function statusOf(some) {
  const status = contexts.status[some[0]];
  return some.every(context => contexts.status[context] === status) ? status : 'changed';
}

/** @param {number[]} some */
function makeChanges(some) {
  const notes = [];
  if (statusOf(some) === 'removed') notes.push('The stack is that of the base.');
  if (some.some(context => contexts.otherCallers[context]))
    notes.push('In the base, the same objects came through other callers.');
  return make('div', {},
    make('p', {}, span('badge', statusOf(some)), ' ', span('faint', notes.join(' '))),
    make('div', {class: 'scroll'}, makeChangeTable(some)));
}

/** @returns {import('./table.js').Column[]} */
function makeChangeColumns() {
  const change = (/** @type {number} */ row) => changeOf(state.cost, state.groups[row]);
  /**
   * @param {string} title
   * @param {'before' | 'after'} when
   * @returns {import('./table.js').Column}
   */
  const side = (title, when) => ({
    title,
    key: row => change(row)[when],
    cell: row => makeFigure(state.cost, state.groups[row], change(row)[when]),
  });
  return [side('base', 'before'), side('new', 'after'), {
    title: 'change',
    hint: comparison.ofOneRun ? 'Growth comes first.' : 'The largest either way comes first.',
    key: row => weightOf(state.cost, state.groups[row]),
    cell: row => makeDelta(state.cost, state.groups[row]),
  }, {
    title: 'percent',
    key: row => (deltaOf(change(row)) || 0) / (change(row).before || Number.MIN_VALUE),
    cell: row => span('faint', formatGrowth(change(row))),
  }, {
    title: 'status',
    hint: 'A context has changed if any of its costs has.',
    key: row => statusOf(state.groups[row]),
    cell: row => span('badge', statusOf(state.groups[row])),
  }];
}

/**
 * A context is as wide as on its larger side, so what was removed still shows.
 * @returns {import('./flame.js').Weights}
 */
function weighChanges() {
  const {cost, tree, passing, onlyChanges} = state;
  const [before, after, variance] = [cost.base, cost, cost.variance].map(series =>
    tree.addUp(passing, context => series?.values[context] || 0));
  const changeIn = (/** @type {number} */ box) =>
    ({before: before[box], after: after[box], variance: variance[box]});
  /** @param {number} context */
  const widthOf = context => {
    const change = changeOf(cost, [context]);
    if (!onlyChanges) return Math.max(change.before || 0, change.after || 0);
    return mayBeChance(change) ? 0 : Math.abs(deltaOf(change) || 0);
  };
  return {
    widthOf,
    amount: tree.addUp(passing, widthOf),
    change: after.map((amount, box) => (mayBeChance(changeIn(box)) ? 0 : amount - before[box])),
    describe(box) {
      const growth = formatGrowth(changeIn(box));
      const [from, to] = [before[box], after[box]].map(formatOf(cost));
      return `${growth ? `${formatDelta(cost, changeIn(box))} (${growth})` : 'no change'}, ` +
        `${from} → ${to} of ${describeCost(cost)}`;
    },
  };
}

const makeAmountOfChange = (/** @type {number[]} */ some) => makeDelta(state.cost, some);

setUpControls(makeAmountOfChange);
showComparisonHeading();
byId('total-changes').append(make('div', {class: 'scroll'}, makeChangeTable(null)));
for (const id of ['total-changes', 'change-controls']) byId(id).hidden = false;
new FlameGraph(weighChanges);
listContexts(makeChangeColumns, () => 'change');
showPane([makeChanges], makeAmountOfChange);
