// Keeps the reader's choices in the URL's fragment, for Back, reloads and links.

import {allContexts, nodes, report} from './data.js';
import {groupings} from './groups.js';
import {additiveCosts, firstChoices, state, update, watch} from './state.js';

/** @typedef {typeof firstChoices} Choices */
/** @typedef {keyof Choices} Choice */

const CHOICES = /** @type {Choice[]} */ (Object.keys(firstChoices));
/** Typing and dragging make one step in the history, and not one for each event. */
const GRADUAL = ['query', 'range'];

/**
 * @param {string} text
 * @param {number} end
 */
function readIndex(text, end, begin = 0) {
  const index = /^-?\d+$/.test(text) ? Number(text) : NaN;
  return index >= begin && index < end ? index : undefined;
}

/** @param {string} text */
function readRange(text) {
  const [from, to] = text.split(',').map(end => readIndex(end, report.moments?.length));
  return from !== undefined && to !== undefined && from <= to ? [from, to] : undefined;
}

/**
 * Each returns undefined for what this page does not have.
 * @type {{[Name in Choice]: (text: string) => Choices[Name] | undefined}}
 */
const READERS = {
  cost: text => additiveCosts.find(({name}) => name === text),
  query: text => text,
  finding: text => readIndex(text, report.findings.length),
  zoom: text => readIndex(text, nodes.caller.length, -allContexts.length),
  libraries: text => text === 'true',
  foldTrunk: text => text === 'true',
  onlyChanges: text => text === 'true',
  groupBy: text => Object.keys(groupings).find(name => name === text),
  sort: text => (/^[a-z]*$/.test(text) && !(text in {}) ? text : undefined),
  ascending: text => text === 'true',
  context: text => readIndex(text, allContexts.length),
  group: text => readIndex(text, allContexts.length),
  process: text => readIndex(text, report.processes?.length),
  range: readRange,
};

/**
 * @param {Choices} choices
 * @param {Choice} name
 */
function spell(choices, name) {
  return name === 'cost' ? choices.cost.name : String(choices[name]);
}

/**
 * @param {Choices} a
 * @param {Choices} b
 */
function differences(a, b) {
  return CHOICES.filter(name => spell(a, name) !== spell(b, name));
}

/** @returns {Choices} */
function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.assign({}, ...CHOICES.map(name => {
    const text = given.get(name);
    return {[name]: (text === null ? undefined : READERS[name](text)) ?? firstChoices[name]};
  }));
}

/** Call this before any view watches the state. */
export function followAddress() {
  /** The choices that the address stands for. */
  let shown = {...state};
  /** @type {string | undefined} */
  let lastGradual;
  let isRestoring = false;

  /** @param {Partial<Choices>} more */
  const restore = more => {
    const wanted = readAddress();
    isRestoring = true;
    const changed = differences(wanted, state).map(name => [name, wanted[name]]);
    update({...more, ...Object.fromEntries(changed)});
    isRestoring = false;
    shown = {...state};
    lastGradual = undefined;
  };
  // Naming one choice makes the state work out the groups and the selection.
  restore({groupBy: state.groupBy});
  addEventListener('popstate', () => restore({}));

  watch(CHOICES, () => {
    const changed = differences(shown, state);
    if (isRestoring || changed.length === 0) return;
    const fragment = new URLSearchParams(
      differences(state, firstChoices).map(name => [name, spell(state, name)]));
    const gradual = changed.find(name => GRADUAL.includes(name));
    if (gradual && gradual === lastGradual) history.replaceState(null, '', `#${fragment}`);
    else history.pushState(null, '', `#${fragment}`);
    shown = {...state};
    lastGradual = gradual;
  });
}
