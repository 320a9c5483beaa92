// The contexts that were live at a chosen moment, or that grew between two.

import {siteCell} from './contexts.js';
import {contexts, nodes, report, NO_NODE} from './data.js';
import {byId, offer} from './dom.js';
import {selectContext, state, update, watch} from './state.js';
import {Table, figureColumn} from './table.js';
import {formatBytes, formatDuration} from './units.js';

/** By context, the live bytes at each moment. They are 0 if it was no leader. */
const liveByContext = new Map(report.histories.map(({context, levels}) => {
  const byTime = new Map(levels);
  return [context, report.moments.map(([time]) => byTime.get(time) || 0)];
}));

const stacksByContext = new Map(report.histories.map(({context, stacks}) => [context, stacks]));

/** Until the reader chooses, it is the last moment. */
export function chosenRange() {
  return state.range || [report.moments.length - 1, report.moments.length - 1];
}

/**
 * By moment, the live bytes that are known of `some`. Null if there are none.
 * @param {number[]} some
 */
export function liveOverTime(some) {
  const known = some.filter(context => liveByContext.has(context));
  return known.length === 0 ? null : report.moments.map((_, at) =>
    known.reduce((sum, context) => sum + (liveByContext.get(context)?.[at] || 0), 0));
}

/**
 * The sites that had the most bytes live at any moment.
 * @param {number} limit
 */
export function leadingSites(limit) {
  /** @type {Map<number, {context: number, live: number[]}>} */
  const byFrame = new Map();
  for (const [context, live] of liveByContext) {
    const site = contexts.site[context];
    const frame = site === NO_NODE ? NO_NODE : nodes.frame[site];
    const known = byFrame.get(frame);
    byFrame.set(frame,
      {context, live: known ? live.map((bytes, at) => bytes + known.live[at]) : live});
  }
  return [...byFrame.values()]
    .sort((a, b) => Math.max(...b.live) - Math.max(...a.live)).slice(0, limit);
}

/**
 * As growthBetween and liveAt in Moments.h.
 * @param {number} context
 */
function bytesInRange(context) {
  const [from, to] = chosenRange();
  const live = liveByContext.get(context) || [];
  if (from === to) return live[to];
  const [, , cutoff, unlisted] = report.moments[from];
  const unseen = (stacksByContext.get(context) || 1) - (live[from] ? 1 : 0);
  return Math.max(0, live[to] - live[from] - Math.min(unlisted, unseen * cutoff));
}

function describeRange() {
  const [from, to] = chosenRange().map(index => report.moments[index]);
  const unlisted = Math.max(from[3], to[3]);
  return (from === to
    ? `Live at ${formatDuration(to[0])}: ${formatBytes(to[1])}`
    : `What grew, as the heap went from ${formatBytes(from[1])} to ${formatBytes(to[1])}`) +
    (unlisted ? `; up to ${formatBytes(unlisted)} is in no listed context` : '') +
    (report.processes.length > 1 ? `, in ${report.processes[0].name}.` : '.');
}

export function listMoments() {
  if (liveByContext.size === 0) return;
  byId('moments').hidden = false;
  const times = report.moments.map(([time]) => formatDuration(time));
  const menus = [
    offer(byId('from'), times, from => update({range: [from, Math.max(from, chosenRange()[1])]})),
    offer(byId('to'), times, to => update({range: [Math.min(chosenRange()[0], to), to]})),
  ];
  const bytes = figureColumn('bytes', 'live, or gained', bytesInRange, formatBytes);
  const table = new Table(byId('moments'),
    [{title: 'site', isText: true, key: context => context, cell: siteCell}, bytes], selectContext);
  table.show([], bytes);
  watch(['range', 'visible'], () => {
    menus.forEach((menu, end) => {
      menu.selectedIndex = chosenRange()[end];
    });
    byId('moments-note').textContent = describeRange();
    table.show(state.visible.filter(context => liveByContext.has(context) && bytesInRange(context))
      .sort((a, b) => bytesInRange(b) - bytesInRange(a)).slice(0, 8));
  });
  watch(['selected'], () => table.mark(context => state.selected.includes(context)));
}
