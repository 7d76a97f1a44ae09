/**
 * Fetches the cards that have been played, for a list of them or a replay.
 *
 * @import {Dealt, Match, Played} from '../api/types.js'
 * @import {Run} from './pacing.js'
 */
import { get } from '../api/client.js';
import { EVENTS_IN_A_HAND, cardEvents } from '../api/events.js';
import { EMPTY_SCENE, afterEvent, gatherTrick } from './scene.js';

/** Together with the hand that the replay starts in, these fit in one page of events. */
const MOST_HANDS = 3;

const TIMEOUT = 5000;

/**
 * @param {Match} match
 * @param {number} after
 * @param {number} until
 * @param {AbortSignal} signal
 */
async function fetchCards({ id, version }, after, until, signal) {
  const query = { after, limit: Math.min(until, version) - after };
  return cardEvents((await get(`/v1/matches/${id}/events`, query, { timeout: TIMEOUT, signal })).items);
}

/**
 * Finds what the player has not seen. On whichever device they last chose a card, they saw all that came before it.
 *
 * @param {Match} match
 * @param {number} watched The last version that this browser showed.
 * @param {AbortSignal} signal
 * @returns {Promise<Run | undefined>} Nothing if no trick has been completed since.
 */
export async function missedRun(match, watched, signal) {
  const earliest = Math.max(watched, match.version - MOST_HANDS * EVENTS_IN_A_HAND);
  // The scene at that version is built up from its hand's deal.
  const all = await fetchCards(match, Math.max(0, earliest - EVENTS_IN_A_HAND), match.version, signal);
  const chosen = all.findLast(
    ({ type, seat, automatic }) => type === 'played' && seat === match.you?.seat && !automatic,
  );
  const firstDeal = all.find(({ type }) => type === 'dealt');
  if (!firstDeal) return undefined;
  const run = runSince(match, all, Math.max(earliest, firstDeal.version, chosen?.version ?? 0));
  return run.events.some(({ trick_winner }) => trick_winner !== undefined) ? run : undefined;
}

/**
 * Returns one hand's cards, from its deal on.
 *
 * @param {Match} match
 * @param {number} hand
 * @param {AbortSignal} signal
 */
export async function handRun(match, hand, signal) {
  const around = await fetchCards(match, (hand - 1) * EVENTS_IN_A_HAND, (hand + 1) * EVENTS_IN_A_HAND, signal);
  const events = around.filter(({ hand_number }) => hand_number === hand);
  return runSince(match, events, events[0].version);
}

/**
 * @param {Match} match
 * @param {(Dealt | Played)[]} all They reach back to the deal of the hand that was in play at `since`.
 * @param {number} since
 * @returns {Run}
 */
function runSince({ completed_hands }, all, since) {
  const earlier = all.filter(({ version }) => version <= since);
  const known = earlier.slice(earlier.findLastIndex(({ type }) => type === 'dealt'));
  const finishedHands = completed_hands.filter(({ number }) => number < known[0].hand_number);
  const scores = [0, 1].map((seat) => finishedHands.reduce((sum, { points }) => sum + points[seat], 0));
  return {
    scene: gatherTrick(known.reduce(afterEvent, { ...EMPTY_SCENE, scores })),
    events: all.slice(earlier.length),
  };
}
