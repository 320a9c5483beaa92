// The pane that describes the selection: one context, or the sum of several.

import {contexts, nameOf, nodes, placeOf, report, siteName, stackOf} from './data.js';
import {button, byId, make, makeName, span} from './dom.js';
import {weightOf} from './figures.js';
import {groupings} from './groups.js';
import {makeStack, matchesFrame} from './stack.js';
import {selectContext, state, subjectOfSelection, update, watch} from './state.js';
import {countOf, formatCount} from './units.js';

const FIRST_MEMBERS = 4;
const MEMBERS_AT_ONCE = 50;

/** The name of the selection, and a line about it. */
function describeSelection() {
  const {selected, finding} = state;
  const subject = subjectOfSelection();
  const isSearched = state.matches && subject !== 'context';
  const count = countOf(selected.length, isSearched ? 'matching context' : 'context');
  const sum = selected.length > 1 ? `${count}, added up` : count;
  if (subject === 'zoom') return [make('code', {}, state.tree.name(state.top)), sum];
  if (subject === 'finding' && finding !== null) {
    const {title, numContexts} = report.findings[finding];
    return [title, selected.length === numContexts
      ? `This finding has ${sum}.`
      : `These figures cover ${count} of the finding's ${formatCount(numContexts)}.`];
  }
  const [name, place] = groupings[subject === 'group' ? state.groupBy : 'context']
    .label(selected[0]);
  return [make('code', {}, name),
    [place, subject === 'group' ? sum : ''].filter(Boolean).join(' · ')];
}

/** @param {number} lead */
function makeHeading(lead) {
  const [name, note] = describeSelection();
  const heading = make('div', {}, make('h2', {}, name), span('faint', note));
  const {visible, selected} = state;
  if ((state.finding !== null || state.zoom !== null) && visible.length > selected.length)
    heading.append(button(() => update({context: null, group: null}),
      `Add up all ${countOf(visible.length, 'context')}`));
  const matches = stackOf(lead).filter(matchesFrame);
  const match = matches.find(node => nodes.users[node]) ?? matches[0];
  if (match !== undefined)
    heading.append(make('p', {class: 'found'},
      'Found in the stack: ', make('mark', {}, `${nameOf(match)} ${placeOf(match)}`)));
  return heading;
}

/**
 * For each context, the innermost call that tells it from all the others. The
 * contexts of one site often differ only far up their stacks.
 * @param {number[]} some
 */
function findTellingCalls(some) {
  const stacks = some.map(context => {
    const stack = stackOf(context);
    return stack.slice(Math.max(0, stack.indexOf(contexts.site[context])));
  });
  return stacks.map(stack => {
    let alike = stacks;
    return stack.find((node, depth) => {
      alike = alike.filter(other => nodes.frame[other[depth]] === nodes.frame[node]);
      return alike.length === 1;
    }) ?? stack[0];
  });
}

/**
 * @param {number} context
 * @param {number | undefined} call
 */
function makeMemberLabel(context, call) {
  const via = call === undefined ? '' :
    call === contexts.site[context] ? placeOf(call) : `via ${placeOf(call)} in ${nameOf(call)}`;
  return make('div', {class: 'site'},
    makeName(siteName(context)), make('div', {class: 'faint', title: via}, via));
}

/**
 * @param {number[]} ranked
 * @param {(some: number[]) => import('./dom.js').Child} makeAmount
 */
function makeMembers(ranked, makeAmount) {
  const list = make('div', {class: 'members'}, make('h3', {}, 'Contexts'));
  /**
   * @param {number} from
   * @param {number} to
   */
  const add = (from, to) => {
    const calls = findTellingCalls(ranked.slice(0, to));
    list.append(...ranked.slice(from, to).map((context, at) => button(() => selectContext(context),
      makeMemberLabel(context, calls[from + at]), makeAmount([context]))));
    if (to >= ranked.length) return;
    const more = button(() => {
      more.remove();
      add(to, to + MEMBERS_AT_ONCE);
    }, `${formatCount(ranked.length - to)} more`);
    more.className = 'more';
    list.append(more);
  };
  add(0, FIRST_MEMBERS);
  return list;
}

/** On a narrow screen the pane covers the foot of the page, from a click until it is closed. */
function offerAsSheet() {
  const {classList} = document.documentElement;
  byId('close').addEventListener('click', () => classList.remove('sheet'));
  watch(['context', 'group', 'finding', 'zoom'], () => {
    const {context, group, finding, zoom} = state;
    classList.toggle('sheet', [context, group, finding, zoom].some(choice => choice !== null));
    if (document.activeElement?.matches('tr'))
      document.activeElement.scrollIntoView({block: 'nearest'});
  });
}

/**
 * @param {((some: number[]) => Node | null)[]} parts What goes between the heading and the stack.
 * @param {(some: number[]) => import('./dom.js').Child} makeAmount Of state.cost.
 */
export function showPane(parts, makeAmount) {
  const pane = byId('context');
  offerAsSheet();
  watch(['selected'], () => {
    const {selected} = state;
    byId('pane').scrollTop = 0;
    if (selected.length === 0)
      return pane.replaceChildren(span('faint', 'There is no context to show.'));
    const finding = state.finding === null ? null : report.findings[state.finding];
    const ranked = selected
      .map(context => ({context, weight: weightOf(state.cost, [context])}))
      .sort((a, b) => b.weight - a.weight).map(({context}) => context);
    // A finding has ranked its contexts by what it is about.
    const [lead] = subjectOfSelection() === 'finding' ? selected : ranked;
    const isSum = ranked.length > 1;
    pane.replaceChildren(makeHeading(lead),
      ...parts.flatMap(part => part(selected) || []),
      ...isSum ? [makeMembers(ranked, makeAmount)] : [],
      makeStack(isSum ? 'Stack of the leading context' : 'Stack', lead,
        finding && finding.contexts[0] === lead ? finding.depth : null));
  });
}
