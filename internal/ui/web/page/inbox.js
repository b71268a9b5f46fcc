import { get, post } from './api.js';
import { badge, empty, h, list, notify, panel, worded } from './dom.js';

/** What was typed for each change, which outlives a redraw. @type {Map<string, string>} */
const drafts = new Map();
/** The work that the person was last shown. */
let shown = { id: '', head: '' };
let busy = false;

/** @type {View} */
export async function inbox(chosen) {
  const { items } = await get('inbox');
  const id = chosen || items[0]?.id;
  // Naming it in the address keeps another change from sliding under the person's hand.
  if (id && !chosen && !location.hash.match(/^#(?!inbox)/)) history.replaceState(null, '', `#inbox/${id}`);
  const evidence = id ? await get('evidence', { id }) : null;
  const draw = () => evidence
    ? h('div', { className: 'split' }, queue(items, id), detail(evidence))
    : empty('Nothing waits for you', 'Questions, approvals and work that is ready to land will show here. To start some:', 'sluice run --ask "what to do"');
  return { data: [items, evidence], draw };
}

/** @param {Result[]} items @param {string} chosen */
function queue(items, chosen) {
  const ready = items.filter((item) => item.state === 'ready').map((item) => item.id);
  const targets = [...new Set(items.filter((item) => item.state === 'ready').map((item) => item.target))].join(' and ');
  const landAll = () => decide('land', [['target', ready[0]], ...ready.slice(1).map((id) => ['also', id])], 'All that was ready');
  return h('aside', {},
    h('ul', { className: 'queue', id: 'queue' }, items.map((item) => h('li', {},
      h('a', { href: `#inbox/${item.id}`, id: `item-${item.id}`, ariaCurrent: item.id === chosen ? 'true' : null },
        h('span', { className: 'meta' }, h('span', { className: 'id' }, item.id), badge(item.state)), item.title)))),
    ready.length > 1 && h('button', { id: 'land-all', onclick: landAll, disabled: busy }, `Land all ${ready.length} that are ready on ${targets}`),
    items.length === 0 && h('p', { className: 'quiet' }, 'Nothing else waits for you.'));
}

/** @param {Evidence} e */
function detail(e) {
  const waivers = e.waivers.map((w) => `${w.name}: ${w.reason} (${w.grantedBy ? `granted by ${w.grantedBy}` : 'not granted yet'})`);
  return h('article', {},
    h('h2', {}, e.title),
    h('p', { className: 'meta' }, h('span', { className: 'id' }, e.id), badge(e.state), badge(e.color),
      `${e.attempts} ${e.attempts === 1 ? 'attempt' : 'attempts'}`, h('a', { href: `#run/${e.id}` }, 'Steps and logs')),
    h('section', { className: `panel ask ${e.state}` }, e.needs.map(need), e.needs.length === 0 && h('p', {}, standing(e)), actions(e)),
    h('div', { className: 'beside' },
      panel('The diff', e.diff ? diff(e.diff) : h('p', { className: 'quiet' }, 'No file has been changed.')),
      h('div', {},
        e.asked.length > 0 && panel('What was asked', e.asked.flatMap(worded)),
        e.strength && panel('The evidence', h('p', {}, e.strength), e.caveats.length > 0 && list(e.caveats)),
        e.survivors.length > 0 && panel('Faults that the tests miss', h('pre', { className: 'wrap' }, e.survivors.join('\n'))),
        panel('Tests gained', e.gained.length ? list(e.gained) : h('p', { className: 'quiet' }, 'None.'),
          e.buildOnly && h('p', { className: 'quiet' }, 'Without the change they do not build, which does not show that they assert anything.')),
        e.scenarios.length > 0 && panel('Scenarios and their tests', list(e.scenarios)),
        waivers.length > 0 && panel('Waivers', list(waivers)),
        e.exceptions.length > 0 && panel('Security exceptions', list(e.exceptions)),
        panel(e.review?.text ? `The review: ${e.review.ok ? 'OK' : 'not OK'}` : 'The review',
          h('p', { className: e.review?.text ? 'prose' : 'quiet' }, e.review?.text || (e.review?.ok ? 'OK, with no remarks.' : 'No reviewer has passed this.'))),
        e.decided.length > 0 && panel('Decided without you', list(e.decided)))));
}

/** @param {Evidence['needs'][number]} hold */
function need(hold) {
  if (hold.kind === 'approval') return h('div', {}, h('h3', {}, 'It needs your approval'), list((hold.detail ?? '').split('\n')));
  const question = hold.kind === 'question';
  return h('div', {}, h('h3', {}, question ? 'The builder asks' : hold.reason), h(question ? 'p' : 'pre', { className: question ? 'prose' : 'wrap' }, hold.detail));
}

/** @param {Evidence} e */
function standing(e) {
  if (e.state === 'ready' && e.landsAfter.length > 0) return `It is proved, and can land on ${e.target} with or after ${e.landsAfter.join(', ')}.`;
  if (e.state === 'ready') return `It is proved, and ready to land on ${e.target}.`;
  if (e.state === 'building' || e.state === 'draft') return 'A run that is at work takes it up at once, and otherwise the next one.';
  return `It is ${e.state}.`;
}

/** @param {Evidence} e */
function actions(e) {
  const accept = () => { shown = { id: e.id, head: e.head }; };
  if (shown.id !== e.id) accept();
  if (shown.head !== e.head && e.actions.some(({ verb }) => verb === 'approve' || verb === 'land')) {
    return h('div', {}, h('h3', {}, 'The work has changed since you opened it'),
      h('button', { id: 'changed', onclick: () => { accept(); dispatchEvent(new Event('decided')); } }, 'Decide on the new diff'));
  }
  const text = h('textarea', {
    id: 'words', rows: 2, value: drafts.get(e.id) ?? '', ariaLabel: 'Your answer, or your reason to reject it', placeholder: 'Your answer, or your reason to reject it',
    oninput: () => drafts.set(e.id, text.value),
  });
  const buttons = e.actions.map((action, i) => {
    if (action.verb === 'run') return h('code', { title: action.effect }, action.command);
    const label = action.verb[0].toUpperCase() + action.verb.slice(1);
    const onclick = async () => {
      if (action.verb === 'reject' && !confirm(`Reject ${action.target}?`)) return;
      if (await decide(action.verb, [['target', action.target], ['head', e.head], ['text', text.value]], action.target)) drafts.delete(e.id);
    };
    return h('button', { id: `${action.verb}-${action.target}`, className: i === 0 ? 'first' : '', onclick, disabled: busy },
      action.target === e.id ? label : `${label} ${action.target.slice(e.id.length + 1)}`, h('small', {}, action.effect));
  });
  return h('div', {}, e.actions.some((action) => action.verb === 'answer') && text, h('div', { className: 'buttons' }, buttons));
}

/** @param {string} verb @param {string[][]} form @param {string} subject */
async function decide(verb, form, subject) {
  busy = true;
  for (const button of document.querySelectorAll('button')) button.disabled = true;
  notify(verb === 'land' ? 'Merging, and testing the result…' : '');
  try {
    notify(`${subject} is ${await post(verb, form)}.`);
    shown.id = '';
    // The second half of a double click must not meet the button that takes this one's place.
    await new Promise((done) => setTimeout(done, 700));
    return true;
  } catch (error) {
    notify(error instanceof Error ? error.message : String(error), true);
    return false;
  } finally {
    busy = false;
    dispatchEvent(new Event('decided'));
  }
}

/** @param {string} patch */
function diff(patch) {
  let inHeader = false;
  const lines = patch.split('\n').flatMap((line) => {
    const starts = line.startsWith('diff --git ');
    inHeader = starts || (inHeader && !line.startsWith('@@'));
    if (inHeader && /^(index |--- |\+\+\+ )/.test(line)) return [];
    const kind = starts ? 'file' : inHeader ? 'hunk' : { '+': 'added', '-': 'removed', '@': 'hunk' }[line[0]];
    // Characters that reorder or hide text are spelled out, so that what is read is what runs.
    const visible = line.replace(/[\u200b\u202a-\u202e\u2066-\u2069]/g, (c) => `<U+${c.charCodeAt(0).toString(16).toUpperCase()}>`);
    return h('span', { className: kind ?? '' }, starts ? visible.replace(/^diff --git a\/(.*) b\/\1$/, '$1') : visible || ' ');
  });
  return h('pre', { className: 'diff', id: 'diff', tabIndex: 0 }, lines);
}
