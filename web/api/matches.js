/**
 * The requests that create, join, play and follow a match.
 *
 * @import {Match, Settings} from './types.js'
 * @typedef {Partial<Settings> & {opponent?: string}} Offer
 */
import { noteSeating } from '../deal/notes.js';
import { randomText } from '../lib/bytes.js';
import { pause } from '../lib/time.js';
import { fetchAccount, get, postOnce, write } from './client.js';
import { Problem } from './http.js';
import { isMine, remember, matchChanged } from './store.js';
import { keepTrying, withRetries } from './retry.js';
import { ensureAccount } from './session.js';

const WAIT_SECONDS = 25;

/** @type {(id: string) => Promise<Match>} */
export const fetchMatch = (id) => get(`/v1/matches/${id}`).then(remember);

/** @param {Offer} offer */
export const createMatch = (offer) => takeSeat('/v1/matches', offer);

/** @param {Offer} offer */
export const quickMatch = (offer) => takeSeat('/v1/matches/quick', offer);

/** @param {Match} finished */
export const offerRematch = (finished) => takeSeat(`/v1/matches/${finished.id}/rematch`, {});

/** @param {Match} waiting */
export const joinMatch = (waiting) => takeSeat(`/v1/matches/${waiting.id}/join`, {}, waiting);

/** @type {(code: string, waiting: Match) => Promise<Match>} */
export const joinByInvite = (code, waiting) => takeSeat(`/v1/invites/${code}/join`, {}, waiting);

/** @param {Match} match */
export const cancelMatch = (match) => postOnce(`/v1/matches/${match.id}/cancel`).then(remember);

/** @param {Match} match */
export const resign = (match) => postOnce(`/v1/matches/${match.id}/resign`).then(remember);

/** @type {(match: Match, auto_play: boolean) => Promise<Match>} */
export const setAutoPlay = (match, auto_play) =>
  write('PATCH', `/v1/matches/${match.id}/you`, { auto_play }).then(remember);

/**
 * @param {Match} match The match as the player saw it when choosing the card.
 * @param {string} card
 */
export async function playCard(match, card) {
  try {
    const move = { card, expected_version: match.version };
    remember(await withRetries(() => write('POST', `/v1/matches/${match.id}/moves`, move)));
  } catch (error) {
    // `stale_version` usually means that an earlier attempt played the card, and that its answer was lost.
    if (!(error instanceof Problem && error.code === 'stale_version')) throw error;
    await fetchMatch(match.id);
  }
}

/**
 * Calls `onChange` for each change of a match. A player's changes come from the stream, and a spectator long-polls.
 *
 * @param {Match} match
 * @param {(match: Match) => void} onChange
 * @param {AbortSignal} signal
 */
export async function watchMatch(match, onChange, signal) {
  matchChanged.listen((changed) => changed.id === match.id && onChange(changed), signal);

  let seen = match;
  const poll = async () => {
    const limit = AbortSignal.any([signal, AbortSignal.timeout((WAIT_SECONDS + 10) * 1000)]);
    seen = await get(`/v1/matches/${match.id}`, { after: seen.version, wait: WAIT_SECONDS }, limit);
    onChange(remember(seen));
  };
  while (!signal.aborted && !seen.result && !isMine(seen)) {
    // A hidden tab does not poll, since the browser has only six connections for all its tabs.
    if (!document.hidden) await keepTrying(poll, signal);
    await pause(250);
  }
}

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
  return remember(match);
}
