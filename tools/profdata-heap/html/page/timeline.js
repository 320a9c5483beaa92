// The live bytes of one process over time.

import {Chart} from './canvas.js';
import {report} from './data.js';
import {byId, offer} from './dom.js';
import {state, update, watch} from './state.js';
import {formatBytes, formatDuration} from './units.js';

const TIMELINE_MARGIN = {left: 66, right: 10, top: 22, bottom: 22};

/**
 * The chosen process's levels, and where they go.
 * @param {Chart} chart
 */
function timelineScales(chart) {
  const process = report.processes[state.process];
  const levels = process ? process.timeline : [];
  if (levels.length === 0) return null;
  const {left, right, top, bottom} = TIMELINE_MARGIN;
  const end = Math.max(process.duration || 1, levels[levels.length - 1][0]);
  const [peakTime, peak] = levels.reduce((a, b) => (b[1] > a[1] ? b : a));
  return {
    levels, end, peak, peakTime,
    x: (/** @type {number} */ time) => left + (chart.width - left - right) * time / end,
    y: (/** @type {number} */ bytes) =>
      top + (chart.height - top - bottom) * (1 - bytes / (peak || 1)),
  };
}

/** @param {Chart} chart */
function drawTimeline(chart) {
  const scales = timelineScales(chart);
  const none = 'There is no timeline of this process.';
  if (!scales) {
    chart.canvas.setAttribute('aria-label', none);
    return chart.label(none, chart.width / 2, chart.height / 2, 'center');
  }
  const {levels, end, peak, peakTime, x, y} = scales;
  for (const part of [0, 0.25, 0.5, 0.75, 1]) {
    chart.rule(x(0), y(peak * part), x(end) - x(0), 0);
    chart.label(formatBytes(peak * part), x(0) - 6, y(peak * part), 'right');
  }
  for (const part of [0, 0.5, 1])
    chart.label(formatDuration(end * part), x(end * part), y(0) + 12,
      part === 1 ? 'right' : 'center');

  const {pen} = chart;
  pen.beginPath();
  levels.forEach(([time, bytes], index) => {
    pen.lineTo(x(time), y(bytes));
    pen.lineTo(x(index + 1 < levels.length ? levels[index + 1][0] : end), y(bytes));
  });
  pen.strokeStyle = pen.fillStyle = chart.colour('accent');
  pen.lineWidth = 1.5;
  pen.lineJoin = 'round';
  pen.stroke();
  pen.lineTo(x(end), y(0));
  pen.lineTo(x(levels[0][0]), y(0));
  pen.globalAlpha = 0.16;
  pen.fill();
  pen.globalAlpha = 1;
  pen.beginPath();
  pen.arc(x(peakTime), y(peak), 3, 0, 2 * Math.PI);
  pen.fill();

  const summary = `peak ${formatBytes(peak)} near ${formatDuration(peakTime)}`;
  chart.label(summary, x(peakTime), y(peak) - 12, peakTime > end / 2 ? 'right' : 'left', 'text');
  chart.canvas.setAttribute('aria-label', summary);
}

export function showTimeline() {
  /** @type {Chart} */
  const chart = new Chart('timeline', drawTimeline, at => {
    const scales = timelineScales(chart);
    const level = scales && scales.levels.filter(([time]) => scales.x(time) <= at).pop();
    return level ? [`at most ${formatBytes(level[1])}`, `from ${formatDuration(level[0])}`] : [];
  });
  const menu = /** @type {HTMLSelectElement} */ (byId('process'));
  menu.hidden = report.processes.length < 2;
  offer(menu, report.processes.map(({name}) => name), 0, process => update({process}));
  watch(['process'], () => {
    menu.selectedIndex = state.process;
    chart.redraw();
  });
}
