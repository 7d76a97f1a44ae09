/** @import {Match} from './types.js' */
import { HOUR } from '../lib/time.js';

/** @param {Match} match */
export function isMyTurn(match) {
  return match.turn !== undefined && match.turn.seat === match.you?.seat;
}

/** Tells whether a match is played in one sitting. @param {{settings: {turn_seconds?: number}}} match */
export function hasFastClock({ settings: { turn_seconds = 0 } }) {
  return turn_seconds > 0 && turn_seconds < HOUR;
}

/** Tells a bot that the server plays for from one that somebody wrote. @param {{id: string}} player */
export const isBuiltIn = ({ id }) => id.startsWith('00000000-');

/** Tells whether a match is between people, and likely to be played over several visits. @param {Match} match */
export function isSlow(match) {
  return !hasFastClock(match) && !match.players.some(({ bot }) => bot);
}

/** Tells whether a player's vacation stops their clock in a match. @param {Match} match */
export function pausesForVacation({ settings, players }) {
  return settings.allow_vacation && settings.turn_seconds >= HOUR && !players.some(isBuiltIn);
}

/** @type {(match: Match, seat: number) => string | undefined} When a player is back, unless their clock runs meanwhile. */
export const awayUntil = (match, seat) =>
  pausesForVacation(match) || !match.settings.turn_seconds ? match.players[seat].away_until : undefined;

/** @type {(match: Match) => string | undefined} The next card is due by its deadline, or its league's end if sooner. */
export const dueAt = ({ turn, league_ends_at, expires_at }) => [turn?.deadline, league_ends_at, expires_at].sort()[0];

/** Tells whether a match is still being played after its league's end. @param {Match} match */
export const outlastsLeague = ({ league_id, league_ends_at, result }) =>
  Boolean(league_id) && !league_ends_at && !result;
