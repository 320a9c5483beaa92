// The top of a profile's page: what was profiled, and its totals.

import {showHeading} from './controls.js';
import {allContexts, costs, report, titleOf} from './data.js';
import {byId, make} from './dom.js';
import {term} from './terms.js';
import {countOf, formatBytes, formatCount, formatDuration, formatNumber, formatShare}
  from './units.js';

export function showProfileHeading() {
  const {processes} = report;
  const [duration] = processes.map(run => run.duration && formatDuration(run.duration));
  const parts = [countOf(report.numContexts, 'context')];
  if (processes.length > 1) parts.push(`${formatCount(processes.length)} processes`);
  else if (duration) parts.push(`${report.exited ? 'ran for' : 'dumped after'} ${duration}`);

  const notes = [];
  if (report.estimated) notes.push('The figures are estimates, scaled up from samples.');
  if (report.detail?.totals.gaps) notes.push(`The detail ${report.detail.totals.gaps}.`);
  if (report.numPoolContexts)
    notes.push(`The profile also has ${countOf(report.numPoolContexts, 'pool context')}, ` +
      'which --pools shows.');
  if (report.numUnselected)
    notes.push(`The selection leaves out ${countOf(report.numUnselected, 'context')}, ` +
      'except from the timeline and the figures of processes.');
  if (allContexts.length < report.numContexts)
    notes.push(`This page lists ${formatCount(allContexts.length)} of the contexts; ` +
      'the totals and the flame graph count all.');
  showHeading(report.ofPools ? 'Pool objects of' : 'Heap profile of', parts, notes);
}

function describePeak() {
  const [highest] = report.processes;
  if (report.numUnselected && highest.totals.peak_bytes !== null)
    return `of ${formatBytes(highest.totals.peak_bytes)}`;
  return report.processes.length > 1 ? `in ${highest.name}` : 'live at once';
}

function describeLeaks() {
  const {leak, permanent, suppressed} = report.live;
  // Before the exit, the figure includes what is set aside.
  const [kinds, ofIt] = report.exited ? [[leak], ''] : [[leak, permanent, suppressed], ' of it'];
  const objects = kinds.reduce((sum, kind) => sum + (kind.objects || 0), 0);
  const parts = objects ? [`in ${countOf(objects, 'object')}`] : [];
  if (leak.bytes && leak.lost_bytes !== null)
    parts.push(leak.lost_bytes ? `${formatBytes(leak.lost_bytes)} lost` : 'all reachable');
  if (permanent.bytes) parts.push(`libraries keep ${formatBytes(permanent.bytes)}${ofIt}`);
  if (suppressed.bytes) parts.push(`${formatBytes(suppressed.bytes)}${ofIt} suppressed`);
  return parts.join('; ');
}

export function showAccount() {
  const {account} = report;
  if (account.length === 0) return;
  byId('account').hidden = false;
  if (report.processes.length > 1) byId('account-note').textContent = `of ${report.accountOf}`;
  /**
   * @param {string} title
   * @param {1 | 2} column
   */
  const row = (title, column) => make('tr', {}, make('th', {scope: 'row'}, title),
    ...account.map(part => make('td', {}, formatBytes(part[column]))));
  byId('account').append(make('div', {class: 'scroll'}, make('table', {},
    make('tr', {}, make('td', {}),
      ...account.map(([name]) => make('th', {scope: 'col'}, term(name)))),
    row('at peak', 1), row(report.exited ? 'at exit' : 'at dump', 2))));
}

export function showTotals() {
  const {allocations, bytes, accesses, temporary} = report.totals;
  const missing = report.processes.length > 1 ? 'not measured in every run' : 'not measured';
  /**
   * @param {string} name
   * @param {number | null} value
   * @param {import('./units.js').Format} format
   * @param {(value: number) => string} note
   */
  const tile = (name, value, format, note) => make('div', {class: 'card'},
    make('dt', {}, term(name === 'allocated' ? 'bytes' : name, name)),
    make('dd', {class: 'value'}, value === null ? '–' : format(value)),
    make('dd', {class: 'faint'}, value === null ? missing : note(value)));
  byId('totals').append(
    tile('allocated', bytes, formatBytes, () => `in ${countOf(allocations || 0, 'object')}`),
    tile('peak', report.totals.peak_bytes, formatBytes, describePeak),
    tile(titleOf('leaked'), costs.leaked.total, formatBytes, describeLeaks),
    tile('temporary', temporary, formatCount, count =>
      allocations ? `${formatShare(count, allocations)} of the objects` : ''),
    tile('accesses', accesses, formatCount, count =>
      bytes ? `${formatNumber(count / bytes)} per allocated byte` : ''));
  if (report.totals.mapped_bytes)
    byId('totals').append(
      tile('mapped', report.totals.mapped_bytes, formatBytes, () => 'besides the heap'));
  const used = report.detail?.totals;
  if (used)
    byId('totals').append(tile('touched', used.touched, formatBytes, count =>
      `${formatShare(count, used.bytes)} of the bytes`));
}
