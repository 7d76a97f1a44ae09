/**
 * The store of the account's matches, as the server last described them. Answers and the stream both feed it.
 *
 * @import {Match} from './types.js'
 */
import { Topic } from '../lib/topic.js';
import { get, getAll } from './client.js';
import { matchStreamed, streamOpened } from './stream.js';
import { keepTrying } from './retry.js';
import { account, accountSwitched } from './session.js';

/** Changes within this many milliseconds are announced together. */
const BATCH_WINDOW = 50;

/** @type {Map<string, Match>} Ended matches stay here, so that a late answer cannot make one look open again. */
const matches = new Map();

/** @type {Topic<Match>} */
export const matchChanged = new Topic();

/** @type {Topic<void>} Fires once for a batch of changes, since a new stream sends every open match at once. */
export const matchesChanged = new Topic();

/** @type {number | undefined} */
let batchTimer;

let catchingUp = new AbortController();

/**
 * Stores a match from any answer, unless a newer version is stored already. Returns the newer of the two.
 *
 * @param {Match} match
 */
export function remember(match) {
  const known = matches.get(match.id);
  if (known && known.version > match.version) return known;
  if (isMine(match)) {
    matches.set(match.id, match);
    matchChanged.emit(match);
    batchTimer ??= setTimeout(endBatch, BATCH_WINDOW);
  }
  return match;
}

/** @param {Match} match */
export function isMine(match) {
  return isChallengeToMe(match) || match.players.some((player) => player.id === account()?.id);
}

/** @param {Match} match */
export function isChallengeToMe(match) {
  return match.invited !== undefined && match.invited.id === account()?.id;
}

/** @param {Match} match */
export function isMyTurn(match) {
  return match.turn !== undefined && match.turn.seat === match.you?.seat;
}

/** Lists the open matches by earliest deadline. Those with no clock come last, the longest idle first. */
export function openMatches() {
  const urgency = (/** @type {Match} */ match) => {
    const due = match.turn?.deadline ?? match.expires_at;
    return due ? `0${due}` : `1${match.updated_at}`;
  };
  return [...matches.values()].filter((match) => !match.result).sort((a, b) => urgency(a).localeCompare(urgency(b)));
}

export function myTurns() {
  return openMatches().filter(isMyTurn);
}

function endBatch() {
  batchTimer = undefined;
  matchesChanged.emit();
}

/** Finds the matches that ended while no stream was open, since a new stream sends only the open ones. */
function catchUp() {
  catchingUp.abort();
  catchingUp = new AbortController();
  keepTrying(async () => {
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
      });
    }
  }, catchingUp.signal);
}

matchStreamed.listen(remember);
streamOpened.listen(catchUp);
accountSwitched.listen(() => {
  catchingUp.abort();
  matches.clear();
});
