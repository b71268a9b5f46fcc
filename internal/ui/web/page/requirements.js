import { get } from './api.js';
import { badge, bar, empty, h, worded } from './dom.js';

const standings = ['proved', 'marked by hand', 'stale', 'pending', 'needs scenarios', 'deprecated'];
// Rows are drawn as they scroll into view, since ten thousand at once take seconds.
const batch = 100;
let words = '';
let only = '';

/** @param {string} text */
const plain = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** @type {View} */
export async function requirements() {
  let faults = '';
  const rows = await get('requirements', {}, (text) => { faults = text; });
  const draw = () => rows.length || faults
    ? h('div', {}, faults && h('p', { className: 'panel ask parked prose' }, faults), matrix(rows))
    : empty('There are no requirements', 'Write the first one, or have a planner draft some with sluice propose:', 'sluice req add "Its title"');
  return { data: [rows, faults], draw };
}

/** @param {Row[]} rows */
function matrix(rows) {
  const texts = rows.map((row) => plain(Object.values(row).join(' ')));
  const counts = standings.map((says) => ({ says, count: rows.filter((row) => row.says === says).length })).filter(({ count }) => count > 0);
  const body = h('tbody', {});
  const tally = h('span', { id: 'tally', role: 'status', className: 'quiet' });
  /** @type {Row[]} */
  let left = [];
  const more = h('button', { onclick: () => extend() }, 'Show more');
  const extend = () => {
    body.append(...left.splice(0, batch).map(line));
    more.hidden = left.length === 0;
  };
  const filter = () => {
    const wanted = plain(words).split(/\s+/);
    left = rows.filter((row, i) => (!only || row.says === only) && wanted.every((word) => texts[i].includes(word)));
    tally.textContent = `${left.length} of ${rows.length}`;
    chips.forEach((chip, i) => { chip.ariaPressed = String(counts[i].says === only); });
    body.replaceChildren();
    extend();
  };
  const chips = counts.map(({ says, count }) => h('button', { id: `only-${says}`, onclick: () => { only = only === says ? '' : says; filter(); } },
    h('span', { className: `key ${says}` }, `${count} ${says}`)));
  const search = h('input', { id: 'search', type: 'search', value: words, placeholder: 'Search', ariaLabel: 'Search', oninput: () => { words = search.value; filter(); } });
  new IntersectionObserver(([seen]) => seen.isIntersecting && extend(), { rootMargin: '600px' }).observe(more);
  filter();
  return h('div', {},
    h('div', { className: 'stack' }, counts.map(({ says, count }) => bar(says, count / rows.length, `${count} ${says}`))),
    h('div', { className: 'buttons' }, search, chips, tally),
    h('table', { className: 'matrix' }, h('thead', {}, h('tr', {}, ['Id', 'Requirement', 'State', 'Feature file', 'Test'].map((name) => h('th', {}, name)))), body), more);
}

/** @param {Row} row */
function line(row) {
  const details = h('details', {}, h('summary', {}, row.title));
  details.addEventListener('toggle', async () => details.append(...worded(await get('wording', { id: row.id }))), { once: true });
  return h('tr', {}, h('td', { className: 'id' }, row.id), h('td', {}, details), h('td', {}, badge(row.says)),
    [row.feature, row.test].map((files) => h('td', { className: 'path' }, files.replaceAll('`', ''))));
}
