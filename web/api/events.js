/** @import {Dealt, MatchEvent, Played} from './types.js' */

/**
 * Keeps the events that move cards: deals and plays.
 *
 * @param {MatchEvent[]} events
 */
export function cardEvents(events) {
  return /** @type {(Dealt | Played)[]} */ (events.filter(({ type }) => type === 'dealt' || type === 'played'));
}
