import { send, throwOffline } from '../api/http.js';
import { byId } from '../lib/dom.js';
import { stylesLoaded } from '../lib/styles.js';

/**
 * Waits for code that is loaded on demand, and for its styles. A browser caches a failed import until the page reloads,
 * so after a failure this reloads the page once the server answers again.
 *
 * @template T
 * @param {Promise<T>} loading
 * @returns {Promise<T>}
 */
export async function onDemand(loading) {
  try {
    const loaded = await loading;
    await stylesLoaded();
    return loaded;
  } catch {
    await send('GET', '/healthz');
    // If the first screen after a load fails too, reloading again would loop forever.
    if (byId('main').childElementCount) location.reload();
    return throwOffline();
  }
}
