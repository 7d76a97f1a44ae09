/** @import {Attributes, Child} from '../lib/dom.js' */
import { h } from '../lib/dom.js';
import { refusal } from './refusal.js';
import { toast } from './toasts.js';

/**
 * Runs a control's action, unless it is running already. The control is not `disabled`, since it would lose the focus.
 *
 * @param {HTMLElement} control
 * @param {() => unknown} action
 */
export async function runOnce(control, action) {
  if (control.hasAttribute('aria-busy')) return;
  control.setAttribute('aria-busy', 'true');
  try {
    await action();
  } catch (error) {
    toast(refusal(error));
  } finally {
    control.removeAttribute('aria-busy');
  }
}

/**
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes) {
  const element = h('button', { type: 'button', class: 'button', ...attributes }, label);
  element.addEventListener('click', () => runOnce(element, action));
  return element;
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {string} [hint]
 */
export function checkbox(label, attributes, hint) {
  const input = h('input', { type: 'checkbox', ...attributes });
  return h('label', { class: 'checkbox' }, input, h('span', {}, label, hint && h('small', {}, hint)));
}

/**
 * Draws radio buttons as a segmented control.
 *
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} onChoose
 */
export function segments(label, options, chosen, onChoose) {
  const items = options.map(([value, text]) => {
    const radio = h('input', {
      type: 'radio',
      name: label,
      checked: value === chosen,
      onchange: () => onChoose(value),
    });
    return h('label', {}, radio, text);
  });
  return h('div', { class: 'segments', role: 'radiogroup', 'aria-label': label }, items);
}
