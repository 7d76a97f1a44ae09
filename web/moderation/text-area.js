import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';

useStyles('moderation');

/**
 * @param {string} label
 * @param {string} name
 * @param {{hint?: string, value?: string}} [options]
 */
export function textArea(label, name, { hint, value } = {}) {
  const input = h('textarea', { name, rows: 3, dir: 'auto' }, value);
  return h('label', { class: 'field' }, h('span', {}, label), input, hint && h('small', {}, hint));
}
