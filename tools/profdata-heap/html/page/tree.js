// The flame graph's tree. A box is a function, as reached along one path.

import {NO_NODE, contexts, frames, functions, nodes, report, siteName} from './data.js';
import {countOf} from './units.js';

export const ROOT_BOX = 0;
export const NO_BOX = -1;

/** Its tables are by box, and parents come before their children. */
export class FlameTree {
  /** @param {boolean} withLibraries */
  constructor(withLibraries) {
    this.parent = [NO_BOX];
    /** One of the box's calls, or NO_NODE if it has a label. */
    this.node = [NO_NODE];
    this.labels = new Map([[ROOT_BOX, 'all']]);

    /** @type {Map<number | string, number>} */
    const known = new Map();
    const boxOfNode = new Int32Array(nodes.caller.length);
    nodes.caller.forEach((caller, node) => {
      let box = caller === NO_NODE ? ROOT_BOX : boxOfNode[caller];
      if (withLibraries || nodes.users[node]) {
        const key = box * functions.name.length + frames.function[nodes.frame[node]];
        box = known.get(key) || this.add(box, node);
        known.set(key, box);
      }
      boxOfNode[node] = box;
    });

    const labelled = (/** @type {string} */ label) => {
      const box = known.get(label) || this.add(ROOT_BOX, NO_NODE);
      known.set(label, box);
      this.labels.set(box, label);
      return box;
    };
    this.boxOfContext = contexts.leaf.map((leaf, context) =>
      leaf === NO_NODE ? labelled(siteName(context)) : boxOfNode[leaf] || labelled('(libraries)'));
    const numOthers = report.numContexts - contexts.leaf.length;
    this.others = numOthers ? labelled(`(${countOf(numOthers, 'other context')})`) : NO_BOX;

    this.amount = new Float64Array(this.parent.length);
    this.firstChild = new Int32Array(this.parent.length).fill(NO_BOX);
    this.nextSibling = new Int32Array(this.parent.length);
    for (let box = this.parent.length - 1; box !== ROOT_BOX; --box) {
      this.nextSibling[box] = this.firstChild[this.parent[box]];
      this.firstChild[this.parent[box]] = box;
    }
  }

  /**
   * @param {number} parent
   * @param {number} node
   */
  add(parent, node) {
    this.node.push(node);
    return this.parent.push(parent) - 1;
  }

  /** @param {import('./data.js').Cost} cost */
  weigh({values, total}) {
    const amount = this.amount.fill(0);
    let rest = total || 0;
    values.forEach((value, context) => {
      amount[this.boxOfContext[context]] += value || 0;
      rest -= value || 0;
    });
    if (this.others !== NO_BOX) amount[this.others] = Math.max(0, rest);
    for (let box = amount.length - 1; box !== ROOT_BOX; --box)
      amount[this.parent[box]] += amount[box];
  }

  /**
   * Undefined for a box with a label.
   * @param {number} box
   */
  functionOf(box) {
    return frames.function[nodes.frame[this.node[box]]];
  }

  /** @param {number} box */
  name(box) {
    return this.labels.get(box) || functions.name[this.functionOf(box)];
  }

  /**
   * The costliest first.
   * @param {number} box
   * @param {number} least Their amount.
   */
  children(box, least) {
    const found = [];
    for (let child = this.firstChild[box]; child !== NO_BOX; child = this.nextSibling[child])
      if (this.amount[child] >= least) found.push(child);
    return found.sort((a, b) => this.amount[b] - this.amount[a]);
  }

  /**
   * From the root to `box`.
   * @param {number} box
   */
  path(box) {
    const boxes = [];
    for (; box !== NO_BOX; box = this.parent[box]) boxes.push(box);
    return boxes.reverse();
  }

  /**
   * By context, whether its stack goes through `top`.
   * @param {number} top
   */
  contextsIn(top) {
    const inside = new Uint8Array(this.parent.length);
    inside[top] = 1;
    for (let box = top + 1; box < inside.length; ++box) inside[box] = inside[this.parent[box]];
    return Uint8Array.from(this.boxOfContext, box => inside[box]);
  }
}
