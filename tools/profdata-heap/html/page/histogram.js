// A histogram in the buckets of format/Histogram.h, with its percentiles.

import {report} from './data.js';
import {make, span} from './dom.js';
import {countOf} from './units.js';

/**
 * As Histogram::percentile, before it is cut to the greatest value.
 * @param {Map<number, number>} counts By bucket.
 * @param {number} percent
 */
function percentile(counts, percent) {
  const total = [...counts.values()].reduce((a, b) => a + b);
  let reached = 0;
  for (const [bucket, count] of [...counts].sort(([a], [b]) => a - b)) {
    reached += count;
    if (100 * reached >= percent * total) return 2 ** bucket - 1;
  }
  return Infinity;
}

/**
 * @param {string} title
 * @param {import('./data.js').Distribution[]} distributions They are added up.
 * @param {import('./units.js').Format} format
 */
export function makeHistogram(title, distributions, format) {
  const figure = make('div', {class: 'histogram'}, make('h3', {}, title));
  let least = Infinity;
  let greatest = 0;
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const numbers of distributions) {
    if (!numbers || numbers.length === 0) continue;
    least = Math.min(least, numbers[0]);
    greatest = Math.max(greatest, numbers[1]);
    for (let at = 2; at < numbers.length; at += 2)
      counts.set(numbers[at], (counts.get(numbers[at]) || 0) + numbers[at + 1]);
  }
  if (distributions.includes(null) || counts.size === 0) {
    figure.append(span('faint', distributions.includes(null) ? 'not measured' : 'no objects'));
    return figure;
  }
  const most = Math.max(...counts.values());

  const bars = make('div', {class: 'bars'});
  for (let bucket = Math.min(...counts.keys()); bucket <= Math.max(...counts.keys()); ++bucket) {
    const count = counts.get(bucket) || 0;
    const from = Math.max(least, Math.floor(2 ** (bucket - 1)));
    const to = Math.min(greatest, 2 ** bucket - 1);
    const label = `${format(from)} to ${format(to)}: ${countOf(count, 'object')}`;
    const bar = make('i', {});
    bar.style.height = count ? `max(2px, ${100 * count / most}%)` : '0';
    bars.append(make('div', {role: 'img', title: label}, bar));
  }
  /**
   * @param {string} name
   * @param {string} value
   */
  const pair = (name, value) => make('div', {class: 'pair'}, span('faint', name), span('', value));
  figure.append(bars,
    make('div', {class: 'pair faint'},
      span('', format(least)), span('', greatest > least ? format(greatest) : '')),
    ...report.percentiles.map(percent =>
      pair(`p${percent}`, `≤ ${format(Math.min(greatest, percentile(counts, percent)))}`)));
  return figure;
}
