/**
 * One answer may hold several cards: ours, a bot's reply and its next lead, or the tenth trick and a new deal. This
 * lays them down one at a time, slowly enough to follow.
 *
 * @import {Dealt, Match, MatchEvent, Played} from '../api/types.js'
 * @import {Scene} from './scene.js'
 */
import { get } from '../api/client.js';
import { cardEvents } from '../api/events.js';
import { pause } from '../lib/time.js';
import { afterEvent, gathered, sceneOf } from './scene.js';

/** In milliseconds. The trick's slide to its winner, in `table.css`, ends with its pause. */
const PAUSES = { card: 450, trick: 1100, hand: 1600 };

/** A table that is more than a hand behind jumps to the present. */
const MOST_EVENTS = 21;

const EVENTS_PATIENCE = 5000;

/** On a clock faster than this many seconds a move, the pauses shrink with it. */
const UNHURRIED_CLOCK = 20;

/**
 * @param {Match} from
 * @param {Match} to
 * @param {(scene: Scene, event: Dealt | Played) => void} show
 */
export async function playThrough(from, to, show) {
  const haste = Math.min(1, (to.settings.turn_seconds || Infinity) / UNHURRIED_CLOCK);
  const events = await eventsBetween(from, to);
  let scene = sceneOf(from);
  for (const event of events) {
    scene = afterEvent(scene, event);
    show(scene, event);
    if (event.type === 'played' && event.trick_winner !== undefined) {
      await pause(PAUSES.trick * haste);
      if (event.points) {
        show(gathered(scene), event);
        await pause(PAUSES.hand * haste);
      }
    } else if (event !== events.at(-1)) {
      await pause(PAUSES.card * haste);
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
  /** @type {{items: MatchEvent[]}} Without them the table jumps, and still shows the last trick. */
  const { items } = await get(
    `/v1/matches/${to.id}/events`,
    { after: from.version, limit },
    AbortSignal.timeout(EVENTS_PATIENCE),
  ).catch(() => ({ items: [] }));
  return cardEvents(items);
}
