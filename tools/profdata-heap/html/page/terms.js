// What the page's words mean, as docs/glossary.md has them.

import {report, titleOf} from './data.js';
import {byId, make} from './dom.js';

const SET_ASIDE = 'Blocks that a system library keeps for itself, and suppressed leaks,';

/** @type {Record<string, string>} */
const TERMS = {
  context: 'One call stack that allocates.',
  site: 'The innermost call of a stack that is your own code, and not a wrapper of the allocator.',
  allocations: 'The number of objects allocated. A realloc ends one object and starts another.',
  bytes: 'The sizes of all objects allocated, whether they were freed or not.',
  accesses: 'Loads and stores by instrumented code.',
  density: 'Accesses per allocated byte.',
  lifetime: 'The mean time from an allocation to its free, or to the end of the profile.',
  peak: 'The bytes that were live when the whole heap was at its largest. Of several ' +
    'processes, only the one with the highest peak counts.',
  [titleOf('leaked')]: report.exited
    ? `Bytes never freed, whether lost or still reachable. ${SET_ASIDE} do not count.`
    : 'Bytes not yet freed when the profile was written. ' +
      `${SET_ASIDE} ${report.comparison ? 'do not count' : 'count too'}.`,
  temporary: 'Objects that their thread freed before its next allocation.',
  lost: 'Bytes that were live at exit, and that no pointer reached.',
  pinned: 'Free bytes that stay in RAM because a live object shares their page.',
  mapped: 'Anonymous memory that the program got from the kernel itself, not from malloc.',
  ...report.comparison ? {} : {
    class: 'Hot, warm or cold by accesses per byte, compared with the mean. Short, medium or ' +
      'long by lifetime, as a share of the run.',
    resident: 'In RAM, as the kernel counts it, less the profiler\'s own memory.',
    'grown by realloc': 'How often realloc made an object larger.',
    'several at once': 'Whether two objects of one context were ever live together.',
  },
  ...report.detail ? {
    touched: 'Bytes that instrumented code read or wrote at least once.',
    'only written': 'Bytes that instrumented code wrote, and never read.',
  } : {},
};

/**
 * Empty for a word that needs no explanation.
 * @param {string} name
 */
export function explain(name) {
  return TERMS[name] || '';
}

/**
 * A word that explains itself under the pointer.
 * @param {string} name
 */
export function term(name, label = name) {
  return name in TERMS ? make('abbr', {title: TERMS[name]}, label) : label;
}

/** For those without a pointer, and to read in one go. */
export function listTerms() {
  byId('terms').append(make('dl', {}, ...Object.entries(TERMS).flatMap(([name, meaning]) =>
    [make('dt', {}, name), make('dd', {}, meaning)])));
}
