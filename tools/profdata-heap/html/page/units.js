// Figures as text, in the same form as profile/Units.h gives them, and names cut to fit.

/** @typedef {(value: number) => string} Format */

const grouped = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});

/**
 * Prints no digit that a double may have lost.
 * @type {Format}
 */
export const formatCount = value =>
  value > Number.MAX_SAFE_INTEGER ? value.toExponential(3) : grouped.format(value);

/** @type {Format} */
export const formatNumber = value =>
  value >= 100 ? formatCount(value) : String(Number(value.toPrecision(3)));

/**
 * @param {number} part
 * @param {number} whole
 */
export function formatShare(part, whole) {
  const percent = whole === 0 ? 0 : 100 * (part / whole);
  if (percent > 0 && percent < 0.1) return '<0.1%';
  if (percent > 99.9 && percent < 100) return '>99.9%';
  return `${Number(percent.toFixed(percent < 10 || percent > 99 ? 1 : 0))}%`;
}

/**
 * @param {[string, number][]} units Each with how many of the one before it is.
 * @returns {Format}
 */
function inLargestUnit(units) {
  return value => {
    let unit = 0;
    while (unit + 1 < units.length && value >= units[unit + 1][1])
      value /= units[++unit][1];
    return `${formatNumber(value)} ${units[unit][0]}`;
  };
}

export const formatBytes = inLargestUnit([
  ['B', 1], ['KiB', 1024], ['MiB', 1024], ['GiB', 1024], ['TiB', 1024], ['PiB', 1024],
]);

export const formatDuration = inLargestUnit([
  ['ns', 1], ['us', 1000], ['ms', 1000], ['s', 1000], ['min', 60], ['h', 60],
]);

/**
 * @param {number} count
 * @param {string} noun Its plural takes an s.
 */
export function countOf(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * Drops outer scopes, and then the end.
 * @param {string} name
 * @param {number} room In characters.
 */
export function shorten(name, room) {
  if (room < 3) return '';
  while (name.length > room && name.includes('::')) name = name.slice(name.indexOf('::') + 2);
  return name.length > room ? `${name.slice(0, room - 1)}…` : name;
}
