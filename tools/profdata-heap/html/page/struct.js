// Detail mode's part of the pane: byte totals, and the use of each field.

import {report} from './data.js';
import {button, make, span} from './dom.js';
import {countOf, formatBytes, formatCount, formatShare} from './units.js';

/** @typedef {import('./data.js').Detail} Detail */
/** @typedef {import('./data.js').Usage} Usage */
/** @typedef {import('./data.js').StructRow} StructRow */

const FIRST_STRUCT_ROWS = 48;

/** @param {Usage} usage */
function makeByteTotals(usage) {
  /**
   * @param {string} name
   * @param {number | null} value
   * @param {number} [whole]
   */
  const item = (name, value, whole) => make('div', {}, make('dt', {}, name), value === null
    ? make('dd', {class: 'faint'}, 'not measured')
    : make('dd', {}, formatBytes(value),
      span('faint', value && whole ? ` ${formatShare(value, whole)}` : '')));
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
 */
function makeLabelCell(detail, [offset, size, , , what, overlaps]) {
  const last = offset + size - 1;
  if (typeof what === 'string')
    return make('td', {class: 'text'}, what !== 'range' ? what :
      size === 1 ? `byte ${offset}` : `bytes ${offset}–${last}`);
  const {name, type, bits, internal} = detail.fields[what];
  const label = bits ? `${name}:${bits}` : name;
  const notes = [type];
  if (overlaps) notes.unshift('shares bytes');
  if (internal) notes.unshift('internal');
  const note = notes.filter(Boolean).join(', ');
  return make('td', {class: 'text', title: `${label}\n${note}`},
    make('code', {}, label), ' ', span('faint', note));
}

/**
 * Marks the cache line in which a row begins, if the one before began in another.
 * @param {Detail} detail
 * @param {StructRow[]} rows
 * @param {number} limit
 */
function makeStructBody(detail, rows, limit) {
  const most = rows.reduce((top, row) => Math.max(top, row[2] || 0, row[3] || 0), 0);
  const body = make('tbody', {});
  let line = 0;
  for (const row of rows.slice(0, limit)) {
    const [offset, size, reads, writes, what] = row;
    if (Math.floor(offset / detail.lineSize) > line) {
      line = Math.floor(offset / detail.lineSize);
      const start = line * detail.lineSize;
      body.append(make('tr', {class: 'boundary'}, make('td', {colspan: '5'},
        `cache line ${line}${start < offset ? `, from offset ${start}` : ''}`)));
    }
    const isGap = what === 'hole' || what === 'padding';
    body.append(make('tr', {class: isGap ? 'gap' : reads === 0 && writes === 0 ? 'idle' : ''},
      make('td', {class: 'faint'}, String(offset)), make('td', {class: 'faint'}, String(size)),
      makeLabelCell(detail, row),
      makeCountCell('reads', reads, most), makeCountCell('writes', writes, most)));
  }
  return body;
}

/**
 * @param {Detail} detail
 * @param {StructRow[] | null} rows
 */
function makeStructTable(detail, rows) {
  if (!rows) return span('faint', 'The page has no room for these offsets; use --focus.');
  if (rows.length === 0) return '';
  const head = make('tr', {}, ...['offset', 'size', '', 'reads', 'writes'].map(title =>
    make('th', {class: title ? 'faint' : 'text'}, title)));
  const body = makeStructBody(detail, rows, FIRST_STRUCT_ROWS);
  const view = make('div', {}, make('table', {}, make('thead', {}, head), body));
  if (rows.length > FIRST_STRUCT_ROWS) {
    const more = button(() => {
      body.replaceWith(makeStructBody(detail, rows, rows.length));
      more.remove();
    }, `Show all ${formatCount(rows.length)} rows`);
    view.append(more);
  }
  return view;
}

/**
 * Null unless the profile is of detail mode.
 * @param {number} context
 */
export function makeStruct(context) {
  const {detail} = report;
  if (!detail) return null;
  const usage = detail.usages[context];
  if (!usage) return make('div', {class: 'struct faint'}, 'No run with detail had this context.');
  const {elements, elementSize} = usage;
  const notes = [];
  if (usage.gaps) notes.push(`Partial: ${usage.gaps}.`);
  if (usage.reallocated)
    notes.push(`realloc moved the bytes of ${countOf(usage.reallocated, 'object')} on, ` +
      'and their later use counts elsewhere.');
  return make('div', {class: 'struct'},
    make('h3', {}, make('code', {}, usage.type), span('faint', elementSize === null ? '' :
      ` ${formatCount(elements)} × ${formatBytes(elementSize)}`)),
    ...notes.map(note => make('p', {class: 'caveat'}, note)),
    makeByteTotals(usage), makeStructTable(detail, usage.rows));
}
