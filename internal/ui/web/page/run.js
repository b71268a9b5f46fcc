import { get } from './api.js';
import { badge, bar, duration, empty, h, panel } from './dom.js';

/** @type {View} */
export async function run(chosen) {
  const [id, name = ''] = chosen.split('/');
  const [timeline, logs] = await Promise.all([get('timeline'), id ? get('logs', { id, name }) : null]);
  const draw = () => {
    if (timeline.lanes.length === 0) return empty('Nothing has run yet', 'Start a run in a terminal, and watch it here:', 'sluice run');
    const steps = timeline.lanes.flatMap((lane) => lane.steps);
    const clock = clockOf(steps);
    const lane = timeline.lanes.find((candidate) => candidate.id === id);
    return h('div', {},
      h('h2', {}, timeline.running ? 'A run is at work' : 'No run is at work'),
      h('p', { className: 'meta' }, ['builder', 'gate', 'reviewer', 'stopped'].map((kind) => h('span', { className: `key ${kind}` }, kind)),
        `${duration(clock.length / 1000)} of work, with the pauses cut out`, timeline.earlier > 0 && ` · ${timeline.earlier} earlier changes are not shown`),
      h('div', { className: logs ? 'beside' : '' },
        h('ul', { className: 'lanes panel', id: 'lanes' }, timeline.lanes.map((each) => track(each, each.id === id, clock))),
        logs && h('div', {}, lane && panel(`Steps of ${id}`, history(lane)), panel('Log', log(id, logs)))));
  };
  return { data: [timeline, logs, timeline.running && Math.floor(Date.now() / 1000)], draw };
}

/** @param {Span} step */
function extent(step) {
  const start = Date.parse(step.start);
  return [start, Math.max(step.end ? Date.parse(step.end) : Date.now(), start + 100)];
}

/** Maps a time to how much work came before it, so that a night's pause takes no room. @param {Span[]} steps */
function clockOf(steps) {
  /** @type {{start: number, end: number, before: number}[]} */
  const stretches = [];
  let length = 0;
  for (const [start, end] of steps.map(extent).sort((a, b) => a[0] - b[0])) {
    const last = stretches.at(-1);
    if (!last || start > last.end) stretches.push({ start, end, before: length });
    length += last && start <= last.end ? Math.max(end - last.end, 0) : end - start;
    if (last && start <= last.end) last.end = Math.max(last.end, end);
  }
  /** @param {number} time */
  const share = (time) => {
    const stretch = stretches.find((candidate) => time <= candidate.end) ?? { start: time, before: length };
    return (stretch.before + time - stretch.start) / length;
  };
  return { length, share };
}

/** @param {Span} step */
function kindOf(step) {
  if (step.end && step.result !== 'ok') return 'stopped';
  return step.name.includes('gate') ? 'gate' : step.name.startsWith('review') ? 'reviewer' : 'builder';
}

/** @param {Lane} lane @param {boolean} chosen @param {ReturnType<typeof clockOf>} clock */
function track(lane, chosen, clock) {
  /** Steps that ran side by side go in rows of their own. @type {{end: number, element: HTMLElement}[]} */
  const rows = [];
  for (const step of lane.steps) {
    const [from, to] = extent(step).map(clock.share);
    const element = bar(`${kindOf(step)} ${step.end ? '' : 'now'}`, to - from, `${step.name} ${step.result}`);
    element.style.left = `${Math.min(from * 100, 99)}%`;
    const row = rows.find(({ end }) => end <= from + 0.002) ?? rows[rows.push({ end: 0, element: h('span', { className: 'track' }) }) - 1];
    row.end = to;
    row.element.append(element);
  }
  const now = lane.steps.filter((step) => !step.end).map((step) => step.name);
  return h('li', {}, h('a', { href: `#run/${lane.id}`, id: `lane-${lane.id}`, ariaCurrent: chosen ? 'true' : null },
    h('span', {}, h('span', { className: 'meta' }, h('span', { className: 'id' }, lane.id), badge(lane.state), [...new Set(now)].join(', ')), lane.title),
    h('span', { className: 'tracks' }, rows.map(({ element }) => element))));
}

/** @param {Lane} lane */
function history(lane) {
  return h('ol', { className: 'steps' }, lane.steps.map((step) => {
    const [start, end] = extent(step);
    return h('li', {}, h('span', { className: `key ${kindOf(step)}` }, step.task && step.task !== lane.id ? `${step.task} ${step.name}` : step.name),
      ` ${step.result || 'under way'} · ${duration((end - start) / 1000)}`, step.note && h('p', { className: 'quiet' }, step.note));
  }), lane.reason && h('li', { className: 'quiet' }, lane.reason));
}

/** @param {string} id @param {Replies['logs']} logs */
function log(id, logs) {
  if (logs.names.length === 0) return h('p', { className: 'quiet' }, 'No agent has been called yet.');
  const choice = h('select', { id: 'log-name', ariaLabel: 'Which log', onchange: () => { location.hash = `run/${id}/${choice.value}`; } },
    logs.names.map((name) => h('option', { selected: name === logs.shown }, name)));
  return h('div', {}, choice, h('pre', { id: 'log', className: 'wrap log', tabIndex: 0 }, logs.text));
}
