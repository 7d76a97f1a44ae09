/**
 * @import {PlannedCards} from '../api/plans.js'
 * @import {Child} from '../lib/dom.js'
 */
import { h } from '../lib/dom.js';
import { useStyles } from '../lib/styles.js';
import { t } from '../text/plans.js';
import { cardChip } from '../ui/card.js';
import { icon } from '../ui/icon.js';
import { hint } from '../ui/layout.js';

useStyles('plans');

/** @type {(cards: PlannedCards) => number} */
export const countPlanned = ({ leads, discards, replies }) => leads.length + discards.length + replies.length;

/** Lists the cards that are set for this hand. @param {PlannedCards} cards */
export function planSummary(cards) {
  if (!countPlanned(cards)) return hint(t.plan.nothing);

  /** @type {(label: string, items: Child[]) => Child} */
  const line = (label, items) => items.length > 0 && [h('dt', {}, label), h('dd', {}, ...items)];
  const answeredBy = () => [icon('next'), h('span', { class: 'visually-hidden' }, t.plan.answeredBy)];
  const replies = cards.replies.map(({ led, card }) => h('span', {}, cardChip(led), answeredBy(), cardChip(card)));
  return h(
    'dl',
    { class: 'plan-summary' },
    line(t.plan.parts.leads, cards.leads.map(cardChip)),
    line(t.plan.parts.discards, cards.discards.map(cardChip)),
    line(t.plan.parts.replies, replies),
  );
}

/**
 * Returns a short mark for a card in the hand, such as `L2` for the second lead. It is empty if the card is not planned.
 *
 * @param {PlannedCards} cards
 * @param {string} card
 */
export function planTag({ leads, discards, replies }, card) {
  const { tags } = t.plan;
  const marks = [
    leads.includes(card) && tags.leads + (leads.indexOf(card) + 1),
    discards.includes(card) && tags.discards + (discards.indexOf(card) + 1),
    replies.some((reply) => reply.card === card) && tags.replies,
  ];
  return marks.filter(Boolean).join('\n');
}
