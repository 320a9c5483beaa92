// The live bytes of one process over time, stacked by site, and its resident size.

import {Chart} from './canvas.js';
import {NO_NODE, contexts, placeOf, report, siteName} from './data.js';
import {byId, offer, span} from './dom.js';
import {chosenRange, leadingSites, liveOverTime} from './moments.js';
import {state, update, watch} from './state.js';
import {formatBytes, formatDuration} from './units.js';

const TIMELINE_MARGIN = {left: 66, right: 10, top: 22, bottom: 22};
const stackedSites = leadingSites(5);

/** Only the process with the highest peak has moments. */
function hasMoments() {
  return state.process === 0 && stackedSites.length > 0;
}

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
  // A heap that is a small part of the process keeps the height to itself.
  const mostResident = Math.max(0, ...process.resident.map(([, bytes]) => bytes));
  const hasRoom =
    process.resident.length > 1 && (mostResident < 8 * peak || mostResident > 2 ** 24);
  const resident = hasRoom ? process.resident : [];
  const most = Math.max(peak, hasRoom ? mostResident : 0);
  return {
    levels, resident, end, peak, peakTime, most,
    x: (/** @type {number} */ time) => left + (chart.width - left - right) * time / end,
    y: (/** @type {number} */ bytes) =>
      top + (chart.height - top - bottom) * (1 - bytes / (most || 1)),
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
  const {levels, resident, end, peak, peakTime, most, x, y} = scales;
  for (const part of [0, 0.25, 0.5, 0.75, 1]) {
    chart.rule(x(0), y(most * part), x(end) - x(0), 0);
    chart.label(formatBytes(most * part), x(0) - 6, y(most * part), 'right');
  }
  for (const part of [0, 0.5, 1])
    chart.label(formatDuration(end * part), x(end * part), y(0) + 12,
      part === 1 ? 'right' : 'center');

  const {pen} = chart;
  /** @param {number[][]} steps Each lasts until the next. */
  const trace = steps => {
    pen.beginPath();
    steps.forEach(([time, bytes], index) => {
      pen.lineTo(x(time), y(bytes));
      pen.lineTo(x(index + 1 < steps.length ? steps[index + 1][0] : end), y(bytes));
    });
  };
  const closeBelow = () => {
    pen.lineTo(x(end), y(0));
    pen.lineTo(x(levels[0][0]), y(0));
  };
  if (hasMoments()) {
    // A moment is older than the heap's outline, so it must not stick out of that.
    pen.save();
    trace(levels);
    closeBelow();
    pen.clip();
    for (let count = stackedSites.length; count > 0; --count) {
      trace(report.moments.map(([time], at) =>
        [time, stackedSites.slice(0, count).reduce((sum, {live}) => sum + live[at], 0)]));
      closeBelow();
      pen.fillStyle = chart.colour(`site${count - 1}`);
      pen.fill();
    }
    const selected = liveOverTime(state.selected);
    if (selected) {
      trace(report.moments.map(([time], at) => [time, selected[at]]));
      pen.strokeStyle = chart.colour('text');
      pen.lineWidth = 2;
      pen.stroke();
    }
    pen.restore();
    for (const index of chosenRange())
      chart.rule(x(report.moments[index][0]), y(most), 0, y(0) - y(most), 'text');
  }
  pen.beginPath();
  for (const [time, bytes] of resident) pen.lineTo(x(time), y(bytes));
  pen.strokeStyle = chart.colour('text');
  pen.setLineDash([4, 3]);
  pen.stroke();
  pen.setLineDash([]);

  trace(levels);
  pen.strokeStyle = pen.fillStyle = chart.colour('accent');
  pen.lineWidth = 1.5;
  pen.lineJoin = 'round';
  pen.stroke();
  closeBelow();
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

/**
 * A click chooses a moment, and a drag a range.
 * @param {Chart} chart
 */
function offerRange(chart) {
  /** @param {MouseEvent} event */
  const nearest = event => {
    const scales = timelineScales(chart);
    const distances = report.moments.map(([time]) =>
      Math.abs((scales ? scales.x(time) : 0) - event.offsetX));
    return distances.indexOf(Math.min(...distances));
  };
  /** @type {number | null} */
  let anchor = null;
  /** @param {MouseEvent} event */
  const extend = event => {
    if (event.buttons === 0) anchor = null;
    if (anchor !== null) update({range: [anchor, nearest(event)].sort((a, b) => a - b)});
  };
  chart.canvas.addEventListener('mousedown', event => {
    anchor = hasMoments() ? nearest(event) : null;
    extend(event);
  });
  chart.canvas.addEventListener('mousemove', extend);
}

/** @param {Chart} chart */
function showTimelineKey(chart) {
  const sites = hasMoments() ? stackedSites : [];
  byId('timeline-key').replaceChildren('Live bytes of all contexts',
    timelineScales(chart)?.resident.length ? ', and dashed the resident size' : '',
    hasMoments() && liveOverTime(state.selected) ? '. The bold line is the selection' : '',
    sites.length > 0 ? '. Click or drag to see the stacks. ' : '',
    ...sites.map(({context}, index) => span(`key site${index}`, siteName(context),
      contexts.site[context] === NO_NODE ? '' : ` ${placeOf(contexts.site[context])}`)));
}

export function showTimeline() {
  /** @type {Chart} */
  const chart = new Chart('timeline', drawTimeline, at => {
    const scales = timelineScales(chart);
    const level = scales && scales.levels.filter(([time]) => scales.x(time) <= at).pop();
    return level ? [`at most ${formatBytes(level[1])}`, `from ${formatDuration(level[0])}`] : [];
  });
  const menu =
    offer(byId('process'), report.processes.map(({name}) => name), process => update({process}));
  menu.hidden = report.processes.length < 2;
  watch(['process', 'selected'], () => {
    menu.selectedIndex = state.process;
    showTimelineKey(chart);
  });
  watch(['process', 'range', 'selected'], () => chart.redraw());
  offerRange(chart);
}
