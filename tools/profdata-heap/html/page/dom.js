// Builds elements. Strings become text nodes, never markup.

/** @typedef {Node | string} Child */

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function make(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export function span(className, ...children) {
  return make('span', {class: className}, ...children);
}

/**
 * A function's name. Short of room, it gives up its scopes first.
 * @param {string} name
 */
export function makeName(name) {
  const end = Math.max(0, name.lastIndexOf('::'));
  return make('code', {class: 'name', title: name},
    span('scope', name.slice(0, end)), span('', name.slice(end)));
}

/**
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(action, ...children) {
  const made = make('button', {type: 'button'}, ...children);
  made.addEventListener('click', action);
  return made;
}

/**
 * Lets `select` choose among `labels`, and tells `choose` the index.
 * @param {HTMLElement} select
 * @param {string[]} labels
 * @param {(index: number) => void} choose
 */
export function offer(select, labels, choose) {
  const menu = /** @type {HTMLSelectElement} */ (select);
  for (const label of labels) menu.add(new Option(label));
  menu.addEventListener('change', () => choose(menu.selectedIndex));
  return menu;
}

/**
 * As `offer`, but calls `choose` at once, and keeps the choice for all reports.
 * @param {string} id
 * @param {string[]} labels
 * @param {(index: number) => void} choose
 */
export function offerPreference(id, labels, choose) {
  const key = `heapprof.${id}`;
  let chosen = 0;
  try {
    chosen = Math.max(0, labels.indexOf(localStorage.getItem(key) || ''));
  } catch {
    // A browser may deny a file its storage.
  }
  choose(chosen);
  offer(byId(id), labels, index => {
    choose(index);
    try {
      localStorage.setItem(key, labels[index]);
    } catch {
      // Then the choice lasts as long as the page.
    }
  }).selectedIndex = chosen;
}

/**
 * @param {MouseEvent} event
 * @param {string[]} lines With none, it hides.
 */
export function showTooltip(event, lines) {
  const tip = byId('tooltip');
  tip.hidden = lines.length === 0;
  tip.replaceChildren(...lines.map(line => make('div', {}, line)));
  const {clientWidth, clientHeight} = document.documentElement;
  const below = event.clientY + 18;
  const fits = below + tip.offsetHeight < clientHeight;
  tip.style.left = `${Math.min(event.clientX + 12, clientWidth - tip.offsetWidth - 8)}px`;
  tip.style.top = `${fits ? below : event.clientY - tip.offsetHeight - 8}px`;
}
