/**
 * The pieces that pages are made of.
 *
 * @import {NamedPlayer} from '../api/types.js'
 * @import {Child} from '../lib/dom.js'
 */
import { h, wrappable } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { t } from '../text/common.js';
import { icon } from './icon.js';

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
export const page = (title, ...content) => h('div', { class: 'page' }, h('h1', {}, title), ...content);

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
export const panel = (title, ...content) => h('section', { class: 'panel stack' }, h('h2', {}, title), ...content);

/**
 * Returns a whole screen that is one narrow panel.
 *
 * @param {string} title
 * @param {Child[]} content
 */
export function notice(title, ...content) {
  const card = h('section', { class: 'panel stack' }, h('h1', {}, title), ...content);
  return { title, content: h('div', { class: 'page narrow' }, card) };
}

/** @type {(...content: Child[]) => HTMLElement} */
export const hint = (...content) => h('p', { class: 'hint' }, ...content);

/** @type {(...buttons: Child[]) => HTMLElement} */
export const actions = (...buttons) => h('div', { class: 'actions' }, ...buttons);

/** Draws a table's head. @param {string[]} labels */
export function columnHeadings(labels) {
  const cells = labels.map((label) => h('th', { scope: 'col' }, wrappable(label)));
  return h('thead', {}, h('tr', {}, cells));
}

/** Draws a table's row, whose first cell is its heading. @param {Child[]} cells */
export function headedRow([heading, ...cells]) {
  return h('tr', {}, h('th', { scope: 'row' }, heading), ...cells.map((cell) => h('td', {}, cell)));
}

/** Draws the last line of a page, which leads to the operator's contact, terms and privacy policy. */
export const aboutLink = () => h('p', { class: 'hint footer' }, link('/about', t.common.about, { id: 'about' }));

/** @param {NamedPlayer & {bot?: boolean, guest?: boolean}} player */
export function avatar({ id, username, bot, guest }) {
  const face = bot || guest ? icon(bot ? 'bot' : 'person') : [...username][0].toUpperCase();
  const element = h('span', { class: 'avatar', 'aria-hidden': 'true' }, face);
  element.style.setProperty('--hue', String(parseInt(id.slice(-4), 16) % 360));
  return element;
}
