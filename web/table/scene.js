/**
 * A scene is what lies on the table at one moment. Its arrays of two values are indexed by seat.
 *
 * @import {Dealt, Match, Played} from '../api/types.js'
 * @typedef {{seat: number, card: string}} Play
 *
 * @typedef {object} Scene
 * @property {number} [hand] Left out when no hand is being played.
 * @property {number} [dealer]
 * @property {number} [turn]
 * @property {(string | undefined)[][]} cards A card that the viewer may not see is `undefined`.
 * @property {Play[]} trick
 * @property {number} [winner] The seat that won the trick, while both its cards are still on the table.
 * @property {{plays: Play[], winner: number}} [lastTrick]
 * @property {number[]} tricksWon
 * @property {number[]} scores
 */

const SEATS = [0, 1];

/** @type {Scene} */
export const EMPTY_SCENE = { cards: [[], []], trick: [], tricksWon: [0, 0], scores: [0, 0] };

/** @param {number} count */
const faceDown = (count) => Array.from({ length: count }, () => undefined);

/**
 * @param {Match} match
 * @returns {Scene}
 */
export function sceneOf({ hand, turn, you, players, last_trick: last }) {
  const scores = players.map((player) => player.score);
  const lastTrick = last && {
    plays: [
      { seat: last.leader, card: last.led },
      { seat: 1 - last.leader, card: last.reply },
    ],
    winner: last.winner,
  };
  if (!hand || !turn) return { ...EMPTY_SCENE, scores, lastTrick };
  return {
    hand: hand.number,
    dealer: hand.dealer,
    turn: turn.seat,
    cards: SEATS.map((seat) => (seat === you?.seat ? you.cards : faceDown(hand.cards_left[seat]))),
    trick: hand.led ? [{ seat: 1 - turn.seat, card: hand.led }] : [],
    tricksWon: hand.tricks_won,
    scores,
    lastTrick,
  };
}

/**
 * @param {Scene} scene
 * @param {Dealt | Played} event
 */
export function afterEvent(scene, event) {
  return event.type === 'dealt' ? afterDeal(scene, event) : afterPlay(scene, event);
}

/**
 * @param {Scene} before
 * @param {Play & Partial<Played>} play
 * @returns {Scene}
 */
export function afterPlay(before, { seat, card, trick_winner: winner, points = [0, 0] }) {
  const scene = gatherTrick(before);
  const held = scene.cards[seat];
  return {
    ...scene,
    turn: scene.trick.length ? winner : 1 - seat,
    cards: scene.cards.with(seat, held.toSpliced(Math.max(held.indexOf(card), 0), 1)),
    trick: [...scene.trick, { seat, card }],
    winner,
    tricksWon: scene.tricksWon.map((won, each) => (each === winner ? won + 1 : won)),
    scores: scene.scores.map((score, each) => score + points[each]),
  };
}

/**
 * @param {Scene} scene
 * @param {Dealt} dealt
 * @returns {Scene}
 */
function afterDeal(scene, { hand_number, dealer, deals }) {
  const cards = SEATS.map((seat) => deals.find((deal) => deal.seat === seat)?.cards ?? faceDown(10));
  return { ...gatherTrick(scene), hand: hand_number, dealer, turn: 1 - dealer, cards, tricksWon: [0, 0] };
}

/**
 * Moves a complete trick off the table and into `lastTrick`.
 *
 * @param {Scene} scene
 * @returns {Scene}
 */
export function gatherTrick(scene) {
  const { trick: plays, winner } = scene;
  return winner === undefined ? scene : { ...scene, trick: [], winner: undefined, lastTrick: { plays, winner } };
}
