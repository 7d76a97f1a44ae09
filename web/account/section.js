/** @import {Child} from '../lib/dom.js' */
import { h } from '../lib/dom.js';
import { hint } from '../ui/layout.js';

/**
 * Draws a collapsible section of the account page.
 *
 * @param {{title: string, about: string}} text
 * @param {Child[]} content
 */
export function section({ title, about }, ...content) {
  return h('details', {}, h('summary', {}, title), h('div', { class: 'stack' }, hint(about), ...content));
}
