// The page of one profile.

import {PANE_PARTS} from './context.js';
import {listContexts} from './contexts.js';
import {setUpControls} from './controls.js';
import {allContexts, describeCost, formatOf, titleOf} from './data.js';
import {byId, span} from './dom.js';
import {costOf, makeFigure} from './figures.js';
import {showFindings} from './findings.js';
import {FlameGraph} from './flame.js';
import {listProcesses, listThreads, makeCostColumns} from './lists.js';
import {listMoments} from './moments.js';
import {showPane} from './pane.js';
import {ClassPlot} from './plot.js';
import {additiveCosts, state} from './state.js';
import {showAccount, showProfileHeading, showTotals} from './summary.js';
import {showTimeline} from './timeline.js';
import {NO_BOX, ROOT_BOX} from './tree.js';
import {formatShare} from './units.js';

/** @param {number[]} some */
function makeCost(some) {
  const {cost} = state;
  const value = costOf(cost, some);
  return span('', makeFigure(cost, some, value),
    value && cost.total ? ` (${formatShare(value, cost.total)})` : '');
}

/** @returns {import('./flame.js').Weights} */
function weighCosts() {
  const {cost, tree, passing} = state;
  const total = cost.total || 0;
  const widthOf = (/** @type {number} */ context) => cost.values[context] || 0;
  const amount = tree.addUp(passing, widthOf);
  if (passing === allContexts && tree.others !== NO_BOX && total > amount[ROOT_BOX]) {
    amount[tree.others] = total - amount[ROOT_BOX];
    amount[ROOT_BOX] = total;
  }
  return {
    widthOf, amount,
    describe: box => `${formatOf(cost)(amount[box])}, ` +
      `${formatShare(amount[box], total)} of ${describeCost(cost)}`,
  };
}

setUpControls(makeCost);
showProfileHeading();
showAccount();
showTotals();
showFindings();
if (additiveCosts.length > 0) new FlameGraph(weighCosts);
else byId('flame-status').textContent = 'No cost that adds up was measured in every run.';
listContexts(makeCostColumns, () => titleOf(state.cost.name));
byId('charts').hidden = false;
new ClassPlot();
showTimeline();
listMoments();
listThreads();
listProcesses();
showPane(PANE_PARTS, makeCost);
