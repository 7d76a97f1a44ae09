/**
 * Turns the analysis of one card into a mark and an explanation.
 *
 * @import {PlayReview} from '../api/types.js'
 */
import { h } from '../lib/dom.js';
import { number } from '../text/format.js';
import { t } from '../text/language.js';
import { cardChip, inHandOrder } from '../ui/card.js';

/** A card is a mistake if it loses at least this many tricks on average, given what its player could see. */
const MISTAKE = 0.25;

/** @param {PlayReview | undefined} judgement */
export function isCostly(judgement) {
  return judgement !== undefined && (judgement.tricks_lost > 0 || judgement.expected_loss >= MISTAKE);
}

/** @param {PlayReview | undefined} judgement */
export function mark(judgement) {
  if (!judgement || !isCostly(judgement)) return undefined;
  const { tricks_lost, expected_loss } = judgement;
  const kind = expected_loss >= MISTAKE ? 'mistake' : 'hindsight';
  const text = (tricks_lost ? number(-tricks_lost) : '') + (kind === 'mistake' ? '?' : '');
  return h('span', { class: `mark ${kind}`, role: 'img', 'aria-label': t.review[kind] }, text);
}

/** @param {PlayReview} judgement */
export function explain({ tricks_lost, expected_loss, best_cards }) {
  const isMistake = expected_loss >= MISTAKE;
  return [
    h('p', {}, tricks_lost ? t.review.cost(tricks_lost) : t.review.costNothing),
    tricks_lost > 0 && h('p', { class: 'chips' }, t.review.better, inHandOrder(best_cards).map(cardChip)),
    isMistake && h('p', {}, t.review.foreseeable(number(expected_loss))),
    tricks_lost > 0 && !isMistake && h('p', {}, t.review.unforeseeable),
  ];
}
