/**
 * Fetches the tricks that were played while the player was not looking.
 *
 * @import {Match, MatchEvent} from '../api/types.js'
 * @import {Run} from './pacing.js'
 */
import { get } from '../api/client.js';
import { cardEvents } from '../api/events.js';
import { EMPTY_SCENE, afterEvent, gatherTrick } from './scene.js';

/** A deal and its twenty cards. */
const EVENTS_IN_A_HAND = 21;

/** Together with the hand that the replay starts in, these fit in one page of events. */
const MOST_HANDS = 3;

const TIMEOUT = 5000;

/**
 * @param {number} watched The last version that the player saw.
 * @param {Match} match
 * @returns {Promise<Run | undefined>} Nothing if no trick was completed, or if the events cannot be fetched.
 */
export async function missedRun(watched, match) {
  const since = Math.max(watched, match.version - MOST_HANDS * EVENTS_IN_A_HAND);
  // The scene at that version is built up from its hand's deal.
  const after = Math.max(0, since - EVENTS_IN_A_HAND);
  const query = { after, limit: match.version - after };
  /** @type {{items: MatchEvent[]}} */
  const { items } = await get(`/v1/matches/${match.id}/events`, query, { timeout: TIMEOUT }).catch(() => ({
    items: [],
  }));

  const all = cardEvents(items);
  const events = all.filter(({ version }) => version > since);
  if (!events.some(({ trick_winner }) => trick_winner !== undefined)) return undefined;

  const earlier = all.filter(({ version }) => version <= since);
  const deal = earlier.findLastIndex(({ type }) => type === 'dealt');
  const known = deal < 0 ? [] : earlier.slice(deal);
  const finishedHands = match.completed_hands.filter(({ number }) => number < (known[0] ?? events[0]).hand_number);
  const scores = [0, 1].map((seat) => finishedHands.reduce((sum, { points }) => sum + points[seat], 0));
  return { scene: gatherTrick(known.reduce(afterEvent, { ...EMPTY_SCENE, scores })), events };
}
