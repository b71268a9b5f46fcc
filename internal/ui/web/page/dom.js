/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. Strings become text nodes, so nothing that is shown can be markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} properties
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[NoInfer<Tag>]}
 */
export function h(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/** @param {string} word a state, a color or a standing */
export const badge = (word) => h('span', { className: `badge ${word}` }, word);

/** @param {string} title @param {...(Child | Child[])} children */
export const panel = (title, ...children) => h('section', { className: 'panel' }, h('h3', {}, title), ...children);

/** @param {string[]} items */
export const list = (items) => h('ul', {}, items.map((item) => h('li', { className: 'prose' }, item)));

/** @param {string} title @param {string} advice @param {string} command */
export const empty = (title, advice, command) => h('div', { className: 'empty' }, h('h2', {}, title), h('p', {}, advice), h('code', {}, command));

/** @param {Wording} wording */
export const worded = (wording) => [
  h('p', { className: 'prose' }, wording.text.trim() || wording.title),
  ...wording.scenarios.map((text) => h('pre', { className: 'wrap' }, text)),
];

/** @param {string} className @param {number} share from 0 to 1 @param {string} title */
export function bar(className, share, title) {
  const element = h('span', { className, title });
  element.style.width = `${share * 100}%`;
  return element;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Shows a message above the view, or clears it. @param {string} text @param {boolean} [bad] */
export function notify(text, bad) {
  Object.assign(document.getElementById('notice') ?? {}, { textContent: text, className: bad ? 'bad' : '' });
}
