// The flame graph's tree. A box is a function, as reached along one path.

import {NO_NODE, contexts, frames, functions, nodes, report, siteName} from './data.js';
import {countOf} from './units.js';

export const ROOT_BOX = 0;
export const NO_BOX = -1;

/** Its tables are by box, and parents come before their children. */
export class FlameTree {
  /**
   * @param {boolean} withLibraries
   * @param {Uint8Array | null} matches By frame. A library's frame that matches always shows.
   */
  constructor(withLibraries, matches) {
    this.parent = [NO_BOX];
    /** One of the box's calls, or NO_NODE if it has a label. */
    this.node = [NO_NODE];
    this.labels = new Map([[ROOT_BOX, 'all']]);
    /** @type {Set<number>} */
    this.matched = new Set();

    /** @type {Map<number | string, number>} */
    const known = new Map();
    const boxOfNode = new Int32Array(nodes.caller.length);
    /** A hidden frame has the box of its caller. */
    this.boxOfNode = boxOfNode;
    nodes.caller.forEach((caller, node) => {
      let box = caller === NO_NODE ? ROOT_BOX : boxOfNode[caller];
      const isMatch = matches && matches[nodes.frame[node]];
      if (withLibraries || nodes.users[node] || isMatch) {
        const key = box * functions.name.length + frames.function[nodes.frame[node]];
        box = known.get(key) || this.add(box, node);
        known.set(key, box);
        if (isMatch) this.matched.add(box);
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

  /**
   * By box, the sum over those of `some` whose stacks go through it.
   * @param {number[]} some
   * @param {(context: number) => number} valueOf
   */
  addUp(some, valueOf) {
    const amount = new Float64Array(this.parent.length);
    for (const context of some) amount[this.boxOfContext[context]] += valueOf(context);
    for (let box = amount.length - 1; box !== ROOT_BOX; --box)
      amount[this.parent[box]] += amount[box];
    return amount;
  }

  /**
   * Names a box in a way that holds whichever frames are shown: by one of its
   * nodes, or for one with a label by the complement of one of its contexts.
   * @param {number} box
   */
  anchorOf(box) {
    return this.node[box] === NO_NODE ? ~this.boxOfContext.indexOf(box) : this.node[box];
  }

  /** @param {number | null} anchor */
  boxAt(anchor) {
    if (anchor === null) return ROOT_BOX;
    return anchor < 0 ? this.boxOfContext[~anchor] : this.boxOfNode[anchor];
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
   * @param {Float64Array} amount By box.
   * @param {number} least Their amount.
   */
  children(box, amount, least) {
    const found = [];
    for (let child = this.firstChild[box]; child !== NO_BOX; child = this.nextSibling[child])
      if (amount[child] >= least) found.push(child);
    return found.sort((a, b) => amount[b] - amount[a]);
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
   * Those of `some` whose stacks go through `top`.
   * @param {number} top
   * @param {number[]} some
   */
  within(top, some) {
    if (top === ROOT_BOX) return some;
    const inside = new Uint8Array(this.parent.length);
    inside[top] = 1;
    for (let box = top + 1; box < inside.length; ++box) inside[box] = inside[this.parent[box]];
    return some.filter(context => inside[this.boxOfContext[context]]);
  }
}
