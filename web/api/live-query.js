/** Keeps data that has no stream current, by fetching it again whenever it may have changed. */
import { dataChanged } from './client.js';
import { Problem, connected, isOutage } from './http.js';
import { streamOpened } from './stream.js';

/** How often to poll, in milliseconds, for the changes that nothing announces. */
const USUAL_INTERVAL = 30_000;

/** Announcements within this many milliseconds cause one fetch. */
const DEBOUNCE = 100;

/** @typedef {{signal: AbortSignal, interval?: number}} LiveOptions */

/**
 * Calls `onChange` with what `load` returns, now and whenever that differs, until `signal` aborts. If the first load
 * fails, it rejects and leaves nothing running. A later failure leaves the last value standing.
 *
 * @template T
 * @param {() => Promise<T>} load
 * @param {(value: T) => void} onChange
 * @param {LiveOptions} options
 * @returns {Promise<() => Promise<void>>} A function that fetches again at once.
 */
export async function liveQuery(load, onChange, { signal, interval = USUAL_INTERVAL }) {
  const listening = new AbortController();
  let started = 0;
  let applied = 0;
  /** @type {string | undefined} */
  let shown;
  /** @type {number | undefined} */
  let timer;

  async function refresh() {
    const attempt = ++started;
    const value = await load();
    // Answers may overtake each other.
    if (attempt < applied || signal.aborted) return;
    applied = attempt;
    const text = JSON.stringify([value]);
    if (text !== shown) onChange(value);
    shown = text;
  }

  /** @param {number} delay */
  function schedule(delay) {
    clearTimeout(timer);
    timer = setTimeout(poll, delay);
  }

  async function poll() {
    if (signal.aborted || document.hidden) return;
    schedule(interval);
    await refresh().catch((error) => {
      if (!(error instanceof Problem)) throw error;
      if (isOutage(error)) connected.emit(false);
    });
  }

  function stop() {
    listening.abort();
    clearTimeout(timer);
  }

  // A change during the first load must not be missed.
  const soon = () => schedule(DEBOUNCE);
  const until = { signal: listening.signal };
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop, until);
  dataChanged.listen(soon, until.signal);
  streamOpened.listen(soon, until.signal);
  addEventListener('online', soon, until);
  document.addEventListener('visibilitychange', soon, until);
  schedule(interval);
  await refresh().catch((error) => {
    stop();
    throw error;
  });
  return refresh;
}
