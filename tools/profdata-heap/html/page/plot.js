// Hotness against lifetime: a dot for each context, among the borders of the
// classes. The axes are the two figures that decide a class. Where no access was
// counted, bytes stand in for hotness.

import {Chart} from './canvas.js';
import {allContexts, contexts, costs, describeCost, report, siteName} from './data.js';
import {byId} from './dom.js';
import {makeFigure} from './figures.js';
import {selectContext, state, watch} from './state.js';
import {formatNumber} from './units.js';

const PLOT_MARGIN = {left: 46, right: 18, top: 22, bottom: 22};
/** The height of the lane for contexts without a density. */
const LANE = 24;
/**
 * Lifetimes span many powers of ten, but the classes part near the top. So the
 * axis is logarithmic up to a knee, and linear from there.
 */
const KNEE = {percent: 10, position: 0.6};
const MAX_RADIUS = 15;

/**
 * The powers of ten around the positive `values`.
 * @param {(number | null)[]} values
 */
function decades(values) {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (!value) continue;
    low = Math.min(low, Math.floor(Math.log10(value)));
    high = Math.max(high, Math.floor(Math.log10(value)) + 1);
  }
  return {low, high};
}

/** @param {number} power */
function powerOfTen(power) {
  return Math.abs(power) > 3 ? `1e${power}` : formatNumber(10 ** power);
}

export class ClassPlot {
  constructor() {
    const limits = report.thresholds;
    const ofMean = (/** @type {string} */ name) => report.meanDensity * limits[name] / 100;
    this.hot = Math.max(ofMean('hot-percent'), limits['hot-density']);
    this.cold = Math.min(this.hot, Math.max(ofMean('cold-percent'),
      Math.min(ofMean('sparse-percent'), limits['sparse-density'])));
    this.hasHotness = costs.density.values.some(value => value !== null);
    this.heights = (this.hasHotness ? costs.density : costs.bytes).values;
    this.range = decades([...this.heights, this.hot * 3, this.cold / 3, 1]);
    if (!this.hasHotness) {
      byId('legend').hidden = true;
      byId('plot-title').textContent = 'Bytes and lifetime';
      byId('plot-height').textContent = 'Bytes allocated';
    }
    this.shortest = decades([...contexts.percentOfRun, 0.1]).low;
    /**
     * The smallest last.
     * @type {{context: number, x: number, y: number, radius: number}[]}
     */
    this.dots = [];
    this.chart = new Chart('plot', () => this.draw(), (x, y) => this.describe(x, y));
    this.chart.canvas.addEventListener('click', event => {
      const dot = this.dotAt(event.offsetX, event.offsetY);
      if (dot) selectContext(dot.context);
    });
    // A ring of its own spares the dots from being drawn again.
    watch(['selected'], () => this.placeRing());
    watch(['cost', 'visible'], () => this.chart.redraw());
  }

  /** @param {number} percent Of the run. */
  x(percent) {
    const position = percent > KNEE.percent
      ? 1 - (1 - KNEE.position) * Math.max(0, 100 - percent) / (100 - KNEE.percent)
      : KNEE.position * Math.max(0, Math.log10(percent) - this.shortest) /
        (Math.log10(KNEE.percent) - this.shortest);
    return PLOT_MARGIN.left + position * (this.chart.width - PLOT_MARGIN.left - PLOT_MARGIN.right);
  }

  /** @param {number | null} height */
  y(height) {
    const floor = this.chart.height - PLOT_MARGIN.bottom - LANE;
    if (!height) return floor + LANE / 2;
    const {low, high} = this.range;
    return floor - (floor - PLOT_MARGIN.top) * (Math.log10(height) - low) / (high - low);
  }

  drawAxes() {
    const {chart} = this;
    const {left, top} = PLOT_MARGIN;
    const width = this.x(100) - left;
    const bottom = chart.height - PLOT_MARGIN.bottom;
    const {low, high} = this.range;
    /** @type {[string, number, number][]} */
    const bands = !this.hasHotness ? [['unknown', top, bottom]] : [
      ['hot', top, this.y(this.hot)],
      ['warm', this.y(this.hot), this.y(this.cold)],
      ['cold', this.y(this.cold), bottom - LANE],
      ['unknown', bottom - LANE, bottom],
    ];
    for (const [name, from, to] of bands) {
      chart.pen.globalAlpha = 0.09;
      chart.rule(left, from, width, Math.round(to) - Math.round(from), name);
    }
    chart.pen.globalAlpha = 1;
    for (let power = low; power <= high; power += Math.ceil((high - low) / 7))
      chart.label(powerOfTen(power), left - 6, this.y(10 ** power), 'right');
    chart.label('none', left - 6, this.y(0), 'right');

    const short = report.thresholds['short-percent'];
    const long = Math.max(short, report.thresholds['long-percent']);
    const step = Math.ceil((1 - this.shortest) * 64 / (width * KNEE.position));
    for (let power = 1; power >= this.shortest; power -= Math.max(1, step))
      chart.label(`${powerOfTen(power)}%`, this.x(10 ** power), bottom + 12, 'center');
    for (const percent of [40, 70, 100])
      chart.label(`${percent}%`, this.x(percent), bottom + 12, 'center');
    const borders = [0, short, long, 100].map(percent => this.x(percent));
    ['short', 'medium', 'long'].forEach((name, index) => {
      chart.label(name, (borders[index] + borders[index + 1]) / 2, top - 11, 'center', 'text');
      if (index > 0) chart.rule(borders[index], top, 0, bottom - top, 'border');
    });
  }

  draw() {
    const {chart} = this;
    const {pen} = chart;
    const cost = (/** @type {number} */ context) => state.cost.values[context] || 0;
    const most = allContexts.reduce((max, context) => Math.max(max, cost(context)), 1);
    this.dots = state.visible
      .filter(context => contexts.percentOfRun[context] !== null)
      .map(context => ({
        context,
        x: this.x(contexts.percentOfRun[context] || 0),
        y: this.y(this.heights[context]),
        radius: MAX_RADIUS * Math.sqrt(cost(context) / most),
      }))
      .sort((a, b) => b.radius - a.radius);
    this.placeRing();
    if (contexts.percentOfRun.every(percent => percent === null))
      return chart.label('No lifetime was measured.', chart.width / 2, chart.height / 2, 'center');

    this.drawAxes();
    const colours = Object.fromEntries(
      ['hot', 'warm', 'cold', 'unknown'].map(name => [name, chart.colour(name)]));
    // A dot that would hardly show under another is not worth its time.
    const taken = new Set();
    pen.globalAlpha = 0.62;
    for (const dot of this.dots) {
      const radius = Math.max(2, dot.radius);
      const cell = (dot.x >> 1 << 16) + (dot.y >> 1 << 4) + Math.floor(radius);
      if (taken.has(cell)) continue;
      taken.add(cell);
      pen.fillStyle = colours[contexts.hotness[dot.context]];
      pen.beginPath();
      pen.arc(dot.x, dot.y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  placeRing() {
    const ring = byId('ring');
    // Of several contexts, it marks the largest.
    const selected = new Set(state.selected);
    const dot = this.dots.find(({context}) => selected.has(context));
    ring.hidden = !dot;
    if (!dot) return;
    const size = `${2 * Math.max(2, dot.radius) + 8}px`;
    Object.assign(ring.style, {left: `${dot.x}px`, top: `${dot.y}px`, width: size, height: size});
  }

  /**
   * The nearest that is in reach.
   * @param {number} x
   * @param {number} y
   */
  dotAt(x, y) {
    let nearest = null;
    let least = Infinity;
    for (const dot of this.dots) {
      const distance = Math.hypot(dot.x - x, dot.y - y);
      if (distance < least && distance <= Math.max(6, dot.radius))
        [nearest, least] = [dot, distance];
    }
    return nearest;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  describe(x, y) {
    const dot = this.dotAt(x, y);
    if (!dot) return [];
    const {context} = dot;
    return [
      siteName(context),
      `${describeCost(state.cost)}: ${makeFigure(state.cost, [context]).textContent}`,
      `${contexts.hotness[context]}: ${contexts.hotnessReason[context]}`,
      `${contexts.longevity[context]}: ${contexts.longevityReason[context]}`,
    ];
  }
}
