/** @import {Attributes, Child} from '../lib/dom.js' */
import { h } from '../lib/dom.js';
import { refusal } from '../text/format.js';
import { toast } from './toasts.js';

/**
 * Runs a control's action, unless it is running already. The control is not `disabled`, since it would lose the focus.
 *
 * @param {HTMLElement} control
 * @param {() => unknown} action
 * @param {(error: unknown) => void} onError
 */
async function run(control, action, onError) {
  if (control.hasAttribute('aria-busy')) return;
  control.setAttribute('aria-busy', 'true');
  try {
    await action();
  } catch (error) {
    onError(error);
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
  element.addEventListener('click', () => run(element, action, (error) => toast(refusal(error))));
  return element;
}

/**
 * @param {object} options
 * @param {string} options.submit The button's label.
 * @param {(values: Record<string, string>) => unknown} options.action
 * @param {Record<string, string>} [options.refusals] This form's own sentences for some error codes.
 * @param {Child[]} fields
 */
export function form({ submit, action, refusals }, ...fields) {
  const alert = h('p', { class: 'refusal', role: 'alert' });
  const send = h('button', { class: 'button primary' }, submit);
  // The browser's own validation speaks the browser's language and not the page's, so the server validates instead.
  const element = h('form', { class: 'form', novalidate: true }, ...fields, alert, send);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    alert.textContent = '';
    const values = Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));
    const explain = (/** @type {unknown} */ error) => (alert.textContent = refusal(error, refusals));
    run(send, () => action(values), explain);
  });
  return element;
}

/**
 * @param {string} label
 * @param {Attributes} attributes
 * @param {string} [hint]
 */
export function field(label, attributes, hint) {
  const input = h('input', { autocapitalize: 'none', autocomplete: 'off', spellcheck: 'false', ...attributes });
  return h('label', { class: 'field' }, h('span', {}, label), input, hint && h('small', {}, hint));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {[value: string | number, text: string][]} options
 * @param {string | number} [chosen]
 */
export function select(label, name, options, chosen) {
  const items = options.map(([value, text]) => h('option', { value, selected: value === chosen }, text));
  return h('label', { class: 'field' }, h('span', {}, label), h('select', { name }, items));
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
