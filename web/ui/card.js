import { h, svg } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { cardName } from '../text/format.js';
import { COURTS, RANKS, SUITS, frame, wreath } from './card-art.js';

useStyles('cards');

const LEFT = 35;
const CENTRE = 50;
const RIGHT = 65;

/** @type {(...rows: number[]) => number[][]} */
const pairs = (...rows) => rows.flatMap((y) => [LEFT, RIGHT].map((x) => [x, y]));

/** @type {Record<string, number[][]>} The centres of the suit symbols (pips) by rank, on a card of 100 by 140. */
const PIPS = {
  7: [...pairs(30, 70, 110), [CENTRE, 50]],
  8: [...pairs(30, 70, 110), [CENTRE, 50], [CENTRE, 90]],
  9: [...pairs(28, 56, 84, 112), [CENTRE, 70]],
  T: [...pairs(28, 56, 84, 112), [CENTRE, 42], [CENTRE, 98]],
};

/** @type {(rank: string, transform: string) => SVGElement} */
const rankMark = (rank, transform) => svg('path', { class: 'rank-mark', d: RANKS[rank], transform });

/** @type {(suit: string, x: number, y: number, size: number) => SVGElement} */
const pip = (suit, x, y, size) =>
  svg('path', { d: SUITS[suit], transform: `translate(${x} ${y}) scale(${size / 20}) rotate(${y > 70 ? 180 : 0})` });

/** @type {(draw: () => SVGElement[]) => SVGElement[]} */
const bothWaysUp = (draw) => [...draw(), svg('g', { transform: 'rotate(180 50 70)' }, draw())];

/** @type {(suit: string) => string} */
const colour = (suit) => ('HD'.includes(suit) ? 'red' : 'black');

/** @param {string} card */
export function cardFace(card) {
  const [rank, suit] = card;
  return svg(
    'svg',
    { class: `card ${colour(suit)}`, viewBox: '0 0 100 140', role: 'img', 'aria-label': cardName(card) },
    bothWaysUp(() => [rankMark(rank, 'translate(6.4 7) scale(1.1)'), pip(suit, 13, 38, 16)]),
    middle(rank, suit),
  );
}

export function cardBack() {
  return h('span', { class: 'card back' });
}

/** Draws a card small enough for a line of text. @param {string} card */
export function cardChip(card) {
  const [rank, suit] = card;
  return svg(
    'svg',
    { class: `chip ${colour(suit)}`, viewBox: '0 0 46 32', role: 'img', 'aria-label': cardName(card) },
    rankMark(rank, 'translate(7 7)'),
    pip(suit, 32, 16, 18),
  );
}

/**
 * Sorts cards by suit and rank. Black and red suits alternate, so that neighbouring suits are easy to tell apart.
 *
 * @param {string[]} cards
 */
export function inHandOrder(cards) {
  const place = (/** @type {string} */ [rank, suit]) => 'SHCD'.indexOf(suit) * 8 + '789TJQKA'.indexOf(rank);
  return cards.toSorted((a, b) => place(a) - place(b));
}

/**
 * @param {string} rank
 * @param {string} suit
 */
function middle(rank, suit) {
  if (rank === 'A') return [wreath(), pip(suit, CENTRE, 70, 38)];
  if (rank in PIPS) return PIPS[rank].map(([x, y]) => pip(suit, x, y, 19));
  return [frame(), ...bothWaysUp(() => [COURTS[rank](), pip(suit, 31, 23, 10)])];
}
