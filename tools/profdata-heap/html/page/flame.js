// The flame graph, with callers on top. Only the boxes that are wide enough to
// see are laid out, so its cost does not grow with the profile.

import {Chart} from './canvas.js';
import {NO_NODE, describeCost, formatOf, functions, nodes} from './data.js';
import {byId} from './dom.js';
import {state, update, watch} from './state.js';
import {FlameTree, ROOT_BOX} from './tree.js';
import {formatShare} from './units.js';

const ROW_HEIGHT = 20;
const MAX_ROWS = 200;
const MIN_SHARE = 1 / 1500;
/** How many callers of the zoomed box stay in sight, besides the root. */
const CALLERS_SHOWN = 3;

/**
 * @typedef {object} Bar A box on the canvas, whose width is 1.
 * @property {number} box
 * @property {number} row
 * @property {number} left
 * @property {number} width
 */

/**
 * Drops outer scopes, and then the end.
 * @param {string} name
 * @param {number} room In characters.
 */
function shorten(name, room) {
  while (name.length > room && name.includes('::')) name = name.slice(name.indexOf('::') + 2);
  return name.length > room ? `${name.slice(0, room - 1)}…` : name;
}

export class FlameGraph {
  constructor() {
    const libraries = /** @type {HTMLInputElement} */ (byId('libraries'));
    this.tree = new FlameTree(libraries.checked);
    this.top = ROOT_BOX;
    this.topRow = 0;
    /** @type {Bar[][]} */
    this.rows = [];
    /**
     * The keyboard's place.
     * @type {Bar}
     */
    this.cursor = {box: ROOT_BOX, row: 0, left: 0, width: 1};
    /** @type {Chart} */
    this.chart = new Chart('flame', () => this.draw(), (x, y) => {
      const bar = this.barAt(x, y);
      return bar ? this.describe(bar.box) : [];
    });

    const {canvas} = this.chart;
    canvas.addEventListener('click', event => {
      const bar = this.barAt(event.offsetX, event.offsetY);
      if (bar) this.zoom(bar.box);
    });
    canvas.addEventListener('keydown', event => this.press(event));
    canvas.addEventListener('focus', () => this.chart.redraw());
    canvas.addEventListener('blur', () => this.chart.redraw());
    byId('unzoom').addEventListener('click', () => this.zoom(ROOT_BOX));
    libraries.addEventListener('change', () => {
      this.tree = new FlameTree(libraries.checked);
      this.tree.weigh(state.cost);
      this.zoom(ROOT_BOX);
    });
    watch(['cost'], () => {
      this.tree.weigh(state.cost);
      this.layOut();
    });
    watch(['visible', 'context'], () => this.chart.redraw());
  }

  /**
   * Also selects the costliest context in `box`.
   * @param {number} box
   */
  zoom(box) {
    this.top = box;
    this.layOut();
    byId('flame-view').scrollTop = 0;
    update({zoomed: box === ROOT_BOX ? null : this.tree.contextsIn(box)});
    if (box === ROOT_BOX || state.visible.length === 0) return;
    const cost = (/** @type {number} */ context) => state.cost.values[context] || 0;
    update({context: state.visible.reduce((a, b) => (cost(b) > cost(a) ? b : a)), depth: null});
  }

  layOut() {
    const {tree} = this;
    const path = tree.path(this.top);
    path.splice(1, Math.max(0, path.length - 2 - CALLERS_SHOWN));
    this.rows = path.map((box, row) => [{box, row, left: 0, width: 1}]);
    this.topRow = path.length - 1;
    this.cursor = this.rows[this.topRow][0];
    const whole = tree.amount[this.top];
    for (let row = path.length; whole > 0 && row < MAX_ROWS; ++row) {
      const bars = [];
      for (const parent of this.rows[row - 1]) {
        let {left} = parent;
        for (const box of tree.children(parent.box, whole * MIN_SHARE)) {
          const width = tree.amount[box] / whole;
          bars.push({box, row, left, width});
          left += width;
        }
      }
      if (bars.length === 0) break;
      this.rows.push(bars);
    }
    this.chart.canvas.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    byId('unzoom').toggleAttribute('disabled', this.top === ROOT_BOX);
    byId('flame-cut').hidden = this.rows.length < MAX_ROWS;
    this.moveTo(this.cursor);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  barAt(x, y) {
    const at = x / this.chart.width;
    return (this.rows[Math.floor(y / ROW_HEIGHT)] || [])
      .find(bar => bar.left <= at && at < bar.left + bar.width);
  }

  /** @param {number} box */
  describe(box) {
    const {tree} = this;
    const amount = tree.amount[box];
    const share = formatShare(amount, tree.amount[ROOT_BOX]);
    return [
      tree.labels.get(box) || functions.fullName[tree.functionOf(box)],
      `${formatOf(state.cost)(amount)}, ${share} of ${describeCost(state.cost)}`,
    ];
  }

  /** @param {Bar} bar */
  moveTo(bar) {
    this.cursor = bar;
    byId('flame-status').textContent = `${this.tree.name(bar.box)}: ${this.describe(bar.box)[1]}`;
    const view = byId('flame-view');
    const y = bar.row * ROW_HEIGHT;
    view.scrollTop = Math.min(y, Math.max(view.scrollTop, y + ROW_HEIGHT - view.clientHeight));
    this.chart.redraw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const {box, row, left, width} = this.cursor;
    const index = this.rows[row].indexOf(this.cursor);
    const middle = left + width / 2;
    /** @type {Record<string, Bar | undefined>} */
    const moves = {
      ArrowLeft: this.rows[row][index - 1],
      ArrowRight: this.rows[row][index + 1],
      ArrowUp: this.barAt(middle * this.chart.width, (row - 0.5) * ROW_HEIGHT),
      ArrowDown: (this.rows[row + 1] || [])
        .find(bar => row < this.topRow || this.tree.parent[bar.box] === box),
    };
    if (event.key === 'Enter') this.zoom(box);
    else if (event.key === 'Escape') this.zoom(ROOT_BOX);
    else if (event.key in moves) this.moveTo(moves[event.key] || this.cursor);
    else return;
    event.preventDefault();
  }

  /**
   * The style sheet's name for the colour of `box`.
   * @param {number} box
   */
  colourOf(box) {
    const node = this.tree.node[box];
    if (node === NO_NODE) return 'library';
    const id = this.tree.functionOf(box);
    if (state.matches) return state.matches[id] ? 'match' : 'library';
    return nodes.users[node] ? `flame${id % 4}` : 'library';
  }

  draw() {
    const {chart, tree} = this;
    const {pen} = chart;
    const colours = Object.fromEntries(
      ['library', 'match', 'flame0', 'flame1', 'flame2', 'flame3', 'text']
        .map(name => [name, chart.colour(name)]));
    const selected = new Set(
      state.context === null ? [] : tree.path(tree.boxOfContext[state.context]));
    const charWidth = pen.measureText('m').width;
    for (const bar of this.rows.flat()) {
      const x = bar.left * chart.width;
      const y = bar.row * ROW_HEIGHT;
      const width = Math.max(0.5, bar.width * chart.width - 1);
      pen.globalAlpha = bar.row < this.topRow ? 0.55 : 1;
      pen.fillStyle = colours[this.colourOf(bar.box)];
      pen.fillRect(x, y, width, ROW_HEIGHT - 1);
      pen.globalAlpha = 1;
      pen.fillStyle = colours.text;
      if (selected.has(bar.box)) pen.fillRect(x, y, Math.min(2, width), ROW_HEIGHT - 1);
      const room = Math.floor((width - 8) / charWidth);
      if (room < 3) continue;
      pen.fillText(shorten(tree.name(bar.box), room), x + 6, y + ROW_HEIGHT / 2);
    }
    if (!chart.canvas.matches(':focus-visible')) return;
    const {left, row, width} = this.cursor;
    pen.strokeStyle = chart.colour('accent');
    pen.lineWidth = 2;
    pen.strokeRect(left * chart.width + 1, row * ROW_HEIGHT + 1,
      width * chart.width - 3, ROW_HEIGHT - 3);
  }
}
