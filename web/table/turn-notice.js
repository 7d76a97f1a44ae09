/** @import {Match} from '../api/types.js' */
import { hasFastClock, isMyTurn } from '../api/match-facts.js';
import { latestOf, onChangeOf } from '../api/store.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../text/common.js';
import { countdown } from '../ui/countdown.js';

/**
 * Shows the player's fast clock in a dialog, which covers the table.
 *
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function turnNotice(match, signal) {
  const notice = h('p', { class: 'turn' });

  function draw() {
    const current = latestOf(match);
    const deadline = hasFastClock(current) && isMyTurn(current) && current.turn?.deadline;
    fill(notice, deadline && [t.alerts.yourTurn, ' ', countdown(deadline)]);
  }

  draw();
  onChangeOf(match, draw, signal);
  return notice;
}
