/**
 * Remembers how far the player has watched each match in this browser, so that the table can replay the rest.
 *
 * @import {Match} from './types.js'
 */
import { load, save } from '../lib/storage.js';

/** This is more than the number of matches that an account may have open. */
const MOST_VISITS = 600;

/** Both players may use one browser. @param {Match} match */
const keyOf = ({ id, you }) => `${id}:${you?.seat}`;

/** @type {(match: Match) => number | undefined} */
export const lastWatched = (match) => load('watched')?.[keyOf(match)];

/** @param {Match} match */
export function markWatched(match) {
  if (!match.you || (lastWatched(match) ?? 0) >= match.version) return;
  const others = Object.entries(load('watched') ?? {}).filter(([key]) => key !== keyOf(match));
  save('watched', Object.fromEntries([...others.slice(-MOST_VISITS), [keyOf(match), match.version]]));
}
