/**
 * The store of matches, as the server last described them. Answers and the stream feed it, and screens draw from it.
 * `live-query.js` keeps all other data current.
 *
 * @import {Match} from './types.js'
 */
import { load, save } from '../lib/storage.js';
import { DAY, serverNow } from '../lib/time.js';
import { Topic } from '../lib/topic.js';
import { dataChanged, get, getAll } from './client.js';
import { dueAt, isMyTurn } from './match-facts.js';
import { backgroundTask } from './retry.js';
import { account, accountSwitched } from './session.js';
import { matchStreamed, pollDue, streamOpened } from './stream.js';

/** Changes within this many milliseconds are announced together. */
const BATCH_WINDOW = 50;

/** A player is told of a challenge that was not accepted if they come back within this many milliseconds. */
const REFUSAL_AGE = 14 * DAY * 1000;
const MOST_REFUSALS = 20;

/** @type {Map<string, Match>} Ended matches stay here, so that a late answer cannot make one look open again. */
const matches = new Map();

/** @type {Topic<{match: Match, before?: Match}>} */
export const matchChanged = new Topic();

/** @type {Topic<void>} Fires once for a batch of changes, since a list brings every open match at once. */
export const matchesChanged = new Topic();

/** @type {number | undefined} */
let batchTimer;

const catchingUp = backgroundTask(catchUp);

/**
 * Stores a match from any answer, unless a newer version is stored already. Returns the newer of the two.
 *
 * @param {Match} answer
 */
export function remember(answer) {
  const match = withoutLapsed(answer);
  const before = matches.get(match.id);
  if (before && (before.version > match.version || JSON.stringify(before) === JSON.stringify(match))) return before;
  matches.set(match.id, match);
  matchChanged.emit({ match, before });
  announceBatch();
  // A match that starts or ends changes lists, stats and ratings too.
  if (before ? before.status !== match.status : match.result && isMine(match)) dataChanged.emit();
  return match;
}

/** No event says that a vacation or a league has reached its end. @param {Match} match */
function withoutLapsed(match) {
  const hasLapsed = (time = '') => Date.parse(time) <= serverNow();
  if (hasLapsed(match.league_ends_at)) match = { ...match, league_ends_at: undefined };
  if (!match.players.some(({ away_until }) => hasLapsed(away_until))) return match;
  const players = match.players.map((one) => (hasLapsed(one.away_until) ? { ...one, away_until: undefined } : one));
  return { ...match, players };
}

/** @param {Match} match */
export function latestOf(match) {
  return matches.get(match.id) ?? match;
}

/**
 * Calls `listener` whenever one match changes, until `signal` aborts.
 *
 * @param {Match} match
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onChangeOf({ id }, listener, signal) {
  matchChanged.listen(({ match }) => match.id === id && listener(), signal);
}

/** @param {Match} match */
export function isMine(match) {
  return isChallengeToMe(match) || match.players.some((player) => player.id === account()?.id);
}

/** @param {Match} match */
export function isChallengeToMe(match) {
  return match.invited !== undefined && match.invited.id === account()?.id;
}

export function myMatches() {
  return [...matches.values()].filter(isMine);
}

/** Lists the open matches by earliest deadline. Those with no clock come last, the longest idle first. */
export function openMatches() {
  const urgency = (/** @type {Match} */ match) => {
    const due = dueAt(match);
    return due ? `0${due}` : `1${match.updated_at}`;
  };
  return myMatches()
    .filter((match) => !match.result)
    .sort((a, b) => urgency(a).localeCompare(urgency(b)));
}

export function myTurns() {
  return openMatches().filter(isMyTurn);
}

/** Lists the player's challenges that were declined or expired, until this browser has shown that. */
export function unseenRefusals() {
  const seen = load('seen-refusals') ?? [];
  return myMatches().filter(({ id, invited, players, result }) => {
    const wasRefused = result?.reason === 'declined' || (result?.reason === 'expired' && invited);
    return wasRefused && players[0].id === account()?.id && !seen.includes(id);
  });
}

/** @param {Match} match */
export function markRefusalSeen({ id }) {
  if (!unseenRefusals().some((match) => match.id === id)) return;
  save('seen-refusals', [...(load('seen-refusals') ?? []), id].slice(-10 * MOST_REFUSALS));
  announceBatch();
}

function announceBatch() {
  batchTimer ??= setTimeout(() => {
    batchTimer = undefined;
    matchesChanged.emit();
  }, BATCH_WINDOW);
}

/** Finds what changed while no stream was open. */
async function catchUp() {
  const known = new Map(matches);
  const listed = await getAll('/v1/me/matches');
  // A version can only go down if the server was restored from a backup. Then nothing in memory can be trusted.
  if (listed.some(({ id, version }) => version < (known.get(id)?.version ?? 0))) return location.reload();
  const open = new Set(listed.map((match) => remember(match).id));
  for (const { id } of openMatches()) {
    if (open.has(id)) continue;
    // The match may be gone altogether, after a restore from a backup.
    await get(`/v1/matches/${id}`).then(remember, (error) => {
      if (error.code !== 'not_found') throw error;
      matches.delete(id);
      announceBatch();
    });
  }

  const since = new Date(serverNow() - REFUSAL_AGE).toISOString();
  const cancelled = await get('/v1/matches', { player: 'me', status: 'cancelled', since, limit: MOST_REFUSALS });
  cancelled.items.filter(({ id }) => !matches.has(id)).forEach(remember);
}

matchStreamed.listen(remember);
streamOpened.listen(catchingUp.restart);
pollDue.listen(catchingUp.poll);
accountSwitched.listen(() => {
  catchingUp.stop();
  matches.clear();
  announceBatch();
});
setInterval(() => {
  const lapsed = [...matches.values()].filter((match) => withoutLapsed(match) !== match);
  lapsed.forEach(remember);
  if (lapsed.length) dataChanged.emit();
}, 1000);
// Another tab may have shown a refusal.
addEventListener('storage', ({ key }) => key?.endsWith('seen-refusals') && announceBatch());
