// A sortable table that shows a page of its rows at a time. A row is a number.

import {button, make, span} from './dom.js';
import {formatCount} from './units.js';

const PAGE_ROWS = 15;

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [name] Of the cost that it shows.
 * @property {string} [hint]
 * @property {boolean} [isText] It aligns to the left, and first sorts upwards.
 * @property {(row: number) => number | string | null} key Null sorts last.
 * @property {(row: number) => import('./dom.js').Child} cell
 */

/**
 * @param {string} title
 * @param {string} hint
 * @param {(row: number) => number | null} key
 * @param {import('./units.js').Format} format
 * @returns {Column}
 */
export function figureColumn(title, hint, key, format) {
  return {
    title, hint, key,
    cell(row) {
      const value = key(row);
      if (value === null) return make('span', {class: 'faint', title: 'not measured'}, '–');
      return value === 0 ? span('faint', format(0)) : format(value);
    },
  };
}

export class Table {
  /**
   * @param {HTMLElement} parent
   * @param {Column[]} columns
   * @param {(row: number) => void} choose
   * @param {(column: Column, ascending: boolean) => void} [sort] For a table whose
   *   order is kept elsewhere. It must lead to a call of `show`.
   */
  constructor(parent, columns, choose, sort) {
    this.columns = columns;
    this.sortBy = columns[0];
    this.ascending = false;
    this.choose = choose;
    /** @type {number[]} */
    this.rows = [];
    /** @type {(row: number) => boolean} */
    this.isMarked = () => false;
    this.start = 0;

    this.heads = columns.map(column =>
      make('th', {scope: 'col', class: column.isText ? 'text' : '', title: column.hint || ''},
        button(() => {
          const ascending = column === this.sortBy ? !this.ascending : !!column.isText;
          if (sort) sort(column, ascending);
          else this.show(this.rows, column, ascending);
        }, column.title)));
    this.body = make('tbody', {});
    this.range = span('range');
    this.previous = button(() => this.turnTo(this.start - PAGE_ROWS), 'Previous');
    this.next = button(() => this.turnTo(this.start + PAGE_ROWS), 'Next');
    this.frame = make('div', {class: 'scroll'},
      make('table', {}, make('thead', {}, make('tr', {}, ...this.heads)), this.body));
    this.frame.style.setProperty('--figures', String(columns.length - 1));
    parent.append(this.frame, make('div', {class: 'pager'}, this.range, this.previous, this.next));
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.frame);
  }

  /** Where the columns would be clipped, each row's name goes above its figures. */
  fit() {
    const {frame} = this;
    frame.classList.remove('stacked');
    frame.classList.toggle('stacked', frame.scrollWidth > frame.clientWidth);
  }

  /**
   * @param {number[]} rows
   * @param {Column} column
   * @param {boolean} ascending
   */
  show(rows, column = this.sortBy, ascending = this.ascending) {
    this.sortBy = column;
    this.ascending = ascending;
    this.rows = rows
      .map(row => ({row, key: column.key(row)}))
      .sort((a, b) => {
        if (a.key === b.key) return a.row - b.row;
        if (a.key === null || b.key === null) return a.key === null ? 1 : -1;
        return a.key < b.key === ascending ? -1 : 1;
      })
      .map(({row}) => row);
    const order = ascending ? 'ascending' : 'descending';
    this.heads.forEach((head, index) =>
      head.setAttribute('aria-sort', this.columns[index] === column ? order : 'none'));
    this.turnTo(0);
  }

  /** @param {number} start */
  turnTo(start) {
    this.start = start;
    const page = this.rows.slice(start, start + PAGE_ROWS);
    this.body.replaceChildren(...page.map(row => this.makeRow(row)));
    const [first, last, all] = [start + 1, start + page.length, this.rows.length].map(formatCount);
    this.range.textContent = page.length === 0 ? 'None' : `${first}–${last} of ${all}`;
    this.previous.disabled = start === 0;
    this.next.disabled = start + PAGE_ROWS >= this.rows.length;
    this.previous.hidden = this.next.hidden = this.rows.length <= PAGE_ROWS;
    this.mark(this.isMarked);
    this.fit();
  }

  /** @param {number} row */
  makeRow(row) {
    const line = make('tr', {tabindex: '0'}, ...this.columns.map(column =>
      make('td', {class: column.isText ? 'text' : ''}, column.cell(row))));
    line.addEventListener('click', () => this.choose(row));
    line.addEventListener('keydown', event => {
      /** @type {Record<string, Element | null>} */
      const moves = {
        Enter: line,
        ArrowUp: line.previousElementSibling,
        ArrowDown: line.nextElementSibling,
      };
      const target = moves[event.key];
      if (!(target instanceof HTMLElement)) return;
      event.preventDefault();
      target.focus();
      target.click();
    });
    return line;
  }

  /** @param {(row: number) => boolean} isMarked */
  mark(isMarked) {
    this.isMarked = isMarked;
    Array.from(this.body.rows).forEach((line, index) =>
      line.setAttribute('aria-current', String(isMarked(this.rows[this.start + index]))));
  }

  /** Turns to the page of the first marked row. */
  revealMarked() {
    const index = this.rows.findIndex(this.isMarked);
    const start = index - index % PAGE_ROWS;
    if (index >= 0 && start !== this.start) this.turnTo(start);
  }
}
