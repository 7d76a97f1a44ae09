/**
 * Notes of what this browser saw and sent during its matches. The deal check compares the server's record with them.
 *
 * @import {Match} from '../api/types.js'
 *
 * @typedef {object} Note
 * @property {number} seat
 * @property {string} commitment
 * @property {string} entropy
 * @property {string} [otherEntropy] The opponent's entropy, if it was known when the seat was taken.
 * @property {string} [firstDealer]
 * @property {boolean} early Whether the commitment was known before the entropy was sent.
 * @property {boolean} [redrawn] Whether the server made the match with another commitment than it had just shown.
 * @property {string[]} seen The cards seen in play since the account last changed, each as a `holding` key.
 */
import { account } from '../api/session.js';
import { load, save } from '../lib/storage.js';

/** @type {(matchId: string) => Note | undefined} */
export const noteOf = (matchId) => load(`note:${matchId}`);

/** @type {(hand: number, seat: number, card: string) => string} A key for "this seat held this card in this hand". */
export const holding = (hand, seat, card) => `${hand}:${seat}:${card}`;

/**
 * Notes the cards in view. Without that, a server could deal one hand and publish a record of another.
 *
 * @param {Match} match
 */
export function noteCards({ id, hand, you, players }) {
  const note = noteOf(id);
  if (!note || !hand || !you || players[you.seat].id !== account()?.id) return;
  const held = you.cards.map((card) => holding(hand.number, you.seat, card));
  const played = hand.tricks.flatMap(({ leader, led, reply }) => [
    holding(hand.number, leader, led),
    holding(hand.number, 1 - leader, reply),
  ]);
  save(`note:${id}`, { ...note, seen: [...new Set([...note.seen, ...held, ...played])] });
}

/** The next person at this browser may be the opponent, who must not find the last one's hand. */
export function forgetSeenCards() {
  for (const id of load('notes') ?? []) {
    const note = noteOf(id);
    if (note?.seen.length) save(`note:${id}`, { ...note, seen: [] });
  }
}
