/**
 * Animates the events between two versions of a match, one at a time. One answer may hold several: the player's card, a
 * bot's reply and its next lead, or the tenth trick and a new deal.
 *
 * @import {Dealt, Match, MatchEvent, Played} from '../api/types.js'
 * @import {Scene} from './scene.js'
 * @typedef {{scene: Scene, events: (Dealt | Played)[]}} Run Events, and the scene before the first of them.
 */
import { get } from '../api/client.js';
import { EVENTS_IN_A_HAND, cardEvents } from '../api/events.js';
import { hasFastClock } from '../api/match-facts.js';
import { pause } from '../lib/time.js';
import { afterEvent, gatherTrick, sceneOf } from './scene.js';

/** The pauses in milliseconds. `table.css` times the slide of a trick to its winner so that it ends with `trick`. */
const PAUSES = { card: 450, trick: 1100, hand: 3500 };

/** In a replay the player has chosen neither card of a trick, and needs longer to take in the lead. */
export const REPLAY_PAUSES = { ...PAUSES, card: 850 };

const EVENTS_TIMEOUT = 2000;

/** With fewer seconds a move than this, the pauses shrink in proportion, so as not to use up the player's time. */
const UNHURRIED_CLOCK = 20;

/**
 * @param {Match} match
 * @param {Run} run
 * @param {(scene: Scene, event: Dealt | Played) => void} show
 * @param {{skip: AbortSignal, pauses?: typeof PAUSES}} options `skip` ends the animation at once.
 */
export async function animate(match, { scene, events }, show, { skip, pauses = PAUSES }) {
  const scale = Math.min(1, (match.settings.turn_seconds || Infinity) / UNHURRIED_CLOCK);
  const wait = (/** @type {number} */ milliseconds) => pause(milliseconds * scale, skip);
  for (const event of events) {
    if (skip.aborted) return;
    scene = afterEvent(scene, event);
    show(scene, event);
    if (event.type === 'played' && event.trick_winner !== undefined) {
      await wait(pauses.trick);
      if (event.points) {
        show(gatherTrick(scene), event);
        // The next hand's clock is running already.
        await wait(hasFastClock(match) ? pauses.hand / 2 : pauses.hand);
      }
    } else if (event !== events.at(-1)) {
      await wait(pauses.card);
    }
  }
}

/**
 * @param {Match} from
 * @param {Match} to
 * @returns {Promise<Run>}
 */
export async function runBetween(from, to) {
  const scene = sceneOf(from);
  const limit = to.version - from.version;
  // A table that is more than a hand behind jumps to the present.
  if (!limit || limit > EVENTS_IN_A_HAND || document.hidden) return { scene, events: [] };
  /** @type {{items: MatchEvent[]}} If this fails, the table jumps to the present, which still shows the last trick. */
  const { items } = await get(
    `/v1/matches/${to.id}/events`,
    { after: from.version, limit },
    { timeout: EVENTS_TIMEOUT },
  ).catch(() => ({ items: [] }));
  return { scene, events: cardEvents(items) };
}
