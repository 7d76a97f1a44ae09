import { request } from '../api/client.js';
import { throwOffline } from '../api/http.js';
import { h } from '../lib/dom.js';

const TIMEOUT = 600_000;

/**
 * Saves an API answer as a file. A plain link would not do, since it cannot send the access token.
 *
 * @param {string} path
 * @param {string} filename
 */
export async function download(path, filename) {
  const response = await request('GET', path, { timeout: TIMEOUT });
  const href = URL.createObjectURL(await response.blob().catch(throwOffline));
  h('a', { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), TIMEOUT);
}
