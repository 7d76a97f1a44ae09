/**
 * Turns the analysis of one card into a verdict, a mark and an explanation. The analysis has two measures.
 * `expected_loss` judges the choice, on what its player could see. `tricks_lost` is its cost as the cards really lay.
 *
 * @import {PlayReview} from '../api/types.js'
 * @typedef {'mistake' | 'unpunished' | 'unlucky'} Fault
 */
import { h } from '../lib/dom.js';
import { number } from '../text/format.js';
import { t } from '../text/review.js';
import { cardChip, inHandOrder } from '../ui/card.js';

/** A choice is a mistake if it loses at least this many tricks on average, given what its player could see. */
const MISTAKE = 0.25;

/** Many cards may be equally good, and a phone has no room to name them all. */
const MOST_NAMED = 3;

/** @type {Fault[]} A player learns most from the first kind, and least from the last. */
const WORST_FIRST = ['mistake', 'unpunished', 'unlucky'];

/**
 * @param {PlayReview} play
 * @returns {Fault | undefined}
 */
export function faultOf({ tricks_lost, expected_loss }) {
  if (expected_loss >= MISTAKE) return tricks_lost ? 'mistake' : 'unpunished';
  return tricks_lost ? 'unlucky' : undefined;
}

/**
 * Orders plays that have a fault, the costliest first.
 *
 * @param {PlayReview} a
 * @param {PlayReview} b
 */
export function byCost(a, b) {
  const kind = (/** @type {PlayReview} */ play) => WORST_FIRST.findIndex((fault) => fault === faultOf(play));
  return kind(a) - kind(b) || b.tricks_lost - a.tricks_lost || b.expected_loss - a.expected_loss;
}

/** Returns the cards that the explanation names as better. @param {PlayReview} play */
export function betterCards(play) {
  const fault = faultOf(play);
  if (!fault) return [];
  return fault === 'unlucky' ? inHandOrder(play.best_cards).slice(0, MOST_NAMED) : [play.expected_best];
}

/** @param {PlayReview | undefined} play */
export function mark(play) {
  const fault = play && faultOf(play);
  if (!fault) return undefined;
  const text = (play.tricks_lost ? number(-play.tricks_lost) : '') + (fault === 'unlucky' ? '' : '?');
  return h('span', { class: `mark ${fault}`, role: 'img', 'aria-label': t.review.verdicts[fault] }, text);
}

/** @param {PlayReview} play */
export function explain(play) {
  const fault = faultOf(play);
  if (!fault) return h('p', {}, t.review.sound);
  const verdict = h('b', { class: fault }, t.review.verdicts[fault], '. ');
  const chips = betterCards(play).map(cardChip);
  if (fault === 'unlucky') return h('p', {}, verdict, t.review.unlucky(play.tricks_lost), ' ', chips);
  const outcome = play.tricks_lost ? t.review.cost(play.tricks_lost) : t.review.costNothing;
  return h(
    'p',
    {},
    verdict,
    t.review.better,
    ' ',
    chips,
    ' ',
    t.review.margin(number(play.expected_loss)),
    ' ',
    outcome,
  );
}
