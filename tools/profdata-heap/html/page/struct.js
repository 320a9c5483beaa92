// Detail mode's part of the pane: byte totals, and the use of each field.

import {report} from './data.js';
import {button, make, span} from './dom.js';
import {state} from './state.js';
import {term} from './terms.js';
import {countOf, formatBytes, formatCount, formatShare} from './units.js';

/** @typedef {import('./data.js').Detail} Detail */
/** @typedef {import('./data.js').Usage} Usage */
/** @typedef {import('./data.js').StructRow} StructRow */

const FIRST_STRUCT_ROWS = 48;

/** The kinds of row that stand out, by their class in the style sheet. */
const STRUCT_LEGEND = {
  idle: 'never read or written',
  unread: 'written, never read',
  system: 'a library\'s own: its uses are not all counted',
  gap: 'hole or padding',
};

/**
 * Null unless both were measured.
 * @param {number | null} a
 * @param {number | null} b
 */
function addFigures(a, b) {
  return a === null || b === null ? null : a + b;
}

/**
 * The sum has rows only if both have the same.
 * @param {Detail} detail
 * @param {Usage} a
 * @param {Usage} b
 * @returns {Usage}
 */
function addUsages(detail, a, b) {
  const isOneType = a.element === b.element && a.elementSize === b.elementSize;
  const layOut = (/** @type {StructRow} */ [offset, size, , , what]) =>
    `${offset} ${size} ${typeof what === 'number' ? detail.fields[what].name : what}`;
  const [ours, theirs] = [a.rows || [], b.rows || []];
  const isOneLayout = isOneType && ours.length === theirs.length &&
    ours.every((row, at) => layOut(row) === layOut(theirs[at]));
  const type = isOneType ? a.element : 'several types';
  return {
    type: a.type === b.type ? a.type : type,
    element: type,
    elementSize: isOneType ? a.elementSize : null,
    elements: a.elements + b.elements,
    reallocated: a.reallocated + b.reallocated,
    bytes: a.bytes + b.bytes,
    read: addFigures(a.read, b.read),
    written: addFigures(a.written, b.written),
    touched: addFigures(a.touched, b.touched),
    onlyWritten: addFigures(a.onlyWritten, b.onlyWritten),
    gaps: a.gaps || b.gaps ? 'some of these contexts lack detail' : '',
    rows: a.rows && b.rows && (isOneLayout ? ours : []).map(
      ([offset, size, reads, writes, what, overlaps], at) => [offset, size,
        addFigures(reads, theirs[at][2]), addFigures(writes, theirs[at][3]), what, overlaps]),
  };
}

/**
 * @param {Detail} detail
 * @param {StructRow} row
 */
function kindOfRow(detail, [, , reads, writes, what]) {
  if (what === 'hole' || what === 'padding') return 'gap';
  // A library that is not instrumented uses these fields unseen.
  if (what !== 'range' && detail.fields[what].usedBySystem) return 'system';
  if (reads !== 0) return '';
  return writes === 0 ? 'idle' : 'unread';
}

/**
 * @param {Detail} detail
 * @param {Usage} usage
 * @param {StructRow} row
 */
function matchesField(detail, usage, [, , , , what]) {
  return typeof what === 'number' &&
    Boolean(state.matches?.isField(usage.element, detail.fields[what].name));
}

/** @param {Usage} usage */
function makeByteTotals(usage) {
  /**
   * @param {string} name
   * @param {number | null} value
   * @param {number} [whole]
   */
  const item = (name, value, whole) => make('div', {}, make('dt', {}, term(name)), value === null
    ? make('dd', {class: 'faint'}, 'not measured')
    : make('dd', {}, formatBytes(value),
      span('share faint', value && whole ? ` ${formatShare(value, whole)}` : '')));
  return make('dl', {},
    item('read', usage.read), item('written', usage.written),
    item('touched', usage.touched, usage.bytes),
    item('only written', usage.onlyWritten, usage.bytes));
}

/**
 * @param {string} kind
 * @param {number | null} count
 * @param {number} most
 */
function makeCountCell(kind, count, most) {
  if (count === null) return make('td', {class: 'faint', title: 'not measured'}, '–');
  const bar = make('i', {class: kind});
  bar.style.width = count ? `max(2px, ${100 * count / most}%)` : '0';
  return make('td', {class: count ? 'count' : 'count faint'}, formatCount(count), bar);
}

/**
 * @param {Detail} detail
 * @param {StructRow} row
 * @param {boolean} isMatch
 */
function makeLabelCell(detail, [offset, size, , , what, overlaps], isMatch) {
  const last = offset + size - 1;
  if (typeof what === 'string')
    return make('td', {class: 'text'}, what !== 'range' ? what :
      size === 1 ? `byte ${offset}` : `bytes ${offset}–${last}`);
  const {name, type, bits} = detail.fields[what];
  const label = bits ? `${name}:${bits}` : name;
  const notes = [type];
  if (overlaps) notes.unshift('shares bytes');
  const note = notes.filter(Boolean).join(', ');
  return make('td', {class: 'text', title: `${label}\n${note}`},
    make('code', {}, isMatch ? make('mark', {}, label) : label), ' ', span('faint', note));
}

/**
 * Marks the cache line in which a row begins, if the one before began in another.
 * @param {Detail} detail
 * @param {Usage} usage
 * @param {number} limit
 */
function makeStructBody(detail, usage, limit) {
  const rows = usage.rows || [];
  const most = rows.reduce((top, row) => Math.max(top, row[2] || 0, row[3] || 0), 0);
  const body = make('tbody', {});
  let line = 0;
  for (const row of rows.slice(0, limit)) {
    const [offset, size, reads, writes] = row;
    if (Math.floor(offset / detail.lineSize) > line) {
      line = Math.floor(offset / detail.lineSize);
      const start = line * detail.lineSize;
      body.append(make('tr', {class: 'boundary'}, make('td', {colspan: '5'},
        `cache line ${line}${start < offset ? `, from offset ${start}` : ''}`)));
    }
    body.append(make('tr', {class: kindOfRow(detail, row)},
      make('td', {class: 'faint'}, String(offset)), make('td', {class: 'faint'}, String(size)),
      makeLabelCell(detail, row, matchesField(detail, usage, row)),
      makeCountCell('reads', reads, most), makeCountCell('writes', writes, most)));
  }
  return body;
}

/**
 * @param {Detail} detail
 * @param {Usage} usage
 */
function makeStructTable(detail, usage) {
  const {rows} = usage;
  if (!rows) return span('faint', 'The page has no room for these offsets; use --focus.');
  if (rows.length === 0) return '';
  const head = make('tr', {}, ...['offset', 'size', '', 'reads', 'writes'].map(title =>
    make('th', {class: title ? 'faint' : 'text'}, title)));
  const limit =
    Math.max(FIRST_STRUCT_ROWS, rows.findIndex(row => matchesField(detail, usage, row)) + 1);
  const body = makeStructBody(detail, usage, limit);
  const view = make('div', {}, make('table', {}, make('thead', {}, head), body));
  if (rows.length > limit) {
    const more = button(() => {
      body.replaceWith(makeStructBody(detail, usage, rows.length));
      more.remove();
    }, `Show all ${formatCount(rows.length)} rows`);
    view.append(more);
  }
  const kinds = new Set(rows.map(row => String(kindOfRow(detail, row))));
  view.append(make('div', {class: 'legend faint'},
    ...Object.entries(STRUCT_LEGEND).filter(([kind]) => kinds.has(kind))
      .map(([kind, meaning]) => span(`key ${kind}`, meaning))));
  return view;
}

/**
 * Null unless the profile is of detail mode.
 * @param {number[]} some
 */
export function makeStruct(some) {
  const {detail} = report;
  if (!detail) return null;
  const usages = some.flatMap(context => detail.usages[context] || []);
  if (usages.length === 0)
    return make('div', {class: 'struct faint'}, 'No run with detail had this context.');
  const usage = usages.reduce((a, b) => addUsages(detail, a, b));
  const {elements, elementSize} = usage;
  const notes = [];
  if (usage.gaps) notes.push(`Partial: ${usage.gaps}.`);
  if (usages.length < some.length)
    notes.push(`No run with detail had ${countOf(some.length - usages.length, 'context')}.`);
  if (usage.reallocated)
    notes.push(`realloc moved the bytes of ${countOf(usage.reallocated, 'object')} on, ` +
      'and their later use counts elsewhere.');
  return make('div', {class: 'struct'},
    make('h3', {}, make('code', {}, usage.type), span('faint', elementSize === null ? '' :
      ` ${formatCount(elements)} × ${formatBytes(elementSize)}`)),
    ...notes.map(note => make('p', {class: 'caveat'}, note)),
    makeByteTotals(usage), makeStructTable(detail, usage));
}
