import { get } from './api.js';
import { bar, duration, empty, h, list, panel } from './dom.js';

const splits = /** @type {const} */ (['change', 'role', 'model', 'gate']);

/** @type {View} */
export async function cost(chosen) {
  const by = splits.find((split) => split === chosen) ?? 'change';
  const report = await get('report', { by });
  const draw = () => {
    if (report.lines === 0) return empty('Nothing has been spent', 'Cost and time will show here after a run:', 'sluice run');
    const { total, time, firstAttempt, leadTime } = report;
    const rows = (report.rows ?? []).map((row) => ({ ...row, name: row[by] ?? '-' }));
    const times = /** @type {const} */ ([
      ['builder', 'working', time.workingSeconds], ['waiting', 'waiting for a person', time.forPersonSeconds], ['pending', 'other waiting', time.waitingSeconds - time.forPersonSeconds],
    ]);
    return h('div', {},
      h('div', { className: 'figures' }, [
        ['Cost', dollars(total)], ['Agent calls', String(total.calls)], ['Passed at the first attempt', `${firstAttempt.passed} of ${firstAttempt.of}`],
        ['Median lead time', leadTime.medianSeconds === null ? 'none landed' : duration(leadTime.medianSeconds)],
      ].map(([name, figure]) => panel(name, h('strong', {}, figure)))),
      panel('Where the time went',
        h('div', { className: 'stack' }, times.map(([kind, name, seconds]) => bar(kind, seconds / (time.workingSeconds + time.waitingSeconds), name))),
        h('p', { className: 'meta' }, times.map(([kind, name, seconds]) => h('span', { className: `key ${kind}` }, `${duration(Math.max(seconds, 0))} ${name}`)))),
      h('p', { className: 'tabs' }, splits.map((split) => h('a', { href: `#cost/${split}`, id: `by-${split}`, ariaCurrent: split === by ? 'true' : null }, `By ${split}`))),
      h('div', { className: 'columns wide' },
        panel('Cost', total.costUsd === null ? h('p', { className: 'quiet' }, 'Unknown: the agent reports none, and [prices] names no price for its model.')
          : chart(rows.map((row) => [row.name, row.costUsd ?? 0, dollars(row)]))),
        panel('Time', chart(rows.map((row) => [row.name, row.seconds, duration(row.seconds)])))),
      !!report.recurring?.length && panel('What keeps going wrong', list(report.recurring.map(({ text, changes }) => `${text} (in ${changes} changes)`))));
  };
  return { data: report, draw };
}

/** @param {Totals} totals */
const dollars = ({ costUsd, unpriced }) => costUsd === null ? 'unknown' : `$${costUsd.toFixed(2)}${unpriced ? ' + unknown' : ''}`;

/** @param {[name: string, amount: number, said: string][]} rows */
function chart(rows) {
  const most = Math.max(...rows.map(([, amount]) => amount)) || 1;
  return h('div', { className: 'chart' }, rows.flatMap(([name, amount, said]) => [
    h('span', { className: 'id', title: name }, name), h('span', { className: 'stack' }, bar('builder', amount / most, said)), h('span', {}, said),
  ]));
}
