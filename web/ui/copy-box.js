import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/common.js';
import { button } from './controls.js';

useStyles('forms');

/**
 * Shows a value in full, over several lines if need be, with a button that copies it.
 *
 * @param {string} value
 */
export function copyBox(value) {
  const text = h('code', {}, value);
  const outcome = h('small', { role: 'status' });
  const copy = async () => {
    getSelection()?.selectAllChildren(text);
    // Over plain HTTP there is no `navigator.clipboard`, but the deprecated `execCommand` still works.
    const copied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    outcome.textContent = copied || document.execCommand('copy') ? t.common.copied : t.common.copyYourself;
  };
  return h('div', { class: 'copy-box' }, text, button(t.common.copy, copy), outcome);
}
