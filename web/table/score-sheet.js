/** @import {Match} from '../api/types.js' */
import { h } from '../lib/dom.js';
import { number } from '../text/format.js';
import { t } from '../text/table.js';
import { columnHeadings, headedRow } from '../ui/layout.js';

/** @param {Match} match */
export function scoreSheet({ players, you, completed_hands }) {
  const columns = you?.seat ? players.toReversed() : players;
  const head = columnHeadings([t.table.hand, ...columns.map(({ username }) => username)]);
  const hands = completed_hands.map((hand) =>
    headedRow([hand.number, ...columns.map(({ seat }) => number(hand.points[seat]))]),
  );
  const total = headedRow([t.table.total, ...columns.map(({ score }) => number(score))]);
  return h('table', { class: 'sheet' }, head, h('tbody', {}, hands), h('tfoot', {}, total));
}
