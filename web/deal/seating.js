/**
 * Starts the notes of a match, when a seat is taken.
 *
 * @import {Match} from '../api/types.js'
 */
import { isBuiltIn } from '../api/match-facts.js';
import { load, save } from '../lib/storage.js';

/** This is twice the number of matches that an account may have open. A note takes about a kilobyte. */
const MOST_NOTES = 1100;

/**
 * @param {Match} match The answer to a request for a seat.
 * @param {{commitment: string, entropy: string, waiting?: Match, isNew: boolean}} sent The commitment is that of
 *   `waiting`, the match as it was seen before joining it, or else the account's own.
 */
export function noteSeating({ id, you, fairness, players }, { waiting, entropy, ...sent }) {
  // A repeated request returns a seat that was taken before, with other entropy.
  if (!you || (!sent.isNew && fairness.entropy[you.seat] !== entropy)) return;

  // A quick match or a rematch may seat us at a match whose commitment we had not seen.
  const hadSeen = you.seat === (waiting ? 1 : 0);
  // An honest server replaces an account's commitment too: after an outage, or when another tab has just used it.
  const redrawn = hadSeen && !waiting && sent.commitment !== fairness.commitment;
  const early = hadSeen && !redrawn;
  const commitment = early ? sent.commitment : fairness.commitment;
  // The shuffle's other inputs are noted too. A server that could change one could try deals until it liked one.
  const botEntropy = players[1] && isBuiltIn(players[1]) ? '' : undefined;
  const otherEntropy = you.seat === 1 ? (waiting?.fairness ?? fairness).entropy[0] : botEntropy;
  const firstDealer = waiting?.settings.first_dealer ?? 'random';
  save(`note:${id}`, { seat: you.seat, commitment, entropy, otherEntropy, firstDealer, early, redrawn, seen: [] });

  const ids = [...(load('notes') ?? []), id];
  for (const old of ids.slice(0, -MOST_NOTES)) save(`note:${old}`, undefined);
  save('notes', ids.slice(-MOST_NOTES));
}
