/** @import {Match} from '../api/types.js' */
import { h } from '../lib/dom.js';
import { number } from '../text/format.js';
import { t } from '../text/table.js';

/** @param {Match} match */
export function scoreSheet({ players, you, completed_hands }) {
  const columns = you?.seat ? players.toReversed() : players;

  /** @type {(label: string | number, points: number[]) => HTMLElement} */
  const line = (label, points) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, label),
      columns.map(({ seat }) => h('td', {}, number(points[seat]))),
    );

  const headings = [t.table.hand, ...columns.map((player) => player.username)];
  return h(
    'table',
    { class: 'sheet' },
    h(
      'thead',
      {},
      h(
        'tr',
        {},
        headings.map((heading) => h('th', { scope: 'col' }, heading)),
      ),
    ),
    h(
      'tbody',
      {},
      completed_hands.map((hand) => line(hand.number, hand.points)),
    ),
    h(
      'tfoot',
      {},
      line(
        t.table.total,
        players.map((player) => player.score),
      ),
    ),
  );
}
