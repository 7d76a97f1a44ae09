/** @import {Attributes, Child} from '../lib/dom.js' */
import { Problem, isOutage } from '../api/http.js';
import { fill, h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { guardTaps } from '../lib/taps.js';
import { t } from '../text/common.js';
import { button, runOnce } from './controls.js';
import { refusal } from './refusal.js';

useStyles('forms');

/**
 * @typedef {object} FormOptions
 * @property {string} submit The button's label.
 * @property {(values: Record<string, string>) => unknown} action
 * @property {boolean} [clears] Whether to empty the fields after a success.
 * @property {Record<string, string>} [refusals] This form's own sentences, by `reason`, `field` or `code`.
 * @property {{field: string, find: (typed: string, problem: Problem) => string[] | Promise<string[]>}} [suggestions]
 *   Finds what was probably meant in one field, after a refusal.
 */

/**
 * @param {FormOptions} options
 * @param {Child[]} fields
 */
export function form({ submit, action, clears, refusals, suggestions }, ...fields) {
  const alert = h('p', { class: 'refusal', role: 'alert' });
  const send = h('button', { class: 'button primary' }, submit);
  // The browser's own validation speaks the browser's language and not the page's, so the server validates instead.
  const element = h('form', { class: 'form', novalidate: true, onsubmit }, ...fields, alert, send);

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));
    runOnce(send, async () => {
      try {
        await action(values);
        fill(alert);
        if (clears) element.reset();
      } catch (error) {
        fill(alert, refusal(error, refusals), await suggestionsFor(error, values));
        alert.scrollIntoView({ block: 'nearest' });
      }
      // After a success, a double tap would submit again. After a refusal, the message has moved the button.
      guardTaps(element);
    });
  }

  /**
   * @param {unknown} error
   * @param {Record<string, string>} values
   */
  async function suggestionsFor(error, values) {
    if (!suggestions || !(error instanceof Problem) || isOutage(error)) return undefined;
    // The refusal is still worth showing if the search for suggestions fails.
    const found = await Promise.resolve(suggestions.find(values[suggestions.field], error)).catch(() => []);
    const choices = found.map((value) =>
      button(value, () => {
        element[suggestions.field].value = value;
        fill(alert);
        send.focus();
      }),
    );
    return choices.length > 0 && h('span', { class: 'suggestions' }, t.common.didYouMean, choices);
  }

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
 * Draws a `select` of numbers, such as durations.
 *
 * @param {string} label
 * @param {string} name
 * @param {number[]} values
 * @param {(value: number) => string} say
 * @param {number} [chosen]
 */
export function numberSelect(label, name, values, say, chosen) {
  /** @type {[number, string][]} */
  const options = values.map((value) => [value, say(value)]);
  return select(label, name, options, chosen);
}
