/**
 * @import {Match} from '../api/types.js'
 * @import {Step} from './steps.js'
 */
import { fill, h } from '../lib/dom.js';
import { sideOf } from '../table/felt.js';
import { t } from '../text/review.js';
import { cardChip } from '../ui/card.js';
import { button } from '../ui/controls.js';
import { select } from '../ui/form.js';
import { hint } from '../ui/layout.js';
import { mark } from './judgement.js';

/**
 * Draws a menu of the match's hands, and the chosen hand's tricks with their marks.
 *
 * @param {Match} match
 * @param {Step[]} deals
 * @param {(place: number) => void} onPick
 */
export function createMoveList(match, deals, onPick) {
  const picker = select(
    t.table.hand,
    'hand',
    deals.map(({ place, event }) => [place, t.terms.hand(event.hand_number)]),
  );
  const choice = /** @type {HTMLSelectElement} */ (picker.control);
  choice.addEventListener('change', () => onPick(Number(choice.value)));
  const tricks = h('ol', { class: 'moves' });

  /**
   * @param {Step[]} steps
   * @param {Step} current
   */
  function draw(steps, current) {
    const hand = current.event.hand_number;
    const cards = steps.flatMap(({ place, event, judgement }) => {
      if (event.type !== 'played' || event.hand_number !== hand) return [];
      const player = h('span', { class: 'visually-hidden' }, match.players[event.seat].username);
      return button([player, cardChip(event.card), mark(judgement)], () => onPick(place), {
        class: `move ${sideOf(match, event.seat)}`,
        id: `move-${place}`,
        'aria-current': place === current.place && 'step',
      });
    });
    const items = cards.flatMap((lead, index) => (index % 2 ? [] : h('li', {}, lead, cards[index + 1])));
    fill(tricks, items);
    choice.selectedIndex = hand - 1;
  }

  return { element: h('div', { class: 'stack' }, picker, tricks, hint(t.review.legend)), draw };
}
