// What both kinds of page have around their views: the heading, the reader's
// preferences, and the bar that holds the cost and the filter.

import {followAddress} from './address.js';
import {redrawCharts} from './canvas.js';
import {describeCost, report} from './data.js';
import {button, byId, make, offer, offerPreference, span} from './dom.js';
import {offerEditors} from './stack.js';
import {additiveCosts, state, update, watch} from './state.js';
import {listTerms} from './terms.js';
import {countOf, formatCount} from './units.js';

/**
 * @param {string} subject
 * @param {string[]} subtitle
 * @param {string[]} notes
 */
export function showHeading(subject, subtitle, notes) {
  document.title = `${subject} ${report.title}`;
  byId('subject').textContent = subject;
  byId('title').textContent = report.title;
  byId('subtitle').textContent = subtitle.join(' · ');
  byId('caveats').append(...report.caveats.map(message =>
    make('p', {}, make('strong', {}, 'Caveat: '), `${message}.`)));
  byId('notes').textContent = notes.join(' ');
}

function offerThemes() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  let isDark = () => system.matches;
  const apply = () => {
    document.documentElement.classList.toggle('dark', isDark());
    redrawCharts();
  };
  system.addEventListener('change', apply);
  offerPreference('theme', ['System', 'Light', 'Dark'], index => {
    isDark = () => [system.matches, false, true][index];
    apply();
  });
}

function offerSearch() {
  const box = /** @type {HTMLInputElement} */ (byId('search'));
  box.placeholder = `Function, file:line${report.detail ? ', type or field' : ''} ( / )`;
  box.addEventListener('input', () => update({query: box.value}));
  document.addEventListener('keydown', event => {
    if (event.key !== '/' || event.target === box) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
  watch(['query'], () => {
    if (box.value !== state.query) box.value = state.query;
  });
}

function offerCosts() {
  const menu = offer(byId('cost'), additiveCosts.map(describeCost),
    index => update({cost: additiveCosts[index], sort: '', ascending: false}));
  watch(['cost'], () => {
    menu.selectedIndex = additiveCosts.indexOf(state.cost);
  });
}

/** @param {'libraries' | 'foldTrunk' | 'onlyChanges'} name Of a choice, and of its box. */
function offerSwitch(name) {
  const box = /** @type {HTMLInputElement} */ (byId(name));
  box.addEventListener('change', () => update({[name]: box.checked}));
  watch([name], () => {
    box.checked = state[name];
  });
}

/**
 * @param {'finding' | 'zoom'} name
 * @param {string} text
 */
function makeChip(name, text) {
  const chip = button(() => update({[name]: null}), span('', text), '×');
  Object.assign(chip, {id: `clear-${name}`, className: 'chip', title: 'Remove this filter'});
  return chip;
}

/** @param {(some: number[]) => import('./dom.js').Child} makeAmount */
function showFilter(makeAmount) {
  watch(['cost', 'visible'], () => {
    const {finding, zoom, matches, passing, visible} = state;
    const chips = [];
    if (finding !== null) chips.push(makeChip('finding', report.findings[finding].title));
    if (zoom !== null) chips.push(makeChip('zoom', `in ${state.tree.name(state.top)}`));
    byId('chips').replaceChildren(...chips);
    const outside = matches ? passing.length - visible.length : 0;
    byId('matched').replaceChildren(...matches || chips.length > 0 ? [
      `Found ${countOf(visible.length, 'context')}`,
      ...visible.length > 0 ? [', ', makeAmount(visible)] : [],
      outside ? `; ${formatCount(outside)} more outside the zoom` : '',
    ] : []);
  });
}

/**
 * Call this before any view is made.
 * @param {(some: number[]) => import('./dom.js').Child} makeAmount Of state.cost.
 */
export function setUpControls(makeAmount) {
  offerThemes();
  offerEditors();
  followAddress();
  offerSearch();
  offerCosts();
  offerSwitch('libraries');
  offerSwitch('foldTrunk');
  offerSwitch('onlyChanges');
  showFilter(makeAmount);
  listTerms();
}
