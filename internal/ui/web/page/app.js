import { get, signIn } from './api.js';
import { board } from './board.js';
import { cost } from './cost.js';
import { empty, notify } from './dom.js';
import { graphs } from './graphs.js';
import { inbox } from './inbox.js';
import { requirements } from './requirements.js';
import { run } from './run.js';

/** Each view, with the milliseconds after which it is read again. @type {Record<string, [View, number]>} */
const views = { inbox: [inbox, 1500], run: [run, 700], requirements: [requirements, 10000], graphs: [graphs, 5000], board: [board, 3000], cost: [cost, 10000] };

const main = /** @type {HTMLElement} */ (document.querySelector('main'));
let drawn = '';
let turn = 0;
let timer = 0;

async function refresh() {
  clearTimeout(timer);
  const mine = ++turn;
  const [, name = 'inbox', chosen = ''] = location.hash.match(/^#(\w+)\/?(.*)/) ?? [];
  const [view, pause] = Object.hasOwn(views, name) ? views[name] : views.inbox;
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.getAttribute('href') === `#${name}` ? 'page' : null;
  }
  /** @type {Loaded} */
  const loaded = await view(decodeURIComponent(chosen)).catch((/** @type {Error} */ error) => ({
    data: error.message,
    draw: () => error instanceof TypeError
      ? empty('Sluice does not answer', 'Start it again, and open the new link.', 'sluice ui')
      : empty('This cannot be shown', error.message, chosen ? 'sluice status' : 'sluice validate'),
  }));
  if (mine !== turn) return;
  const now = JSON.stringify([name, chosen, loaded.data]);
  if (now !== drawn) {
    drawn = now;
    replace(loaded.draw());
    main.dataset.view = name;
  }
  timer = setTimeout(() => document.hidden || refresh(), pause);
  count();
}

/** Keeps the focus, the caret and what was scrolled. @param {Node} content */
function replace(content) {
  const focused = document.activeElement;
  const caret = focused instanceof HTMLTextAreaElement || focused instanceof HTMLInputElement ? focused.selectionStart : null;
  const scrolled = [...main.querySelectorAll('pre[id], ul[id]')].map((e) => ({ id: e.id, top: e.scrollTop, atEnd: e.scrollTop + e.clientHeight >= e.scrollHeight - 4 }));
  main.replaceChildren(content);
  for (const element of main.querySelectorAll('pre[id], ul[id]')) {
    const was = scrolled.find(({ id }) => id === element.id);
    element.scrollTop = element.id === 'log' && was?.atEnd !== false ? element.scrollHeight : was?.top ?? 0;
  }
  const again = focused?.id ? document.getElementById(focused.id) : null;
  again?.focus({ preventScroll: true });
  if (again instanceof HTMLTextAreaElement || again instanceof HTMLInputElement) again.setSelectionRange(caret, caret);
}

async function count() {
  const { project, items } = await get('inbox').catch(() => ({ project: '', items: [] }));
  Object.assign(document.getElementById('project') ?? {}, { textContent: project });
  Object.assign(document.getElementById('count') ?? {}, { textContent: items.length || '' });
  document.title = `${items.length ? `(${items.length}) ` : ''}${project} · Sluice`;
}

if (await signIn()) {
  addEventListener('hashchange', () => { notify(''); refresh(); });
  addEventListener('decided', async () => { drawn = ''; await refresh(); if (document.activeElement === document.body) main.focus({ preventScroll: true }); });
  main.tabIndex = -1;
  addEventListener('pageshow', (event) => event.persisted && location.reload());
  document.addEventListener('visibilitychange', () => document.hidden || refresh());
  refresh();
} else {
  main.replaceChildren(empty('This link has been used, or is too old', 'For a new one, press Enter in the terminal where this runs:', 'sluice ui'));
}
