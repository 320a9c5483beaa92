// Sets up the controls and the views.

import {redrawCharts} from './canvas.js';
import {showContextPane} from './context.js';
import {allContexts, describeCost, formatOf} from './data.js';
import {byId, offer, offerPreference} from './dom.js';
import {FlameGraph} from './flame.js';
import {listContexts, listProcesses, listThreads} from './lists.js';
import {listMoments} from './moments.js';
import {ClassPlot} from './plot.js';
import {offerEditors} from './stack.js';
import {additiveCosts, search, selectContext, state, update, watch} from './state.js';
import {showAccount, showFindings, showHeading, showTotals} from './summary.js';
import {showTimeline} from './timeline.js';
import {countOf, formatShare} from './units.js';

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
  box.addEventListener('input', () => search(box.value));
  document.addEventListener('keydown', event => {
    if (event.key !== '/' || event.target === box) return;
    event.preventDefault();
    box.select();
    box.focus();
  });
  watch(['cost', 'visible'], () => {
    const {cost, visible, matches} = state;
    const sum = visible.reduce((total, context) => total + (cost.values[context] || 0), 0);
    const amount = cost.total === null ? '' :
      `, ${formatOf(cost)(sum)} (${formatShare(sum, cost.total)})`;
    byId('matched').textContent =
      matches ? `Found ${countOf(visible.length, 'context')}${amount}` : '';
  });
}

offerThemes();
offerEditors();
offerSearch();
offer(byId('cost'), additiveCosts.map(describeCost), additiveCosts.indexOf(state.cost),
  index => update({cost: additiveCosts[index]}));
if (allContexts.length > 0) selectContext(0);
showHeading();
showAccount();
showTotals();
showFindings();
if (additiveCosts.length > 0) new FlameGraph();
else byId('flame-status').textContent = 'No cost that adds up was measured in every run.';
new ClassPlot();
showTimeline();
listMoments();
listContexts();
listThreads();
listProcesses();
showContextPane();
