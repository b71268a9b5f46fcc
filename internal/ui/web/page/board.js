import { get } from './api.js';
import { empty, h, panel } from './dom.js';

const sections = ['In Progress', 'Ready to Land', 'Blocked', 'Pending', 'Deferred', 'Recently Completed'];

/** @type {View} */
export async function board() {
  const listing = await get('board');
  const draw = () => {
    if (listing.tracker) return empty('The tasks are kept elsewhere', 'The board points to:', listing.tracker);
    if (listing.tasks.length === 0) return empty('The board has no tasks', 'It says who works on what, so that people and agents do not collide:', 'sluice board init && sluice board add "A task"');
    return h('div', { className: 'columns' }, [...new Set([...sections, ...listing.tasks.map((task) => task.section)])].map((section) => {
      const tasks = listing.tasks.filter((task) => task.section === section);
      return panel(`${section || 'Under no section'} · ${tasks.length}`, tasks.map(card));
    }));
  };
  return { data: listing, draw };
}

/** @param {Task} task */
function card(task) {
  const fields = Object.entries({ ...task.fields, 'Claimed by': task.elsewhere }).filter(([, value]) => value);
  return h('div', { className: 'card' }, h('span', { className: 'id' }, task.id), h('p', {}, task.title),
    h('dl', {}, fields.flatMap(([name, value]) => [h('dt', {}, name), h('dd', {}, value?.replaceAll('`', ''))])));
}
