/**
 * Keeps the match on screen current in the store.
 *
 * @import {Match} from './types.js'
 */
import { pause } from '../lib/time.js';
import { get } from './client.js';
import { hasFastClock } from './match-facts.js';
import { keepTrying } from './retry.js';
import { isMine, latestOf, remember } from './store.js';

const LONG_POLL_SECONDS = 25;

/** In milliseconds: how often a match with a fast clock is checked, and how long the answer may take. */
const CHECK_INTERVAL = 4000;

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export async function watchMatch(match, signal) {
  const path = /** @type {const} */ (`/v1/matches/${match.id}`);

  /** A spectator has no stream. */
  async function longPoll() {
    const query = { after: latestOf(match).version, wait: LONG_POLL_SECONDS };
    remember(await get(path, query, { signal, timeout: (LONG_POLL_SECONDS + 10) * 1000 }));
  }

  /**
   * A player has the stream, but it takes over half a minute to notice that one has stalled, and Safari may hold back
   * an event until the next. Either could cost the match on a fast clock.
   */
  async function check() {
    remember(await get(path, {}, { signal, timeout: CHECK_INTERVAL }));
  }

  while (!signal.aborted && !latestOf(match).result) {
    const isPlayer = isMine(latestOf(match));
    if (isPlayer && !hasFastClock(match)) return;
    await pause(isPlayer ? CHECK_INTERVAL : 250);
    // A hidden tab does not poll, since the browser has only six connections for all its tabs.
    if (!document.hidden) await keepTrying(isPlayer ? check : longPoll, signal);
  }
}
