/**
 * The requests that take a seat, by creating or joining a match.
 *
 * @import {Match, Preferences, Settings} from './types.js'
 * @typedef {Partial<Settings> & Preferences & {opponent?: string}} Offer
 */
import { noteSeating } from '../deal/notes.js';
import { randomText } from '../lib/bytes.js';
import { fetchAccount, postOnce } from './client.js';
import { ensureAccount } from './session.js';
import { remember } from './store.js';
import { lastWatched, markWatched } from './visits.js';

/** @param {Offer} offer */
export const createMatch = (offer) => takeSeat('/v1/matches', offer);

/** @param {Offer} offer */
export const quickMatch = (offer) => takeSeat('/v1/matches/quick', offer);

/**
 * A match has only one rematch. If that has been played too, the offer moves along the chain to the latest match.
 *
 * @param {Match} finished
 */
export async function offerRematch(finished) {
  let match = finished;
  while (match.status === 'finished') match = await takeSeat(`/v1/matches/${match.id}/rematch`, choicesIn(finished));
  return match;
}

/**
 * Returns what the player let the server play for them in a match, to send again with its rematch.
 *
 * @param {Match} match
 * @returns {Preferences}
 */
export function choicesIn({ you }) {
  return /** @type {Preferences} */ ({
    auto_play: you?.auto_play,
    follow: you?.plan.follow,
    discard: you?.plan.discard,
  });
}

/** @type {(waiting: Match, choices: Preferences) => Promise<Match>} */
export const joinMatch = (waiting, choices) => takeSeat(`/v1/matches/${waiting.id}/join`, choices, waiting);

/** @type {(code: string, waiting: Match, choices: Preferences) => Promise<Match>} */
export const joinByInvite = (code, waiting, choices) => takeSeat(`/v1/invites/${code}/join`, choices, waiting);

/**
 * Creates or joins a match. The deal check depends on the order: read the server's commitment, and then draw entropy.
 *
 * @param {string} path
 * @param {Offer} offer
 * @param {Match} [waiting] The match to join, if the player has seen it waiting.
 */
async function takeSeat(path, offer, waiting) {
  await ensureAccount();
  const commitment = waiting?.fairness.commitment ?? (await fetchAccount()).next_commitment;
  const entropy = randomText();
  const match = await postOnce(path, { ...offer, entropy });
  noteSeating(match, { commitment, entropy, waiting, isNew: path === '/v1/matches' });
  if (!lastWatched(match)) markWatched(match);
  return remember(match);
}
