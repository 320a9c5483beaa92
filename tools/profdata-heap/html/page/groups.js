// Puts together the contexts whose sites share something, or that have one type.

import {NO_NODE, contexts, fileNameOf, files, frames, functions, nameOf, nodes, placeOf, report,
  siteName} from './data.js';

/**
 * @typedef {object} Grouping
 * @property {(context: number) => string | number} key Equal within a group.
 * @property {(context: number) => [string, string]} label A name, and where it is.
 */

/**
 * @param {(frame: number) => string | number} key
 * @param {(node: number, frame: number) => [string, string]} label
 * @returns {Grouping}
 */
function bySite(key, label) {
  const {site} = contexts;
  return {
    key: context =>
      (site[context] === NO_NODE ? siteName(context) : key(nodes.frame[site[context]])),
    label: context => (site[context] === NO_NODE
      ? [siteName(context), ''] : label(site[context], nodes.frame[site[context]])),
  };
}

const pathOf = (/** @type {number} */ frame) => files[frames.file[frame]].path;
const moduleOf = (/** @type {number} */ frame) => functions.module[frames.function[frame]];

/** @param {number} frame */
function lineKey(frame) {
  const line = frames.line[frame];
  if (!pathOf(frame)) return `${frames.function[frame]}+${frames.offset[frame]}`;
  // Between two versions, a line moves with its function.
  return report.comparison
    ? `${frames.function[frame]}:${line - frames.functionLine[frame]}`
    : `${frames.file[frame]}:${line}`;
}

/** @param {number} frame */
function describeFunction(frame) {
  const line = frames.functionLine[frame];
  return fileNameOf(frame) ? fileNameOf(frame) + (line ? `:${line}` : '') : moduleOf(frame);
}

const typeOf = (/** @type {number} */ context) =>
  report.detail?.usages[context]?.element || 'unknown type';

/** @type {Record<string, Grouping>} */
export const groupings = {
  context: {
    ...bySite(frame => frame, node => [nameOf(node), placeOf(node)]),
    key: context => context,
  },
  line: bySite(lineKey, node => [nameOf(node), placeOf(node)]),
  function: bySite(frame => frames.function[frame],
    (node, frame) => [nameOf(node), describeFunction(frame)]),
  file: bySite(frame => (report.comparison ? fileNameOf(frame) : pathOf(frame)) || moduleOf(frame),
    (_, frame) => [fileNameOf(frame) || moduleOf(frame), pathOf(frame)]),
  module: bySite(moduleOf, (_, frame) => [moduleOf(frame), '']),
  ...report.detail ? {type: {key: typeOf, label: context => [typeOf(context), '']}} : {},
};

/**
 * @param {string} name Of a grouping.
 * @param {number[]} some
 */
export function groupContexts(name, some) {
  if (name === 'context') return some.map(context => [context]);
  /** @type {Map<string | number, number[]>} */
  const groups = new Map();
  for (const context of some) {
    const key = groupings[name].key(context);
    const known = groups.get(key);
    if (known) known.push(context);
    else groups.set(key, [context]);
  }
  return [...groups.values()];
}
