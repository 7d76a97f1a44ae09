/**
 * Animates the events between two versions of a match, one at a time. One answer may hold several: the player's card, a
 * bot's reply and its next lead, or the tenth trick and a new deal.
 *
 * @import {Dealt, Match, MatchEvent, Played} from '../api/types.js'
 * @import {Scene} from './scene.js'
 */
import { get } from '../api/client.js';
import { cardEvents } from '../api/events.js';
import { pause } from '../lib/time.js';
import { afterEvent, gatherTrick, sceneOf } from './scene.js';

/** The pauses in milliseconds. `table.css` times the slide of a trick to its winner so that it ends with `trick`. */
const PAUSES = { card: 450, trick: 1100, hand: 1600 };

/** A table that is more than a hand behind jumps to the present. */
const MOST_EVENTS = 21;

const EVENTS_TIMEOUT = 2000;

/** With fewer seconds a move than this, the pauses shrink in proportion, so as not to use up the player's time. */
const UNHURRIED_CLOCK = 20;

/**
 * @param {Match} from
 * @param {Match} to
 * @param {(scene: Scene, event: Dealt | Played) => void} show
 */
export async function animateBetween(from, to, show) {
  const scale = Math.min(1, (to.settings.turn_seconds || Infinity) / UNHURRIED_CLOCK);
  const events = await eventsBetween(from, to);
  let scene = sceneOf(from);
  for (const event of events) {
    scene = afterEvent(scene, event);
    show(scene, event);
    if (event.type === 'played' && event.trick_winner !== undefined) {
      await pause(PAUSES.trick * scale);
      if (event.points) {
        show(gatherTrick(scene), event);
        await pause(PAUSES.hand * scale);
      }
    } else if (event !== events.at(-1)) {
      await pause(PAUSES.card * scale);
    }
  }
}

/**
 * @param {Match} from
 * @param {Match} to
 */
async function eventsBetween(from, to) {
  const limit = to.version - from.version;
  if (limit > MOST_EVENTS || document.hidden) return [];
  /** @type {{items: MatchEvent[]}} If this fails, the table jumps to the present, which still shows the last trick. */
  const { items } = await get(
    `/v1/matches/${to.id}/events`,
    { after: from.version, limit },
    { timeout: EVENTS_TIMEOUT },
  ).catch(() => ({ items: [] }));
  return cardEvents(items);
}
