// The list of findings. Choosing one filters every view to its contexts.

import {nameOf, placeOf, report, siteName, stackOf} from './data.js';
import {button, byId, make, span} from './dom.js';
import {state, update, watch} from './state.js';
import {formatCount, shorten} from './units.js';

/** @typedef {import('./data.js').Finding} Finding */

/** In characters. A longer name would push the line out of sight. */
const LINK_ROOM = 44;

/**
 * @param {Finding} finding
 * @param {number} index
 */
function makeSiteLink({contexts: [lead], depth, poolSite}, index) {
  if (lead === undefined)
    return make('button', {type: 'button', disabled: '', title: '--pools shows this context'},
      poolSite || '');
  const node = depth === null ? null : stackOf(lead)[depth];
  const place = node === null ? '' : `  ${placeOf(node)}`;
  const name = node === null ? siteName(lead) : nameOf(node);
  // Any other filter could hide some of its contexts.
  return button(() => update({finding: index, query: '', zoom: null, context: null, group: null}),
    poolSite || shorten(name, Math.max(12, LINK_ROOM - place.length)) + place);
}

/**
 * @param {Finding} finding
 * @param {number} index
 */
function makeFinding(finding, index) {
  const {title, evidence, remedy} = finding;
  const details = make('details', {},
    make('summary', {}, make('strong', {}, title)),
    make('p', {}, evidence),
    make('p', {}, span('faint', 'Remedy: '), remedy));
  details.open = index === 0;
  return {details, item: make('li', {}, details, makeSiteLink(finding, index))};
}

export function showFindings() {
  const {findings, numFirstFindings} = report;
  if (findings.length === 0) return;
  byId('findings').hidden = false;
  const made = findings.map(makeFinding);
  byId('findings').append(make('ol', {}, ...made.map(({item}) => item)));

  const toggle = byId('all-findings');
  toggle.hidden = findings.length <= numFirstFindings;
  /** @param {boolean} all */
  const list = all => {
    made.forEach(({item}, index) => {
      item.hidden = !all && index >= numFirstFindings;
    });
    toggle.setAttribute('aria-expanded', String(all));
    toggle.textContent = all
      ? `Show the top ${numFirstFindings}` : `Show all ${formatCount(findings.length)}`;
  };
  list(false);
  toggle.addEventListener('click', () => list(toggle.getAttribute('aria-expanded') !== 'true'));

  watch(['finding'], () => {
    const {finding} = state;
    made.forEach(({item}, index) => item.setAttribute('aria-current', String(index === finding)));
    if (finding === null) return;
    made[finding].details.open = true;
    if (finding >= numFirstFindings) list(true);
  });
}
