/**
 * Sends the player's cards, and knows which of them the server has not confirmed yet.
 *
 * @import {Match} from './types.js'
 * @typedef {{card: string, version: number, isLate: boolean}} SentCard
 */
import { Topic } from '../lib/topic.js';
import { request } from './client.js';
import { Problem, readJson } from './http.js';
import { fetchMatch } from './matches.js';
import { withRetries } from './retry.js';
import { latestOf, remember } from './store.js';

/** After this many milliseconds without an answer, the player is warned. */
const LATE_AFTER = 1500;

/** A clock may be running, so a stalled attempt is given up early. Later attempts wait longer, for a slow network. */
const TIMEOUTS = [3000, 5000, 10_000];

/** @type {Map<string, SentCard>} By the match's id. */
const sentCards = new Map();

/** @type {Topic<void>} Fires when a card is sent, becomes late, or is confirmed or refused. */
export const sentCardsChanged = new Topic();

/** @param {Match} match */
export function unconfirmedCard({ id, version }) {
  const sent = sentCards.get(id);
  return sent?.version === version ? sent : undefined;
}

/**
 * Sends a card again and again, until the server answers or the match has moved on.
 *
 * @param {Match} match The match as the player saw it when choosing the card.
 * @param {string} card
 */
export async function playCard(match, card) {
  const sent = { card, version: match.version, isLate: false };
  const isCurrent = () => latestOf(match).version === match.version;
  sentCards.set(match.id, sent);
  sentCardsChanged.emit();
  const timer = setTimeout(() => {
    sent.isLate = true;
    sentCardsChanged.emit();
  }, LATE_AFTER);

  try {
    await withRetries((failures) => sendCard(match, card, failures), isCurrent);
  } catch (error) {
    // The request may have failed although the card was played. In that case the stream has brought a newer version.
    if (isCurrent()) throw error;
  } finally {
    clearTimeout(timer);
    if (sentCards.get(match.id) === sent) sentCards.delete(match.id);
    sentCardsChanged.emit();
  }
}

/**
 * @param {Match} match
 * @param {string} card
 * @param {number} failures
 */
async function sendCard({ id, version }, card, failures) {
  const body = { card, expected_version: version };
  const timeout = TIMEOUTS[Math.min(failures, TIMEOUTS.length - 1)];
  try {
    remember(await request('POST', `/v1/matches/${id}/moves`, { body, timeout }).then(readJson));
  } catch (error) {
    // A conflict usually means that an earlier attempt played the card, and that its answer was lost.
    if (!(error instanceof Problem && error.status === 409)) throw error;
    if ((await fetchMatch(id)).version === version) throw error;
  }
}
