// Lets the SVG flame graph of FlameGraph.cpp zoom and search. It adds its own
// controls, so that the image has none where scripts do not run.

import {formatShare, shorten} from './units.js';

const SVG = 'http://www.w3.org/2000/svg';
const XHTML = 'http://www.w3.org/1999/xhtml';
/** The boxes' figures are rounded. */
const SLACK = 1e-8;

const settings = /** @type {SVGScriptElement} */ (document.currentScript).dataset;

const boxes = Array.from(document.querySelectorAll('g'), group => {
  const [title, rect, text] = /** @type {SVGElement[]} */ (Array.from(group.children));
  const description = title.textContent || '';
  return {
    group, rect, text, description,
    name: rect.dataset.name || '',
    fullName: description.slice(0, description.lastIndexOf(': ')),
    left: Number(rect.dataset.left),
    share: Number(rect.dataset.share),
    y: Number(rect.getAttribute('y')),
  };
});

/** @typedef {typeof boxes[number]} Box */

const [root] = boxes;
const [margin, fullWidth] = ['x', 'width'].map(name => Number(root.rect.getAttribute(name)));

/**
 * @param {Element} parent
 * @param {string} namespace
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function addElement(parent, namespace, tag, attributes, text = '') {
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

const image = document.documentElement;
const details = addElement(image, SVG, 'text', {id: 'details', x: margin, y: root.y + 36});
const corner = addElement(image, SVG, 'foreignObject',
  {x: margin + fullWidth - 640, y: 4, width: 640, height: 28});
const toolbar = addElement(corner, XHTML, 'div',
  {style: 'display: flex; justify-content: end; align-items: center; gap: 8px; padding: 2px'});
const matched = addElement(toolbar, XHTML, 'span', {id: 'matched'});
const unzoom = addElement(toolbar, XHTML, 'button', {id: 'unzoom', disabled: ''}, 'Reset zoom');
const searchBox = /** @type {HTMLInputElement} */ (addElement(toolbar, XHTML, 'input', {
  id: 'search', type: 'search', style: 'width: 250px', 'aria-label': 'Search',
  placeholder: 'Search by regular expression ( / )',
}));

/** @param {Box} top */
function zoomTo(top) {
  for (const box of boxes) {
    const from = Math.max(box.left, top.left);
    const to = Math.min(box.left + box.share, top.left + top.share);
    const x = margin + fullWidth * (from - top.left) / top.share;
    const width = fullWidth * (to - from) / top.share;
    box.group.style.display = to - from > SLACK ? '' : 'none';
    if (to - from <= SLACK) continue;
    box.group.classList.toggle('caller', box.y > top.y);
    box.rect.setAttribute('x', x.toFixed(2));
    box.rect.setAttribute('width', width.toFixed(2));
    box.text.setAttribute('x', (x + 3).toFixed(2));
    box.text.textContent = shorten(box.name, Math.floor((width - 6) / Number(settings.charWidth)));
  }
  unzoom.toggleAttribute('disabled', top === root);
}

/**
 * Text that is no regular expression, such as "operator[", is taken as it is.
 * @param {string} query
 * @returns {(name: string) => boolean}
 */
function makeMatcher(query) {
  const contains = (/** @type {string} */ name) => name.toLowerCase().includes(query.toLowerCase());
  try {
    const pattern = new RegExp(query, 'i');
    return name => pattern.test(name) || contains(name);
  } catch {
    return contains;
  }
}

/** @param {string} query */
function highlight(query) {
  const isMatch = makeMatcher(query);
  const found = boxes.filter(box => box.group.classList.toggle('match',
    query !== '' && box !== root && (isMatch(box.name) || isMatch(box.fullName))));
  // A match within another counts once.
  let share = 0;
  let end = 0;
  for (const box of found.sort((a, b) => a.left - b.left)) {
    share += Math.max(0, box.left + box.share - Math.max(end, box.left));
    end = Math.max(end, box.left + box.share);
  }
  matched.textContent = query && `Matched: ${formatShare(Number(share.toFixed(6)), 1)}` +
    (settings.complete === 'true' ? '' : ', in the boxes that are drawn');
}

function showAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  zoomTo(boxes[Number(given.get('zoom'))] || root);
  searchBox.value = given.get('query') || '';
  highlight(searchBox.value);
}

/**
 * @param {'zoom' | 'query'} name
 * @param {string | number} value
 */
function addressWith(name, value) {
  const given = new URLSearchParams(location.hash.slice(1));
  given.set(name, String(value));
  return `#${given}`;
}

/** @param {number} index */
function chooseBox(index) {
  history.pushState(null, '', addressWith('zoom', index));
  zoomTo(boxes[index]);
}

boxes.forEach(({group, description}, index) => {
  group.addEventListener('click', () => chooseBox(index));
  group.addEventListener('mouseenter', () => details.replaceChildren(description));
  group.addEventListener('mouseleave', () => details.replaceChildren());
});
unzoom.addEventListener('click', () => chooseBox(0));
searchBox.addEventListener('input', () => {
  history.replaceState(null, '', addressWith('query', searchBox.value));
  highlight(searchBox.value);
});
addEventListener('keydown', event => {
  if (event.target === searchBox) return;
  if (event.key === 'Escape') chooseBox(0);
  if (event.key !== '/' && !(event.key === 'f' && (event.ctrlKey || event.metaKey))) return;
  event.preventDefault();
  searchBox.focus();
});
addEventListener('popstate', showAddress);
showAddress();
