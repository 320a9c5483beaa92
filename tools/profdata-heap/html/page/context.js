// What the pane of a profile's page says about the selected contexts.

import {contexts, costs, report, titleOf} from './data.js';
import {make, span} from './dom.js';
import {costOf, excuseZero, makeFigure, sumOf} from './figures.js';
import {makeHistogram} from './histogram.js';
import {classBadge} from './lists.js';
import {makeStruct} from './struct.js';
import {term} from './terms.js';
import {formatBytes, formatCount, formatDuration, formatShare} from './units.js';

/**
 * Only a single context has a class.
 * @param {number[]} some
 */
function makeClasses([context, another]) {
  return another !== undefined ? null : make('div', {class: 'reasons'},
    classBadge(contexts.hotness[context]), span('', contexts.hotnessReason[context]),
    classBadge(contexts.longevity[context]), span('', contexts.longevityReason[context]));
}

/** @param {number[]} some */
function makeFigures(some) {
  const list = make('dl', {});
  const reasons = [];
  /**
   * @param {string} name
   * @param {import('./dom.js').Child | null} value
   */
  const add = (name, value, note = '') => list.append(make('div', {},
    make('dt', {}, term(name)),
    value === null
      ? make('dd', {class: 'faint'}, 'not measured')
      : make('dd', {}, value, span('share faint', note))));
  /**
   * @param {string} name
   * @param {import('./data.js').Figure[]} values
   */
  const addCount = (name, values) => {
    const count = sumOf(values, some);
    add(name, count === null ? null : formatCount(count));
  };

  const usual = ['bytes', 'allocations', 'accesses', 'peak', 'temporary', 'leaked'];
  const rare = ['lost', 'pinned', 'mapped'].filter(name => costOf(costs[name], some));
  for (const name of [...usual, ...rare, ...some.length > 1 ? ['density', 'lifetime'] : []]) {
    const cost = costs[name];
    const value = costOf(cost, some);
    add(titleOf(name), value === null ? null : makeFigure(cost, some, value),
      value && cost.total ? ` ${formatShare(value, cost.total)}` : '');
    const excuse = value === 0 && excuseZero(cost, some);
    if (excuse) reasons.push(excuse[1]);
  }
  const kept = sumOf(contexts.liveBytes,
    some.filter(context => contexts.leakKind[context] === 'permanent'));
  if (kept && (!report.exited || costOf(costs.leaked, some)))
    add('kept by libraries', formatBytes(kept));
  addCount('live objects', contexts.liveObjects);
  addCount('grown by realloc', contexts.growths);
  if (some.length === 1) {
    const overlapped = contexts.overlapped[some[0]];
    add('several at once',
      overlapped === null ? span('faint', 'unknown') : overlapped ? 'yes' : 'never');
  }
  return make('div', {}, list,
    ...reasons.map(reason => make('p', {class: 'faint status'}, reason)));
}

/** @param {number[]} some */
function makeHistograms(some) {
  return make('div', {class: 'halves'},
    makeHistogram('Size', some.map(context => contexts.sizes[context]), formatBytes),
    makeHistogram('Lifetime', some.map(context => contexts.lifetimes[context]), formatDuration));
}

/** From the top. */
export const PANE_PARTS = [makeClasses, makeFigures, makeStruct, makeHistograms];
