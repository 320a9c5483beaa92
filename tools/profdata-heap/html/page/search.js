// Finds functions, files, modules, lines such as "state.cc:100", types and fields.

import {NO_NODE, allContexts, contexts, files, frames, functions, nodes, report} from './data.js';

/**
 * @typedef {object} Matches
 * @property {Uint8Array} frames By frame, whether it matches.
 * @property {Uint8Array} contexts By context, whether its stack or its type does.
 * @property {(type: string, field: string) => boolean} isField
 */

/** @param {string} wanted In lower case. */
function findFrames(wanted) {
  // A column, as compilers print it, is ignored.
  const [, file = wanted, line] = wanted.match(/^(.*?):(\d+)(?::\d*)?$/) || [];
  const inFile = files.map(({path}) => path.toLowerCase().includes(file));
  const inFunction = functions.name.map((name, id) =>
    [name, functions.fullName[id], functions.module[id]]
      .some(text => text.toLowerCase().includes(wanted)));
  return Uint8Array.from(frames.function, (id, frame) => Number(inFunction[id] ||
    inFile[frames.file[frame]] && (!line || frames.line[frame] === Number(line))));
}

/**
 * The names of the types that match, or have a field that does.
 * @param {string} wanted
 * @param {Matches['isField']} isField
 */
function findTypes(wanted, isField) {
  const found = new Set();
  const seen = new Set();
  const {usages, fields} = report.detail || {usages: [], fields: []};
  for (const usage of usages) {
    if (!usage || seen.has(usage.type)) continue;
    seen.add(usage.type);
    const hasField = usage.rows?.some(([, , , , what]) =>
      typeof what === 'number' && isField(usage.element, fields[what].name));
    if (hasField || usage.elementSize !== null && usage.type.toLowerCase().includes(wanted))
      found.add(usage.type);
  }
  return found;
}

/**
 * Null for an empty query.
 * @param {string} query
 * @returns {Matches | null}
 */
export function findMatches(query) {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return null;
  const inFrame = findFrames(wanted);
  const inStack = new Uint8Array(nodes.caller.length);
  nodes.caller.forEach((caller, node) => {
    inStack[node] = inFrame[nodes.frame[node]] || (caller === NO_NODE ? 0 : inStack[caller]);
  });
  /** @type {Matches['isField']} */
  const isField = (type, field) => field.toLowerCase().includes(wanted) ||
    !type.toLowerCase().includes(wanted) &&
      ['::', '.'].some(dot => `${type}${dot}${field}`.toLowerCase().includes(wanted));
  const types = findTypes(wanted, isField);
  return {
    frames: inFrame,
    contexts: Uint8Array.from(allContexts, context => inStack[contexts.leaf[context]] ||
      Number(types.has(report.detail?.usages[context]?.type))),
    isField,
  };
}
