/** @import {Dealt, MatchEvent, Played} from './types.js' */

/** A deal and its twenty cards. */
export const EVENTS_IN_A_HAND = 21;

/**
 * Keeps the events that move cards: deals and plays.
 *
 * @param {MatchEvent[]} events
 */
export function cardEvents(events) {
  return /** @type {(Dealt | Played)[]} */ (events.filter(({ type }) => type === 'dealt' || type === 'played'));
}
