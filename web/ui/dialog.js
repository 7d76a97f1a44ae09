/** @import {Child} from '../lib/dom.js' */
import { h } from '../lib/dom.js';
import { navigated } from '../lib/navigation.js';
import { t } from '../text/language.js';
import { button } from './controls.js';
import { icon } from './icon.js';

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const dialog = h('dialog', { 'aria-label': title });
  dialog.addEventListener('close', () => dialog.remove());
  const close = button(icon('close'), () => dialog.close(), { class: 'icon-button', 'aria-label': t.common.close });
  dialog.append(h('div', { class: 'stack' }, h('h2', {}, title), ...content), close);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks the player to confirm something that cannot be undone. Cancel has the focus.
 *
 * @param {{title: string, warning: string, yes: string}} text
 * @returns {Promise<boolean>}
 */
export function confirmed({ title, warning, yes }) {
  const answers = h(
    'form',
    { class: 'actions', method: 'dialog' },
    h('button', { class: 'button' }, t.common.cancel),
    h('button', { class: 'button danger', value: 'yes' }, yes),
  );
  const dialog = openDialog(title, h('p', {}, warning), answers);
  return new Promise((resolve) => dialog.addEventListener('close', () => resolve(dialog.returnValue === 'yes')));
}

navigated.listen(() => document.querySelector('dialog')?.close());
