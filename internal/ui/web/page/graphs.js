import { get } from './api.js';
import { empty, h, panel } from './dom.js';

/** @type {View} */
export async function graphs() {
  const drawings = await get('graphs');
  const draw = () => drawings.length
    ? h('div', {}, h('p', { className: 'meta' }, ['pending', 'building', 'waiting or stale', 'parked', 'ready or proved'].map((kind) => h('span', { className: `key ${kind}` }, kind))),
      drawings.map(({ title, svg, fault }) => panel(title, fault && h('p', { className: 'quiet' }, fault),
        // The server wrote this markup, and escaped its labels.
        svg && h('div', { className: 'drawing', tabIndex: 0, ariaLabel: title, role: 'group' }, new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement))))
    : empty('There is nothing to draw', 'Packs, the tasks of plans under way, and requirements with an @after tag will show here. For example:', 'sluice run plans/export.md');
  return { data: drawings, draw };
}
