// The report's data, as HtmlReport.cpp or HtmlComparison.cpp writes it. Contexts,
// nodes, frames and functions are indices into tables that are stored by column.
// A comparison has only what its scripts read.

import {byId} from './dom.js';
import {formatBytes, formatCount, formatDuration, formatNumber} from './units.js';

/** @typedef {number | null} Figure Null where it was not measured. */

/**
 * @typedef {number[] | null} Distribution The least and greatest value, and
 * then pairs of a bucket and its count. Empty without objects.
 */

/** @typedef {{total: Figure, values: Figure[]}} Series As in a Cost. */

/**
 * @typedef {object} Cost
 * @property {string} name
 * @property {string} description
 * @property {Figure} total Also null if the cost does not add up. It includes
 *   the contexts that the page leaves out.
 * @property {Figure[]} values By context.
 * @property {Series} [base] In a comparison, what it was before.
 * @property {Series} [variance] In a comparison, that of the change.
 */

/**
 * @typedef {object} Contexts
 * @property {number[]} leaf A node, or NO_NODE.
 * @property {number[]} site Likewise.
 * @property {number[]} stackKind See StackKind in Profile.h.
 * @property {('leak' | 'permanent' | 'suppressed')[]} leakKind
 * @property {number[]} inPeakRun 1 if it is known to have been in the process of the peak.
 * @property {Figure[]} liveObjects
 * @property {Figure[]} liveBytes
 * @property {Figure[]} growths
 * @property {(boolean | null)[]} overlapped
 * @property {string[]} hotness
 * @property {string[]} longevity
 * @property {string[]} hotnessReason
 * @property {string[]} longevityReason
 * @property {Figure[]} percentOfRun
 * @property {Distribution[]} sizes
 * @property {Distribution[]} lifetimes
 * @property {string[]} status In a comparison; see Status in Comparison.h.
 * @property {number[]} otherCallers In a comparison, 1 if only the sites match.
 */

/**
 * @typedef {Record<'allocations' | 'bytes' | 'accesses' | 'peak_bytes' |
 *   'leaked_objects' | 'leaked_bytes' | 'temporary' | 'mapped_bytes', Figure>} Totals
 */

/**
 * @typedef {object} Process
 * @property {string} name
 * @property {Figure} duration
 * @property {Totals} totals
 * @property {[number, number][]} timeline Times, and the bytes live from then.
 * @property {[number, number][]} resident Times, and the resident size then.
 */

/**
 * @typedef {object} Finding
 * @property {string} title
 * @property {string} evidence
 * @property {string} remedy
 * @property {number} numContexts
 * @property {number[]} contexts Those that the page lists, the one that contributes
 *   most first. A page of the heap lists no pool context.
 * @property {string} [poolSite] The call to look at, if the first is a pool context.
 * @property {number | null} depth Of the call to look at, from the leaf.
 */

/**
 * @typedef {object} ByteTotals
 * @property {Figure} read
 * @property {Figure} written
 * @property {Figure} touched
 * @property {Figure} onlyWritten
 * @property {number} bytes Of the objects that the figures cover.
 * @property {string} gaps What they lack. Empty if nothing.
 */

/**
 * @typedef {[number, number, Figure, Figure, number | 'hole' | 'padding' | 'range', number]}
 * StructRow Offset, size, reads, writes, a field or what else it is, and 1 if it overlaps.
 */

/**
 * @typedef {object} Layout
 * @property {string} type
 * @property {string} element The same for one object and for an array of them.
 * @property {number | null} elementSize Null if the type is unknown.
 * @property {number} elements
 * @property {number} reallocated
 * @property {StructRow[] | null} rows Null past the page's limit.
 */

/** @typedef {ByteTotals & Layout} Usage */

/**
 * @typedef {object} Detail
 * @property {number} lineSize
 * @property {ByteTotals} totals
 * @property {(Usage | null)[]} usages By context.
 * @property {{name: string, type: string, bits: number, usedBySystem: boolean}[]} fields
 */

/**
 * @typedef {object} Comparison
 * @property {string} base A path.
 * @property {string} new
 * @property {boolean} ofOneRun
 * @property {string[]} notes
 */

/**
 * @typedef {object} Report
 * @property {Comparison} [comparison]
 * @property {string} title
 * @property {boolean} ofPools The contexts are those of pool objects.
 * @property {number} numPoolContexts Those that a page of the heap leaves out.
 * @property {string} sort The name of a cost.
 * @property {string} groupBy As --group-by has it.
 * @property {boolean} estimated
 * @property {string[]} caveats
 * @property {boolean} exited
 * @property {number} numContexts With those that the page leaves out.
 * @property {number} numUnselected
 * @property {number} numFirstFindings How many are listed at first.
 * @property {number[]} percentiles
 * @property {number} meanDensity
 * @property {Record<string, number>} thresholds By the name of their option.
 * @property {Totals} totals
 * @property {Record<string, {objects: Figure, bytes: Figure, lost_bytes: Figure}>} live
 *   By leak kind.
 * @property {Finding[]} findings
 * @property {Process[]} processes By descending peak.
 * @property {[string, number, number][]} account Of the resident memory of the
 *   process `accountOf`: the total, its parts and the profiler's own, each at the
 *   peak and at the dump.
 * @property {string} accountOf
 * @property {[number, number, number, number][]} moments Of the first process; see
 *   Moment in Profile.h.
 * @property {{context: number, stacks: number, levels: [number, number][]}[]} histories
 * @property {{name: string, allocations: number, bytes: number, live: number}[]} threads
 * @property {Cost[]} costs
 * @property {Contexts} contexts
 * @property {Detail | null} detail
 * @property {Record<'caller' | 'frame' | 'inlined' | 'users', number[]>} nodes
 *   Callers come before their callees.
 * @property {Record<'function' | 'file' | 'line' | 'column' | 'functionLine' | 'offset',
 *   number[]>} frames
 * @property {Record<'name' | 'fullName' | 'module', string[]>} functions
 * @property {{path: string, url: string | null, lines: Record<number, string>}[]} files
 */

/** @returns {Report} */
function readReport() {
  const data = JSON.parse(byId('data').textContent || '');
  // A column of texts holds each of them once.
  for (const [name, {indices, texts}] of Object.entries(data.contexts))
    if (texts) data.contexts[name] = indices.map((/** @type {number} */ index) => texts[index]);
  return data;
}

export const report = readReport();
export const {contexts, nodes, frames, functions, files} = report;
export const allContexts = contexts.leaf.map((_, context) => context);
export const costs = Object.fromEntries(report.costs.map(cost => [cost.name, cost]));

export const NO_NODE = -1;
export const StackKind = {truncated: 1, overflow: 2, folded: 3};

/** @type {Record<string, import('./units.js').Format>} */
const costFormats = {
  bytes: formatBytes,
  peak: formatBytes,
  leaked: formatBytes,
  lost: formatBytes,
  pinned: formatBytes,
  mapped: formatBytes,
  density: value => `${formatNumber(value)}/B`,
  lifetime: formatDuration,
};

/** @param {Cost} cost */
export function formatOf(cost) {
  return costFormats[cost.name] || formatCount;
}

/**
 * Live objects are leaks only after a normal exit.
 * @param {Cost} cost
 */
export function describeCost(cost) {
  return cost.name === 'leaked' && !report.exited ? 'bytes still live' : cost.description;
}

/** @param {string} name Of a cost. */
export function titleOf(name) {
  return name === 'leaked' && !report.exited ? 'live' : name;
}

/** @param {number} frame */
export function fileNameOf(frame) {
  const {path} = files[frames.file[frame]];
  return path.slice(path.lastIndexOf('/') + 1);
}

/** @param {number} node */
export function nameOf(node) {
  return functions.name[frames.function[nodes.frame[node]]];
}

/**
 * "file.c:12", or "+0x1f in module".
 * @param {number} node
 */
export function placeOf(node) {
  const frame = nodes.frame[node];
  if (!fileNameOf(frame)) {
    const offset = frames.offset[frame];
    return (offset ? `+0x${offset.toString(16)} in ` : '') +
      functions.module[frames.function[frame]];
  }
  const line = frames.line[frame];
  return fileNameOf(frame) + (line ? `:${line}` : '');
}

/** @param {number} context */
export function siteName(context) {
  if (contexts.site[context] !== NO_NODE) return nameOf(contexts.site[context]);
  return contexts.stackKind[context] === StackKind.overflow
    ? '(stacks past the limit on contexts)'
    : '(unknown stack)';
}

/**
 * Its nodes, innermost first.
 * @param {number} context
 */
export function stackOf(context) {
  const stack = [];
  for (let node = contexts.leaf[context]; node !== NO_NODE; node = nodes.caller[node])
    stack.push(node);
  return stack;
}
