// How a cost changed between the two profiles of a comparison.

import {formatOf, titleOf} from './data.js';
import {make, span} from './dom.js';
import {excuseZero, listedCosts, makeFigure, sumOf} from './figures.js';
import {term} from './terms.js';
import {formatNumber} from './units.js';

/** @typedef {import('./data.js').Cost} Cost */
/** @typedef {import('./data.js').Figure} Figure */

/**
 * @typedef {object} Change
 * @property {Figure} before
 * @property {Figure} after
 * @property {number} variance Of their difference. It is 0 if both are exact.
 */

/**
 * @param {Cost} cost
 * @param {number[] | null} some Null for the totals.
 * @returns {Change}
 */
export function changeOf(cost, some) {
  const figure = (/** @type {import('./data.js').Series | undefined} */ series) =>
    (series ? some ? sumOf(series.values, some) : series.total : null);
  return {before: figure(cost.base), after: figure(cost), variance: figure(cost.variance) || 0};
}

/** @param {Change} change */
export function deltaOf({before, after}) {
  return before === null || after === null ? null : after - before;
}

/**
 * As Change::mayBeChance in Comparison.h.
 * @param {Change} change
 */
export function mayBeChance(change) {
  return change.variance !== 0 && (deltaOf(change) || 0) ** 2 <= 3 * 3 * change.variance;
}

/**
 * "+2 KiB", or "≈ +2 KiB" if sampling could account for it.
 * @param {Cost} cost
 * @param {Change} change
 */
export function formatDelta(cost, change) {
  const delta = deltaOf(change);
  if (!delta) return delta === null ? '–' : '0';
  return `${mayBeChance(change) ? '≈ ' : ''}${delta < 0 ? '−' : '+'}` +
    formatOf(cost)(Math.abs(delta));
}

/**
 * "+50%", or nothing if there is no change.
 * @param {Change} change
 */
export function formatGrowth(change) {
  const delta = deltaOf(change);
  if (!delta) return '';
  if (!change.before) return 'from 0';
  const percent = 100 * Math.abs(delta) / change.before;
  // Only what is all gone has shrunk by 100%.
  const shown = delta < 0 && change.after ? Math.min(percent, 99.9) : percent;
  return percent < 0.1 ? '<0.1%' : `${delta < 0 ? '−' : '+'}${formatNumber(shown)}%`;
}

/**
 * @param {Cost} cost
 * @param {number[] | null} some Null for the totals.
 */
export function makeDelta(cost, some) {
  const change = changeOf(cost, some);
  const delta = deltaOf(change);
  if (some && change.before === 0 && change.after === 0 && excuseZero(cost, some))
    return makeFigure(cost, some, 0);
  if (delta && mayBeChance(change))
    return make('span', {class: 'faint', title: 'Sampling could account for this.'},
      formatDelta(cost, change));
  return span(delta ? delta > 0 ? 'more-cost' : 'less-cost' : 'faint', formatDelta(cost, change));
}

/**
 * Every cost, before and after.
 * @param {number[] | null} some Null for the totals.
 */
export function makeChangeTable(some) {
  const head = make('tr', {}, make('td', {}), ...['base', 'new', 'change', ''].map(title =>
    make('th', {scope: 'col', class: 'faint'}, title)));
  return make('table', {class: 'changes'}, head, ...listedCosts.map(cost => {
    const change = changeOf(cost, some);
    const cells = [
      makeFigure(cost, some || [], change.before), makeFigure(cost, some || [], change.after),
      makeDelta(cost, some), span('faint', formatGrowth(change)),
    ];
    return make('tr', {}, make('th', {scope: 'row'}, term(titleOf(cost.name))),
      ...cells.map(cell => make('td', {}, cell)));
  }));
}
