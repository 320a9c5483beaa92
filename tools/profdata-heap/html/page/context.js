// The pane that describes one context.

import {NO_NODE, contexts, costs, formatOf, placeOf, report, siteName} from './data.js';
import {byId, make, span} from './dom.js';
import {makeHistogram} from './histogram.js';
import {classBadge} from './lists.js';
import {makeStack} from './stack.js';
import {state, watch} from './state.js';
import {makeStruct} from './struct.js';
import {formatBytes, formatCount, formatDuration, formatShare} from './units.js';

/** @param {number} context */
function makeHeading(context) {
  const site = contexts.site[context];
  return make('div', {},
    make('h2', {}, make('code', {}, siteName(context))),
    span('faint', site === NO_NODE ? '' : placeOf(site)));
}

/** @param {number} context */
function makeClasses(context) {
  return make('div', {class: 'reasons'},
    classBadge(contexts.hotness[context]), span('', contexts.hotnessReason[context]),
    classBadge(contexts.longevity[context]), span('', contexts.longevityReason[context]));
}

/** @param {number} context */
function makeFigures(context) {
  const list = make('dl', {});
  /**
   * @param {string} name
   * @param {number | null} value
   * @param {import('./units.js').Format} format
   * @param {number | null} [total]
   */
  const add = (name, value, format, total) => list.append(make('div', {},
    make('dt', {}, name),
    value === null ? make('dd', {class: 'faint'}, 'not measured') : make('dd', {}, format(value),
      span('faint', value && total ? ` ${formatShare(value, total)}` : ''))));
  for (const name of ['bytes', 'allocations', 'accesses', 'peak', 'temporary'])
    add(name, costs[name].values[context], formatOf(costs[name]), costs[name].total);
  const fate = {
    leak: report.exited ? 'leaked' : 'still live',
    permanent: 'kept by the library',
    suppressed: 'suppressed',
  }[contexts.leakKind[context]];
  add(fate, contexts.liveBytes[context], formatBytes);
  add('live objects', contexts.liveObjects[context], formatCount);
  for (const name of ['lost', 'pinned', 'mapped'])
    if (costs[name].values[context])
      add(name, costs[name].values[context], formatBytes, costs[name].total);
  add('grown by realloc', contexts.growths[context], formatCount);
  const overlapped = contexts.overlapped[context];
  list.append(make('div', {}, make('dt', {}, 'several at once'),
    overlapped === null
      ? make('dd', {class: 'faint'}, 'unknown')
      : make('dd', {}, overlapped ? 'yes' : 'never')));
  return list;
}

/** @param {number} context */
function makeHistograms(context) {
  return make('div', {class: 'halves'},
    makeHistogram('Size', contexts.sizes[context], formatBytes),
    makeHistogram('Lifetime', contexts.lifetimes[context], formatDuration));
}

/**
 * The pane's parts, from the top.
 * @type {((context: number) => Node | null)[]}
 */
const PANE_PARTS = [makeHeading, makeClasses, makeFigures, makeStruct, makeHistograms, makeStack];

export function showContextPane() {
  const pane = byId('context');
  watch(['context'], () => {
    const {context} = state;
    if (context === null) pane.replaceChildren(span('faint', 'There is no context to show.'));
    else pane.replaceChildren(...PANE_PARTS.flatMap(part => part(context) || []));
    pane.scrollTop = 0;
  });
}
