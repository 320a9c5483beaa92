// A context's stack. Each frame opens to its full name and its source.

import {StackKind, contexts, files, frames, functions, nameOf, nodes, placeOf, stackOf}
  from './data.js';
import {button, make, makeName, offerPreference, span} from './dom.js';
import {state, update} from './state.js';
import {countOf} from './units.js';

/** Each takes URLs of the form SCHEME://file/PATH:LINE:COLUMN. */
const EDITORS = [
  {name: 'VS Code', scheme: 'vscode'},
  {name: 'VS Code Insiders', scheme: 'vscode-insiders'},
  {name: 'VSCodium', scheme: 'vscodium'},
  {name: 'Cursor', scheme: 'cursor'},
  {name: 'Zed', scheme: 'zed'},
];
const LINES_AROUND = 3;
const FRAMES_AT_ONCE = 100;

let editor = EDITORS[0];

export function offerEditors() {
  offerPreference('editor', EDITORS.map(({name}) => name), index => {
    editor = EDITORS[index];
    update({selected: state.selected});
  });
}

/**
 * @param {Record<number, string>} lines
 * @param {number} line
 */
function makeExcerpt(lines, line) {
  const numbers = [];
  for (let number = line - LINES_AROUND; number <= line + LINES_AROUND; ++number)
    if (number in lines) numbers.push(number);
  const indent = Math.min(...numbers.map(number => lines[number].search(/\S/))
    .filter(column => column >= 0));
  return make('pre', {}, ...numbers.map(number => span(number === line ? 'line here' : 'line',
    span('number', String(number)), lines[number].slice(indent))));
}

/** @param {number} node */
function describeFrame(node) {
  const frame = nodes.frame[node];
  const {path, url, lines} = files[frames.file[frame]];
  const line = frames.line[frame];
  const body = make('div', {class: 'frame'});
  const fullName = functions.fullName[frames.function[frame]];
  if (fullName !== nameOf(node)) body.append(make('code', {class: 'signature'}, fullName));
  if (line in lines) body.append(makeExcerpt(lines, line));
  const place = make('div', {class: 'pair'}, make('span', {class: 'faint', title: path},
    path.replace(/^.+(?=(\/[^/]+){2}$)/, '…') || 'no source position'));
  if (url) {
    const href = `${editor.scheme}://file${url}:${line || 1}:${frames.column[frame] || 1}`;
    place.append(make('a', {href}, `Open in ${editor.name}`));
  }
  body.append(place);
  return body;
}

/** @param {number} node */
export function matchesFrame(node) {
  return Boolean(state.matches?.frames[nodes.frame[node]]);
}

/**
 * @param {number} node
 * @param {boolean} open
 */
function makeFrame(node, open) {
  const details = make('details', {class: nodes.users[node] ? '' : 'library'},
    make('summary', {}, makeName(nameOf(node)),
      span('faint', nodes.inlined[node] ? 'inlined' : ''), span('place', placeOf(node))),
    describeFrame(node));
  details.classList.toggle('match', matchesFrame(node));
  details.open = open;
  return details;
}

/**
 * @param {string} title
 * @param {number} context
 * @param {number | null} depth Of the frame to open, if not the site.
 */
export function makeStack(title, context, depth) {
  const stack = stackOf(context);
  const open = depth === null ? stack.indexOf(contexts.site[context]) : depth;
  const match = stack.findIndex(matchesFrame);
  const list = make('div', {});
  /**
   * Adds a button that stands for some frames.
   * @param {number} from
   * @param {number} to
   */
  const fold = (from, to) => {
    const more = button(() => {
      const added = expand(from, to);
      more.replaceWith(...added);
      (added[0].querySelector('summary') || added[0]).focus();
    }, `Show ${countOf(to - from, from === 0 ? 'inner frame' : 'more frame')}`);
    return more;
  };
  /**
   * @param {number} from
   * @param {number} to
   * @returns {HTMLElement[]}
   */
  const expand = (from, to) => {
    const end = Math.min(to, Math.max(from + FRAMES_AT_ONCE, match + 1));
    const shown = stack.slice(from, end).map((node, at) => makeFrame(node, from + at === open));
    return end < to ? [...shown, fold(end, to)] : shown;
  };
  // The frames of libraries and wrappers would push the site out of sight.
  const first = match < 0 ? open : Math.min(open, match);
  if (first > 2) list.append(fold(0, first), ...expand(first, stack.length));
  else list.append(...expand(0, stack.length));

  const lack = {
    [StackKind.truncated]: 'Outer frames were not recorded.',
    [StackKind.folded]: 'Repeats of recursive calls were left out.',
  }[contexts.stackKind[context]];
  if (lack || stack.length === 0)
    list.append(make('p', {class: 'faint'}, lack || 'No frame was recorded.'));
  return make('div', {class: 'stack'}, make('h3', {}, title), list);
}
