/**
 * Sentences that describe the play, for captions and screen readers.
 *
 * @import {Dealt, Match, Played} from '../api/types.js'
 */
import { awayUntil } from '../api/match-facts.js';
import { cardName, dayAndMinute, signed, suitName } from '../text/format.js';
import { textFor } from '../text/language.js';
import { t } from '../text/table.js';

/**
 * @param {Match} match
 * @param {Dealt | Played} event
 */
export function describeEvent({ players, you }, event) {
  if (event.type === 'dealt') return t.table.deals(event.hand_number, players[event.dealer].username);
  const card = cardName(event.card);
  const { username } = players[event.seat];
  const isMine = event.seat === you?.seat;
  if (event.automatic) return isMine ? t.table.playedForYou(card) : t.table.playedFor(username, card);
  return isMine ? t.table.youPlay(card) : t.table.plays(username, card);
}

/**
 * @param {Match} match
 * @param {Played} event
 */
export function describeTrick({ players, you }, { trick_winner: winner }) {
  if (winner === undefined) return undefined;
  return winner === you?.seat ? t.table.youTake : t.table.takes(players[winner].username);
}

/**
 * @param {Match} match
 * @param {Played} event
 */
export function describeHand({ players, you }, { hand_number, points = [] }) {
  const gains = players.map(
    ({ seat, username }) => `${seat === you?.seat ? t.common.you : username} ${signed(points[seat])}`,
  );
  return t.table.handOver(hand_number, (you?.seat ? gains.reverse() : gains).join(', '));
}

/**
 * Gives the reason for a hand's negative points, if it has any.
 *
 * @param {Match} match
 * @param {{points?: number[]}} hand
 */
export function describeSweep({ players, you }, { points = [] }) {
  const swept = players.find(({ seat }) => points[seat] < 0);
  return swept && (swept.seat === you?.seat ? t.table.youSwept : t.table.swept(swept.username));
}

/** @param {Match} match */
export function describeTurn(match) {
  const { players, turn, hand, you } = match;
  if (!turn) return undefined;
  if (turn.seat !== you?.seat) {
    const { username } = players[turn.seat];
    const back = awayUntil(match, turn.seat);
    return back ? t.table.away(username, dayAndMinute(back)) : t.common.waitingFor(username);
  }
  if (!hand?.led) return t.table.yourLead;
  const suit = hand.led[1];
  return (you.legal_cards[0][1] === suit ? t.table.follow : t.table.discard)(suitName(suit));
}

/** @param {Match} match */
export function describeResult({ players, you, result }) {
  const winner = result?.winner;
  if (!result || winner === undefined) return { headline: t.result.draw };
  if (you && you.seat !== winner)
    return { headline: t.result.youLost, cause: textFor(t.result.ownCauses, result.reason) };
  return {
    headline: you ? t.result.youWon : t.result.won(players[winner].username),
    cause: textFor(t.result.causes, result.reason)?.(players[1 - winner].username),
  };
}
