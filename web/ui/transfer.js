/** Copying to the clipboard, and downloading files. */
import { request } from '../api/client.js';
import { throwOffline } from '../api/http.js';
import { h } from '../lib/dom.js';
import { t } from '../text/language.js';
import { button } from './controls.js';

const DOWNLOAD_TIMEOUT = 600_000;

/**
 * @param {string} label
 * @param {string} value
 */
export function copyBox(label, value) {
  const input = h('input', { readonly: true, value, 'aria-label': label });
  input.addEventListener('focus', () => input.select());
  const outcome = h('small', { role: 'status' });
  const copy = async () => {
    input.select();
    // Over plain HTTP there is no `navigator.clipboard`, but the deprecated `execCommand` still works.
    const copied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    outcome.textContent = copied || document.execCommand('copy') ? t.common.copied : t.common.copyYourself;
  };
  return h('div', { class: 'copy-box' }, input, button(t.common.copy, copy), outcome);
}

/**
 * Saves an API answer as a file. A plain link would not do, since it cannot send the access token.
 *
 * @param {string} path
 * @param {string} filename
 */
export async function download(path, filename) {
  const response = await request('GET', path, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT) }).catch((error) => {
    // Here `limit_reached` means too many downloads at once, so its usual sentence about matches would mislead.
    throw error.code === 'limit_reached' ? Object.assign(error, { code: 'rate_limited' }) : error;
  });
  const href = URL.createObjectURL(await response.blob().catch(throwOffline));
  h('a', { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIMEOUT);
}
