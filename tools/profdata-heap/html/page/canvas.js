// What the charts share: sharp drawing, the theme's colours, and tooltips.

import {byId, showTooltip} from './dom.js';

/** @type {Chart[]} */
const charts = [];

export function redrawCharts() {
  for (const chart of charts) chart.redraw();
}

export class Chart {
  /**
   * @param {string} id Of a canvas, whose size the style sheet decides.
   * @param {(chart: Chart) => void} draw
   * @param {(x: number, y: number) => string[]} describe For the tooltip.
   */
  constructor(id, draw, describe) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    this.draw = draw;
    this.width = 0;
    this.height = 0;
    this.pending = false;
    charts.push(this);
    new ResizeObserver(() => {
      const {clientWidth, clientHeight} = this.canvas;
      if (clientWidth !== this.width || clientHeight !== this.height) this.redraw();
    }).observe(this.canvas);
    this.canvas.addEventListener('mousemove', event =>
      showTooltip(event, describe(event.offsetX, event.offsetY)));
    this.canvas.addEventListener('mouseleave', event => showTooltip(event, []));
  }

  /** Draws once in the next frame, however often it is called. */
  redraw() {
    if (this.pending) return;
    this.pending = true;
    requestAnimationFrame(() => {
      this.pending = false;
      this.width = this.canvas.clientWidth;
      this.height = this.canvas.clientHeight;
      // Browsers refuse a larger canvas.
      const scale = Math.min(devicePixelRatio, 16000 / this.height);
      this.canvas.width = this.width * scale;
      this.canvas.height = this.height * scale;
      this.pen.scale(scale, scale);
      this.pen.font = `11px ${getComputedStyle(this.canvas).fontFamily}`;
      this.pen.textBaseline = 'middle';
      this.draw(this);
    });
  }

  /** @param {string} name Of a variable in the style sheet. */
  colour(name) {
    return getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {CanvasTextAlign} align
   */
  label(text, x, y, align, colour = 'faint') {
    this.pen.fillStyle = this.colour(colour);
    this.pen.textAlign = align;
    this.pen.fillText(text, x, y);
  }

  /**
   * A horizontal or vertical line.
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  rule(x, y, width, height, colour = 'line') {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(Math.round(x), Math.round(y), width || 1, height || 1);
  }
}
