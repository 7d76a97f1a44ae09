import { send, throwOffline } from '../api/http.js';
import { byId } from '../lib/dom.js';

/**
 * Waits for code or styles that are loaded on demand. A browser caches a failed import until the page reloads, so after
 * a failure this reloads the page once the server answers again.
 *
 * @template T
 * @param {Promise<T>} loading
 * @returns {Promise<T>}
 */
export function onDemand(loading) {
  return loading.catch(async () => {
    await send('GET', '/healthz');
    // If the first screen after a load fails too, reloading again would loop forever.
    if (byId('main').childElementCount) location.reload();
    return throwOffline();
  });
}
