/** @import {Child} from '../lib/dom.js' */
import { h } from '../lib/dom.js';
import { link } from '../lib/navigation.js';
import { useStyles } from '../lib/styles.js';
import { currentPath } from '../lib/urls.js';
import { t } from '../text/players.js';

useStyles('players');

/**
 * Returns one of the two screens that share the navigation's tab for players, with a switch between them.
 *
 * @param {string} title
 * @param {Child[]} content
 */
export function playersPage(title, ...content) {
  /** @type {(path: string, label: string) => HTMLElement} */
  const tab = (path, label) => link(path, label, { 'aria-current': path === currentPath() && 'page' });
  const tabs = h('div', { class: 'switch' }, tab('/friends', t.friends.title), tab('/leaderboard', t.leaders.title));
  const heading = h('h1', { class: 'visually-hidden' }, title);
  return { title, content: h('div', { class: 'page' }, heading, tabs, ...content) };
}
