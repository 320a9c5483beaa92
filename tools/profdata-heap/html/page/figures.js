// The figures of several contexts together.

import {contexts, costs, formatOf, report} from './data.js';
import {make, span} from './dom.js';
import {formatBytes} from './units.js';

/** @typedef {import('./data.js').Cost} Cost */
/** @typedef {import('./data.js').Figure} Figure */

/**
 * Null unless all were measured.
 * @param {Figure[]} values By context.
 * @param {number[]} some
 */
export function sumOf(values, some) {
  let sum = 0;
  for (const context of some) {
    const value = values[context];
    if (value === null) return null;
    sum += value;
  }
  return sum;
}

/**
 * The costs that are means, and the cost that each is a mean over.
 * @type {Record<string, string>}
 */
const MEAN_OVER = {density: 'bytes', lifetime: 'allocations'};

/**
 * @param {Cost} cost
 * @param {number[]} some
 */
export function costOf({name, values}, some) {
  if (some.length === 1) return values[some[0]];
  if (!(name in MEAN_OVER)) return sumOf(values, some);
  const weights = costs[MEAN_OVER[name]].values;
  const weighty = some.filter(context => weights[context] !== 0);
  const whole = sumOf(weights, weighty);
  if (!whole || sumOf(values, weighty) === null) return null;
  return weighty.reduce((sum, context) =>
    sum + Number(values[context]) * Number(weights[context]), 0) / whole;
}

/**
 * What ranks contexts: their cost, or in a comparison how far it changed.
 * @param {Cost} cost
 * @param {number[]} some
 */
export function weightOf(cost, some) {
  const amount = costOf(cost, some) || 0;
  if (!cost.base) return amount;
  const delta = amount - (sumOf(cost.base.values, some) || 0);
  // What shrank between two dumps comes after what grew, and before the rest.
  return report.comparison?.ofOneRun && delta < 0 ? 1 + 1 / (delta - 1) : Math.abs(delta);
}

/**
 * Where a cost of 0 would mislead, returns what to say instead, and why.
 * @param {Cost} cost
 * @param {number[]} some
 * @returns {[string, string] | null}
 */
export function excuseZero({name}, some) {
  if (name === 'peak' && some.some(context => !contexts.inPeakRun[context]))
    return ['–', 'Only the process with the highest peak has its peak split by context, ' +
      'and this may have been in another.'];
  if (name !== 'leaked') return null;
  const aside = some.filter(context => contexts.leakKind[context] !== 'leak');
  if (aside.length === 0) return null;
  const bytes = report.comparison ? null : sumOf(contexts.liveBytes, aside);
  const amount = bytes === null ? '' : `${formatBytes(bytes)} `;
  return aside.every(context => contexts.leakKind[context] === 'permanent')
    ? [`${amount}kept`, 'A system library keeps these blocks for itself. They are no leak.']
    : [`${amount}set aside`, 'These blocks are live, and a suppression accepts them.'];
}

/**
 * @param {Cost} cost
 * @param {number[]} some
 * @param {Figure} value
 */
export function makeFigure(cost, some, value = costOf(cost, some)) {
  if (value) return span('', formatOf(cost)(value));
  const [text, title] = value === null ? ['–', 'not measured'] :
    excuseZero(cost, some) || [formatOf(cost)(0), ''];
  return make('span', {class: 'faint', title}, text);
}

/**
 * Most programs have none of these costs, or only a few pages of them.
 * @type {Record<string, number>}
 */
const LEAST_LISTED = {lost: 1, mapped: 1, pinned: 1 << 20};

export const listedCosts = report.costs.filter(({name, values, base}) => name === report.sort ||
  [values, base?.values || []].some(side =>
    side.some(value => value !== null && value >= (LEAST_LISTED[name] || 0))));
