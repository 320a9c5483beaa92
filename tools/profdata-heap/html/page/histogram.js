// A histogram in the buckets of format/Histogram.h, with its percentiles.

import {report} from './data.js';
import {make, span} from './dom.js';
import {countOf} from './units.js';

/**
 * @param {string} title
 * @param {import('./data.js').Distribution} numbers
 * @param {import('./units.js').Format} format
 */
export function makeHistogram(title, numbers, format) {
  const figure = make('div', {class: 'histogram'}, make('h3', {}, title));
  if (!numbers || numbers.length === 0) {
    figure.append(span('faint', numbers ? 'no objects' : 'not measured'));
    return figure;
  }
  const [least, greatest] = numbers;
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (let at = 2 + report.percentiles.length; at < numbers.length; at += 2)
    counts.set(numbers[at], numbers[at + 1]);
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
    ...report.percentiles.map((percent, index) =>
      pair(`p${percent}`, `≤ ${format(numbers[2 + index])}`)));
  return figure;
}
