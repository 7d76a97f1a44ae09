/** @import {Child} from '../lib/dom.js' */
import { h, wrappable } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { useStyles } from '../lib/styles.js';

useStyles('rows');

/** @type {(rows: Child[]) => HTMLElement} */
export const rowList = (rows) => h('ul', { class: 'rows' }, ...rows);

/**
 * Draws one row of a list. With `path`, the whole row is a link.
 *
 * @param {{lead?: Child, title: string, detail?: Child, path?: string, end?: Child}} parts
 */
export function row({ lead, title, detail, path, end }) {
  const name = path ? link(path, wrappable(title), { id: `row${path}` }) : h('strong', {}, wrappable(title));
  const text = h('div', { class: 'row-text' }, name, detail && h('small', {}, detail));
  return h('li', { class: 'row' }, lead, text, end && h('div', { class: 'row-end' }, end));
}
