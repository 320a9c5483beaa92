// The flame graph of the contexts that pass the filter, with callers on top.

import {Chart} from './canvas.js';
import {NO_NODE, contexts, describeCost, functions, nodes} from './data.js';
import {byId} from './dom.js';
import {excuseZero} from './figures.js';
import {layOutRows} from './rows.js';
import {state, update, watch} from './state.js';
import {ROOT_BOX} from './tree.js';
import {countOf, shorten} from './units.js';

const ROW_HEIGHT = 20;
/** The view opens below a stem: more rows than this, whose first box has this share. */
const STEM = {rows: 8, share: 0.8};

/** @typedef {import('./rows.js').Bar} Bar */

/**
 * @typedef {object} Weights What the boxes of state.tree stand for.
 * @property {(context: number) => number} widthOf
 * @property {Float64Array} amount By box, the sum of those.
 * @property {(box: number) => string} describe
 * @property {Float64Array} [change] By box, what colours it in a comparison.
 */

function explainEmptiness() {
  const {cost, visible, onlyChanges} = state;
  if (visible.length === 0) return 'No context passes the filter.';
  if (onlyChanges) return `Nothing here changed in ${describeCost(cost)}.`;
  return excuseZero(cost, visible)?.[1] || `Nothing here has any ${describeCost(cost)}.`;
}

export class FlameGraph {
  /** @param {() => Weights} weigh */
  constructor(weigh) {
    this.weights = weigh();
    /** @type {Bar[][]} */
    this.rows = [];
    this.topRow = 0;
    this.isCut = false;
    /** The keyboard's place. */
    this.cursor = {row: 0, index: 0};
    /** @type {Chart} */
    this.chart = new Chart('flame', () => this.draw(), (x, y) => {
      const bar = this.barAt(x, y);
      return bar ? this.describe(bar) : [];
    });

    const {canvas} = this.chart;
    canvas.addEventListener('click', event => {
      const bar = this.barAt(event.offsetX, event.offsetY);
      if (bar) this.open(bar);
    });
    canvas.addEventListener('keydown', event => this.press(event));
    byId('flame-view').addEventListener('scroll', () => this.countHiddenRows());
    canvas.addEventListener('focus', () => this.chart.redraw());
    canvas.addEventListener('blur', () => this.chart.redraw());
    watch(['cost', 'tree', 'passing', 'onlyChanges'], () => {
      if (this.rows.length > 0) this.weights = weigh();
    });
    watch(['cost', 'top', 'passing', 'onlyChanges', 'foldTrunk'], () => this.layOut());
    watch(['selected'], () => this.chart.redraw());
    watch(['context', 'group', 'finding'], () => this.revealSelection());
  }

  /** @param {Bar} bar */
  open({box, folded}) {
    if (folded) update({foldTrunk: false});
    else if (box === ROOT_BOX) update({zoom: null});
    else if (box !== state.tree.others)
      update({zoom: state.tree.anchorOf(box), context: null, group: null});
  }

  layOut() {
    const {tree, top, foldTrunk} = state;
    const {rows, topRow, isCut} = layOutRows(tree, this.weights.amount, top, foldTrunk);
    this.rows = rows;
    this.topRow = topRow;
    // An empty graph has a row to say so.
    const numRows = rows.length + Number(this.weights.amount[top] === 0);
    this.chart.canvas.style.height = `${numRows * ROW_HEIGHT}px`;
    this.isCut = isCut;
    byId('flame-view').scrollTop = 0;
    this.moveTo(topRow, 0);
    // A stem is a trunk whose branches are too wide to be folded away.
    const stem = rows.filter(([bar]) => bar.width >= STEM.share).length;
    // Past the rows that are half full, the view would be mostly empty.
    const full = rows.filter(bars => bars.reduce((sum, bar) => sum + bar.width, 0) >= 0.5).length;
    if (foldTrunk && top === ROOT_BOX && stem > STEM.rows)
      byId('flame-view').scrollTop = Math.min(stem - 3, full - 10) * ROW_HEIGHT;
    this.revealWidest(box => tree.matched.has(box));
  }

  countHiddenRows() {
    const {scrollTop, scrollHeight, clientHeight} = byId('flame-view');
    const [above, below] = [scrollTop, scrollHeight - scrollTop - clientHeight]
      .map(height => Math.round(height / ROW_HEIGHT));
    byId('flame-hidden').textContent = [
      above > 0 && `↑ ${countOf(above, 'row')}`,
      below > 0 && `↓ ${countOf(below, 'row')}`,
      this.isCut && 'zoom in to see deeper frames',
    ].filter(Boolean).join(' · ');
  }

  /**
   * Scrolls to the widest of some boxes, and the rows around it.
   * @param {(box: number) => boolean} isWanted
   */
  revealWidest(isWanted) {
    let widest = 0;
    let found = -1;
    this.rows.forEach((bars, row) => {
      for (const {box, width} of bars)
        if (width > widest && isWanted(box)) [widest, found] = [width, row];
    });
    if (found >= 0) this.reveal(found, 2);
  }

  revealSelection() {
    const {context, group, finding, zoom, selected, tree} = state;
    if (context === null && group === null && (finding === null || zoom !== null)) return;
    const sites = new Set(selected.map(each => tree.boxOfNode[contexts.site[each]]));
    this.revealWidest(box => sites.has(box));
  }

  /**
   * @param {number} row
   * @param {number} margin In rows.
   */
  reveal(row, margin) {
    const view = byId('flame-view');
    view.scrollTop = Math.min((row - margin) * ROW_HEIGHT,
      Math.max(view.scrollTop, (row + 1 + margin) * ROW_HEIGHT - view.clientHeight));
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

  /** @param {Bar} bar */
  label({box, folded}) {
    const {tree} = state;
    if (folded)
      return `${countOf(folded.length, 'shared frame')}: ` +
        `${tree.name(folded[0])} … ${tree.name(box)}`;
    const isFiltered = state.matches || state.finding !== null;
    return box === ROOT_BOX && isFiltered ? 'all that pass the filter' : tree.name(box);
  }

  /** @param {Bar} bar */
  describe(bar) {
    const {tree} = state;
    const {box, folded} = bar;
    return [
      folded || tree.labels.has(box) ? this.label(bar) : functions.fullName[tree.functionOf(box)],
      this.weights.describe(box),
      ...folded ? ['Click to unfold.'] : [],
    ];
  }

  /**
   * Does nothing if there is no such bar.
   * @param {number} row
   * @param {number} index
   */
  moveTo(row, index) {
    const bar = this.rows[row]?.[index];
    if (!bar) return;
    this.cursor = {row, index};
    byId('flame-status').textContent = `${this.label(bar)}: ${this.weights.describe(bar.box)}`;
    this.reveal(row, 0);
    this.chart.redraw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const {row, index} = this.cursor;
    const here = this.rows[row][index];
    const moveToRow = (/** @type {number} */ other) => this.moveTo(other,
      (this.rows[other] || []).findIndex(({left, width}) =>
        Math.min(left + width, here.left + here.width) - Math.max(left, here.left) > 1e-9));
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowLeft: () => this.moveTo(row, index - 1),
      ArrowRight: () => this.moveTo(row, index + 1),
      ArrowUp: () => moveToRow(row - 1),
      ArrowDown: () => moveToRow(row + 1),
      Enter: () => this.open(here),
      Escape: () => update({zoom: null}),
    };
    // With Alt, the arrows go back and forward.
    if (event.altKey || !(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }

  /**
   * The style sheet's name for the colour of a bar, and its strength.
   * @param {Bar} bar
   * @param {number} mostChange
   * @returns {[string, number]}
   */
  colourOf({box, folded}, mostChange) {
    const {tree} = state;
    const change = this.weights.change?.[box];
    if (change)
      return [change > 0 ? 'grew' : 'shrank', 0.25 + 0.75 * Math.abs(change) / mostChange];
    if (change === 0 || folded || tree.node[box] === NO_NODE) return ['library', 1];
    if (tree.matched.has(box)) return ['match', 1];
    return [nodes.users[tree.node[box]] ? `flame${tree.functionOf(box) % 4}` : 'library', 1];
  }

  draw() {
    this.countHiddenRows();
    const {chart, weights} = this;
    const {pen} = chart;
    const {tree} = state;
    const colours = Object.fromEntries(
      ['library', 'match', 'grew', 'shrank', 'flame0', 'flame1', 'flame2', 'flame3', 'text']
        .map(name => [name, chart.colour(name)]));
    const selected = tree.addUp(state.selected, weights.widthOf);
    const mostChange = this.rows.flat().reduce((most, {box}) =>
      Math.max(most, Math.abs(weights.change?.[box] || 0)), 0);
    const charWidth = pen.measureText('m').width;
    pen.strokeStyle = chart.colour('accent');
    pen.lineWidth = 2;
    this.rows.forEach((bars, row) => bars.forEach((bar, index) => {
      const x = bar.left * chart.width;
      const y = row * ROW_HEIGHT;
      const width = Math.max(0.5, bar.width * chart.width - 1);
      const [colour, strength] = this.colourOf(bar, mostChange);
      pen.globalAlpha = strength * (row < this.topRow ? 0.55 : 1);
      pen.fillStyle = colours[colour];
      pen.fillRect(x, y, width, ROW_HEIGHT - 1);
      pen.globalAlpha = 1;
      pen.fillStyle = colours.text;
      // A line under a box shows how much of it is selected.
      const share = selected[bar.box] / weights.amount[bar.box];
      if (share > 0 && selected[ROOT_BOX] < weights.amount[state.top])
        pen.fillRect(x, y + ROW_HEIGHT - 3, Math.min(width, Math.max(2, width * share)), 2);
      const room = Math.floor((width - 8) / charWidth);
      pen.fillText(shorten(this.label(bar), room), x + 5, y + ROW_HEIGHT / 2 - 1);
      const hasCursor = row === this.cursor.row && index === this.cursor.index &&
        chart.canvas.matches(':focus-visible');
      if (hasCursor || weights.change && !bar.folded && tree.matched.has(bar.box))
        pen.strokeRect(x + 1, y + 1, width - 2, ROW_HEIGHT - 3);
    }));
    if (weights.amount[state.top] === 0)
      chart.label(explainEmptiness(), 5, chart.height - ROW_HEIGHT / 2, 'left');
  }
}
